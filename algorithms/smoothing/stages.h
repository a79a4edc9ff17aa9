/* What the smoother's two stages share. */
#ifndef ALGORITHMS_SMOOTHING_STAGES_H
#define ALGORITHMS_SMOOTHING_STAGES_H

#include <gridbench/smoothing.h>

#include <math.h>

/* What the lines tested from one waypoint have shown. A column is a step along their longer axis.
 */
typedef struct gb_lookout {
    gb_point at;
    gb_point ahead;   /* one column's step; 0,0 while nothing is known */
    double low, high; /* rays with a slope between these are clear for `clear_columns` */
    int32_t clear_columns;
    int32_t blocked_column; /* where the last line that failed met an obstacle */
} gb_lookout;

struct gb_smoother {
    const gb_grid *grid;
    gb_allocator *allocator, own_allocator;
    bool shortcuts, spline;
    double margin;
    size_t samples;

    const volatile int *interrupt;
    gb_lookout lookouts[2]; /* of the two waypoints from which each new cell is tested */
    gb_path waypoints;
    double *reaches; /* by waypoint: how far before and after it the spline may leave the route */
    gb_position *points;
    size_t capacity; /* the waypoints that `reaches` and `points` have room for */
    gb_curve curve;
};

/* How near a line may come to a blocked cell's centre, on both axes. A line exactly at the margin
 * passes, whichever way it is rounded. */
static inline double gb_reach_of(const gb_smoother *smoother) {
    return 0.5 + smoother->margin - 1e-9;
}

static inline gb_position gb_centre_of(gb_point cell) {
    return (gb_position){cell.x, cell.y};
}

static inline double gb_distance(gb_position from, gb_position to) {
    return sqrt((to.x - from.x) * (to.x - from.x) + (to.y - from.y) * (to.y - from.y));
}

/* Whether the line through `points` can replace the way from the first of them by `corner` to the
 * last: it keeps the margin from every obstacle, and costs no more. A line costs its length in each
 * cell times the price, per unit of length, of the move into that cell. */
bool gb_can_cut_corner(const gb_smoother *smoother, gb_position corner, const gb_position *points,
                       size_t count);

/* Whether the line between two cells keeps the margin. Lines from one cell that end near each other
 * take constant time on average. The grid must not have changed since `lookout` was zeroed. */
bool gb_is_in_sight(const gb_smoother *smoother, gb_lookout *lookout, gb_point from, gb_point to);

/* Whether the line through `points` costs no more than the way by `corner`. */
bool gb_is_no_dearer(const gb_grid *grid, gb_position corner, const gb_position *points,
                     size_t count);

/* Fills `waypoints`. False when memory is short, or on an interrupt. */
bool gb_choose_waypoints(gb_smoother *smoother, const gb_path *path);

/* Fills `reaches` and `points`, which have room, and returns the number of points. After an
 * interrupt they mean nothing. */
size_t gb_fit_spline(gb_smoother *smoother);

#endif
