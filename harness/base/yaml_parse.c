/* Builds the tree from libyaml's events, so that a limit is met as soon as the input passes it.
 * An alias shares its anchor's nodes, but counts against the limits like a copy. */
#include "base/files.h"
#include "base/yaml.h"

#include <stdio.h>
#include <string.h>
#include <yaml.h>

enum { MOST_ANCHORS = 100000 };

typedef struct extent {
    size_t nodes, bytes;
} extent;

typedef struct anchor {
    const yaml_node *node;
    extent size;
    int levels;
} anchor;

typedef struct builder {
    yaml_parser_t parser;
    yaml_event_t event; /* the one being looked at */
    memory_arena *arena;
    const char *text, *name;
    size_t text_size;
    GHashTable *anchors;
    extent total;
    int deepest; /* level within the node being built */
    gb_error *error;
} builder;

static location place(const builder *self, yaml_mark_t mark) {
    return (location){self->name, (int)mark.line + 1, (int)mark.column + 1};
}

static location place_of_byte(const builder *self, size_t offset) {
    location where = {self->name, 1, 1};
    for (size_t i = 0; i < offset && i < self->text_size; i++) {
        where.line += self->text[i] == '\n';
        where.column = self->text[i] == '\n' ? 1 : where.column + 1;
    }
    return where;
}

static const char *likely_fix(const char *problem) {
    if (strstr(problem, "cannot start any token") || strstr(problem, "tab character")) {
        return "; indent with spaces, not tabs, and put quotes around text that starts with @ or %";
    }
    if (strstr(problem, "expected alphabetic or numeric")) {
        return "; put quotes around text that starts with * or &";
    }
    if (strstr(problem, "expected ',' or")) {
        return "; close the bracket, or put quotes around text that holds any of []{},:";
    }
    if (strstr(problem, "not allowed in this context") || strstr(problem, "expected key") ||
        strstr(problem, "expected '-'")) {
        return "; check the indentation, and the space after each colon";
    }
    return "";
}

static gb_status fail_syntax(const builder *self) {
    const yaml_parser_t *parser = &self->parser;
    if (parser->error == YAML_MEMORY_ERROR) {
        return gb_fail(self->error, GB_NO_MEMORY, "not enough memory to read %s", self->name);
    }
    if (parser->error == YAML_READER_ERROR) {
        return fail_at(self->error, place_of_byte(self, parser->problem_offset),
                       "%s; save the file as UTF-8 text", parser->problem);
    }
    char context[160] = "";
    if (parser->context && parser->context_mark.line != parser->problem_mark.line) {
        snprintf(context, sizeof context, " %s from line %zu", parser->context,
                 parser->context_mark.line + 1);
    }
    return fail_at(self->error, place(self, parser->problem_mark), "not valid YAML: %s%s%s",
                   parser->problem, context, likely_fix(parser->problem));
}

static gb_status advance(builder *self) {
    yaml_event_delete(&self->event);
    return yaml_parser_parse(&self->parser, &self->event) ? GB_OK : fail_syntax(self);
}

static gb_status count_against_limits(builder *self, extent size, int level, location where) {
    self->total.nodes += size.nodes;
    self->total.bytes += size.bytes;
    self->deepest = MAX(self->deepest, level);
    if (level > YAML_MAX_DEPTH) {
        return fail_at(self->error, where, "nested more than %d levels deep", YAML_MAX_DEPTH);
    }
    if (self->total.nodes > YAML_MAX_NODES || self->total.bytes > 2 * (size_t)YAML_MAX_BYTES) {
        return fail_at(self->error, where,
                       "too large: with its aliases written out, the file has more than %d values "
                       "or 32 MiB of text",
                       YAML_MAX_NODES);
    }
    return GB_OK;
}

static gb_status build(builder *self, int level, const yaml_node **node);

static gb_status build_alias(builder *self, int level, location where, const yaml_node **node) {
    const char *name = (const char *)self->event.data.alias.anchor;
    const anchor *found = g_hash_table_lookup(self->anchors, name);
    if (!found) {
        return fail_at(self->error, where,
                       "the alias *%.80s has no anchor that ends before it; if it is text, put "
                       "quotes around it",
                       name);
    }
    *node = found->node;
    return count_against_limits(self, found->size, level + found->levels, where);
}

