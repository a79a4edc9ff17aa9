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

/* Smooths a legal path and fills `figures`. Returns what gb_smooth does. */
const gb_curve *smoothing_measure(gb_smoother *smoother, const instance *map, const gb_path *path,
                                  smoothed_path *figures);

#endif
