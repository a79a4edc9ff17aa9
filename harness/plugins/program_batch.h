/* A heuristic program that takes many queries at a time. It is never prepared for a map: each
 * request brings the maps of its queries, which programs_announce has named ahead. */
#ifndef HARNESS_PLUGINS_PROGRAM_BATCH_H
#define HARNESS_PLUGINS_PROGRAM_BATCH_H

#include "plugins/program_process.h"

/* Takes a process of the program that is ready for batches. */
gb_status batch_open(const gb_setup *setup, program_process **opened, gb_error *error);

/* Fills in every cell's estimate for a query on the setup's grid, and tells the setup's report of
 * the time and of a failure. A process that dies over a batch is replaced. */
gb_status batch_estimate(program_process **process, const gb_setup *setup, gb_point start,
                         gb_point goal, double *by_cell);

void batch_cache_destroy(struct batch_cache *self);

#endif
