/* How much worse each metric may get: an experiment's `thresholds:`, over the metrics' defaults.
 *
 *     thresholds:
 *       memory_bytes: 5%
 *       time_ns:p99: 50%
 *       algorithms:
 *         jps: {expanded: 2%, instructions: off}
 */
#ifndef HARNESS_EXPERIMENT_THRESHOLDS_H
#define HARNESS_EXPERIMENT_THRESHOLDS_H

#include "base/yaml.h"
#include "experiment/statistic.h"
#include "store/metrics.h"

/* A metric of runs or preparations, or one statistic of it. */
typedef struct gated_figure {
    const metric_info *metric;
    bool has_statistic;
    statistic statistic;
} gated_figure;

bool gated_figures_equal(const gated_figure *one, const gated_figure *other);

/* "expanded" or "time_ns:p99". The caller frees it with g_free. */
char *gated_figure_name(const gated_figure *figure);

typedef enum threshold_origin {
    THRESHOLD_DEFAULT,
    THRESHOLD_FOR_ALL,
    THRESHOLD_FOR_ALGORITHM
} threshold_origin;

typedef struct threshold {
    gated_figure figure;
    double allowed; /* 0.05 for 5%, and INFINITY for off */
    threshold_origin origin;
} threshold;

/* Where thresholds are written. Later ones win. */
typedef struct threshold_sources {
    const yaml_node *node; /* the value of `thresholds:`, or NULL */
    const char *const
        *overrides; /* the "METRIC=VALUE" of a command line, ending with NULL; or NULL */
} threshold_sources;

/* Checks the key before a run. */
gb_status thresholds_check(const catalog *foreseen, const yaml_node *node, gb_error *error);

/* Appends those of one algorithm to `list`. `contents` gives the names of declared counters. */
gb_status thresholds_read(const catalog *contents, threshold_sources sources, const char *label,
                          GArray *list, gb_error *error);

/* The least slowdown that `race` calls a regression. It looks at no other threshold. */
gb_status race_threshold_read(threshold_sources sources, const char *label, double *allowed,
                              gb_error *error);

#endif
