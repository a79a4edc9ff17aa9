/* One number of a table: a statistic of a metric, alone or against a baseline. */
#ifndef HARNESS_EXPERIMENT_MEASURE_H
#define HARNESS_EXPERIMENT_MEASURE_H

#include "experiment/formula.h"
#include "experiment/statistic.h"

typedef enum measure_kind {
    MEASURE_VALUE,   /* over the queries that the algorithm solved */
    MEASURE_RATIO,   /* the algorithm's over the baseline's, on the queries that both solved */
    MEASURE_SPEEDUP, /* the same, the other way up */
    MEASURE_SAVING,  /* 1 less the ratio */

    /* Counts, against the baseline or without one against the best of the other algorithms. */
    MEASURE_WINS,
    MEASURE_LOSSES,

    MEASURE_P_VALUE, /* of the differences from the baseline */
    MEASURE_PAYOFF   /* the queries that make up for preparing longer than the baseline */
} measure_kind;

typedef struct measure {
    const metric_info *metric;
    statistic statistic;
    measure_kind kind;
    bool interval;
    const metric_info *per; /* a value may be divided by this, of the same answer */
} measure;

static inline bool measure_is_ratio(const measure *self) {
    return self->kind >= MEASURE_RATIO && self->kind <= MEASURE_SAVING;
}

static inline bool measure_is_count(const measure *self) {
    return self->kind == MEASURE_WINS || self->kind == MEASURE_LOSSES;
}

static inline bool measure_needs_baseline(const measure *self) {
    return (self->kind != MEASURE_VALUE && !measure_is_count(self)) ||
           metric_needs_baseline(self->metric) || metric_needs_baseline(self->per);
}

bool measure_has_interval(const measure *self);

/* Whether it comes from a clock. */
static inline bool measure_is_timed(const measure *self) {
    return metric_is_timed(self->metric) || metric_is_timed(self->per);
}

/* BETTER_LOWER, BETTER_HIGHER or BETTER_NEITHER. */
int measure_direction(const measure *self);

/* The statistic of a whole table, except that a share is always a mean. */
statistic statistic_for(const metric_info *metric, statistic general);

/* Reads METRIC, METRIC/METRIC, METRIC with an ending such as _ratio, `speedup` or `payoff`, each
 * with an optional :STATISTIC. */
gb_status measure_parse(const catalog *contents, const char *text, statistic general,
                        measure *result, gb_error *error);

quantity measure_quantity(const measure *self);

/* "time_ns_ratio_median" and "Median time ratio". The caller frees them with g_free. */
char *measure_key(const measure *self);
char *measure_title(const measure *self);

#endif
