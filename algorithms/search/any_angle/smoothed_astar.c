/* A* with post-smoothing: the path of `astar` on the grid of corners, less each waypoint whose
 * successor is in sight of the last one kept. It is never longer than that path. Botea, Mueller and
 * Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004. */
#include "waypoints.h"

extern const gb_search gb_astar;

enum { LOS_CHECKS };

typedef struct smoothed_astar {
    const gb_setup *setup;
    gb_config *config;
    gb_planner *astar;
    gb_sight *sight;
} smoothed_astar;

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    const smoothed_astar *self = state;
    const gb_result *found = gb_planner_find(self->astar, query);
    const gb_point *steps = found->path.points;
    size_t count = found->path.count;
    result->counters = found->counters;
    gb_report_counter(query, LOS_CHECKS, count > 2 ? (int64_t)count - 2 : 0);
    if (found->outcome != GB_SOLVED) {
        return found->outcome;
    }
    gb_path *path = &result->path;
    for (size_t i = 0; i < count; i++) {
        bool skipped = i > 0 && i + 1 < count &&
                       gb_line_of_sight(self->sight, path->points[path->count - 1], steps[i + 1]);
        if (*query->interrupt) {
            return GB_TIME_LIMIT;
        }
        if (!skipped && !gb_path_append(path, steps[i])) {
            return GB_MEMORY_LIMIT;
        }
    }
    return gb_finish_waypoints(self->setup->grid, result);
}

static void destroy(void *state) {
    smoothed_astar *self = state;
    gb_sight_destroy(self->sight);
    gb_planner_destroy(self->astar);
    gb_config_destroy(self->config);
    gb_release(self->setup->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    smoothed_astar *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (self) {
        self->setup = setup;
        self->config = gb_config_create(&gb_astar.info);
        self->sight = gb_sight_create(setup->grid, setup->allocator);
        if (self->config && self->sight &&
            gb_planner_create(self->config, setup->grid, setup->allocator, setup->seed,
                              &self->astar, NULL) == GB_OK) {
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the nodes");
}

static double bound(const gb_config *config, unsigned promises) {
    (void)config;
    (void)promises;
    return GB_CORNER_GRID_BOUND;
}

static const gb_counter counters[] = {[LOS_CHECKS] = GB_LOS_CHECKS_COUNTER, {0}};

const gb_search gb_smoothed_astar = {
    .info = GB_SEARCH_INFO("smoothed_astar",
                           "A* on the grid of corners, then shortcuts along lines of sight", NULL),
    .guarantee = GB_WITHIN_FACTOR,
    .bound = bound,
    .find = find,
    .create = create,
    .destroy = destroy,
    .counters = counters,
    .family = GB_FAMILY_ANY_ANGLE,
    .angles = GB_ANY_ANGLE_ONLY,
};
