/* One algorithm on one problem. Every command that runs a query opens a trial, asks it, and makes
 * rows of the answer with answer_add_rows. A trial runs foreign code, so it belongs in a supervised
 * process. */
#ifndef HARNESS_TRIAL_TRIAL_H
#define HARNESS_TRIAL_TRIAL_H

#include "journey/agent.h"
#include "trial/answer.h"

typedef struct trial trial;

/* Prepares the search. On a problem that changes, the trial makes a map of its own; otherwise it
 * uses `map`, which trials may share. Both arguments outlive it. GB_NO_MEMORY at the memory limit.
 */
gb_status trial_open(const instance *map, const gb_config *config, trial **opened, gb_error *error);
void trial_close(trial *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trial, trial_close)

preparation trial_preparation(const trial *self);

/* Times one query, walks its path and smooths it. Queries may come in any order and more than once,
 * though patches make rising order the fastest. After a failure, only close the trial. */
gb_status trial_ask(trial *self, const problem_query *query, trial_answer *answer,
                    row_batch *details, gb_error *error);

/* A short query whose answer is thrown away. Only for a map that does not change: on any other,
 * trial_ask sees to it. */
void trial_warm_up(trial *self, const problem_query *query);

/* The most memory that a process may add for a trial of this problem. */
int64_t trial_allowed_bytes(const problem *task);

/* For pictures and traces. What they return lasts until the trial's next call. */
const gb_curve *trial_last_curve(const trial *self); /* NULL if no path was smoothed */
const agent *trial_agent(const trial *self);         /* NULL but on a journey */

/* The last query's path, in whichever form it came. Not for a journey. Free it with g_free. */
gb_waypoint *trial_copy_path(const trial *self, size_t *count);

/* Asks again on the map of the last query, with the caller's `trace`. Not for a journey. */
const gb_result *trial_trace(trial *self, gb_query query);

#endif
