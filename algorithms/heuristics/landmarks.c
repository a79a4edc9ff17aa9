/* The differential heuristic. For any landmark L, the triangle inequality gives
 * d(a, b) >= d(L, b) - d(L, a) and d(a, b) >= d(a, L) - d(b, L); the estimate is the largest of
 * these. It is consistent. Goldberg and Harrelson, "Computing the Shortest Path: A* Search Meets
 * Graph Theory", 2005; Sturtevant et al., "Memory-Based Heuristics for Explicit State Spaces",
 * 2009.
 *
 * A landmark has a column for d(L, cell). Where costs differ by direction it has a second one for
 * -d(cell, L); elsewhere that would be the first one negated. */
#include "embedding.h"
#include "pivots.h"

enum { PLACE_FARTHEST, PLACE_RANDOM };

static const gb_option options[] = {
    {"count", GB_OPTION_INTEGER, "landmarks in each connected region", "8", .minimum = 1,
     .maximum = 1024},
    {"placement", GB_OPTION_CHOICE, "each as far as possible from the earlier ones, or anywhere",
     "farthest", .choices = "farthest|random"},
    GB_GEOMETRIC_OPTION,
    {0},
};

static gb_cost estimate(void *state, gb_point from, gb_point to) {
    const gb_embedding *table = state;
    const gb_cost *here = gb_embedding_visit(table, from);
    const gb_cost *there = gb_embedding_row(table, gb_grid_cell(table->grid, to));
    gb_cost highest = gb_formula_at(table->geometric, from, to);
    gb_cost lowest = 0;
    for (size_t column = 0; column < table->columns; column++) {
        gb_cost difference = there[column] - here[column];
        highest = difference > highest ? difference : highest;
        lowest = difference < lowest ? difference : lowest;
    }
    return table->grid->symmetric && -lowest > highest ? -lowest : highest;
}

static bool measure(gb_embedding *table, gb_pivots *pivots, size_t landmark) {
    const gb_grid *grid = table->grid;
    if (!grid->symmetric) {
        if (!gb_pivots_flood(pivots, gb_flood_inward, grid)) {
            return false;
        }
        gb_embedding_set_column(table, table->columns / 2 + landmark, pivots->flood.distances, -1);
    }
    if (!gb_pivots_flood(pivots, gb_flood_outward, grid)) {
        return false;
    }
    gb_embedding_set_column(table, landmark, pivots->flood.distances, 1);
    return true;
}

static bool place_randomly(gb_embedding *table, gb_pivots *pivots, size_t count) {
    for (size_t landmark = 0; landmark < count; landmark++) {
        gb_pivots_choose_randomly(pivots);
        if (!measure(table, pivots, landmark)) {
            return false;
        }
    }
    return true;
}

/* The first landmark is the cell farthest from a random one. */
static bool place_farthest(gb_embedding *table, gb_pivots *pivots, size_t count) {
    if (!gb_pivots_flood(pivots, gb_flood_outward, table->grid)) {
        return false;
    }
    const gb_cost *distances = pivots->flood.distances;
    gb_cost *to_nearest = pivots->scores;
    for (size_t landmark = 0; landmark < count; landmark++) {
        gb_pivots_choose(pivots, landmark == 0 ? distances : to_nearest);
        if (!measure(table, pivots, landmark)) {
            return false;
        }
        for (gb_cell cell = 0; cell < table->grid->cell_count; cell++) {
            if (landmark == 0 || distances[cell] < to_nearest[cell]) {
                to_nearest[cell] = distances[cell];
            }
        }
    }
    return true;
}

static bool place(gb_embedding *table, const gb_setup *setup) {
    size_t count = setup->grid->symmetric ? table->columns : table->columns / 2;
    bool randomly = gb_config_choice(setup->config, "placement") == PLACE_RANDOM;
    gb_pivots pivots;
    bool done =
        gb_pivots_open(&pivots, setup) &&
        (randomly ? place_randomly(table, &pivots, count) : place_farthest(table, &pivots, count));
    gb_pivots_close(&pivots);
    return done;
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    size_t count = (size_t)gb_config_integer(setup->config, "count");
    return gb_embedding_create(setup, setup->grid->symmetric ? count : 2 * count, place, state,
                               error);
}

static bool survives(void *state, const gb_cell *cells, size_t count) {
    return gb_embedding_survives(state, estimate, cells, count);
}

const gb_heuristic gb_landmarks = {
    .info = GB_HEURISTIC_INFO("landmarks",
                              "the differential heuristic, from distances to landmarks", options),
    .promises = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE,
    .exact = estimate,
    .create = create,
    .destroy = gb_embedding_destroy,
    .survives = survives,
};
