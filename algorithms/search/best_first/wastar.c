/* Weighted A*: expands nodes in the order of g + weight x h. A path costs at most `weight` times
 * the optimum, and with a consistent heuristic that holds without reopening. The weight is kept as
 * a fraction, so that ties are exact. Pohl, "Heuristic Search Viewed as Path Finding in a Graph",
 * 1970. The other priorities are in convex_priority.h. */
#include "best_first.h"

#include "../../core/fraction.h"

static gb_fraction weight_of(const gb_config *config) {
    return gb_fraction_of(gb_config_number(config, "weight"));
}

static double headroom(const gb_config *config) {
    gb_fraction weight = weight_of(config);
    bool linear = gb_config_choice(config, "priority") == GB_LINEAR;
    return (double)(linear ? weight.numerator + weight.denominator : 4 * weight.numerator);
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    gb_status status = gb_accepts_fraction(config, "weight", error);
    return status == GB_OK ? gb_best_first_accepts(grid, config, error) : status;
}

static const gb_option options[] = {
    {.name = "weight",
     .type = GB_OPTION_NUMBER,
     .default_value = "1.5",
     .minimum = 1,
     .maximum = 1000000,
     .summary =
         "the factor on the heuristic, with at most six decimals; also the bound on the cost"},
    GB_HEURISTIC_OPTION,
    GB_BEST_FIRST_OPTIONS("lifo"),
    {.name = "priority",
     .type = GB_OPTION_CHOICE,
     .default_value = "linear",
     .choices = "linear|xdp|xup|pwxd|pwxu",
     .summary = "linear is g + weight x h; xdp is greedier near the goal and xup near the start, "
                "within the same bound; pwxd and pwxu are their piecewise linear forms"},
    GB_PATHMAX_OPTION,
    {0},
};

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    gb_fraction weight = weight_of(setup->config);
    return gb_best_first_create(setup, weight.denominator, weight.numerator, state, error);
}

const gb_search gb_wastar = {
    .info = GB_SEARCH_INFO("wastar", "weighted A*: best-first by g + weight x h", options),
    .guarantee = GB_WITHIN_FACTOR,
    .bound = gb_best_first_bound,
    .accepts = accepts,
    .headroom = headroom,
    .create = create,
    GB_BEST_FIRST_FUNCTIONS,
};
