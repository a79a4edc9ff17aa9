/* One figure of a table: a statistic of a metric, alone or against a baseline. */
#ifndef HARNESS_EXPERIMENT_MEASURE_H
#define HARNESS_EXPERIMENT_MEASURE_H

#include "experiment/statistic.h"
#include "store/metrics.h"

typedef enum measure_kind {
    MEASURE_VALUE,  /* over the queries that the algorithm solved */
    MEASURE_RATIO,  /* the algorithm's over the baseline's, on the queries that both solved */
    MEASURE_SPEEDUP /* the same, the other way up */
} measure_kind;

typedef struct measure {
    const metric_info *metric;
    statistic statistic;
    measure_kind kind;
    bool interval;
} measure;

/* The statistic of a whole table, except that a share is always a mean. */
statistic statistic_for(const metric_info *metric, statistic general);

/* Reads METRIC, METRIC_ratio, METRIC_speedup or `speedup`, each with an optional :STATISTIC. */
gb_status measure_parse(const catalog *contents, const char *text, statistic general,
                        measure *result, gb_error *error);

quantity measure_quantity(const measure *self);

/* "time_ns_ratio_median" and "Median time ratio". The caller frees them with g_free. */
char *measure_key(const measure *self);
char *measure_title(const measure *self);

#endif
