/* What the agent knows at the start, and what it learns on its way. */
#ifndef HARNESS_JOURNEY_SENSOR_H
#define HARNESS_JOURNEY_SENSOR_H

#include "journey/world.h"
#include "measure/replanner.h"

/* The letters of the agent's map before it has looked around. Free them with g_free. */
uint8_t *sensor_prior_map(const problem *task);

/* Copies what can be seen from `position` to the agent's map. Call it after every step of the
 * world, with `first` after step 0. Returns whether anything was new. */
bool sensor_look(const world *outside, gb_point position, bool first, replanner *known);

/* By gb_cell: 1 where an agent that stood on these cells knew or saw the map. Free it with g_free.
 */
uint8_t *sensor_coverage(const problem *task, const gb_point *stood, size_t count);

#endif
