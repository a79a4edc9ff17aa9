#include "measure/smoothing.h"

#include "base/clock.h"

const gb_curve *smoothing_measure(gb_smoother *smoother, const instance *map, const gb_path *path,
                                  smoothed_path *figures) {
    int64_t start = clock_ns();
    const gb_curve *curve = gb_smooth(smoother, path);
    int64_t time_ns = clock_ns() - start;
    if (curve) {
        *figures = (smoothed_path){(int32_t)curve->waypoint_count, time_ns,
                                   curve_judge(&map->terrain, path, curve)};
    }
    return curve;
}
