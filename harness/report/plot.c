#include "analysis/grouping.h"
#include "analysis/query_cost.h"
#include "report/plot_kinds.h"
#include "report/summary_notes.h"

#include <math.h>

const char *const plot_kind_names[PLOT_KIND_COUNT] = {"bars",    "box",     "length", "speedup",
                                                      "scatter", "cactus",  "sweep",  "quality",
                                                      "pareto",  "anytime", "trend"};

typedef enum baseline_use { BASELINE_NONE, BASELINE_OPTIONAL, BASELINE_NEEDED } baseline_use;

static const struct kind_info {
    plot_function *fill;
    chart_shape shape;
    baseline_use baseline;
    bool has_statistic;
    const char *metrics[3];
} kinds[PLOT_KIND_COUNT] = {
    [PLOT_BARS] = {plot_bars, CHART_BARS, BASELINE_OPTIONAL, true, {"expanded", "time"}},
    [PLOT_BOX] = {plot_box, CHART_BOX, BASELINE_NONE, false, {"expanded", "time"}},
    [PLOT_LENGTH] = {plot_length, CHART_LINES, BASELINE_NONE, true, {"expanded", "time"}},
    [PLOT_SPEEDUP] = {plot_length, CHART_LINES, BASELINE_NEEDED, true, {"time"}},
    [PLOT_SCATTER] = {plot_scatter, CHART_SCATTER, BASELINE_NEEDED, false, {"time"}},
    [PLOT_CACTUS] = {plot_cactus, CHART_LINES, BASELINE_NONE, false, {"time"}},
    [PLOT_SWEEP] = {plot_sweep, CHART_LINES, BASELINE_OPTIONAL, true, {"expanded", "time"}},
    [PLOT_QUALITY] = {plot_quality, CHART_POINTS, BASELINE_NONE, true, {"time"}},
    [PLOT_PARETO] = {plot_pareto, CHART_PARETO, BASELINE_NONE, true, {"time"}},
    [PLOT_ANYTIME] = {plot_anytime, CHART_LINES, BASELINE_NONE, false, {"expanded", "time"}},
    [PLOT_TREND] = {plot_trend, CHART_LINES, BASELINE_OPTIONAL, true, {"expanded", "time"}},
};

bool plot_shows(const plot_job *job, const char *label) {
    return !job->request->scope.algorithms ||
           g_strv_contains(job->request->scope.algorithms, label);
}

chart_axis plot_axis(const plot_job *job, const metric_info *metric, bool speedup) {
    if (job->request->relative) {
        char *title = g_strconcat(metric->title, speedup ? " speed-up" : "", ": change", NULL);
        return (chart_axis){chart_keep(job->chart, title), QUANTITY_FRACTION};
    }
    if (!speedup) {
        char *title = metric->unit ? g_strdup_printf("%s (%s)", metric->title, metric->unit)
                                   : g_strdup(metric->title);
        return (chart_axis){chart_keep(job->chart, title), metric->quantity};
    }
    g_autofree char *name = g_ascii_strdown(metric->title, -1);
    char *title = metric_is(metric, "time_ns") ? g_strdup("Speed-up")
                                               : g_strconcat("Reduction in ", name, NULL);
    return (chart_axis){chart_keep(job->chart, title), QUANTITY_RATIO};
}

const char *plot_title(const plot_job *job, const group_key *keys, const char *const *values,
                       size_t count) {
    GString *title = g_string_new(NULL);
    for (size_t k = 0; k < count; k++) {
        bool is_name = keys[k].kind < KEY_BUCKET;
        if (values[k][0]) {
            g_string_append_printf(title, "%s%s%s%s", title->len > 0 ? ", " : "",
                                   is_name ? "" : keys[k].name, is_name ? "" : "=", values[k]);
        }
    }
    return chart_keep(job->chart, g_string_free(title, FALSE));
}

void plot_explain_statistic(const plot_job *job) {
    statistic wanted = job->request->scope.statistic;
    bool of_means = wanted.kind == STATISTIC_MEAN || wanted.kind == STATISTIC_SUM;
    wanted.kind = wanted.kind == STATISTIC_MEAN_OF_RATIOS ? STATISTIC_MEAN : wanted.kind;
    static const char *const spreads[] = {"Standard deviation", "Standard error",
                                          "Interquartile range"};
    g_autofree char *name = statistic_is_spread(wanted)
                                ? g_strdup(spreads[wanted.kind - STATISTIC_DEVIATION])
                                : statistic_name(wanted);
    name[0] = g_ascii_toupper(name[0]);
    average_unit average = job->request->scope.average;
    if (average != AVERAGE_QUERIES) {
        chart_note(job->chart, "Each %s counts once, with the mean of its queries.",
                   average == AVERAGE_MAPS ? "map" : "seed");
    }
    if (job->baseline < 0) {
        chart_note(job->chart, "%s of the %s.", name,
                   average ? average_names[average] : "solved queries");
        return;
    }
    figure_set_number(chart_figure(job->chart), "reference", 1);
    chart_note(job->chart, "The baseline is %s. %s of the %s, on the queries that both solved.",
               catalog_algorithm(job->contents, job->baseline)->label, of_means ? "Ratio" : name,
               of_means ? "means" : "ratios");
}

