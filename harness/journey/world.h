/* The true map of a journey, as its script and its random changes alter it from step to step. */
#ifndef HARNESS_JOURNEY_WORLD_H
#define HARNESS_JOURNEY_WORLD_H

#include "experiment/experiment.h"

typedef struct world world;

/* `task` has a journey, and outlives the world. */
world *world_create(const problem *task);
void world_destroy(world *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(world, world_destroy)

/* Undoes every change, and then makes those of step 0. */
void world_begin(world *self, uint64_t seed, gb_point start, gb_point goal);

/* Makes the changes of the next step. Random ones never block the agent's cell or the goal. */
void world_advance(world *self, gb_point agent);

const gb_terrain *world_terrain(const world *self);

/* The gb_cells written in the last step. Some may come twice, or be as they were. */
const GArray *world_written(const world *self);

/* Whether an agent that has been cut off for `waited` steps has reason to wait for one more. */
bool world_worth_waiting(const world *self, int64_t waited);

#endif
