/* One expansion of the best-first loop: every neighbour to which a node gives a cheaper way is put
 * on the open list. */
#ifndef GRIDBENCH_SEARCH_BEST_FIRST_EXPAND_H
#define GRIDBENCH_SEARCH_BEST_FIRST_EXPAND_H

#include "best_first_state.h"

/* The counters of one query. They are apart from the search so that they can live in registers. */
typedef struct run {
    best_first *search;
    int64_t expanded, generated, reopened, touched, peak_open;
    int64_t refreshed; /* insertions that only raised a key */
    gb_cost highest_g; /* of the nodes expanded */

    /* The highest key taken so far, and the expansions before it was first taken. */
    gb_cost lower_bound;
    int64_t expanded_below;
} run;

GB_INLINE uint32_t slot_of(run *self, gb_cell cell, variant is) {
    return is.hashed ? gb_nodes_probe(&self->search->nodes, cell) : cell;
}

GB_INLINE gb_point beside(const run *self, gb_point point, size_t direction) {
    return (gb_point){point.x + (int32_t)self->search->step_x[direction],
                      point.y + (int32_t)self->search->step_y[direction]};
}

GB_INLINE gb_cost estimate(const run *self, gb_point point, variant is) {
    const best_first *search = self->search;
    gb_point goal = search->query.goal;
    if (is.estimate == BY_TABLE) {
        const gb_cost *place = search->table + gb_grid_cell(&search->grid, point);
        /* The rows beside it are likely to be asked for when this cell is expanded. */
        gb_fetch(place, -(ptrdiff_t)search->grid.width, sizeof *place);
        gb_fetch(place, search->grid.width, sizeof *place);
        return *place;
    }
    if (is.estimate == BY_CALL) {
        return is.reversed ? gb_estimate(search->heuristic, goal, point)
                           : gb_estimate(search->heuristic, point, goal);
    }
    return is.estimate == BY_FORMULA ? gb_formula_at(search->formula, point, goal) : 0;
}

/* The same for a neighbour, in fewer instructions. */
GB_INLINE gb_cost estimate_beside(const run *self, gb_point point, size_t direction, variant is) {
    const best_first *search = self->search;
    if (is.estimate != BY_FORMULA) {
        return estimate(self, beside(self, point, direction), is);
    }
    int64_t dx = llabs((uint32_t)point.x + search->from_goal_x[direction]);
    int64_t dy = llabs((uint32_t)point.y + search->from_goal_y[direction]);
    return search->excess * (dx > dy ? dx : dy) + search->formula.shorter * (dx + dy);
}

GB_INLINE gb_cost key_of(const run *self, gb_cost g, gb_cost h, variant is) {
    gb_fraction weight = {self->search->h_weight, self->search->g_weight};
    if (is.priority != GB_LINEAR) {
        return gb_convex_key(is.priority, weight, g, h);
    }
    return is.weighted_key ? weight.denominator * g + weight.numerator * h : g + h;
}

/* What a step of the search costs. */
GB_INLINE gb_cost move_cost(const run *self, gb_cell cell, unsigned direction, variant is) {
    const gb_grid *grid = &self->search->grid;
    return is.uniform    ? grid->cheapest[direction]
           : is.reversed ? gb_arrival_cost(grid, cell, direction)
                         : gb_priced_move_cost(grid, cell, direction);
}

/* Whether `promising_moves` leaves it to its caller to compare the costs. */
GB_INLINE bool tries_every_move(variant is) {
    return is.hashed || is.reversed;
}

GB_INLINE void trace(const run *self, gb_event event, variant is) {
    if (is.traced) {
        event.type = gb_event_on_side(event.type, self->search->backward);
        self->search->query.trace(self->search->query.trace_user, &event);
    }
}

GB_INLINE void insert(run *self, gb_cell cell, uint32_t slot, gb_cost g, gb_cost h, bool is_open,
                      unsigned direction, variant is) {
    int64_t order =
        gb_entry_order(is.tie_break, self->generated + (is.pathmax ? self->refreshed : 0));
    gb_open_insert(&self->search->open, (gb_entry){key_of(self, g, h, is), g, order, cell, slot},
                   is_open, direction >= GB_NORTH_EAST, is.open_list, is.tie_break);
}

/* How the moves of a grid are priced: all alike, by the rate of the cell entered, or in any way. */
typedef enum pricing { ALIKE, BY_CELL, BY_MOVE } pricing;

/* A bit for each neighbour to which a step would be a cheaper way. All eight are tested, on the map
 * or not, since a branch for each would often be mispredicted. */
