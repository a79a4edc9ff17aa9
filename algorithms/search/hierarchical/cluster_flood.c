#include "cluster_flood.h"

#include <string.h>

/* The moves with a part in each straight direction. */
enum { NORTHWARD = 0x91, EASTWARD = 0x32, SOUTHWARD = 0x64, WESTWARD = 0xC8 };

bool gb_cluster_flood_create(gb_cluster_flood *flood, const gb_grid *grid, size_t area,
                             gb_allocator *allocator) {
    *flood = (gb_cluster_flood){.grid = grid, .heap.allocator = allocator};
    flood->costs = gb_allocate(allocator, area, sizeof *flood->costs);
    flood->toward = gb_allocate(allocator, area, sizeof *flood->toward);
    return flood->costs && flood->toward;
}

void gb_cluster_flood_destroy(gb_cluster_flood *flood) {
    gb_release(flood->heap.allocator, flood->heap.entries);
    gb_release(flood->heap.allocator, flood->costs);
    gb_release(flood->heap.allocator, flood->toward);
}

static unsigned moves_leaving(gb_box box, gb_point point) {
    return (point.y == box.y ? NORTHWARD : 0U) | (point.x == box.x ? WESTWARD : 0U) |
           (point.y == box.y + box.height - 1 ? SOUTHWARD : 0U) |
           (point.x == box.x + box.width - 1 ? EASTWARD : 0U);
}

int64_t gb_cluster_flood_run(gb_cluster_flood *flood, gb_box box, gb_point source, bool inward) {
    const gb_grid *grid = flood->grid;
    gb_heap *heap = &flood->heap;
    gb_cost *costs = flood->costs;
    for (size_t place = 0; place < gb_box_area(box); place++) {
        costs[place] = GB_COST_INFINITE;
    }
    memset(flood->toward, GB_FLOOD_UNREACHED, gb_box_area(box));
    /* An entry's link is its place. */
    gb_entry first = {.cell = gb_grid_cell(grid, source), .link = gb_box_place(box, source)};
    costs[first.link] = 0;
    flood->toward[first.link] = GB_FLOOD_SOURCE;
    heap->count = 0;
    for (int64_t reached = 1;; reached++) {
        if (!gb_heap_reserve(heap, 8)) {
            return -1;
        }
        gb_point point = gb_grid_point(grid, first.cell);
        unsigned moves = gb_grid_moves(grid, first.cell) & ~moves_leaving(box, point);
        while (moves) {
            unsigned direction = gb_take_direction(&moves);
            uint32_t place = gb_box_place(box, gb_point_after(point, direction));
            gb_cost cost = first.key + (inward ? gb_arrival_cost(grid, first.cell, direction)
                                               : gb_move_cost(grid, first.cell, direction));
            if (cost < costs[place]) {
                costs[place] = cost;
                flood->toward[place] = (uint8_t)gb_direction_reverse(direction);
                gb_cell next = gb_grid_neighbour(grid, first.cell, direction);
                gb_heap_push(heap, (gb_entry){.key = cost, .cell = next, .link = place}, GB_LIFO);
            }
        }
        do {
            if (heap->count == 0) {
                return reached;
            }
            first = gb_heap_remove(heap, 0, GB_LIFO);
        } while (first.key != costs[first.link]);
    }
}
