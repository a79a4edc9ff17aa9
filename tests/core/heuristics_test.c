/* A search with several heuristics, heuristics that see the start, and negative estimates. */
#include "support/world.h"

static int preparations;
static gb_point last_start;

static gb_status note_query(void *state, gb_point start, gb_point goal) {
    (void)state;
    (void)goal;
    preparations++;
    last_start = start;
    return GB_OK;
}

static double minus_three(void *state, gb_point from, gb_point to) {
    (void)state;
    (void)from;
    (void)to;
    return -3;
}

static const gb_heuristic sunken = {.info = GB_HEURISTIC_INFO("sunken", "", NULL),
                                    .estimate = minus_three,
                                    .prepare_query = note_query};

/* It reports its heuristics' values at the start, in straight steps plus 100. */
static gb_outcome report_values(void *state, const gb_query *query, gb_result *result) {
    static const char *const names[] = {"second", "order"};
    const gb_setup *setup = state;
    (void)result;
    for (size_t i = 0; i < 2; i++) {
        gb_estimator *heuristic = gb_setup_heuristic(setup, names[i], 0);
        if (heuristic) {
            gb_cost h = gb_estimate(heuristic, query->start, query->goal);
            gb_report_counter(query, i, 100 + h / setup->grid->unit);
        }
    }
    return GB_TIME_LIMIT;
}

static const gb_option options[] = {
    {.name = "second", .type = GB_OPTION_HEURISTIC, .summary = ""},
    {.name = "order", .type = GB_OPTION_HEURISTIC, .summary = "", .role = GB_ROLE_RANKING},
    GB_HEURISTIC_OPTION,
    {0},
};
static const gb_search several = {
    .info = GB_SEARCH_INFO("several", "", options), .guarantee = GB_OPTIMAL, .find = report_values};

static world place;
static gb_config *config;
static gb_planner *planner;

static void prepare(const gb_search *search, const char *option, gb_config *heuristic) {
    world_draw(&place, "..../....");
    cr_assert(world_open(&place));
    config = gb_config_create(&search->info);
    cr_assert_eq(gb_config_set_heuristic(config, option, heuristic, NULL), GB_OK);
    cr_assert_eq(gb_planner_create(config, place.grid, NULL, 0, &planner, NULL), GB_OK);
}

static void clean_up(void) {
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    world_close(&place);
}

TestSuite(heuristics, .fini = clean_up);

static gb_query along_the_top(int32_t from) {
    return gb_query_between((gb_point){from, 0}, (gb_point){3, 0});
}

Test(heuristics, the_walk_gives_the_main_one_and_then_those_that_are_set) {
    prepare(&several, "order", gb_config_create(&sunken.info));
    gb_heuristic_use use;
    cr_assert(gb_config_heuristics(config, 0, &use));
    cr_assert(use.option == &options[2] && !use.config && use.role == GB_ROLE_MAIN);
    cr_assert(gb_config_heuristics(config, 1, &use));
    cr_assert(use.option == &options[1] && use.config && use.role == GB_ROLE_RANKING);
    cr_assert(!gb_config_heuristics(config, 2, &use));
}

Test(heuristics, a_second_one_is_prepared_ahead_and_its_memory_is_counted) {
    prepare(&several, "second", config_named(GB_HEURISTIC, "perfect", ""));
    cr_assert_eq(gb_search_work(config, place.grid), GB_WORK_PER_GOAL);
    gb_query query = along_the_top(0);
    cr_assert(!gb_planner_is_prepared(planner, &query));
    cr_assert_eq(gb_planner_prepare_query(planner, &query), GB_OK);
    query = along_the_top(1);
    cr_assert(gb_planner_is_prepared(planner, &query));
    gb_planner_find(planner, &query);
    cr_assert_eq(gb_planner_counters(planner)[0], 102);

    gb_config *plain = gb_config_create(&several.info);
    gb_planner *other = NULL;
    cr_assert_eq(gb_planner_create(plain, place.grid, NULL, 0, &other, NULL), GB_OK);
    cr_assert_gt(gb_planner_heuristic_bytes(planner), 2 * gb_planner_heuristic_bytes(other));
    gb_planner_destroy(other);
    gb_config_destroy(plain);
}

