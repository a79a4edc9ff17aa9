/* The steps of the loop in astar_loop.h, in the order in which it takes them. */
#ifndef GRIDBENCH_SEARCH_BEST_FIRST_STEPS_H
#define GRIDBENCH_SEARCH_BEST_FIRST_STEPS_H

#include "pathmax.h"

/* A node that has come off the open list. */
typedef struct open_node {
    gb_cell cell;
    uint32_t slot;
    gb_cost g;
    gb_node word;
} open_node;

GB_INLINE void insert(run *self, gb_cell cell, uint32_t slot, gb_cost g, gb_cost h, bool is_open,
                      unsigned direction, tuning is) {
    int64_t order =
        gb_entry_order(is.tie_break, self->generated + (is.pathmax ? self->refreshed : 0));
    gb_open_insert(&self->search->open, (gb_entry){key_of(self, g, h, is), g, order, cell, slot},
                   is_open, direction >= GB_NORTH_EAST, is.open_list, is.tie_break);
}

/* Empties the open list, and tells the ring how far keys are likely to lie from the last one taken.
 */
static inline void start_open_list(best_first *search, gb_cost first_key) {
    search->lacks_room = false;
    search->open.heap.count = search->open.heap_peak = 0;
    if (search->tuning.open_list == GB_STEP_QUEUES) {
        gb_step_queues_start(&search->open.steps);
    }
    if (!gb_open_has_ring(search->tuning.open_list)) {
        return;
    }
    tuning is = search->tuning;
    /* A convex key is at first twice the linear one, and so it is at the goal. */
    gb_cost move = search->grid.dearest_move * (is.priority == GB_LINEAR ? 1 : 2);
    gb_cost rise = move * (search->g_weight + (is.estimate == NO_ESTIMATE ? 0 : search->h_weight));
    gb_cost fall = 0;
    if (is.weighted_key) {
        fall = rise + first_key / search->h_weight * (search->h_weight - search->g_weight);
    } else if (search->heuristic && !(search->heuristic->promises & GB_CONSISTENT)) {
        /* A heuristic that overestimates acts as a weight does. */
        fall = rise + (search->heuristic->promises & GB_ADMISSIBLE ? 0 : first_key / 2);
    }
    gb_batch_start(&search->open.batch);
    gb_ring_start(&search->open.ring, first_key, fall, fall + rise);
}

GB_INLINE bool open_start(run *self, tuning is) {
    gb_point start = self->search->query.start;
    gb_cell cell = gb_grid_cell(&self->search->grid, start);
    uint32_t slot = slot_of(self, cell, is);
    gb_cost h = estimate(self, start, is);
    start_open_list(self->search, key_of(self, 0, h, is));
    if (!gb_open_reserve(&self->search->open, is.open_list)) {
        return false;
    }
    self->goal = gb_grid_cell(&self->search->grid, self->search->query.goal);
    self->generated = self->touched = self->peak_open = 1;
    gb_nodes_set(&self->search->nodes, slot, gb_node_make(0, 0));
    if (is.pathmax) {
        self->search->raised_h[slot] = h;
    }
    insert(self, cell, slot, 0, h, false, 0, is);
    trace(self, (gb_event){GB_EVENT_GENERATE, start, start, 0, h}, is);
    return true;
}

/* False when the open list is empty, or has no room for an expansion. */
GB_INLINE bool take_lowest_f(run *self, open_node *node, tuning is) {
    best_first *search = self->search;
    gb_entry entry;
    while (gb_open_pop(&search->open, &entry, is.open_list, is.tie_break)) {
        uint32_t slot = is.hashed ? entry.link : entry.cell;
        *node = (open_node){entry.cell, slot, entry.g, gb_nodes_get(&search->nodes, slot)};
        if (gb_node_g(node->word) != entry.g) {
            continue; /* left behind when its node was improved */
        }
        if (GB_RARELY(!gb_open_reserve(&search->open, is.open_list))) {
            search->lacks_room = true;
            return false;
        }
        if (is.pathmax && key_of(self, entry.g, search->raised_h[slot], is) > entry.key) {
            self->refreshed++;
            insert(self, entry.cell, slot, entry.g, search->raised_h[slot], false, 0, is);
            continue;
        }
        if (is.counts_necessary && entry.key > self->lower_bound) {
            self->lower_bound = entry.key;
            self->expanded_below = self->expanded;
        }
        return true;
    }
    return false;
}

GB_INLINE bool is_goal(const run *self, open_node node) {
    return GB_RARELY(node.cell == self->goal);
}

/* The cost is summed here because after a reopening the path can be cheaper than the goal's g. */
GB_INLINE gb_outcome follow_parents_to_start(run *self, gb_result *result, tuning is) {
    const gb_grid *grid = &self->search->grid;
    gb_cell start = gb_grid_cell(grid, self->search->query.start);
    gb_cell cell = self->goal;
    gb_cost cost = 0;
    while (gb_path_append(&result->path, gb_grid_point(grid, cell))) {
        if (cell == start) {
            if (!self->search->backward) {
                gb_path_reverse(&result->path);
            }
            result->cost = cost;
            return GB_SOLVED;
        }
        unsigned direction =
            gb_nodes_get(&self->search->nodes, slot_of(self, cell, is)) & GB_NODE_DIRECTION;
        cell = gb_grid_neighbour(grid, cell, gb_direction_reverse(direction));
        cost += step_cost(self, cell, direction, is);
    }
    return GB_MEMORY_LIMIT;
}

