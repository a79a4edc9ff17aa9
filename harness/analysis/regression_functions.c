#include "analysis/regression_functions.h"

#include "base/errors.h"

static int64_t query_key(int32_t problem, int32_t query) {
    return (int64_t)problem * INT32_MAX + query;
}

void compared_queries_add(compared_queries *self, const matched_pair *pair) {
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!self->calls[side]) {
            self->calls[side] = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
        }
        const matched_row *row = pair->rows[side];
        int64_t key = query_key(row->problem, row->query);
        g_hash_table_insert(self->calls[side], g_memdup2(&key, sizeof key),
                            GUINT_TO_POINTER(row->calls));
    }
}

void compared_queries_clear(compared_queries *self) {
    for (int side = 0; side < SIDE_COUNT; side++) {
        g_clear_pointer(&self->calls[side], g_hash_table_unref);
    }
}

/* A query counts with the mean of its calls, as it does in the totals. */
static gb_status add_side(const results *file, int32_t algorithm, GHashTable *calls, int side,
                          GHashTable *by_name, gb_error *error) {
    g_autoptr(row_cursor) cursor = results_rows(file, ROWS_FUNCTIONS);
    for (const function_row *row; (row = row_cursor_next(cursor));) {
        int64_t key = query_key(row->key.problem, row->key.query);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(calls, &key));
        if (row->key.algorithm != algorithm || count == 0) {
            continue;
        }
        function_change named = {0};
        memcpy(named.name, row->name, sizeof named.name - 1);
        function_change *sum = g_hash_table_lookup(by_name, named.name);
        if (!sum) {
            sum = g_memdup2(&named, sizeof named);
            g_hash_table_insert(by_name, sum->name, sum);
        }
        sum->counts[side] += (double)row->instructions / count;
    }
    return row_cursor_status(cursor, error);
}

static int compare_growth(const void *first, const void *second) {
    const function_change *one = first;
    const function_change *other = second;
    double lead = (one->counts[SIDE_NEW] - one->counts[SIDE_OLD]) -
                  (other->counts[SIDE_NEW] - other->counts[SIDE_OLD]);
    return lead != 0 ? (lead < 0) - (lead > 0) : strcmp(one->name, other->name);
}

gb_status functions_compare(const results *const files[SIDE_COUNT], const char *label,
                            const compared_queries *queries, GArray **changes, gb_error *error) {
    *changes = g_array_new(FALSE, FALSE, sizeof(function_change));
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!queries->calls[side] || results_row_count(files[side], ROWS_FUNCTIONS) == 0) {
            return GB_OK;
        }
        int32_t algorithm = catalog_find_algorithm(results_catalog(files[side]), label);
        TRY(add_side(files[side], algorithm, queries->calls[side], side, by_name, error));
    }
    g_autoptr(GList) sums = g_hash_table_get_values(by_name);
    for (const GList *each = sums; each; each = each->next) {
        g_array_append_vals(*changes, each->data, 1);
    }
    g_array_sort(*changes, compare_growth);
    return GB_OK;
}
