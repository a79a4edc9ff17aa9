/* The jump searches' open list, and their answers on larger maps. */
#include "../../algorithms/search/jump/jump_queue.h"
#include "../support/program.h"
#include "../support/world.h"

TestSuite(jump, .timeout = 240);

/* The least f, newest first, by looking at every node. */
static uint32_t plain_pop(const gb_jump_node *nodes, bool *open, uint32_t count) {
    uint32_t best = 0;
    for (uint32_t node = 1; node < count; node++) {
        best = open[node] && nodes[node].f <= nodes[best].f ? node : best;
    }
    open[best] = false;
    return best;
}

Test(jump, the_queue_pops_in_the_order_of_a_scan) {
    enum { NODES = 1200 };
    static gb_jump_queue queue;
    for (uint64_t seed = 0; seed < 60; seed++) {
        gb_random random = {seed};
        gb_jump_node nodes[NODES] = {{.f = INT64_MAX, .g = GB_COST_INFINITE}};
        bool open[NODES] = {false};
        gb_cost last = (gb_cost)1 << 50;
        gb_cost grain = (gb_cost)1 << gb_random_below(&random, 34);
        gb_jump_queue_start(&queue, last, 1 << 20);
        for (uint32_t count = 1; count < NODES;) {
            if (gb_random_below(&random, 5) < 3) {
                /* Many keys tie, and a few lie below the last one popped. */
                nodes[count].f = last + grain * ((gb_cost)gb_random_below(&random, 40) - 2);
                open[count] = true;
                gb_jump_queue_push(&queue, nodes, count++);
            } else {
                uint32_t expected = plain_pop(nodes, open, count);
                quickly_assert(gb_jump_queue_pop(&queue, nodes) == expected, "seed %d", (int)seed);
                last = expected ? nodes[expected].f : last;
            }
        }
        gb_jump_queue_clear(&queue);
        cr_assert_eq(gb_jump_queue_pop(&queue, nodes), 0);
    }
}

Test(jump, all_three_are_optimal_and_the_table_changes_no_count) {
    static const double diagonals[] = {GB_SQRT2, GB_SQRT2, 1.000001, 1.5, 1.999999};
    gb_config *configs[3] = {config_named(GB_SEARCH, "jps", "prune=false"),
                             config_named(GB_SEARCH, "jps", ""),
                             config_named(GB_SEARCH, "jps_plus", "")};
    for (uint64_t seed = 0; seed < 50; seed++) {
        gb_random random = {seed};
        world place;
        world_scatter(&place, &random, 150, 1 + 3 * (int32_t)seed, ".");
        place.movement.diagonal_cost = diagonals[seed % G_N_ELEMENTS(diagonals)];
        cr_assert(world_open(&place));
        gb_planner *planners[3];
        for (int i = 0; i < 3; i++) {
            cr_assert_eq(gb_planner_create(configs[i], place.grid, NULL, 1, &planners[i], NULL),
                         GB_OK);
        }
        for (int round = 0; round < 8; round++) {
            gb_point start = world_point(&place, &random);
            gb_query query = gb_query_between(start, world_point(&place, &random));
            gb_counters counters[3];
            for (int i = 0; i < 3; i++) {
                const gb_result *result = gb_planner_find(planners[i], &query);
                quickly_assert(world_judge(&place, configs[i], &query, result).verdict == CHECK_OK,
                               "no answer");
                counters[i] = result->counters;
                counters[i].scanned = 0;
            }
            cr_assert_arr_eq(&counters[1], &counters[2], sizeof *counters);
        }
        for (int i = 0; i < 3; i++) {
            gb_planner_destroy(planners[i]);
        }
        world_close(&place);
    }
    for (int i = 0; i < 3; i++) {
        gb_config_destroy(configs[i]);
    }
}

/* Above 2^24 cells, a search keeps its index of nodes in pages. */
Test(jump, a_huge_map_takes_memory_only_where_the_search_goes) {
    enum { SIDE = 4100 };
    world place;
    world_draw(&place, ".");
    gb_terrain *terrain = &place.terrain;
    *terrain =
        (gb_terrain){SIDE, SIDE, g_realloc(terrain->letters, (size_t)SIDE * SIDE), .costs['.'] = 1};
    memset(terrain->letters, '.', (size_t)SIDE * SIDE);
    memset(terrain->letters + (size_t)SIDE * 2000, '@', SIDE - 1);
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_SEARCH, "jps", "");
    gb_allocator allocator = {0};
    gb_planner *planner;
    cr_assert_eq(gb_planner_create(config, place.grid, &allocator, 1, &planner, NULL), GB_OK);
    gb_query query = gb_query_between((gb_point){0, 1999}, (gb_point){0, 2001});
    for (int round = 0; round < 2; round++) {
        walk answer = referee_walk(place.judge, query.start, query.goal,
                                   gb_planner_find(planner, &query), place.grid->unit);
        cr_expect(answer.fault == PATH_SOUND && answer.cost == 2 * SIDE);
    }
    cr_expect_lt(allocator.peak, 2 * (size_t)SIDE * SIDE);
    gb_planner_destroy(planner);
    cr_expect_eq(allocator.live, 0);
    gb_config_destroy(config);
    world_close(&place);
}

static gb_counters count_around_a_wall(const char *settings) {
    world place;
    world_draw(&place, "..@../..@../..@../.....");
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_SEARCH, "jps", settings);
    gb_planner *planner;
    cr_assert_eq(gb_planner_create(config, place.grid, NULL, 1, &planner, NULL), GB_OK);
    gb_query query = gb_query_between((gb_point){0, 0}, (gb_point){4, 0});
    gb_counters counters = gb_planner_find(planner, &query)->counters;
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    world_close(&place);
    return counters;
}

/* The jump points are 1,3 and 3,3. Without pruning, 1,1 on the first diagonal is one too. */
Test(jump, pruning_skips_the_jump_points_on_diagonals) {
    cr_expect_eq(count_around_a_wall("prune=true").expanded, 3);
    cr_expect_eq(count_around_a_wall("prune=true").generated, 4);
    cr_expect_eq(count_around_a_wall("prune=false").expanded, 4);
    cr_expect_eq(count_around_a_wall("prune=false").generated, 5);
}

Test(jump, a_diagonal_cost_of_1_or_2_is_refused) {
    gb_config *config = config_named(GB_SEARCH, "jps", "");
    for (int cost = 1; cost <= 2; cost++) {
        world place;
        world_draw(&place, "../..");
        place.movement.diagonal_cost = cost;
        cr_assert(world_open(&place));
        gb_error error;
        cr_assert_eq(gb_search_accepts(config, place.grid, &error), GB_BAD_INPUT);
        assert_contains(error.message, "use astar");
        world_close(&place);
    }
    gb_config_destroy(config);
}
