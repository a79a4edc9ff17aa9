/* The largest of several estimates, which keeps each promise that all of them make, and their sum,
 * which promises nothing. */
#include <gridbench/heuristic.h>

static const gb_option options[] = {
    {"of", GB_OPTION_HEURISTIC, "the heuristics", .is_list = true},
    {0},
};

typedef struct combination {
    gb_allocator *allocator;
    size_t count;
    gb_estimator *parts[];
} combination;

static gb_cost largest(void *state, gb_point from, gb_point to) {
    const combination *self = state;
    gb_cost highest = INT64_MIN;
    for (size_t i = 0; i < self->count; i++) {
        gb_cost part = gb_estimate(self->parts[i], from, to);
        highest = part > highest ? part : highest;
    }
    return highest;
}

static gb_cost total(void *state, gb_point from, gb_point to) {
    const gb_cost most = (gb_cost)1 << 59;
    const combination *self = state;
    gb_cost sum = 0;
    for (size_t i = 0; i < self->count; i++) {
        sum += gb_estimate(self->parts[i], from, to);
        sum = sum > most ? most : sum < -most ? -most : sum;
    }
    return sum;
}

static unsigned promises_on(const gb_grid *grid, const gb_config *config) {
    unsigned promises = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE;
    for (size_t i = 0; i < gb_config_count(config, "of"); i++) {
        promises &= gb_heuristic_promises(gb_config_heuristic_at(config, "of", i), grid);
    }
    return promises;
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    (void)grid;
    if (gb_config_count(config, "of") == 0) {
        const char *name = gb_config_descriptor(config)->name;
        return gb_fail(error, GB_BAD_INPUT,
                       "%s needs heuristics, as in {name: %s, of: [octile, landmarks]}", name,
                       name);
    }
    return GB_OK;
}

static void destroy(void *state) {
    combination *self = state;
    for (size_t i = 0; i < self->count; i++) {
        gb_estimator_destroy(self->parts[i]);
    }
    gb_release(self->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    size_t count = gb_config_count(setup->config, "of");
    combination *self =
        gb_allocate(setup->allocator, 1, sizeof *self + count * sizeof(gb_estimator *));
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    self->allocator = setup->allocator;
    for (; self->count < count; self->count++) {
        gb_setup part = *setup;
        part.config = gb_config_heuristic_at(setup->config, "of", self->count);
        gb_status status = gb_estimator_create(&part, &self->parts[self->count], error);
        if (status != GB_OK) {
            destroy(self);
            return status;
        }
    }
    *state = self;
    return GB_OK;
}

/* A term may be negative, such as a learned correction to a distance. Only the sum may not. */
static gb_status create_sum(const gb_setup *setup, void **state, gb_error *error) {
    gb_setup terms = *setup;
    terms.is_ranking = true;
    return create(&terms, state, error);
}

static gb_status prepare_goal(void *state, gb_point goal) {
    combination *self = state;
    gb_status status = GB_OK;
    for (size_t i = 0; i < self->count && status == GB_OK; i++) {
        status = gb_estimator_prepare_goal(self->parts[i], goal);
    }
    return status;
}

static bool survives(void *state, const gb_cell *cells, size_t count) {
    combination *self = state;
    for (size_t i = 0; i < self->count; i++) {
        if (!gb_estimator_survives(self->parts[i], cells, count)) {
            return false;
        }
    }
    return true;
}

const gb_heuristic gb_max = {
    .info = GB_HEURISTIC_INFO("max", "the largest of several heuristics", options),
    .exact = largest,
    .promises_on = promises_on,
    .create = create,
    .destroy = destroy,
    .prepare_goal = prepare_goal,
    .traits = GB_FORWARDS_GOAL,
    .survives = survives,
    .accepts = accepts,
    .angles = GB_ANY_ANGLE_TOO,
};

const gb_heuristic gb_sum = {
    .info = GB_HEURISTIC_INFO("sum", "the sum of several heuristics; it promises nothing", options),
    .exact = total,
    .create = create_sum,
    .destroy = destroy,
    .prepare_goal = prepare_goal,
    .traits = GB_FORWARDS_GOAL,
    .survives = survives,
    .accepts = accepts,
    .angles = GB_ANY_ANGLE_TOO,
};
