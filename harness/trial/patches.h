/* Follows a scenario whose map is patched between its queries. */
#ifndef HARNESS_TRIAL_PATCHES_H
#define HARNESS_TRIAL_PATCHES_H

#include "measure/replanner.h"

typedef struct patch_replay {
    replanner *known; /* its edits are the patches just before the last query */
    size_t passed;    /* the queries whose patches it has */
    update told;      /* for the last of them */
} patch_replay;

/* Prepares the search on the map of the first query, as in the competition. The caller destroys
 * `known`. */
gb_status patch_replay_begin(patch_replay *self, const experiment *source, const problem *task,
                             const gb_config *config, gb_error *error);

/* Brings the map to where it is at `query`. `told` is then the search's update for the patches
 * since the query before. Going back may replace `known`. */
gb_status patch_replay_reach(patch_replay *self, const problem_query *query, gb_error *error);

#endif
