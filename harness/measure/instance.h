/* A problem made ready for queries: its map, the grid that searches get, and the referee. */
#ifndef HARNESS_MEASURE_INSTANCE_H
#define HARNESS_MEASURE_INSTANCE_H

#include "experiment/experiment.h"
#include "referee/referee.h"

#include <gridbench/context.h>

typedef struct instance {
    const experiment *source;
    const problem *task;
    gb_terrain terrain;
    gb_grid *grid; /* its integers depend on all the experiment's algorithms */
    referee *judge;
    gb_context context; /* for its searches and heuristics */
    bool has_foreign_prices;
} instance;

/* `letters` is NULL for the problem's own map. Otherwise it is another of that size, from GLib's
 * allocator, which the instance takes. The other arguments outlive it. */
gb_status instance_open(const experiment *source, const problem *task, uint8_t *letters,
                        instance **opened, gb_error *error);
void instance_close(instance *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(instance, instance_close)

/* Sets the deadline for whatever asks the cost model next: the grid, the referee or a journey. A
 * built-in model gets none. instance_open and instance_settle leave this deadline set, so a process
 * calls deadline_clear before it waits for another. */
void instance_watch(const instance *self);

/* The truth about a query on the map as it is now, found as the experiment's `verify` says. */
gb_status instance_settle(const instance *self, const problem_query *query, best_answer best,
                          truth *settled, gb_error *error);

bool descriptor_is_built_in(const gb_descriptor *descriptor);

/* Whether it, or a heuristic in its options, is not built in. */
bool config_is_foreign(const gb_config *config);

#endif
