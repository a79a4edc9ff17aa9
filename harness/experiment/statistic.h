/* The statistics that tables, plots and claims can name. */
#ifndef HARNESS_EXPERIMENT_STATISTIC_H
#define HARNESS_EXPERIMENT_STATISTIC_H

#include <gridbench/base.h>

typedef enum statistic_kind {
    STATISTIC_MEAN,
    STATISTIC_GEOMETRIC_MEAN, /* of the positive values */
    STATISTIC_QUANTILE,
    STATISTIC_MINIMUM,
    STATISTIC_MAXIMUM,
    STATISTIC_MEAN_OF_RATIOS, /* where STATISTIC_MEAN is the ratio of the means */
    STATISTIC_SUM,
    STATISTIC_DEVIATION /* the sample's, over n - 1 */
} statistic_kind;

/* A zeroed one is the mean. */
typedef struct statistic {
    statistic_kind kind;
    double fraction; /* of a quantile; 0.5 is the median */
} statistic;

static inline bool statistic_is_extreme(statistic named) {
    return named.kind == STATISTIC_MINIMUM || named.kind == STATISTIC_MAXIMUM;
}

#define STATISTIC_NAMES \
    "mean, mean_of_ratios, geomean, median, min, max, sum, sd or a percentile such as p95"

/* Reads one of STATISTIC_NAMES. */
gb_status statistic_parse(const char *text, statistic *result, gb_error *error);

/* The name that statistic_parse reads. The caller frees it with g_free. */
char *statistic_name(statistic named);

#endif
