#include "report/summary_layout.h"

#include "analysis/families.h"

static const char *label_of(const summary *source, const summary_row *row) {
    return catalog_algorithm(source->contents, row->algorithm)->label;
}

static const char *group_of(const summary_layout *self, const summary *source,
                            const summary_row *row) {
    if (self->shape == LAYOUT_BY_KEY) {
        return row->keys[self->key_count];
    }
    return self->shape == LAYOUT_BY_ALGORITHM ? label_of(source, row) : NULL;
}

/* An algorithm without the option, such as the baseline, is the same under each of its values. */
static bool spans_groups(const summary_layout *self, const summary *source, const char *group) {
    return self->shape == LAYOUT_BY_KEY && !group[0] &&
           source->keys[self->key_count].kind == KEY_ALGORITHM_SETTING;
}

static int compare_values(const void *first, const void *second) {
    double a = group_key_order(*(const char *const *)first);
    double b = group_key_order(*(const char *const *)second);
    return (a > b) - (a < b);
}

static int compare_labels(const void *first, const void *second, void *contents) {
    return catalog_find_algorithm(contents, *(const char *const *)first) -
           catalog_find_algorithm(contents, *(const char *const *)second);
}

/* Returns a table from each heading to its place. */
static GHashTable *list_groups(summary_layout *self, const summary *source, const GPtrArray *rows) {
    GHashTable *places = g_hash_table_new(g_str_hash, g_str_equal);
    if (self->shape == LAYOUT_LONG) {
        g_ptr_array_add(self->groups, NULL);
        return places;
    }
    for (guint i = 0; i < rows->len; i++) {
        const char *group = group_of(self, source, rows->pdata[i]);
        if (!spans_groups(self, source, group) && g_hash_table_add(places, (void *)group)) {
            g_ptr_array_add(self->groups, (void *)group);
        }
    }
    if (self->groups->len == 0) {
        g_ptr_array_add(self->groups, "");
    }
    if (self->shape == LAYOUT_BY_KEY) {
        g_ptr_array_sort(self->groups, compare_values);
    } else {
        g_ptr_array_sort_with_data(self->groups, compare_labels, (void *)source->contents);
    }
    for (guint i = 0; i < self->groups->len; i++) {
        g_hash_table_insert(places, self->groups->pdata[i], GUINT_TO_POINTER(i));
    }
    return places;
}

/* Where an option's values are the groups, algorithms that differ only in it share a line. */
static GPtrArray *name_families(const summary *source, const GPtrArray *rows) {
    group_key key = source->keys[source->key_count - 1];
    if (key.kind != KEY_ALGORITHM_SETTING || key.bin_width > 0) {
        return NULL;
    }
    g_autofree bool *takes_part = g_new0(bool, source->contents->algorithms->len);
    for (guint i = 0; i < rows->len; i++) {
        takes_part[((const summary_row *)rows->pdata[i])->algorithm] = true;
    }
    return family_names(source->contents, takes_part, (family_rule){.option = key.name});
}

static bool same_keys(const summary_row *first, const summary_row *second, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!g_str_equal(first->keys[i], second->keys[i])) {
            return false;
        }
    }
    return true;
}

/* The line with this label among the last section's, which is added if need be. */
static layout_line *find_line(summary_layout *self, const summary_row *row, const char *label) {
    layout_line added = {row, label, 0, NULL};
    for (guint i = self->lines->len; i-- > 0;) {
        layout_line *line = &g_array_index(self->lines, layout_line, i);
        bool is_near = same_keys(line->first, row, self->key_count);
        added.section = MAX(added.section, line->section + !is_near);
        if (!is_near) {
            break;
        }
        if (g_strcmp0(line->label, label) == 0) {
            return line;
        }
    }
    added.cells = g_new0(const summary_row *, self->groups->len);
    g_array_append_val(self->lines, added);
    return &g_array_index(self->lines, layout_line, self->lines->len - 1);
}

static int compare_lines(const void *first, const void *second) {
    const layout_line *a = first;
    const layout_line *b = second;
    if (a->section != b->section) {
        return a->section < b->section ? -1 : 1;
    }
    return a->first->algorithm - b->first->algorithm;
}

static void clear_line(void *line) {
    g_free((void *)((layout_line *)line)->cells);
}

summary_layout summary_layout_make(const summary *source, const GPtrArray *rows, layout_shape shape,
                                   bool has_labels) {
    summary_layout self = {.shape = shape,
                           .key_count = source->key_count - (shape == LAYOUT_BY_KEY),
                           .has_labels = has_labels && shape != LAYOUT_BY_ALGORITHM,
                           .groups = g_ptr_array_new(),
                           .lines = g_array_new(false, false, sizeof(layout_line)),
                           .families = shape == LAYOUT_BY_KEY ? name_families(source, rows) : NULL};
    g_array_set_clear_func(self.lines, clear_line);
    g_autoptr(GHashTable) places = list_groups(&self, source, rows);
    for (guint i = 0; i < rows->len; i++) {
        const summary_row *row = rows->pdata[i];
        const char *label =
            self.families ? self.families->pdata[row->algorithm] : label_of(source, row);
        const char *group = group_of(&self, source, row);
        layout_line *line = find_line(&self, row, self.has_labels ? label : NULL);
        guint place = group ? GPOINTER_TO_UINT(g_hash_table_lookup(places, group)) : 0;
        for (guint end = spans_groups(&self, source, group) ? self.groups->len : place + 1;
             place < end; place++) {
            line->cells[place] = line->cells[place] ? line->cells[place] : row;
        }
    }
    if (shape == LAYOUT_BY_KEY) {
        g_array_sort(self.lines, compare_lines);
    }
    return self;
}

void summary_layout_clear(summary_layout *self) {
    g_ptr_array_unref(self->groups);
    g_array_unref(self->lines);
    g_clear_pointer(&self->families, g_ptr_array_unref);
}
