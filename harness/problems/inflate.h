/* The `robot` key: keeps a round robot's centre away from obstacles. */
#ifndef HARNESS_PROBLEMS_INFLATE_H
#define HARNESS_PROBLEMS_INFLATE_H

#include "problems/letters.h"

/* Distances are in metres on a map with a resolution, and otherwise in cells. */
typedef struct robot_shape {
    double radius;
    double falloff;   /* the width of the band beyond the radius that costs more */
    double wall_cost; /* at the inner edge of that band; it falls to 1 at the outer */
} robot_shape;

/* `node` has no sweeps, and may be NULL for a point. */
gb_status robot_shape_read(const yaml_node *node, robot_shape *robot, gb_error *error);

static inline bool robot_is_point(const robot_shape *robot) {
    return robot->radius == 0 && robot->falloff == 0;
}

/* Blocks each cell whose centre is within the radius of an obstacle's centre, and raises the
 * costs in the band. An unknown cell is no obstacle. `cell_size` is in the robot's unit. */
gb_status robot_inflate(const robot_shape *robot, double cell_size, gb_terrain *terrain,
                        gb_error *error);

#endif
