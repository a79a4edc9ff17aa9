/* The heuristics of one search, which its planner creates, prepares and measures all alike. */
#ifndef GRIDBENCH_CORE_HEURISTICS_H
#define GRIDBENCH_CORE_HEURISTICS_H

#include <gridbench/search.h>

typedef struct gb_held_heuristic {
    gb_heuristic_use use;
    gb_estimator *estimator; /* NULL until it is created */
    bool is_outdated;        /* by a change of the map */
    size_t bytes;            /* what it held from the allocator then */
} gb_held_heuristic;

/* In the order of gb_config_heuristics. */
typedef struct gb_heuristics {
    gb_held_heuristic *items;
    size_t count;
} gb_heuristics;

/* `by_default` stands in for a main heuristic that is not set, and may be NULL. False when memory
 * is short. */
bool gb_heuristics_init(gb_heuristics *self, const gb_config *search, const gb_config *by_default);
void gb_heuristics_clear(gb_heuristics *self);

/* Creates those that are missing or outdated, from their search's setup. */
gb_status gb_heuristics_create(gb_heuristics *self, const gb_setup *setup, gb_error *error);

/* NULL if the search has none. */
gb_estimator *gb_heuristics_main(const gb_heuristics *self);

/* The one, other than the main one, that was made from `config`, or NULL. `self` may be NULL. */
gb_estimator *gb_heuristics_further(const gb_heuristics *self, const gb_config *config);

/* Whether all of them hold after these cells have changed. */
bool gb_heuristics_survive(gb_heuristics *self, const gb_cell *cells, size_t count);

/* Of all of them together. */
gb_bad_estimates gb_heuristics_take_bad_estimates(gb_heuristics *self);

/* Whether gb_estimator_prepare_query has nothing to do. */
bool gb_estimator_is_prepared(const gb_estimator *estimator, gb_point start, gb_point goal);

#endif
