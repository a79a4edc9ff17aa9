/* Bidirectional pathmax, one step deep. Two neighbours' distances from the goal differ by at most
 * the move between them, so a high estimate at one raises a low one at the other. Felner and
 * others, "Inconsistent Heuristics in Theory and Practice", 2011. */
#ifndef GRIDBENCH_SEARCH_BEST_FIRST_PATHMAX_H
#define GRIDBENCH_SEARCH_BEST_FIRST_PATHMAX_H

#include "run.h"

/* The neighbours' estimates raise this node's, and it raises theirs. */
GB_INLINE void propagate_estimates(run *self, gb_cell cell, gb_point point, tuning is) {
    const gb_grid *grid = &self->search->grid;
    gb_cost *raised_h = self->search->raised_h;
    gb_cost *neighbour_h = self->search->neighbour_h;
    uint32_t own_slot = slot_of(self, cell, is);
    gb_cost own = raised_h[own_slot];
    for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cell next = gb_grid_neighbour(grid, cell, direction);
        uint32_t slot = slot_of(self, next, is);
        gb_cost h = neighbour_h[direction] =
            gb_node_is_new(gb_nodes_get(&self->search->nodes, slot))
                ? estimate_beside(self, point, direction, is)
                : raised_h[slot];
        gb_cost implied = h - step_cost(self, next, gb_direction_reverse(direction), is);
        own = implied > own ? implied : own;
    }
    raised_h[own_slot] = own;
    for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
        unsigned direction = gb_take_direction(&moves);
        gb_cost implied = own - step_cost(self, cell, direction, is);
        gb_cost h = implied > neighbour_h[direction] ? implied : neighbour_h[direction];
        raised_h[slot_of(self, gb_grid_neighbour(grid, cell, direction), is)] = h;
        neighbour_h[direction] = h;
    }
}

#endif
