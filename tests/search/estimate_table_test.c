/* A table that a heuristic offers changes the speed of A*, and nothing else. */
#include "support/world.h"

#include <gridbench/estimate_table.h>

enum { SIDE = 24, OFFERS = 0 };

static gb_cost table[SIDE * SIDE];
static int taken;

static gb_cost look_up(void *state, gb_point from, gb_point to) {
    (void)to;
    return table[gb_grid_cell(((const gb_setup *)state)->grid, from)];
}

static gb_status offer(void *state, gb_point goal) {
    const gb_setup *setup = state;
    (void)goal;
    if (setup->option_values[OFFERS] != 0) {
        gb_estimator_offer_table(setup->heuristic, table);
    }
    return GB_OK;
}

static const gb_option options[] = {{"offers", GB_OPTION_FLAG, "", .default_value = "false"}, {0}};
static const gb_heuristic tabled = {.info = GB_HEURISTIC_INFO("tabled", "", options),
                                    .promises = GB_ADMISSIBLE,
                                    .exact = look_up,
                                    .prepare_goal = offer};

static gb_result search(const world *place, const gb_query *query, const char *settings) {
    gb_config *heuristic = gb_config_create(&tabled.info);
    config_apply(heuristic, settings);
    gb_allocator allocator = {0};
    gb_estimator *alone = NULL;
    gb_setup setup = {.grid = place->grid, .config = heuristic, .allocator = &allocator};
    gb_estimator_create(&setup, &alone, NULL);
    gb_estimator_prepare_goal(alone, query->goal);
    taken += gb_estimator_table(alone, query->goal) != NULL;
    gb_estimator_destroy(alone);

    gb_config *astar = config_named(GB_SEARCH, "astar", "");
    gb_config_set_heuristic(astar, "heuristic", heuristic, NULL);
    gb_planner *planner = NULL;
    cr_assert_eq(gb_planner_create(astar, place->grid, NULL, 0, &planner, NULL), GB_OK);
    gb_result result = *gb_planner_find(planner, query);
    gb_planner_destroy(planner);
    gb_config_destroy(astar);
    return result;
}

Test(estimate_table, gives_the_same_search_and_is_refused_unless_consistent) {
    gb_random random = {7};
    for (int round = 0; round < 300; round++) {
        world place;
        world_scatter(&place, &random, SIDE, SIDE, ".");
        world_vary_movement(&place, &random);
        cr_assert(world_open(&place));
        const gb_grid *grid = place.grid;
        gb_query query =
            gb_query_between(world_point(&place, &random), world_point(&place, &random));
        gb_cost step = grid->cheapest[GB_NORTH] / (1 + round % 3);
        gb_cell movable = 0;
        for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
            table[cell] =
                gb_formula_at((gb_formula){step, 0}, gb_grid_point(grid, cell), query.goal);
            movable = gb_grid_moves(grid, cell) ? cell : movable;
        }
        bool spoilt = round % 4 == 0 && gb_grid_moves(grid, movable);
        if (spoilt) {
            table[movable] = round % 8 ? table[movable] + 3 * grid->unit : -1;
        }
        taken = 0;
        gb_result called = search(&place, &query, "offers=false");
        gb_result read = search(&place, &query, "offers=true");
        cr_assert_eq(taken, !spoilt, "round %d", round);
        cr_assert(read.outcome == called.outcome && read.cost == called.cost);
        cr_assert_eq(read.counters.expanded, called.counters.expanded, "round %d", round);
        cr_assert_eq(read.counters.generated, called.counters.generated);
        cr_assert_eq(read.counters.peak_open, called.counters.peak_open);
        world_close(&place);
    }
}
