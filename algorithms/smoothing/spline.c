/* A uniform cubic B-spline along the waypoints. Each waypoint gives three control points: itself,
 * and one at its `reach` toward either neighbour. Four control points in line give a straight span,
 * so only two spans per waypoint bend, and they shrink onto the waypoint with its reach. */
#include "stages.h"

#include <math.h>

#define BACK_OFF 0.75
#define LEAST_REACH 0.01

static double distance(gb_point from, gb_point to) {
    return gb_distance(gb_centre_of(from), gb_centre_of(to));
}

static gb_position control_point(const gb_smoother *smoother, size_t waypoint, size_t toward) {
    gb_point from = smoother->waypoints.points[waypoint];
    gb_point to = smoother->waypoints.points[toward];
    double share = smoother->reaches[waypoint] / distance(from, to);
    return (gb_position){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static gb_position span_point(const gb_position control[4], double t) {
    double rest = 1 - t;
    const double weights[4] = {rest * rest * rest, 4 + t * t * (3 * t - 6),
                               4 + rest * rest * (3 * rest - 6), t * t * t};
    gb_position sum = {0, 0};
    for (int i = 0; i < 4; i++) {
        sum.x += weights[i] * control[i].x;
        sum.y += weights[i] * control[i].y;
    }
    return (gb_position){sum.x / 6, sum.y / 6};
}

/* Writes the bend at an inner waypoint and returns the number of its points. */
static size_t sample_bend(const gb_smoother *smoother, size_t waypoint, gb_position *points) {
    gb_position corner = gb_centre_of(smoother->waypoints.points[waypoint]);
    if (smoother->reaches[waypoint] == 0) {
        points[0] = corner;
        return 1;
    }
    const gb_position control[5] = {control_point(smoother, waypoint - 1, waypoint),
                                    control_point(smoother, waypoint, waypoint - 1), corner,
                                    control_point(smoother, waypoint, waypoint + 1),
                                    control_point(smoother, waypoint + 1, waypoint)};
    size_t samples = smoother->samples;
    for (size_t i = 0; i <= 2 * samples; i++) {
        size_t span = i > samples;
        points[i] = span_point(control + span, (double)(i - span * samples) / (double)samples);
    }
    return 2 * samples + 1;
}

size_t gb_fit_spline(gb_smoother *smoother) {
    const gb_point *waypoints = smoother->waypoints.points;
    double *reaches = smoother->reaches;
    size_t last = smoother->waypoints.count - 1;
    reaches[0] = reaches[last] = 0;
    for (size_t i = 1; i < last; i++) {
        double shorter = fmin(distance(waypoints[i - 1], waypoints[i]),
                              distance(waypoints[i], waypoints[i + 1]));
        reaches[i] = shorter / 2;
    }
    /* Backing off at one waypoint moves the bends beside it, so the last pass changes nothing. */
    size_t count = 0;
    for (bool settled = false; !settled;) {
        settled = true;
        smoother->points[0] = gb_centre_of(waypoints[0]);
        count = 1;
        for (size_t i = 1; i < last && !*smoother->interrupt; i++) {
            gb_position *bend = smoother->points + count;
            size_t size = sample_bend(smoother, i, bend);
            while (reaches[i] > 0 &&
                   !gb_can_cut_corner(smoother, gb_centre_of(waypoints[i]), bend, size)) {
                reaches[i] = reaches[i] > LEAST_REACH ? reaches[i] * BACK_OFF : 0;
                size = sample_bend(smoother, i, bend);
                settled = false;
            }
            count += size;
        }
    }
    if (last > 0) {
        smoother->points[count++] = gb_centre_of(waypoints[last]);
    }
    return count;
}
