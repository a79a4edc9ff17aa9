/* Theta*: A* on the grid of corners, in which a node takes its parent's parent if it can see it.
 * Nash, Daniel, Koenig and Felner, "Theta*: Any-Angle Path Planning on Grids", 2007.
 *
 * Lazy Theta* assumes that it can, and looks only when the node leaves the open list. Nash, Koenig
 * and Tovey, "Lazy Theta*: Any-Angle Path Planning and Path Length Analysis in 3D", 2010.
 *
 * Both find a path if there is one, and promise nothing of its length. */
#include "waypoints.h"

#include <string.h>

enum { LOS_CHECKS };

typedef struct node {
    gb_cost g;
    gb_cell parent;
    uint32_t stamp; /* the query's if it is open, and one more if it is closed */
} node;

typedef struct theta {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_estimator *heuristic; /* NULL for the straight-line distance, which needs no call */
    gb_sight *sight;
    node *nodes;
    gb_heap open;
    uint32_t stamp;

    const gb_query *query;
    gb_counters counters;
    int64_t los_checks, touched;
} theta;

GB_INLINE gb_cost cost_between(const theta *self, gb_point from, gb_point to) {
    return gb_length_cost(self->grid, gb_length(from, to));
}

GB_INLINE bool sees(theta *self, gb_point from, gb_point to) {
    self->los_checks++;
    return gb_line_of_sight(self->sight, from, to);
}

GB_INLINE gb_cost estimate(const theta *self, gb_point point) {
    return self->heuristic ? gb_estimate(self->heuristic, point, self->query->goal)
                           : cost_between(self, point, self->query->goal);
}

static void trace(const theta *self, gb_event_type type, gb_cell cell, gb_cost h) {
    const node *traced = &self->nodes[cell];
    gb_event event = {type, gb_grid_point(self->grid, cell),
                      gb_grid_point(self->grid, traced->parent), traced->g, h};
    self->query->trace(self->query->trace_user, &event);
}

GB_INLINE void open_node(theta *self, gb_cell cell, gb_point point, gb_cost g, gb_cell parent) {
    bool is_open = self->nodes[cell].stamp == self->stamp;
    uint32_t place = is_open ? self->open.positions[cell] : self->open.count++;
    gb_cost h = is_open ? self->open.entries[place].key - self->open.entries[place].g
                        : estimate(self, point);
    self->nodes[cell] = (node){g, parent, self->stamp};
    self->touched += !is_open;
    int64_t order = gb_entry_order(GB_HIGH_G, self->counters.generated++);
    gb_heap_sift_up(&self->open, place, (gb_entry){g + h, g, order, cell, cell}, GB_HIGH_G);
    if (GB_RARELY(self->query->trace)) {
        trace(self, is_open ? GB_EVENT_IMPROVE : GB_EVENT_GENERATE, cell, h);
    }
}

/* A neighbour to which even the straight line from the parent is no gain needs no look. */
GB_INLINE void expand(theta *self, gb_cell cell, bool lazy) {
    const gb_grid *grid = self->grid;
    const node here = self->nodes[cell];
    gb_point point = gb_grid_point(grid, cell);
    gb_point origin = gb_grid_point(grid, here.parent);
    gb_cost origin_g = self->nodes[here.parent].g;
    for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cell next = gb_grid_neighbour(grid, cell, direction);
        const node *old = &self->nodes[next];
        bool is_open = old->stamp == self->stamp;
        if (old->stamp > self->stamp || (is_open && old->parent == here.parent)) {
            continue;
        }
        gb_point to = {point.x + gb_direction_x(direction), point.y + gb_direction_y(direction)};
        gb_cost old_g = is_open ? old->g : GB_COST_INFINITE;
        gb_cost direct = origin_g + cost_between(self, origin, to);
        if (direct >= old_g) {
            continue;
        }
        if (lazy || cell == here.parent || sees(self, origin, to)) {
            open_node(self, next, to, direct, here.parent);
        } else if (here.g + grid->cheapest[direction] < old_g) {
            open_node(self, next, to, here.g + grid->cheapest[direction], cell);
        }
    }
}

/* Where the assumed line is blocked, the best closed neighbour becomes the parent. */
static void confirm_parent(theta *self, gb_cell cell) {
    const gb_grid *grid = self->grid;
    node *here = &self->nodes[cell];
    if (cell == here->parent ||
        sees(self, gb_grid_point(grid, here->parent), gb_grid_point(grid, cell))) {
        return;
    }
    here->g = GB_COST_INFINITE;
    for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cell next = gb_grid_neighbour(grid, cell, direction);
        const node *beside = &self->nodes[next];
        if (beside->stamp > self->stamp && beside->g + grid->cheapest[direction] < here->g) {
            here->g = beside->g + grid->cheapest[direction];
            here->parent = next;
        }
    }
}

