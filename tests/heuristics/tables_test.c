/* The heuristics that keep tables, held to their promises in the grid's integers, without slack. */
#include "support/program.h"
#include "support/world.h"

#include <math.h>

TestSuite(tables, .timeout = 120);

static gb_config *maximum_of(gb_config *one, gb_config *other) {
    gb_config *both = config_named(GB_HEURISTIC, "max", "");
    cr_assert_eq(gb_config_set_heuristic(both, "of", one, NULL), GB_OK);
    cr_assert_eq(gb_config_set_heuristic(both, "of", other, NULL), GB_OK);
    return both;
}

enum { VARIETY = 7, PERFECT = VARIETY - 1 };

static gb_config *heuristic_number(int number) {
    static const char *const kinds[VARIETY][2] = {
        {"landmarks", "count=3"},
        {"landmarks", "count=2 placement=random geometric=false"},
        {"fastmap", "dimensions=5"},
        {"fastmap", "dimensions=3 differential=true geometric=false"},
        {"fastmap", "dimensions=1 differential=true"},
        {NULL, NULL},
        {"perfect", ""},
    };
    return kinds[number][0] ? config_named(GB_HEURISTIC, kinds[number][0], kinds[number][1])
                            : maximum_of(heuristic_number(1), heuristic_number(3));
}

static gb_allocator allocator;

static gb_estimator *estimator_on(const world *place, const gb_config *config) {
    gb_setup setup = {.grid = place->grid, .config = config, .allocator = &allocator, .seed = 5};
    gb_estimator *estimator = NULL;
    quickly_assert(gb_estimator_create(&setup, &estimator, NULL) == GB_OK, "not created");
    return estimator;
}

static void open_random(world *place, gb_random *random, bool editable) {
    static const char *const letters[] = {".", ".", ".3", ".r9"};
    world_scatter(place, random, 1 + (int32_t)gb_random_below(random, 14),
                  1 + (int32_t)gb_random_below(random, 12), letters[gb_random_below(random, 4)]);
    world_vary_movement(place, random);
    if (gb_random_below(random, 3) == 0) {
        place->cost_model = config_named(GB_COST_MODEL, "mean", "");
    }
    if (editable) {
        world_allow_edits(place);
    }
    cr_assert(world_open(place));
}

static void assert_promises(const world *place, gb_estimator *estimator, gb_random *random) {
    const gb_grid *grid = place->grid;
    gb_point goal = world_point(place, random);
    gb_point via = world_point(place, random);
    gb_estimator_prepare_goal(estimator, goal);
    quickly_assert(gb_estimate(estimator, goal, goal) == 0, "%s", world_text(place, NULL));
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        gb_point from = gb_grid_point(grid, cell);
        gb_cost h = gb_estimate(estimator, from, goal);
        bool holds = h >= 0 && h <= grid->cost_ceiling;
        if (estimator->promises & GB_TRIANGLE) {
            holds &= h <= gb_estimate(estimator, from, via) + gb_estimate(estimator, via, goal);
        }
        for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
            unsigned direction = gb_take_direction(&moves);
            gb_point to = gb_grid_point(grid, gb_grid_neighbour(grid, cell, direction));
            holds &= h <= gb_move_cost(grid, cell, direction) + gb_estimate(estimator, to, goal);
        }
        quickly_assert(holds, "%d,%d to %d,%d on %s", from.x, from.y, goal.x, goal.y,
                       world_text(place, NULL));
    }
}

Test(tables, they_are_exactly_consistent_on_any_grid_and_free_all_memory) {
    gb_random random = {1};
    for (int trial = 0; trial < 200 * VARIETY; trial++) {
        world place;
        open_random(&place, &random, false);
        gb_config *config = heuristic_number(trial % VARIETY);
        gb_estimator *estimator = estimator_on(&place, config);
        quickly_assert(!(estimator->promises & GB_TRIANGLE) == (trial % VARIETY == PERFECT),
                       "heuristic %d has the wrong promises", trial % VARIETY);
        for (int goal = 0; goal < 4; goal++) {
            assert_promises(&place, estimator, &random);
        }
        gb_estimator_destroy(estimator);
        quickly_assert(allocator.live == 0, "a leak");
        gb_config_destroy(config);
        world_close(&place);
    }
}

Test(tables, one_that_survives_a_change_is_still_consistent) {
    gb_random random = {2};
    int survivals = 0;
    int rebuilds = 0;
    for (int trial = 0; trial < 40 * VARIETY; trial++) {
        world place;
        open_random(&place, &random, true);
        gb_config *config = heuristic_number(trial % VARIETY);
        gb_estimator *estimator = estimator_on(&place, config);
        for (int edit = 0; edit < 12; edit++) {
            gb_cell cells[2];
            size_t count = world_edit(&place, &random, cells, 2);
            if (gb_estimator_survives(estimator, cells, count)) {
                survivals++;
            } else {
                rebuilds++;
                gb_estimator_destroy(estimator);
                estimator = estimator_on(&place, config);
            }
            assert_promises(&place, estimator, &random);
        }
        gb_estimator_destroy(estimator);
        gb_config_destroy(config);
        world_close(&place);
    }
    cr_assert(survivals > 500 && rebuilds > 500, "%d and %d", survivals, rebuilds);
}

static double estimate_on(const char *rows, gb_config *config, gb_point from, gb_point to) {
    world place;
    world_draw(&place, rows);
    cr_assert(world_open(&place));
    gb_estimator *estimator = estimator_on(&place, config);
    gb_estimator_prepare_goal(estimator, to);
    double steps = gb_cost_in_steps(place.grid, gb_estimate(estimator, from, to));
    gb_estimator_destroy(estimator);
    gb_config_destroy(config);
    world_close(&place);
    return steps;
}

