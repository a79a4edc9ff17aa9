#include "analysis/grouping.h"

#include "base/errors.h"

#include <math.h>

struct grouping {
    const catalog *contents;
    GStringChunk *strings;
    GArray *keys;    /* of group_key */
    GArray *filters; /* of filter */
    bool *chosen;    /* by algorithm; NULL for all */
    int32_t baseline;
    bool uses_buckets, uses_metrics;
    query_cursor *cursor;

    GHashTable *numbers; /* from a group's joined values to its number + 1 */
    GPtrArray *values;   /* by group: its value of each key that is not an algorithm's */

    /* Queries come problem by problem, so the places of one problem's buckets are remembered. */
    int32_t problem;
    GHashTable *places; /* from a bucket to its place + 2 */
};

gb_status check_baseline(const char *needing, int32_t baseline, gb_error *error) {
    return needing && baseline < 0
               ? gb_fail(error, GB_BAD_INPUT, "%s needs a baseline; add --baseline LABEL", needing)
               : GB_OK;
}

static bool has_variants(const catalog *contents) {
    for (int32_t i = 0; i < (int32_t)contents->problems->len; i++) {
        if (catalog_problem(contents, i)->variant[0]) {
            return true;
        }
    }
    return false;
}

static bool same_key(group_key first, group_key second) {
    return first.kind == second.kind && g_strcmp0(first.name, second.name) == 0;
}

static gb_status note_key(grouping *self, group_key key, gb_error *error) {
    self->uses_buckets |= key.kind == KEY_BUCKET;
    self->uses_metrics |= key.kind == KEY_METRIC;
    if (metric_is_of_map_means(key.metric)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "'%s' is made of maps' means, and cannot group or pick queries", key.name);
    }
    return check_baseline(metric_needs_baseline(key.metric) ? key.name : NULL, self->baseline,
                          error);
}

/* Variants stay apart, since a mean over them means little. Where one of their settings is the
 * last key, or is the seed, the others part them. */
static void add_default_keys(grouping *self, group_key across) {
    g_autoptr(GPtrArray) swept = swept_problem_settings(self->contents);
    guint place = 0;
    bool is_across = across.kind == KEY_PROBLEM_SETTING &&
                     g_ptr_array_find_with_equal_func(swept, across.name, g_str_equal, &place);
    if (across.kind == KEY_VARIANT) {
        return;
    }
    if (is_across || has_seeds(self->contents)) {
        for (guint i = 0; i < swept->len; i++) {
            group_key key = {.kind = KEY_PROBLEM_SETTING, .name = swept->pdata[i]};
            g_array_append_vals(self->keys, &key, !is_across || i != place);
        }
    } else if (has_variants(self->contents)) {
        g_array_append_vals(
            self->keys, &(group_key){.kind = KEY_VARIANT, .name = fixed_key_names[KEY_VARIANT]}, 1);
    }
}

static gb_status read_keys(grouping *self, const summary_request *request, gb_error *error) {
    group_key across = {0};
    if (request->across) {
        TRY(group_key_find_binned(self->contents, request->across, &across, error));
    }
    if (!request->by) {
        add_default_keys(self, across);
    }
    for (const char *const *name = request->by; name && *name; name++) {
        if (group_key_is_none(*name)) {
            continue;
        }
        group_key key;
        TRY(group_key_find_binned(self->contents, *name, &key, error));
        g_array_append_vals(self->keys, &key, !same_key(key, across));
    }
    g_array_append_vals(self->keys, &across, request->across != NULL);
    for (guint i = 0; i < self->keys->len; i++) {
        TRY(note_key(self, g_array_index(self->keys, group_key, i), error));
    }
    return GB_OK;
}

static gb_status read_request(grouping *self, const summary_request *request, gb_error *error) {
    TRY(request->baseline
            ? algorithm_find(self->contents, request->baseline, &self->baseline, error)
            : GB_OK);
    TRY(read_keys(self, request, error));
    for (size_t i = 0; i < request->where_count; i++) {
        filter added = {.wanted = request->where[i]};
        added.wanted.value = g_string_chunk_insert(self->strings, added.wanted.value);
        TRY(group_key_find(self->contents, added.wanted.key, &added.key, error));
        TRY(note_key(self, added.key, error));
        g_array_append_val(self->filters, added);
    }
    self->chosen = request->algorithms ? g_new0(bool, self->contents->algorithms->len) : NULL;
    for (const char *const *label = request->algorithms; label && *label; label++) {
        int32_t index = 0;
        TRY(algorithm_find(self->contents, *label, &index, error));
        self->chosen[index] = true;
    }
    return GB_OK;
}

gb_status grouping_create(const catalog *contents, const summary_request *request,
                          grouping **result, gb_error *error) {
    grouping *self = g_new(grouping, 1);
    *self = (grouping){.contents = contents,
                       .strings = g_string_chunk_new(256),
                       .keys = g_array_new(false, false, sizeof(group_key)),
                       .filters = g_array_new(false, false, sizeof(filter)),
                       .numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .values = g_ptr_array_new_with_free_func(g_free),
                       .baseline = -1,
                       .problem = -1,
                       .places = g_hash_table_new(NULL, NULL)};
    gb_status status = read_request(self, request, error);
    if (status != GB_OK) {
        grouping_destroy(self);
        return status;
    }
    *result = self;
    return GB_OK;
}

