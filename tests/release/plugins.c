/* A plugin of each kind, which is compiled against the first release's headers. */
#include <gridbench/gridbench.h>

static const gb_option scale_options[] = {
    {"scale", GB_OPTION_NUMBER, "multiplies it", "0.5", .minimum = 0, .maximum = 1},
    {0},
};

static double scaled_chebyshev(void *state, gb_point from, gb_point to) {
    const gb_setup *setup = state;
    double moves = fmax(abs(from.x - to.x), abs(from.y - to.y));
    return setup->option_values[0] * setup->grid->cheapest_straight * moves;
}

static gb_price dearer_eastward(void *state, gb_point from, gb_point to) {
    const gb_cost_setup *setup = state;
    return (gb_price){gb_terrain_cost(setup->terrain, to.x, to.y), to.x > from.x ? 0.5 : 0};
}

static void price_bounds(void *state, gb_price *lowest, gb_price *highest) {
    const gb_cost_setup *setup = state;
    *lowest = (gb_price){setup->cheapest, 0};
    *highest = (gb_price){setup->dearest, 0.5};
}

typedef struct node {
    gb_cost g, f;
    gb_cell parent;
    enum { UNSEEN, OPEN, CLOSED } mark;
} node;

/* The open cell with the least f, or cell_count. */
static gb_cell least_open(const gb_grid *grid, const node *nodes) {
    gb_cell best = grid->cell_count;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        if (nodes[cell].mark == OPEN &&
            (best == grid->cell_count || nodes[cell].f < nodes[best].f)) {
            best = cell;
        }
    }
    return best;
}

static gb_outcome trace_back(const gb_grid *grid, const node *nodes, gb_cell cell, gb_path *path) {
    for (; gb_path_append(path, gb_grid_point(grid, cell)); cell = nodes[cell].parent) {
        if (nodes[cell].parent == cell) {
            gb_path_reverse(path);
            return GB_SOLVED;
        }
    }
    return GB_MEMORY_LIMIT;
}

static gb_outcome scan(const gb_setup *setup, node *nodes, const gb_query *query,
                       gb_result *result) {
    const gb_grid *grid = setup->grid;
    gb_cell cell = gb_grid_cell(grid, query->start);
    nodes[cell] = (node){.parent = cell, .mark = OPEN};
    result->counters.expanded = 0;
    result->counters.generated = 1;
    while ((cell = least_open(grid, nodes)) < grid->cell_count) {
        if (cell == gb_grid_cell(grid, query->goal)) {
            result->cost = nodes[cell].g;
            return trace_back(grid, nodes, cell, &result->path);
        }
        if (gb_limit_reached(query, result->counters.expanded)) {
            return gb_limit_outcome(query, result->counters.expanded);
        }
        result->counters.expanded++;
        nodes[cell].mark = CLOSED;
        for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
            unsigned direction = gb_take_direction(&moves);
            gb_cell next = gb_grid_neighbour(grid, cell, direction);
            gb_cost g = nodes[cell].g + gb_move_cost(grid, cell, direction);
            if (nodes[next].mark == UNSEEN || g < nodes[next].g) {
                gb_cost h = gb_estimate(setup->heuristic, gb_grid_point(grid, next), query->goal);
                nodes[next] = (node){g, g + h, cell, OPEN};
                result->counters.generated++;
            }
        }
    }
    return GB_NO_PATH;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    const gb_setup *setup = state;
    node *nodes = gb_allocate(setup->allocator, setup->grid->cell_count, sizeof *nodes);
    gb_outcome outcome = nodes ? scan(setup, nodes, query, result) : GB_MEMORY_LIMIT;
    gb_release(setup->allocator, nodes);
    return outcome;
}

static const gb_option search_options[] = {GB_HEURISTIC_OPTION, {0}};

/* Whoever reads past the end of a descriptor finds nonsense there. */
#define NONSENSE \
    { -1, -1, -1, -1, -1, -1, -1, -1 }

static const struct {
    gb_search search;
    int64_t after_search[8];
    gb_heuristic heuristic;
    int64_t after_heuristic[8];
    gb_cost_model model;
    int64_t after_model[8];
} all = {
    {.info = GB_SEARCH_INFO("old_search", "A* without a heap", search_options),
     .guarantee = GB_OPTIMAL,
     .supports = GB_SUPPORTS_ALL,
     .find = find},
    NONSENSE,
    {.info = GB_HEURISTIC_INFO("old_heuristic", "a part of the moves left", scale_options),
     .promises = GB_ADMISSIBLE | GB_CONSISTENT,
     .estimate = scaled_chebyshev},
    NONSENSE,
    {.info = GB_COST_MODEL_INFO("old_cost", "a toll on moving east", NULL),
     .bounds = price_bounds,
     .price = dearer_eastward},
    NONSENSE,
};

GB_PLUGIN(&all.search.info, &all.heuristic.info, &all.model.info);
