/* Estimates for a search that runs from the goal toward the start. */
#ifndef GRIDBENCH_CORE_BACKWARD_H
#define GRIDBENCH_CORE_BACKWARD_H

#include <gridbench/heuristic.h>

/* The cost from `start` to `point`. A heuristic is consistent in its first cell, so that is the one
 * that varies wherever costs are the same both ways. */
static inline gb_cost gb_estimate_backward(gb_estimator *estimator, const gb_grid *grid,
                                           gb_point start, gb_point point) {
    return grid->symmetric ? gb_estimate(estimator, point, start)
                           : gb_estimate(estimator, start, point);
}

/* What is left of a heuristic's promises for those estimates. */
static inline unsigned gb_backward_promises(unsigned promises, const gb_grid *grid) {
    return grid->symmetric || (promises & GB_TRIANGLE) ? promises
                                                       : promises & ~(unsigned)GB_CONSISTENT;
}

/* Refuses a search's `config` whose heuristic gives estimates only toward the goal. */
gb_status gb_backward_accepts(const gb_config *config, const gb_grid *grid, gb_error *error);

#endif
