/* JPS+: jump point search that reads its jumps from a table. It expands the same nodes as `jps`,
 * and is optimal with an admissible heuristic. A change to the map rebuilds the table.
 *
 * Harabor and Grastien, "Improving Jump Point Search", 2014. Their table holds eight distances for
 * every cell, and a search follows them along each diagonal. This one holds what that walk would
 * find: the jumps beside each diagonal, in order. A jump point's successors are then one slice of
 * it, which it shares with the points before it on the diagonal. Only the start is scanned. */
#include "jump_search.h"

#include <string.h>

static const gb_option options[] = {GB_HEURISTIC_OPTION, {0}};

/* A cell that is a jump point from some direction. Arrays are by diagonal, from GB_NORTH_EAST. */
typedef struct corner {
    uint32_t first_jump[4]; /* 0 while its sweep is not in the table */
    uint16_t jump_count[4];
    uint8_t forced[4]; /* by direction of arrival, as in gb_jump_board */
    gb_cell cell;
} corner;

/* A corner's key is its index. These keys stand for the ends of a query that are no corners. */
enum { START_KEY, GOAL_KEY, FIRST_CORNER };

/* The sweeps of one diagonal direction, end to end. The first jump is unused. */
typedef struct jump_table {
    gb_jump *jumps;
    size_t count, capacity;
} jump_table;

typedef struct jps_plus {
    gb_jump_search search;
    uint32_t *keys; /* by cell; 0 unless it is a corner */
    corner *corners;
    uint32_t key_count;
    jump_table tables[4];
} jps_plus;

/* gb_jump_sweep, with corners for keys. */
static size_t sweep(jps_plus *self, gb_point from, unsigned diagonal, int64_t *scanned) {
    gb_jump *found = self->search.board.found;
    size_t count = gb_jump_sweep(&self->search.board, from, diagonal, scanned);
    for (size_t i = 0; i < count; i++) {
        found[i] = gb_jump_to(self->keys[gb_jump_key(found[i])], gb_jump_arrival(found[i]),
                              gb_jump_point(found[i]));
    }
    return count;
}

static inline const gb_jump *jumps_of(const jps_plus *self, const corner *from, unsigned diagonal) {
    return self->tables[diagonal - GB_NORTH_EAST].jumps +
           from->first_jump[diagonal - GB_NORTH_EAST];
}

/* Starts to load the jumps of the newest nodes, which are seldom in the cache and soon needed. */
static inline void prefetch_jumps(const jps_plus *self, size_t first_node) {
    for (size_t node = first_node; node < self->search.tree.count; node++) {
        gb_jump jump = self->search.tree.nodes[node].jump;
        const corner *there = &self->corners[gb_jump_key(jump)];
        unsigned diagonals = there->forced[gb_jump_arrival(jump)];
        __builtin_prefetch(jumps_of(self, there, gb_take_direction(&diagonals)));
    }
}

GB_JUMP_INLINE bool expand(gb_jump_search *search, uint32_t node, bool general) {
    jps_plus *self = (jps_plus *)search;
    gb_jump from = search->tree.nodes[node].jump;
    const corner *here = &self->corners[gb_jump_key(from)];
    unsigned diagonals =
        node == GB_JUMP_START ? GB_ALL_DIAGONALS : here->forced[gb_jump_arrival(from)];
    size_t first_new = search->tree.count;
    while (diagonals) {
        unsigned diagonal = gb_take_direction(&diagonals);
        const gb_jump *jumps = jumps_of(self, here, diagonal);
        size_t count = here->jump_count[diagonal - GB_NORTH_EAST];
        search->counters.scanned += node == GB_JUMP_START ? 0 : (int64_t)count;
        if (node == GB_JUMP_START) {
            jumps = search->board.found;
            count = sweep(self, gb_jump_point(from), diagonal, &search->counters.scanned);
        }
        if (!gb_jump_relax(search, node, jumps, count, general)) {
            return false;
        }
    }
    prefetch_jumps(self, first_new);
    return true;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    jps_plus *self = state;
    gb_cell start = gb_grid_cell(self->search.grid, query->start);
    gb_cell goal = gb_grid_cell(self->search.grid, query->goal);
    uint32_t start_key = self->keys[start] ? self->keys[start] : START_KEY;
    uint32_t goal_key = self->keys[goal] ? self->keys[goal] : GOAL_KEY;
    return gb_jump_find(&self->search, expand, query, start_key,
                        start == goal ? start_key : goal_key, result);
}

static unsigned any_forced(const uint8_t forced[4]) {
    return (unsigned)(forced[0] | forced[1] | forced[2] | forced[3]);
}

