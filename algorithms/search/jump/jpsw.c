/* Jump point search with weights: A* that jumps over even ground, and stops wherever the price of a
 * move changes. Of equally cheap ways to a cell it keeps one that ends with a straight move, and it
 * prunes a move if the 3 x 3 square around it holds a better way. Optimal with an admissible
 * heuristic, under any cost model.
 *
 * Carlson, Moghadam, Harabor, Stuckey and Ebrahimi, "Optimal Pathfinding on Weighted Grid Maps",
 * 2023, with their diagonal branch pruning and prospective g. Their caches of successors and jumps
 * are filled here by the preparation and by each update, so no query pays for another. A cell's g
 * and its prospective g are one number, so the latter also prunes the jumps that arrive there. */
#include "jpsw_ground.h"
#include "jump_search.h"

static const gb_option options[] = {GB_HEURISTIC_OPTION, {0}};

/* A way to a cell is one integer, and the lower one is the better: its g, then whether it ends with
 * a diagonal, then its state. So a way replaces the prospect of it, and nothing as dear replaces a
 * closed one. */
typedef uint64_t way;
enum { CLOSED = 0, OPEN = 1, PROSPECT = 2, STATE = 3, DIAGONAL = 4, WAY_SHIFT = 3 };

/* A node's tag has the low bits of its way, and above them its successors. */
enum { TAG_SHIFT = 8 };

typedef struct jpsw {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_estimator *heuristic;

    /* A cell's `best` is base + its best way. Each query's base is above all that earlier ones
     * wrote, so nothing is cleared: an old value less the base wraps around, and reads as dear. */
    gb_jpsw_cell *cells;
    uint64_t base;

    const gb_query *query;
    gb_cell goal;
    int32_t goal_runs[4]; /* by direction: the length of a jump from the goal */
    int64_t open;
    gb_counters counters;
    gb_jump_tree tree;
    gb_jump_queue queue;
} jpsw;

/* Where a jump ends, and how. */
typedef struct arrival {
    gb_cell cell;
    unsigned direction;
    gb_cost g;
} arrival;

static inline way way_of(gb_cost g, unsigned direction, unsigned state) {
    return (way)g << WAY_SHIFT | (direction & DIAGONAL) | state;
}

static inline way best_way(const jpsw *self, gb_cell cell) {
    return self->cells[cell].best - self->base;
}

static inline bool is_open(way known) {
    return known & ~(known >> 63U) & OPEN;
}

static inline bool is_closed(way known) {
    return !(known >> 63U) && (known & STATE) == CLOSED;
}

/* Tells the neighbours of a new node what its moves will cost, so that dearer ways to them are
 * dropped before it is expanded. */
GB_JUMP_INLINE void prospect(jpsw *self, gb_cell cell, gb_cost g, unsigned successors,
                             bool general) {
    const gb_grid *grid = self->grid;
    while (successors) {
        unsigned direction = gb_take_direction(&successors);
        gb_cell next = gb_grid_neighbour(grid, cell, direction);
        way offered = way_of(g + gb_move_cost(grid, cell, direction), direction, PROSPECT);
        way known = best_way(self, next);
        if (general && is_closed(known)) {
            continue; /* so that `generate` can tell a reopening */
        }
        self->open -= (offered < known) & is_open(known);
        self->cells[next].best = self->base + (offered < known ? offered : known);
    }
}

/* There is room for the node. */
GB_JUMP_INLINE void generate(jpsw *self, arrival at, unsigned successors, uint32_t parent,
                             bool general) {
    gb_point point = gb_grid_point(self->grid, at.cell);
    gb_point goal = self->query->goal;
    gb_cost h = general ? gb_estimate(self->heuristic, point, goal)
                        : gb_formula_at(self->heuristic->formula, point, goal);
    way known = best_way(self, at.cell);
    way made = way_of(at.g, at.direction, OPEN);
    self->cells[at.cell].best = self->base + made;
    self->open += !is_open(known);

    uint32_t node = (uint32_t)self->tree.count++;
    gb_jump jump = {successors << TAG_SHIFT | (uint32_t)(made & (DIAGONAL | STATE)),
                    (uint16_t)point.x, (uint16_t)point.y};
    self->tree.nodes[node] = (gb_jump_node){at.g + h, at.g, jump, .parent = parent};
    gb_jump_queue_push(&self->queue, self->tree.nodes, node);
    prospect(self, at.cell, at.g, successors, general);
    if (general) {
        self->counters.reopened += is_closed(known);
        gb_jump_tree_trace(&self->tree, self->query,
                           is_open(known) ? GB_EVENT_IMPROVE : GB_EVENT_GENERATE, node);
    }
}

