/* Line-of-sight shortcuts: from each waypoint, follow the path for as long as it stays in sight
 * (Botea, Mueller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004). */
#include "stages.h"

static bool goes_straight_on(gb_point from, gb_point via, gb_point to) {
    gb_point in = {via.x - from.x, via.y - from.y};
    gb_point out = {to.x - via.x, to.y - via.y};
    return (int64_t)in.x * out.y == (int64_t)in.y * out.x &&
           (int64_t)in.x * out.x + (int64_t)in.y * out.y > 0;
}

/* Whether the route's last waypoint can be left out on the way to `to`. */
static bool can_skip(gb_smoother *smoother, gb_point to) {
    const gb_path *route = &smoother->waypoints;
    gb_point from = route->points[route->count - 2];
    gb_point via = route->points[route->count - 1];
    const gb_position ends[2] = {gb_centre_of(from), gb_centre_of(to)};
    return goes_straight_on(from, via, to) ||
           (smoother->shortcuts && (from.x != to.x || from.y != to.y) &&
            gb_is_in_sight(smoother, &smoother->lookouts[route->count % 2], from, to) &&
            gb_is_no_dearer(smoother->grid, gb_centre_of(via), ends, 2));
}

static bool extend_route(gb_smoother *smoother, gb_point to) {
    gb_path *route = &smoother->waypoints;
    while (route->count >= 2 && can_skip(smoother, to)) {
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
                !extend_route(smoother, beside[1 - side])) {
                return false;
            }
        }
        if (!extend_route(smoother, to)) {
            return false;
        }
    }
    return true;
}
