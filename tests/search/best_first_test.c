#include "support/world.h"

#include <math.h>

/* Admissible and far from consistent: a random share of the Chebyshev distance. */
static double erratic(void *state, gb_point from, gb_point to) {
    const gb_grid *grid = ((const gb_setup *)state)->grid;
    gb_random random = {gb_grid_cell(grid, from)};
    return gb_random_fraction(&random) * fmax(abs(from.x - to.x), abs(from.y - to.y)) *
           gb_cost_in_steps(grid, grid->cheapest[GB_NORTH]);
}

static const gb_heuristic inconsistent = {
    .info = GB_HEURISTIC_INFO("erratic", "", NULL), .promises = GB_ADMISSIBLE, .estimate = erratic};

/* All that must not depend on the open list or on the copy of the loop. */
typedef struct story {
    int64_t outcome, cost, expanded, generated, reopened, peak_open;
    uint64_t path;
} story;

static story story_of(const gb_result *result) {
    gb_counters counters = result->counters;
    story told = {result->outcome,
                  result->cost,
                  counters.expanded,
                  counters.generated,
                  counters.reopened,
                  counters.peak_open,
                  0};
    for (size_t i = 0; i < result->path.count; i++) {
        told.path = told.path * 1000003 +
                    (uint64_t)(result->path.points[i].x * 256 + result->path.points[i].y);
    }
    return told;
}

static void fold_event(void *user, const gb_event *event) {
    uint64_t *events = user;
    *events = gb_seed_derive(*events + event->type, "",
                             (uint64_t)event->point.x * 256 + (uint64_t)event->point.y);
}

static gb_planner *planner_for(const world *place, const gb_config *config,
                               gb_allocator *allocator) {
    gb_planner *planner = NULL;
    gb_error error = {0};
    quickly_assert(gb_planner_create(config, place->grid, allocator, 1, &planner, &error) == GB_OK,
                   "%s", error.message);
    return planner;
}

static gb_config *any_preset(gb_random *random) {
    static const char *const presets[] = {"dijkstra", "astar", "astar", "wastar", "greedy"};
    static const char *const settings[] = {"tie_break=lifo",  "tie_break=fifo", "tie_break=high_g",
                                           "tie_break=low_g", "reopen=true",    "reopen=false"};
    static const char *const heuristics[] = {"zero", "manhattan", "euclidean", "octile"};
    const char *name = presets[gb_random_below(random, G_N_ELEMENTS(presets))];
    gb_config *config = config_named(GB_SEARCH, name, "");
    for (uint64_t i = gb_random_below(random, 3); i > 0; i--) {
        config_apply(config, settings[gb_random_below(random, G_N_ELEMENTS(settings))]);
    }
    uint64_t choice = gb_random_below(random, 6);
    if (name != presets[0]) {
        gb_config_set_heuristic(config, "heuristic",
                                choice < 4 ? config_named(GB_HEURISTIC, heuristics[choice], "")
                                           : gb_config_create(&inconsistent.info),
                                NULL);
    }
    if (strcmp(name, "astar") == 0 && choice == 5) {
        config_apply(config, "pathmax=true");
    }
    return config;
}

static void compare_open_lists(world *place, gb_config *config, gb_query query) {
    static const char *const lists[] = {"open_list=array", "open_list=binary_heap",
                                        "open_list=lazy_heap", "open_list=auto", "max_nodes=1600"};
    story expected = {0};
    uint64_t expected_events = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        config_apply(config, lists[i]);
        gb_planner *planner = planner_for(place, config, NULL);
        uint64_t events = 0;
        gb_query traced = query;
        traced.trace = fold_event;
        traced.trace_user = &events;
        /* Tracing runs the general copy of the loop, whatever tuned one there is. */
        story told[2] = {story_of(gb_planner_find(planner, &traced))};
        const gb_result *result = gb_planner_find(planner, &query);
        told[1] = story_of(result);
        if (i == 0) {
            world_judge(place, config, &query, result);
            expected = told[0];
            expected_events = events;
        }
        for (size_t j = 0; j < 2; j++) {
            quickly_assert(events == expected_events &&
                               memcmp(&told[j], &expected, sizeof expected) == 0,
                           "%s, way %zu: %s", lists[i], j, world_text(place, config));
        }
        gb_planner_destroy(planner);
    }
}

