/* The kinds of trial: queries on a fixed map, queries on a map that is patched between them, and
 * journeys. Each is a descriptor, and trial.c does what they have in common. */
#ifndef HARNESS_TRIAL_KIND_H
#define HARNESS_TRIAL_KIND_H

#include "trial/trial.h"

/* A kind's own state begins with it. */
struct trial {
    const trial_kind *kind;
    const gb_config *config;
    const instance *map; /* that the search is on; the kind keeps these two up to date */
    timed_search *search;

    gb_smoother *smoother; /* NULL without smoothing */
    timed_result last;
    const gb_curve *curve; /* NULL if the last path was not smoothed */
};

/* Makes `search` on `map` the one that is asked. */
gb_status trial_attach(trial *self, const instance *map, timed_search *search, gb_error *error);

/* Times one query on the map as it is, walks its path and smooths it. `limits` may be NULL. */
void trial_find_path(trial *self, const problem_query *query, const query_limits *limits,
                     trial_answer *answer);

/* The `record` of the kinds whose answer is one path. */
gb_status trial_record_path(trial *self, const problem_query *query, recording_request wanted,
                            recording *made, gb_error *error);

extern const trial_kind fixed_map_kind, patched_map_kind, journey_kind;

#endif
