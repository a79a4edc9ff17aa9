/* Everything in the registry, with random options, on random grids, against the referee. */
#include "../support/world.h"

#include <math.h>
#include <string.h>

/* Enough for nearly all of these grids, unless a search takes exponential time, as classic IDA*
 * does. */
#define MOST_EXPANSIONS 4000

TestSuite(conformance, .timeout = 240);

static const gb_descriptor *any_of_kind(gb_kind kind, gb_random *random) {
    const gb_registry *registry = builtin_registry();
    const gb_descriptor *chosen;
    do {
        chosen = gb_registry_at(registry, gb_random_below(random, gb_registry_count(registry)));
    } while (chosen->kind != kind);
    return chosen;
}

/* A third of the worlds are plain, since some searches accept no others. */
static bool open_any_world(world *place, gb_random *random, bool changing, gb_angles angles) {
    static const char *const letters[] = {".", "3", "..2", ".r9", ".123456789"};
    bool any_angle = !changing && (angles == GB_ANY_ANGLE_ONLY ||
                                   (angles != GB_CELLS_ONLY && gb_random_below(random, 8) == 0));
    bool plain = gb_random_below(random, 3) == 0 || any_angle;
    uint64_t most_side = gb_random_below(random, 40) == 0 ? 70 : 14;
    int32_t width = 1 + (int32_t)gb_random_below(random, most_side);
    int32_t height = 1 + (int32_t)gb_random_below(random, most_side);
    world_scatter(place, random, width, height,
                  letters[gb_random_below(random, plain ? 2 : G_N_ELEMENTS(letters))]);
    if (!plain) {
        world_vary_movement(place, random);
        place->cost_model = config_at_random(any_of_kind(GB_COST_MODEL, random), random);
    }
    if (any_angle) {
        place->movement.connectivity = GB_ANY_ANGLE;
    }
    if (changing) {
        world_allow_edits(place);
    }
    return world_open(place);
}

/* Returns how many answers it checked. */
typedef int trial(world *place, const gb_config *config, gb_random *random);

static bool answers(const gb_descriptor *descriptor) {
    return strcmp(descriptor->name, "null") != 0;
}

static gb_angles angles_of(const gb_descriptor *descriptor) {
    return descriptor->kind == GB_SEARCH ? ((const gb_search *)descriptor)->angles : GB_CELLS_ONLY;
}

/* Tries every entry of a kind in every world that it accepts, and fails if one is seldom tried. */
static void try_all(gb_kind kind, trial *run, int worlds, bool changing) {
    const gb_registry *registry = builtin_registry();
    g_autofree int *checked = g_new0(int, gb_registry_count(registry));
    for (int seed = 0; seed < worlds; seed++) {
        for (size_t i = 0; i < gb_registry_count(registry); i++) {
            const gb_descriptor *descriptor = gb_registry_at(registry, i);
            if (descriptor->kind != kind) {
                continue;
            }
            gb_random random = {gb_seed_derive(changing, descriptor->name, (uint64_t)seed)};
            world place;
            gb_config *config = config_at_random(descriptor, &random);
            if (open_any_world(&place, &random, changing, angles_of(descriptor)) &&
                (kind != GB_SEARCH || gb_search_accepts(config, place.grid, NULL) == GB_OK)) {
                checked[i] += run(&place, config, &random);
            }
            gb_config_destroy(config);
            world_close(&place);
        }
    }
    for (size_t i = 0; i < gb_registry_count(registry); i++) {
        const gb_descriptor *descriptor = gb_registry_at(registry, i);
        if (descriptor->kind == kind && answers(descriptor) &&
            !(changing && angles_of(descriptor) == GB_ANY_ANGLE_ONLY)) {
            cr_expect_geq(checked[i], worlds / 5, "%s was checked only %d times", descriptor->name,
                          checked[i]);
        }
    }
}

