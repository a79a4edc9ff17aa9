/* Plugins that keep state between queries or between maps. Otherwise the search is Dijkstra's. */
#include <gridbench/gridbench.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <threads.h>
#include <unistd.h>

static const gb_option options[] = {
    {"habit", GB_OPTION_CHOICE, "what it does", "tell", 0, 0, "tell|cache|stay_closed|crash",
     false},
    {"create_ms", GB_OPTION_INTEGER, "how long it prepares", "0", 0, 0, NULL, false},
    {"second", GB_OPTION_HEURISTIC, "a heuristic that it never asks", NULL, 0, 0, NULL, false},
    {0}};

typedef struct search {
    const gb_setup *setup;
    gb_registry *registry;
    gb_config *dijkstra;
    gb_planner *planner;
    bool *seen; /* by cell */
} search;

static bool has_habit(const search *self, const char *habit) {
    return strcmp(gb_config_text(self->setup->config, "habit"), habit) == 0;
}

static void sleep_ms(int64_t milliseconds) {
    struct timespec left = {.tv_nsec = milliseconds * 1000000};
    while (thrd_sleep(&left, &left) == -1) {
    }
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    search *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    self->setup = setup;
    self->seen = gb_allocate(setup->allocator, setup->grid->cell_count, sizeof(bool));
    memset(self->seen, 0, setup->grid->cell_count * sizeof(bool));
    sleep_ms(gb_config_integer(setup->config, "create_ms"));
    if (has_habit(self, "tell")) {
        printf("prepared in %d\n", (int)getpid());
    }
    self->registry = gb_registry_create();
    self->dijkstra =
        gb_config_create(gb_registry_find(self->registry, GB_SEARCH, "dijkstra", error));
    return gb_planner_create(self->dijkstra, setup->grid, setup->allocator, 0, &self->planner,
                             error);
}

static void destroy(void *state) {
    search *self = state;
    gb_planner_destroy(self->planner);
    gb_config_destroy(self->dijkstra);
    gb_registry_destroy(self->registry);
    gb_release(self->setup->allocator, self->seen);
    gb_release(self->setup->allocator, self);
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    search *self = state;
    const gb_grid *grid = self->setup->grid;
    if (has_habit(self, "crash") && query->start.x == 1) {
        abort();
    }
    bool *goal_seen = &self->seen[gb_grid_cell(grid, query->goal)];
    if (has_habit(self, "stay_closed") && *goal_seen) {
        return GB_NO_PATH;
    }
    const gb_result *right = gb_planner_find(self->planner, query);
    for (size_t i = 0; i < right->path.count; i++) {
        gb_path_append(&result->path, right->path.points[i]);
    }
    result->counters.expanded =
        has_habit(self, "cache") && *goal_seen ? 0 : right->counters.expanded;
    if (has_habit(self, "cache")) {
        *goal_seen = true;
    }
    self->seen[gb_grid_cell(grid, query->start)] |= has_habit(self, "stay_closed");
    return right->outcome;
}

static const gb_search stateful = {.info = GB_SEARCH_INFO("stateful", "keeps state", options),
                                   .guarantee = GB_OPTIMAL,
                                   .supports = GB_SUPPORTS_ALL,
                                   .find = find,
                                   .create = create,
                                   .destroy = destroy};

static double estimate(void *state, gb_point from, gb_point to) {
    (void)state, (void)from, (void)to;
    return 0;
}

static gb_status prepare_goal(void *state, gb_point goal) {
    (void)state, (void)goal;
    sleep_ms(20);
    return GB_OK;
}

static const gb_heuristic sleepy = {.info = GB_HEURISTIC_INFO("sleepy", "20 ms for a goal", NULL),
                                    .estimate = estimate,
                                    .prepare_goal = prepare_goal};

GB_PLUGIN(&stateful.info, &sleepy.info);