/* A flag that would change nothing is refused, lest a reader believe that it did. */
static gb_status check_request(const plot_request *request, size_t file_count, gb_error *error) {
    const struct kind_info *kind = &kinds[request->kind];
    const char *name = plot_kind_names[request->kind];
    if ((file_count > 1) != (request->kind == PLOT_TREND)) {
        return gb_fail(error, GB_BAD_INPUT, "a %s plot takes %s", name,
                       file_count > 1 ? "one results file" : "two results files or more");
    }
    const char *unused = NULL;
    if (request->scope.statistic.kind != STATISTIC_MEAN && !kind->has_statistic) {
        unused = "--statistic";
    } else if (request->option && request->kind != PLOT_SWEEP) {
        unused = "--option";
    } else if (request->x && request->kind != PLOT_PARETO) {
        unused = "--x";
    } else if (request->scope.average &&
               (request->kind == PLOT_ANYTIME ||
                (request->kind >= PLOT_LENGTH && request->kind <= PLOT_CACTUS))) {
        unused = "--average";
    } else if (request->scope.choice && request->kind == PLOT_TREND) {
        unused = "--choose-on";
    } else if (request->relative && request->kind != PLOT_TREND) {
        unused = "--relative";
    } else if (request->relative && g_strcmp0(request->scale, "log") == 0) {
        unused = "--scale log with --relative";
    }
    return unused ? gb_fail(error, GB_BAD_INPUT, "a %s plot has no use for %s", name, unused)
                  : GB_OK;
}

/* A counter need not be in every file. */
static gb_status find_metric(const plot_job *job, const char *name, const metric_info **metric,
                             gb_error *error) {
    for (size_t i = 0; i < job->file_count; i++) {
        if (metric_find(results_catalog(job->files[i]), name, metric, error) == GB_OK) {
            return GB_OK;
        }
    }
    return GB_BAD_INPUT;
}

static gb_status find_metrics(plot_job *job, GPtrArray *metrics, gb_error *error) {
    const plot_request *request = job->request;
    const char *const *names = request->metrics ? request->metrics : kinds[request->kind].metrics;
    for (; *names; names++) {
        const metric_info *metric = NULL;
        TRY(find_metric(job, *names, &metric, error));
        /* A solution has no other measure of cost than its time. */
        if (!request->metrics && metric_is(metric, "time_ns") && request->kind != PLOT_ANYTIME) {
            metric = query_cost_metric(job->files[0]);
        }
        if (!g_ptr_array_find(metrics, metric, NULL)) {
            g_ptr_array_add(metrics, (void *)metric);
        }
    }
    job->metrics = (const metric_info *const *)metrics->pdata;
    job->metric_count = metrics->len;
    return metrics->len ? GB_OK
                        : gb_fail(error, GB_BAD_INPUT, "--metric needs a name, such as time");
}

static gb_status find_algorithms(plot_job *job, gb_error *error) {
    const plot_request *request = job->request;
    for (const char *const *label = request->scope.algorithms; label && *label; label++) {
        int32_t index = -1;
        for (size_t i = 1; i < job->file_count && index < 0; i++) {
            index = catalog_find_algorithm(results_catalog(job->files[i]), *label);
        }
        if (index < 0) {
            TRY(algorithm_find(job->contents, *label, &index, error));
        }
    }
    if (request->scope.baseline) {
        TRY(algorithm_find(job->contents, request->scope.baseline, &job->formula_baseline, error));
    }
    const metric_info *needing = NULL;
    metric_find(job->contents, request->x ? request->x : "expanded", &needing, NULL);
    for (size_t m = 0; m < job->metric_count && !metric_needs_baseline(needing); m++) {
        needing = job->metrics[m];
    }
    baseline_use use = kinds[request->kind].baseline;
    if (use != BASELINE_NEEDED && metric_needs_baseline(needing)) {
        return check_baseline(needing->name, job->formula_baseline, error);
    }
    job->baseline = job->formula_baseline;
    if (use != BASELINE_NEEDED) {
        return use == BASELINE_NONE && request->scope.baseline
                   ? gb_fail(error, GB_BAD_INPUT, "a %s plot has no use for --baseline",
                             plot_kind_names[request->kind])
                   : GB_OK;
    }
    if (!request->scope.baseline) {
        job->baseline = job->formula_baseline =
            request->scope.algorithms
                ? catalog_find_algorithm(job->contents, request->scope.algorithms[0])
                : 0;
    }
    for (int32_t i = 0; i < (int32_t)job->contents->algorithms->len; i++) {
        if (i != job->baseline && plot_shows(job, catalog_algorithm(job->contents, i)->label)) {
            return GB_OK;
        }
    }
    return gb_fail(error, GB_BAD_INPUT, "a %s plot needs a baseline and another algorithm",
                   plot_kind_names[request->kind]);
}