static gb_planner *planner_for(world *place, const gb_config *config, gb_allocator *allocator) {
    gb_planner *planner = NULL;
    gb_error error;
    gb_status status = gb_planner_create(config, place->grid, allocator, 1, &planner, &error);
    quickly_assert(status == GB_OK, "%s\n%s", error.message, world_text(place, config));
    return planner;
}

static gb_query any_query(const world *place, gb_random *random) {
    gb_point start = world_point(place, random);
    gb_query query = gb_query_between(start, world_point(place, random));
    query.max_expansions = MOST_EXPANSIONS;
    return query;
}

static int is_right(world *place, const gb_config *config, const gb_query *query,
                    const gb_result *result) {
    /* Only a limit that was set excuses a search from answering. */
    int64_t expanded = result->counters.expanded;
    bool excused =
        result->outcome == GB_EXPANSION_LIMIT
            ? expanded == query->max_expansions || !answers(gb_config_descriptor(config))
            : result->outcome == GB_MEMORY_LIMIT && gb_config_is_set(config, "max_nodes");
    bool answered = result->outcome == GB_SOLVED || result->outcome == GB_NO_PATH ||
                    result->outcome == GB_BLOCKED_ENDPOINT;
    quickly_assert(answered || excused, "gave up with outcome %d: %s", result->outcome,
                   world_text(place, config));
    return world_judge(place, config, query, result).verdict == CHECK_OK;
}

static int answer_queries(world *place, const gb_config *config, gb_random *random) {
    gb_allocator allocator = {0};
    gb_planner *planner = planner_for(place, config, &allocator);
    int checked = 0;
    for (int i = 0; i < 4; i++) {
        gb_query query = any_query(place, random);
        checked += is_right(place, config, &query, gb_planner_find(planner, &query));
    }
    gb_planner_destroy(planner);
    quickly_assert(allocator.live == 0, "leak in %s", world_text(place, config));
    return checked;
}

Test(conformance, every_search_keeps_its_guarantee) {
    try_all(GB_SEARCH, answer_queries, 2500, false);
}

static int follow_edits(world *place, const gb_config *config, gb_random *random) {
    gb_planner *planner = planner_for(place, config, NULL);
    gb_query query = any_query(place, random);
    int checked = 0;
    for (int round = 0; round < 10; round++) {
        const gb_result *result = gb_planner_find(planner, &query);
        checked += is_right(place, config, &query, result);
        query.replan = true;
        if (gb_random_below(random, 4) == 0) {
            query.start = world_point(place, random);
        } else if (result->outcome == GB_SOLVED) {
            query.start = result->path.points[gb_random_below(random, MIN(result->path.count, 3))];
        }
        for (uint64_t batches = gb_random_below(random, 3); batches > 0; batches--) {
            gb_cell cells[5];
            size_t count = world_edit(place, random, cells, G_N_ELEMENTS(cells));
            gb_error error;
            quickly_assert(gb_planner_update(planner, cells, count, &error) == GB_OK, "%s",
                           error.message);
        }
    }
    gb_planner_destroy(planner);
    return checked;
}

Test(conformance, every_search_follows_edits_and_a_moving_start) {
    try_all(GB_SEARCH, follow_edits, 500, true);
}

static void count_expansions(void *user, const gb_event *event) {
    *(int64_t *)user += event->type == GB_EVENT_EXPAND || event->type == GB_EVENT_EXPAND_BACKWARD;
}

static bool same_answer(const gb_result *a, const gb_result *b) {
    return a->outcome == b->outcome && a->cost == b->cost && a->path.count == b->path.count &&
           memcmp(&a->counters, &b->counters, sizeof a->counters) == 0;
}

