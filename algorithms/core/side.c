#include "side.h"

/* An expansion reads all eight neighbours of a cell, also where they are off the map. */
static size_t margin_of(const gb_grid *grid) {
    return (size_t)grid->width + 1;
}

bool gb_side_create(gb_side *side, const gb_setup *setup, bool backward) {
    const gb_grid *grid = setup->grid;
    *side = (gb_side){.grid = grid,
                      .heuristic = setup->heuristic,
                      .allocator = setup->allocator,
                      .backward = backward};
    uint64_t *words =
        gb_allocate(side->allocator, grid->cell_count + 2 * margin_of(grid), sizeof *words);
    if (!words) {
        return false;
    }
    side->nodes = (gb_nodes){
        .words = words + margin_of(grid), .size = grid->cell_count, .base = gb_node_make(1, 0)};
    return gb_queue_create(&side->open, grid, side->allocator);
}

void gb_side_destroy(gb_side *side) {
    if (side->nodes.words) {
        gb_queue_destroy(&side->open);
        gb_release(side->allocator, side->nodes.words - margin_of(side->grid));
    }
}

gb_status gb_side_update(void *state, const gb_cell *cells, size_t count) {
    (void)state;
    (void)cells;
    (void)count;
    return GB_OK;
}

static gb_point own_end(const gb_side *side) {
    return side->backward ? side->query->goal : side->query->start;
}

gb_way gb_side_start(gb_side *side, const gb_query *query) {
    const gb_estimator *heuristic = side->heuristic;
    side->query = query;
    side->is_plain = side->grid->uniform && !query->trace && (!heuristic || heuristic->has_formula);
    side->formula = heuristic ? heuristic->formula : (gb_formula){0, 0};
    side->target = side->backward ? query->start : query->goal;
    side->expanded = side->generated = side->reopened = side->touched = side->dropped = 0;
    side->highest_g = 0;
    gb_point end = own_end(side);
    return (gb_way){.cell = gb_grid_cell(side->grid, end), .point = end, .parent = end};
}

void gb_side_finish(gb_side *side, gb_counters *counters) {
    counters->expanded += side->expanded;
    counters->generated += side->generated;
    counters->reopened += side->reopened;
    counters->memory_bytes +=
        side->touched * (int64_t)sizeof *side->nodes.words + gb_queue_clear(&side->open);
    gb_nodes_forget(&side->nodes, side->highest_g + side->grid->dearest_move);
    side->query = NULL;
}

/* Moves `cell`, which is not the side's own end, to its parent. Returns the cost of that step. */
static gb_cost step_back(const gb_side *side, gb_cell *cell) {
    unsigned direction = gb_nodes_get(&side->nodes, *cell) & GB_NODE_DIRECTION;
    *cell = gb_grid_neighbour(side->grid, *cell, gb_direction_reverse(direction));
    return gb_step_cost(side->grid, *cell, direction, gb_side_travel(side, false));
}

gb_cost gb_side_path_cost(const gb_side *side, gb_cell cell) {
    gb_cell end = gb_grid_cell(side->grid, own_end(side));
    gb_cost cost = 0;
    while (cell != end) {
        cost += step_back(side, &cell);
    }
    return cost;
}

bool gb_side_append_path(const gb_side *side, gb_cell cell, gb_result *result) {
    gb_path *path = &result->path;
    gb_cell end = gb_grid_cell(side->grid, own_end(side));
    gb_cost cost = path->count ? result->cost : 0;
    /* A path that is there ends where this part begins. */
    size_t first = path->count -= path->count > 0;
    while (gb_path_append(path, gb_grid_point(side->grid, cell))) {
        if (cell == end) {
            if (!side->backward) {
                gb_path_reverse(&(gb_path){path->points + first, .count = path->count - first});
            }
            result->cost = cost;
            return true;
        }
        cost += step_back(side, &cell);
    }
    return false;
}

bool gb_side_drain(gb_side *side, gb_heap *list) {
    while (gb_side_first(side)) {
        if (!gb_heap_reserve(list, 1)) {
            return false;
        }
        gb_queued first = gb_queue_take(&side->open);
        list->entries[list->count++] =
            (gb_entry){.key = first.key, .g = first.g, .cell = first.cell};
    }
    return !side->open.out_of_memory;
}

gb_cost gb_side_fall(const gb_side *side, gb_cost first_key) {
    unsigned promises = side->heuristic ? side->heuristic->promises : GB_CONSISTENT;
    if (side->heuristic && side->backward) {
        promises = gb_backward_promises(promises, side->grid);
    }
    return promises & GB_CONSISTENT ? 0 : 2 * side->grid->dearest_move + first_key / 2;
}

void gb_side_trace_expansion(const gb_side *side, gb_cell cell) {
    gb_point point = gb_grid_point(side->grid, cell);
    gb_cost g = gb_side_g(side, cell);
    gb_cell parent = cell;
    if (g > 0) {
        step_back(side, &parent);
    }
    gb_event event = {gb_event_on_side(GB_EVENT_EXPAND, side->backward), point,
                      gb_grid_point(side->grid, parent), g, gb_side_estimate(side, point, false)};
    side->query->trace(side->query->trace_user, &event);
}
