#include "store/metrics.h"

#include "referee/referee.h"
#include "store/counters.h"

#include <math.h>

static double length_in_metres(const catalog *contents, const run_row *row) {
    double resolution = catalog_problem(contents, row->key.problem)->resolution;
    return resolution > 0 ? row->length * resolution : NAN;
}

static double excess(const catalog *contents, const run_row *row) {
    (void)contents;
    if (!isfinite(row->cost) || !isfinite(row->optimal_cost)) {
        return NAN;
    }
    return cost_exceeds(row->cost, row->optimal_cost) ? row->cost / row->optimal_cost - 1 : 0;
}

static double is_optimal(const catalog *contents, const run_row *row) {
    double above = excess(contents, row);
    return isnan(above) ? NAN : (double)(above == 0);
}

static double map_width(const catalog *contents, const run_row *row) {
    return catalog_problem(contents, row->key.problem)->width;
}

static double map_height(const catalog *contents, const run_row *row) {
    return catalog_problem(contents, row->key.problem)->height;
}

static double passable_cells(const catalog *contents, const run_row *row) {
    int64_t passable = catalog_problem(contents, row->key.problem)->passable;
    return passable < 0 ? NAN : (double)passable;
}

#define OF_MAP(key, heading, function)                                                   \
    METRIC(RUNS, key, heading, NUMBER, NEITHER), .unit = "cells", .compute = (function), \
                                                 .of_map = true, .without_path = true

/* clang-format off */
static const metric_info computed[] = {
    {METRIC(RUNS, "length_m", "Length (m)", LENGTH, NEITHER), .compute = length_in_metres},
    {METRIC(RUNS, "optimal", "Optimal", FRACTION, HIGHER), .compute = is_optimal, .is_share = true},
    {METRIC(RUNS, "excess", "Excess", FRACTION, LOWER), .compute = excess},
    {OF_MAP("width", "Width", map_width)},
    {OF_MAP("height", "Height", map_height)},
    {OF_MAP("passable", "Passable", passable_cells)},
};
/* clang-format on */

GPtrArray *metrics_list(const catalog *contents) {
    GPtrArray *all = g_ptr_array_new();
    for (const stored_table *table = row_tables; table < row_tables + ROW_KIND_COUNT; table++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (table->columns[i].metric.name) {
                g_ptr_array_add(all, (void *)&table->columns[i].metric);
            }
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(computed); i++) {
        g_ptr_array_add(all, (void *)&computed[i]);
    }
    for (size_t i = 0; contents && i < contents->counters->len; i++) {
        g_ptr_array_add(all, (void *)&counter_column(contents, i)->metric);
    }
    if (contents && contents->defined_metrics) {
        g_ptr_array_extend(all, contents->defined_metrics, NULL, NULL);
    }
    return all;
}

static const metric_info *find_exactly(const GPtrArray *all, const char *name) {
    for (guint i = 0; i < all->len; i++) {
        if (metric_is(all->pdata[i], name)) {
            return all->pdata[i];
        }
    }
    return NULL;
}

gb_status metric_find(const catalog *contents, const char *name, const metric_info **metric,
                      gb_error *error) {
    static const char *const endings[] = {"", "_ns", "_bytes"};
    g_autoptr(GPtrArray) all = metrics_list(contents);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *whole = g_strconcat(lower, endings[i], NULL);
        const metric_info *found = find_exactly(all, whole);
        if (found) {
            *metric = found;
            return GB_OK;
        }
    }
    g_autofree const char **names = g_new(const char *, all->len);
    for (guint i = 0; i < all->len; i++) {
        names[i] = ((const metric_info *)all->pdata[i])->name;
    }
    gb_fail_unknown(error, "metric", name, names, all->len);
    return GB_BAD_INPUT;
}

const metric_info *metric_named(const char *name) {
    g_autoptr(GPtrArray) all = metrics_list(NULL);
    const metric_info *found = find_exactly(all, name);
    g_assert(found);
    return found;
}

metric_reader metric_reader_for(const catalog *contents, const metric_info *metric) {
    metric_reader reader = {.metric = metric, .contents = contents};
    const stored_table *table = &row_tables[metric->source];
    for (size_t i = 0; i < table->column_count; i++) {
        if (&table->columns[i].metric == metric) {
            reader.column = &table->columns[i];
        }
    }
    for (size_t i = 0; metric->is_declared && i < contents->counters->len; i++) {
        if (metric_is(metric, counter_column(contents, i)->name)) {
            reader.column = counter_column(contents, i);
        }
    }
    return reader;
}

double metric_read(const metric_reader *reader, const void *row) {
    if (reader->column) {
        return stored_number(reader->column, row);
    }
    return reader->metric->compute ? reader->metric->compute(reader->contents, row) : NAN;
}
