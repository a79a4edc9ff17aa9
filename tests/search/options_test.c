/* The options that papers ask of the best-first searches: direction, count_necessary, priority. */
#include "../../algorithms/search/best_first/convex_priority.h"
#include "support/world.h"

#include <string.h>

typedef struct reply {
    gb_outcome outcome;
    double cost;
    gb_counters counters;
    int64_t necessary;
} reply;

/* The referee has checked it. */
static reply ask(world *place, const char *name, const char *settings, gb_query query) {
    gb_config *config = config_named(GB_SEARCH, name, settings);
    gb_planner *planner = NULL;
    gb_error error = {0};
    quickly_assert(gb_planner_create(config, place->grid, NULL, 1, &planner, &error) == GB_OK, "%s",
                   error.message);
    const gb_result *result = gb_planner_find(planner, &query);
    world_judge(place, config, &query, result);
    quickly_assert(result->bad_estimates.count == 0, "%s", world_text(place, config));
    reply got = {result->outcome, gb_cost_in_steps(place->grid, result->cost), result->counters,
                 gb_planner_counters(planner)[0]};
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    return got;
}

static gb_query along_the_top(int32_t from, int32_t to) {
    return gb_query_between((gb_point){from, 0}, (gb_point){to, 0});
}

static void open_drawn(world *place, const char *rows) {
    world_draw(place, rows);
    cr_assert(world_open(place));
}

static void assert_refused(const char *rows, const char *settings, const char *reason) {
    world place;
    open_drawn(&place, rows);
    gb_config *config = config_named(GB_SEARCH, "astar", settings);
    gb_error error = {0};
    cr_assert_eq(gb_search_accepts(config, place.grid, &error), GB_BAD_INPUT, "%s", settings);
    cr_assert_not_null(strstr(error.message, reason), "%s", error.message);
    gb_config_destroy(config);
    world_close(&place);
}

Test(backward, it_pays_for_the_cells_that_the_path_enters) {
    world place;
    open_drawn(&place, "5.3");
    cr_assert_eq(ask(&place, "astar", "direction=backward", along_the_top(0, 2)).cost, 4);
    cr_assert_eq(ask(&place, "dijkstra", "direction=backward", along_the_top(2, 0)).cost, 6);
    world_close(&place);
}

Test(backward, it_expands_the_cells_around_the_goal) {
    world place;
    open_drawn(&place, ".......");
    cr_assert_eq(ask(&place, "dijkstra", "", along_the_top(0, 3)).counters.expanded, 3);
    cr_assert_geq(
        ask(&place, "dijkstra", "direction=backward", along_the_top(0, 3)).counters.expanded, 5);
    world_close(&place);
}

Test(backward, a_heuristic_that_works_per_goal_is_prepared_for_the_start) {
    world place;
    open_drawn(&place, "..@../..@../.....");
    reply got = ask(&place, "astar", "direction=backward heuristic=perfect tie_break=high_g",
                    along_the_top(1, 3));
    cr_assert(got.cost == 6 && got.counters.expanded == 6);
    world_close(&place);
    assert_refused("5.3", "direction=backward heuristic=perfect", "only toward the goal");
}

/* The cells whose g + h is below the optimum, by the referee's distances. */
static int64_t cells_below(world *place, gb_query query, bool backward, bool estimates) {
    const gb_grid *grid = place->grid;
    gb_point source = backward ? query.goal : query.start;
    gb_point target = backward ? query.start : query.goal;
    g_autofree double *g = g_new(double, grid->cell_count);
    referee_field(place->judge, source, backward ? FIELD_TO_POINT : FIELD_FROM_POINT, g, NULL);
    gb_formula formula = estimates ? gb_default_heuristic(grid)->formula(grid) : (gb_formula){0};
    int64_t count = 0;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        gb_cost h = gb_formula_at(formula, gb_grid_point(grid, cell), target);
        count += g[cell] + gb_cost_in_steps(grid, h) < g[gb_grid_cell(grid, target)] - 1e-6;
    }
    return count;
}

Test(necessary, it_is_the_cells_below_the_optimum_whatever_the_tie_rule) {
    static const char *const ties[] = {"lifo", "fifo", "high_g", "low_g"};
    gb_random random = {7};
    int with_ties = 0;
    for (int round = 0; round < 800; round++) {
        world place;
        world_scatter(&place, &random, 16, 12, round % 3 ? "." : "..25r");
        world_vary_movement(&place, &random);
        quickly_assert(world_open(&place), "no grid");
        gb_point start = world_point(&place, &random);
        gb_query query = gb_query_between(start, world_point(&place, &random));
        bool backward = round & 4;
        bool estimates = round & 8;
        g_autofree char *settings =
            g_strdup_printf("count_necessary=true tie_break=%s direction=%s", ties[round % 4],
                            backward ? "backward" : "forward");
        reply got = ask(&place, estimates ? "astar" : "dijkstra", settings, query);
        if (got.outcome != GB_BLOCKED_ENDPOINT) {
            quickly_assert(got.necessary == cells_below(&place, query, backward, estimates),
                           "round %d: %s", round, world_text(&place, NULL));
            with_ties += got.necessary < got.counters.expanded;
        }
        world_close(&place);
    }
    cr_assert_gt(with_ties, 200);
}

