/* Tables under bytes_per_cell, and the vector code of landmarks. */
#include "../../algorithms/heuristics/embedding.h"
#include "support/world.h"

#include <string.h>

static const char *const names[] = {"landmarks", "fastmap", "compressed_landmarks"};

/* What a heuristic keeps whatever the map: its state, and the bounds of the goal. */
enum { FIXED_BYTES = 1200 };

typedef struct sums {
    double estimates, distances;
} sums;

/* Holds it to its promises toward one goal, in the grid's integers. */
static void check_goal(world *place, gb_estimator *estimator, gb_point goal, sums *total) {
    const gb_grid *grid = place->grid;
    g_autofree double *distances = g_new(double, grid->cell_count);
    referee_field(place->judge, goal, FIELD_TO_POINT, distances, NULL);
    gb_estimator_prepare_goal(estimator, goal);
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        gb_point from = gb_grid_point(grid, cell);
        gb_cost h = gb_estimate(estimator, from, goal);
        bool holds = gb_cost_in_steps(grid, h) <= distances[cell] + 1e-9;
        for (unsigned moves = gb_grid_moves(grid, cell);
             moves && (estimator->promises & GB_CONSISTENT);) {
            unsigned direction = gb_take_direction(&moves);
            gb_point to = gb_grid_point(grid, gb_grid_neighbour(grid, cell, direction));
            holds &= h <= gb_move_cost(grid, cell, direction) + gb_estimate(estimator, to, goal);
        }
        quickly_assert(holds, "%d,%d to %d,%d on %s", from.x, from.y, goal.x, goal.y,
                       world_text(place, NULL));
        if (isfinite(distances[cell])) {
            total->estimates += gb_cost_in_steps(grid, h);
            total->distances += distances[cell];
        }
    }
}

static double passable_cells(const gb_grid *grid) {
    double count = 0;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        count += gb_grid_passable(grid, gb_grid_point(grid, cell));
    }
    return count;
}

Test(budget, tables_keep_to_it_and_to_their_promises_and_gain_from_more) {
    static const double budgets[] = {3, 4.5, 16};
    for (size_t name = 0; name < G_N_ELEMENTS(names); name++) {
        sums totals[3] = {{0}};
        for (uint64_t round = 0; round < 90; round++) {
            gb_random random = {round / 3};
            world place;
            world_scatter(&place, &random, 61, 43, round / 3 % 3 ? "." : "..3");
            world_vary_movement(&place, &random);
            cr_assert(world_open(&place));
            g_autofree char *settings =
                g_strdup_printf("geometric=false bytes_per_cell=%g", budgets[round % 3]);
            gb_config *config = config_named(GB_HEURISTIC, names[name], settings);
            gb_allocator allocator = {0};
            gb_setup setup = {.grid = place.grid, .config = config, .allocator = &allocator};
            gb_estimator *estimator = NULL;
            gb_error error = {0};
            quickly_assert(gb_estimator_create(&setup, &estimator, &error) == GB_OK, "%s",
                           error.message);
            quickly_assert((double)allocator.live <=
                               budgets[round % 3] * passable_cells(place.grid) + FIXED_BYTES,
                           "%s %s takes %zu bytes", names[name], settings, allocator.live);
            gb_point goal = world_point(&place, &random);
            if (gb_grid_passable(place.grid, goal)) {
                check_goal(&place, estimator, goal, &totals[round % 3]);
            }
            gb_estimator_destroy(estimator);
            cr_assert_eq(allocator.live, 0);
            gb_config_destroy(config);
            world_close(&place);
        }
        cr_expect(totals[0].estimates > 0.4 * totals[0].distances &&
                      totals[1].estimates > totals[0].estimates &&
                      totals[2].estimates > totals[1].estimates,
                  "%s: %g, %g, %g of %g", names[name], totals[0].estimates, totals[1].estimates,
                  totals[2].estimates, totals[0].distances);
    }
}

static void assert_refused(bool changing, const char *name, const char *settings,
                           const char *reason) {
    g_autofree char *row = g_strnfill(200, '.');
    world place;
    world_draw(&place, row);
    if (changing) {
        world_allow_edits(&place);
    }
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_HEURISTIC, name, settings);
    gb_error error = {0};
    cr_assert_eq(gb_heuristic_accepts(config, place.grid, &error), GB_BAD_INPUT, "%s", settings);
    cr_assert_not_null(strstr(error.message, reason), "%s", error.message);
    gb_config_destroy(config);
    world_close(&place);
}

Test(budget, what_cannot_be_kept_is_refused) {
    for (size_t name = 0; name < G_N_ELEMENTS(names); name++) {
        assert_refused(false, names[name], "bytes_per_cell=2", "raise it");
        assert_refused(true, names[name], "bytes_per_cell=8", "cells change");
    }
    assert_refused(false, "landmarks", "bytes_per_cell=8 count=2", "one of the two");
    assert_refused(false, "fastmap", "bytes_per_cell=8 dimensions=2", "one of the two");
}

Test(landmarks, the_vector_code_gives_the_estimates_of_its_plain_twin) {
    gb_random random = {9};
    for (int round = 0; round < 40; round++) {
        world place;
        world_scatter(&place, &random, 23, 17, ".");
        cr_assert(world_open(&place));
        gb_config *config = config_named(GB_HEURISTIC, "landmarks",
                                         round % 2 ? "count=4 geometric=false" : "count=12");
        gb_allocator allocator = {0};
        gb_setup setup = {.grid = place.grid, .config = config, .allocator = &allocator};
        gb_estimator *twins[2];
        for (size_t i = 0; i < 2; i++) {
            cr_assert_eq(gb_estimator_create(&setup, &twins[i], NULL), GB_OK);
        }
        ((gb_embedding *)twins[1]->state)->uses_avx2 = false;
        gb_point goal = world_point(&place, &random);
        for (gb_cell cell = 0; cell < place.grid->cell_count; cell++) {
            gb_point from = gb_grid_point(place.grid, cell);
            quickly_assert(gb_estimate(twins[0], from, goal) == gb_estimate(twins[1], from, goal),
                           "%s", world_text(&place, config));
        }
        gb_estimator_destroy(twins[0]);
        gb_estimator_destroy(twins[1]);
        gb_config_destroy(config);
        world_close(&place);
    }
}
