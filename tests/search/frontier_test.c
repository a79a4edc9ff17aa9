/* Searches as a plugin's author would write them on the public frontier. */
#include "../support/world.h"

#include <math.h>
#include <string.h>

TestSuite(frontier, .timeout = 120);

/* The shipped template itself, with its descriptor at hand. */
#undef GB_PLUGIN
#define GB_PLUGIN(info) static const gb_descriptor *const template_search = (info)
#include "../../scenarios/templates/my_search.c" // NOLINT(bugprone-suspicious-include)

static void open_any_world(world *place, gb_random *random) {
    world_scatter(place, random, 3 + (int32_t)gb_random_below(random, 25),
                  3 + (int32_t)gb_random_below(random, 25),
                  gb_random_below(random, 2) ? "." : "..r39");
    world_vary_movement(place, random);
    quickly_assert(world_open(place), "the grid was refused");
}

static gb_planner *planner_of(const world *place, const gb_config *config) {
    gb_planner *planner = NULL;
    gb_error error;
    quickly_assert(gb_planner_create(config, place->grid, NULL, 1, &planner, &error) == GB_OK, "%s",
                   error.message);
    return planner;
}

static gb_query any_query(const world *place, gb_random *random) {
    gb_point start = world_point(place, random);
    return gb_query_between(start, world_point(place, random));
}

Test(frontier, the_template_does_just_what_astar_does) {
    static const char *const heuristics[] = {"", "heuristic=zero", "heuristic=perfect",
                                             "heuristic=manhattan"};
    for (uint64_t seed = 0; seed < 400; seed++) {
        gb_random random = {seed};
        world place;
        open_any_world(&place, &random);
        gb_config *configs[] = {gb_config_create(template_search),
                                config_named(GB_SEARCH, "astar", heuristics[seed % 4])};
        config_apply(configs[0], heuristics[seed % 4]);
        gb_planner *planners[] = {planner_of(&place, configs[0]), planner_of(&place, configs[1])};
        for (int i = 0; i < 4; i++) {
            gb_query query = any_query(&place, &random);
            query.max_expansions = i == 1 ? 5 : INT64_MAX;
            const gb_result *own = gb_planner_find(planners[0], &query);
            const gb_result *twin = gb_planner_find(planners[1], &query);
            world_judge(&place, configs[0], &query, own);
            quickly_assert(own->outcome == twin->outcome && own->cost == twin->cost &&
                               memcmp(&own->counters, &twin->counters,
                                      offsetof(gb_counters, memory_bytes)) == 0,
                           "%s", world_text(&place, configs[0]));
        }
        for (int i = 0; i < 2; i++) {
            gb_planner_destroy(planners[i]);
            gb_config_destroy(configs[i]);
        }
        world_close(&place);
    }
}

/* Dijkstra from both ends, in turn, until the two least g add up to the best path's cost. */
typedef struct two_ends {
    const gb_setup *setup;
    gb_frontier *sides[2];
    int side;
    gb_cost best;
    gb_cell meeting;
} two_ends;

static gb_cost by_g(void *state, gb_cell cell, gb_cost g, gb_cost h) {
    (void)h;
    two_ends *self = state;
    gb_cost through = g + gb_frontier_g(self->sides[!self->side], cell);
    if (through < self->best) {
        self->best = through;
        self->meeting = cell;
    }
    return g;
}

static gb_outcome find_from_both(void *state, const gb_query *query, gb_result *result) {
    two_ends *self = state;
    const gb_frontier_node *first[2];
    self->best = GB_COST_INFINITE;
    self->meeting = gb_grid_cell(self->setup->grid, query->goal);
    for (self->side = 0; self->side < 2; self->side++) {
        first[self->side] = gb_frontier_start(self->sides[self->side], query, result, by_g, self);
    }
    for (self->side = 0; first[0] && first[1] && first[0]->g + first[1]->g < self->best;
         self->side = !self->side) {
        first[self->side] = gb_frontier_expand(self->sides[self->side]);
    }
    gb_outcome forward = gb_frontier_finish(self->sides[0], self->meeting);
    gb_outcome backward = gb_frontier_finish(self->sides[1], self->meeting);
    return backward == GB_SOLVED ? forward : backward;
}

