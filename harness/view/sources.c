#include "view/content.h"

#include "report/plot.h"
#include "report/summary_columns.h"

enum { MOST_SUGGESTIONS = 30 };

gb_status sources_open(const char *const *paths, GPtrArray **sources, gb_error *error) {
    *sources = g_ptr_array_new_with_free_func((GDestroyNotify)results_close);
    results *file = NULL;
    gb_error refusal = {0};
    if (results_open_joined(paths, &file, &refusal) == GB_OK) {
        g_ptr_array_add(*sources, file);
        return GB_OK;
    }
    for (; *paths; paths++) {
        TRY(results_open(*paths, &file, error));
        g_ptr_array_add(*sources, file);
    }
    return GB_OK;
}

static json_t *list_metrics(const results *file) {
    static const char *const quantities[] = {
        [QUANTITY_NUMBER] = "number", [QUANTITY_LENGTH] = "length",     [QUANTITY_TIME] = "time",
        [QUANTITY_BYTES] = "bytes",   [QUANTITY_FRACTION] = "fraction", [QUANTITY_RATIO] = "ratio"};
    json_t *list = json_array();
    for (size_t i = 0; i < NOT_A_COUNT; i++) {
        json_array_append_new(list, json_pack("{ss ss sb}", "name", count_columns[i].key, "title",
                                              count_columns[i].title, "isCount", true));
    }
    g_autoptr(GPtrArray) metrics = metrics_list(results_catalog(file));
    for (guint i = 0; i < metrics->len; i++) {
        const metric_info *metric = metrics->pdata[i];
        if (results_row_count(file, metric->source) > 0) {
            json_array_append_new(list,
                                  json_pack("{so so ss ss sb}", "name", text_json(metric->name),
                                            "title", text_json(metric->title), "quantity",
                                            quantities[metric->quantity], "better",
                                            metric->better == BETTER_NEITHER ? "neither"
                                            : metric->better == BETTER_LOWER ? "lower"
                                                                             : "higher",
                                            "ofQuery", metric_is_of_queries(metric)));
        }
    }
    return list;
}

/* `keys` maps each name to an object whose keys are its first values. */
static void add_value(json_t *keys, const char *name, const char *value) {
    if (!json_object_get(keys, name)) {
        json_object_set_new(keys, name, json_object());
    }
    json_t *values = json_object_get(keys, name);
    if (value[0] && json_object_size(values) < MOST_SUGGESTIONS) {
        json_object_set_new(values, value, json_true());
    }
}

static json_t *list_keys(const catalog *contents) {
    json_t *keys = json_object();
    for (key_kind kind = 0; kind < KEY_PROBLEM_SETTING; kind++) {
        for (int32_t i = 0; i < (int32_t)contents->problems->len; i++) {
            add_value(keys, fixed_key_names[kind],
                      kind == KEY_BUCKET
                          ? ""
                          : group_key_value(contents, (group_key){.kind = kind}, i, 0));
        }
    }
    const GArray *lists[] = {contents->problem_settings, contents->algorithm_settings};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            const setting_entry *entry = &g_array_index(lists[list], setting_entry, i);
            if (list == 0 || entry->swept) {
                add_value(keys, entry->name, entry->value);
            }
        }
    }
    return keys;
}

static json_t *describe_source(const results *file, GHashTable *palette) {
    const catalog *contents = results_catalog(file);
    json_t *paths = json_array();
    for (size_t i = 0; results_part(file, i); i++) {
        json_array_append_new(paths, text_json(results_path(results_part(file, i))));
    }
    json_t *labels = json_array();
    json_t *colours = json_array();
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        const char *label = catalog_algorithm(contents, i)->label;
        json_array_append_new(labels, text_json(label));
        json_array_append_new(
            colours, json_integer(GPOINTER_TO_UINT(g_hash_table_lookup(palette, label)) - 1));
    }
    json_t *problems = json_array();
    for (int32_t i = 0; i < (int32_t)contents->problems->len; i++) {
        const problem_entry *entry = catalog_problem(contents, i);
        g_autofree char *name =
            g_strconcat(entry->name, entry->variant[0] ? ", " : "", entry->variant, NULL);
        json_array_append_new(problems, text_json(name));
    }
    return json_pack("{so so so so so so}", "paths", paths, "colours", colours, "labels", labels,
                     "problems", problems, "metrics", list_metrics(file), "keys",
                     list_keys(contents));
}

void content_sources(const GPtrArray *sources, packet *out) {
    g_autoptr(GHashTable) palette =
        plot_colours((const results *const *)sources->pdata, sources->len);
    json_t *list = json_array();
    for (guint i = 0; i < sources->len; i++) {
        json_array_append_new(list, describe_source(sources->pdata[i], palette));
    }
    packet_set(out, "sources", list);
}
