/* What a search and its heuristic learn of their surroundings. */
#include "support/world.h"

static gb_context seen[2]; /* by gb_kind */

static gb_status remember(const gb_setup *setup, void **state, gb_error *error) {
    (void)error;
    seen[gb_config_descriptor(setup->config)->kind] = *setup->context;
    *state = NULL;
    return GB_OK;
}

static double nothing(void *state, gb_point from, gb_point to) {
    (void)state;
    (void)from;
    (void)to;
    return 0;
}

static gb_outcome give_up(void *state, const gb_query *query, gb_result *result) {
    (void)state;
    (void)query;
    (void)result;
    return GB_TIME_LIMIT;
}

static const gb_option options[] = {GB_HEURISTIC_OPTION, {0}};
static const gb_heuristic heuristic = {
    .info = GB_HEURISTIC_INFO("curious", "", NULL), .estimate = nothing, .create = remember};
static const gb_search search = {
    .info = GB_SEARCH_INFO("nosy", "", options), .find = give_up, .create = remember};

static void create_in(const gb_context *context) {
    world place;
    world_draw(&place, "../..");
    cr_assert(world_open(&place));
    gb_config *config = gb_config_create(&search.info);
    gb_config_set_heuristic(config, "heuristic", gb_config_create(&heuristic.info), NULL);
    gb_planner *planner = NULL;
    cr_assert_eq(gb_planner_create_in(context, config, place.grid, NULL, 0, &planner, NULL), GB_OK);
    gb_planner_destroy(planner);

    gb_allocator allocator = {0};
    gb_estimator *alone = NULL;
    gb_setup setup = {place.grid, gb_config_heuristic_at(config, "heuristic", 0), &allocator,
                      .context = context};
    gb_context through_planner = seen[GB_HEURISTIC];
    cr_assert_eq(gb_estimator_create(&setup, &alone, NULL), GB_OK);
    cr_assert_eq(seen[GB_HEURISTIC].map_name, through_planner.map_name);
    cr_assert_eq(seen[GB_HEURISTIC].folder, through_planner.folder);
    gb_estimator_destroy(alone);
    gb_config_destroy(config);
    world_close(&place);
}

Test(context, reaches_a_search_and_its_heuristic) {
    create_in(&(gb_context){.map_name = "den", .folder = "here"});
    for (int kind = GB_SEARCH; kind <= GB_HEURISTIC; kind++) {
        cr_assert_str_eq(seen[kind].map_name, "den");
        cr_assert_str_eq(seen[kind].folder, "here");
    }
}

Test(context, is_empty_where_the_caller_gives_none) {
    create_in(NULL);
    cr_assert_null(seen[GB_SEARCH].map_name);
}
