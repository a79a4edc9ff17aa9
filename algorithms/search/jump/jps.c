/* Jump point search: A* that follows only the diagonal-first one of many equal paths, and stops
 * only where an obstacle forces a turn. Optimal with an admissible heuristic.
 *
 * Harabor and Grastien, "Online Graph Pruning for Pathfinding on Grid Maps", 2011, and "Improving
 * Jump Point Search", 2014, for the scanning of bits and for diagonal pruning. The scanner of
 * single cells is in jump_cells.c. */
#include "jump_cells.h"

enum { SCAN_AUTO, SCAN_BLOCKS, SCAN_CELLS };

static const gb_option options[] = {
    GB_HEURISTIC_OPTION,
    {.name = "prune",
     .type = GB_OPTION_FLAG,
     .summary = "skip the jump points on diagonals; false gives the original node counts",
     .default_value = "true"},
    {.name = "scan",
     .type = GB_OPTION_CHOICE,
     .summary = "up to 64 cells at a time, or one; auto takes blocks where they serve the rule: "
                "8 moves without corner cutting",
     .default_value = "auto",
     .choices = "auto|blocks|cells"},
    {0}};

typedef struct jps {
    gb_jump_search search;
    bool prune;
    gb_jump_rules rules[]; /* only if it scans cells */
} jps;

/* The diagonals toward the forced neighbours of a node that a straight jump arrived at. */
static unsigned forced_diagonals(const gb_jump_search *search, gb_jump jump) {
    unsigned moves = gb_grid_moves(search->grid, gb_jump_key(jump));
    return search->board.forced[moves][gb_jump_arrival(jump)];
}

/* With pruning, a diagonal is no reason to stop: what is found beside it is generated at once. */
GB_JUMP_INLINE bool expand_pruned(gb_jump_search *search, uint32_t node, bool general) {
    gb_jump from = search->tree.nodes[node].jump;
    unsigned diagonals = node == GB_JUMP_START ? GB_ALL_DIAGONALS : forced_diagonals(search, from);
    while (diagonals) {
        size_t count = gb_jump_sweep(&search->board, gb_jump_point(from),
                                     gb_take_direction(&diagonals), &search->counters.scanned);
        if (!gb_jump_relax(search, node, search->board.found, count, general)) {
            return false;
        }
    }
    return true;
}

static gb_point moved(gb_point from, unsigned direction, int32_t steps) {
    return (gb_point){from.x + steps * gb_direction_x(direction),
                      from.y + steps * gb_direction_y(direction)};
}

/* The natural and forced directions of a node: some diagonals, and the two beside each. */
static unsigned onward_directions(const gb_jump_search *search, uint32_t node) {
    if (node == GB_JUMP_START) {
        return 0xFFU;
    }
    gb_jump here = search->tree.nodes[node].jump;
    gb_jump parent = search->tree.nodes[search->tree.nodes[node].parent].jump;
    /* A diagonal arrival is recorded as the straight direction to its left. */
    unsigned diagonals = here.x != parent.x && here.y != parent.y
                             ? 1U << (GB_NORTH_EAST + gb_jump_arrival(here))
                             : forced_diagonals(search, here);
    unsigned lefts = diagonals >> GB_NORTH_EAST;
    return diagonals | lefts | ((lefts << 1U | lefts >> 3U) & 0xFU);
}

GB_JUMP_INLINE bool expand_original(gb_jump_search *search, uint32_t node, bool general) {
    gb_point from = gb_jump_point(search->tree.nodes[node].jump);
    gb_jump jumps[8];
    size_t count = 0;
    for (unsigned directions = onward_directions(search, node); directions;) {
        unsigned direction = gb_take_direction(&directions);
        int64_t *scanned = &search->counters.scanned;
        int32_t steps = direction < GB_NORTH_EAST
                            ? gb_jump_straight(&search->board, from, direction, scanned)
                            : gb_jump_diagonal(&search->board, from, direction, scanned);
        gb_point to = moved(from, direction, steps);
        jumps[count] = gb_jump_to(gb_grid_cell(search->grid, to), direction & 3U, to);
        count += steps > 0;
    }
    return gb_jump_relax(search, node, jumps, count, general);
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    jps *self = state;
    if (self->search.rules) {
        return gb_jump_cells_find(&self->search, query, result);
    }
    gb_cell start = gb_grid_cell(self->search.grid, query->start);
    gb_cell goal = gb_grid_cell(self->search.grid, query->goal);
    return self->prune ? gb_jump_find(&self->search, expand_pruned, query, start, goal, result)
                       : gb_jump_find(&self->search, expand_original, query, start, goal, result);
}

static gb_status update(void *state, const gb_cell *cells, size_t count) {
    jps *self = state;
    if (!self->search.rules) {
        gb_jump_board_update(&self->search.board, cells, count);
    }
    return GB_OK;
}

static void destroy(void *state) {
    jps *self = state;
    gb_jump_search_destroy(&self->search);
    gb_release(self->search.allocator, self);
}

static bool blocks_serve(const gb_grid *grid) {
    return grid->movement.connectivity == 8 && grid->movement.corner_cutting == GB_CUT_NEVER;
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    if (gb_config_choice(config, "scan") == SCAN_BLOCKS && !blocks_serve(grid)) {
        return gb_fail(
            error, GB_BAD_INPUT,
            "jps scans blocks only with 8 moves and no corner cutting; use `scan: cells`");
    }
    return gb_jump_accepts(grid, config, error);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    bool cells =
        gb_config_choice(setup->config, "scan") == SCAN_CELLS || !blocks_serve(setup->grid);
    jps *self = gb_allocate(setup->allocator, 1, sizeof *self + cells * sizeof *self->rules);
    if (self) {
        self->prune = gb_config_flag(setup->config, "prune");
        if (cells) {
            gb_jump_rules_init(self->rules, setup->grid, self->prune);
        }
        if (gb_jump_search_create(&self->search, setup, cells ? self->rules : NULL) &&
            gb_jump_search_set_keys(&self->search, setup->grid->cell_count)) {
            *state = self;
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for jps");
}

const gb_search gb_jps = {
    .info = GB_SEARCH_INFO("jps", "jump point search, scanning up to 64 cells at a time", options),
    .family = GB_FAMILY_JUMP,
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_4_MOVES | GB_SUPPORTS_ANY_DIAGONAL_COST | GB_SUPPORTS_CORNER_CUTTING,
    .find = find,
    .create = create,
    .destroy = destroy,
    .update = update,
    .accepts = accepts,
};
