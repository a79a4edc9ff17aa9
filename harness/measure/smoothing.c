#include "measure/smoothing.h"

#include "base/clock.h"
#include "measure/limits.h"

gb_outcome smoothing_measure(gb_smoother *smoother, const instance *map, const gb_path *path,
                             const gb_curve **curve, smoothed_path *figures) {
    const volatile int *interrupt = limit_begin_query(map->task->limits.time_ns);
    int64_t start = clock_ns();
    *curve = gb_smooth_until(smoother, path, interrupt);
    int64_t time_ns = clock_ns() - start;
    bool interrupted = *interrupt;
    instance_watch(map);
    if (!*curve) {
        return interrupted ? GB_TIME_LIMIT : GB_MEMORY_LIMIT;
    }
    *figures = (smoothed_path){(int32_t)(*curve)->waypoint_count, time_ns,
                               curve_judge(&map->terrain, path, *curve)};
    return GB_SOLVED;
}
