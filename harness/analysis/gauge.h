/* Works out one measure for one algorithm in one group, from its answers as they arrive. */
#ifndef HARNESS_ANALYSIS_GAUGE_H
#define HARNESS_ANALYSIS_GAUGE_H

#include "analysis/bounds.h"

typedef struct measurement {
    estimate estimate;
    estimate possible; /* the same, but with an interval even where the noise is only assumed */
    noise_margin noise;
    size_t count;    /* of the queries behind it, or the problems or maps where those count */
    size_t unknown;  /* those that were solved, and have no such value */
    size_t left_out; /* queries without a ratio, or without a logarithm for a geometric mean */
    size_t units;    /* the maps, or with one map the queries, that an interval resamples */
    measurement_bounds bounds; /* if they were asked for */
} measurement;

/* Where a measure's inputs stand in query_answer.values. */
typedef struct measure_slots {
    size_t metric, per, prepare, goal_prepare;
    const size_t *inputs; /* of a formula */
} measure_slots;

measure_slots measure_want(const measure *wanted, query_cursor *cursor, int32_t baseline);

/* An algorithm's value, and what it is set against: another's, another metric, or 1. */
typedef struct reading {
    double own, other;
} reading;

/* `baseline` is NULL without one. */
reading measure_read(const measure *wanted, const measure_slots *slots, const query_answer *answer,
                     const query_answer *baseline);

/* Sets each algorithm's reading against the best of the others that have one. */
void readings_set_against_rivals(const measure *wanted, reading *readings, size_t count);

/* Where a reading comes from: its numbers for intervals, and its map and query in full. */
typedef struct reading_origin {
    sample_origin numbers;
    uint64_t map, query;
} reading_origin;

typedef struct gauge {
    const measure *wanted;
    sample values;
    bounded_sample bounds;
    noise noise;
    size_t unknown;
    GArray *pools;       /* of unit_sum, while maps or seeds are being averaged */
    GArray *inputs;      /* of unit_sum, by map, side and input, for a formula of maps' means */
    GArray *differences; /* for a p-value */
} gauge;

gauge gauge_make(const measure *wanted);
void gauge_clear(gauge *self);

void gauge_add(gauge *self, reading_origin origin, reading read);

/* Every repetition of a query, for a measure that sees them. */
void gauge_add_calls(gauge *self, sample_origin origin, const GArray *calls);

/* Every query's answers, whichever way its reading is added. */
void gauge_add_noise(gauge *self, const measure_slots *slots, const query_answer *answer,
                     const query_answer *baseline);

/* To average by map or seed, add to their pools, and at the end give gauge_add the mean of each. */
void gauge_add_to_pool(gauge *self, size_t pool, reading read);
reading gauge_pool_mean(const gauge *self, size_t pool);

/* A formula of maps' means collects its inputs, and at the end has a reading for each map. */
void gauge_add_inputs(gauge *self, size_t map, const measure_slots *slots,
                      const query_answer *answer, const query_answer *baseline);
reading gauge_read_map(const gauge *self, size_t map, bool has_baseline);

measurement gauge_finish(const gauge *self, uint64_t seed);

#endif
