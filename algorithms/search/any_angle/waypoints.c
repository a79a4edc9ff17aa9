#include "waypoints.h"

static bool goes_straight_on(gb_point from, gb_point via, gb_point to) {
    gb_point in = gb_vector(from, via);
    gb_point out = gb_vector(via, to);
    return gb_cross(in, out) == 0 && gb_dot(in, out) >= 0;
}

gb_outcome gb_finish_waypoints(const gb_grid *grid, gb_result *result) {
    gb_point *points = result->path.points;
    size_t last = 0;
    for (size_t i = 1; i < result->path.count; i++) {
        bool replaces = last > 0 ? goes_straight_on(points[last - 1], points[last], points[i])
                                 : gb_same_point(points[0], points[i]);
        last += !replaces;
        points[last] = points[i];
    }
    double length = 0;
    for (size_t i = 0; i < last; i++) {
        length += gb_length(points[i], points[i + 1]);
    }
    result->path.count = last + 1;
    result->cost = gb_length_cost(grid, length);
    return GB_SOLVED;
}

bool gb_list_grow(gb_list *list, size_t more, size_t size, gb_allocator *allocator) {
    size_t capacity = list->count + list->count / 2 + 2 * more;
    void *items = capacity < UINT32_MAX ? gb_resize(allocator, list->items, capacity, size) : NULL;
    if (items) {
        list->items = items;
        list->capacity = capacity;
    }
    return items != NULL;
}