static int repeat_query(world *place, const gb_config *config, gb_random *random) {
    gb_allocator allocator = {0};
    gb_planner *planner = planner_for(place, config, &allocator);
    gb_query query = any_query(place, random);
    gb_result first = *gb_planner_find(planner, &query);

    gb_query cut_short = any_query(place, random);
    cut_short.max_expansions = 2;
    quickly_assert(gb_planner_find(planner, &cut_short)->counters.expanded <= 2,
                   "past its limit: %s", world_text(place, config));

    gb_planner_prepare_goal(planner, query.goal);
    size_t warm = allocator.peak = allocator.live;
    quickly_assert(same_answer(&first, gb_planner_find(planner, &query)),
                   "an earlier query changed the answer: %s", world_text(place, config));
    quickly_assert(allocator.peak == warm, "allocates when warm: %s", world_text(place, config));

    int64_t traced = 0;
    query.trace = count_expansions;
    query.trace_user = &traced;
    quickly_assert(same_answer(&first, gb_planner_find(planner, &query)) &&
                       traced == MAX(first.counters.expanded, 0),
                   "the trace differs: %s", world_text(place, config));

    const volatile int interrupt = 1;
    query.interrupt = &interrupt;
    quickly_assert(first.counters.expanded <= 0 ||
                       gb_planner_find(planner, &query)->outcome == GB_TIME_LIMIT,
                   "ignores an interrupt: %s", world_text(place, config));
    gb_planner_destroy(planner);
    return 1;
}

Test(conformance, every_search_repeats_itself_and_obeys_limits) {
    try_all(GB_SEARCH, repeat_query, 400, false);
}

static void *allocate_while_allowed(void *user, size_t size) {
    return (*(int *)user)-- > 0 ? g_malloc0(size) : NULL;
}

static void release(void *user, void *block, size_t size) {
    (void)user;
    (void)size;
    g_free(block);
}

static int run_short_of_memory(world *place, const gb_config *config, gb_random *random) {
    gb_query query = any_query(place, random);
    int left = -1;
    for (int allowed = 0; left < 0; allowed++) {
        left = allowed;
        gb_allocator allocator = {allocate_while_allowed, release, .user = &left};
        gb_planner *planner = NULL;
        gb_status status = gb_planner_create(config, place->grid, &allocator, 1, &planner, NULL);
        quickly_assert(status == GB_OK || status == GB_NO_MEMORY, "%s", world_text(place, config));
        if (status == GB_OK) {
            world_judge(place, config, &query, gb_planner_find(planner, &query));
            gb_planner_destroy(planner);
        }
        quickly_assert(allocator.live == 0, "leak in %s", world_text(place, config));
    }
    return 1;
}

Test(conformance, every_search_survives_the_failure_of_any_allocation) {
    try_all(GB_SEARCH, run_short_of_memory, 60, false);
}

static void check_estimates_at(world *place, const gb_config *config, gb_estimator *estimator,
                               gb_point goal, gb_point from, double distance) {
    const gb_grid *grid = place->grid;
    double h = gb_cost_in_steps(grid, gb_estimate(estimator, from, goal));
    quickly_assert(!(estimator->promises & GB_ADMISSIBLE) || !cost_exceeds(h, distance),
                   "too high at %d,%d: %s", from.x, from.y, world_text(place, config));
    for (unsigned direction = 0; direction < 8; direction++) {
        gb_point to = {from.x + gb_direction_x(direction), from.y + gb_direction_y(direction)};
        double move = referee_move_cost(place->judge, from, to);
        if (isfinite(move) && (estimator->promises & GB_CONSISTENT)) {
            double onward = gb_cost_in_steps(grid, gb_estimate(estimator, to, goal));
            quickly_assert(!cost_exceeds(h, move + onward), "inconsistent at %d,%d: %s", from.x,
                           from.y, world_text(place, config));
        }
    }
}

static void check_triangles(world *place, const gb_config *config, gb_estimator *estimator,
                            gb_random *random) {
    for (int i = 0; i < 20 && (estimator->promises & GB_TRIANGLE); i++) {
        gb_point a = world_point(place, random);
        gb_point b = world_point(place, random);
        gb_point c = world_point(place, random);
        quickly_assert(!gb_grid_passable(place->grid, a) || !gb_grid_passable(place->grid, b) ||
                           !gb_grid_passable(place->grid, c) ||
                           gb_estimate(estimator, a, c) <=
                               gb_estimate(estimator, a, b) + gb_estimate(estimator, b, c),
                       "from %d,%d by %d,%d to %d,%d: %s", a.x, a.y, b.x, b.y, c.x, c.y,
                       world_text(place, config));
    }
}

