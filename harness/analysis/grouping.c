#include "analysis/grouping.h"

#include "base/errors.h"

typedef struct filter {
    group_key key;
    const char *value;
    bool excludes;
} filter;

struct grouping {
    const catalog *contents;
    GStringChunk *strings;
    GArray *keys;    /* of group_key */
    GArray *filters; /* of filter */
    bool *chosen;    /* by algorithm; NULL for all */
    bool uses_buckets;

    GHashTable *numbers; /* from a group's joined values to its number + 1 */
    GPtrArray *values;   /* by group: its value of each key that is not an algorithm's */

    /* Queries come problem by problem, so the places of one problem's buckets are remembered. */
    int32_t problem;
    GHashTable *places; /* from a bucket to its place + 2 */
};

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

static void add_key(grouping *self, group_key key) {
    g_array_append_val(self->keys, key);
    self->uses_buckets |= key.kind == KEY_BUCKET;
}

/* Variants stay apart, since a mean over them means little. Where one of their settings is the
 * last key, the others part them. */
static void add_default_keys(grouping *self, group_key across) {
    g_autoptr(GPtrArray) swept = swept_problem_settings(self->contents);
    guint place = 0;
    if (across.kind == KEY_PROBLEM_SETTING &&
        g_ptr_array_find_with_equal_func(swept, across.name, g_str_equal, &place)) {
        g_ptr_array_remove_index(swept, place);
        for (guint i = 0; i < swept->len; i++) {
            add_key(self, (group_key){.kind = KEY_PROBLEM_SETTING, .name = swept->pdata[i]});
        }
    } else if (across.kind != KEY_VARIANT && has_variants(self->contents)) {
        add_key(self, (group_key){.kind = KEY_VARIANT, .name = fixed_key_names[KEY_VARIANT]});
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
        if (!same_key(key, across)) {
            add_key(self, key);
        }
    }
    if (request->across) {
        add_key(self, across);
    }
    return GB_OK;
}

static gb_status read_request(grouping *self, const summary_request *request, gb_error *error) {
    TRY(read_keys(self, request, error));
    for (size_t i = 0; i < request->where_count; i++) {
        filter added = {.value = g_string_chunk_insert(self->strings, request->where[i].value),
                        .excludes = request->where[i].excludes};
        TRY(group_key_find(self->contents, request->where[i].key, &added.key, error));
        g_array_append_val(self->filters, added);
        self->uses_buckets |= added.key.kind == KEY_BUCKET;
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

/* A query on a problem, or else an algorithm. */
typedef struct subject {
    int32_t problem, algorithm;
    const char *bucket;
} subject;

static bool key_applies(group_key key, subject of) {
    return (key.kind == KEY_ALGORITHM_SETTING) == (of.algorithm >= 0);
}

static const char *value_of(const grouping *self, group_key key, subject of) {
    return key.kind == KEY_BUCKET ? of.bucket
                                  : group_key_value(self->contents, key, of.problem, of.algorithm);
}

static const char *binned_value_of(const grouping *self, group_key key, subject of) {
    g_autofree char *bin = group_key_bin(key, value_of(self, key, of));
    return g_string_chunk_insert_const(self->strings, bin);
}

static bool passes_key(const grouping *self, group_key key, subject of) {
    const char *value = value_of(self, key, of);
    for (size_t i = 0; i < self->filters->len; i++) {
        const filter *other = &g_array_index(self->filters, filter, i);
        if (!other->excludes && same_key(other->key, key) &&
            group_key_matches(key.kind, other->value, value)) {
            return true;
        }
    }
    return false;
}

static bool passes(const grouping *self, subject of) {
    for (size_t i = 0; i < self->filters->len; i++) {
        const filter *each = &g_array_index(self->filters, filter, i);
        group_key key = each->key;
        if (key_applies(key, of) &&
            (each->excludes ? group_key_matches(key.kind, each->value, value_of(self, key, of))
                            : !passes_key(self, key, of))) {
            return false;
        }
    }
    return true;
}

bool grouping_takes_algorithm(const grouping *self, int32_t algorithm) {
    return (!self->chosen || self->chosen[algorithm]) &&
           passes(self, (subject){.algorithm = algorithm});
}

static int32_t find_place(grouping *self, const query_record *query) {
    g_autofree char *bucket =
        query->bucket < 0 ? g_strdup("") : g_strdup_printf("%d", query->bucket);
    subject of = {query->problem, -1, g_string_chunk_insert_const(self->strings, bucket)};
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
