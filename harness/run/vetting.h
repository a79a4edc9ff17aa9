/* Whether every algorithm of an experiment can do one problem right. */
#ifndef HARNESS_RUN_VETTING_H
#define HARNESS_RUN_VETTING_H

#include "experiment/experiment.h"
#include "process/watchdog.h"

typedef struct vetting {
    int64_t straight_step, diagonal_step, quanta; /* of the grid; -1 if it is broken */
    bool has_goal_work;                           /* some algorithm's heuristic has */

    /* The cost model crashed or hung, so no algorithm can run. */
    bool broken;
    fault cause;
} vetting;

/* Refuses a combination that a search does not accept. `promises` gets, for each algorithm, those
 * of its heuristic. A search that crashes here is let through, to fail in its own rows. */
gb_status vet_problem(const experiment *source, const problem *task, vetting *result,
                      unsigned *promises, gb_error *error);

#endif