static void destroy_both(void *state) {
    two_ends *self = state;
    gb_frontier_destroy(self->sides[0]);
    gb_frontier_destroy(self->sides[1]);
    g_free(self);
}

static gb_status create_both(const gb_setup *setup, void **state, gb_error *error) {
    two_ends *self = *state = g_new0(two_ends, 1);
    self->setup = setup;
    gb_status status = gb_frontier_create(setup, 0, &self->sides[0], error);
    if (status == GB_OK) {
        status = gb_frontier_create(setup, GB_FRONTIER_BACKWARD, &self->sides[1], error);
    }
    if (status != GB_OK) {
        destroy_both(self);
    }
    return status;
}

static const gb_search from_both = {
    .info = GB_SEARCH_INFO("from_both", "bidirectional Dijkstra", options),
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ALL,
    .find = find_from_both,
    .create = create_both,
    .destroy = destroy_both,
};

Test(frontier, two_frontiers_make_one_path_and_share_the_limit) {
    gb_config *config = gb_config_create(&from_both.info);
    for (uint64_t seed = 0; seed < 300; seed++) {
        gb_random random = {seed};
        world place;
        open_any_world(&place, &random);
        gb_planner *planner = planner_of(&place, config);
        gb_query query = any_query(&place, &random);
        const gb_result *result = gb_planner_find(planner, &query);
        quickly_assert(world_judge(&place, config, &query, result).verdict == CHECK_OK, "%s",
                       world_text(&place, config));
        if (result->counters.expanded > 1) {
            query.max_expansions = result->counters.expanded - 1;
            result = gb_planner_find(planner, &query);
            quickly_assert(result->outcome == GB_EXPANSION_LIMIT && result->path.count == 0 &&
                               result->counters.expanded == query.max_expansions,
                           "%s", world_text(&place, config));
        }
        gb_planner_destroy(planner);
        world_close(&place);
    }
    gb_config_destroy(config);
}

Test(frontier, a_backward_frontier_refuses_a_heuristic_that_works_per_goal) {
    world place;
    world_draw(&place, "...");
    cr_assert(world_open(&place));
    gb_config *config = gb_config_create(&from_both.info);
    config_apply(config, "heuristic=perfect");
    gb_planner *planner = NULL;
    gb_error error;
    cr_expect_eq(gb_planner_create(config, place.grid, NULL, 1, &planner, &error), GB_BAD_INPUT);
    cr_expect(strstr(error.message, "toward the start"), "%s", error.message);
    gb_config_destroy(config);
    world_close(&place);
}

/* The highest g first, and never cell 7. */
static gb_cost deepest(void *user, gb_cell cell, gb_cost g, gb_cost h) {
    (void)user;
    (void)h;
    return cell == 7 ? GB_COST_INFINITE : -g;
}

Test(frontier, a_priority_may_be_negative_or_discard_a_way) {
    world place;
    world_draw(&place, ".........");
    cr_assert(world_open(&place));
    gb_allocator allocator = {0};
    gb_frontier *frontier = NULL;
    gb_setup setup = {.grid = place.grid, .allocator = &allocator};
    cr_assert_eq(gb_frontier_create(&setup, 1U << 20U, &frontier, NULL), GB_BAD_INPUT);
    cr_assert_eq(gb_frontier_create(&setup, 0, &frontier, NULL), GB_OK);
    gb_query query = gb_query_between((gb_point){3, 0}, (gb_point){8, 0});
    gb_result result = {.counters = gb_counters_unknown(), .path.allocator = &allocator};
    g_autoptr(GString) order = g_string_new(NULL);
    for (const gb_frontier_node *first =
             gb_frontier_start(frontier, &query, &result, deepest, NULL);
         first; first = gb_frontier_expand(frontier)) {
        cr_expect_eq(first->priority, -first->g);
        g_string_append_printf(order, "%u", first->cell);
    }
    cr_expect_str_eq(order->str, "3210456");
    cr_expect_eq(gb_frontier_g(frontier, 6), 3 * place.grid->unit);
    cr_expect_eq(gb_frontier_finish(frontier, 8), GB_NO_PATH);
    gb_frontier_destroy(frontier);
    cr_expect_eq(allocator.live, 0);
    world_close(&place);
}
