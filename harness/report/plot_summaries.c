/* Bars, boxes, time against quality, and the trend over many files. */
#include "report/plot_kinds.h"

#include <string.h>

static const chart_axis no_axis = {NULL, QUANTITY_NUMBER};

summary_request plot_scope(const plot_job *job, const char *const *by) {
    int32_t baseline = job->formula_baseline;
    return (summary_request){
        .baseline = baseline < 0 ? NULL : catalog_algorithm(job->contents, baseline)->label,
        .by = by,
        .average = job->request->scope.average,
        .where = job->request->scope.where,
        .where_count = job->request->scope.where_count};
}

gb_status plot_compute(const plot_job *job, const results *file, const char *const *by,
                       const measure *measures, size_t count, summary **result, gb_error *error) {
    summary_request request = plot_scope(job, by);
    request.measures = measures;
    request.measure_count = count;
    return summary_compute(file, &request, result, error);
}

static void list_measures(const plot_job *job, measure *measures) {
    for (size_t m = 0; m < job->metric_count; m++) {
        measures[m] =
            (measure){.metric = job->metrics[m],
                      .statistic = statistic_for(job->metrics[m], job->request->scope.statistic),
                      .kind = job->baseline >= 0 ? MEASURE_SPEEDUP : MEASURE_VALUE,
                      .interval = true};
    }
}

gb_status plot_summarise(const plot_job *job, const results *file, const char *const *by,
                         summary **result, gb_error *error) {
    g_autofree measure *measures = g_new(measure, job->metric_count);
    list_measures(job, measures);
    return plot_compute(job, file, by, measures, job->metric_count, result, error);
}

void plot_add_to_lines(const plot_job *job, const summary_row *row, const char *title,
                       size_t series, chart_axis x_axis, double x) {
    if (summary_row_is_incomplete(row)) {
        chart_set_incomplete(job->chart, series);
    }
    for (size_t m = 0; m < job->metric_count; m++) {
        chart_axis y_axis = plot_axis(job, job->metrics[m], job->baseline >= 0);
        estimate y = row->measurements[m].estimate;
        size_t panel = chart_panel(job->chart, title, x_axis, y_axis);
        chart_add(job->chart, (chart_point){panel, series, {x, y.value, y.low, y.high}});
    }
}

/* False for a row that is not shown. */
static bool find_series(const plot_job *job, const summary *figures, const summary_row *row,
                        size_t *series) {
    const char *label = catalog_algorithm(figures->contents, row->algorithm)->label;
    if (!plot_shows(job, label)) {
        return false;
    }
    *series = chart_series(job->chart, label, label);
    if (summary_row_is_incomplete(row)) {
        chart_set_incomplete(job->chart, *series);
    }
    return true;
}

typedef chart_point point_maker(const plot_job *job, const summary_row *row, size_t metric,
                                const char *title);

/* One point for each row and metric. */
static gb_status add_rows(const plot_job *job, const measure *measures, size_t count,
                          point_maker *make_point, gb_error *error) {
    g_autoptr(summary) figures = NULL;
    TRY(plot_compute(job, job->files[0], job->request->scope.by, measures, count, &figures, error));
    for (const summary_row *row = figures->rows; row < figures->rows + figures->row_count; row++) {
        size_t series = 0;
        if (find_series(job, figures, row, &series)) {
            const char *title = plot_title(job, figures->keys, row->keys, figures->key_count);
            for (size_t m = 0; m < job->metric_count; m++) {
                chart_point point = make_point(job, row, m, title);
                point.series = series;
                chart_add(job->chart, point);
            }
        }
    }
    return GB_OK;
}

static chart_point make_bar(const plot_job *job, const summary_row *row, size_t metric,
                            const char *title) {
    chart_axis axis = plot_axis(job, job->metrics[metric], job->baseline >= 0);
    estimate bar = row->measurements[metric].estimate;
    return (chart_point){.panel = chart_panel(job->chart, title, axis, no_axis),
                         .numbers = {bar.value, bar.low, bar.high}};
}

gb_status plot_bars(plot_job *job, gb_error *error) {
    g_autofree measure *measures = g_new(measure, job->metric_count);
    list_measures(job, measures);
    plot_explain_statistic(job);
    return add_rows(job, measures, job->metric_count, make_bar, error);
}

static const double box_fractions[] = {0.05, 0.25, 0.5, 0.75, 0.95};
enum { BOX_PARTS = G_N_ELEMENTS(box_fractions) };

