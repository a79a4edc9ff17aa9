/* What the kinds of plot share. */
#ifndef HARNESS_REPORT_PLOT_KINDS_H
#define HARNESS_REPORT_PLOT_KINDS_H

#include "report/plot.h"
#include "report/plot_chart.h"

/* A request whose names have been checked. */
typedef struct plot_job {
    const plot_request *request;
    const results *const *files;
    size_t file_count;
    const catalog *contents; /* of the first file */
    const metric_info *const *metrics;
    size_t metric_count;
    int32_t baseline;         /* that the metrics are set against, or -1 */
    int32_t formula_baseline; /* the same, or the one that only defined metrics use */
    chart *chart;
} plot_job;

typedef gb_status plot_function(plot_job *job, gb_error *error);

/* From summaries, so that they show the figures of the tables. */
plot_function plot_bars, plot_box, plot_quality, plot_trend, plot_sweep, plot_pareto;

/* From single queries. */
plot_function plot_length, plot_scatter, plot_cactus, plot_anytime;

bool plot_shows(const plot_job *job, const char *label);

/* Of a metric's values, or with `speedup` of the baseline's over them. */
chart_axis plot_axis(const plot_job *job, const metric_info *metric, bool speedup);

/* The title of a group's panel, which the chart keeps. */
const char *plot_title(const plot_job *job, const group_key *keys, const char *const *values,
                       size_t count);

/* Says which statistic is drawn, and marks a speed-up of 1 if there is a baseline. */
void plot_explain_statistic(const plot_job *job);

/* The request's baseline and queries, grouped by these keys. */
summary_request plot_scope(const plot_job *job, const char *const *by);

/* Any measures, in the request's scope. */
gb_status plot_compute(const plot_job *job, const results *file, const char *const *by,
                       const measure *measures, size_t count, summary **result, gb_error *error);

/* The requested statistic of each metric, or the speed-up if there is a baseline. */
gb_status plot_summarise(const plot_job *job, const results *file, const char *const *by,
                         summary **result, gb_error *error);

/* Adds a row of plot_summarise to the lines of each metric's panel. */
void plot_add_to_lines(const plot_job *job, const summary_row *row, const char *title,
                       size_t series, chart_axis x_axis, double x);

#endif