static bool number_corners(jps_plus *self) {
    gb_jump_search *search = &self->search;
    const gb_grid *grid = search->grid;
    self->keys = gb_allocate(search->allocator, grid->cell_count, sizeof *self->keys);
    if (!self->keys) {
        return false;
    }
    self->key_count = FIRST_CORNER;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        if (any_forced(search->board.forced[gb_grid_moves(grid, cell)])) {
            self->keys[cell] = self->key_count++;
        }
    }
    self->corners = gb_allocate(search->allocator, self->key_count, sizeof *self->corners);
    for (gb_cell cell = 0; self->corners && cell < grid->cell_count; cell++) {
        if (self->keys[cell]) {
            corner *made = &self->corners[self->keys[cell]];
            memcpy(made->forced, search->board.forced[gb_grid_moves(grid, cell)],
                   sizeof made->forced);
            made->cell = cell;
        }
    }
    return self->corners && gb_jump_search_set_keys(search, self->key_count);
}

static bool resize_table(jps_plus *self, jump_table *table, size_t capacity) {
    gb_jump *jumps = capacity <= UINT32_MAX
                         ? gb_resize(self->search.allocator, table->jumps, capacity, sizeof *jumps)
                         : NULL;
    if (jumps) {
        table->jumps = jumps;
        table->capacity = capacity;
    }
    return jumps != NULL;
}

/* Stores the sweep from a corner, and gives each corner on its diagonal its own tail of it. */
static bool store_sweep(jps_plus *self, gb_cell cell, unsigned diagonal) {
    const gb_grid *grid = self->search.grid;
    jump_table *table = &self->tables[diagonal - GB_NORTH_EAST];
    gb_point from = gb_grid_point(grid, cell);
    int64_t scanned = 0;
    size_t found = sweep(self, from, diagonal, &scanned);
    size_t first = table->count;
    if (first + found > table->capacity && !resize_table(self, table, first + first / 2 + found)) {
        return false;
    }
    memcpy(table->jumps + first, self->search.board.found, found * sizeof *table->jumps);
    table->count += found;

    const gb_formula diagonal_moves = {.shorter = 1};
    for (gb_cost steps = 0;; steps++) {
        if (self->keys[cell]) {
            while (first < table->count &&
                   gb_formula_at(diagonal_moves, from, gb_jump_point(table->jumps[first])) <
                       steps) {
                first++;
            }
            corner *passed = &self->corners[self->keys[cell]];
            passed->first_jump[diagonal - GB_NORTH_EAST] = (uint32_t)first;
            passed->jump_count[diagonal - GB_NORTH_EAST] = (uint16_t)(table->count - first);
        }
        if (!(gb_grid_moves(grid, cell) & 1U << diagonal)) {
            return true;
        }
        cell = gb_grid_neighbour(grid, cell, diagonal);
    }
}

static bool fill_table(jps_plus *self, unsigned diagonal) {
    jump_table *table = &self->tables[diagonal - GB_NORTH_EAST];
    table->count = 1;
    if (!resize_table(self, table, self->key_count)) {
        return false;
    }
    /* In the order of travel, so that a diagonal is swept only from its first corner. */
    for (uint32_t i = FIRST_CORNER; i < self->key_count; i++) {
        uint32_t key = gb_direction_y(diagonal) > 0 ? i : self->key_count - 1 - i + FIRST_CORNER;
        const corner *from = &self->corners[key];
        bool wanted = any_forced(from->forced) & 1U << diagonal;
        if (wanted && from->first_jump[diagonal - GB_NORTH_EAST] == 0 &&
            !store_sweep(self, from->cell, diagonal)) {
            return false;
        }
    }
    return resize_table(self, table, table->count);
}

static bool prepare(jps_plus *self, const gb_setup *setup) {
    bool fits = gb_jump_search_create(&self->search, setup, NULL) && number_corners(self);
    for (unsigned diagonal = GB_NORTH_EAST; fits && diagonal <= GB_NORTH_WEST; diagonal++) {
        fits = fill_table(self, diagonal);
    }
    return fits;
}

static void destroy(void *state) {
    jps_plus *self = state;
    gb_allocator *allocator = self->search.allocator;
    gb_jump_search_destroy(&self->search);
    gb_release(allocator, self->keys);
    gb_release(allocator, self->corners);
    for (int i = 0; i < 4; i++) {
        gb_release(allocator, self->tables[i].jumps);
    }
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    jps_plus *self = gb_allocate(setup->allocator, 1, sizeof *self);
    if (self) {
        if (prepare(self, setup)) {
            *state = self;
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the table of jps_plus");
}

const gb_search gb_jps_plus = {
    .info = GB_SEARCH_INFO("jps_plus", "jump point search with precomputed jumps", options),
    .family = GB_FAMILY_JUMP,
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ANY_DIAGONAL_COST,
    .find = find,
    .create = create,
    .destroy = destroy,
    .accepts = gb_jump_accepts,
};
