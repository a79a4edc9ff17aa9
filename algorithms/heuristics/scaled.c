/* Another heuristic times a factor. Papers weaken a heuristic so, to see how much of a search's
 * advantage depends on it. The factor is an exact fraction and the product is rounded up, which
 * keeps equal keys equal, and with a factor of at most 1 keeps every promise. */
#include <gridbench/heuristic.h>

#include "../core/fraction.h"

static const gb_option options[] = {
    {.name = "of",
     .type = GB_OPTION_HEURISTIC,
     .summary = "the heuristic; by default the tightest admissible geometric one"},
    {"by", GB_OPTION_NUMBER, "the factor, with at most six decimals; above 1 nothing is promised",
     "1", .maximum = 1000000},
    {0},
};

typedef struct scaled {
    gb_allocator *allocator;
    gb_estimator *part;
    gb_fraction factor;
    gb_cost most; /* the highest estimate whose product is safe to compute */
} scaled;

static gb_cost estimate(void *state, gb_point from, gb_point to) {
    const scaled *self = state;
    gb_cost h = gb_estimate(self->part, from, to);
    if (llabs(h) > self->most) {
        return h > 0 ? self->part->cost_ceiling : -self->part->cost_ceiling;
    }
    int64_t numerator = self->factor.numerator;
    int64_t denominator = self->factor.denominator;
    return h / denominator * numerator +
           (h % denominator * numerator + denominator - 1) / denominator;
}

static unsigned promises_on(const gb_grid *grid, const gb_config *config) {
    return gb_config_number(config, "by") <= 1
               ? gb_heuristic_promises(gb_config_heuristic_at(config, "of", 0), grid)
               : 0;
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    (void)grid;
    return gb_accepts_fraction(config, "by", error);
}

static void destroy(void *state) {
    scaled *self = state;
    gb_estimator_destroy(self->part);
    gb_release(self->allocator, self);
}

/* A formula stays one if the factor leaves its coefficients whole. */
static void offer_formula(const scaled *self, gb_estimator *own) {
    gb_formula formula = self->part->formula;
    gb_fraction by = self->factor;
    if (self->part->has_formula && formula.longer % by.denominator == 0 &&
        formula.shorter % by.denominator == 0 &&
        formula.longer + llabs(formula.shorter) <= self->most) {
        gb_estimator_offer_formula(own,
                                   (gb_formula){formula.longer / by.denominator * by.numerator,
                                                formula.shorter / by.denominator * by.numerator});
    }
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    scaled *self = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "no memory for the heuristic scaled");
    }
    double by = gb_config_number(setup->config, "by");
    self->allocator = setup->allocator;
    self->factor = gb_fraction_of(by);
    self->most = (gb_cost)(0x1p59 / fmax(by, 1));
    gb_setup part = *setup;
    part.config = gb_config_heuristic_at(setup->config, "of", 0);
    gb_status status = gb_estimator_create(&part, &self->part, error);
    if (status != GB_OK) {
        destroy(self);
        return status;
    }
    offer_formula(self, setup->heuristic);
    *state = self;
    return GB_OK;
}

static gb_status prepare_goal(void *state, gb_point goal) {
    return gb_estimator_prepare_goal(((scaled *)state)->part, goal);
}

static bool survives(void *state, const gb_cell *cells, size_t count) {
    return gb_estimator_survives(((scaled *)state)->part, cells, count);
}

const gb_heuristic gb_scaled = {
    .info = GB_HEURISTIC_INFO("scaled", "another heuristic times a factor", options),
    .exact = estimate,
    .promises_on = promises_on,
    .create = create,
    .destroy = destroy,
    .prepare_goal = prepare_goal,
    .traits = GB_FORWARDS_GOAL,
    .survives = survives,
    .accepts = accepts,
    .angles = GB_ANY_ANGLE_TOO,
};