static gb_status build_scalar(builder *self, location where, const yaml_node **node) {
    const char *text = (const char *)self->event.data.scalar.value;
    size_t length = self->event.data.scalar.length;
    if (!g_utf8_validate_len(text, length, NULL)) {
        return fail_at(self->error, where, "text cannot hold a NUL or an invalid character");
    }
    yaml_node *scalar = (yaml_node *)yaml_new_scalar(self->arena, text, where);
    scalar->quoted = self->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    *node = scalar;
    return count_against_limits(self, (extent){1, length}, 0, where);
}

static gb_status build_children(builder *self, int level, location where, GPtrArray *children) {
    TRY(count_against_limits(self, (extent){1, 0}, level + 1, where));
    TRY(advance(self));
    while (self->event.type != YAML_SEQUENCE_END_EVENT &&
           self->event.type != YAML_MAPPING_END_EVENT) {
        const yaml_node *child = NULL;
        TRY(build(self, level + 1, &child));
        g_ptr_array_add(children, (void *)child);
        TRY(advance(self));
    }
    return GB_OK;
}

typedef struct pairs {
    GPtrArray *keys, *values;
    GHashTable *seen; /* the key node, by its text */
} pairs;

static void add_pair(pairs *all, const yaml_node *key, const yaml_node *value) {
    g_hash_table_insert(all->seen, (void *)key->text, (void *)key);
    g_ptr_array_add(all->keys, (void *)key);
    g_ptr_array_add(all->values, (void *)value);
}

/* A mapping's own keys win over merged ones, and an earlier merge wins over a later one. */
static gb_status merge(pairs *all, const yaml_node *sources, gb_error *error) {
    for (size_t i = 0; i < yaml_count(sources); i++) {
        const yaml_node *source = yaml_item(sources, i);
        TRY(yaml_check_kind(source, "<<", YAML_MAPPING, error));
        for (size_t k = 0; k < source->count; k++) {
            if (!g_hash_table_contains(all->seen, source->keys[k]->text)) {
                add_pair(all, source->keys[k], source->items[k]);
            }
        }
    }
    return GB_OK;
}

static gb_status pair_up(builder *self, const GPtrArray *children, location where,
                         const yaml_node **node) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    pairs all = {keys, values, seen};
    const yaml_node *merged = NULL;
    for (size_t i = 0; i + 1 < children->len; i += 2) {
        const yaml_node *key = children->pdata[i];
        if (key->kind != YAML_SCALAR) {
            return fail_at(self->error, key->where,
                           "a key must be a word; put quotes around text that holds braces");
        }
        const yaml_node *first = g_hash_table_lookup(seen, key->text);
        if (first) {
            return fail_at(self->error, key->where,
                           "duplicate key '%.200s', first given on line %d; keep one of them",
                           key->text, first->where.line);
        }
        if (!key->quoted && strcmp(key->text, "<<") == 0) {
            g_hash_table_insert(seen, (void *)key->text, (void *)key);
            merged = children->pdata[i + 1];
        } else {
            add_pair(&all, key, children->pdata[i + 1]);
        }
    }
    TRY(merge(&all, merged, self->error));
    *node = yaml_new_mapping(self->arena, (const yaml_node *const *)keys->pdata,
                             (const yaml_node *const *)values->pdata, keys->len, where);
    return GB_OK;
}

static gb_status build_collection(builder *self, int level, location where,
                                  const yaml_node **node) {
    bool is_mapping = self->event.type == YAML_MAPPING_START_EVENT;
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    TRY(build_children(self, level, where, children));
    if (is_mapping) {
        return pair_up(self, children, where, node);
    }
    *node =
        yaml_new_list(self->arena, (const yaml_node *const *)children->pdata, children->len, where);
    return GB_OK;
}

