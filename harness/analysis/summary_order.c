/* The order of a summary's rows. */
#include "analysis/summary.h"

#include <stdlib.h>

typedef struct row_order {
    size_t key_count;
    GHashTable *appearances; /* from a key's value to its turn */
} row_order;

/* Numbers go by size, and before names. Names keep the experiment's order. */
static int compare_keys(const summary_row *first, const summary_row *second,
                        const row_order *order) {
    for (size_t i = 0; i < order->key_count; i++) {
        double a = group_key_order(first->keys[i]);
        double b = group_key_order(second->keys[i]);
        if (a != b) {
            return a < b ? -1 : 1;
        }
        int turns = GPOINTER_TO_INT(g_hash_table_lookup(order->appearances, first->keys[i])) -
                    GPOINTER_TO_INT(g_hash_table_lookup(order->appearances, second->keys[i]));
        if (turns != 0) {
            return turns;
        }
    }
    return 0;
}

static int compare_rows(const void *first, const void *second, void *order) {
    const summary_row *a = first;
    const summary_row *b = second;
    int sign = compare_keys(a, b, order);
    sign = sign ? sign : summary_row_is_incomplete(a) - summary_row_is_incomplete(b);
    return sign ? sign : a->algorithm - b->algorithm;
}

void summary_sort(summary *self) {
    g_autoptr(GHashTable) appearances = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < self->row_count; i++) {
        const char **keys = self->rows[i].keys;
        g_assert(keys);
        for (const char **value = keys; *value; value++) {
            if (!g_hash_table_contains(appearances, *value)) {
                g_hash_table_insert(appearances, (void *)*value,
                                    GINT_TO_POINTER(g_hash_table_size(appearances)));
            }
        }
    }
    row_order order = {self->key_count, appearances};
    qsort_r(self->rows, self->row_count, sizeof(summary_row), compare_rows, &order);
    for (size_t i = 1; i < self->row_count; i++) {
        bool differs = compare_keys(&self->rows[i - 1], &self->rows[i], &order) != 0;
        self->rows[i].section = self->rows[i - 1].section + (differs ? 1 : 0);
    }
}
