/* Whether every algorithm of an experiment can do a problem right. Where plugins may have a say in
 * that, they are asked through the trial service. */
#ifndef HARNESS_RUN_VETTING_H
#define HARNESS_RUN_VETTING_H

#include "experiment/experiment.h"
#include "process/watchdog.h"

typedef struct vetting {
    int64_t straight_step, diagonal_step, quanta; /* of the grid; -1 if it is broken */

    /* The cost model crashed or hung, so no algorithm can run. */
    bool broken;
    fault cause;
} vetting;

/* An algorithm's heuristic that promises the least on a problem. */
typedef struct weak_heuristic {
    const gb_config *config; /* NULL if none costs the search its guarantee */
    bool is_admissible;
} weak_heuristic;

typedef struct vetter vetter;

vetter *vetter_create(const experiment *source);
void vetter_destroy(vetter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vetter, vetter_destroy)

/* Refuses a combination that a search does not accept. A search that crashes here is let through,
 * to fail in its own rows. `task` is the experiment's problem at `index`. */
gb_status vet_problem(vetter *self, size_t index, const problem *task, vetting *result,
                      gb_error *error);

/* On the last problem. */
weak_heuristic vetter_weak_heuristic(const vetter *self, size_t index);

#endif
