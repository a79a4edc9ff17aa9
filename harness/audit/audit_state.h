/* What the stages of an audit share. Private to audit/. */
#ifndef HARNESS_AUDIT_AUDIT_STATE_H
#define HARNESS_AUDIT_AUDIT_STATE_H

#include "audit/audit.h"
#include "measure/preparer.h"
#include "measure/timed_search.h"

/* What a heuristic is prepared for. */
typedef struct target {
    gb_point start, goal;
} target;

typedef struct candidate {
    audited *report;
    gb_config *astar;     /* with this heuristic */
    timed_search *search; /* that A*, once it is prepared */
    search_memory memory;
    preparer means;
    gb_estimator *estimator;
    gb_work work;
    target last;    /* that it was prepared for */
    bool is_stored; /* it has one goal, and its time is unknown */

    /* By gb_cell, toward the present goal and the one before. An invalid estimate is NaN here,
     * which keeps it out of every comparison. */
    double *estimates, *earlier_estimates;
    GArray *ratios; /* a uniform sample of h / h* */
} candidate;

typedef struct auditor {
    audit_request request;
    audit *result;
    const instance *map;
    gb_random random;
    candidate *candidates; /* one for each of result->heuristics */
    gb_point *passable;    /* row by row */
    GArray *queries;       /* of target: a sample of the problem's */
    GArray *targets;       /* toward which every cell is checked */
    double *distances;     /* by gb_cell; the referee's latest field */
} auditor;

static inline void note(const candidate *heuristic, measure which, double value) {
    tally_add(heuristic->report->measures, which, (tally){value, 1});
}

/* Call it before running a heuristic's code, for a crash or a hang to be laid at its door. */
void auditor_attend(const auditor *self, const candidate *heuristic);

/* Fills heuristic->estimates, with 0 for a negative distance, and notes the invalid ones. */
gb_status auditor_estimate(auditor *self, candidate *heuristic, target aim, gb_error *error);

/* `wanted` distinct numbers below `count`, or all of them, in random order. Free it with g_free. */
size_t *auditor_sample(auditor *self, size_t count, size_t wanted);

/* The stages, in their order. */
gb_status audit_goals(auditor *self, gb_error *error);
gb_status audit_queries(auditor *self, gb_error *error);
gb_status audit_longer_path(auditor *self, candidate *heuristic, gb_error *error);

/* Where a heuristic went most wrong; NULL if it is admissible and kept its promises. */
const violation *audited_worst(const audited *report);

#endif
