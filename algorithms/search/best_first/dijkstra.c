/* Dijkstra's algorithm: expands nodes in the order of g, and stops at the goal. Optimal.
 * Dijkstra, "A Note on Two Problems in Connexion with Graphs", 1959. */
#include "best_first.h"

static const gb_option options[] = {
    GB_BEST_FIRST_OPTIONS("fifo"),
    GB_OPTIMAL_OPTIONS,
    {0},
};

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    return gb_best_first_create(setup, 1, 1, state, error);
}

const gb_search gb_dijkstra = {
    .info = GB_SEARCH_INFO("dijkstra", "Dijkstra's algorithm: best-first by g", options),
    .guarantee = GB_OPTIMAL,
    .accepts = gb_best_first_accepts,
    .create = create,
    .counters = gb_best_first_counters,
    .runs_backward = gb_best_first_runs_backward,
    GB_BEST_FIRST_FUNCTIONS,
};
