/* For searches under the any-angle rule.
 *
 * Cell (x, y) is the square from (x, y) to (x + 1, y + 1), and a query's ends are the top-left
 * corners of their cells. A path is a list of waypoints, joined by straight segments. A segment may
 * touch an obstacle, but may not enter one, run between two blocked cells, or pass through a point
 * at which two blocked cells meet diagonally. An end on such a point belongs to its own cell. */
#ifndef GRIDBENCH_ANY_ANGLE_H
#define GRIDBENCH_ANY_ANGLE_H

#include <gridbench/planner.h>

GB_BEGIN_C

/* The most that a shortest path on the grid of corners exceeds the optimum by: sqrt(4 - 2 sqrt2).
 */
#define GB_CORNER_GRID_BOUND 1.082392200292394

typedef struct gb_waypoint {
    double x, y;
} gb_waypoint;

typedef struct gb_waypoints {
    const gb_waypoint *points;
    size_t count;
} gb_waypoints;

/* A search whose waypoints are all corners lists them in `result->path`. Any other leaves that
 * empty and calls this for each, from the start to the goal. False when memory is short. */
bool gb_add_waypoint(const gb_query *query, double x, double y);

/* What the last query's search gave to gb_add_waypoint, if it found a path. */
gb_waypoints gb_planner_waypoints(const gb_planner *planner);

/* A copy of a grid's obstacles that answers for lines of sight, 64 cells at a time. */
typedef struct gb_sight gb_sight;

/* NULL when memory is short. `allocator` outlives it. */
gb_sight *gb_sight_create(const gb_grid *grid, gb_allocator *allocator);
void gb_sight_destroy(gb_sight *sight);

/* Whether the segment between the top-left corners of two cells of the map is legal. */
bool gb_line_of_sight(const gb_sight *sight, gb_point from, gb_point to);

/* The entry of a table of counters for the lines of sight that a search tests. */
#define GB_LOS_CHECKS_COUNTER \
    { .name = "los_checks", .summary = "lines of sight that were tested" }

GB_END_C

#endif
