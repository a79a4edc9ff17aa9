/* The simple subgoal graph of a uniform grid with 8 moves and no corner cutting.
 *
 * A subgoal is a cell at the convex corner of an obstacle. Two cells are joined if every way
 * between them that is as short as over open ground is legal, and passes no other subgoal.
 *
 * Its taut form is for paths that only pass subgoals, and never head for a corner or straight away
 * from one. An edge that is neither a row nor a column sees only the subgoals beside its way. */
#ifndef ALGORITHMS_SEARCH_PREPARED_SUBGOAL_GRAPH_H
#define ALGORITHMS_SEARCH_PREPARED_SUBGOAL_GRAPH_H

#include "hierarchy.h"

/* Start with a zeroed one, and destroy it after a failure too. */
typedef struct gb_subgoal_graph {
    const gb_grid *grid;
    gb_allocator *allocator;
    bool taut;
    gb_graph graph;
    gb_point *points; /* by node */
    uint32_t *nodes;  /* by cell; GB_NO_NODE unless it is a subgoal */

    /* By cell and straight direction: twice the moves to the next subgoal, plus 1, or else twice
     * the moves before a wall. */
    uint16_t (*clearances)[4];
} gb_subgoal_graph;

/* Of a cell with these moves, the diagonals that are closed although both straight moves beside
 * them are open: a bit each, from GB_NORTH_EAST. A subgoal has at least one. */
static inline unsigned gb_corners(unsigned moves) {
    unsigned straight = moves & 15U;
    return straight & (straight >> 1U | straight << 3U) & ~(moves >> GB_NORTH_EAST);
}

/* The two corners that lie to the sides of a diagonal. */
static inline unsigned gb_corners_beside(unsigned diagonal) {
    return 10U >> diagonal % 2;
}

bool gb_has_subgoal_graph(const gb_grid *grid);

/* For gb_search.accepts. */
gb_status gb_subgoals_accept(const gb_grid *grid, const gb_config *config, gb_error *error);

/* False when memory is short. */
bool gb_subgoal_graph_build(gb_subgoal_graph *subgoals, const gb_setup *setup, bool taut);
bool gb_subgoal_graph_transfer(gb_subgoal_graph *subgoals, const gb_grid *grid,
                               gb_archive *archive);
void gb_subgoal_graph_destroy(gb_subgoal_graph *subgoals);

/* Counts the subgoals that a passable cell is joined to, and lists them unless `found` is NULL. */
uint32_t gb_subgoals_around(const gb_subgoal_graph *subgoals, gb_cell cell, uint32_t *found);

#endif