static chart_point make_box(const plot_job *job, const summary_row *row, size_t metric,
                            const char *title) {
    chart_axis axis = plot_axis(job, job->metrics[metric], false);
    chart_point box = {.panel = chart_panel(job->chart, title, axis, no_axis)};
    for (size_t part = 0; part < BOX_PARTS; part++) {
        box.numbers[part] = row->measurements[metric * BOX_PARTS + part].estimate.value;
    }
    return box;
}

gb_status plot_box(plot_job *job, gb_error *error) {
    size_t count = job->metric_count * BOX_PARTS;
    g_autofree measure *measures = g_new(measure, count);
    for (size_t i = 0; i < count; i++) {
        measures[i] = (measure){.metric = job->metrics[i / BOX_PARTS],
                                .statistic = {STATISTIC_QUANTILE, box_fractions[i % BOX_PARTS]}};
    }
    chart_note(
        job->chart,
        "Quartiles and median of the %s. Whiskers reach from the 5th to the 95th percentile.",
        job->request->scope.average ? average_names[job->request->scope.average]
                                    : "solved queries");
    return add_rows(job, measures, count, make_box, error);
}

static chart_point make_trade_off(const plot_job *job, const summary_row *row, size_t metric,
                                  const char *title) {
    chart_axis excess = {"Path cost above the optimum", QUANTITY_FRACTION};
    size_t panel =
        chart_panel(job->chart, title, plot_axis(job, job->metrics[metric], false), excess);
    estimate x = row->measurements[metric].estimate;
    estimate y = row->measurements[job->metric_count].estimate;
    return (chart_point){.panel = panel,
                         .numbers = {x.value, x.low, x.high, y.value, y.low, y.high}};
}

gb_status plot_quality(plot_job *job, gb_error *error) {
    g_autofree measure *measures = g_new(measure, job->metric_count + 1);
    list_measures(job, measures);
    measures[job->metric_count] = (measure){.metric = metric_named("excess"),
                                            .statistic = job->request->scope.statistic,
                                            .interval = true};
    plot_explain_statistic(job);
    return add_rows(job, measures, job->metric_count + 1, make_trade_off, error);
}

/* A file's path without its ending and the folders that all share. */
static const char *short_name(const plot_job *job, const results *file) {
    const char *path = results_path(file);
    size_t shared = 0;
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        size_t length = (size_t)(slash - path) + 1;
        bool everywhere = true;
        for (size_t i = 0; i < job->file_count; i++) {
            everywhere = everywhere && strncmp(results_path(job->files[i]), path, length) == 0;
        }
        shared = everywhere ? length : shared;
    }
    size_t ending = g_str_has_suffix(path, ".h5") ? strlen(".h5") : 0;
    return chart_keep(job->chart, g_strndup(path + shared, strlen(path + shared) - ending));
}

/* Equal for files that hold the same number of queries on the same maps. */
static uint64_t workload_of(const summary *figures) {
    uint64_t workload = figures->row_count > 0 ? figures->rows[0].queries : 0;
    for (guint i = 0; i < figures->contents->problems->len; i++) {
        workload += catalog_problem(figures->contents, (int32_t)i)->map_hash;
    }
    return workload;
}

gb_status plot_trend(plot_job *job, gb_error *error) {
    plot_explain_statistic(job);
    const char *const *commits = job->request->commits;
    const char *changed = NULL;
    uint64_t last_workload = 0;
    for (size_t i = 0; i < job->file_count; i++) {
        const results *file = job->files[i];
        g_autoptr(summary) figures = NULL;
        TRY_AT(plot_summarise(job, file, job->request->scope.by, &figures, error), error,
               (location){.file = results_path(file)});
        const char *name = commits ? commits[i] : short_name(job, file);
        double x = chart_category(job->chart, name);
        changed = i > 0 && workload_of(figures) != last_workload ? name : changed;
        last_workload = workload_of(figures);
        for (size_t r = 0; r < figures->row_count; r++) {
            const summary_row *row = &figures->rows[r];
            size_t series = 0;
            if (find_series(job, figures, row, &series)) {
                plot_add_to_lines(
                    job, row, plot_title(job, figures->keys, row->keys, figures->key_count), series,
                    (chart_axis){commits ? "Commit" : "Results file", QUANTITY_NUMBER}, x);
            }
        }
    }
    if (job->request->relative) {
        chart_relate_to_first(job->chart);
        chart_note(job->chart, "Each line shows the change since its first file.");
        figure_set_number(chart_figure(job->chart), "reference", 0);
    }
    if (changed) {
        warning("the files do not hold the same problems, so their figures may not compare");
        chart_note(job->chart, "The problems differ between files; they last changed in %s.",
                   changed);
    }
    if (job->file_count > 16) {
        figure_set_number(chart_figure(job->chart), "dense", 1);
    }
    return GB_OK;
}
