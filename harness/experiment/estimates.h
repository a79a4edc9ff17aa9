/* The heuristic `stored`: estimates that were computed elsewhere, one plane for each map. */
#ifndef HARNESS_EXPERIMENT_ESTIMATES_H
#define HARNESS_EXPERIMENT_ESTIMATES_H

#include "experiment/recipe.h"

/* For lists and help. Only an experiment's own copy can be created. */
extern const gb_heuristic stored_heuristic;

/* That copy, with the arrays that the experiment's algorithms use. */
typedef struct stored_estimates stored_estimates;

stored_estimates *stored_estimates_create(const experiment *owner);
void stored_estimates_destroy(stored_estimates *self);
const gb_descriptor *stored_estimates_descriptor(const stored_estimates *self);

/* Opens the arrays of an algorithm, and sets its `time_is_unknown` if it has any. */
gb_status stored_estimates_open(stored_estimates *self, algorithm *user, gb_error *error);

/* Gives a loaded problem its planes, and appends their files to `inputs`. Refuses it if a plane
 * would then serve a second map or a second goal. */
gb_status stored_estimates_assign(stored_estimates *self, const recipe *made, const problem *task,
                                  GArray *inputs, gb_error *error);

#endif
