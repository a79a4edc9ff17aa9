/* Every search with a heuristic that is admissible between any two cells, and far from consistent.
 * No built-in heuristic is both, so the random grids seldom make a search reopen. */
#include "../support/world.h"

#include <string.h>

TestSuite(inconsistent, .timeout = 240);

/* The default estimate on about half of the pairs of cells, and 0 on the others. */
static gb_cost on_some_pairs(void *state, gb_point from, gb_point to) {
    const gb_grid *grid = ((const gb_setup *)state)->grid;
    gb_random coin = {(uint64_t)gb_grid_cell(grid, from) << 32U | gb_grid_cell(grid, to)};
    gb_formula formula = gb_default_heuristic(grid)->formula(grid);
    return gb_random_below(&coin, 2) ? gb_formula_at(formula, from, to) : 0;
}

static const gb_heuristic erratic = {
    .info = GB_HEURISTIC_INFO("erratic", "admissible, and no more", NULL),
    .promises = GB_ADMISSIBLE,
    .exact = on_some_pairs,
};

static void check_solutions(const world *place, const gb_config *config, const gb_planner *planner,
                            double optimum) {
    const gb_solution *each;
    for (size_t i = 0; (each = gb_planner_solution(planner, i)); i++) {
        quickly_assert(
            !cost_exceeds(gb_cost_in_steps(place->grid, each->cost), each->bound * optimum),
            "solution %zu: %s", i, world_text(place, config));
    }
}

/* Returns how many nodes it reopened, or -1 if the search refuses the heuristic or the grid. */
static int64_t answer_in_world(const gb_descriptor *search, uint64_t seed) {
    gb_random random = {seed};
    world place;
    world_scatter(&place, &random, 18, 14, seed % 2 ? "." : "....2");
    world_vary_movement(&place, &random);
    gb_config *config = gb_config_create(search);
    gb_config_set_heuristic(config, "heuristic", gb_config_create(&erratic.info), NULL);
    gb_planner *planner = NULL;
    int64_t reopened = -1;
    if (world_open(&place) &&
        gb_planner_create(config, place.grid, NULL, 1, &planner, NULL) == GB_OK) {
        gb_point start = world_point(&place, &random);
        gb_query query = gb_query_between(start, world_point(&place, &random));
        query.max_expansions = 4000;
        const gb_result *result = gb_planner_find(planner, &query);
        judgement judged = world_judge(&place, config, &query, result);
        check_solutions(&place, config, planner, judged.settled.optimum);
        reopened = result->outcome == GB_SOLVED ? MAX(result->counters.reopened, 0) : 0;
        gb_planner_destroy(planner);
    }
    gb_config_destroy(config);
    world_close(&place);
    return reopened;
}

Test(inconsistent, every_search_keeps_its_guarantee_or_refuses) {
    static const char *const reopening[] = {"astar", "focal", "arastar", "mm", "nbs", NULL};
    for (size_t i = 0; i < gb_registry_count(builtin_registry()); i++) {
        const gb_descriptor *search = gb_registry_at(builtin_registry(), i);
        if (search->kind != GB_SEARCH || !gb_option_find(search, "heuristic", NULL)) {
            continue;
        }
        int reopens = 0;
        for (uint64_t seed = 0; seed < 1000; seed++) {
            reopens += answer_in_world(search, seed) > 0;
        }
        cr_expect(!g_strv_contains(reopening, search->name) || reopens > 50,
                  "%s reopened on only %d queries", search->name, reopens);
    }
}
