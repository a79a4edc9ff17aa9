/* Making, searching and writing nodes. */
#include "base/yaml.h"

#include <string.h>

const yaml_node *yaml_new_scalar(memory_arena *arena, const char *text, location where) {
    size_t size = strlen(text) + 1;
    yaml_node *node = arena_allocate(arena, 1, sizeof *node);
    *node = (yaml_node){.kind = YAML_SCALAR, .where = where};
    node->text = memcpy(arena_allocate(arena, size, 1), text, size);
    return node;
}

static const yaml_node **copy_nodes(memory_arena *arena, const yaml_node *const *nodes,
                                    size_t count) {
    const yaml_node **copy = arena_allocate(arena, count, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        copy[i] = nodes[i];
    }
    return copy;
}

const yaml_node *yaml_new_list(memory_arena *arena, const yaml_node *const *items, size_t count,
                               location where) {
    yaml_node *node = arena_allocate(arena, 1, sizeof *node);
    *node = (yaml_node){.kind = YAML_LIST, .where = where, .count = count};
    node->items = copy_nodes(arena, items, count);
    return node;
}

const yaml_node *yaml_new_mapping(memory_arena *arena, const yaml_node *const *keys,
                                  const yaml_node *const *values, size_t count, location where) {
    yaml_node *node = (yaml_node *)yaml_new_list(arena, values, count, where);
    node->kind = YAML_MAPPING;
    node->keys = copy_nodes(arena, keys, count);
    return node;
}

const yaml_node *yaml_with(memory_arena *arena, const yaml_node *mapping, const char *key,
                           const yaml_node *value) {
    location where = mapping ? mapping->where : value ? value->where : (location){0};
    size_t old_count = mapping ? mapping->count : 0;
    yaml_node *node = arena_allocate(arena, 1, sizeof *node);
    *node = (yaml_node){.kind = YAML_MAPPING, .where = where};
    node->keys = arena_allocate(arena, old_count + 1, sizeof *node->keys);
    node->items = arena_allocate(arena, old_count + 1, sizeof *node->items);
    for (size_t i = 0; i < old_count; i++) {
        bool replaced = strcmp(mapping->keys[i]->text, key) == 0;
        if (!replaced || value) {
            node->keys[node->count] = mapping->keys[i];
            node->items[node->count++] = replaced ? value : mapping->items[i];
        }
    }
    if (value && !yaml_get(mapping, key)) {
        node->keys[node->count] = yaml_new_scalar(arena, key, value->where);
        node->items[node->count++] = value;
    }
    return node;
}

const yaml_node *yaml_get(const yaml_node *mapping, const char *key) {
    for (size_t i = 0; mapping && mapping->kind == YAML_MAPPING && i < mapping->count; i++) {
        if (strcmp(mapping->keys[i]->text, key) == 0) {
            return mapping->items[i];
        }
    }
    return NULL;
}

size_t yaml_count(const yaml_node *node) {
    if (!node) {
        return 0;
    }
    return node->kind == YAML_LIST ? node->count : 1;
}

const yaml_node *yaml_item(const yaml_node *node, size_t index) {
    return node->kind == YAML_LIST ? node->items[index] : node;
}

static bool needs_quotes(const char *text) {
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-+/";
    return !*text || text[strspn(text, plain)] || strcmp(text, "-") == 0 ||
           g_str_has_prefix(text, "---") || g_str_has_prefix(text, "...");
}

static void write_scalar(GString *line, const char *text) {
    if (!needs_quotes(text)) {
        g_string_append(line, text);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(line, '"');
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (letter == '"' || letter == '\\') {
            g_string_append_printf(line, "\\%c", *at);
        } else if (letter == ' ' || (g_unichar_isprint(letter) && !g_unichar_isspace(letter))) {
            g_string_append_unichar(line, letter);
        } else {
            g_string_append_printf(line, "\\U%08X", letter);
        }
    }
    g_string_append_c(line, '"');
}

static void write_node(GString *line, const yaml_node *node) {
    if (node->kind == YAML_SCALAR) {
        write_scalar(line, node->text);
        return;
    }
    g_string_append_c(line, node->kind == YAML_LIST ? '[' : '{');
    for (size_t i = 0; i < node->count; i++) {
        g_string_append(line, i ? ", " : "");
        if (node->kind == YAML_MAPPING) {
            write_scalar(line, node->keys[i]->text);
            g_string_append(line, ": ");
        }
        write_node(line, node->items[i]);
    }
    g_string_append_c(line, node->kind == YAML_LIST ? ']' : '}');
}

char *yaml_to_line(const yaml_node *node) {
    GString *line = g_string_new(NULL);
    write_node(line, node);
    return g_string_free(line, FALSE);
}
