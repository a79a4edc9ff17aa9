#include "cell_graph.h"

size_t gb_count_passable(const gb_grid *grid) {
    size_t count = 0;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        count += gb_grid_passable(grid, gb_grid_point(grid, cell));
    }
    return count;
}

/* Fills `nodes`, which is by cell, and returns the number of edges. */
static size_t number_cells(gb_cell_graph *self, const gb_grid *grid, uint32_t *nodes) {
    size_t edges = 0;
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        gb_point point = gb_grid_point(grid, cell);
        if (gb_grid_passable(grid, point)) {
            nodes[cell] = self->graph.node_count++;
            self->points[nodes[cell]] = point;
            edges += (size_t)__builtin_popcount(gb_grid_moves(grid, cell));
        }
    }
    return edges;
}

static bool join_cells(gb_cell_graph *self, const gb_grid *grid, const uint32_t *nodes,
                       size_t edges) {
    gb_graph *graph = &self->graph;
    if (edges >= UINT32_MAX / 2) {
        return false;
    }
    graph->first = gb_allocate(self->allocator, (size_t)graph->node_count + 1, sizeof(uint32_t));
    graph->targets = gb_allocate(self->allocator, edges, sizeof *graph->targets);
    graph->costs =
        gb_allocate(self->allocator, grid->symmetric ? edges : 2 * edges, sizeof(gb_cost));
    if (!graph->first || !graph->targets || !graph->costs) {
        return false;
    }
    graph->back_costs = grid->symmetric ? NULL : graph->costs + edges;
    uint32_t edge = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        gb_cell cell = gb_grid_cell(grid, self->points[node]);
        for (unsigned moves = gb_grid_moves(grid, cell); moves; edge++) {
            unsigned direction = gb_take_direction(&moves);
            graph->targets[edge] = nodes[gb_grid_neighbour(grid, cell, direction)];
            graph->costs[edge] = gb_move_cost(grid, cell, direction);
            if (graph->back_costs) {
                graph->back_costs[edge] = gb_arrival_cost(grid, cell, direction);
            }
        }
        graph->first[node + 1] = edge;
    }
    return true;
}

bool gb_cell_graph_build(gb_cell_graph *cells, const gb_grid *grid, gb_allocator *allocator) {
    *cells = (gb_cell_graph){.allocator = allocator, .graph.is_mesh = true};
    cells->points = gb_allocate(allocator, gb_count_passable(grid), sizeof *cells->points);
    uint32_t *nodes = gb_allocate(allocator, grid->cell_count, sizeof *nodes);
    bool fits =
        cells->points && nodes && join_cells(cells, grid, nodes, number_cells(cells, grid, nodes));
    gb_release(allocator, nodes);
    return fits;
}

void gb_cell_graph_destroy(gb_cell_graph *cells) {
    gb_release(cells->allocator, cells->graph.first);
    gb_release(cells->allocator, cells->graph.targets);
    gb_release(cells->allocator, cells->graph.costs);
    gb_release(cells->allocator, cells->points);
}
