/* The smoothing stage under measurement: timed, judged, and made into rows. */
#ifndef HARNESS_TRIAL_SMOOTHING_H
#define HARNESS_TRIAL_SMOOTHING_H

#include "referee/curve.h"
#include "store/rows.h"

/* All zero for a path that was not smoothed. */
typedef struct smoothed_path {
    int32_t waypoints;
    int64_t time_ns;
    curve_verdict verdict;
} smoothed_path;

/* Smooths a legal path and fills `figures`. Returns what gb_smooth does. */
const gb_curve *smoothing_measure(gb_smoother *smoother, const gb_terrain *terrain,
                                  const gb_path *path, smoothed_path *figures);

/* Adds the smoothing_row of `run`, if its path was smoothed. A curve that touches an obstacle makes
 * the run a finding, unless it is one already; the reason is then returned, and otherwise NULL. */
const char *smoothing_record(const smoothed_path *figures, run_row *run, row_batch *rows);

#endif
