#include "gate/benchmark_export.h"

#include "analysis/query_cost.h"
#include "analysis/summary.h"
#include "base/errors.h"

#include <jansson.h>
#include <math.h>

static const struct {
    const char *metric, *name, *unit;
} exported[] = {
    {"time_ns", "time", "ns/query"},
    {"instructions", "instructions", "instructions/query"},
    {"expanded", "expanded", "nodes/query"},
    {"memory_bytes", "memory", "bytes/query"},
    {"total_time_ns", "total time", "ns/query"}, /* last, since it may be left out */
};

static void append_entry(json_t *entries, const char *row, const char *name, const char *unit,
                         double value, json_t *extra) {
    json_array_append_new(entries, json_pack("{s:o, s:s, s:f, s:o}", "name",
                                             json_sprintf("%s: %s", row, name), "unit", unit,
                                             "value", value, "extra", extra));
}

static void append_row(json_t *entries, const summary *means, const summary_row *row,
                       size_t series_count) {
    g_autoptr(GString) name =
        g_string_new(catalog_algorithm(means->contents, row->algorithm)->label);
    for (size_t i = 0; i < means->key_count; i++) {
        if (row->keys[i][0]) {
            g_string_append_printf(name, " (%s)", row->keys[i]);
        }
    }
    for (size_t i = 0; i < series_count; i++) {
        const measurement *mean = &row->measurements[i];
        if (isfinite(mean->estimate.value)) {
            append_entry(entries, name->str, exported[i].name, exported[i].unit,
                         mean->estimate.value,
                         json_sprintf("mean of %zu of %zu queries", mean->count, row->queries));
        }
    }
    /* The means fall when the hardest queries are given up, so this has to rise. */
    append_entry(entries, name->str, "unanswered", "queries", (double)row->unanswered,
                 json_sprintf("of %zu queries", row->queries));
}

gb_status export_benchmarks(const results *file, FILE *out, gb_error *error) {
    if (catalog_lacks_rows(results_catalog(file))) {
        return fail_at(error, (location){.file = results_path(file)},
                       "it is partial, and its means would pass for those of the whole experiment; "
                       "complete the run, or merge its shards");
    }
    measure measures[G_N_ELEMENTS(exported)];
    for (size_t i = 0; i < G_N_ELEMENTS(exported); i++) {
        measures[i] = (measure){.metric = metric_named(exported[i].metric)};
    }
    summary_request request = {.measures = measures, .measure_count = G_N_ELEMENTS(measures)};
    g_autoptr(summary) means = NULL;
    TRY(summary_compute(file, &request, &means, error));
    size_t series_count = G_N_ELEMENTS(exported) - !has_goal_work(file);
    json_auto_t *entries = json_array();
    for (size_t i = 0; i < means->row_count; i++) {
        append_row(entries, means, &means->rows[i], series_count);
    }
    json_dumpf(entries, out, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', out);
    return GB_OK;
}
