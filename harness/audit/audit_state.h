/* What the stages of an audit share. Private to audit/. */
#ifndef HARNESS_AUDIT_AUDIT_STATE_H
#define HARNESS_AUDIT_AUDIT_STATE_H

#include "audit/audit.h"
#include "measure/timed_search.h"
#include "plugins/adapter_report.h"
#include "process/memory.h"
#include "referee/referee.h"

typedef struct candidate {
    audited *report;
    gb_config *astar; /* holds the heuristic's config */
    search_memory memory;
    gb_context context;
    adapter_report said;
    gb_estimator *estimator;
    bool prepares_goals;

    /* By gb_cell, toward the present goal and the one before. An invalid estimate is NaN here,
     * which keeps it out of every comparison. */
    double *estimates, *earlier_estimates;
    int64_t goals, goal_ns;

    uint64_t ratio_count;
    double ratio_sum, lowest_ratio, highest_ratio;
    GArray *ratios; /* a uniform sample of them */
} candidate;

typedef struct auditor {
    audit_request request;
    audit *result;
    instance *map;
    gb_random random;
    candidate *candidates; /* one for each of result->heuristics */
    gb_point *passable;    /* row by row */
    gb_point *goals;
    double *distances; /* by gb_cell; the referee's latest field */
} auditor;

/* Call it before running a heuristic's code, for a crash or a hang to be laid at its door. */
void auditor_attend(const auditor *self, const candidate *heuristic);

/* Fills heuristic->estimates, and notes the invalid ones. */
gb_status auditor_estimate(auditor *self, candidate *heuristic, gb_point goal, gb_error *error);

/* `wanted` distinct numbers below `count`, or all of them, in random order. Free it with g_free. */
size_t *auditor_sample(auditor *self, size_t count, size_t wanted);

/* The stages, in their order. */
gb_status audit_goals(auditor *self, gb_error *error);
gb_status audit_queries(auditor *self, gb_error *error);
gb_status audit_longer_path(auditor *self, candidate *heuristic, gb_error *error);

/* Where a heuristic went most wrong; NULL if it is admissible and kept its promises. */
const violation *audited_worst(const audited *report);

#endif
