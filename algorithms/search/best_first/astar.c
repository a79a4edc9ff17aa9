/* A*: expands nodes in the order of g + h. Optimal with a consistent heuristic, and with an
 * admissible one if it reopens. Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic
 * Determination of Minimum Cost Paths", 1968. The algorithm itself is in astar_loop.h. */
#include "best_first.h"

static const gb_option options[] = {
    GB_HEURISTIC_OPTION, GB_BEST_FIRST_OPTIONS("lifo"), GB_PATHMAX_OPTION, GB_OPTIMAL_OPTIONS, {0},
};

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    return gb_best_first_create(setup, 1, 1, state, error);
}

const gb_search gb_astar = {
    .info = GB_SEARCH_INFO("astar", "A*: best-first by g + h", options),
    .guarantee = GB_OPTIMAL,
    .bound = gb_best_first_bound,
    .accepts = gb_best_first_accepts,
    .create = create,
    .counters = gb_best_first_counters,
    .runs_backward = gb_best_first_runs_backward,
    GB_BEST_FIRST_FUNCTIONS,
};
