/* What a trial says to one query, and the rows that are made of it. */
#ifndef HARNESS_TRIAL_ANSWER_H
#define HARNESS_TRIAL_ANSWER_H

#include "measure/smoothing.h"
#include "measure/timed_search.h"
#include "store/rows.h"

/* Whether other work took the core while a time was measured. */
typedef enum disturbance { DISTURBANCE_UNKNOWN, UNDISTURBED, DISTURBED } disturbance;

/* It holds no pointers, and may lie in shared memory. What has no fixed size goes beside it in a
 * row_batch of *details*, whose keys are filled in later: a journey's plans, an anytime search's
 * solutions, or a fault's reason.
 */
typedef struct trial_answer {
    walk walked; /* of a journey: the last plan's outcome, and the way that the agent went */
    gb_counters counters;
    declared_counts declared;
    int64_t time_ns, instructions;
    int64_t goal_ns; /* as in a timed_result */
    double start_estimate;
    disturbance disturbed; /* the caller says it */
    smoothed_path smoothed;

    /* A map that changes is the trial's own, so the trial finds the truth. On any other, the caller
     * does that once for all algorithms, with instance_settle. */
    bool is_settled;
    truth settled;

    bool is_journey; /* `settled` is then of its first plan */
    check journey_verdict;
} trial_answer;

/* An answer that never came, as after a crash. */
trial_answer answer_missing(gb_outcome outcome);

/* Finds the truth for an answer that stands alone. */
gb_status answer_settle(trial_answer *answer, const instance *map, const problem_query *query,
                        gb_error *error);

/* Whether a search that met a query again did other work or gave another answer, though it met no
 * limit. Its answers then depend on the queries before them. */
bool answers_differ(const trial_answer *first, const trial_answer *again);

/* Whether the first answer counts in place of the later one, which may have come from a cache. A
 * later answer that is worse always counts, so that no fault is hidden. */
bool first_answer_stands(const trial_answer *first, const trial_answer *again);

/* Adds the reason of a fault to an answer's details. A long one is cut. */
void details_add_reason(row_batch *details, const char *reason);

typedef struct answered_query {
    row_key key;
    const problem_query *query;
    const algorithm *search; /* NULL leaves its declared counters out */
    double bound;            /* gb_search_bound */
    truth settled;           /* for an answer that has none of its own */
} answered_query;

/* The one place where an answer becomes rows: it is judged, and `rows` gets its run_row, its
 * details, its smoothing and the reason of a finding. `details` may be NULL. Returns the run_row,
 * which lasts until `rows` changes. */
const run_row *answer_add_rows(const trial_answer *answer, const row_batch *details,
                               const answered_query *asked, row_batch *rows);

#endif