static gb_outcome extract_path(const theta *self, gb_cell cell, gb_result *result) {
    while (gb_path_append(&result->path, gb_grid_point(self->grid, cell))) {
        if (self->nodes[cell].parent == cell) {
            gb_path_reverse(&result->path);
            return gb_finish_waypoints(self->grid, result);
        }
        cell = self->nodes[cell].parent;
    }
    return GB_MEMORY_LIMIT;
}

GB_INLINE gb_outcome search(theta *self, gb_result *result, bool lazy) {
    gb_counters *counters = &self->counters;
    gb_cell goal = gb_grid_cell(self->grid, self->query->goal);
    while (self->open.count > 0) {
        if (self->open.count > counters->peak_open) {
            counters->peak_open = self->open.count;
        }
        gb_entry entry = gb_heap_remove(&self->open, 0, GB_HIGH_G);
        if (lazy) {
            confirm_parent(self, entry.cell);
        }
        if (entry.cell == goal) {
            return extract_path(self, goal, result);
        }
        if (gb_limit_reached(self->query, counters->expanded)) {
            return gb_limit_outcome(self->query, counters->expanded);
        }
        if (!gb_heap_reserve(&self->open, 8)) {
            return GB_MEMORY_LIMIT;
        }
        counters->expanded++;
        if (GB_RARELY(self->query->trace)) {
            trace(self, GB_EVENT_EXPAND, entry.cell, entry.key - entry.g);
        }
        self->nodes[entry.cell].stamp++;
        expand(self, entry.cell, lazy);
    }
    return GB_NO_PATH;
}

GB_INLINE gb_outcome find(theta *self, const gb_query *query, gb_result *result, bool lazy) {
    if (self->stamp > UINT32_MAX - 4) {
        memset(self->nodes, 0, self->grid->cell_count * sizeof *self->nodes);
        self->stamp = 0;
    }
    self->stamp += 2;
    self->query = query;
    self->counters = (gb_counters){0};
    self->los_checks = self->touched = self->open.count = 0;
    gb_cell start = gb_grid_cell(self->grid, query->start);
    open_node(self, start, query->start, 0, start);
    gb_outcome outcome = search(self, result, lazy);
    result->counters = self->counters;
    result->counters.memory_bytes = self->touched * (int64_t)(sizeof(node) + sizeof(uint32_t)) +
                                    self->counters.peak_open * (int64_t)sizeof(gb_entry);
    gb_report_counter(query, LOS_CHECKS, self->los_checks);
    return outcome;
}

static gb_outcome find_eagerly(void *state, const gb_query *query, gb_result *result) {
    return find(state, query, result, false);
}

static gb_outcome find_lazily(void *state, const gb_query *query, gb_result *result) {
    return find(state, query, result, true);
}

static void destroy(void *state) {
    theta *self = state;
    gb_sight_destroy(self->sight);
    gb_release(self->allocator, self->nodes);
    gb_release(self->allocator, self->open.positions);
    gb_release(self->allocator, self->open.entries);
    gb_release(self->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    const gb_grid *grid = setup->grid;
    gb_allocator *allocator = setup->allocator;
    theta *self = *state = gb_allocate(allocator, 1, sizeof *self);
    if (self) {
        *self = (theta){.grid = grid, .allocator = allocator, .open.allocator = allocator};
        gb_heuristic_use use;
        gb_config_heuristics(setup->config, 0, &use);
        self->heuristic = use.config ? setup->heuristic : NULL;
        self->sight = gb_sight_create(grid, allocator);
        self->nodes = gb_allocate(allocator, grid->cell_count, sizeof *self->nodes);
        self->open.positions = gb_allocate(allocator, grid->cell_count, sizeof(uint32_t));
        if (self->sight && self->nodes && self->open.positions && gb_heap_reserve(&self->open, 1)) {
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the nodes");
}

static const gb_option options[] = {GB_HEURISTIC_OPTION, {0}};

static const gb_counter counters[] = {[LOS_CHECKS] = GB_LOS_CHECKS_COUNTER, {0}};

const gb_search gb_theta = {
    .info = GB_SEARCH_INFO("theta", "Theta*: A* in which a parent is any corner in sight", options),
    .find = find_eagerly,
    .create = create,
    .destroy = destroy,
    .counters = counters,
    .family = GB_FAMILY_ANY_ANGLE,
    .angles = GB_ANY_ANGLE_ONLY,
};

const gb_search gb_lazy_theta = {
    .info =
        GB_SEARCH_INFO("lazy_theta", "Lazy Theta*: one line of sight for each expansion", options),
    .find = find_lazily,
    .create = create,
    .destroy = destroy,
    .counters = counters,
    .family = GB_FAMILY_ANY_ANGLE,
    .angles = GB_ANY_ANGLE_ONLY,
};
