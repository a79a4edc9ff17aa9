/* FastMap places every cell in a space of a few dimensions, and the estimate is the L1 distance
 * there. A dimension runs between two far pivots a and b, with the coordinate
 * (d(a, cell) - d(b, cell)) / 2. What it accounts for is taken off each move before the next
 * dimension is made, so the sum is consistent. Cohen et al., "The FastMap Algorithm for Shortest
 * Path Computations", 2018. A last coordinate of d(a, cell) accounts for more: Mashayekhi, Atzmon
 * and Sturtevant, "Analyzing and Improving the Use of the FastMap Embedding in Pathfinding Tasks",
 * 2023. A move whose cost differs by direction counts at the cheaper one. */
#include "embedding.h"
#include "pivots.h"

static const gb_option options[] = {
    {"dimensions", GB_OPTION_INTEGER, "coordinates for each cell", "8", .minimum = 1,
     .maximum = 256},
    {"differential", GB_OPTION_FLAG, "make the last dimension a differential heuristic",
     .default_value = "false"},
    GB_GEOMETRIC_OPTION,
    GB_BYTES_PER_CELL_OPTION,
    {0},
};

/* Exact coordinates have as many binary places below the grid's integers as keep them under 2^60,
 * so that halving them loses no ties. */
static unsigned binary_places(const gb_embedding *table) {
    return table->is_packed ? 0
                            : (unsigned)__builtin_clzll((uint64_t)table->grid->cost_ceiling) - 4;
}

static gb_cost distance_between(const gb_cost *here, const gb_cost *there, size_t dimensions) {
    gb_cost sum = 0;
    for (size_t column = 0; column < dimensions; column++) {
        gb_cost difference = there[column] - here[column];
        sum += difference < 0 ? -difference : difference;
    }
    return sum;
}

static gb_cost estimate_packed(gb_embedding *table, gb_point from, gb_point to) {
    gb_packed_reader here = gb_packed_row(&table->packed, from);
    gb_packed_reader there = gb_embedding_goal_row(table, to);
    gb_cost sum = 0;
    for (size_t column = 0; column < table->columns; column++) {
        sum += llabs(gb_packed_next(&there) - gb_packed_next(&here));
    }
    return gb_embedding_estimate(table, sum * table->quantum, from, to);
}

/* Rounding up keeps every promise, since the costs of moves are whole numbers. */
static gb_cost estimate(void *state, gb_point from, gb_point to) {
    gb_embedding *table = state;
    if (table->is_packed) {
        return estimate_packed(table, from, to);
    }
    unsigned places = binary_places(table);
    gb_cost sum =
        distance_between(gb_embedding_visit(table, from),
                         gb_embedding_row(table, gb_grid_cell(table->grid, to)), table->columns);
    return gb_embedding_estimate(table, (sum + ((gb_cost)1 << places) - 1) >> places, from, to);
}

typedef struct progress {
    gb_embedding *table;
    gb_pivots pivots;
    size_t dimensions; /* that are done */
} progress;

/* What the dimensions so far have left of a move's cost. */
static gb_cost residual(const void *context, gb_cell cell, unsigned direction) {
    const progress *so_far = context;
    const gb_embedding *table = so_far->table;
    const gb_grid *grid = table->grid;
    gb_cost out = gb_embedding_outward(table, cell, direction);
    gb_cost back = grid->symmetric ? out : gb_embedding_inward(table, cell, direction);
    return ((out < back ? out : back) << binary_places(table)) -
           distance_between(gb_embedding_row(table, cell),
                            gb_embedding_row(table, gb_grid_neighbour(grid, cell, direction)),
                            so_far->dimensions);
}

static bool flood_from_farthest(progress *so_far) {
    gb_pivots_choose(&so_far->pivots, so_far->pivots.flood.distances);
    return gb_pivots_flood(&so_far->pivots, residual, so_far);
}

static bool add_dimension(progress *so_far, bool differential) {
    gb_embedding *table = so_far->table;
    gb_pivots *pivots = &so_far->pivots;
    const gb_cost *distances = pivots->flood.distances;
    gb_cost *coordinates = pivots->scores;
    gb_pivots_choose_randomly(pivots);
    if (!gb_pivots_flood(pivots, residual, so_far) || !flood_from_farthest(so_far)) {
        return false;
    }
    if (differential) {
        gb_embedding_set_column(table, so_far->dimensions, distances, 1);
        return true;
    }
    for (gb_cell cell = 0; cell < table->grid->cell_count; cell++) {
        coordinates[cell] = distances[cell];
    }
    if (!flood_from_farthest(so_far)) {
        return false;
    }
    /* A shift rounds down on both sides of 0, so no step grows beyond its residual. */
    for (gb_cell cell = 0; cell < table->grid->cell_count; cell++) {
        coordinates[cell] = (coordinates[cell] - distances[cell]) >> 1;
    }
    gb_embedding_set_column(table, so_far->dimensions, coordinates, 1);
    return true;
}

static bool embed(gb_embedding *table, const gb_setup *setup) {
    bool differential = gb_config_flag(setup->config, "differential");
    progress so_far = {.table = table};
    bool done = gb_pivots_open(&so_far.pivots, setup);
    for (; done && so_far.dimensions < table->columns; so_far.dimensions++) {
        done = add_dimension(&so_far, differential && so_far.dimensions + 1 == table->columns);
    }
    gb_pivots_close(&so_far.pivots);
    return done;
}

static const gb_embedding_recipe recipe = {"dimensions", 1, .fill = embed};

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    return gb_embedding_accepts(recipe, grid, config, error);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    return gb_embedding_create(recipe, setup, state, error);
}

static bool survives(void *state, const gb_cell *cells, size_t count) {
    return gb_embedding_survives(state, estimate, cells, count);
}

const gb_heuristic gb_fastmap = {
    .info = GB_HEURISTIC_INFO("fastmap", "the L1 distance in an embedding of the map", options),
    .promises = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE,
    .exact = estimate,
    .create = create,
    .destroy = gb_embedding_destroy,
    .survives = survives,
    .accepts = accepts,
};
