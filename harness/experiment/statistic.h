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
    STATISTIC_DEVIATION, /* the sample's, over n - 1 */
    STATISTIC_STANDARD_ERROR,
    STATISTIC_INTERQUARTILE_RANGE
} statistic_kind;

/* A zeroed one is the mean. */
typedef struct statistic {
    statistic_kind kind;
    double fraction; /* of a quantile; 0.5 is the median */
} statistic;

static inline bool statistic_is_extreme(statistic named) {
    return named.kind == STATISTIC_MINIMUM || named.kind == STATISTIC_MAXIMUM;
}

static inline bool statistic_is_spread(statistic named) {
    return named.kind >= STATISTIC_DEVIATION;
}

/* What a statistic is taken over. A map or a seed stands for the mean of its queries. */
typedef enum average_unit { AVERAGE_QUERIES, AVERAGE_MAPS, AVERAGE_SEEDS } average_unit;

enum { AVERAGE_UNIT_COUNT = AVERAGE_SEEDS + 1 };
extern const char *const average_names[AVERAGE_UNIT_COUNT + 1]; /* it ends with NULL */

#define STATISTIC_NAMES                                                                          \
    "mean, mean_of_ratios, geomean, median, min, max, sum, sd, se, iqr or a percentile such as " \
    "p95"

/* Reads one of STATISTIC_NAMES. */
gb_status statistic_parse(const char *text, statistic *result, gb_error *error);

/* The name that statistic_parse reads. The caller frees it with g_free. */
char *statistic_name(statistic named);

#endif
