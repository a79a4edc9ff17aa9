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

typedef struct answer {
    gb_counters counters;
    uint64_t events;
} answer;

static void fold_event(void *user, const gb_event *event) {
    uint64_t *events = user;
    *events = gb_seed_derive(*events + event->type, "",
                             (uint64_t)event->point.x * 256 + (uint64_t)event->point.y);
}

/* The referee has checked it. */
static answer answer_of(world *place, const char *name, const char *settings, gb_query query) {
    gb_config *config = config_named(GB_SEARCH, name, settings);
    gb_planner *planner = NULL;
    quickly_assert(gb_planner_create(config, place->grid, NULL, 1, &planner, NULL) == GB_OK, "%s",
                   world_text(place, config));
    answer got = {0};
    query.trace = fold_event;
    query.trace_user = &got.events;
    const gb_result *result = gb_planner_find(planner, &query);
    world_judge(place, config, &query, result);
    got.counters = result->counters;
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    return got;
}

static gb_query open_scattered(world *place, gb_random *random, gb_movement movement) {
    world_scatter(place, random, 2 + (int32_t)gb_random_below(random, 30),
                  2 + (int32_t)gb_random_below(random, 30), ".");
    place->movement = movement;
    quickly_assert(world_open(place), "no grid");
    gb_point start = world_point(place, random);
    return gb_query_between(start, world_point(place, random));
}

Test(jump, scanning_cells_gives_the_events_of_scanning_blocks) {
    gb_random random = {21};
    for (int round = 0; round < 1000; round++) {
        world place;
        gb_query query = open_scattered(&place, &random, gb_movement_default());
        answer blocks = answer_of(&place, "jps", round % 2 ? "prune=false" : "", query);
        answer cells =
            answer_of(&place, "jps", round % 2 ? "prune=false scan=cells" : "scan=cells", query);
        quickly_assert(blocks.events == cells.events, "%s", world_text(&place, NULL));
        world_close(&place);
    }
}

Test(jump, it_is_optimal_and_saves_expansions_with_corner_cutting_and_with_4_moves) {
    gb_random random = {22};
    for (int rule = 0; rule < 3; rule++) {
        gb_movement movement = gb_movement_default();
        movement.connectivity = rule ? 8 : 4;
        movement.corner_cutting = (gb_corner_cutting)rule;
        int64_t plain = 0;
        int64_t jumping = 0;
        int64_t pruned = 0;
        for (int round = 0; round < 1000; round++) {
            world place;
            movement.diagonal_cost = round % 2 ? 1.5 : GB_SQRT2;
            gb_query query = open_scattered(&place, &random, movement);
            plain += answer_of(&place, "astar", "", query).counters.expanded;
            jumping += answer_of(&place, "jps", "prune=false", query).counters.expanded;
            pruned += answer_of(&place, "jps", "", query).counters.expanded;
            world_close(&place);
        }
        cr_expect(pruned < jumping && jumping < plain * 2 / 3, "rule %d", rule);
    }
}

Test(jump, blocks_are_refused_where_they_do_not_serve) {
    gb_config *config = config_named(GB_SEARCH, "jps", "scan=blocks");
    world place;
    world_draw(&place, "../..");
    place.movement.corner_cutting = GB_CUT_ALWAYS;
    cr_assert(world_open(&place));
    gb_error error;
    cr_assert_eq(gb_search_accepts(config, place.grid, &error), GB_BAD_INPUT);
    assert_contains(error.message, "scan: cells");
    world_close(&place);
    gb_config_destroy(config);
}
