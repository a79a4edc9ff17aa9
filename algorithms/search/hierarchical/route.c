#include "route.h"

#include <stdlib.h>

/* A line is two runs of moves: a diagonal and a straight one or, with 4 moves, two straight ones.
 */
typedef struct run {
    unsigned direction;
    int32_t moves;
} run;

void gb_route_destroy(gb_route *route) {
    gb_release(route->allocator, route->steps);
}

bool gb_route_reserve(gb_route *route, size_t more) {
    if (route->count + more <= route->capacity) {
        return true;
    }
    size_t capacity = 2 * route->count + more;
    gb_route_step *steps = gb_resize(route->allocator, route->steps, capacity, sizeof *steps);
    if (steps) {
        route->steps = steps;
        route->capacity = capacity;
    }
    return steps != NULL;
}

static void split_line(const gb_grid *grid, gb_point from, gb_point to, run runs[2]) {
    static const uint8_t diagonals[2][2] = {{GB_NORTH_WEST, GB_NORTH_EAST},
                                            {GB_SOUTH_WEST, GB_SOUTH_EAST}};
    run across = {to.x > from.x ? GB_EAST : GB_WEST, abs(to.x - from.x)};
    run along = {to.y > from.y ? GB_SOUTH : GB_NORTH, abs(to.y - from.y)};
    runs[0] = across.moves < along.moves ? across : along;
    runs[1] = across.moves < along.moves ? along : across;
    if (grid->movement.connectivity != 4) {
        runs[0].direction = diagonals[to.y > from.y][to.x > from.x];
        runs[1].moves -= runs[0].moves;
    }
}

/* Whether the two runs are legal, and cost less than `saving` more than the cheapest moves do. */
static bool is_cheaper(const gb_grid *grid, gb_cell cell, run first, run second, gb_cost saving,
                       int64_t *tried) {
    const run runs[2] = {first, second};
    for (int i = 0; i < 2; i++) {
        unsigned direction = runs[i].direction;
        for (int32_t moves = runs[i].moves; moves > 0; moves--) {
            ++*tried;
            if (!(gb_grid_moves(grid, cell) & 1U << direction)) {
                return false;
            }
            saving -= gb_move_cost(grid, cell, direction) - grid->cheapest[direction];
            if (saving <= 0) {
                return false;
            }
            cell = gb_grid_neighbour(grid, cell, direction);
        }
    }
    return true;
}

/* Replaces the route's last `moves` by a line, if one is cheaper. No line has more moves. */
static void straighten(gb_route *route, size_t moves, int64_t *tried) {
    const gb_grid *grid = route->grid;
    size_t first = moves < route->count ? route->count - 1 - moves : 0;
    gb_route_step from = route->steps[first];
    run runs[2];
    split_line(grid, from.point, route->steps[route->count - 1].point, runs);
    gb_cost least = from.g + runs[0].moves * grid->cheapest[runs[0].direction] +
                    runs[1].moves * grid->cheapest[runs[1].direction];
    for (int order = 0; order < (runs[0].moves && runs[1].moves ? 2 : 1); order++) {
        gb_cost saving = route->steps[route->count - 1].g - least;
        if (saving > 0 && is_cheaper(grid, gb_grid_cell(grid, from.point), runs[order],
                                     runs[1 - order], saving, tried)) {
            route->count = first + 1;
            for (int32_t i = 0; i < runs[0].moves + runs[1].moves; i++) {
                gb_route_move(route, runs[i < runs[order].moves ? order : 1 - order].direction);
            }
        }
    }
}

/* The route is rebuilt in place, a move at a time. Stretches of each length, the powers of two,
 * overlap by half, so that every bend lies well inside one of them. */
int64_t gb_route_smooth(gb_route *route, size_t longest) {
    const size_t shortest = 4;
    size_t count = route->count;
    int64_t tried = 0;
    gb_cost old_g = 0;
    route->count = 1;
    for (size_t i = 1; i < count; i++) {
        gb_route_step step = route->steps[i];
        route->steps[route->count] =
            (gb_route_step){step.point, route->steps[route->count - 1].g + step.g - old_g};
        route->count++;
        old_g = step.g;
        for (size_t moves = shortest;
             moves <= longest && ((i & (moves / 2 - 1)) == 0 || i + 1 == count); moves *= 2) {
            straighten(route, moves, &tried);
        }
    }
    return tried;
}

bool gb_route_write(const gb_route *route, gb_result *result) {
    if (!gb_path_reserve(&result->path, route->count)) {
        return false;
    }
    for (size_t i = 0; i < route->count; i++) {
        result->path.points[i] = route->steps[i].point;
    }
    result->path.count = route->count;
    result->cost = route->steps[route->count - 1].g;
    return true;
}