GB_INLINE unsigned cheaper_neighbours(const run *self, gb_cell cell, gb_cost g, pricing prices,
                                      variant is) {
    const gb_grid *grid = &self->search->grid;
    const gb_nodes *nodes = &self->search->nodes;
    gb_node here = gb_node_make(g, GB_NODE_FLAGS);
    unsigned cheaper = 0;
#pragma GCC unroll 8
    for (int direction = 7; direction >= 0; direction--) {
        ptrdiff_t row = cell + gb_direction_y(direction) * (ptrdiff_t)grid->width;
        ptrdiff_t x = gb_direction_x(direction);
        unsigned alike = direction < GB_NORTH_EAST ? GB_NORTH : GB_NORTH_EAST;
        gb_node step = prices == ALIKE ? gb_node_make(grid->cheapest[alike], 0)
                       : prices == BY_CELL
                           ? grid->rates[row + x] * gb_node_make(grid->length[alike], 0)
                           : gb_node_make(gb_priced_move_cost(grid, cell, direction), 0);
        cheaper =
            gb_append_less(cheaper, here + step, (nodes->words + row)[x] - nodes->base, !is.traced);
    }
    return cheaper;
}

/* The legal moves that give a cheaper way to a neighbour. */
GB_INLINE unsigned promising_moves(const run *self, gb_cell cell, gb_cost g, variant is) {
    const gb_grid *grid = &self->search->grid;
    if (tries_every_move(is)) {
        return gb_grid_moves(grid, cell);
    }
    if (is.uniform) {
        return gb_grid_moves(grid, cell) & cheaper_neighbours(self, cell, g, ALIKE, is);
    }
    bool by_cell = grid->priced_by_cell && !grid->charges;
    return gb_grid_moves(grid, cell) & (by_cell ? cheaper_neighbours(self, cell, g, BY_CELL, is)
                                                : cheaper_neighbours(self, cell, g, BY_MOVE, is));
}

/* Bidirectional pathmax, one step deep (Felner and others, "Inconsistent Heuristics in Theory and
 * Practice", 2011): the neighbours' estimates raise this node's, and it raises theirs. */
GB_INLINE void propagate_estimates(run *self, gb_cell cell, gb_cost *neighbour_h, variant is) {
    const gb_grid *grid = &self->search->grid;
    gb_cost *raised_h = self->search->raised_h;
    gb_cost *own = &raised_h[slot_of(self, cell, is)];
    for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        uint32_t slot = slot_of(self, gb_grid_neighbour(grid, cell, direction), is);
        neighbour_h[direction] =
            gb_node_is_new(gb_nodes_get(&self->search->nodes, slot))
                ? estimate(self, beside(self, gb_grid_point(grid, cell), direction), is)
                : raised_h[slot];
        gb_cost implied =
            neighbour_h[direction] - move_cost(self, gb_grid_neighbour(grid, cell, direction),
                                               gb_direction_reverse(direction), is);
        *own = implied > *own ? implied : *own;
    }
    for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cost implied = *own - move_cost(self, cell, direction, is);
        neighbour_h[direction] =
            implied > neighbour_h[direction] ? implied : neighbour_h[direction];
        raised_h[slot_of(self, gb_grid_neighbour(grid, cell, direction), is)] =
            neighbour_h[direction];
    }
}

/* Sends for what the expansions of this cell's neighbours will read, and in a batch the next. */
GB_INLINE void fetch_ahead(const best_first *search, ptrdiff_t cell, variant is) {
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

/* False when `max_nodes` is too few. */
GB_INLINE bool expand(run *self, gb_cell cell, gb_cost g, variant is) {
    gb_point point = gb_grid_point(&self->search->grid, cell);
    gb_cost neighbour_h[8];
    fetch_ahead(self->search, cell, is);
    if (is.pathmax) {
        propagate_estimates(self, cell, neighbour_h, is);
    }
    for (unsigned moves = promising_moves(self, cell, g, is); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cell next = gb_grid_neighbour(&self->search->grid, cell, direction);
        gb_cost next_g = g + move_cost(self, cell, direction, is);
        uint32_t slot = slot_of(self, next, is);
        gb_node old = gb_nodes_get(&self->search->nodes, slot);
        if (tries_every_move(is) && gb_node_g(old) <= next_g) {
            continue;
        }
        bool is_new = gb_node_is_new(old);
        if (is.hashed && is_new && self->touched == self->search->max_nodes) {
            return false;
        }
        bool was_closed = is.closed == CLOSED_REOPENS && !is_new && (old & GB_NODE_CLOSED);
        self->touched += is_new;
        self->reopened += was_closed;
        self->generated++;
        gb_nodes_set(&self->search->nodes, slot, gb_node_make(next_g, direction));

        gb_cost h =
            is.pathmax ? neighbour_h[direction] : estimate_beside(self, point, direction, is);
        if (is.pathmax) {
            self->search->raised_h[slot] = h;
        }
        bool is_open = !is_new && !was_closed;
        insert(self, next, slot, next_g, h, is_open, direction, is);
        trace(self,
              (gb_event){is_open ? GB_EVENT_IMPROVE : GB_EVENT_GENERATE,
                         beside(self, point, direction), point, next_g, h},
              is);
    }
    return true;
}

#endif
