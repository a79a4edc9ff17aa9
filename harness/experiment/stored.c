#include "experiment/stored.h"

#include "base/inputs.h"
#include "base/paths.h"
#include "experiment/reader.h"
#include "experiment/recipe.h"
#include "store/input_files.h"
#include "store/privacy.h"

#include <string.h>

static bool names_code(const yaml_node *root) {
    return yaml_count(yaml_get(root, "plugins")) + yaml_count(yaml_get(root, "programs")) > 0;
}

static bool is_built_in(const char *spec) {
    g_autoptr(experiment) plain = experiment_create("", ".");
    const algorithm *read = NULL;
    size_t count = 0;
    return experiment_read_specs(plain, (const char *[]){spec, NULL}, &read, &count,
                                 &(gb_error){0}) == GB_OK;
}

static bool has_foreign_cost_model(const yaml_node *node, bool in_model, gb_registry *built_ins) {
    if (node->kind == YAML_SCALAR) {
        return in_model && !gb_registry_find(built_ins, GB_COST_MODEL, node->text, &(gb_error){0});
    }
    for (size_t i = 0; i < node->count; i++) {
        const char *key = node->kind == YAML_MAPPING ? node->keys[i]->text : NULL;
        bool names_model = key ? g_str_equal(key, in_model ? "name" : "cost_model") : in_model;
        if (has_foreign_cost_model(node->items[i], names_model, built_ins)) {
            return true;
        }
    }
    return false;
}

static gb_status parse_text(experiment *self, const catalog *contents, const char *name,
                            const yaml_node **root, gb_error *error) {
    self->text = arena_format(self->arena, "%s", contents->experiment_text);
    return yaml_parse(self->arena, self->text, strlen(self->text), name, root, error);
}

bool stored_needs_code(const catalog *contents, const char *label) {
    g_autoptr(experiment) plain = experiment_create("", ".");
    const yaml_node *root = NULL;
    if (parse_text(plain, contents, "", &root, &(gb_error){0}) != GB_OK || !names_code(root)) {
        return false;
    }
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        const algorithm_entry *entry = catalog_algorithm(contents, i);
        if ((!label || g_str_equal(label, entry->label)) && !is_built_in(entry->spec)) {
            return true;
        }
    }
    return has_foreign_cost_model(root, false, plain->registry);
}

/* An experiment needs an algorithm, so one with none of the built-in ones gets astar. */
static gb_status list_built_ins(memory_arena *arena, const catalog *contents, location where,
                                const yaml_node **list, gb_error *error) {
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        const algorithm_entry *entry = catalog_algorithm(contents, i);
        const yaml_node *node = NULL;
        if (is_built_in(entry->spec)) {
            TRY(yaml_parse(arena, entry->spec, strlen(entry->spec), where.file, &node, error));
            node = node->kind == YAML_MAPPING ? node : yaml_with(arena, NULL, "name", node);
            node = yaml_with(arena, node, "label", yaml_new_scalar(arena, entry->label, where));
            g_ptr_array_add(kept, (void *)node);
        }
    }
    *list = kept->len
                ? yaml_new_list(arena, (const yaml_node *const *)kept->pdata, kept->len, where)
                : yaml_new_scalar(arena, "astar", where);
    return GB_OK;
}

static gb_status leave_out_code(experiment *self, const catalog *contents, const yaml_node **root,
                                gb_error *error) {
    if (has_foreign_cost_model(*root, false, self->registry)) {
        return fail_at(error, (location){.file = (*root)->where.file},
                       "its cost model is a plugin; if you trust the file, add --run-code");
    }
    static const char *const keys[] = {"plugins", "programs", "claims", "published", "thresholds"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        *root = yaml_with(self->arena, *root, keys[i], NULL);
    }
    const yaml_node *list = NULL;
    TRY(list_built_ins(self->arena, contents, (*root)->where, &list, error));
    *root = yaml_with(self->arena, *root, "algorithms", list);
    return GB_OK;
}

/* Those whose place is not stored are known only once the code is loaded. */
static void note_changed_code(const experiment *self, const catalog *contents, char ***changed) {
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (char **each = *changed; *each; each++) {
        g_strv_builder_add(all, *each);
    }
    for (guint i = 0; i < contents->inputs->len; i++) {
        const input_entry *input = &g_array_index(contents->inputs, input_entry, i);
        bool confirmed = !g_str_has_prefix(input->path, ELSEWHERE);
        for (size_t j = 0; !confirmed && j < self->plugin_count; j++) {
            confirmed = self->plugins[j].hash == input->hash;
        }
        if (!confirmed) {
            g_strv_builder_add(all, arena_format(self->arena,
                                                 "the %s %s has changed since these results were "
                                                 "measured",
                                                 input->kind, input->path));
        }
    }
    g_strfreev(*changed);
    *changed = g_strv_builder_end(all);
}

gb_status experiment_from_results(const catalog *contents, const char *path, stored_options options,
                                  experiment **result, char ***changed, gb_error *error) {
    g_autofree char *folder =
        options.inputs ? g_strdup(options.inputs) : inputs_find(contents, path);
    *changed = inputs_changed(contents, folder);
    g_autoptr(experiment) self = experiment_create(contents->name, folder);
    const yaml_node *root = NULL;
    self->path = arena_format(self->arena, "%s (its experiment)", path);
    TRY(parse_text(self, contents, self->path, &root, error));
    if (!options.run_code && names_code(root)) {
        TRY(leave_out_code(self, contents, &root, error));
    }
    TRY(experiment_read(self, root, error));
    if (options.run_code) {
        note_changed_code(self, contents, changed);
    }
    *result = g_steal_pointer(&self);
    return GB_OK;
}

static void protect_named(memory_arena *arena, const char *folder, const yaml_node *node) {
    if (node && node->kind == YAML_SCALAR) {
        input_protect(path_from(arena, folder, node->text));
    }
    for (size_t i = 0; node && i < node->count; i++) {
        protect_named(arena, folder, node->items[i]);
    }
}

void experiment_protect_inputs(const experiment *self) {
    g_autoptr(memory_arena) arena = arena_create();
    protect_named(arena, self->folder, yaml_get(self->root, "problems"));
    const char *last = NULL;
    for (size_t i = 0; i < self->problem_count; i++) {
        const char *map = self->recipes[i]->file ? self->recipes[i]->file->path : NULL;
        const yaml_node *root = NULL;
        if (!map || map == last) {
            continue;
        }
        last = map;
        input_protect(map);
        if ((path_has_ending(map, ".yaml") || path_has_ending(map, ".yml")) &&
            yaml_parse_file(arena, map, &root, &(gb_error){0}) == GB_OK) {
            protect_named(arena, path_folder(arena, map), yaml_get(root, "image"));
        }
    }
}
