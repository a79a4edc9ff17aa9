/* A search with a ranking keeps its bound, whatever the ranking. */
#include "../support/world.h"

#include <math.h>

TestSuite(rankings, .timeout = 240);

static double at_random(void *state, gb_point from, gb_point to) {
    const gb_grid *grid = ((const gb_setup *)state)->grid;
    gb_random coin = {(uint64_t)gb_grid_cell(grid, from) << 32U | gb_grid_cell(grid, to)};
    return ((double)gb_random_below(&coin, 2001) - 1000) * 1e30;
}

static double farthest_first(void *state, gb_point from, gb_point to) {
    (void)state;
    return -hypot(from.x - to.x, from.y - to.y);
}

/* It lures a search over dear ground, and takes the goal as soon as it may. */
static double dearest_first(void *state, gb_point from, gb_point to) {
    const gb_terrain *terrain = ((const gb_setup *)state)->grid->terrain;
    return from.x == to.x && from.y == to.y ? -100 : -gb_terrain_cost(terrain, from.x, from.y);
}

/* Its values differ by less than any two costs can. */
static double faintly_upward(void *state, gb_point from, gb_point to) {
    (void)state;
    return 1e-20 * (from.y + abs(to.x - from.x) * 0.5);
}

static const gb_heuristic rankings[] = {
    {.info = GB_HEURISTIC_INFO("at_random", "", NULL), .estimate = at_random},
    {.info = GB_HEURISTIC_INFO("farthest_first", "", NULL), .estimate = farthest_first},
    {.info = GB_HEURISTIC_INFO("dearest_first", "", NULL), .estimate = dearest_first},
};

typedef struct answer {
    double cost, optimum;
    int64_t expanded;
} answer;

/* The referee holds the search to its bound. It takes `config`. */
static answer ask(world *place, gb_config *config, gb_point start, gb_point goal) {
    gb_planner *planner = NULL;
    quickly_assert(gb_planner_create(config, place->grid, NULL, 1, &planner, NULL) == GB_OK &&
                       isfinite(gb_search_bound(config, place->grid)),
                   "%s", world_text(place, config));
    gb_query query = gb_query_between(start, goal);
    const gb_result *result = gb_planner_find(planner, &query);
    judgement judged = world_judge(place, config, &query, result);
    quickly_assert(result->outcome <= GB_BLOCKED_ENDPOINT && result->bad_estimates.count == 0 &&
                       result->bad_estimates.negative == 0,
                   "%s", world_text(place, config));
    answer given = {gb_cost_in_steps(place->grid, result->cost), judged.settled.optimum,
                    result->counters.expanded};
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    return given;
}

static void open_world(world *place, gb_random *random) {
    world_scatter(place, random, 12, 9, gb_random_below(random, 2) ? "." : "...23");
    world_vary_movement(place, random);
    quickly_assert(world_open(place), "the grid was refused");
}

static void try_rankings(const gb_descriptor *search, const gb_option *option) {
    static const char *const weights[] = {"weight=1", "weight=1.1", "weight=1.25", "weight=2"};
    int longer = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        gb_random random = {seed};
        world place;
        open_world(&place, &random);
        gb_config *config = config_named(GB_SEARCH, search->name, weights[seed % 4]);
        gb_config_set_heuristic(config, option->name, gb_config_create(&rankings[seed % 3].info),
                                NULL);
        gb_point start = world_point(&place, &random);
        answer given = ask(&place, config, start, world_point(&place, &random));
        longer += given.cost > given.optimum + 1e-6;
        world_close(&place);
    }
    cr_expect_gt(longer, 200, "the rankings misled %s only %d times", search->name, longer);
}

Test(rankings, random_and_adverse_ones_break_no_bound) {
    int tried = 0;
    for (size_t i = 0; i < gb_registry_count(builtin_registry()); i++) {
        const gb_descriptor *search = gb_registry_at(builtin_registry(), i);
        for (const gb_option *option = search->options; option && option->name; option++) {
            if (option->role == GB_ROLE_RANKING) {
                try_rankings(search, option);
                tried++;
            }
        }
    }
    cr_assert_gt(tried, 0);
}

Test(rankings, focal_search_avoids_the_faults_of_others) {
    static const struct {
        const char *rows, *settings;
        int connectivity;
        gb_point start, goal;
        double least, most;
    } cases[] = {
        /* The focal list is not refilled when the least f rises. */
        {".../.@.", "weight=1.5", 4, {2, 1}, {0, 1}, 4, 6},
        /* An improved open node is not let in. */
        {".../..3", "weight=1.25", 8, {0, 0}, {2, 1}, 4.414213, 5.517767},
        /* The bound is taken from the last expansion. */
        {"2../.@./.32", "weight=1.25", 4, {0, 1}, {2, 1}, 5, 6.25},
        /* No node is reopened, which gives 14. */
        {"@....@/..@3../.3.@3./2@@3..", "weight=1.25", 4, {5, 3}, {0, 2}, 10, 12.5},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        world place;
        world_draw(&place, cases[i].rows);
        place.movement.connectivity = cases[i].connectivity;
        cr_assert(world_open(&place));
        answer given = ask(&place, config_named(GB_SEARCH, "focal", cases[i].settings),
                           cases[i].start, cases[i].goal);
        cr_expect(given.cost >= cases[i].least && given.cost <= cases[i].most, "case %zu: %f", i,
                  given.cost);
        world_close(&place);
    }
}

Test(rankings, focal_search_with_a_weight_of_1_is_astar) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        gb_random random = {seed};
        world place;
        open_world(&place, &random);
        gb_point start = world_point(&place, &random);
        gb_point goal = world_point(&place, &random);
        answer own = ask(&place, config_named(GB_SEARCH, "focal", "weight=1"), start, goal);
        answer plain =
            ask(&place, config_named(GB_SEARCH, "astar", "tie_break=high_g"), start, goal);
        quickly_assert(own.expanded == plain.expanded, "seed %d", (int)seed);
        world_close(&place);
    }
}

Test(rankings, the_faintest_difference_decides) {
    static const gb_heuristic faint = {.info = GB_HEURISTIC_INFO("faint", "", NULL),
                                       .estimate = faintly_upward};
    world place;
    world_draw(&place, "...../.@@@./.....");
    place.movement.connectivity = 4;
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_SEARCH, "focal", "weight=2");
    gb_config_set_heuristic(config, "rank", gb_config_create(&faint.info), NULL);
    cr_assert_eq(ask(&place, config, (gb_point){0, 2}, (gb_point){4, 2}).cost, 8);
    world_close(&place);
}
