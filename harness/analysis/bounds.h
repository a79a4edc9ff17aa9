/* The least and the most that a figure can be when some of its evidence is lacking. A query that
 * met a limit gives a lower bound, and one that is missing, blank or wrong could be anything. */
#ifndef HARNESS_ANALYSIS_BOUNDS_H
#define HARNESS_ANALYSIS_BOUNDS_H

#include "analysis/noise.h"
#include "analysis/queries.h"
#include "experiment/measure.h"

/* Whether the figure is taken from every repetition, and not from one value for each query. Rare
 * slow calls are what an extreme or a percentile is asked about. */
bool measure_sees_every_call(const measure *self);

/* Whether a gap can be bounded at all. */
static inline bool measure_has_bounds(const measure *self, average_unit average) {
    return self->kind <= MEASURE_SPEEDUP && !self->per && !self->metric->formula &&
           average == AVERAGE_QUERIES;
}

/* Whether a preparation's metric includes what its queries took. */
static inline bool metric_covers_queries(const metric_info *metric) {
    return metric_is(metric, "process_bytes") || metric_is(metric, "allocated_bytes");
}

/* Queries, or for a preparation's metric problems, whose value is not known exactly. */
typedef struct evidence_gaps {
    size_t cut;       /* by a limit */
    size_t lacking;   /* missing, blank, crashed or wrong */
    size_t disturbed; /* times, which are then only upper bounds */
} evidence_gaps;

static inline bool evidence_has_gaps(evidence_gaps gaps) {
    return gaps.cut + gaps.lacking + gaps.disturbed > 0;
}

typedef struct measurement_bounds {
    evidence_gaps gaps;
    estimate least, most; /* the figure with each gap at its lower, and at its upper end */
    size_t units;
} measurement_bounds;

/* Start `least` and `most` like the figure's own sample, and zero the rest. */
typedef struct bounded_sample {
    sample least, most;
    evidence_gaps gaps;
    bool has_no_floor, has_no_ceiling; /* some query's value, or its ratio */
} bounded_sample;

/* One query's part in one figure. */
typedef struct bounded_query {
    const catalog *contents;
    const query_record *query;
    const measure *wanted;
    size_t slot;
    size_t disturbed_slot; /* of `disturbed`, or for a preparation of `prepare_disturbed` */
    int32_t algorithm, baseline;
    sample_origin origin;
} bounded_query;

void bounded_sample_add(bounded_sample *self, const bounded_query *part);
measurement_bounds bounded_sample_finish(const bounded_sample *self, noise_margin margin,
                                         uint64_t seed);
void bounded_sample_clear(bounded_sample *self);

#endif
