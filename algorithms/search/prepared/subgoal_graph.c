#include "subgoal_graph.h"

#include "runs.h"

bool gb_has_subgoal_graph(const gb_grid *grid) {
    gb_movement rule = grid->movement;
    return grid->uniform && rule.connectivity == 8 && rule.corner_cutting == GB_CUT_NEVER &&
           rule.diagonal_cost > 1 && rule.diagonal_cost < 2;
}

gb_status gb_subgoals_accept(const gb_grid *grid, const gb_config *config, gb_error *error) {
    if (!gb_has_subgoal_graph(grid)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s needs a diagonal that costs more than one straight step and less than "
                       "two, and here it costs %g; use hub_labels",
                       gb_config_descriptor(config)->name, grid->movement.diagonal_cost);
    }
    return GB_OK;
}

enum { ALL_CORNERS = 15 };

static bool find_subgoals(gb_subgoal_graph *self) {
    const gb_grid *grid = self->grid;
    self->nodes = gb_allocate(self->allocator, grid->cell_count, sizeof *self->nodes);
    if (!self->nodes) {
        return false;
    }
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        self->nodes[cell] =
            gb_corners(gb_grid_moves(grid, cell)) ? self->graph.node_count++ : GB_NO_NODE;
    }
    self->points = gb_allocate(self->allocator, self->graph.node_count, sizeof *self->points);
    for (gb_cell cell = 0; self->points && cell < grid->cell_count; cell++) {
        if (self->nodes[cell] != GB_NO_NODE) {
            self->points[self->nodes[cell]] = gb_grid_point(grid, cell);
        }
    }
    return self->points != NULL;
}

/* That of the neighbour must be known. */
static void measure_clearance(gb_subgoal_graph *self, gb_cell cell, unsigned direction) {
    if (gb_grid_moves(self->grid, cell) & 1U << direction) {
        gb_cell next = gb_grid_neighbour(self->grid, cell, direction);
        self->clearances[cell][direction] =
            self->nodes[next] != GB_NO_NODE ? 3 : (uint16_t)(self->clearances[next][direction] + 2);
    }
}

static bool measure_clearances(gb_subgoal_graph *self) {
    gb_cell count = self->grid->cell_count;
    self->clearances = gb_allocate(self->allocator, count, sizeof *self->clearances);
    for (gb_cell cell = 0; self->clearances && cell < count; cell++) {
        measure_clearance(self, cell, GB_NORTH);
        measure_clearance(self, cell, GB_WEST);
        measure_clearance(self, count - 1 - cell, GB_SOUTH);
        measure_clearance(self, count - 1 - cell, GB_EAST);
    }
    return self->clearances != NULL;
}

typedef struct survey {
    const gb_subgoal_graph *subgoals;
    uint32_t *found;
    uint32_t count;
} survey;

static inline void note(survey *self, gb_cell cell) {
    if (self->found) {
        self->found[self->count] = self->subgoals->nodes[cell];
    }
    self->count++;
}

/* Follows a line for at most `most` moves, up to a wall or a subgoal with one of these corners.
 * Returns the moves that stay short of either, and notes the subgoal if it is `wanted`. */
static inline int32_t look_along(survey *self, gb_cell cell, unsigned direction, unsigned corners,
                                 int32_t most, bool wanted) {
    const gb_grid *grid = self->subgoals->grid;
    for (int32_t moves = 0;;) {
        uint16_t clearance = self->subgoals->clearances[cell][direction];
        moves += clearance / 2;
        if (moves > most || clearance % 2 == 0) {
            return moves < most ? moves : most;
        }
        cell += (gb_cell)(clearance / 2 * grid->offset[direction]);
        if (gb_corners(gb_grid_moves(grid, cell)) & corners) {
            if (wanted) {
                note(self, cell);
            }
            return moves - 1;
        }
    }
}

/* Walks a diagonal and looks along the lines beside it, none of which outreaches the one before. */
static void look_between(survey *self, gb_cell cell, unsigned diagonal, unsigned corners) {
    const gb_grid *grid = self->subgoals->grid;
    unsigned left = diagonal % 4;
    unsigned right = (diagonal + 1) % 4;
    int32_t left_reach = INT32_MAX;
    int32_t right_reach = INT32_MAX;
    for (bool wanted = false;; wanted = true) {
        left_reach = look_along(self, cell, left, corners, left_reach, wanted);
        right_reach = look_along(self, cell, right, corners, right_reach, wanted);
        if (!(gb_grid_moves(grid, cell) & 1U << diagonal)) {
            return;
        }
        cell = gb_grid_neighbour(grid, cell, diagonal);
        if (gb_corners(gb_grid_moves(grid, cell)) & corners) {
            note(self, cell);
            return;
        }
    }
}