GB_INLINE bool is_at_limit(const run *self) {
    return GB_RARELY(gb_limit_reached(&self->search->query, self->expanded));
}

/* Sends for what the expansions of this cell's neighbours will read, and in a batch the next. */
GB_INLINE void fetch_ahead(const best_first *search, ptrdiff_t cell, tuning is) {
    if (is.hashed || gb_nodes_are_cached(&search->grid)) {
        return;
    }
    gb_nodes_fetch_around(&search->nodes, &search->grid, cell);
    if (is.open_list == GB_BATCHED_RING) {
        ptrdiff_t next = search->open.batch.first->cell;
        gb_fetch(search->nodes.words, next - search->grid.width, sizeof(uint64_t));
        gb_fetch(search->nodes.words, next + search->grid.width, sizeof(uint64_t));
        gb_fetch(search->grid.moves, next, 1);
    }
}

/* Counts the expansion, and finds the moves that are worth taking. */
GB_INLINE gb_expansion expand(run *self, open_node node, tuning is) {
    const best_first *search = self->search;
    gb_point point = gb_grid_point(&search->grid, node.cell);
    if (is.traced) {
        unsigned back = gb_direction_reverse(node.word & GB_NODE_DIRECTION);
        gb_cost h = is.pathmax ? search->raised_h[node.slot] : estimate(self, point, is);
        gb_point parent = node.g ? beside(self, point, back) : point;
        trace(self, (gb_event){GB_EVENT_EXPAND, point, parent, node.g, h}, is);
    }
    self->expanded++;
    self->highest_g = node.g > self->highest_g ? node.g : self->highest_g;
    fetch_ahead(search, node.cell, is);
    if (is.pathmax) {
        propagate_estimates(self, node.cell, point, is);
    }
    unsigned moves = is.hashed ? gb_grid_moves(&search->grid, node.cell)
                               : gb_cheaper_moves(&search->grid, &search->nodes, node.cell, node.g,
                                                  travel_of(is));
    return (gb_expansion){node.cell, moves, point, node.g};
}

/* Hashed nodes are compared only here, so that each is looked up once. */
GB_INLINE bool next_cheaper_way(run *self, gb_expansion *from, gb_way *way, tuning is) {
    while (from->moves) {
        *way = gb_take_way(&self->search->grid, from, travel_of(is));
        self->slot = slot_of(self, way->cell, is);
        if (!is.hashed || way->g < gb_node_g(gb_nodes_get(&self->search->nodes, self->slot))) {
            return true;
        }
    }
    return false;
}

/* False when the way ends at one node more than `max_nodes`. */
GB_INLINE bool has_room_for_node(const run *self, tuning is) {
    return !is.hashed || self->touched < self->search->max_nodes ||
           !gb_node_is_new(gb_nodes_get(&self->search->nodes, self->slot));
}

/* A node keeps its parent as the direction in which it was reached. Returns whether it was open. */
GB_INLINE bool set_g_and_parent(run *self, gb_way way, tuning is) {
    gb_node old = gb_nodes_get(&self->search->nodes, self->slot);
    bool is_new = gb_node_is_new(old);
    bool was_closed = is.closed == CLOSED_REOPENS && !is_new && (old & GB_NODE_CLOSED);
    self->touched += is_new;
    self->reopened += was_closed;
    self->generated++;
    gb_nodes_set(&self->search->nodes, self->slot, gb_node_make(way.g, way.direction));
    return !is_new && !was_closed;
}

GB_INLINE gb_cost estimate_at_end(const run *self, gb_way way, tuning is) {
    if (is.pathmax) {
        /* In a hash table, two new neighbours may have shared a slot until now. */
        self->search->raised_h[self->slot] = self->search->neighbour_h[way.direction];
        return self->search->neighbour_h[way.direction];
    }
    return estimate_beside(self, way.parent, way.direction, is);
}

GB_INLINE void put_on_open_list(run *self, gb_way way, gb_cost h, bool was_open, tuning is) {
    insert(self, way.cell, self->slot, way.g, h, was_open, way.direction, is);
    gb_event_type type = was_open ? GB_EVENT_IMPROVE : GB_EVENT_GENERATE;
    trace(self, (gb_event){type, way.point, way.parent, way.g, h}, is);
}

GB_INLINE void close_node(run *self, open_node node, tuning is) {
    gb_nodes *nodes = &self->search->nodes;
    if (is.closed == CLOSED_STAYS) {
        /* No way is cheaper than 0, so the node is never improved. */
        gb_nodes_set(nodes, node.slot, gb_node_make(0, node.word & GB_NODE_DIRECTION));
    } else if (is.closed == CLOSED_REOPENS) {
        gb_nodes_set(nodes, node.slot, node.word | GB_NODE_CLOSED);
    }
    int64_t live = self->touched + self->reopened - self->expanded;
    self->peak_open = live > self->peak_open ? live : self->peak_open;
}

GB_INLINE bool ran_out_of_memory(const run *self) {
    return self->search->lacks_room || self->search->open.ring.out_of_memory;
}

#endif
