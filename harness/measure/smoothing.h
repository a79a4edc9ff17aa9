/* Smoothing under measurement: timed, and judged by the referee. */
#ifndef HARNESS_MEASURE_SMOOTHING_H
#define HARNESS_MEASURE_SMOOTHING_H

#include "measure/instance.h"
#include "referee/curve.h"

/* All zero for a path that was not smoothed. */
typedef struct smoothed_path {
    int32_t waypoints;
    int64_t time_ns;
    curve_verdict verdict;
} smoothed_path;

/* Smooths a legal path, under a time limit of its own that is as long as a query's. Fills `figures`
 * and returns GB_SOLVED, or returns the limit that it met. */
gb_outcome smoothing_measure(gb_smoother *smoother, const instance *map, const gb_path *path,
                             const gb_curve **curve, smoothed_path *figures);

#endif
