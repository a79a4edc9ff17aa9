/* Running one search on a problem whose map changes: a journey, or a scenario with patches. */
#ifndef HARNESS_JOURNEY_JOURNEY_H
#define HARNESS_JOURNEY_JOURNEY_H

#include "store/rows.h"
#include "trial/measure.h"

static inline bool problem_changes(const problem *task) {
    return task->journey || task->dynamic;
}

/* A search with its own copy of the problem's map, and its own referee. */
typedef struct traveller traveller;

/* All arguments outlive it. GB_NO_MEMORY at the experiment's memory limit. */
gb_status traveller_create(const experiment *source, const problem *task, const gb_config *config,
                           traveller **created, gb_error *error);
void traveller_destroy(traveller *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(traveller, traveller_destroy)

preparation traveller_preparation(const traveller *self);

/* What a run tells its caller beside the rows. */
typedef struct traveller_notes {
    int64_t goal_ns;      /* as in a measurement */
    bool published_wrong; /* the scenario's length does not fit the map */
} traveller_notes;

/* Warms up, runs and judges `query`, which is one of the problem's. Adds its run_row to `rows`, a
 * failure_row for a finding, and a journey's journey_row and replan_rows. Queries may come in any
 * order and more than once, though patches make rising order the fastest. */
gb_status traveller_run(traveller *self, const problem_query *query, row_key key, row_batch *rows,
                        traveller_notes *notes, gb_error *error);

#endif
