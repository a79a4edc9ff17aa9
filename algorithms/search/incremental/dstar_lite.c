/* D* Lite: searches backward from the goal, and after a change repairs only the distances that the
 * change has touched and that matter to the start. Optimal.
 *
 * S. Koenig and M. Likhachev, "D* Lite", 2002, figure 4, whose line numbers are in braces.
 * g is a cell's distance to the goal, and rhs is what its successors' g make of that distance.
 * The queue holds exactly the inconsistent cells, for which the two differ.
 *
 * It departs from the paper in three ways:
 * - The caller moves the agent and scans the map {32-37}. Each query is the rest of Main.
 * - A cell remembers which successor gives its rhs, so {26} and {34} need not work that out.
 * - Ties go to high g unless `tie_break` is low_g; see make_key. */
#include "dstar_lite_state.h"

/* Beyond it, keys could overflow, and the search starts afresh. */
#define LARGEST_KEY_MODIFIER (GB_COST_INFINITE / 2)

/* The paper breaks ties toward low g, and so expands every cell of every optimal path. It is enough
 * that underconsistent cells come first; the others may then go by high g, as in A*. */
static inline key make_key(const dstar_lite *self, const node *s, gb_cost h) {
    gb_cost distance = s->g < s->rhs ? s->g : s->rhs;
    gb_cost tie = distance;
    if (self->tie_break == HIGH_G) {
        tie = s->g < s->rhs ? distance - GB_COST_INFINITE : -distance;
    }
    return (key){distance + h + self->key_modifier, tie};
}

/* CalculateKey {01} */
static inline key calculate_key(const dstar_lite *self, gb_cell s) {
    gb_cost h = gb_estimate(self->heuristic, self->start, gb_grid_point(self->grid, s));
    return make_key(self, &self->nodes[s], h);
}

/* UpdateVertex {07-09} */
static inline void update_vertex(dstar_lite *self, gb_cell cell) {
    node *u = &self->nodes[cell];
    if (u->g != u->rhs) {
        count_generation(self, cell);
        key priority = calculate_key(self, cell);
        if (u->queued) {
            queue_update(&self->open, cell, priority);
        } else {
            queue_insert(&self->open, cell, priority);
        }
    } else if (u->queued) {
        queue_remove(&self->open, cell);
    }
    u->queued = u->g != u->rhs;
}

/* Initialize {02-06} */
static void initialize(dstar_lite *self, gb_point start, gb_cell goal) {
    gb_dstar_lite_forget(self);
    self->start = start;
    self->start_has_moved = false;
    self->goal = goal;
    self->key_modifier = 0;
    node_at(self, goal)->rhs = 0;
    update_vertex(self, goal);
}

/* {27-28}: rhs(s) = the least c(s, s') + g(s') over the successors s', and UpdateVertex(s). */
static void recompute_rhs(dstar_lite *self, gb_cell cell) {
    const gb_grid *grid = self->grid;
    gb_cost rhs = GB_COST_INFINITE;
    unsigned successor = NO_SUCCESSOR;
    for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cost through = gb_move_cost(grid, cell, direction) +
                          g_at(self, gb_grid_neighbour(grid, cell, direction));
        successor = through < rhs ? direction : successor;
        rhs = through < rhs ? through : rhs;
    }
    if (cell == self->goal || (rhs == GB_COST_INFINITE && !is_met(self, &self->nodes[cell]))) {
        return;
    }
    node *s = node_at(self, cell);
    s->successor = (uint8_t)successor;
    if (s->rhs != rhs) {
        s->rhs = rhs;
        update_vertex(self, cell);
    }
}

