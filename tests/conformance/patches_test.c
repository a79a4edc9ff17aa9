/* Ground in patches, as on a costmap. Only there does `jpsw` jump far and `hpa` choose among many
 * entrances: the other random grids are smaller, and give each cell a cost of its own. */
#include "../support/world.h"

#include <string.h>

TestSuite(patches, .timeout = 240);

static void lay_patches(world *place, gb_random *random) {
    gb_terrain *terrain = &place->terrain;
    for (uint64_t patches = gb_random_below(random, 12); patches > 0; patches--) {
        gb_point centre = world_point(place, random);
        int32_t radius = (int32_t)gb_random_below(random, 10);
        bool is_round = gb_random_below(random, 2);
        char letter = place->letters[gb_random_below(random, strlen(place->letters))];
        for (int32_t cell = 0; cell < terrain->width * terrain->height; cell++) {
            int32_t dx = ABS(cell % terrain->width - centre.x);
            int32_t dy = ABS(cell / terrain->width - centre.y);
            if (is_round ? dx * dx + dy * dy <= radius * radius : MAX(dx, dy) <= radius) {
                terrain->letters[cell] = (uint8_t)letter;
            }
        }
    }
}

static void open_patches(world *place, gb_random *random) {
    int32_t width = 10 + (int32_t)gb_random_below(random, 30);
    world_scatter(place, random, width, 10 + (int32_t)gb_random_below(random, 30), "2");
    place->letters = ".2239";
    lay_patches(place, random);
    if (gb_random_below(random, 2)) {
        world_vary_movement(place, random);
    }
    place->cost_model =
        config_named(GB_COST_MODEL, gb_random_below(random, 2) ? "mean" : "enter", "");
    world_allow_edits(place);
    quickly_assert(world_open(place), "the grid was refused");
}

static gb_planner *planner_for(const world *place, const gb_config *config) {
    gb_planner *planner = NULL;
    gb_error error;
    quickly_assert(gb_planner_create(config, place->grid, NULL, 1, &planner, &error) == GB_OK, "%s",
                   error.message);
    return planner;
}

static bool same_answer(const gb_result *a, const gb_result *b) {
    return a->outcome == b->outcome && a->cost == b->cost && a->path.count == b->path.count &&
           memcmp(&a->counters, &b->counters, sizeof a->counters) == 0 &&
           (a->path.count == 0 ||
            memcmp(a->path.points, b->path.points, a->path.count * sizeof(gb_point)) == 0);
}

/* Holds a repaired planner to the referee, and to one that was prepared anew. */
static void edit_and_compare(world *place, const gb_config *config, gb_random *random) {
    gb_planner *repaired = planner_for(place, config);
    for (int round = 0; round < 3; round++) {
        gb_cell cells[12];
        size_t count = world_edit(place, random, cells, G_N_ELEMENTS(cells));
        quickly_assert(gb_planner_update(repaired, cells, count, NULL) == GB_OK, "no update");
        gb_planner *fresh = planner_for(place, config);
        for (int i = 0; i < 6; i++) {
            gb_point start = world_point(place, random);
            gb_query query = gb_query_between(start, world_point(place, random));
            const gb_result *result = gb_planner_find(repaired, &query);
            quickly_assert(world_judge(place, config, &query, result).verdict == CHECK_OK &&
                               same_answer(result, gb_planner_find(fresh, &query)),
                           "from %d,%d to %d,%d: %s", start.x, start.y, query.goal.x, query.goal.y,
                           world_text(place, config));
        }
        gb_planner_destroy(fresh);
    }
    gb_planner_destroy(repaired);
}

static void try_worlds(const char *search, const char *settings, uint64_t worlds) {
    gb_config *config = config_named(GB_SEARCH, search, settings);
    uint64_t accepted = 0;
    for (uint64_t seed = 0; seed < worlds; seed++) {
        gb_random random = {gb_seed_derive(0, settings, seed)};
        world place;
        open_patches(&place, &random);
        if (gb_search_accepts(config, place.grid, NULL) == GB_OK) {
            edit_and_compare(&place, config, &random);
            accepted++;
        }
        world_close(&place);
    }
    gb_config_destroy(config);
    cr_expect_gt(accepted, worlds / 2);
}

Test(patches, jpsw_is_optimal_and_as_good_as_new_after_changes) {
    try_worlds("jpsw", "", 400);
    try_worlds("jpsw", "heuristic=zero", 100);
}

Test(patches, hpa_misses_no_path_and_is_as_good_as_new_after_changes) {
    try_worlds("hpa", "", 50);
    try_worlds("hpa", "cluster=2", 50);
    try_worlds("hpa", "cluster=5", 100);
    try_worlds("hpa", "cluster=8 smooth=false", 50);
}

/* The referee holds `hpa` to no cost, so this is what notices a poor choice of entrances. */
Test(patches, hpa_is_near_the_optimum_and_smoothing_only_helps) {
    gb_config *smooth = config_named(GB_SEARCH, "hpa", "cluster=8");
    gb_config *rough = config_named(GB_SEARCH, "hpa", "cluster=8 smooth=false");
    double optima = 0;
    double smooth_costs = 0;
    double rough_costs = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        gb_random random = {seed};
        world place;
        open_patches(&place, &random);
        gb_planner *planners[] = {planner_for(&place, smooth), planner_for(&place, rough)};
        for (int i = 0; i < 10; i++) {
            gb_point start = world_point(&place, &random);
            gb_query query = gb_query_between(start, world_point(&place, &random));
            const gb_result *result = gb_planner_find(planners[0], &query);
            gb_cost unsmoothed = gb_planner_find(planners[1], &query)->cost;
            quickly_assert(result->cost <= unsmoothed, "%s", world_text(&place, smooth));
            if (result->outcome == GB_SOLVED) {
                optima += world_judge(&place, smooth, &query, result).settled.optimum;
                smooth_costs += gb_cost_in_steps(place.grid, result->cost);
                rough_costs += gb_cost_in_steps(place.grid, unsmoothed);
            }
        }
        gb_planner_destroy(planners[0]);
        gb_planner_destroy(planners[1]);
        world_close(&place);
    }
    gb_config_destroy(smooth);
    gb_config_destroy(rough);
    cr_expect_lt(smooth_costs, 1.03 * optima);
    cr_expect_lt(smooth_costs, rough_costs);
    cr_expect_lt(rough_costs, 1.1 * optima);
}

Test(patches, a_search_that_refuses_weights_names_a_relative_that_takes_them) {
    static const struct {
        const char *search;
        int connectivity;
        const char *advice;
    } cases[] = {{"jps", 8, "weighted terrain; use jpsw here"},
                 {"jps_plus", 8, "use jpsw here"},
                 {"subgoal", 8, "use hub_labels here"},
                 {"jps", 4, "use another search here"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        world place;
        world_draw(&place, ".9.");
        place.movement.connectivity = cases[i].connectivity;
        cr_assert(world_open(&place));
        gb_config *config = config_named(GB_SEARCH, cases[i].search, "");
        gb_error error;
        cr_assert_eq(gb_search_accepts(config, place.grid, &error), GB_BAD_INPUT);
        cr_expect(g_str_has_suffix(error.message, cases[i].advice), "%s", error.message);
        gb_config_destroy(config);
        world_close(&place);
    }
}
