#include "experiment/sweep.h"

#include <string.h>

typedef struct wheel {
    const yaml_node *list;
    size_t position;
} wheel;

struct sweep {
    memory_arena *arena;
    GArray *wheels;
    GArray *settings; /* one for each wheel that this combination has used so far */
};

sweep *sweep_create(memory_arena *arena) {
    sweep *self = g_new(sweep, 1);
    *self = (sweep){arena, g_array_new(FALSE, FALSE, sizeof(wheel)),
                    g_array_new(FALSE, FALSE, sizeof(setting))};
    return self;
}

void sweep_destroy(sweep *self) {
    g_array_unref(self->wheels);
    g_array_unref(self->settings);
    g_free(self);
}

gb_status sweep_pick(sweep *self, const char *key, const yaml_node **node, gb_error *error) {
    const yaml_node *list = *node;
    if (!list || list->kind != YAML_LIST) {
        return GB_OK;
    }
    if (list->count == 0) {
        return fail_at(error, list->where, "the sweep of '%s' is empty; give it a value", key);
    }
    if (self->settings->len == self->wheels->len) {
        g_array_append_vals(self->wheels, &(wheel){list, 0}, 1);
    }
    const yaml_node *item =
        list->items[g_array_index(self->wheels, wheel, self->settings->len).position];
    setting picked = {arena_format(self->arena, "%s", key), item->text};
    if (item->kind != YAML_SCALAR) {
        picked.value = arena_keep(self->arena, yaml_to_line(item));
    }
    g_array_append_val(self->settings, picked);
    *node = item;
    return GB_OK;
}

gb_status sweep_pick_all(sweep *self, const char *prefix, bool (*sweeps)(const char *key),
                         const yaml_node **mapping, gb_error *error) {
    const yaml_node *given = *mapping;
    if (!given || given->kind != YAML_MAPPING) {
        return GB_OK;
    }
    const yaml_node *picked =
        yaml_new_mapping(self->arena, given->keys, given->items, given->count, given->where);
    for (size_t i = 0; i < given->count; i++) {
        if (!sweeps || sweeps(given->keys[i]->text)) {
            g_autofree char *key = g_strconcat(prefix, given->keys[i]->text, NULL);
            TRY(sweep_pick(self, key, &picked->items[i], error));
        }
    }
    *mapping = picked;
    return GB_OK;
}

void sweep_describe(sweep *self, const char *key, const char *value) {
    for (size_t i = self->settings->len; i-- > 0;) {
        setting *picked = &g_array_index(self->settings, setting, i);
        if (strcmp(picked->key, key) == 0) {
            picked->value = value;
            return;
        }
    }
}

const setting *sweep_settings(const sweep *self, size_t *count) {
    *count = self->settings->len;
    return arena_keep(self->arena, g_memdup2(self->settings->data, *count * sizeof(setting)));
}

double sweep_least_size(const sweep *self) {
    double size = 1;
    for (size_t i = 0; i < self->wheels->len; i++) {
        const wheel *turning = &g_array_index(self->wheels, wheel, i);
        /* Later wheels may belong to this item alone, unless it is a scalar. */
        if (turning->list->items[turning->position]->kind == YAML_SCALAR) {
            size *= (double)turning->list->count;
        }
    }
    return size;
}

bool sweep_next(sweep *self) {
    g_array_set_size(self->settings, 0);
    while (self->wheels->len > 0) {
        wheel *last = &g_array_index(self->wheels, wheel, self->wheels->len - 1);
        if (++last->position < last->list->count) {
            return true;
        }
        g_array_set_size(self->wheels, self->wheels->len - 1);
    }
    return false;
}