/* Builds the node that starts at the current event, and stops at its last event. */
static gb_status build(builder *self, int level, const yaml_node **node) {
    const yaml_event_t *event = &self->event;
    location where = place(self, event->start_mark);
    if (event->type == YAML_ALIAS_EVENT) {
        return build_alias(self, level, where, node);
    }
    /* The events that start a node all begin with the same two members. */
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && !g_str_has_prefix(tag, "tag:yaml.org,2002:")) {
        return fail_at(self->error, where,
                       "tags are not supported; put quotes around text that starts with !");
    }
    g_autofree char *name = g_strdup((const char *)event->data.scalar.anchor);
    if (name && g_hash_table_size(self->anchors) >= MOST_ANCHORS) {
        return fail_at(self->error, where, "too large: the file has more than %d anchors",
                       MOST_ANCHORS);
    }
    extent before = self->total;
    int deepest_before = self->deepest;
    self->deepest = level;
    TRY(event->type == YAML_SCALAR_EVENT ? build_scalar(self, where, node)
                                         : build_collection(self, level, where, node));
    if (name) {
        anchor *made = g_new(anchor, 1);
        extent size = {self->total.nodes - before.nodes, self->total.bytes - before.bytes};
        *made = (anchor){*node, size, self->deepest - level};
        g_hash_table_insert(self->anchors, g_steal_pointer(&name), made);
    }
    self->deepest = MAX(self->deepest, deepest_before);
    return GB_OK;
}

static bool is_empty_scalar(const yaml_event_t *event) {
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0;
}

static gb_status build_document(builder *self, const yaml_node **root) {
    *root = NULL;
    do {
        TRY(advance(self));
        if (self->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        location where = place(self, self->event.start_mark);
        TRY(advance(self));
        if (is_empty_scalar(&self->event)) {
            continue;
        }
        if (*root) {
            return fail_at(self->error, where,
                           "a second YAML document starts here; a file can hold only one");
        }
        TRY(build(self, 0, root));
    } while (self->event.type != YAML_STREAM_END_EVENT);
    return *root ? GB_OK : fail_at(self->error, (location){self->name, 1, 1}, "it is empty");
}

static gb_status fail_too_large(gb_error *error, const char *name) {
    return fail_at(error, (location){.file = name}, "larger than the %d MiB that YAML may have",
                   YAML_MAX_BYTES >> 20);
}

gb_status yaml_parse(memory_arena *arena, const char *text, size_t size, const char *name,
                     const yaml_node **root, gb_error *error) {
    if (size > YAML_MAX_BYTES) {
        return fail_too_large(error, name);
    }
    builder self = {.arena = arena, .text = text, .text_size = size, .error = error};
    self.name = arena_format(arena, "%s", name);
    if (!yaml_parser_initialize(&self.parser)) {
        return fail_syntax(&self);
    }
    self.anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    yaml_parser_set_input_string(&self.parser, (const unsigned char *)text, size);
    gb_status status = build_document(&self, root);
    yaml_event_delete(&self.event);
    yaml_parser_delete(&self.parser);
    g_hash_table_unref(self.anchors);
    return status;
}

gb_status yaml_read_text(const char *path, char **text, size_t *size, gb_error *error) {
    TRY(file_check_fetched(path, error));
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return fail_errno(error, path, "read it");
    }
    g_autoptr(GString) content = g_string_new(NULL);
    char chunk[16384];
    size_t count = 0;
    while (content->len <= YAML_MAX_BYTES && (count = fread(chunk, 1, sizeof chunk, file)) > 0) {
        g_string_append_len(content, chunk, (gssize)count);
    }
    gb_status status = ferror(file) ? fail_errno(error, path, "read it") : GB_OK;
    fclose(file);
    TRY(status);
    if (content->len > YAML_MAX_BYTES) {
        return fail_too_large(error, path);
    }
    *size = content->len;
    *text = g_string_free(g_steal_pointer(&content), FALSE);
    return GB_OK;
}

gb_status yaml_parse_file(memory_arena *arena, const char *path, const yaml_node **root,
                          gb_error *error) {
    g_autofree char *text = NULL;
    size_t size = 0;
    TRY(yaml_read_text(path, &text, &size, error));
    return yaml_parse(arena, text, size, path, root, error);
}