Test(tables, one_column_is_perfect_in_each_of_two_separate_corridors) {
    static const char *const kinds[][2] = {{"landmarks", "count=1"},
                                           {"fastmap", "dimensions=1"},
                                           {"fastmap", "dimensions=1 differential=true"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        for (int32_t left = 0; left <= 4; left += 4) {
            gb_config *config = config_named(GB_HEURISTIC, kinds[i][0], kinds[i][1]);
            cr_assert_eq(estimate_on(".@.@.@./.@.@.@./...@...", config, (gb_point){left, 0},
                                     (gb_point){left + 2, 1}),
                         5, "%s", kinds[i][1]);
        }
    }
}

Test(tables, landmarks_and_perfect_tell_the_two_directions_apart) {
    static const char *const kinds[][2] = {{"landmarks", "count=1"}, {"perfect", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        gb_config *config = config_named(GB_HEURISTIC, kinds[i][0], kinds[i][1]);
        gb_config *copy = gb_config_copy(config);
        cr_assert_eq(estimate_on("..25.", config, (gb_point){1, 0}, (gb_point){3, 0}), 7);
        cr_assert_eq(estimate_on("..25.", copy, (gb_point){3, 0}, (gb_point){1, 0}), 3);
    }
}

Test(tables, max_takes_the_larger_estimate_and_only_common_promises) {
    gb_config *both = maximum_of(config_named(GB_HEURISTIC, "manhattan", ""),
                                 config_named(GB_HEURISTIC, "chebyshev", ""));
    world place;
    world_draw(&place, "..");
    cr_assert(world_open(&place));
    cr_assert_eq(gb_heuristic_promises(both, place.grid), 0);
    world_close(&place);
    cr_assert_eq(estimate_on(".../...", both, (gb_point){0, 0}, (gb_point){2, 1}), 3);
}

Test(tables, with_perfect_and_high_g_astar_expands_only_the_path) {
    gb_random random = {3};
    gb_config *astar = config_named(GB_SEARCH, "astar", "tie_break=high_g");
    gb_config_set_heuristic(astar, "heuristic", heuristic_number(PERFECT), NULL);
    int solved = 0;
    for (int trial = 0; trial < 500; trial++) {
        world place;
        open_random(&place, &random, false);
        gb_planner *planner = NULL;
        gb_planner_create(astar, place.grid, NULL, 0, &planner, NULL);
        gb_point start = world_point(&place, &random);
        gb_query query = gb_query_between(start, world_point(&place, &random));
        const gb_result *result = gb_planner_find(planner, &query);
        judgement judged = world_judge(&place, astar, &query, result);
        if (result->outcome == GB_SOLVED) {
            solved++;
            quickly_assert(result->counters.expanded == judged.answer.steps, "%s",
                           world_text(&place, astar));
        }
        gb_planner_destroy(planner);
        world_close(&place);
    }
    cr_assert_gt(solved, 250);
    gb_config_destroy(astar);
}

Test(tables, any_memory_limit_gives_a_status_and_no_leak) {
    world place;
    world_draw(&place, "..@../.3@../.....");
    cr_assert(world_open(&place));
    for (int number = 0; number < VARIETY; number++) {
        gb_config *config = heuristic_number(number);
        gb_status status = GB_NO_MEMORY;
        for (allocator.limit = 8; status == GB_NO_MEMORY; allocator.limit += 8) {
            gb_setup setup = {.grid = place.grid, .config = config, .allocator = &allocator};
            gb_estimator *estimator = NULL;
            status = gb_estimator_create(&setup, &estimator, NULL);
            if (status == GB_OK) {
                status = gb_estimator_prepare_goal(estimator, (gb_point){0, 0});
            }
            gb_estimator_destroy(estimator);
            quickly_assert(allocator.live == 0, "a leak at a limit of %zu", allocator.limit);
        }
        cr_assert_eq(status, GB_OK);
        gb_config_destroy(config);
    }
    world_close(&place);
}

static int64_t expansions_in_rooms(const char *search, const char *heuristic) {
    enum { SIDE = 96 };
    GString *rows = g_string_new("");
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool is_wall = x % 16 == 15 && (x / 16 % 2 ? y > 5 : y < SIDE - 6);
            g_string_append_c(rows, is_wall ? '@' : '.');
        }
        g_string_append(rows, y + 1 < SIDE ? "/" : "");
    }
    world place;
    world_draw(&place, rows->str);
    g_string_free(rows, TRUE);
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_SEARCH, search, "");
    gb_config_set_heuristic(config, "heuristic", config_named(GB_HEURISTIC, heuristic, ""), NULL);
    gb_planner *planner = NULL;
    cr_assert_eq(gb_planner_create(config, place.grid, NULL, 1, &planner, NULL), GB_OK);
    gb_random random = {1};
    int64_t expanded = 0;
    for (int i = 0; i < 30; i++) {
        gb_point start = world_point(&place, &random);
        gb_query query = gb_query_between(start, world_point(&place, &random));
        expanded += gb_planner_find(planner, &query)->counters.expanded;
    }
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    world_close(&place);
    return expanded;
}

Test(tables, compressed_landmarks_save_expansions_with_the_default_options) {
    static const char *const searches[] = {"astar", "wastar"};
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        int64_t own = expansions_in_rooms(searches[i], "compressed_landmarks");
        int64_t plain = expansions_in_rooms(searches[i], "octile");
        cr_expect_lt(own, plain * 2 / 3, "%s: %d against %d", searches[i], (int)own, (int)plain);
    }
}
