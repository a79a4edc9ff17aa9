/* The three prepared searches between all pairs of cells, and what they ask of their caller. */
#include "../../algorithms/search/prepared/runs.h"
#include "../support/world.h"

#include <math.h>
#include <string.h>

TestSuite(prepared_searches, .timeout = 240);

/* Rectangles make the long walls and staircases that scattered cells seldom do. */
static void draw_blocks(world *place, uint64_t seed, int32_t most_side) {
    gb_random random = {gb_seed_derive(seed, "blocks", 0)};
    int32_t width = most_side / 2 + (int32_t)gb_random_below(&random, (uint64_t)most_side / 2);
    int32_t height = most_side / 2 + (int32_t)gb_random_below(&random, (uint64_t)most_side / 2);
    world_scatter(place, &random, width, height, ".");
    size_t cells = (size_t)width * (size_t)height;
    memset(place->terrain.letters, '.', cells);
    uint64_t longest = 1 + seed % 4;
    for (size_t blocks = cells / (4 + seed % 7) / longest; blocks > 0; blocks--) {
        size_t first = gb_random_below(&random, cells);
        size_t length = 1 + gb_random_below(&random, longest);
        size_t stride = gb_random_below(&random, 2) ? 1 : (size_t)width;
        for (size_t cell = first; cell < MIN(cells, first + length * stride); cell += stride) {
            place->terrain.letters[cell] = '@';
        }
    }
    place->movement.diagonal_cost = seed % 5 ? GB_SQRT2 : 1.5;
}

typedef void ground(world *place, uint64_t seed, int32_t most_side);

static void open_blocks(world *place, uint64_t seed, int32_t most_side) {
    draw_blocks(place, seed, most_side);
    quickly_assert(world_open(place), "the grid was refused");
}

/* Patches of one cost make many paths tie. Odd seeds give moves the same cost each way. */
static void open_patches(world *place, uint64_t seed, int32_t most_side) {
    draw_blocks(place, seed, most_side);
    gb_random random = {seed};
    gb_terrain *terrain = &place->terrain;
    int32_t side = 1 + (int32_t)(seed % 5);
    for (int32_t cell = 0; cell < terrain->width * terrain->height; cell++) {
        int32_t patch = cell / terrain->width / side * most_side + cell % terrain->width / side;
        if (terrain->letters[cell] != '@') {
            terrain->letters[cell] =
                (uint8_t) "..r29"[gb_seed_derive(seed, "", (uint64_t)patch) % 5];
        }
    }
    place->letters = ".r29";
    world_vary_movement(place, &random);
    place->cost_model = seed % 2 ? config_named(GB_COST_MODEL, "mean", "") : NULL;
    quickly_assert(world_open(place), "the grid was refused");
}

static void expect_optimal_toward(world *place, const gb_config *config, gb_planner *planner,
                                  gb_point goal) {
    const gb_grid *grid = place->grid;
    g_autofree double *optima = g_new(double, grid->cell_count);
    referee_field(place->judge, goal, FIELD_TO_POINT, optima, NULL);
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        gb_query query = gb_query_between(gb_grid_point(grid, cell), goal);
        const gb_result *result = gb_planner_find(planner, &query);
        walk walked = referee_walk(place->judge, query.start, goal, result, grid->unit);
        quickly_assert(isinf(optima[cell])
                           ? result->outcome != GB_SOLVED
                           : walk_is_legal_path(&walked) && fabs(walked.cost - optima[cell]) < 1e-6,
                       "from %d,%d to %d,%d: %s", query.start.x, query.start.y, goal.x, goal.y,
                       world_text(place, config));
    }
}

static void expect_optimal(ground *open, const char *search, const char *settings,
                           uint64_t first_seed) {
    gb_config *config = config_named(GB_SEARCH, search, settings);
    for (uint64_t seed = first_seed; seed < first_seed + 28; seed++) {
        world place;
        open(&place, seed, 16);
        gb_planner *planner;
        cr_assert_eq(gb_planner_create(config, place.grid, NULL, 1, &planner, NULL), GB_OK);
        for (gb_cell cell = 0; cell < place.grid->cell_count; cell++) {
            if (gb_grid_passable(place.grid, gb_grid_point(place.grid, cell))) {
                expect_optimal_toward(&place, config, planner, gb_grid_point(place.grid, cell));
            }
        }
        gb_planner_destroy(planner);
        world_close(&place);
    }
    gb_config_destroy(config);
}

Test(prepared_searches, every_pair_of_cells_gets_the_optimum) {
    expect_optimal(open_blocks, "subgoal", "", 0);
    expect_optimal(open_blocks, "subgoal_ch", "", 100);
    expect_optimal(open_blocks, "hub_labels", "", 200);
}

Test(prepared_searches, so_they_do_when_only_part_of_the_tables_fits) {
    expect_optimal(open_blocks, "hub_labels", "bytes_per_cell=4", 300);
    expect_optimal(open_blocks, "hub_labels", "bytes_per_cell=40", 400);
}

