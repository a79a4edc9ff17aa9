/* Turns a name with options into a gb_config, led by the descriptor's option table. */
#include "experiment/reader.h"

#include <string.h>

/* Sweeps multiply the values of a file, so its own size does not bound their memory. */
enum { MOST_OPTION_BYTES = 32 << 20, BYTES_PER_VALUE = 64 };

typedef struct config_reader {
    experiment *owner;
    sweep *swept;
    gb_error *error;
} config_reader;

static gb_status set_heuristic(const config_reader *self, gb_config *config, const char *key,
                               const gb_option *option, const yaml_node **value, GString *text) {
    const yaml_node *label = yaml_get(*value, "label");
    if (label) {
        return fail_at(self->error, label->where,
                       "a heuristic has no label; give it to the algorithm");
    }
    g_autofree char *prefix = g_strconcat(key, ".", NULL);
    configured heuristic = {0};
    TRY(read_config(self->owner, self->swept, prefix, GB_HEURISTIC, *value, &heuristic,
                    self->error));
    /* It was the last to be stored, and now passes to `config`. */
    GPtrArray *configs = self->owner->storage->configs;
    gb_config *taken = g_ptr_array_steal_index(configs, configs->len - 1);
    TRY_AT(gb_config_set_heuristic(config, option->name, taken, self->error), self->error,
           (*value)->where);
    *value = heuristic.node;
    g_string_append(text, heuristic.text);
    return GB_OK;
}

/* Replaces `*value` by its form without sweeps, and appends it to `text`. */
static gb_status set_value(const config_reader *self, gb_config *config, const char *key,
                           const gb_option *option, const yaml_node **value, GString *text) {
    size_t *used = &self->owner->storage->option_bytes;
    *used += BYTES_PER_VALUE + ((*value)->text ? strlen((*value)->text) : 0);
    if (*used > MOST_OPTION_BYTES) {
        return fail_at(self->error, (*value)->where,
                       "the options of all sweeps take more than 32 MiB; sweep fewer values");
    }
    if (option->type == GB_OPTION_HEURISTIC) {
        return set_heuristic(self, config, key, option, value, text);
    }
    const char *given = NULL;
    TRY(yaml_text(*value, option->name, &given, self->error));
    TRY_AT(gb_config_set(config, option->name, given, self->error), self->error, (*value)->where);
    g_string_append(text, given);
    return GB_OK;
}

static gb_status set_list(const config_reader *self, gb_config *config, const char *key,
                          const gb_option *option, const yaml_node **value, GString *text) {
    size_t count = yaml_count(*value);
    const yaml_node **items = arena_allocate(self->owner->arena, count, sizeof *items);
    g_string_append_c(text, '[');
    for (size_t i = 0; i < count; i++) {
        items[i] = yaml_item(*value, i);
        if (items[i]->kind == YAML_LIST) {
            return fail_at(self->error, items[i]->where,
                           "'%s' is one list; to sweep it, write a list of whole lists",
                           option->name);
        }
        g_string_append(text, i ? ", " : "");
        TRY(set_value(self, config, key, option, &items[i], text));
    }
    g_string_append_c(text, ']');
    *value = yaml_new_list(self->owner->arena, items, count, (*value)->where);
    return GB_OK;
}

static gb_status set_option(const config_reader *self, gb_config *config, const char *prefix,
                            const gb_option *option, const yaml_node **value, GString *text) {
    g_autofree char *key = g_strconcat(prefix, option->name, NULL);
    bool is_sweep =
        (*value)->kind == YAML_LIST &&
        (!option->is_list || ((*value)->count && (*value)->items[0]->kind == YAML_LIST));
    if (is_sweep) {
        TRY(sweep_pick(self->swept, key, value, self->error));
    }
    g_string_append_printf(text, "%s=", option->name);
    size_t start = text->len;
    TRY((option->is_list ? set_list : set_value)(self, config, key, option, value, text));
    if (is_sweep) {
        sweep_describe(self->swept, key, arena_format(self->owner->arena, "%s", text->str + start));
    }
    return GB_OK;
}

/* `result->node` gets each option that is set. */
static gb_status set_options(const config_reader *self, gb_config *config, const char *prefix,
                             const yaml_node *options, configured *result) {
    const gb_descriptor *descriptor = gb_config_descriptor(config);
    g_autoptr(GString) text = g_string_new(descriptor->name);
    size_t count = options ? options->count : 0;
    for (size_t i = 0; i < count; i++) {
        const gb_option *option = gb_option_find(descriptor, options->keys[i]->text, self->error);
        if (!option) {
            return locate(self->error, options->keys[i]->where);
        }
        const yaml_node *value = options->items[i];
        g_string_append(text, i ? ", " : "(");
        TRY(set_option(self, config, prefix, option, &value, text));
        result->node = yaml_with(self->owner->arena, result->node, option->name, value);
    }
    result->text = arena_format(self->owner->arena, "%s%s", text->str, count ? ")" : "");
    return GB_OK;
}

gb_status read_options(experiment *self, sweep *swept, const char *prefix,
                       const gb_descriptor *descriptor, const yaml_node *node, configured *result,
                       gb_error *error) {
    gb_config *config = gb_config_create(descriptor);
    if (!config) {
        return gb_fail(error, GB_NO_MEMORY, "not enough memory for the experiment's options");
    }
    gb_status status =
        set_options(&(config_reader){self, swept, error}, config, prefix, node, result);
    g_ptr_array_add(self->storage->configs, config);
    result->config = config;
    return status;
}

gb_status read_config(experiment *self, sweep *swept, const char *prefix, gb_kind kind,
                      const yaml_node *node, configured *result, gb_error *error) {
    const yaml_node *name = node;
    const yaml_node *options = NULL;
    if (node->kind == YAML_MAPPING) {
        name = yaml_get(node, "name");
        if (!name) {
            return fail_at(error, node->where,
                           "the %s has no name; write it as {name: NAME, OPTION: VALUE}",
                           gb_kind_name(kind));
        }
        g_autofree char *key = g_strconcat(prefix, "name", NULL);
        TRY(sweep_pick(swept, key, &name, error));
        options = yaml_with(self->arena, yaml_with(self->arena, node, "name", NULL), "label", NULL);
    }
    const char *text = NULL;
    TRY(yaml_text(name, gb_kind_name(kind), &text, error));
    const gb_descriptor *descriptor = gb_registry_find(self->registry, kind, text, error);
    if (!descriptor) {
        return locate(error, name->where);
    }
    result->node = options && options->count ? yaml_with(self->arena, NULL, "name", name) : name;
    return read_options(self, swept, prefix, descriptor, options, result, error);
}
