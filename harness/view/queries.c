#include "report/summary_notes.h"
#include "view/content.h"

#include "analysis/grouping.h"

/* The page reads each as a row of numbers. */
typedef struct query_place {
    int32_t problem, index, group;
    int32_t identity[2]; /* equal for the same ends on the same map under the same rules */
} query_place;

typedef struct query_columns {
    const catalog *contents;
    GByteArray *places;
    GPtrArray *values, *kinds; /* of GByteArray, by algorithm; empty for one that is left out */
    json_t *groups;
} query_columns;

static query_columns query_columns_begin(const catalog *contents) {
    query_columns self = {contents, g_byte_array_new(),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref),
                          json_array()};
    for (guint i = 0; i < contents->algorithms->len; i++) {
        g_ptr_array_add(self.values, g_byte_array_new());
        g_ptr_array_add(self.kinds, g_byte_array_new());
    }
    return self;
}

static json_t *take_arrays(GPtrArray *arrays, const char *type, packet *out) {
    json_t *list = json_array();
    for (guint i = 0; i < arrays->len; i++) {
        const GByteArray *bytes = arrays->pdata[i];
        json_array_append_new(list, packet_array(out, type, bytes->data, bytes->len));
    }
    g_ptr_array_unref(arrays);
    return list;
}

static void query_columns_finish(query_columns *self, packet *out) {
    packet_set(out, "places", packet_array(out, "Int32", self->places->data, self->places->len));
    packet_set(out, "values", take_arrays(self->values, "Float64", out));
    packet_set(out, "kinds", take_arrays(self->kinds, "Uint8", out));
    packet_set(out, "groups", self->groups);
    g_byte_array_unref(self->places);
}

/* The keys of algorithms are left out, since they tell no queries apart. */
static json_t *describe_group(const grouping *groups, int32_t group) {
    size_t count = 0;
    const group_key *keys = grouping_keys(groups, &count);
    g_autofree const char **values = grouping_values(groups, group, 0);
    json_t *conditions = json_array();
    for (size_t i = 0; i < count; i++) {
        if (keys[i].kind != KEY_ALGORITHM_SETTING) {
            g_autofree char *text = g_strconcat(keys[i].name, "=", values[i], NULL);
            json_array_append_new(conditions, text_json(text));
        }
    }
    return conditions;
}

/* The sample follows from the query itself, so two runs of an experiment keep the same ones. */
static bool is_taken(const query_record *record, guint algorithms, uint64_t identity,
                     uint32_t one_in) {
    bool taken = one_in <= 1 || identity % one_in == 0;
    for (guint i = 0; !taken && i < algorithms; i++) {
        taken = record->answers[i].kind >= ANSWER_CRASHED;
    }
    return taken;
}

static void add_queries(query_columns *self, query_cursor *cursor, size_t slot, grouping *groups,
                        uint32_t one_in) {
    for (const query_record *record; (record = query_cursor_next(cursor));) {
        uint64_t identity = query_identity(self->contents, record);
        query_place place = {record->problem,
                             record->index,
                             grouping_place(groups, record),
                             {(int32_t)identity, (int32_t)(identity >> 44U)}};
        if (place.group == (int32_t)json_array_size(self->groups)) {
            json_array_append_new(self->groups, describe_group(groups, place.group));
        }
        if (place.group < 0 || !is_taken(record, self->values->len, identity, one_in)) {
            continue;
        }
        g_byte_array_append(self->places, (const guint8 *)&place, sizeof place);
        for (guint i = 0; i < self->values->len; i++) {
            const query_answer *answer = &record->answers[i];
            if (grouping_takes_algorithm(groups, (int32_t)i)) {
                double value = answer->kind == ANSWER_MISSING ? NAN : answer->values[slot];
                g_byte_array_append(self->values->pdata[i], (const guint8 *)&value, sizeof value);
                g_byte_array_append(self->kinds->pdata[i], &(guint8){(guint8)answer->kind}, 1);
            }
        }
    }
}

gb_status content_queries(const results *file, queries_request request, packet *out,
                          gb_error *error) {
    const catalog *contents = results_catalog(file);
    const summary_options *options = request.options;
    const metric_info *metric = NULL;
    TRY(metric_find(contents, request.metric, &metric, error));
    int32_t baseline = -1;
    TRY(options->baseline ? algorithm_find(contents, options->baseline, &baseline, error) : GB_OK);
    summary_request chosen = summary_request_of(options, NULL, 0);
    g_autoptr(grouping) groups = NULL;
    TRY(grouping_create(contents, &chosen, &groups, error));
    g_autoptr(query_cursor) cursor = query_cursor_create(file);
    grouping_want(groups, cursor);
    query_columns columns = query_columns_begin(contents);
    add_queries(&columns, cursor, query_cursor_want(cursor, metric, baseline), groups,
                request.one_in);
    query_columns_finish(&columns, out);
    json_t *names = json_array();
    for (size_t i = 0; i < ANSWER_KIND_COUNT; i++) {
        json_array_append_new(names, json_string(answer_names[i]));
    }
    packet_set(out, "kindNames", names);
    packet_set(out, "oneIn", json_integer(MAX(request.one_in, 1)));
    return query_cursor_status(cursor, error);
}