static bool is_zero_for_baseline(const plot_job *job, const summary_row *row, size_t m) {
    return row->algorithm == job->baseline && row->measurements[m].estimate.value == 0;
}

/* Says what tables say about times, and why a ratio cannot be drawn. */
static gb_status explain_measurements(const plot_job *job, gb_error *error) {
    g_autofree measure *measures = g_new(measure, job->metric_count);
    bool is_timed = false;
    bool has_plain_time = false;
    for (size_t m = 0; m < job->metric_count; m++) {
        measures[m] = (measure){.metric = job->metrics[m]};
        has_plain_time |= metric_is(job->metrics[m], "time_ns");
        is_timed |= measure_is_timed(&measures[m]);
    }
    bool is_empty = chart_is_empty(job->chart);
    if (is_empty ? job->baseline < 0 : !is_timed || job->file_count > 1) {
        return GB_OK;
    }
    g_autoptr(summary) figures = NULL;
    TRY(plot_compute(job, job->files[0], (const char *[]){"none", NULL}, measures,
                     job->metric_count, &figures, error));
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    bool other_run = false;
    for (summary_row *row = figures->rows; row < figures->rows + figures->row_count; row++) {
        const char *label = catalog_algorithm(job->contents, row->algorithm)->label;
        if (is_empty && is_zero_for_baseline(job, row, 0)) {
            return gb_fail(error, GB_BAD_INPUT,
                           "nothing to plot: %s is 0 for the baseline '%s', so there is no ratio; "
                           "choose another baseline, or none",
                           job->metrics[0]->name, label);
        }
        if (plot_shows(job, label) || row->algorithm == job->baseline) {
            g_ptr_array_add(rows, row);
            other_run |= row->timing.later_file;
        }
    }
    if (has_plain_time && has_goal_work(job->files[0])) {
        chart_note(job->chart, GOAL_WORK_NOTE);
    }
    g_autoptr(GPtrArray) sentences = timing_sentences(figures, rows, other_run);
    for (guint i = 0; i < rows->len; i++) {
        const summary_row *row = rows->pdata[i];
        if (row->timing.later_file) {
            chart_set_other_run(job->chart,
                                catalog_algorithm(job->contents, row->algorithm)->label);
        }
    }
    for (guint i = 0; i < sentences->len; i++) {
        chart_note(job->chart, "%s%s", other_run && i == 0 ? OTHER_RUN_MARK "\u00A0" : "",
                   (char *)sentences->pdata[i]);
    }
    return GB_OK;
}

gb_status plot_create(const results *const *files, size_t file_count, const plot_request *request,
                      figure **drawing, gb_error *error) {
    TRY(check_request(request, file_count, error));
    g_autoptr(chart) numbers = chart_create(kinds[request->kind].shape);
    plot_job job = {.request = request,
                    .files = files,
                    .file_count = file_count,
                    .contents = results_catalog(files[0]),
                    .baseline = -1,
                    .formula_baseline = -1,
                    .chart = numbers};
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    TRY(find_metrics(&job, metrics, error));
    TRY(find_algorithms(&job, error));
    bool partial = false;
    for (size_t i = 0; i < file_count; i++) {
        chart_choose_colours(numbers, results_catalog(files[i]));
        partial = partial || catalog_lacks_rows(results_catalog(files[i]));
    }
    TRY(kinds[request->kind].fill(&job, error));
    TRY(explain_measurements(&job, error));
    if (request->scope.choice) {
        chart_note(numbers, "%s", request->scope.choice);
    }
    if (partial) {
        chart_note(numbers, "The results are only a part of their experiment.");
    }
    const char *scale = request->scale ? request->scale : "auto";
    bool of_shares = request->kind == PLOT_ANYTIME && g_str_equal(scale, "auto");
    scale = request->relative || of_shares ? "linear" : scale;
    figure_set_text(chart_figure(numbers), "scale", scale);
    return chart_finish(numbers, request->page, drawing, error);
}
