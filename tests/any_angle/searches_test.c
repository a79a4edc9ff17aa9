/* The any-angle searches against worked lengths and the referee, and the referee against a search
 * that leaves nothing out. */
#include "../support/world.h"

#include <math.h>

TestSuite(searches, .timeout = 240);

static const struct {
    const char *name, *settings;
} searches[] = {
    {"anya", ""},     {"theta", ""}, {"lazy_theta", ""}, {"smoothed_astar", ""},
    {"dijkstra", ""}, {"astar", ""}, {"visibility", ""}, {"visibility", "labels=false"}};

/* Holds every search to its guarantee, to the referee's optimum, and to `expected` if it is known.
 */
static void ask_all(world *place, const gb_query *queries, size_t count, double expected) {
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        gb_config *config = config_named(GB_SEARCH, searches[i].name, searches[i].settings);
        gb_planner *planner;
        quickly_assert(gb_planner_create(config, place->grid, NULL, 1, &planner, NULL) == GB_OK,
                       "%s", world_text(place, config));
        for (const gb_query *query = queries; query < queries + count; query++) {
            double optimum;
            referee_optimum(place->judge, query->start, query->goal, &optimum, NULL);
            judgement judged = world_judge(place, config, query, gb_planner_find(planner, query));
            double cost = judged.answer.outcome == GB_SOLVED ? judged.answer.cost : INFINITY;
            bool optimal = gb_search_bound(config, place->grid) == 1;
            quickly_assert(judged.verdict == CHECK_OK && cost >= optimum - 1e-9 &&
                               (!optimal || cost <= optimum + 1e-7) &&
                               (isnan(expected) || fabs(optimum - expected) < 1e-6),
                           "%d,%d to %d,%d costs %f, the optimum %f: %s", query->start.x,
                           query->start.y, query->goal.x, query->goal.y, cost, optimum,
                           world_text(place, config));
        }
        gb_planner_destroy(planner);
        gb_config_destroy(config);
    }
}

Test(searches, known_faults_are_avoided_in_both_directions) {
    static const struct {
        const char *rows;
        gb_point start, goal;
        double length;
    } cases[] = {{"..../....", {0, 0}, {3, 1}, 3.162278},
                 {".@./...", {0, 0}, {2, 0}, 3.414214},
                 {".@./.@./...", {0, 1}, {2, 1}, 3.414214},
                 {"..../.@../..@./....", {1, 3}, {3, 1}, 4},
                 {"..../.@../..@./....", {1, 2}, {2, 1}, 2},
                 {"..../..@./.@../....", {2, 2}, {1, 1}, 4},
                 {".../@@./...", {0, 0}, {0, 2}, 5.236068},
                 {"333/@@3/333", {0, 0}, {0, 2}, 15.708204},
                 {"...", {1, 0}, {1, 0}, 0}};
    /* Of all rotations and mirrors, only this one leaves each end at its cell's top left. */
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        world place;
        world_draw(&place, cases[i / 2].rows);
        gb_point start = cases[i / 2].start;
        gb_point goal = cases[i / 2].goal;
        gb_terrain drawn = place.terrain;
        if (i % 2) {
            place.terrain.width = drawn.height;
            place.terrain.height = drawn.width;
            for (int32_t cell = 0; cell < drawn.width * drawn.height; cell++) {
                place.terrain.letters[cell] =
                    (uint8_t)cases[i / 2]
                        .rows[cell % drawn.height * (drawn.width + 1) + cell / drawn.height];
            }
            start = (gb_point){start.y, start.x};
            goal = (gb_point){goal.y, goal.x};
        }
        place.movement.connectivity = GB_ANY_ANGLE;
        cr_assert(world_open(&place));
        const gb_query queries[] = {gb_query_between(start, goal), gb_query_between(goal, start)};
        ask_all(&place, queries, 2, cases[i / 2].length);
        world_close(&place);
    }
}

/* From none to 40% of the cells are blocked. */
static void open_random(world *place, gb_random *random, int32_t width, int32_t height) {
    world_scatter(place, random, width, height, ".");
    double density = 0.4 * gb_random_fraction(random);
    for (int32_t cell = 0; width % 4 != 0 && cell < width * height; cell++) {
        place->terrain.letters[cell] = gb_random_fraction(random) < density ? '@' : '.';
    }
    place->movement.connectivity = GB_ANY_ANGLE;
    quickly_assert(world_open(place), "refused");
}

Test(searches, all_keep_their_guarantees_on_4000_random_grids) {
    for (uint64_t seed = 0; seed < 4000; seed++) {
        gb_random random = {seed};
        world place;
        int32_t width = 1 + (int32_t)gb_random_below(&random, seed % 50 ? 18 : 140);
        open_random(&place, &random, width, 1 + (int32_t)gb_random_below(&random, 18));
        gb_query queries[5];
        for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
            gb_point start = world_point(&place, &random);
            queries[i] = gb_query_between(start, world_point(&place, &random));
        }
        ask_all(&place, queries, G_N_ELEMENTS(queries), NAN);
        world_close(&place);
    }
}

enum { SIDE = 7, CELLS = SIDE * SIDE };

/* Bellman-Ford over every corner at which the grid of corners has a move, convex or not. */
static void measure_from(const world *place, gb_cell start, double *distances) {
    gb_allocator allocator = {0};
    gb_sight *sight = gb_sight_create(place->grid, &allocator);
    for (gb_cell cell = 0; cell < CELLS; cell++) {
        distances[cell] = cell == start ? 0 : INFINITY;
    }
    for (bool improved = true; improved;) {
        improved = false;
        for (gb_cell pair = 0; pair < CELLS * CELLS; pair++) {
            gb_point from = gb_grid_point(place->grid, pair / CELLS);
            gb_point to = gb_grid_point(place->grid, pair % CELLS);
            double through = distances[pair / CELLS] + hypot(to.x - from.x, to.y - from.y);
            if (through < distances[pair % CELLS] && gb_grid_moves(place->grid, pair % CELLS) &&
                gb_line_of_sight(sight, from, to)) {
                distances[pair % CELLS] = through;
                improved = true;
            }
        }
    }
    gb_sight_destroy(sight);
}

Test(searches, the_referee_misses_no_shorter_path) {
    for (uint64_t seed = 0; seed < 400; seed++) {
        gb_random random = {seed};
        world place;
        open_random(&place, &random, SIDE, SIDE);
        gb_point start = world_point(&place, &random);
        double distances[CELLS];
        measure_from(&place, gb_grid_cell(place.grid, start), distances);
        for (gb_cell cell = 0; cell < CELLS && gb_grid_passable(place.grid, start); cell++) {
            gb_point goal = gb_grid_point(place.grid, cell);
            double optimum;
            referee_optimum(place.judge, start, goal, &optimum, NULL);
            quickly_assert(!gb_grid_passable(place.grid, goal) || optimum == distances[cell] ||
                               fabs(optimum - distances[cell]) < 1e-9,
                           "%d,%d to %d,%d: %s", start.x, start.y, goal.x, goal.y,
                           world_text(&place, NULL));
        }
        world_close(&place);
    }
}