Test(prepared_searches, hub_labels_gives_the_optimum_on_any_ground) {
    expect_optimal(open_patches, "hub_labels", "", 500);
    expect_optimal(open_patches, "hub_labels", "bytes_per_cell=40", 600);
}

Test(prepared_searches, the_graph_of_one_obstacle_is_a_square) {
    world place;
    world_draw(&place, ".../.@./...");
    cr_assert(world_open(&place));
    gb_config *config = config_named(GB_SEARCH, "subgoal", "");
    gb_planner *planner;
    cr_assert_eq(gb_planner_create(config, place.grid, NULL, 1, &planner, NULL), GB_OK);
    gb_query query = gb_query_between((gb_point){0, 1}, (gb_point){2, 1});
    cr_expect_eq(gb_planner_find(planner, &query)->path.count, 5);
    const int64_t subgoals_edges_and_moves[] = {4, 8, 16};
    cr_expect_arr_eq(gb_planner_counters(planner), subgoals_edges_and_moves,
                     sizeof subgoals_edges_and_moves);
    gb_planner_destroy(planner);
    gb_config_destroy(config);
    world_close(&place);
}

Test(prepared_searches, a_diagonal_of_one_or_two_steps_is_refused) {
    gb_config *config = config_named(GB_SEARCH, "subgoal_ch", "");
    for (int cost = 1; cost <= 2; cost++) {
        world place;
        world_draw(&place, "../..");
        place.movement.diagonal_cost = cost;
        cr_assert(world_open(&place));
        gb_error error;
        cr_expect_eq(gb_search_accepts(config, place.grid, &error), GB_BAD_INPUT);
        cr_expect(strstr(error.message, "subgoal_ch needs a diagonal"), "%s", error.message);
        world_close(&place);
    }
    gb_config_destroy(config);
}

/* A cache of one entry, which is loaded if it has any bytes. */
typedef struct shelf {
    GByteArray *bytes;
    size_t read;
    bool loading;
} shelf;

static bool move_bytes(void *user, void *bytes, size_t size) {
    shelf *self = user;
    if (self->loading) {
        quickly_assert(self->read + size <= self->bytes->len, "it loads more than it saved");
        memcpy(bytes, self->bytes->data + self->read, size);
        self->read += size;
    } else {
        g_byte_array_append(self->bytes, bytes, (guint)size);
    }
    return true;
}

static gb_status use_shelf(void *user, const gb_setup *setup, const gb_tables *tables, void *state,
                           gb_error *error) {
    shelf *self = user;
    *self = (shelf){self->bytes, .loading = self->bytes->len > 0};
    gb_archive archive = {self->loading, setup->allocator, move_bytes, self};
    gb_status status = self->loading ? GB_OK : tables->build(state, error);
    return status != GB_OK || tables->transfer(state, &archive) ? status : GB_NO_MEMORY;
}

static void run_backward(void *user, size_t count, gb_task *task, void *task_user) {
    (void)user;
    while (count-- > 0) {
        task(task_user, count, count % 3);
    }
}

static gb_planner *planner_on(shelf *cache, unsigned workers, const gb_config *config,
                              const world *place, gb_allocator *allocator) {
    gb_context context = {.user = cache,
                          .worker_count = workers,
                          .run_tasks = run_backward,
                          .prepare_tables = use_shelf};
    gb_planner *planner;
    gb_planner_create_in(&context, config, place->grid, allocator, 1, &planner, NULL);
    return planner;
}

