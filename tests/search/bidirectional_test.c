/* What the papers prove of MM, NBS and BAE*, and the heuristics that they can take. The conformance
 * suite holds their paths to the referee. */
#include "../support/world.h"

#include <math.h>
#include <string.h>

TestSuite(bidirectional, .timeout = 120);

enum { FORWARD, BACKWARD, NECESSARY };

typedef struct answer {
    gb_outcome outcome;
    gb_cost cost;
    gb_counters counters;
    int64_t own[3], traced[2];
    gb_cost highest_g; /* of the nodes expanded */
} answer;

static void watch(void *user, const gb_event *event) {
    answer *seen = user;
    if (event->type == GB_EVENT_EXPAND || event->type == GB_EVENT_EXPAND_BACKWARD) {
        seen->traced[event->type == GB_EVENT_EXPAND_BACKWARD]++;
        seen->highest_g = MAX(seen->highest_g, event->g);
    }
}

static answer ask(world *place, const char *search, const char *settings, gb_query query) {
    gb_config *config = config_named(GB_SEARCH, search, settings);
    gb_planner *planner = NULL;
    gb_error error;
    quickly_assert(gb_planner_create(config, place->grid, NULL, 1, &planner, &error) == GB_OK, "%s",
                   error.message);
    answer seen = {0};
    query.trace = watch;
    query.trace_user = &seen;
    const gb_result *result = gb_planner_find(planner, &query);
    world_judge(place, config, &query, result);
    seen.outcome = result->outcome;
    seen.cost = result->cost;
    seen.counters = result->counters;
    memcpy(seen.own, gb_planner_counters(planner), sizeof seen.own);
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    return seen;
}

static void in_random_worlds(void (*check_query)(world *place, gb_query query)) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        gb_random random = {seed};
        world place;
        world_scatter(&place, &random, 20, 16, seed % 2 ? "." : "..r39");
        world_vary_movement(&place, &random);
        quickly_assert(world_open(&place), "the grid was refused");
        gb_point start = world_point(&place, &random);
        gb_point goal = world_point(&place, &random);
        if (gb_grid_passable(place.grid, start) && gb_grid_passable(place.grid, goal)) {
            check_query(&place, gb_query_between(start, goal));
        }
        world_close(&place);
    }
}

static void check_counts(world *place, gb_query query) {
    static const char *const searches[] = {"mm", "nbs", "bae"};
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        answer plain = ask(place, searches[i], "", query);
        answer counted = ask(place, searches[i], "count_necessary=true", query);
        int64_t expanded = plain.counters.expanded;
        quickly_assert(plain.own[FORWARD] == plain.traced[FORWARD] &&
                           plain.own[BACKWARD] == plain.traced[BACKWARD] &&
                           plain.own[FORWARD] + plain.own[BACKWARD] == expanded &&
                           plain.own[NECESSARY] == -1 && counted.counters.expanded == expanded &&
                           counted.own[NECESSARY] >= 0 && counted.own[NECESSARY] <= expanded,
                       "%s: %s", searches[i], world_text(place, NULL));
    }
}

Test(bidirectional, the_sides_are_counted_apart_and_counting_changes_nothing) {
    in_random_worlds(check_counts);
}

static void check_middle(world *place, gb_query query) {
    for (int epsilon = 0; epsilon < 2; epsilon++) {
        answer seen = ask(place, "mm", epsilon ? "" : "epsilon=false", query);
        gb_cost least_move = epsilon ? place->grid->cheapest[GB_NORTH] : 0;
        quickly_assert(seen.cost <= 0 || 2 * seen.highest_g + least_move <= seen.cost, "%s",
                       world_text(place, NULL));
    }
}

Test(bidirectional, mm_never_expands_beyond_the_middle) {
    in_random_worlds(check_middle);
}

/* The cells with g + h below the optimum, by the referee's distances. */
static int64_t necessary_for_astar(world *place, gb_query query, double optimum) {
    const gb_grid *grid = place->grid;
    g_autofree double *g = g_new(double, grid->cell_count);
    quickly_assert(referee_field(place->judge, query.start, FIELD_FROM_POINT, g, NULL) == GB_OK,
                   "out of memory");
    gb_formula formula = gb_default_heuristic(grid)->formula(grid);
    int64_t count = 0;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        gb_cost h = gb_formula_at(formula, gb_grid_point(grid, cell), query.goal);
        count += cost_exceeds(optimum, g[cell] + gb_cost_in_steps(grid, h));
    }
    return count;
}