/* {17-21}, for g > rhs: the cell has come nearer to the goal, and so may its predecessors. */
static inline void expand_overconsistent(dstar_lite *self, gb_cell cell) {
    node *u = &self->nodes[cell];
    u->g = u->rhs;
    u->queued = false;
    queue_remove(&self->open, cell);
    for (unsigned moves = improvable_predecessors(self, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cell predecessor = gb_grid_neighbour(self->grid, cell, direction);
        node *s = node_at(self, predecessor);
        gb_cost through = gb_arrival_cost(self->grid, cell, direction) + u->g;
        if (through < s->rhs) {
            s->rhs = through;
            s->successor = (uint8_t)gb_direction_reverse(direction);
            update_vertex(self, predecessor);
        }
    }
}

/* {23-28}, for g < rhs: its distance no longer holds, nor that of the cells that relied on it. */
static void expand_underconsistent(dstar_lite *self, gb_cell cell) {
    self->nodes[cell].g = GB_COST_INFINITE;
    update_vertex(self, cell);
    for (unsigned moves = gb_grid_moves(self->grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cell predecessor = gb_grid_neighbour(self->grid, cell, direction);
        if (node_at(self, predecessor)->successor == gb_direction_reverse(direction)) {
            recompute_rhs(self, predecessor);
        }
    }
}

/* {11-28}, the body of ComputeShortestPath's loop. GB_SOLVED stands for "go on". */
static inline gb_outcome process_top(dstar_lite *self) {
    gb_cell u = queue_top(&self->open)->cell;
    if (self->start_has_moved) {
        key old_key = queue_top(&self->open)->priority;
        key new_key = calculate_key(self, u);
        if (key_less(old_key, new_key)) {
            queue_update(&self->open, u, new_key);
            return GB_SOLVED;
        }
    }
    if (gb_limit_reached(self->query, self->counters.expanded)) {
        return gb_limit_outcome(self->query, self->counters.expanded);
    }
    if (!queue_reserve(&self->open)) {
        return GB_MEMORY_LIMIT;
    }
    count_expansion(self, u);
    if (self->nodes[u].g > self->nodes[u].rhs) {
        expand_overconsistent(self, u);
    } else {
        expand_underconsistent(self, u);
    }
    return GB_SOLVED;
}

/* ComputeShortestPath {10} */
static gb_outcome compute_shortest_path(dstar_lite *self) {
    const node *start = node_at(self, gb_grid_cell(self->grid, self->start));
    gb_outcome outcome = GB_SOLVED;
    while (outcome == GB_SOLVED && queue_size(&self->open) > 0 &&
           (start->rhs > start->g ||
            key_less(queue_top(&self->open)->priority, make_key(self, start, 0)))) {
        outcome = process_top(self);
    }
    return outcome == GB_SOLVED && start->rhs == GB_COST_INFINITE ? GB_NO_PATH : outcome;
}

/* {40-47}. A changed cell affects every move that starts within one step of it: its own, those into
 * it, and the diagonals that pass it. */
static void update_edges_around(dstar_lite *self, gb_cell changed) {
    gb_point centre = gb_grid_point(self->grid, changed);
    for (int32_t y = centre.y - 1; y <= centre.y + 1; y++) {
        for (int32_t x = centre.x - 1; x <= centre.x + 1; x++) {
            if (gb_grid_contains(self->grid, (gb_point){x, y})) {
                recompute_rhs(self, gb_grid_cell(self->grid, (gb_point){x, y}));
            }
        }
    }
}

/* {38-47}. False when memory is short. */
static bool repair(dstar_lite *self, gb_point start) {
    self->key_modifier += gb_estimate(self->heuristic, self->start, start);
    self->start_has_moved |= start.x != self->start.x || start.y != self->start.y;
    self->start = start;
    self->counters.peak_open = queue_size(&self->open);
    for (size_t i = 0; i < self->changed_count; i++) {
        if (!queue_reserve(&self->open)) {
            return false;
        }
        update_edges_around(self, self->changed[i]);
    }
    return true;
}

/* {34}, all the way to the goal. GB_NO_PATH if a cell on the way is still inconsistent. */
static gb_outcome extract_path(const dstar_lite *self, gb_result *result) {
    gb_point point = self->start;
    gb_cell cell = gb_grid_cell(self->grid, point);
    result->path.count = 0;
    result->cost = self->nodes[cell].rhs;
    while (gb_path_append(&result->path, point)) {
        if (cell == self->goal) {
            return GB_SOLVED;
        }
        unsigned direction = self->nodes[cell].successor;
        cell = gb_grid_neighbour(self->grid, cell, direction);
        point.x += gb_direction_x(direction);
        point.y += gb_direction_y(direction);
        if (self->nodes[cell].queued) {
            return GB_NO_PATH;
        }
    }
    return GB_MEMORY_LIMIT;
}

/* {31} and {48}. With exact estimates the first round is the last. A plugin's rounded ones can put
 * the key of a cell on the path one unit too high, and the search then has to go a little further.
 */
static gb_outcome plan(dstar_lite *self, gb_result *result) {
    for (;;) {
        gb_outcome outcome = compute_shortest_path(self);
        if (outcome != GB_SOLVED) {
            return outcome;
        }
        outcome = extract_path(self, result);
        if (outcome != GB_NO_PATH) {
            return outcome;
        }
        outcome = process_top(self);
        if (outcome != GB_SOLVED) {
            return outcome;
        }
    }
}

/* Main {29-48} */
static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    dstar_lite *self = state;
    self->query = query;
    self->counters = (gb_counters){0};
    if (query->replan && self->repairable && self->key_modifier < LARGEST_KEY_MODIFIER) {
        self->repairable = repair(self, query->start);
    } else {
        initialize(self, query->start, gb_grid_cell(self->grid, query->goal));
        self->repairable = true;
    }
    self->changed_count = 0;

    gb_outcome outcome = self->repairable ? plan(self, result) : GB_MEMORY_LIMIT;
    result->counters = self->counters;
    result->counters.memory_bytes = bytes_in_use(self);
    return outcome;
}

static const gb_option options[] = {
    GB_HEURISTIC_OPTION,
    {.name = "tie_break",
     .type = GB_OPTION_CHOICE,
     .summary = "which of two cells with equal f comes first; low_g is the paper's key",
     .default_value = "high_g",
     .choices = "high_g|low_g"},
    {0}};

const gb_search gb_dstar_lite = {
    .info = GB_SEARCH_INFO("dstar_lite", "D* Lite: repairs its plan when the map changes", options),
    .family = GB_FAMILY_INCREMENTAL,
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ALL,
    .needs = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE,
    .find = find,
    .create = gb_dstar_lite_create,
    .destroy = gb_dstar_lite_destroy,
    .update = gb_dstar_lite_update,
    .incremental = true,
};