uint32_t gb_subgoals_around(const gb_subgoal_graph *subgoals, gb_cell cell, uint32_t *found) {
    survey self = {subgoals, found, 0};
    unsigned own = gb_corners(gb_grid_moves(subgoals->grid, cell));
    for (unsigned direction = 0; direction < 4; direction++) {
        unsigned diagonal = GB_NORTH_EAST + direction;
        look_along(&self, cell, direction, ALL_CORNERS, INT32_MAX, true);
        if (!subgoals->taut) {
            look_between(&self, cell, diagonal, ALL_CORNERS);
        } else if (own & gb_corners_beside(diagonal)) {
            look_between(&self, cell, diagonal, gb_corners_beside(diagonal));
        }
    }
    return self.count;
}

static void count_edges(void *user, size_t node, unsigned worker) {
    (void)worker;
    gb_subgoal_graph *self = user;
    self->graph.first[node + 1] =
        gb_subgoals_around(self, gb_grid_cell(self->grid, self->points[node]), NULL);
}

static void list_edges(void *user, size_t node, unsigned worker) {
    (void)worker;
    gb_subgoal_graph *self = user;
    gb_graph *graph = &self->graph;
    gb_point from = self->points[node];
    gb_subgoals_around(self, gb_grid_cell(self->grid, from), graph->targets + graph->first[node]);
    for (uint32_t edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
        graph->costs[edge] = gb_dogleg_cost(self->grid, from, self->points[graph->targets[edge]]);
    }
}

static bool join_subgoals(gb_subgoal_graph *self, const gb_setup *setup) {
    gb_graph *graph = &self->graph;
    graph->first = gb_allocate(self->allocator, (size_t)graph->node_count + 1, sizeof(uint32_t));
    if (!graph->first) {
        return false;
    }
    gb_run_tasks(setup, graph->node_count, count_edges, self);
    size_t edges = 0;
    for (uint32_t node = 1; node <= graph->node_count; node++) {
        edges += graph->first[node];
        graph->first[node] = (uint32_t)edges;
    }
    if (edges >= UINT32_MAX) {
        return false;
    }
    graph->targets = gb_allocate(self->allocator, edges, sizeof *graph->targets);
    graph->costs = gb_allocate(self->allocator, edges, sizeof *graph->costs);
    if (!graph->targets || !graph->costs) {
        return false;
    }
    gb_run_tasks(setup, graph->node_count, list_edges, self);
    return true;
}

bool gb_subgoal_graph_build(gb_subgoal_graph *subgoals, const gb_setup *setup, bool taut) {
    *subgoals = (gb_subgoal_graph){setup->grid, setup->allocator, .taut = taut};
    return find_subgoals(subgoals) && measure_clearances(subgoals) &&
           join_subgoals(subgoals, setup);
}

bool gb_subgoal_graph_transfer(gb_subgoal_graph *subgoals, const gb_grid *grid,
                               gb_archive *archive) {
    gb_graph *graph = &subgoals->graph;
    subgoals->grid = grid;
    subgoals->allocator = archive->allocator;
    return gb_archive_bytes(archive, &graph->node_count, sizeof graph->node_count) &&
           gb_archive_array(archive, &subgoals->nodes, grid->cell_count, sizeof(uint32_t)) &&
           gb_archive_array(archive, &subgoals->clearances, grid->cell_count,
                            sizeof *subgoals->clearances) &&
           gb_archive_array(archive, &subgoals->points, graph->node_count, sizeof(gb_point)) &&
           gb_archive_array(archive, &graph->first, (size_t)graph->node_count + 1,
                            sizeof(uint32_t)) &&
           gb_archive_array(archive, &graph->targets, graph->first[graph->node_count],
                            sizeof(uint32_t)) &&
           gb_archive_array(archive, &graph->costs, graph->first[graph->node_count],
                            sizeof(gb_cost));
}

void gb_subgoal_graph_destroy(gb_subgoal_graph *subgoals) {
    gb_release(subgoals->allocator, subgoals->graph.first);
    gb_release(subgoals->allocator, subgoals->graph.targets);
    gb_release(subgoals->allocator, subgoals->graph.costs);
    gb_release(subgoals->allocator, subgoals->points);
    gb_release(subgoals->allocator, subgoals->nodes);
    gb_release(subgoals->allocator, subgoals->clearances);
}
