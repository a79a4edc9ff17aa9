/* Any grid as a graph, with a node for each passable cell and an edge for each move. */
#ifndef ALGORITHMS_SEARCH_PREPARED_CELL_GRAPH_H
#define ALGORITHMS_SEARCH_PREPARED_CELL_GRAPH_H

#include "hierarchy.h"

typedef struct gb_cell_graph {
    gb_allocator *allocator;
    gb_graph graph;
    gb_point *points; /* by node */
} gb_cell_graph;

size_t gb_count_passable(const gb_grid *grid);

/* False when memory is short. Destroy it in either case. */
bool gb_cell_graph_build(gb_cell_graph *cells, const gb_grid *grid, gb_allocator *allocator);
void gb_cell_graph_destroy(gb_cell_graph *cells);

#endif