Test(best_first, every_open_list_and_every_copy_of_the_loop_expands_the_same_sequence) {
    gb_random random = {3};
    int compared = 0;
    for (int round = 0; round < 1500; round++) {
        world place;
        world_scatter(&place, &random, 1 + (int32_t)gb_random_below(&random, 40),
                      1 + (int32_t)gb_random_below(&random, 40), round % 3 ? "." : "..25r");
        if (round % 2) {
            world_vary_movement(&place, &random);
        }
        quickly_assert(world_open(&place), "no grid");
        gb_config *config = any_preset(&random);
        gb_point start = world_point(&place, &random);
        gb_query query = gb_query_between(start, world_point(&place, &random));
        if (gb_grid_passable(place.grid, query.start) && gb_grid_passable(place.grid, query.goal)) {
            compare_open_lists(&place, config, query);
            compared++;
        }
        gb_config_destroy(config);
        world_close(&place);
    }
    cr_assert_gt(compared, 1000);
}

/* A query on a drawn map, with a planner that counts its memory. */
typedef struct trial {
    world place;
    gb_config *config;
    gb_allocator allocator;
    gb_planner *planner;
} trial;

static void trial_begin(trial *self, const char *rows, const char *name, const char *settings) {
    *self = (trial){.config = config_named(GB_SEARCH, name, settings)};
    world_draw(&self->place, rows);
    cr_assert(world_open(&self->place));
    self->planner = planner_for(&self->place, self->config, &self->allocator);
}

static const gb_result *trial_find(trial *self, gb_point start, gb_point goal) {
    gb_query query = gb_query_between(start, goal);
    return gb_planner_find(self->planner, &query);
}

static void trial_end(trial *self) {
    gb_planner_destroy(self->planner);
    cr_assert_eq(self->allocator.live, 0);
    gb_config_destroy(self->config);
    world_close(&self->place);
}

static char *open_rows(int width, int height) {
    char *rows = g_strnfill((gsize)(width + 1) * (gsize)height - 1, '.');
    for (int y = 1; y < height; y++) {
        rows[y * (width + 1) - 1] = '/';
    }
    return rows;
}

Test(best_first, counters_of_a_small_case_worked_on_paper) {
    /* 0,0 offers 1,0 and 0,1 at 1 and 1,1 at 7.07; 1,0 improves it to 6; 0,1 only ties. */
    trial self;
    trial_begin(&self, "../.5", "dijkstra", "");
    gb_counters counters = trial_find(&self, (gb_point){0, 0}, (gb_point){1, 1})->counters;
    cr_assert_eq(counters.expanded, 3);
    cr_assert_eq(counters.generated, 5);
    cr_assert_eq(counters.peak_open, 3);
    cr_assert(counters.reopened == 0 && counters.scanned == 0);
    trial_end(&self);
}

Test(best_first, a_warm_query_allocates_nothing_and_its_memory_ignores_earlier_ones) {
    g_autofree char *rows = open_rows(150, 150);
    static const char *const names[] = {"dijkstra", "astar", "wastar"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        trial self;
        trial_begin(&self, rows, names[i], "");
        int64_t bytes =
            trial_find(&self, (gb_point){5, 5}, (gb_point){9, 7})->counters.memory_bytes;
        cr_assert_gt(
            trial_find(&self, (gb_point){0, 0}, (gb_point){149, 90})->counters.memory_bytes, bytes);
        self.allocator.limit = 1;
        cr_assert_eq(trial_find(&self, (gb_point){0, 0}, (gb_point){149, 90})->outcome, GB_SOLVED);
        cr_assert_eq(trial_find(&self, (gb_point){5, 5}, (gb_point){9, 7})->counters.memory_bytes,
                     bytes);
        trial_end(&self);
    }
}

