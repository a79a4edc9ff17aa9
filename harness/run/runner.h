/* Runs one trial for its worker, in a process of its own, so that a plugin's faults and global
 * variables cannot touch another algorithm's rows. */
#ifndef HARNESS_RUN_RUNNER_H
#define HARNESS_RUN_RUNNER_H

#include "run/pass.h"

typedef struct runner {
    const experiment *source;
    const problem *task;
    const instance *map; /* NULL if it is disqualified from the start */
    int32_t algorithm;

    board *shared;
    bool *done; /* by attempt; after the board, where a look at all of them is cheap */
    size_t attempt_count;
    watchdog guard;

    /* It could not be prepared, and every attempt gets this fault. */
    bool disqualified;
    fault disqualification;

    GHashTable *details; /* row_batch, by the index of an attempt that has some */
} runner;

/* Fill in the first four fields before. Makes room for claims of up to `most_queries`. The process
 * starts with the first pass. */
void runner_init(runner *self, size_t most_queries);
void runner_finish(runner *self);

/* Forgets the attempts of the last claim. */
void runner_begin_claim(runner *self, const span *claim);

/* Makes the attempts. One that meets a fault is done too, with the fault as its outcome. Under a
 * budget, `request->end` is lowered to the first position that was not reached. */
gb_status runner_pass(runner *self, pass_request *request, gb_error *error);

/* Whether every repetition of the query at this position is done. It may be asked during a pass. */
bool runner_has_answered(const runner *self, size_t position);

/* NULL for an attempt without any. */
const row_batch *runner_details(const runner *self, size_t index);

/* Ends the process to free its memory. The next pass prepares it anew. */
void runner_rest(runner *self);

#endif
