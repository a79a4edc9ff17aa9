/* Smoothing: an optional stage that turns any search's path into a curve a vehicle can follow. */
#ifndef GRIDBENCH_SMOOTHING_H
#define GRIDBENCH_SMOOTHING_H

#include <gridbench/search.h>

GB_BEGIN_C

/* A place on the map, in cells. Cell (x, y) is the square of side 1 whose centre is at (x, y). */
typedef struct gb_position {
    double x, y;
} gb_position;

/* Both lists run from the start to the goal. */
typedef struct gb_curve {
    const gb_point *waypoints; /* the ends, and the cells at which the route turns */
    size_t waypoint_count;
    const gb_position *points; /* the curve itself: straight lines join them */
    size_t count;
} gb_curve;

/* The stage's name and options, for gb_config_create. It is not part of any registry. */
const gb_descriptor *gb_smoothing_descriptor(void);

/* GB_BAD_INPUT, with the reason, if paths under this rule cannot be kept off obstacles. */
gb_status gb_smoothing_accepts(gb_movement movement, gb_error *error);

typedef struct gb_smoother gb_smoother;

/* `config` is NULL for the defaults, and is not kept. `grid` and `allocator` outlive the smoother;
 * `allocator` may be NULL. The grid may change between calls. */
gb_status gb_smoother_create(const gb_config *config, const gb_grid *grid, gb_allocator *allocator,
                             gb_smoother **smoother, gb_error *error);
void gb_smoother_destroy(gb_smoother *smoother);

/* `path` is a legal path of at least one cell. The curve belongs to the smoother and lasts until
 * its next call. NULL when memory is short. */
const gb_curve *gb_smooth(gb_smoother *smoother, const gb_path *path);

GB_END_C

#endif