/* Ends a jump at a cell that is not even. */
GB_JUMP_INLINE void land(jpsw *self, arrival at, uint32_t parent, bool general) {
    unsigned successors = gb_jpsw_successors(self->cells[at.cell].ground, at.direction);
    if (way_of(at.g, at.direction, OPEN) < best_way(self, at.cell) && successors) {
        generate(self, at, successors, parent, general);
    }
}

/* `step` is the cost of each move: the ground is even up to the last cell. */
GB_JUMP_INLINE void jump_straight(jpsw *self, arrival from, int32_t steps, gb_cost step,
                                  uint32_t parent, bool general) {
    gb_cell end = from.cell + (gb_cell)(steps * self->grid->offset[from.direction]);
    self->counters.scanned += steps;
    land(self, (arrival){end, from.direction, from.g + steps * step}, parent, general);
}

/* Follows a diagonal from its first cell, and jumps from each even one in the `straights` that lie
 * beside it. A straight move that was pruned at the parent is no better further on. */
GB_JUMP_INLINE void jump_diagonally(jpsw *self, arrival at, gb_cost step, unsigned straights,
                                    uint32_t parent, bool general) {
    uint64_t ground = self->cells[at.cell].ground;
    if (gb_jpsw_is_even(ground)) {
        unsigned left = at.direction - GB_NORTH_EAST;
        unsigned right = (left + 1) % 4;
        gb_cost straight_step = gb_move_cost(self->grid, at.cell, GB_NORTH);
        do {
            if (straights & 1U << left) {
                jump_straight(self, (arrival){at.cell, left, at.g}, gb_jpsw_run(ground, left),
                              straight_step, parent, general);
            }
            if (straights & 1U << right) {
                jump_straight(self, (arrival){at.cell, right, at.g}, gb_jpsw_run(ground, right),
                              straight_step, parent, general);
            }
            at.cell = gb_grid_neighbour(self->grid, at.cell, at.direction);
            at.g += step;
            self->counters.scanned++;
            ground = self->cells[at.cell].ground;
        } while (gb_jpsw_is_even(ground));
    }
    self->counters.scanned++;
    land(self, at, parent, general);
}

GB_JUMP_INLINE void expand(jpsw *self, uint32_t node, gb_cell cell, bool general) {
    const gb_grid *grid = self->grid;
    gb_cost g = self->tree.nodes[node].g;
    unsigned successors = self->tree.nodes[node].jump.tag >> TAG_SHIFT;
    /* The straight moves come first, so the diagonals know which of them were pruned. */
    for (unsigned moves = successors; moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cell next = gb_grid_neighbour(grid, cell, direction);
        gb_cost step = gb_move_cost(grid, cell, direction);
        if (way_of(g + step, direction, CLOSED) > best_way(self, next)) {
            successors &= ~(1U << direction);
        } else if (direction < GB_NORTH_EAST) {
            int32_t steps = gb_jpsw_run_through(self->cells[next].ground, direction);
            jump_straight(self, (arrival){cell, direction, g}, steps, step, node, general);
        } else {
            jump_diagonally(self, (arrival){next, direction, g + step}, step, successors, node,
                            general);
        }
    }
}

/* Adds moves to a jump. False if one is illegal, or leaves a cell that is not even after the
 * jump's `first`. */
