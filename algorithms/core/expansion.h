/* The expansion of a node: which of its neighbours it gives a cheaper way to, and those ways one by
 * one. The best-first loop and every search that is made of sides share it. */
#ifndef GRIDBENCH_CORE_EXPANSION_H
#define GRIDBENCH_CORE_EXPANSION_H

#include "nodes.h"

/* How a search pays for its steps. Where this is a constant, only its own case is compiled. */
typedef struct gb_travel {
    bool uniform;  /* as the grid is */
    bool backward; /* from the goal, so that the traveller makes the opposite move */
    bool portable; /* no assembly; traced searches are so, and the tests hold the others to them */
} gb_travel;

/* A way to a cell, which ends with a move in `direction` from `parent`. */
typedef struct gb_way {
    gb_cell cell;
    unsigned direction;
    gb_point point, parent;
    gb_cost g;
} gb_way;

/* A node that is being expanded. */
typedef struct gb_expansion {
    gb_cell cell;
    unsigned moves; /* those that are left to take */
    gb_point point;
    gb_cost g;
} gb_expansion;

/* What a legal move from `cell` adds to g. */
GB_INLINE gb_cost gb_step_cost(const gb_grid *grid, gb_cell cell, unsigned direction,
                               gb_travel travel) {
    return travel.uniform    ? grid->cheapest[direction]
           : travel.backward ? gb_arrival_cost(grid, cell, direction)
                             : gb_priced_move_cost(grid, cell, direction);
}

/* How the moves of a grid are priced: all alike, by the rate of the cell entered, or in any way. */
typedef enum gb_pricing { GB_ALIKE, GB_BY_CELL, GB_BY_MOVE } gb_pricing;

/* A bit for each neighbour to which a step would be a cheaper way. All eight are tested, on the map
 * or not, since a branch for each would often be mispredicted. */
GB_INLINE unsigned gb_cheaper_neighbours(const gb_grid *grid, const gb_nodes *nodes, gb_cell cell,
                                         gb_cost g, gb_pricing prices, gb_travel travel) {
    gb_node here = gb_node_make(g, GB_NODE_FLAGS);
    unsigned cheaper = 0;
#pragma GCC unroll 8
    for (int direction = 7; direction >= 0; direction--) {
        ptrdiff_t row = cell + gb_direction_y(direction) * (ptrdiff_t)grid->width;
        ptrdiff_t x = gb_direction_x(direction);
        unsigned alike = direction < GB_NORTH_EAST ? GB_NORTH : GB_NORTH_EAST;
        gb_node step = prices == GB_ALIKE ? gb_node_make(grid->cheapest[alike], 0)
                       : prices == GB_BY_CELL
                           ? grid->rates[row + x] * gb_node_make(grid->length[alike], 0)
                           : gb_node_make(gb_priced_move_cost(grid, cell, direction), 0);
        cheaper = gb_append_less(cheaper, here + step, (nodes->words + row)[x] - nodes->base,
                                 !travel.portable);
    }
    return cheaper;
}

/* The legal moves that give a cheaper way to a neighbour. The nodes are not hashed, and have a
 * margin of a row and a cell at either end. */
GB_INLINE unsigned gb_cheaper_moves(const gb_grid *grid, const gb_nodes *nodes, gb_cell cell,
                                    gb_cost g, gb_travel travel) {
    if (travel.uniform) {
        return gb_grid_moves(grid, cell) &
               gb_cheaper_neighbours(grid, nodes, cell, g, GB_ALIKE, travel);
    }
    if (!travel.backward) {
        bool by_cell = grid->priced_by_cell && !grid->charges;
        return gb_grid_moves(grid, cell) &
               (by_cell ? gb_cheaper_neighbours(grid, nodes, cell, g, GB_BY_CELL, travel)
                        : gb_cheaper_neighbours(grid, nodes, cell, g, GB_BY_MOVE, travel));
    }
    unsigned cheaper = 0;
    for (unsigned legal = gb_grid_moves(grid, cell); legal;) {
        unsigned direction = gb_take_direction(&legal);
        gb_cost known = gb_node_g(gb_nodes_get(nodes, gb_grid_neighbour(grid, cell, direction)));
        cheaper |= (unsigned)(g + gb_step_cost(grid, cell, direction, travel) < known) << direction;
    }
    return cheaper;
}

/* Takes the first of `from->moves`, which is not empty. */
GB_INLINE gb_way gb_take_way(const gb_grid *grid, gb_expansion *from, gb_travel travel) {
    unsigned direction = gb_take_direction(&from->moves);
    return (gb_way){
        .cell = gb_grid_neighbour(grid, from->cell, direction),
        .direction = direction,
        .point = {from->point.x + gb_direction_x(direction),
                  from->point.y + gb_direction_y(direction)},
        .parent = from->point,
        .g = from->g + gb_step_cost(grid, from->cell, direction, travel),
    };
}

#endif
