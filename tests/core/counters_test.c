/* Counters that a search declares, and descriptors from before they could. */
#include "support/program.h"
#include "support/world.h"

enum { LOOKS, DEEPEST, DEAR };

static const gb_counter counters[] = {
    [LOOKS] = {.name = "looks", .summary = "cells looked at"},
    [DEEPEST] = {.name = "deepest", .summary = "the longest branch", .fold = GB_FOLD_MAX},
    [DEAR] = {.name = "dear", .summary = "counted on request", .only_with = "count_dear"},
    {0},
};

static const gb_option options[] = {
    {"count_dear", GB_OPTION_FLAG, "fills dear", .default_value = "false"},
    {0},
};

/* Says how deep it went only when it starts in the first column. */
static gb_outcome look(void *state, const gb_query *query, gb_result *result) {
    (void)state;
    (void)result;
    gb_report_counter(query, LOOKS, query->goal.x);
    if (query->start.x == 0) {
        gb_report_counter(query, DEEPEST, 7);
    }
    gb_report_counter(query, GB_MAX_COUNTERS, 1);
    return GB_NO_PATH;
}

static const gb_search looker = {
    .info = GB_SEARCH_INFO("looker", "", options), .find = look, .counters = counters};

static void assert_counts(gb_planner *planner, gb_point start, gb_point goal,
                          const int64_t expected[3]) {
    gb_query query = gb_query_between(start, goal);
    gb_planner_find(planner, &query);
    cr_assert_arr_eq(gb_planner_counters(planner), expected, 3 * sizeof *expected);
}

Test(counters, one_that_a_query_does_not_report_is_unknown) {
    world place;
    world_draw(&place, "...@");
    cr_assert(world_open(&place));
    gb_config *config = gb_config_create(&looker.info);
    gb_planner *planner = NULL;
    cr_assert_eq(gb_planner_create(config, place.grid, NULL, 0, &planner, NULL), GB_OK);
    assert_counts(planner, (gb_point){0, 0}, (gb_point){2, 0}, (int64_t[]){2, 7, -1});
    assert_counts(planner, (gb_point){1, 0}, (gb_point){0, 0}, (int64_t[]){0, -1, -1});
    /* A blocked endpoint takes no work. */
    assert_counts(planner, (gb_point){0, 0}, (gb_point){3, 0}, (int64_t[]){0, 0, -1});
    gb_planner_destroy(planner);
    cr_assert_not(gb_search_counts(config, &counters[DEAR]));
    config_apply(config, "count_dear=true");
    cr_assert(gb_search_counts(config, &counters[DEAR]));
    gb_config_destroy(config);
    world_close(&place);
}

static void assert_refused(const gb_counter *table, const char *reason) {
    gb_search faulty = looker;
    faulty.counters = table;
    gb_registry *registry = gb_registry_create();
    gb_error error = {0};
    cr_assert_eq(gb_registry_add(registry, &faulty.info, &error), GB_BAD_INPUT);
    assert_contains(error.message, reason);
    gb_registry_destroy(registry);
}

Test(counters, a_faulty_table_is_refused_with_the_reason) {
    assert_refused((gb_counter[]){{.name = "LOS", .summary = ""}, {0}}, "lower-case");
    assert_refused((gb_counter[]){counters[LOOKS], counters[LOOKS], {0}}, "repeated");
    assert_refused((gb_counter[]){{.name = "looks"}, {0}}, "summary");
    assert_refused((gb_counter[]){{.name = "looks", .summary = "", .only_with = "x"}, {0}},
                   "no flag");
    gb_counter many[GB_MAX_COUNTERS + 2] = {{0}};
    for (int i = 0; i <= GB_MAX_COUNTERS; i++) {
        many[i] = (gb_counter){.name = kept(g_strdup_printf("counter%d", i)), .summary = ""};
    }
    assert_refused(many, "at most 16");
}
