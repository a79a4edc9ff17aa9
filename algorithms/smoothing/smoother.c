/* The smoothing stage: its options, its memory, and the order of its two steps. */
#include "stages.h"

static const gb_option options[] = {
    {.name = "shortcuts",
     .type = GB_OPTION_FLAG,
     .summary = "replace stretches of the path by straight lines that are clear and no dearer",
     .default_value = "true"},
    {.name = "spline",
     .type = GB_OPTION_FLAG,
     .summary = "round the corners with a cubic B-spline",
     .default_value = "true"},
    {.name = "margin",
     .type = GB_OPTION_NUMBER,
     .summary = "the distance to keep from obstacles, in cells",
     .default_value = "0.25",
     .minimum = 0.001,
     .maximum = 0.5},
    {.name = "samples",
     .type = GB_OPTION_INTEGER,
     .summary = "points on each of the two spans of the spline at a corner",
     .default_value = "8",
     .minimum = 1,
     .maximum = 100},
    {0}};

const gb_descriptor *gb_smoothing_descriptor(void) {
    static const gb_descriptor descriptor = {
        .abi_version = GB_ABI_VERSION,
        .name = "smoothing",
        .summary = "line-of-sight shortcuts and a cubic B-spline, after any search",
        .options = options};
    return &descriptor;
}

gb_status gb_smoothing_accepts(gb_movement movement, gb_error *error) {
    if (gb_is_any_angle(movement)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "smoothing cannot keep off obstacles where paths touch them, as any-angle "
                       "paths do; for shortcuts after A*, use the search smoothed_astar");
    }
    if (movement.connectivity == 8 && movement.corner_cutting == GB_CUT_ALWAYS) {
        return gb_fail(error, GB_BAD_INPUT,
                       "smoothing cannot keep off obstacles where paths squeeze between two of "
                       "them; set corner_cutting to never or one_blocked");
    }
    return GB_OK;
}

gb_status gb_smoother_create(const gb_config *config, const gb_grid *grid, gb_allocator *allocator,
                             gb_smoother **smoother, gb_error *error) {
    gb_status status = gb_smoothing_accepts(grid->movement, error);
    if (status != GB_OK) {
        return status;
    }
    gb_allocator plain = {0};
    gb_config *options_used =
        config ? gb_config_copy(config) : gb_config_create(gb_smoothing_descriptor());
    gb_smoother *made =
        options_used ? gb_allocate(allocator ? allocator : &plain, 1, sizeof *made) : NULL;
    if (made) {
        made->grid = grid;
        made->own_allocator = plain;
        made->allocator = allocator ? allocator : &made->own_allocator;
        made->waypoints.allocator = made->allocator;
        made->shortcuts = gb_config_flag(options_used, "shortcuts");
        made->spline = gb_config_flag(options_used, "spline");
        made->margin = gb_config_number(options_used, "margin");
        made->samples = (size_t)gb_config_integer(options_used, "samples");
    }
    gb_config_destroy(options_used);
    *smoother = made;
    return made ? GB_OK : gb_fail(error, GB_NO_MEMORY, "out of memory for the smoother");
}

void gb_smoother_destroy(gb_smoother *smoother) {
    if (!smoother) {
        return;
    }
    gb_release(smoother->allocator, smoother->waypoints.points);
    gb_release(smoother->allocator, smoother->reaches);
    gb_release(smoother->allocator, smoother->points);
    /* Its own allocator lies in the block that is being released. */
    gb_allocator own = smoother->own_allocator;
    bool uses_own = smoother->allocator == &smoother->own_allocator;
    gb_release(uses_own ? &own : smoother->allocator, smoother);
}

static bool make_room(gb_smoother *smoother) {
    size_t waypoints = smoother->waypoints.count;
    if (waypoints <= smoother->capacity) {
        return true;
    }
    size_t points_each = smoother->spline ? 2 * smoother->samples + 1 : 1;
    gb_release(smoother->allocator, smoother->reaches);
    gb_release(smoother->allocator, smoother->points);
    smoother->reaches = gb_allocate(smoother->allocator, 2 * waypoints, sizeof(double));
    smoother->points =
        gb_allocate(smoother->allocator, 2 * waypoints * points_each, sizeof(gb_position));
    smoother->capacity = smoother->reaches && smoother->points ? 2 * waypoints : 0;
    return smoother->capacity > 0;
}

const gb_curve *gb_smooth(gb_smoother *smoother, const gb_path *path) {
    return gb_smooth_until(smoother, path, NULL);
}

const gb_curve *gb_smooth_until(gb_smoother *smoother, const gb_path *path,
                                const volatile int *interrupt) {
    static const volatile int never = 0;
    smoother->interrupt = interrupt ? interrupt : &never;
    if (!gb_choose_waypoints(smoother, path) || !make_room(smoother)) {
        return NULL;
    }
    const gb_path *route = &smoother->waypoints;
    size_t count = route->count;
    if (smoother->spline && count > 0) {
        count = gb_fit_spline(smoother);
    } else {
        for (size_t i = 0; i < count; i++) {
            smoother->points[i] = gb_centre_of(route->points[i]);
        }
    }
    smoother->curve = (gb_curve){route->points, route->count, smoother->points, count};
    return *smoother->interrupt ? NULL : &smoother->curve;
}
