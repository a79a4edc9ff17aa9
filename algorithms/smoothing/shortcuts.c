/* Line-of-sight shortcuts: from each waypoint, follow the path for as long as it stays in sight
 * (Botea, Mueller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004). */
#include "stages.h"

#include <stdlib.h>

static bool goes_straight_on(gb_point from, gb_point via, gb_point to) {
    gb_point in = {via.x - from.x, via.y - from.y};
    gb_point out = {to.x - via.x, to.y - via.y};
    return (int64_t)in.x * out.y == (int64_t)in.y * out.x &&
           (int64_t)in.x * out.x + (int64_t)in.y * out.y > 0;
}

static size_t steps_between(gb_point from, gb_point to) {
    int32_t dx = abs(to.x - from.x);
    int32_t dy = abs(to.y - from.y);
    return (size_t)(dx > dy ? dx : dy);
}

/* On weighted ground a line is priced cell by cell. So that the time stays linear, a long one is
 * tried only at cells of the path that lie about a hundredth of its length apart. */
static bool is_due(const gb_grid *grid, size_t length, size_t cells_left) {
    size_t stride = 1;
    while (!grid->uniform && 128 * stride <= length) {
        stride *= 2;
    }
    return cells_left % stride == 0;
}

/* Whether the route's last waypoint can be left out on the way to `to`. */
static bool can_skip(gb_smoother *smoother, gb_point to, size_t cells_left) {
    const gb_path *route = &smoother->waypoints;
    gb_point from = route->points[route->count - 2];
    gb_point via = route->points[route->count - 1];
    const gb_position ends[2] = {gb_centre_of(from), gb_centre_of(to)};
    return goes_straight_on(from, via, to) ||
           (smoother->shortcuts && (from.x != to.x || from.y != to.y) &&
            is_due(smoother->grid, steps_between(from, via) + steps_between(via, to), cells_left) &&
            gb_is_in_sight(smoother, &smoother->lookouts[route->count % 2], from, to) &&
            gb_is_no_dearer(smoother->grid, gb_centre_of(via), ends, 2));
}

static bool extend_route(gb_smoother *smoother, gb_point to, size_t cells_left) {
    gb_path *route = &smoother->waypoints;
    while (route->count >= 2 && can_skip(smoother, to, cells_left)) {
        route->count--;
    }
    return !*smoother->interrupt && gb_path_append(route, to);
}

bool gb_choose_waypoints(gb_smoother *smoother, const gb_path *path) {
    smoother->waypoints.count = 0;
    smoother->lookouts[0] = smoother->lookouts[1] = (gb_lookout){0};
    for (size_t i = 0; i < path->count; i++) {
        gb_point from = path->points[i ? i - 1 : 0];
        gb_point to = path->points[i];
        /* A diagonal that cuts a corner touches it, so go through the free cell beside it. */
        gb_point beside[2] = {{to.x, from.y}, {from.x, to.y}};
        for (int side = 0; side < 2; side++) {
            if (!gb_grid_passable(smoother->grid, beside[side]) &&
                !extend_route(smoother, beside[1 - side], path->count - 1 - i)) {
                return false;
            }
        }
        if (!extend_route(smoother, to, path->count - 1 - i)) {
            return false;
        }
    }
    return true;
}
