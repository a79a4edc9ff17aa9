/* Dijkstra's search within one cluster. */
#ifndef ALGORITHMS_SEARCH_HIERARCHICAL_CLUSTER_FLOOD_H
#define ALGORITHMS_SEARCH_HIERARCHICAL_CLUSTER_FLOOD_H

#include "../../core/heap.h"

#include <gridbench/grid.h>

/* A rectangle of the map. Its cells are numbered row by row, and such a number is a `place`. */
typedef struct gb_box {
    int32_t x, y, width, height;
} gb_box;

static inline bool gb_box_contains(gb_box box, gb_point point) {
    return point.x >= box.x && point.y >= box.y && point.x < box.x + box.width &&
           point.y < box.y + box.height;
}

static inline size_t gb_box_area(gb_box box) {
    return (size_t)box.width * (size_t)box.height;
}

static inline uint32_t gb_box_place(gb_box box, gb_point point) {
    return (uint32_t)((point.y - box.y) * box.width + point.x - box.x);
}

static inline gb_point gb_point_after(gb_point from, unsigned direction) {
    return (gb_point){from.x + gb_direction_x(direction), from.y + gb_direction_y(direction)};
}

/* What `toward` holds in place of a direction. */
enum { GB_FLOOD_SOURCE = 8, GB_FLOOD_UNREACHED = 15 };

typedef struct gb_cluster_flood {
    const gb_grid *grid;
    gb_heap heap;

    /* By place, after a flood. */
    gb_cost *costs;  /* GB_COST_INFINITE where it did not reach */
    uint8_t *toward; /* the direction of the neighbour that is nearer to the source */
} gb_cluster_flood;

/* For boxes of at most `area` cells. False when memory is short; destroy it in either case. */
bool gb_cluster_flood_create(gb_cluster_flood *flood, const gb_grid *grid, size_t area,
                             gb_allocator *allocator);
void gb_cluster_flood_destroy(gb_cluster_flood *flood);

/* Finds the cheapest ways within the box from `source` or, if `inward`, to it. Returns the number
 * of cells that it reached, or -1 when memory is short. */
int64_t gb_cluster_flood_run(gb_cluster_flood *flood, gb_box box, gb_point source, bool inward);

#endif
