/* Experiments and algorithms that are given on a command line, and choosing a problem by name. */
#include "base/paths.h"
#include "experiment/reader.h"

#include <inttypes.h>
#include <string.h>

static const location nowhere = {0};

/* An argument stands for the file in messages. */
static gb_status parse_argument(memory_arena *arena, const char *flag, const char *text,
                                const yaml_node **node, gb_error *error) {
    g_autofree char *start = g_utf8_make_valid(text, (gssize)MIN(strlen(text), 200));
    g_autofree char *name = g_strdup_printf("%s'%s'", flag, g_strdelimit(start, "\r\n", ' '));
    return yaml_parse(arena, text, strlen(text), name, node, error);
}

static size_t count_of(const char *const *texts) {
    return texts ? g_strv_length((char **)texts) : 0;
}

static gb_status parse_specs(memory_arena *arena, const char *const *specs, const yaml_node **list,
                             gb_error *error) {
    if (count_of(specs) == 0) {
        *list = yaml_new_scalar(arena, "astar", nowhere);
        return GB_OK;
    }
    size_t count = count_of(specs);
    const yaml_node **items = arena_allocate(arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        TRY(parse_argument(arena, "-a ", specs[i], &items[i], error));
    }
    *list = yaml_new_list(arena, items, count, nowhere);
    return GB_OK;
}

static const yaml_node *list_of_paths(memory_arena *arena, const char *const *paths) {
    size_t count = count_of(paths);
    const yaml_node **items = arena_allocate(arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        items[i] = yaml_new_scalar(arena, paths[i], nowhere);
    }
    return count ? yaml_new_list(arena, items, count, nowhere) : NULL;
}

static gb_status parse_point(memory_arena *arena, const char *flag, const char *text,
                             const yaml_node **point, gb_error *error) {
    location where = {.file = flag};
    g_auto(GStrv) parts = g_strsplit(text ? text : "", ",", 3);
    if (g_strv_length(parts) != 2) {
        return fail_at(error, where, "expected a point as X,Y, such as 12,40");
    }
    const yaml_node *both[] = {yaml_new_scalar(arena, g_strstrip(parts[0]), where),
                               yaml_new_scalar(arena, g_strstrip(parts[1]), where)};
    *point = yaml_new_list(arena, both, 2, where);
    return GB_OK;
}

static gb_status describe_map(memory_arena *arena, const experiment_arguments *arguments,
                              const yaml_node **entry, gb_error *error) {
    const yaml_node *map = yaml_new_scalar(arena, arguments->map, nowhere);
    if (arguments->map[0] == '{' && !g_file_test(arguments->map, G_FILE_TEST_EXISTS)) {
        TRY(parse_argument(arena, "", arguments->map, &map, error));
    }
    const yaml_node *queries = NULL;
    if (arguments->from || arguments->to) {
        const yaml_node *from = NULL;
        const yaml_node *to = NULL;
        TRY(parse_point(arena, "--from", arguments->from, &from, error));
        TRY(parse_point(arena, "--to", arguments->to, &to, error));
        queries = yaml_with(arena, yaml_with(arena, NULL, "from", from), "to", to);
    }
    *entry = yaml_with(arena, yaml_with(arena, NULL, "map", map), "queries", queries);
    return GB_OK;
}

static gb_status apply_setting(memory_arena *arena, const char *text, const yaml_node **root,
                               const yaml_node **entry, gb_error *error) {
    const yaml_node *given = NULL;
    TRY(parse_argument(arena, "", text, &given, error));
    if (given->kind != YAML_MAPPING) {
        return fail_at(error, given->where, "expected KEY: VALUE, with a space after the colon");
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const char *const *key = experiment_keys; *key; key++) {
        if (strcmp(*key, "problems") != 0 && strcmp(*key, "algorithms") != 0) {
            g_ptr_array_add(known, (void *)*key);
        }
    }
    for (const char *const *key = entry_keys; *key; key++) {
        if (!g_strv_contains(experiment_keys, *key)) {
            g_ptr_array_add(known, (void *)*key);
        }
    }
    g_ptr_array_add(known, NULL);
    TRY(yaml_check_keys(given, "setting", (const char *const *)known->pdata, error));
    for (size_t i = 0; i < given->count; i++) {
        const char *key = given->keys[i]->text;
        const yaml_node **target = g_strv_contains(experiment_keys, key) ? root : entry;
        if (yaml_get(*target, key)) {
            return fail_at(error, given->keys[i]->where,
                           "'%s' is already set by another argument; give all of it in one", key);
        }
        *target = yaml_with(arena, *target, key, given->items[i]);
    }
    return GB_OK;
}