static void check_twice(world *place, gb_query query) {
    answer seen = ask(place, "nbs", "count_necessary=true", query);
    double optimum = seen.cost < 0 ? INFINITY : gb_cost_in_steps(place->grid, seen.cost);
    quickly_assert(seen.own[NECESSARY] <= 2 * necessary_for_astar(place, query, optimum), "%s",
                   world_text(place, NULL));
}

Test(bidirectional, nbs_needs_at_most_twice_what_astar_needs) {
    in_random_worlds(check_twice);
}

Test(bidirectional, an_expansion_at_the_optimum_is_not_necessary) {
    world place;
    world_draw(&place, ".......");
    cr_assert(world_open(&place));
    gb_query query = gb_query_between((gb_point){0, 0}, (gb_point){6, 0});
    /* The estimate is exact, so the bound is 6 from the first. */
    cr_expect_eq(ask(&place, "mm", "count_necessary=true", query).own[NECESSARY], 0);
    cr_expect_eq(ask(&place, "nbs", "count_necessary=true", query).own[NECESSARY], 0);
    cr_expect_eq(ask(&place, "bae", "count_necessary=true", query).own[NECESSARY], 0);
    /* Without one it is the two least g, and for the first two also a move: 0, 1, ... 5 for bae,
     * 1, 2, ... 6 for mm, and 1, 1, 3, 3, 5, 5 for nbs. */
    const char *blind = "count_necessary=true heuristic=zero";
    cr_expect_eq(ask(&place, "bae", blind, query).own[NECESSARY], 6);
    cr_expect_eq(ask(&place, "mm", blind, query).own[NECESSARY], 5);
    cr_expect_eq(ask(&place, "nbs", blind, query).own[NECESSARY], 6);
    query.max_expansions = 2;
    cr_expect_eq(ask(&place, "mm", blind, query).own[NECESSARY], -1);
    world_close(&place);
}

static gb_config *largest_of(const char *part) {
    gb_config *whole = config_named(GB_HEURISTIC, "max", "");
    gb_config_set_heuristic(whole, "of", config_named(GB_HEURISTIC, "manhattan", ""), NULL);
    gb_config_set_heuristic(whole, "of", config_named(GB_HEURISTIC, part, ""), NULL);
    return whole;
}

Test(bidirectional, a_heuristic_that_works_per_goal_is_refused_even_as_a_part) {
    world place;
    world_draw(&place, "...");
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_SEARCH, "mm", "");
    gb_error error;
    gb_config_set_heuristic(config, "heuristic", largest_of("octile"), NULL);
    cr_expect_eq(gb_search_accepts(config, place.grid, &error), GB_OK, "%s", error.message);
    gb_config_set_heuristic(config, "heuristic", largest_of("perfect"), NULL);
    cr_expect_eq(gb_search_accepts(config, place.grid, &error), GB_BAD_INPUT);
    cr_expect(strstr(error.message, "toward the start"), "%s", error.message);
    gb_config_destroy(config);
    world_close(&place);
}

Test(bidirectional, an_estimate_toward_a_cell_that_was_not_prepared_is_reported) {
    world place;
    world_draw(&place, ".@./...");
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_HEURISTIC, "perfect", "");
    gb_allocator allocator = {0};
    gb_estimator *estimator = NULL;
    gb_point start = {0, 0};
    gb_point goal = {2, 0};
    cr_assert_eq(gb_estimator_create(&(gb_setup){place.grid, config, &allocator, .seed = 1},
                                     &estimator, NULL),
                 GB_OK);
    cr_assert_eq(gb_estimator_prepare_goal(estimator, goal), GB_OK);
    cr_expect_eq(gb_estimate(estimator, start, goal), 4 * place.grid->unit);
    cr_expect_eq(gb_estimator_take_bad_estimates(estimator).count, 0);
    cr_expect_eq(gb_estimate(estimator, start, start), 0);

    walk told = walk_without_path(GB_NO_PATH);
    told.bad_estimates = gb_estimator_take_bad_estimates(estimator);
    g_autofree char *reason = referee_explain(&told, 1, &(truth){.optimum = 4});
    cr_expect(strstr(reason, "asked for an estimate toward 0,0"), "%s", reason);
    gb_estimator_destroy(estimator);
    gb_config_destroy(config);
    world_close(&place);
}