void grouping_destroy(grouping *self) {
    g_string_chunk_free(self->strings);
    g_array_unref(self->keys);
    g_array_unref(self->filters);
    g_free(self->chosen);
    g_hash_table_unref(self->numbers);
    g_ptr_array_unref(self->values);
    g_hash_table_unref(self->places);
    g_free(self);
}

group_key *grouping_keys(const grouping *self, size_t *count) {
    *count = self->keys->len;
    return (group_key *)(void *)self->keys->data;
}

void grouping_want(grouping *self, query_cursor *cursor) {
    self->cursor = cursor;
    for (guint i = 0; i < self->keys->len + self->filters->len; i++) {
        group_key key = i < self->keys->len
                            ? g_array_index(self->keys, group_key, i)
                            : g_array_index(self->filters, filter, i - self->keys->len).key;
        if (key.metric) {
            query_cursor_want(cursor, key.metric, self->baseline);
        }
    }
}

/* A query, or else an algorithm. */
typedef struct subject {
    const query_record *query;
    int32_t algorithm;
} subject;

static bool key_applies(group_key key, subject of) {
    return (key.kind == KEY_ALGORITHM_SETTING) == !of.query;
}

/* All algorithms must put a query into one group. So its value is the baseline's, or else that of
 * the first algorithm that has one. */
static double metric_of(const grouping *self, const metric_info *metric,
                        const query_record *query) {
    size_t slot = query_cursor_want(self->cursor, metric, self->baseline);
    double value = self->baseline >= 0 ? query->answers[self->baseline].values[slot] : NAN;
    for (guint i = 0; isnan(value) && i < self->contents->algorithms->len; i++) {
        value = query->answers[i].values[slot];
    }
    return value;
}

/* The caller frees it with g_free. */
static char *value_of(const grouping *self, group_key key, subject of) {
    if (!of.query || (key.kind != KEY_BUCKET && key.kind != KEY_METRIC)) {
        return g_strdup(
            group_key_value(self->contents, key, of.query ? of.query->problem : 0, of.algorithm));
    }
    double number = key.metric ? metric_of(self, key.metric, of.query) : of.query->bucket;
    return isnan(number) || (!key.metric && number < 0) ? g_strdup("")
                                                        : g_strdup_printf("%.12g", number);
}

static const char *binned_value_of(const grouping *self, group_key key, subject of) {
    g_autofree char *value = value_of(self, key, of);
    g_autofree char *bin = group_key_bin(key, value);
    return g_string_chunk_insert_const(self->strings, bin);
}

static bool passes(const grouping *self, subject of) {
    filter *filters = (filter *)(void *)self->filters->data;
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < self->filters->len; i++) {
        g_ptr_array_add(values, key_applies(filters[i].key, of) ? value_of(self, filters[i].key, of)
                                                                : NULL);
        filters[i].value = values->pdata[i];
    }
    return filters_pass(filters, self->filters->len);
}

bool grouping_takes_algorithm(const grouping *self, int32_t algorithm) {
    return (!self->chosen || self->chosen[algorithm]) &&
           passes(self, (subject){.algorithm = algorithm});
}

static int32_t find_place(grouping *self, const query_record *query) {
    subject of = {.query = query};
    if (!passes(self, of)) {
        return -1;
    }
    const char **values = g_new0(const char *, self->keys->len + 1);
    for (size_t i = 0; i < self->keys->len; i++) {
        group_key key = g_array_index(self->keys, group_key, i);
        values[i] = key_applies(key, of) ? binned_value_of(self, key, of) : "";
    }
    g_autofree char *joined = g_strjoinv("\n", (char **)values);
    int32_t number = GPOINTER_TO_INT(g_hash_table_lookup(self->numbers, joined));
    if (number > 0) {
        g_free(values);
        return number - 1;
    }
    g_ptr_array_add(self->values, values);
    number = (int32_t)self->values->len;
    g_hash_table_insert(self->numbers, g_steal_pointer(&joined), GINT_TO_POINTER(number));
    return number - 1;
}

int32_t grouping_place(grouping *self, const query_record *query) {
    for (guint i = 0; i < self->filters->len; i++) {
        GHashTable *dropped = g_array_index(self->filters, filter, i).wanted.queries;
        if (dropped && g_hash_table_contains(
                           dropped, GSIZE_TO_POINTER(query_identity(self->contents, query)))) {
            return -1;
        }
    }
    if (self->uses_metrics) {
        return find_place(self, query);
    }
    if (query->problem != self->problem) {
        self->problem = query->problem;
        g_hash_table_remove_all(self->places);
    }
    void *bucket = GINT_TO_POINTER(self->uses_buckets ? query->bucket : 0);
    int32_t known = GPOINTER_TO_INT(g_hash_table_lookup(self->places, bucket));
    if (known == 0) {
        known = find_place(self, query) + 2;
        g_hash_table_insert(self->places, bucket, GINT_TO_POINTER(known));
    }
    return known - 2;
}

const char **grouping_values(const grouping *self, int32_t group, int32_t algorithm) {
    const char **shared = self->values->pdata[group];
    const char **values = g_new0(const char *, self->keys->len + 1);
    subject of = {.algorithm = algorithm};
    for (size_t i = 0; i < self->keys->len; i++) {
        group_key key = g_array_index(self->keys, group_key, i);
        values[i] = key_applies(key, of) ? binned_value_of(self, key, of) : shared[i];
    }
    return values;
}