static bool extend(const jpsw *self, arrival *at, gb_cell first, unsigned direction,
                   int32_t steps) {
    const gb_grid *grid = self->grid;
    for (; steps > 0; steps--) {
        if (at->cell == first ? !(gb_grid_moves(grid, first) & 1U << direction)
                              : !gb_jpsw_is_even(self->cells[at->cell].ground)) {
            return false;
        }
        *at = (arrival){gb_grid_neighbour(grid, at->cell, direction), direction,
                        at->g + gb_move_cost(grid, at->cell, direction)};
    }
    return true;
}

static void try_jump_to_goal(jpsw *self, uint32_t node, gb_cell cell, gb_point way_to_go) {
    static const uint8_t diagonals[2][2] = {{GB_NORTH_WEST, GB_NORTH_EAST},
                                            {GB_SOUTH_WEST, GB_SOUTH_EAST}};
    int32_t across = abs(way_to_go.x);
    int32_t along = abs(way_to_go.y);
    unsigned straight = across > along    ? (way_to_go.x > 0 ? GB_EAST : GB_WEST)
                        : way_to_go.y > 0 ? GB_SOUTH
                                          : GB_NORTH;
    arrival at = {.cell = cell, .g = self->tree.nodes[node].g};
    if (extend(self, &at, cell, diagonals[way_to_go.y > 0][way_to_go.x > 0],
               across < along ? across : along) &&
        extend(self, &at, cell, straight, abs(across - along)) &&
        way_of(at.g, at.direction, OPEN) < best_way(self, at.cell)) {
        generate(self, at, 0, node, true);
    }
}

/* The jumps do not look for the goal. Few nodes are one jump from it, and most of the others fail
 * on the straight part at the jump's end. */
static inline void look_for_goal(jpsw *self, uint32_t node, gb_cell cell) {
    gb_jump from = self->tree.nodes[node].jump;
    gb_point way_to_go = {self->query->goal.x - from.x, self->query->goal.y - from.y};
    int32_t excess = abs(way_to_go.x) - abs(way_to_go.y);
    int32_t across = self->goal_runs[GB_EAST + 2 * (way_to_go.x > 0)];
    int32_t along = self->goal_runs[GB_NORTH + 2 * (way_to_go.y < 0)];
    if ((uint32_t)(excess + along) <= (uint32_t)(across + along)) {
        try_jump_to_goal(self, node, cell, way_to_go);
    }
}

/* Compiled twice: for a consistent formula without a trace, and in `general` for the rest. */
GB_JUMP_INLINE gb_outcome search(jpsw *self, uint32_t *last, bool general) {
    const gb_grid *grid = self->grid;
    gb_counters *counters = &self->counters;
    /* Each diagonal gives two jumps a cell. */
    size_t most_jumps = 8 * (size_t)(grid->width < grid->height ? grid->width : grid->height) + 16;
    for (;;) {
        counters->peak_open = self->open > counters->peak_open ? self->open : counters->peak_open;
        uint32_t node = gb_jump_queue_pop(&self->queue, self->tree.nodes);
        if (node == 0) {
            return GB_NO_PATH;
        }
        const gb_jump_node *first = &self->tree.nodes[node];
        gb_cell cell = gb_grid_cell(grid, gb_jump_point(first->jump));
        way closed = way_of(first->g, 0, CLOSED);
        if (best_way(self, cell) != (closed | (uint8_t)first->jump.tag)) {
            continue;
        }
        if (cell == self->goal) {
            *last = node;
            return GB_SOLVED;
        }
        if (gb_limit_reached(self->query, counters->expanded)) {
            return gb_limit_outcome(self->query, counters->expanded);
        }
        if (!gb_jump_tree_reserve(&self->tree, most_jumps)) {
            return GB_MEMORY_LIMIT;
        }
        self->cells[cell].best = self->base + closed;
        self->open--;
        counters->expanded++;
        if (general) {
            gb_jump_tree_trace(&self->tree, self->query, GB_EVENT_EXPAND, node);
        }
        look_for_goal(self, node, cell);
        expand(self, node, cell, general);
    }
}