Test(necessary, it_is_unknown_at_a_limit_and_refused_without_a_lower_bound) {
    world place;
    open_drawn(&place, ".......");
    gb_query query = along_the_top(0, 6);
    cr_assert_eq(ask(&place, "dijkstra", "", query).necessary, -1);
    query.max_expansions = 2;
    cr_assert_eq(ask(&place, "dijkstra", "count_necessary=true", query).necessary, -1);
    world_close(&place);
    assert_refused("../..", "count_necessary=true heuristic=manhattan", "lower bound");
}

Test(priority, keys_worked_on_paper) {
    gb_fraction two = {2, 1};
    cr_assert_eq(gb_pwxd_key(two, 4, 10), 56);
    cr_assert_eq(gb_pwxd_key(two, 12, 10), 84);
    cr_assert_eq(gb_pwxu_key(two, 12, 10), 56);
    cr_assert_eq(gb_pwxu_key(two, 13, 10), 57); /* 4 x (13 / 3 + 10) */
    cr_assert_eq(gb_pwxu_key(two, 32, 10), 84);
    cr_assert_eq(gb_pwxu_key((gb_fraction){3, 2}, 6, 10), 78);
    cr_assert_eq(gb_xdp_key(two, 0, 10), 40);
    cr_assert_eq(gb_xdp_key(two, 20, 0), 40);
    cr_assert_eq(gb_xdp_key(two, 10, 10), 68); /* 40 + sqrt(800) */
    cr_assert_eq(gb_xup_key(two, 0, 10), 40);
    cr_assert_eq(gb_xup_key(two, 20, 0), 40);
    cr_assert_eq(gb_xup_key(two, 10, 10), 54); /* 20 + sqrt(1200) */
}

Test(priority, the_root_is_exact_on_both_sides_of_a_square_of_any_size) {
    gb_random random = {11};
    for (int i = 0; i < 20000; i++) {
        /* a^2 + (n - a)(n + a) is n^2. */
        gb_cost n = 2 + (gb_cost)(gb_random_next(&random) >> (3 + gb_random_below(&random, 58)));
        gb_cost a = (gb_cost)gb_random_below(&random, (uint64_t)n);
        quickly_assert(gb_root_of_sum(a, n - a, n + a) == n &&
                           gb_root_of_sum(a, n - a, n + a - 1) == n - 1 &&
                           gb_root_of_sum(0, n - 1, n + 1) == n - 1 && gb_root_of_sum(n, 2, n) == n,
                       "%" G_GINT64_FORMAT, n);
    }
}

Test(priority, each_keeps_the_bound_without_reopening_and_has_an_order_of_its_own) {
    static const char *const priorities[] = {"linear", "xdp", "xup", "pwxd", "pwxu"};
    static const char *const weights[] = {"1.1", "1.5", "3", "1.234567"};
    gb_random random = {5};
    int all_differ = 0;
    for (int round = 0; round < 300; round++) {
        world place;
        world_scatter(&place, &random, 30, 30, round % 3 ? "." : "..25");
        world_vary_movement(&place, &random);
        quickly_assert(world_open(&place), "no grid");
        gb_grid_definition roomy = {&place.terrain, place.movement, .headroom = 5e6};
        gb_grid_destroy(place.grid);
        quickly_assert(gb_grid_create(&roomy, &place.grid, NULL) == GB_OK, "no grid");
        gb_point start = world_point(&place, &random);
        gb_query query = gb_query_between(start, world_point(&place, &random));
        int64_t expanded[G_N_ELEMENTS(priorities)];
        bool differ = true;
        for (size_t i = 0; i < G_N_ELEMENTS(priorities); i++) {
            g_autofree char *settings =
                g_strdup_printf("priority=%s weight=%s", priorities[i], weights[round % 4]);
            gb_counters counters = ask(&place, "wastar", settings, query).counters;
            quickly_assert(counters.reopened == 0, "%s", settings);
            expanded[i] = counters.expanded;
            for (size_t j = 0; j < i; j++) {
                differ = differ && expanded[j] != expanded[i];
            }
        }
        all_differ += differ;
        world_close(&place);
    }
    cr_assert_gt(all_differ, 30);
}
