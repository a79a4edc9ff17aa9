/* The one best-first loop: take the first node off the open list, stop if it is the goal, and else
 * put every neighbour to which it gives a cheaper way on the list.
 *
 * Each function takes a `variant` by value and is inlined. The instances in best_first_instances.c
 * fix some or all of its fields, and the compiler drops the cases that they do not need. */
#ifndef GRIDBENCH_SEARCH_BEST_FIRST_LOOP_H
#define GRIDBENCH_SEARCH_BEST_FIRST_LOOP_H

#include "best_first_expand.h"

GB_INLINE void trace_expansion(run *self, gb_cell cell, uint32_t slot, gb_node node, variant is) {
    unsigned direction = node & GB_NODE_DIRECTION;
    if (is.traced) {
        gb_point point = gb_grid_point(&self->search->grid, cell);
        gb_point parent =
            gb_node_g(node) ? beside(self, point, gb_direction_reverse(direction)) : point;
        gb_cost h = is.pathmax ? self->search->raised_h[slot] : estimate(self, point, is);
        trace(self, (gb_event){GB_EVENT_EXPAND, point, parent, gb_node_g(node), h}, is);
    }
}

GB_INLINE void close_node(run *self, uint32_t slot, gb_node node, variant is) {
    if (is.closed == CLOSED_STAYS) {
        /* No way is cheaper than 0, so the node is never improved. */
        gb_nodes_set(&self->search->nodes, slot, gb_node_make(0, node & GB_NODE_DIRECTION));
    } else if (is.closed == CLOSED_REOPENS) {
        gb_nodes_set(&self->search->nodes, slot, node | GB_NODE_CLOSED);
    }
}

/* The cost is summed here because after a reopening the path can be cheaper than the goal's g. */
GB_INLINE gb_outcome extract_path(run *self, gb_result *result, variant is) {
    const gb_grid *grid = &self->search->grid;
    gb_cell start = gb_grid_cell(grid, self->search->query.start);
    gb_cell cell = gb_grid_cell(grid, self->search->query.goal);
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
        cost += move_cost(self, cell, direction, is);
    }
    return GB_MEMORY_LIMIT;
}

/* Empties the open list, and tells the ring how far keys are likely to lie from the last one taken.
 */
static inline void start_open_list(best_first *search, gb_cost first_key) {
    search->open.heap.count = search->open.heap_peak = 0;
    if (search->variant.open_list == GB_STEP_QUEUES) {
        gb_step_queues_start(&search->open.steps);
    }
    if (!gb_open_has_ring(search->variant.open_list)) {
        return;
    }
    variant is = search->variant;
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

GB_INLINE bool open_start(run *self, variant is) {
    gb_point start = self->search->query.start;
    gb_cell cell = gb_grid_cell(&self->search->grid, start);
    uint32_t slot = slot_of(self, cell, is);
    gb_cost h = estimate(self, start, is);
    start_open_list(self->search, key_of(self, 0, h, is));
    if (!gb_open_reserve(&self->search->open, is.open_list)) {
        return false;
    }
    self->generated = self->touched = self->peak_open = 1;
    gb_nodes_set(&self->search->nodes, slot, gb_node_make(0, 0));
    if (is.pathmax) {
        self->search->raised_h[slot] = h;
    }
    insert(self, cell, slot, 0, h, false, 0, is);
    trace(self, (gb_event){GB_EVENT_GENERATE, start, start, 0, h}, is);
    return true;
}

GB_INLINE gb_outcome search_loop(run *self, gb_result *result, variant is) {
    gb_open_list *open = &self->search->open;
    gb_cell goal = gb_grid_cell(&self->search->grid, self->search->query.goal);
    gb_entry entry;
    while (gb_open_pop(open, &entry, is.open_list, is.tie_break)) {
        uint32_t slot = is.hashed ? entry.link : entry.cell;
        gb_node node = gb_nodes_get(&self->search->nodes, slot);
        if (gb_node_g(node) != entry.g) {
            continue; /* left behind when its node was improved */
        }
        if (GB_RARELY(!gb_open_reserve(open, is.open_list))) {
            return GB_MEMORY_LIMIT;
        }
        if (is.pathmax && entry.g + self->search->raised_h[slot] > entry.key) {
            self->refreshed++;
            insert(self, entry.cell, slot, entry.g, self->search->raised_h[slot], false, 0, is);
            continue;
        }
        if (is.counts_necessary && entry.key > self->lower_bound) {
            self->lower_bound = entry.key;
            self->expanded_below = self->expanded;
        }
        if (GB_RARELY(entry.cell == goal)) {
            return extract_path(self, result, is);
        }
        if (GB_RARELY(gb_limit_reached(&self->search->query, self->expanded))) {
            return gb_limit_outcome(&self->search->query, self->expanded);
        }
        trace_expansion(self, entry.cell, slot, node, is);
        self->expanded++;
        self->highest_g = entry.g > self->highest_g ? entry.g : self->highest_g;
        if (!expand(self, entry.cell, entry.g, is)) {
            return GB_MEMORY_LIMIT;
        }
        close_node(self, slot, node, is);
        int64_t live = self->touched + self->reopened - self->expanded;
        self->peak_open = live > self->peak_open ? live : self->peak_open;
    }
    return open->ring.out_of_memory ? GB_MEMORY_LIMIT : GB_NO_PATH;
}

/* A bound above the cost was none: the heuristic has overestimated, and the count stays unknown. */
GB_INLINE void report_necessary(const run *self, gb_outcome outcome, gb_cost cost) {
    if (outcome == GB_NO_PATH) {
        gb_report_counter(&self->search->query, NECESSARY, self->expanded);
    } else if (outcome == GB_SOLVED && self->lower_bound == cost) {
        gb_report_counter(&self->search->query, NECESSARY, self->expanded_below);
    }
}

GB_INLINE gb_outcome find(best_first *search, gb_result *result, variant is) {
    run self = {.search = search};
    gb_outcome outcome = open_start(&self, is) ? search_loop(&self, result, is) : GB_MEMORY_LIMIT;
    if (is.counts_necessary) {
        report_necessary(&self, outcome, result->cost);
    }
    result->counters = (gb_counters){
        .expanded = self.expanded,
        .generated = self.generated,
        .reopened = self.reopened,
        .peak_open = self.peak_open,
        .memory_bytes =
            self.touched * search->node_bytes + gb_open_peak_bytes(&search->open, is.open_list),
    };
    if (gb_open_has_ring(is.open_list)) {
        gb_ring_finish(&search->open.ring);
    }
    gb_nodes_forget(&search->nodes, self.highest_g + search->grid.dearest_move);
    return outcome;
}

#endif