static void begin(jpsw *self, const gb_query *query) {
    const gb_grid *grid = self->grid;
    self->query = query;
    self->goal = gb_grid_cell(grid, query->goal);
    for (unsigned straight = 0; straight < 4; straight++) {
        gb_cell next = gb_grid_neighbour(grid, self->goal, straight);
        self->goal_runs[straight] = gb_grid_moves(grid, self->goal) & 1U << straight
                                        ? gb_jpsw_run_through(self->cells[next].ground, straight)
                                        : 0;
    }
    self->open = 0;
    self->counters = (gb_counters){0};
    self->tree.count = GB_JUMP_START;
    const gb_estimator *heuristic = self->heuristic;
    gb_cost first_f =
        heuristic->has_formula ? gb_formula_at(heuristic->formula, query->start, query->goal) : 0;
    gb_jump_queue_start(&self->queue, first_f, grid->cheapest[GB_NORTH]);
    gb_cell start = gb_grid_cell(grid, query->start);
    generate(self, (arrival){.cell = start}, gb_grid_moves(grid, start), 0, true);
}

static void forget_ways(jpsw *self) {
    gb_cost highest = 0;
    for (size_t node = GB_JUMP_START; node < self->tree.count; node++) {
        highest = self->tree.nodes[node].g > highest ? self->tree.nodes[node].g : highest;
    }
    self->base += way_of(highest + self->grid->dearest_move + 1, 0, CLOSED);
    if (self->base >> 62U) {
        for (gb_cell cell = 0; cell < self->grid->cell_count; cell++) {
            self->cells[cell].best = 0;
        }
        self->base = 1;
    }
    gb_jump_queue_clear(&self->queue);
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    jpsw *self = state;
    begin(self, query);
    uint32_t last = 0;
    const gb_estimator *heuristic = self->heuristic;
    bool general =
        query->trace || !heuristic->has_formula || !(heuristic->promises & GB_CONSISTENT);
    gb_outcome outcome = general ? search(self, &last, true) : search(self, &last, false);
    if (outcome == GB_SOLVED && gb_jump_tree_write_path(&self->tree, last, false, &result->path)) {
        result->cost = self->tree.nodes[last].g;
    } else if (outcome == GB_SOLVED) {
        outcome = GB_MEMORY_LIMIT;
    }
    result->counters = self->counters;
    result->counters.generated = (int64_t)(self->tree.count - GB_JUMP_START);
    result->counters.memory_bytes =
        result->counters.generated * (int64_t)(sizeof(gb_jump_node) + sizeof(way));
    forget_ways(self);
    return outcome;
}

static gb_status update(void *state, const gb_cell *cells, size_t count) {
    jpsw *self = state;
    /* Each change costs about as much as surveying this many cells. */
    const size_t cells_per_change = 16;
    if (count > self->grid->cell_count / cells_per_change) {
        gb_jpsw_survey(self->cells, self->grid);
        return GB_OK;
    }
    for (size_t i = 0; i < count; i++) {
        gb_jpsw_resurvey(self->cells, self->grid, cells[i]);
    }
    return GB_OK;
}

static void destroy(void *state) {
    jpsw *self = state;
    gb_jump_tree_destroy(&self->tree);
    gb_release(self->allocator, self->cells);
    gb_release(self->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    jpsw *self = gb_allocate(setup->allocator, 1, sizeof *self);
    if (self) {
        self->grid = setup->grid;
        self->allocator = setup->allocator;
        self->heuristic = setup->heuristic;
        self->base = 1;
        self->cells = gb_allocate(setup->allocator, setup->grid->cell_count, sizeof *self->cells);
        if (gb_jump_tree_create(&self->tree, setup->allocator) && self->cells) {
            gb_jpsw_survey(self->cells, self->grid);
            *state = self;
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the tables of jpsw");
}

const gb_search gb_jpsw = {
    .info = GB_SEARCH_INFO("jpsw", "jump point search on weighted terrain", options),
    .family = GB_FAMILY_JUMP,
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ALL & ~GB_SUPPORTS_4_MOVES,
    .find = find,
    .create = create,
    .destroy = destroy,
    .update = update,
};
