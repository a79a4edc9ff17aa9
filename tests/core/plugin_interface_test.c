/* What the library gives a plugin, and what it does with one that misbehaves. */
#include "support/program.h"
#include "support/world.h"

#include <math.h>

static const gb_option options[] = {
    {"amount", GB_OPTION_NUMBER, "a number", .default_value = "2.5"},
    {"side", GB_OPTION_CHOICE, "a choice", "right", .choices = "left|right"},
    {"several", GB_OPTION_INTEGER, "a list", "3", .is_list = true},
    {0},
};

static double amount_of(const void *setup) {
    return ((const gb_setup *)setup)->option_values[0];
}

static gb_cost constant(void *state, gb_point from, gb_point to) {
    (void)from;
    (void)to;
    return (gb_cost)amount_of(state);
}

static gb_outcome say_amount(void *state, const gb_query *query, gb_result *result) {
    (void)query;
    (void)result;
    return (gb_outcome)(int)amount_of(state);
}

static const gb_heuristic level = {.info = GB_HEURISTIC_INFO("level", "", options),
                                   .exact = constant};
static const gb_search sayer = {.info = GB_SEARCH_INFO("sayer", "", options), .find = say_amount};

static gb_config *config_with(const gb_descriptor *descriptor, const char *settings) {
    gb_config *config = gb_config_create(descriptor);
    config_apply(config, settings);
    return config;
}

/* Destroys `search`. The path of the result is gone. */
static gb_status cross(gb_config *search, gb_result *result, gb_error *error) {
    world place;
    world_draw(&place, ".@./...");
    cr_assert(world_open(&place));
    gb_planner *planner = NULL;
    gb_status status = gb_planner_create(search, place.grid, NULL, 0, &planner, error);
    gb_query query = gb_query_between((gb_point){0, 0}, (gb_point){2, 0});
    *result = planner ? *gb_planner_find(planner, &query) : (gb_result){0};
    gb_planner_destroy(planner);
    gb_config_destroy(search);
    world_close(&place);
    return status;
}

static gb_config *astar_with(gb_config *heuristic) {
    gb_config *astar = config_named(GB_SEARCH, "astar", "");
    cr_assert_eq(gb_config_set_heuristic(astar, "heuristic", heuristic, NULL), GB_OK);
    return astar;
}

Test(plugin_interface, option_values_follow_defaults_settings_and_copies) {
    gb_config *config = gb_config_create(&level.info);
    cr_assert_arr_eq(gb_config_option_values(config), ((double[]){2.5, 1, 3}), 3 * sizeof(double));
    config_apply(config, "amount=1 amount=-4 side=left several=7 several=8");
    gb_config *copy = gb_config_copy(config);
    gb_config_destroy(config);
    cr_assert_arr_eq(gb_config_option_values(copy), ((double[]){-4, 0, 7}), 3 * sizeof(double));
    gb_config_destroy(copy);
}

Test(plugin_interface, the_cheapest_moves_are_given_in_straight_steps) {
    world place;
    world_draw(&place, "r3/..");
    cr_assert(world_open(&place));
    cr_assert_eq(place.grid->cheapest_straight, 0.25);
    cr_assert_float_eq(place.grid->cheapest_diagonal, 0.353553390593, 1e-12);
    world_close(&place);
}

Test(plugin_interface, an_exact_estimate_out_of_range_is_recorded_and_does_no_harm) {
    static const struct {
        const char *setting;
        double recorded; /* 0 if it is only brought into range */
    } cases[] = {{"amount=-1311738121", 0}, {"amount=9e18", INFINITY}, {"amount=2e18", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gb_result result;
        cross(astar_with(config_with(&level.info, cases[i].setting)), &result, NULL);
        cr_assert(result.outcome == GB_SOLVED && result.cost == 4 * (gb_cost)1311738121);
        cr_assert_eq(result.bad_estimates.value, cases[i].recorded, "%s", cases[i].setting);
    }
}

static gb_formula chosen_formula;

static gb_formula formula(const gb_grid *grid) {
    (void)grid;
    return chosen_formula;
}

Test(plugin_interface, a_formula_out_of_range_is_refused) {
    static const gb_heuristic heuristic = {.info = GB_HEURISTIC_INFO("linear", "", NULL),
                                           .formula = formula};
    static const gb_formula cases[] = {{-1, 2}, {1, -2}, {0, INT64_MAX}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        chosen_formula = cases[i];
        gb_result result;
        gb_error error = {0};
        cr_assert_eq(cross(astar_with(gb_config_create(&heuristic.info)), &result, &error),
                     GB_BAD_INPUT);
        assert_contains(error.message, "linear: its formula");
    }
}

Test(plugin_interface, a_value_that_is_no_outcome_counts_as_a_crash) {
    gb_result result;
    cross(config_with(&sayer.info, "amount=1"), &result, NULL);
    cr_assert_eq(result.outcome, GB_NO_PATH);
    cross(config_with(&sayer.info, "amount=42"), &result, NULL);
    cr_assert_eq(result.outcome, GB_CRASHED);
    cross(config_with(&sayer.info, "amount=-1"), &result, NULL);
    cr_assert_eq(result.outcome, GB_CRASHED);
}

Test(plugin_interface, a_guarantee_within_a_factor_must_say_which) {
    gb_search vague = sayer;
    vague.guarantee = GB_WITHIN_FACTOR;
    gb_registry *registry = gb_registry_create();
    gb_error error = {0};
    cr_assert_eq(gb_registry_add(registry, &vague.info, &error), GB_BAD_INPUT);
    assert_contains(error.message, "must give bound");
    gb_registry_destroy(registry);
}

static gb_price dearer_northward(void *state, gb_point from, gb_point to) {
    (void)state;
    return (gb_price){.rate = to.y < from.y ? 2 : 1};
}

static void up_to_amount(void *state, gb_price *lowest, gb_price *highest) {
    *lowest = (gb_price){.rate = 1};
    *highest = (gb_price){.rate = ((const gb_cost_setup *)state)->option_values[0]};
}

Test(plugin_interface, a_cost_model_that_declares_something_false_is_refused) {
    static const struct {
        unsigned traits;
        const char *setting, *cause;
    } cases[] = {{0, "amount=1", "outside the bounds"},
                 {GB_PRICE_BY_CELL, "amount=2", "GB_PRICE_BY_CELL"},
                 {GB_PRICE_SYMMETRIC, "amount=2", "GB_PRICE_SYMMETRIC"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        gb_cost_model model = {GB_COST_MODEL_INFO("hill", "", options), cases[i].traits,
                               .bounds = up_to_amount, .price = dearer_northward};
        gb_config *config = config_with(&model.info, cases[i].setting);
        uint8_t letters[] = "....";
        gb_terrain terrain = {.width = 2, .height = 2, .letters = letters, .costs = {['.'] = 1}};
        gb_grid_definition definition = gb_grid_definition_default(&terrain);
        definition.cost_model = config;
        gb_grid *grid = NULL;
        gb_error error = {0};
        cr_assert_eq(gb_grid_create(&definition, &grid, &error), GB_BAD_INPUT);
        assert_contains(error.message, cases[i].cause);
        gb_config_destroy(config);
    }
}
