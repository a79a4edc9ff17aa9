#include "support/world.h"

#include <math.h>

/* The estimate of `scaled` from 0,0 to 4,1, where octile is 3 + the diagonal. */
static double estimate_in_steps(double diagonal, const char *by, const char *of,
                                unsigned *promises) {
    world place;
    world_draw(&place, "...../.....");
    place.movement.diagonal_cost = diagonal;
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_HEURISTIC, "scaled", by);
    if (of) {
        gb_config_set_heuristic(config, "of", config_named(GB_HEURISTIC, of, ""), NULL);
    }
    gb_allocator allocator = {0};
    gb_setup setup = {.grid = place.grid, .config = config, .allocator = &allocator};
    gb_estimator *estimator = NULL;
    double steps = NAN;
    if (gb_estimator_create(&setup, &estimator, NULL) == GB_OK) {
        gb_point goal = {4, 1};
        cr_assert_eq(gb_estimator_prepare_goal(estimator, goal), GB_OK);
        steps = gb_cost_in_steps(place.grid, gb_estimate(estimator, (gb_point){0, 0}, goal));
        *promises = estimator->promises;
    }
    gb_estimator_destroy(estimator);
    cr_assert_eq(allocator.live, 0);
    gb_config_destroy(config);
    world_close(&place);
    return steps;
}

Test(scaled, it_multiplies_and_keeps_the_promises_of_its_part_up_to_1) {
    const unsigned all = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE;
    const struct {
        double diagonal;
        const char *by, *of;
        double steps;
        unsigned promises;
    } cases[] = {
        {1.5, "by=0", NULL, 0, all},
        {1.5, "by=0.4", NULL, 1.8, all},
        {1.5, "by=0.5", "octile", 2.25, all},
        {1.5, "by=0.5", "perfect", 2.25, GB_ADMISSIBLE | GB_CONSISTENT},
        {1.5, "by=0.5", "manhattan", 2.5, 0},
        {GB_SQRT2, "by=0.1", NULL, 0.441421356, all},
        {GB_SQRT2, "by=2", "chebyshev", 8, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        unsigned promises = 0;
        double steps = estimate_in_steps(cases[i].diagonal, cases[i].by, cases[i].of, &promises);
        cr_expect(fabs(steps - cases[i].steps) < 1e-8 && promises == cases[i].promises,
                  "case %zu gives %.9f and promises %u", i, steps, promises);
    }
}

Test(scaled, a_factor_that_would_be_rounded_is_refused) {
    unsigned promises = 0;
    cr_assert(isnan(estimate_in_steps(1.5, "by=0.1234567", NULL, &promises)));
}
