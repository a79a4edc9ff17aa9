/* A path on the grid as `hpa` puts it together, and its smoothing. */
#ifndef ALGORITHMS_SEARCH_HIERARCHICAL_ROUTE_H
#define ALGORITHMS_SEARCH_HIERARCHICAL_ROUTE_H

#include <gridbench/search.h>

typedef struct gb_route_step {
    gb_point point;
    gb_cost g; /* from the start */
} gb_route_step;

/* Zero it, and set `grid` and `allocator`. */
typedef struct gb_route {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_route_step *steps;
    size_t count, capacity;
} gb_route;

void gb_route_destroy(gb_route *route);

/* Makes room for `more` steps. False when memory is short. */
bool gb_route_reserve(gb_route *route, size_t more);

/* Adds a legal move to a route that has a start, and room. */
static inline void gb_route_move(gb_route *route, unsigned direction) {
    gb_route_step last = route->steps[route->count - 1];
    gb_cost cost = gb_move_cost(route->grid, gb_grid_cell(route->grid, last.point), direction);
    route->steps[route->count++] = (gb_route_step){
        {last.point.x + gb_direction_x(direction), last.point.y + gb_direction_y(direction)},
        last.g + cost};
}

/* Replaces stretches of the route by cheaper ones that turn at most once, for stretches of up to
 * about `longest` moves. Returns the number of moves that it tried. */
int64_t gb_route_smooth(gb_route *route, size_t longest);

/* Gives the result its path and its cost. False when memory is short. */
bool gb_route_write(const gb_route *route, gb_result *result);

#endif
