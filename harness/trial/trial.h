/* One algorithm on one problem. A trial runs foreign code, so only a child of the trial service
 * opens one. */
#ifndef HARNESS_TRIAL_TRIAL_H
#define HARNESS_TRIAL_TRIAL_H

#include "trial/answer.h"
#include "trial/recording.h"

typedef struct trial trial;

typedef struct trial_kind {
    /* The trial then has a map of its own and finds each optimum itself. It also warms itself up,
     * and would lose its place if it were prepared anew. */
    bool changes_map;

    size_t size; /* of its state, which is zeroed before `open` */
    gb_status (*open)(trial *self, const instance *map, gb_error *error);
    void (*close)(trial *self);
    gb_status (*ask)(trial *self, const problem_query *query, trial_answer *answer,
                     row_batch *details, gb_error *error);
    gb_status (*record)(trial *self, const problem_query *query, recording_request wanted,
                        recording *made, gb_error *error);
} trial_kind;

const trial_kind *trial_kind_of(const problem *task);

/* Prepares the search. Both arguments outlive it. GB_NO_MEMORY at the memory limit. */
gb_status trial_open(const instance *map, const gb_config *config, trial **opened, gb_error *error);
void trial_close(trial *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trial, trial_close)

preparation trial_preparation(const trial *self);

/* Times one query, walks its path and smooths it. Queries may come in any order and more than once,
 * though patches make rising order the fastest. After a failure, only close the trial. */
gb_status trial_ask(trial *self, const problem_query *query, trial_answer *answer,
                    row_batch *details, gb_error *error);

/* A short query whose answer is thrown away. Only for a map that does not change. */
void trial_warm_up(trial *self, const problem_query *query);

/* Shows the answer to `query`, which is the last one that was asked. */
gb_status trial_record(trial *self, const problem_query *query, recording_request wanted,
                       recording *made, gb_error *error);

#endif
