#include "trial/smoothing.h"

#include "base/clock.h"
#include "referee/referee.h"

const gb_curve *smoothing_measure(gb_smoother *smoother, const gb_terrain *terrain,
                                  const gb_path *path, smoothed_path *figures) {
    int64_t start = clock_ns();
    const gb_curve *curve = gb_smooth(smoother, path);
    int64_t time_ns = clock_ns() - start;
    if (curve) {
        *figures = (smoothed_path){(int32_t)curve->waypoint_count, time_ns,
                                   curve_judge(terrain, path, curve)};
    }
    return curve;
}

const char *smoothing_record(const smoothed_path *figures, run_row *run, row_batch *rows) {
    const curve_verdict *curve = &figures->verdict;
    if (figures->waypoints == 0) {
        return NULL;
    }
    smoothing_row row = {.key = run->key,
                         .waypoints = figures->waypoints,
                         .check = curve->valid ? CHECK_OK : CHECK_INVALID_PATH,
                         .length_before = curve->before.length,
                         .length_after = curve->after.length,
                         .turning_before = curve->before.turning,
                         .turning_after = curve->after.turning,
                         .clearance_before = curve->before.clearance,
                         .clearance_after = curve->after.clearance,
                         .time_ns = figures->time_ns};
    row_batch_add(rows, ROWS_SMOOTHINGS, &row);
    if (curve->valid || run_row_is_finding(run)) {
        return NULL;
    }
    run->check = CHECK_INVALID_PATH;
    return "its smoothed curve touches an obstacle";
}
