/* A heuristic that holds every cell's estimate for one goal can let searches read that directly. */
#ifndef GRIDBENCH_ESTIMATE_TABLE_H
#define GRIDBENCH_ESTIMATE_TABLE_H

#include <gridbench/heuristic.h>

GB_BEGIN_C

/* For `prepare_goal`, on the heuristic's `setup->heuristic`: its estimates toward this goal are
 * these, by gb_cell, until the next goal. The offer is checked against every move, and is taken
 * only on a uniform grid and if the estimates are valid and exactly consistent. */
void gb_estimator_offer_table(gb_estimator *estimator, const gb_cost *by_cell);

/* The table that was taken for this goal, or NULL. */
const gb_cost *gb_estimator_table(const gb_estimator *estimator, gb_point goal);

GB_END_C

#endif