static int estimate_every_cell(world *place, const gb_config *config, gb_random *random) {
    gb_point goal = world_point(place, random);
    if (!gb_grid_passable(place->grid, goal) ||
        gb_heuristic_accepts(config, place->grid, NULL) != GB_OK) {
        return 0;
    }
    gb_allocator allocator = {0};
    gb_setup setup = {place->grid, config, &allocator, .seed = gb_random_next(random)};
    gb_estimator *estimator;
    gb_error error;
    quickly_assert(gb_estimator_create(&setup, &estimator, &error) == GB_OK, "%s", error.message);
    g_autofree double *distances = g_new(double, place->grid->cell_count);
    quickly_assert(gb_estimator_prepare_goal(estimator, goal) == GB_OK &&
                       referee_field(place->judge, goal, FIELD_TO_POINT, distances, NULL) == GB_OK,
                   "out of memory");
    for (gb_cell cell = 0; cell < place->grid->cell_count; cell++) {
        gb_point from = gb_grid_point(place->grid, cell);
        if (gb_grid_passable(place->grid, from)) {
            check_estimates_at(place, config, estimator, goal, from, distances[cell]);
        }
    }
    check_triangles(place, config, estimator, random);
    quickly_assert(gb_estimator_take_bad_estimates(estimator).count == 0, "bad estimates: %s",
                   world_text(place, config));
    gb_estimator_destroy(estimator);
    return 1;
}

Test(conformance, every_heuristic_keeps_its_promises) {
    try_all(GB_HEURISTIC, estimate_every_cell, 300, false);
}

static void check_move(const world *place, gb_cell cell, unsigned direction) {
    const gb_grid *grid = place->grid;
    gb_point from = gb_grid_point(grid, cell);
    gb_point to = {from.x + gb_direction_x(direction), from.y + gb_direction_y(direction)};
    double expected = referee_move_cost(place->judge, from, to);
    bool legal = gb_grid_moves(grid, cell) & 1U << direction;
    quickly_assert(legal == (expected < INFINITY), "%s", world_text(place, NULL));
    if (legal) {
        gb_cost cost = gb_move_cost(grid, cell, direction);
        quickly_assert(fabs(gb_cost_in_steps(grid, cost) / expected - 1) < REFEREE_ROUNDING &&
                           cost >= grid->cheapest[direction] && cost <= grid->dearest_move &&
                           (!grid->symmetric || cost == gb_arrival_cost(grid, cell, direction)),
                       "from %d,%d: %s", from.x, from.y, world_text(place, NULL));
    }
}

Test(conformance, every_cost_model_gives_the_grid_the_referees_moves) {
    GHashTable *seen = g_hash_table_new(NULL, NULL);
    for (uint64_t seed = 0; seed < 1500; seed++) {
        gb_random random = {seed};
        world place;
        if (open_any_world(&place, &random, seed % 2, GB_CELLS_ONLY)) {
            gb_cell cells[8];
            if (place.grid->changing) {
                world_edit(&place, &random, cells, G_N_ELEMENTS(cells));
            }
            for (uint32_t move = 0; move < 8 * place.grid->cell_count; move++) {
                check_move(&place, move / 8, move % 8);
            }
            if (place.cost_model) {
                g_hash_table_add(seen, (void *)gb_config_descriptor(place.cost_model));
            }
        }
        world_close(&place);
    }
    for (size_t i = 0; i < gb_registry_count(builtin_registry()); i++) {
        const gb_descriptor *descriptor = gb_registry_at(builtin_registry(), i);
        cr_expect(descriptor->kind != GB_COST_MODEL || g_hash_table_contains(seen, descriptor),
                  "%s refused every configuration", descriptor->name);
    }
    g_hash_table_destroy(seen);
}
