/* Works out one measure for one algorithm in one group, from its answers as they arrive. */
#ifndef HARNESS_ANALYSIS_GAUGE_H
#define HARNESS_ANALYSIS_GAUGE_H

#include "analysis/bounds.h"

typedef struct measurement {
    estimate estimate;
    size_t count;         /* of the queries behind it, or the problems or maps where those count */
    size_t unknown;       /* those that were solved, and have no such value */
    size_t left_out;      /* queries without a ratio, or without a logarithm for a geometric mean */
    size_t units;         /* the maps, or with one map the queries, that an interval resamples */
    figure_bounds bounds; /* if they were asked for */
} measurement;

/* Where a measure's inputs stand in query_answer.values. */
typedef struct measure_slots {
    size_t metric, per, prepare, goal_prepare;
} measure_slots;

measure_slots measure_want(const measure *wanted, query_cursor *cursor);

/* An algorithm's value, and what it is set against: another's, another metric, or 1. */
typedef struct reading {
    double own, other;
} reading;

/* `baseline` is NULL without one. */
reading measure_read(const measure *wanted, const measure_slots *slots, const query_answer *answer,
                     const query_answer *baseline);

/* Sets each algorithm's reading against the best of the others that have one. */
void readings_set_against_rivals(const measure *wanted, reading *readings, size_t count);

typedef struct gauge {
    const measure *wanted;
    sample values;
    bounded_sample bounds;
    size_t unknown;
    GArray *maps; /* of unit_sum, while maps are being averaged */
} gauge;

gauge gauge_make(const measure *wanted);
void gauge_clear(gauge *self);

void gauge_add(gauge *self, sample_origin origin, reading read);

/* Every repetition of a query, for a measure that sees them. */
void gauge_add_calls(gauge *self, sample_origin origin, const GArray *calls);

/* To average by map, add to the maps, and at the end give gauge_add the mean of each. */
void gauge_add_to_map(gauge *self, size_t map, reading read);
reading gauge_map_mean(const gauge *self, size_t map);

measurement gauge_finish(const gauge *self, uint64_t seed);

#endif