static void for_each_search(void (*compare)(world *place, const gb_config *config)) {
    static const struct {
        const char *search, *settings;
        ground *open;
        uint64_t seed;
    } cases[] = {
        {"subgoal", "", open_blocks, 4},     {"subgoal_ch", "", open_blocks, 8},
        {"hub_labels", "", open_blocks, 12}, {"hub_labels", "bytes_per_cell=50", open_blocks, 16},
        {"hub_labels", "", open_patches, 3}, {"hub_labels", "", open_patches, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        world place;
        cases[i].open(&place, cases[i].seed, cases[i].open == open_blocks ? 72 : 40);
        gb_config *config = config_named(GB_SEARCH, cases[i].search, cases[i].settings);
        compare(&place, config);
        gb_config_destroy(config);
        world_close(&place);
    }
}

static void compare_orders(world *place, const gb_config *config) {
    g_autoptr(GByteArray) alone = g_byte_array_new();
    g_autoptr(GByteArray) shared = g_byte_array_new();
    gb_planner_destroy(planner_on(&(shelf){.bytes = alone}, 1, config, place, NULL));
    gb_planner_destroy(planner_on(&(shelf){.bytes = shared}, 3, config, place, NULL));
    cr_assert_gt(alone->len, 10000);
    cr_assert_eq(alone->len, shared->len);
    cr_expect_arr_eq(alone->data, shared->data, alone->len);
}

Test(prepared_searches, tables_do_not_depend_on_the_order_of_tasks_or_on_their_workers) {
    for_each_search(compare_orders);
}

static void compare_with_loaded(world *place, const gb_config *config) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    shelf cache = {.bytes = bytes};
    gb_allocator built = {0};
    gb_planner *planner = planner_on(&cache, 1, config, place, &built);
    gb_allocator loaded = {0};
    gb_planner *twin = planner_on(&cache, 1, config, place, &loaded);
    cr_expect_eq(cache.read, bytes->len);
    cr_expect_eq(loaded.live, built.live);
    for (size_t limit = 1; limit < loaded.live; limit += limit / 8 + 1) {
        gb_allocator scarce = {.limit = limit};
        quickly_assert(!planner_on(&cache, 1, config, place, &scarce) && scarce.live == 0,
                       "with %zu bytes", limit);
    }
    gb_random random = {1};
    for (int i = 0; i < 200; i++) {
        gb_point start = world_point(place, &random);
        gb_query query = gb_query_between(start, world_point(place, &random));
        const gb_result *first = gb_planner_find(planner, &query);
        const gb_result *second = gb_planner_find(twin, &query);
        world_judge(place, config, &query, second);
        quickly_assert(first->outcome == second->outcome && first->cost == second->cost &&
                           memcmp(&first->counters, &second->counters, sizeof(gb_counters)) == 0,
                       "query %d", i);
    }
    gb_planner_destroy(planner);
    gb_planner_destroy(twin);
}

Test(prepared_searches, loaded_tables_are_as_good_as_built_ones) {
    for_each_search(compare_with_loaded);
}

/* Any limit that has room for the hierarchy alone, and for the longest path, is enough. */
static void compare_limits(world *place, const gb_config *config) {
    if (!gb_option_find(gb_config_descriptor(config), "bytes_per_cell", NULL)) {
        return;
    }
    gb_config *bare = config_named(GB_SEARCH, "hub_labels", "bytes_per_cell=0");
    gb_config *full = config_named(GB_SEARCH, "hub_labels", "bytes_per_cell=100000");
    g_autoptr(GByteArray) unused = g_byte_array_new();
    gb_allocator least = {0};
    gb_planner *planner = planner_on(&(shelf){.bytes = unused}, 3, bare, place, &least);
    size_t lowest = MAX(least.peak, least.live + gb_most_path_bytes(place->grid));
    gb_planner_destroy(planner);
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (size_t limit = lowest; limit < 8 * lowest; limit += limit / 3) {
        g_autoptr(GByteArray) alone = g_byte_array_new();
        g_autoptr(GByteArray) shared = g_byte_array_new();
        gb_allocator scarce = {.limit = limit};
        gb_planner_destroy(planner_on(&(shelf){.bytes = alone}, 1, full, place, &scarce));
        planner = planner_on(&(shelf){.bytes = shared}, 3, full, place, &scarce);
        quickly_assert(planner, "it fails with %zu bytes", limit);
        quickly_assert(alone->len == shared->len && !memcmp(alone->data, shared->data, alone->len),
                       "the workers change the tables with %zu bytes", limit);
        expect_optimal_toward(place, full, planner, world_point(place, &(gb_random){limit}));
        gb_planner_destroy(planner);
        fewest = MIN(fewest, alone->len);
        most = alone->len;
    }
    cr_expect_lt(fewest, most);
    gb_config_destroy(bare);
    gb_config_destroy(full);
}

Test(prepared_searches, a_memory_limit_costs_labels_and_no_path) {
    for_each_search(compare_limits);
}

Test(prepared_searches, both_writers_of_runs_agree_with_single_steps) {
    gb_run_writer writer;
    gb_run_writer_init(&writer);
    bool can_be_wide = writer.wide;
    gb_random random = {1};
    for (unsigned trial = 0; trial < 400; trial++) {
        bool back = trial % 2;
        writer.wide = can_be_wide && trial / 2 % 2;
        gb_run runs[20];
        size_t count = gb_random_below(&random, G_N_ELEMENTS(runs));
        for (size_t i = 0; i < count; i++) {
            runs[i] = (gb_run)gb_random_below(&random, 64);
        }
        gb_point points[200] = {{250, 255}};
        gb_path path = {points, 1, G_N_ELEMENTS(points), NULL};
        gb_write_runs(&writer, &path, runs, count, back);
        gb_point *here = points;
        for (size_t i = 0; i < count; i++) {
            gb_run run = runs[back ? count - 1 - i : i];
            int32_t sign = back ? -1 : 1;
            for (int step = 0; step <= run % 8; step++, here++) {
                quickly_assert(here[1].x == here->x + sign * gb_direction_x(run / 8) &&
                                   here[1].y == here->y + sign * gb_direction_y(run / 8),
                               "trial %u", trial);
            }
        }
        quickly_assert(here + 1 == points + path.count, "trial %u", trial);
    }
}
