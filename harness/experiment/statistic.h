/* The statistics that tables, plots and claims can name. */
#ifndef HARNESS_EXPERIMENT_STATISTIC_H
#define HARNESS_EXPERIMENT_STATISTIC_H

#include <gridbench/base.h>

typedef enum statistic_kind {
    STATISTIC_MEAN,
    STATISTIC_GEOMETRIC_MEAN, /* of the positive values */
    STATISTIC_QUANTILE,
    STATISTIC_MINIMUM,
    STATISTIC_MAXIMUM
} statistic_kind;

/* A zeroed one is the mean. */
typedef struct statistic {
    statistic_kind kind;
    double fraction; /* of a quantile; 0.5 is the median */
} statistic;

static inline bool statistic_is_extreme(statistic named) {
    return named.kind == STATISTIC_MINIMUM || named.kind == STATISTIC_MAXIMUM;
}

/* Reads mean, geomean, median, min, max, or a percentile such as p95. */
gb_status statistic_parse(const char *text, statistic *result, gb_error *error);

/* The name that statistic_parse reads. The caller frees it with g_free. */
char *statistic_name(statistic named);

#endif
