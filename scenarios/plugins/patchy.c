/* An admissible heuristic that is not consistent: it asks another heuristic on a scattered share of
 * the cells, and says 0 elsewhere, as a table that is stored for only some cells would. */
#include <gridbench/gridbench.h>

typedef struct patchy {
    gb_allocator *allocator;
    gb_estimator *inner;
    double share;
} patchy;

static gb_cost estimate(void *state, gb_point from, gb_point to) {
    const patchy *self = state;
    gb_random lot = {(uint64_t)from.y * GB_MAX_SIDE + (uint64_t)from.x};
    return gb_random_fraction(&lot) < self->share ? gb_estimate(self->inner, from, to) : 0;
}

static gb_status prepare_goal(void *state, gb_point goal) {
    return gb_estimator_prepare_goal(((patchy *)state)->inner, goal);
}

static unsigned promises_on(const gb_grid *grid, const gb_config *config) {
    return gb_heuristic_promises(gb_config_heuristic_at(config, "of", 0), grid) & GB_ADMISSIBLE;
}

static void destroy(void *state) {
    patchy *self = state;
    gb_estimator_destroy(self->inner);
    gb_release(self->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    patchy *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    self->allocator = setup->allocator;
    self->share = gb_config_number(setup->config, "share");
    gb_setup inner = *setup;
    inner.config = gb_config_heuristic_at(setup->config, "of", 0);
    gb_status status = gb_estimator_create(&inner, &self->inner, error);
    if (status != GB_OK) {
        destroy(self);
    }
    return status;
}

static const gb_option options[] = {
    {"of", GB_OPTION_HEURISTIC, .summary = "the heuristic that is asked; the default one if unset"},
    {"share", GB_OPTION_NUMBER, "the share of the cells that have an estimate", "0.5", .minimum = 0,
     .maximum = 1},
    {0},
};

static const gb_heuristic heuristic = {
    .info = GB_HEURISTIC_INFO("patchy", "another heuristic, on only some cells", options),
    .exact = estimate,
    .promises_on = promises_on,
    .create = create,
    .destroy = destroy,
    .prepare_goal = prepare_goal,
    .traits = GB_FORWARDS_GOAL,
};

GB_PLUGIN(&heuristic.info);