Test(best_first, an_open_list_that_cannot_grow_is_a_memory_limit_and_harms_no_later_query) {
    g_autofree char *rows = open_rows(150, 150);
    static const char *const settings[] = {"", "tie_break=lifo", "open_list=binary_heap",
                                           "open_list=lazy_heap"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        trial self;
        trial_begin(&self, rows, "dijkstra", settings[i]);
        trial_find(&self, (gb_point){0, 0}, (gb_point){1, 0});
        self.allocator.limit = self.allocator.live;
        cr_assert_eq(trial_find(&self, (gb_point){75, 75}, (gb_point){135, 75})->outcome,
                     GB_MEMORY_LIMIT);
        self.allocator.limit = 0;
        cr_assert_eq(trial_find(&self, (gb_point){75, 75}, (gb_point){135, 75})->cost,
                     60 * self.place.grid->unit);
        trial_end(&self);
    }
}

Test(best_first, max_nodes_is_exactly_the_number_of_nodes_that_fit) {
    trial self;
    trial_begin(&self, "......", "astar", "max_nodes=5");
    cr_assert_eq(trial_find(&self, (gb_point){0, 0}, (gb_point){5, 0})->outcome, GB_MEMORY_LIMIT);
    cr_assert_eq(trial_find(&self, (gb_point){0, 0}, (gb_point){4, 0})->outcome, GB_SOLVED);
    trial_end(&self);
}

Test(best_first, answers_stay_right_when_the_stamps_run_out) {
    /* Each query uses up about a thousandth of the stamps. */
    uint8_t letters[] = {0, 1, 1, 0};
    gb_terrain terrain = {.width = 4, .height = 1, .letters = letters, .costs = {1, 50000}};
    gb_grid_definition definition = gb_grid_definition_default(&terrain);
    world place = {0};
    cr_assert_eq(gb_grid_create(&definition, &place.grid, NULL), GB_OK);
    gb_config *config = config_named(GB_SEARCH, "astar", "");
    gb_planner *planner = planner_for(&place, config, NULL);
    for (int32_t i = 0; i < 20000; i++) {
        gb_query query = gb_query_between((gb_point){i % 2 * 3, 0}, (gb_point){3 - i % 2 * 3, 0});
        quickly_assert(gb_planner_find(planner, &query)->cost == 100001 * place.grid->unit,
                       "query %d", i);
    }
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    gb_grid_destroy(place.grid);
}

Test(best_first, an_inconsistent_heuristic_stays_optimal_by_reopening_and_pathmax_saves_work) {
    g_autofree char *rows = open_rows(60, 60);
    static const char *const settings[] = {"pathmax=false", "", "reopen=false"};
    gb_counters counters[3];
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        world place;
        world_draw(&place, rows);
        cr_assert(world_open(&place));
        gb_config *config = config_named(GB_SEARCH, "astar", settings[i]);
        gb_config_set_heuristic(config, "heuristic", gb_config_create(&inconsistent.info), NULL);
        gb_planner *planner = planner_for(&place, config, NULL);
        gb_query query = gb_query_between((gb_point){10, 30}, (gb_point){59, 30});
        const gb_result *result = gb_planner_find(planner, &query);
        cr_assert_eq(result->cost == 49 * place.grid->unit, i < 2);
        cr_assert_eq(gb_search_bound(config, place.grid), i < 2 ? 1 : INFINITY);
        counters[i] = result->counters;
        gb_planner_destroy(planner);
        gb_config_destroy(config);
        world_close(&place);
    }
    cr_assert(counters[0].reopened > 0 && counters[2].reopened == 0);
    cr_assert_lt(counters[1].expanded, counters[0].expanded / 2);
}
