/* The `tags` of a problem: names of the user's own, by which results are grouped and filtered. */
#include "experiment/keys.h"
#include "experiment/reader.h"

#include <string.h>

static gb_status fail_taken(const yaml_node *key, gb_error *error) {
    return fail_at(error, key->where, "'%s' is a key already; give the tag another name",
                   key->text);
}

static bool is_taken(const experiment *self, const char *name) {
    bool taken = group_key_is_none(name);
    for (key_kind kind = 0; kind < KEY_PROBLEM_SETTING; kind++) {
        taken |= g_ascii_strcasecmp(name, fixed_key_names[kind]) == 0;
    }
    for (size_t a = 0; a < self->algorithm_count; a++) {
        for (size_t i = 0; i < self->algorithms[a].swept_count; i++) {
            taken |= g_ascii_strcasecmp(name, self->algorithms[a].swept[i].key) == 0;
        }
    }
    return taken;
}

gb_status read_tags(experiment *self, entry_settings *entry, gb_error *error) {
    const yaml_node *node = yaml_get(entry->node, "tags");
    if (!node) {
        return GB_OK;
    }
    if (node->kind != YAML_MAPPING) {
        return fail_at(error, node->where, "'tags' must be a mapping, such as {set: DAO}");
    }
    setting *tags = arena_allocate(self->arena, node->count + 1, sizeof *tags);
    for (size_t i = 0; i < node->count; i++) {
        const yaml_node *key = node->keys[i];
        TRY(yaml_text(key, "a tag's name", &tags[i].key, error));
        if (strpbrk(key->text, "=!,:.<> ")) {
            return fail_at(error, key->where,
                           "a flag could not name the tag '%s'; use letters, digits, - and _",
                           key->text);
        }
        if (is_taken(self, key->text)) {
            return fail_taken(key, error);
        }
        TRY(yaml_text(node->items[i], key->text, &tags[i].value, error));
    }
    entry->tags = tags;
    entry->tag_count = node->count;
    return GB_OK;
}

gb_status check_tags(const entry_settings *entry, const entry_variant *variant, gb_error *error) {
    for (size_t t = 0; t < entry->tag_count; t++) {
        for (size_t i = 0; i < variant->swept_count; i++) {
            if (g_ascii_strcasecmp(entry->tags[t].key, variant->swept[i].key) == 0) {
                return fail_taken(yaml_get(entry->node, "tags")->keys[t], error);
            }
        }
    }
    return GB_OK;
}