Test(heuristics, a_negative_distance_is_zero_and_counted) {
    prepare(&several, "second", gb_config_create(&sunken.info));
    gb_query query = along_the_top(0);
    gb_bad_estimates bad = gb_planner_find(planner, &query)->bad_estimates;
    cr_assert(bad.count == 0 && bad.negative == 1);
    cr_assert_eq(gb_planner_counters(planner)[0], 100);
    cr_assert(isinf(gb_search_bound(config, place.grid)));
}

Test(heuristics, a_ranking_may_be_negative_and_needs_no_promise) {
    prepare(&several, "order", gb_config_create(&sunken.info));
    gb_query query = along_the_top(0);
    gb_bad_estimates bad = gb_planner_find(planner, &query)->bad_estimates;
    cr_assert(bad.count == 0 && bad.negative == 0);
    cr_assert_eq(gb_planner_counters(planner)[1], 97);
    cr_assert_eq(gb_search_bound(config, place.grid), 1);
    cr_assert_eq(gb_planner_start_estimate(planner, &query), 3);
}

Test(heuristics, a_part_that_works_per_query_is_told_each_start_once) {
    gb_config *whole = config_named(GB_HEURISTIC, "scaled", "by=2");
    gb_config_set_heuristic(whole, "of", gb_config_create(&sunken.info), NULL);
    prepare(&several, "order", whole);
    cr_assert_eq(gb_search_work(config, place.grid), GB_WORK_PER_QUERY);
    for (int32_t x = 0; x < 3; x++) {
        gb_query query = along_the_top(x);
        cr_assert_eq(gb_planner_prepare_query(planner, &query), GB_OK);
        gb_planner_find(planner, &query);
        cr_assert(preparations == x + 1 && last_start.x == x);
        cr_assert_eq(gb_planner_counters(planner)[1], 94);
    }
}

Test(heuristics, a_term_of_a_sum_may_be_negative_and_the_sum_may_not) {
    gb_config *sum = config_named(GB_HEURISTIC, "sum", "");
    gb_config_set_heuristic(sum, "of", gb_config_create(&sunken.info), NULL);
    gb_config_set_heuristic(sum, "of", config_named(GB_HEURISTIC, "chebyshev", ""), NULL);
    gb_config_set_heuristic(sum, "of", config_named(GB_HEURISTIC, "manhattan", ""), NULL);
    prepare(&several, "second", sum);
    gb_query query = along_the_top(0);
    cr_assert_eq(gb_planner_find(planner, &query)->bad_estimates.negative, 0);
    cr_assert_eq(gb_planner_counters(planner)[0], 103);
    query = along_the_top(2);
    cr_assert_eq(gb_planner_find(planner, &query)->bad_estimates.negative, 1);
    cr_assert_eq(gb_planner_counters(planner)[0], 100);
    cr_assert(isinf(gb_search_bound(config, place.grid)));
}

static gb_status make_second(const gb_setup *setup, void **state, gb_error *error) {
    gb_setup own = *setup;
    own.config = gb_config_heuristic_at(setup->config, "second", 0);
    return gb_estimator_create(&own, (gb_estimator **)state, error);
}

static void destroy_second(void *state) {
    gb_estimator_destroy(state);
}

static gb_outcome prepare_second(void *state, const gb_query *query, gb_result *result) {
    (void)result;
    return gb_estimator_prepare_goal(state, query->goal) == GB_OK ? GB_TIME_LIMIT : GB_CRASHED;
}

Test(heuristics, one_that_the_search_creates_itself_is_prepared_ahead_too) {
    static const gb_search by_hand = {.info = GB_SEARCH_INFO("by_hand", "", options),
                                      .find = prepare_second,
                                      .create = make_second,
                                      .destroy = destroy_second};
    prepare(&by_hand, "second", gb_config_create(&sunken.info));
    gb_query query = along_the_top(1);
    cr_assert_eq(gb_planner_prepare_query(planner, &query), GB_OK);
    cr_assert_eq(preparations, 1);
    cr_assert_eq(gb_planner_find(planner, &query)->outcome, GB_TIME_LIMIT);
    cr_assert_eq(preparations, 1);
}