static const char *write_text(memory_arena *arena, const yaml_node *root) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < root->count; i++) {
        g_autofree char *line = yaml_to_line(root->items[i]);
        g_string_append_printf(text, "%s: %s\n", root->keys[i]->text, line);
    }
    return arena_keep(arena, g_string_free(text, FALSE));
}

static const char *default_name(memory_arena *arena, const experiment_arguments *arguments) {
    if (count_of(arguments->scenarios) > 1) {
        return "scenarios";
    }
    const char *file = arguments->map ? arguments->map : arguments->scenarios[0];
    const char *stem = path_stem(arena, *file == '{' ? "map" : file);
    return path_has_ending(stem, ".map") ? path_stem(arena, stem) : stem;
}

static const yaml_node *with_default(memory_arena *arena, const yaml_node *mapping, const char *key,
                                     const char *text) {
    return yaml_get(mapping, key)
               ? mapping
               : yaml_with(arena, mapping, key, yaml_new_scalar(arena, text, nowhere));
}

gb_status experiment_from_arguments(const experiment_arguments *arguments, experiment **result,
                                    gb_error *error) {
    g_autoptr(experiment) self = experiment_create("", ".");
    memory_arena *arena = self->arena;
    const yaml_node *entry =
        yaml_with(arena, NULL, "scen", list_of_paths(arena, arguments->scenarios));
    if (arguments->map) {
        TRY(describe_map(arena, arguments, &entry, error));
    }
    const yaml_node *root =
        yaml_with(arena, NULL, "plugins", list_of_paths(arena, arguments->plugins));
    for (size_t i = 0; i < count_of(arguments->settings); i++) {
        TRY(apply_setting(arena, arguments->settings[i], &root, &entry, error));
    }
    root = with_default(arena, root, "name", default_name(arena, arguments));
    if (arguments->map) {
        entry = with_default(arena, entry, "queries", "corners");
    }
    const yaml_node *algorithms = NULL;
    TRY(parse_specs(arena, arguments->specs, &algorithms, error));
    root = yaml_with(arena, root, "problems", yaml_new_list(arena, &entry, 1, nowhere));
    root = yaml_with(arena, root, "algorithms", algorithms);
    self->text = write_text(arena, root);
    TRY(experiment_read(self, root, error));
    *result = g_steal_pointer(&self);
    return GB_OK;
}

gb_status experiment_read_specs(experiment *self, const char *const *specs,
                                const algorithm **algorithms, size_t *count, gb_error *error) {
    const yaml_node *list = NULL;
    TRY(parse_specs(self->arena, specs, &list, error));
    return read_algorithms(self, list, algorithms, count, error);
}

/* Leaves in `*chosen` the one of the distinct `names` that is meant. */
static gb_status choose(const char *what, const GPtrArray *names, const char **chosen,
                        gb_error *error) {
    const char *const *known = (const char *const *)names->pdata;
    if (!*chosen && names->len == 1) {
        *chosen = known[0];
    }
    if (!*chosen) {
        return gb_fail(error, GB_BAD_INPUT, "there are %u %ss; choose one, as in --%s '%s'",
                       names->len, what, what, known[0]);
    }
    if (!g_ptr_array_find_with_equal_func((GPtrArray *)names, *chosen, g_str_equal, NULL)) {
        return gb_fail_unknown(error, what, *chosen, known, names->len);
    }
    return GB_OK;
}

/* The names of all problems, or the variants of the one called `name`. */
static GPtrArray *distinct_names(const experiment *self, const char *name) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < self->problem_count; i++) {
        const recipe *each = self->recipes[i];
        const char *text = name ? each->variant->text : each->name;
        if ((!name || strcmp(name, each->name) == 0) && g_hash_table_add(seen, (void *)text)) {
            g_ptr_array_add(names, (void *)text);
        }
    }
    return names;
}

static bool may_have_query(const recipe *each, int64_t query) {
    for (size_t i = 0; i < each->query_count; i++) {
        if (each->queries[i].query.index == query) {
            return true;
        }
    }
    return query < 0 || !each->scenario;
}

gb_status experiment_find_problem(const experiment *self, const char *name, const char *variant,
                                  int64_t query, size_t *index, gb_error *error) {
    g_autoptr(GPtrArray) names = distinct_names(self, NULL);
    TRY(choose("problem", names, &name, error));
    g_autoptr(GPtrArray) variants = distinct_names(self, name);
    TRY(choose("variant", variants, &variant, error));
    for (size_t i = 0; i < self->problem_count; i++) {
        const recipe *each = self->recipes[i];
        if (strcmp(each->name, name) == 0 && strcmp(each->variant->text, variant) == 0 &&
            may_have_query(each, query)) {
            *index = i;
            return GB_OK;
        }
    }
    return gb_fail(error, GB_BAD_INPUT, "the problem '%s' has no query %" PRId64, name, query);
}
