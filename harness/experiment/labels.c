/* Labels, in which {weight} or {heuristic.count} stands for an option's value. */
#include "experiment/reader.h"

#include <string.h>

enum { LONGEST_LABEL = 1000 };

static void append_value(GString *label, const yaml_node *value) {
    if (value->kind == YAML_SCALAR) {
        g_string_append(label, value->text);
        return;
    }
    bool is_list = value->kind == YAML_LIST;
    /* A heuristic with options, whose first key is its name. */
    size_t first = is_list ? 0 : 1;
    g_string_append(label, is_list ? "" : value->items[0]->text);
    g_string_append_c(label, is_list ? '[' : '(');
    for (size_t i = first; i < value->count; i++) {
        g_string_append(label, i > first ? ", " : "");
        if (!is_list) {
            g_string_append_printf(label, "%s=", value->keys[i]->text);
        }
        append_value(label, value->items[i]);
    }
    g_string_append_c(label, is_list ? ']' : ')');
}

static gb_status append_placeholder(GString *label, const gb_config *config, const yaml_node *node,
                                    const char *path, gb_error *error) {
    const gb_descriptor *descriptor = gb_config_descriptor(config);
    if (strcmp(path, "name") == 0) {
        g_string_append(label, descriptor->name);
        return GB_OK;
    }
    const char *dot = strchr(path, '.');
    g_autofree char *name = g_strndup(path, strcspn(path, "."));
    const gb_option *option = gb_option_find(descriptor, name, error);
    if (!option) {
        return gb_fail(error, GB_BAD_INPUT, "in the label: %s", error->message);
    }
    const yaml_node *value = yaml_get(node, name);
    bool one_heuristic = option->type == GB_OPTION_HEURISTIC && !option->is_list && value;
    if (dot && one_heuristic) {
        return append_placeholder(label, gb_config_heuristic_at(config, name, 0), value, dot + 1,
                                  error);
    }
    if (dot || (!value && !option->default_value)) {
        return gb_fail(error, GB_BAD_INPUT, "the label's {%s} has no value; set that option", path);
    }
    if (value) {
        append_value(label, value);
    } else {
        g_string_append(label, option->default_value);
    }
    return GB_OK;
}

gb_status fill_label(experiment *self, const yaml_node *node, const configured *read,
                     const char **label, gb_error *error) {
    const yaml_node *given = yaml_get(node, "label");
    if (!given) {
        *label = read->text;
        return GB_OK;
    }
    const char *at = NULL;
    TRY(yaml_text(given, "label", &at, error));
    g_autoptr(GString) filled = g_string_new(NULL);
    while (*at && filled->len <= LONGEST_LABEL) {
        size_t length = strspn(at + 1, G_CSET_a_2_z G_CSET_DIGITS "_.");
        if (*at == '{' && g_ascii_islower(at[1]) && at[length + 1] == '}') {
            g_autofree char *path = g_strndup(at + 1, length);
            TRY_AT(append_placeholder(filled, read->config, read->node, path, error), error,
                   given->where);
            at += length + 2;
        } else {
            g_string_append_c(filled, *at);
            at += (*at == '{' || *at == '}') && at[1] == *at ? 2 : 1;
        }
    }
    if (filled->len > LONGEST_LABEL) {
        return fail_at(error, given->where, "the label has more than %d bytes; shorten it",
                       LONGEST_LABEL);
    }
    *label = arena_format(self->arena, "%s", filled->str);
    return GB_OK;
}
