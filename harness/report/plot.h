/* Plots of results files. Save or render the figure with report/gnuplot.h. */
#ifndef HARNESS_REPORT_PLOT_H
#define HARNESS_REPORT_PLOT_H

#include "analysis/summary.h"
#include "report/gnuplot.h"
#include "report/summary.h"

typedef enum plot_kind {
    PLOT_BARS,
    PLOT_BOX,
    PLOT_LENGTH,
    PLOT_SPEEDUP,
    PLOT_SCATTER,
    PLOT_CACTUS,
    PLOT_SWEEP,
    PLOT_QUALITY,
    PLOT_PARETO,
    PLOT_ANYTIME,
    PLOT_TREND,
    PLOT_KIND_COUNT
} plot_kind;

extern const char *const plot_kind_names[PLOT_KIND_COUNT];

/* A zeroed one gives bars. Lists end with NULL, and a NULL list or name stands for the default. */
typedef struct plot_request {
    plot_kind kind;
    const char *const *metrics;
    summary_options scope; /* each group of `by` gets a panel; what only tables have is ignored */
    const char *option;    /* the x axis of a sweep */
    const char *x;         /* the metric on a Pareto plot's */
    bool relative;         /* a trend shows the change since the first file */
    const char *const *commits; /* of a trend's files, to name them by; or NULL */
    const char *scale;          /* "auto", "linear" or "log" */
    figure_page page;
} plot_request;

/* Only a trend takes more than one file; join those of another kind. GB_BAD_INPUT, with the reason,
 * for a plot that does not apply, such as a sweep where nothing is swept. */
gb_status plot_create(const results *const *files, size_t file_count, const plot_request *request,
                      figure **drawing, gb_error *error);

/* By label: an algorithm's place in the palette, from 1. The caller unrefs it. */
GHashTable *plot_colours(const results *const *files, size_t count);

#endif
