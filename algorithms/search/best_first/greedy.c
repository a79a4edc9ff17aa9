/* Greedy best-first search: expands nodes in the order of h. Finds a path if there is one, of any
 * cost. Doran and Michie, "Experiments with the Graph Traverser Program", 1966. */
#include "best_first.h"

static const gb_option options[] = {
    GB_HEURISTIC_OPTION,
    GB_BEST_FIRST_OPTIONS("lifo"),
    {0},
};

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    return gb_best_first_create(setup, 0, 1, state, error);
}

const gb_search gb_greedy = {
    .info = GB_SEARCH_INFO("greedy", "greedy best-first search by h", options),
    .guarantee = GB_NO_GUARANTEE,
    .accepts = gb_best_first_accepts,
    .create = create,
    GB_BEST_FIRST_FUNCTIONS,
};
