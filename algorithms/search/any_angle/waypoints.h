/* Vectors between corners, and the path that the any-angle searches return. */
#ifndef GRIDBENCH_SEARCH_ANY_ANGLE_WAYPOINTS_H
#define GRIDBENCH_SEARCH_ANY_ANGLE_WAYPOINTS_H

#include "../../core/heap.h"

#include <gridbench/any_angle.h>

/* A length of one cell as an open list's key. It is finer than any grid's unit need be. */
#define GB_LENGTH_UNIT 0x1p28

GB_INLINE bool gb_same_point(gb_point a, gb_point b) {
    return a.x == b.x && a.y == b.y;
}

GB_INLINE gb_point gb_vector(gb_point from, gb_point to) {
    return (gb_point){to.x - from.x, to.y - from.y};
}

GB_INLINE int64_t gb_cross(gb_point a, gb_point b) {
    return (int64_t)a.x * b.y - (int64_t)a.y * b.x;
}

GB_INLINE int64_t gb_dot(gb_point a, gb_point b) {
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y;
}

GB_INLINE double gb_length(gb_point from, gb_point to) {
    gb_point vector = gb_vector(from, to);
    return sqrt((double)gb_dot(vector, vector));
}

/* A length in the grid's integers. */
GB_INLINE gb_cost gb_length_cost(const gb_grid *grid, double length) {
    double above = length * (double)grid->cheapest[GB_NORTH] + 0.5;
    return (gb_cost)above;
}

static inline void gb_trace_lengths(const gb_query *query, const gb_grid *grid, gb_event event,
                                    double g, double h) {
    event.g = gb_length_cost(grid, g);
    event.h = gb_length_cost(grid, h);
    query->trace(query->trace_user, &event);
}

/* Drops the waypoints at which the path goes straight on, and sets its cost. Returns GB_SOLVED. */
gb_outcome gb_finish_waypoints(const gb_grid *grid, gb_result *result);

/* Items of one size, with room that grows. Zero it; release `items`. */
typedef struct gb_list {
    void *items;
    size_t count, capacity;
} gb_list;

bool gb_list_grow(gb_list *list, size_t more, size_t size, gb_allocator *allocator);

/* False when memory is short, or 32 bits cannot number the items. */
GB_INLINE bool gb_list_reserve(gb_list *list, size_t more, size_t size, gb_allocator *allocator) {
    return !GB_RARELY(list->count + more > list->capacity) ||
           gb_list_grow(list, more, size, allocator);
}

#endif
