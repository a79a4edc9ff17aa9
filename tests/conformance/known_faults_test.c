/* Small inputs that have broken other pathfinders, for every search, in all rotations and mirrors.
 * The costs come from a separate plain Dijkstra. */
#include "../support/world.h"

#include <math.h>
#include <string.h>

#define NO_PATH INFINITY
#define WALL_WITH_GAP "....@./....@./....@./......"
#define OPEN_5_BY_3 "...../...../....."

TestSuite(known_faults, .timeout = 240);

/* A map in one of its eight orientations, and a search on it. */
typedef struct stage {
    world place;
    unsigned orientation;
    gb_point size; /* before turning */
    gb_config *config;
    gb_planner *planner;
    bool has_planned;
} stage;

static gb_point turned(const stage *scene, gb_point point) {
    int32_t x = scene->orientation & 1U ? scene->size.x - 1 - point.x : point.x;
    int32_t y = scene->orientation & 2U ? scene->size.y - 1 - point.y : point.y;
    return scene->orientation & 4U ? (gb_point){y, x} : (gb_point){x, y};
}

static void stage_draw(stage *scene, const char *rows, unsigned orientation) {
    *scene = (stage){.orientation = orientation};
    world_draw(&scene->place, rows);
    gb_terrain *terrain = &scene->place.terrain;
    gb_point size = scene->size = (gb_point){terrain->width, terrain->height};
    if (orientation & 4U) {
        terrain->width = size.y;
        terrain->height = size.x;
    }
    for (int32_t y = 0; y < size.y; y++) {
        for (int32_t x = 0; x < size.x; x++) {
            gb_point to = turned(scene, (gb_point){x, y});
            terrain->letters[to.y * terrain->width + to.x] = (uint8_t)rows[y * (size.x + 1) + x];
        }
    }
}

/* False if the search refuses the grid. None may refuse a plain one, or what it says it supports.
 */
static bool stage_open(stage *scene, const char *search, const char *settings) {
    quickly_assert(world_open(&scene->place), "the grid was refused");
    scene->config = config_named(GB_SEARCH, search, settings);
    const gb_grid *grid = scene->place.grid;
    gb_error error;
    if (gb_search_accepts(scene->config, grid, &error) != GB_OK) {
        unsigned features = (grid->movement.connectivity == 4 ? GB_SUPPORTS_4_MOVES : 0) |
                            (grid->movement.corner_cutting ? GB_SUPPORTS_CORNER_CUTTING : 0) |
                            (grid->uniform ? 0 : GB_SUPPORTS_WEIGHTS);
        const gb_search *refuser = (const gb_search *)gb_config_descriptor(scene->config);
        /* The scanner of blocks serves less than its search does. */
        unsigned supports = strcmp(settings, "scan=blocks") == 0 ? 0 : refuser->supports;
        quickly_assert((features & ~supports) || refuser->angles == GB_ANY_ANGLE_ONLY, "%s",
                       error.message);
        return false;
    }
    quickly_assert(gb_planner_create(scene->config, grid, NULL, 1, &scene->planner, &error) ==
                       GB_OK,
                   "%s", error.message);
    return true;
}

static void stage_close(stage *scene) {
    if (scene->planner) {
        gb_planner_destroy(scene->planner);
    }
    gb_config_destroy(scene->config);
    world_close(&scene->place);
}

/* Holds the referee to `optimum`, and the search to the referee. Later plans are replans. */
static const gb_result *expect_plan(stage *scene, gb_point start, gb_point goal, double optimum) {
    gb_query query = gb_query_between(turned(scene, start), turned(scene, goal));
    query.replan = scene->has_planned;
    scene->has_planned = true;
    const gb_result *result = gb_planner_find(scene->planner, &query);
    judgement judged = world_judge(&scene->place, scene->config, &query, result);
    double found = judged.settled.optimum;
    quickly_assert(judged.verdict == CHECK_OK && (found == optimum || fabs(found - optimum) < 1e-6),
                   "outcome %d, optimum %f and not %f: %s", result->outcome, found, optimum,
                   world_text(&scene->place, scene->config));
    return result;
}

static void set_cell(stage *scene, gb_point point, char letter) {
    gb_cell cell = gb_grid_cell(scene->place.grid, turned(scene, point));
    scene->place.terrain.letters[cell] = (uint8_t)letter;
    quickly_assert(gb_grid_update(scene->place.grid, &cell, 1, NULL) == GB_OK &&
                       gb_planner_update(scene->planner, &cell, 1, NULL) == GB_OK,
                   "an update failed");
}

typedef struct fault {
    const char *rows;
    gb_point start, goal;
    double optimum;
    bool four_moves;
    gb_corner_cutting corner_cutting;
    void (*play)(stage *scene); /* on a changing map, in place of the one query */
} fault;

static void try_every_orientation(const fault *example, const char *search, const char *settings) {
    for (unsigned orientation = 0; orientation < 8; orientation++) {
        stage scene;
        stage_draw(&scene, example->rows, orientation);
        scene.place.movement.connectivity = example->four_moves ? 4 : 8;
        scene.place.movement.corner_cutting = example->corner_cutting;
        if (example->play) {
            world_allow_edits(&scene.place);
        }
        bool accepted = stage_open(&scene, search, settings);
        if (accepted && example->play) {
            example->play(&scene);
        } else if (accepted) {
            const gb_result *result =
                expect_plan(&scene, example->start, example->goal, example->optimum);
            quickly_assert(example->optimum != 0 || result->path.count == 1, "%s moved", search);
        }
        stage_close(&scene);
    }
}

/* The defaults, and then each value of each choice and flag. */
static void try_every_setting(const fault *example, const gb_descriptor *search) {
    try_every_orientation(example, search->name, "");
    for (const gb_option *option = search->options; option && option->name; option++) {
        const char *choices = option->type == GB_OPTION_FLAG ? "true|false" : option->choices;
        g_auto(GStrv) values = g_strsplit(choices ? choices : "", "|", -1);
        for (char **value = values; *value; value++) {
            g_autofree char *setting = g_strconcat(option->name, "=", *value, NULL);
            try_every_orientation(example, search->name, setting);
        }
    }
}

static void try_every_search(fault example) {
    for (size_t i = 0; i < gb_registry_count(builtin_registry()); i++) {
        const gb_descriptor *descriptor = gb_registry_at(builtin_registry(), i);
        if (descriptor->kind == GB_SEARCH && strcmp(descriptor->name, "null") != 0) {
            try_every_setting(&example, descriptor);
        }
    }
    /* With its default, all of these maps would lie in one cluster. */
    try_every_orientation(&example, "hpa", "cluster=4");
    try_every_orientation(&example, "hpa", "cluster=4 smooth=false");
}

#define FAULT(name, ...)                                \
    Test(known_faults, name) {                          \
        try_every_search((fault){.rows = __VA_ARGS__}); \
    }

FAULT(no_corner_is_cut, ".@/..", {0, 0}, {1, 1}, 2)
FAULT(a_corner_is_cut_if_allowed, ".@/..", {0, 0}, {1, 1}, 1.414214, false, GB_CUT_ONE_BLOCKED)
FAULT(no_squeezing, ".@/@.", {0, 0}, {1, 1}, NO_PATH)
FAULT(no_squeezing_when_one_may_be_cut, ".@/@.", {0, 0}, {1, 1}, NO_PATH, false, GB_CUT_ONE_BLOCKED)
FAULT(squeezing_if_allowed, ".@/@.", {0, 0}, {1, 1}, 1.414214, false, GB_CUT_ALWAYS)
FAULT(the_start_may_be_the_goal, "...", {1, 0}, {1, 0}, 0)
FAULT(a_map_need_not_be_square, ".@...../...@@@.", {0, 0}, {6, 1}, 9)
FAULT(x_and_y_are_not_swapped, ".@./.@./...", {0, 0}, {2, 0}, 6)
FAULT(no_jump_wraps_around_a_row, "..@../..@..", {4, 0}, {0, 1}, NO_PATH)
FAULT(no_jump_misses_along_the_border, "@@@@./...@./.@.@./.@...", {0, 3}, {4, 0}, 11)
FAULT(four_moves_are_obeyed, "...../.@@@./.....", {0, 1}, {4, 1}, 6, true)
FAULT(weights_are_not_ignored, ".9./...", {0, 0}, {2, 0}, 2.828427)
FAULT(the_goal_is_not_accepted_early, "../.5", {0, 0}, {1, 1}, 6)
FAULT(estimates_fit_the_cheapest_cell, "...../rrrrr", {0, 0}, {4, 0}, 2.25, true)
FAULT(estimates_ignore_the_current_cell, "..../..2.", {3, 1}, {0, 1}, 4, true)
FAULT(the_default_estimate_suits_8_moves, "...../....@/.@.../.....", {0, 1}, {3, 3}, 4.414214)
FAULT(a_wall_is_rounded, WALL_WITH_GAP, {0, 0}, {5, 0}, 9.242641)
FAULT(a_closed_wall_ends_the_search, "....@./....@./....@./....@.", {0, 0}, {5, 0}, NO_PATH)
FAULT(the_first_meeting_is_not_the_end, "..4../.....", {0, 0}, {4, 0}, 6, true)
FAULT(a_backward_side_pays_for_the_cell_entered, "5.3", {0, 0}, {2, 0}, 4)
FAULT(the_way_back_has_its_own_cost, "5.3", {2, 0}, {0, 0}, 6)
FAULT(the_meeting_cell_appears_once, "...", {0, 0}, {2, 0}, 2)

/* Jumps with weights. Stopping wherever the cost changes is not enough for any of these. */
FAULT(one_dear_cell_ahead_is_rounded, "......./...9.../.......", {0, 1}, {6, 1}, 6.828427)
FAULT(a_cheap_lane_alongside_is_taken, "......./3333333/3333333", {0, 2}, {6, 2}, 15.414214)
FAULT(a_cheap_side_turning_is_taken, "......./99999.9/99999.9", {0, 0}, {5, 2}, 6.414214)

/* Hierarchies, with clusters of 4 x 4 cells in mind. */
#define FOUR_ROWS(row) row "/" row "/" row "/" row
FAULT(clusters_may_touch_at_a_corner, FOUR_ROWS("....@@@@") "/" FOUR_ROWS("@@@@...."), {0, 0},
      {7, 7}, 9.899495, false, GB_CUT_ALWAYS)
FAULT(a_diagonal_may_be_the_only_way_across_a_border, "....@.../....@.../...@..../...@....", {0, 0},
      {7, 3}, 8.242641, false, GB_CUT_ALWAYS)
FAULT(a_thin_wall_inside_a_cluster_is_seen, FOUR_ROWS("......@."), {0, 0}, {7, 3}, NO_PATH)
FAULT(the_only_route_may_leave_the_cluster, "......../@@@@@.../......../........", {0, 0}, {0, 2},
      12)
FAULT(the_cheap_route_may_leave_the_cluster, "......../9999..../......../........", {3, 0}, {3, 2},
      4, true)
FAULT(the_first_entrance_to_the_goals_cluster_is_not_the_end, "......../...@@@@@/...@..../........",
      {3, 0}, {7, 2}, 9.414214)
FAULT(an_entrance_is_not_judged_by_its_middle, "......../...99.../...99.../...99...", {0, 0},
      {7, 0}, 7, true)
FAULT(a_shortcut_has_a_cost_each_way, ".39", {0, 0}, {2, 0}, 12, true)
FAULT(a_shortcut_has_a_cost_on_the_way_back, ".39", {2, 0}, {0, 0}, 4, true)
FAULT(no_edge_is_kept_where_a_shortcut_is_cheaper, ".9/..", {0, 1}, {1, 0}, 10)

Test(known_faults, a_long_path_does_not_overflow_the_stack) {
    g_autofree char *row = g_strnfill(30000, '.');
    try_every_search((fault){row, {0, 0}, {29999, 0}, .optimum = 29999});
}

Test(known_faults, manhattan_with_8_moves_guarantees_nothing) {
    world place;
    world_draw(&place, "...../....@/.@.../.....");
    cr_assert(world_open(&place));
    for (size_t i = 0; i < gb_registry_count(builtin_registry()); i++) {
        const gb_descriptor *descriptor = gb_registry_at(builtin_registry(), i);
        if (descriptor->kind == GB_SEARCH && gb_option_find(descriptor, "heuristic", NULL)) {
            gb_config *config = config_named(GB_SEARCH, descriptor->name, "heuristic=manhattan");
            cr_expect(gb_search_accepts(config, place.grid, NULL) != GB_OK ||
                          isinf(gb_search_bound(config, place.grid)),
                      "%s", descriptor->name);
            gb_config_destroy(config);
        }
    }
    world_close(&place);
}

Test(known_faults, a_limit_is_not_reported_as_no_path) {
    for (unsigned orientation = 0; orientation < 8; orientation++) {
        stage scene;
        stage_draw(&scene, WALL_WITH_GAP, orientation);
        cr_assert(stage_open(&scene, "astar", ""));
        gb_query query =
            gb_query_between(turned(&scene, (gb_point){0, 0}), turned(&scene, (gb_point){5, 0}));
        query.max_expansions = 5;
        const gb_result *result = gb_planner_find(scene.planner, &query);
        cr_expect_eq(result->outcome, GB_EXPANSION_LIMIT);
        cr_expect_eq(result->counters.expanded, 5);
        stage_close(&scene);
    }
}

Test(known_faults, the_tie_rule_decides_the_expansions) {
    char rows[16 * 17] = {0};
    for (size_t i = 0; i + 1 < sizeof rows; i++) {
        rows[i] = i % 17 == 16 ? '/' : '.';
    }
    for (unsigned i = 0; i < 16; i++) {
        stage scene;
        stage_draw(&scene, rows, i % 8);
        scene.place.movement.connectivity = 4;
        cr_assert(stage_open(&scene, "astar", i < 8 ? "tie_break=high_g" : "tie_break=low_g"));
        const gb_result *result = expect_plan(&scene, (gb_point){0, 0}, (gb_point){15, 15}, 30);
        cr_expect_eq(result->counters.expanded, i < 8 ? 30 : 255);
        stage_close(&scene);
    }
}

static void block_beside_the_goal(stage *scene) {
    expect_plan(scene, (gb_point){0, 0}, (gb_point){4, 3}, 5.242641);
    set_cell(scene, (gb_point){3, 2}, '@');
    expect_plan(scene, (gb_point){0, 0}, (gb_point){4, 3}, 5.828427);
}
FAULT(keys_are_not_rounded, OPEN_5_BY_3 "/.....", .play = block_beside_the_goal)

static void shut_and_open_a_door(stage *scene) {
    expect_plan(scene, (gb_point){0, 1}, (gb_point){4, 1}, 4);
    set_cell(scene, (gb_point){2, 1}, '@');
    expect_plan(scene, (gb_point){1, 1}, (gb_point){4, 1}, NO_PATH);
    set_cell(scene, (gb_point){2, 1}, '.');
    expect_plan(scene, (gb_point){1, 1}, (gb_point){4, 1}, 3);
}
FAULT(being_cut_off_is_noticed, "..@../...../..@..", .play = shut_and_open_a_door)

static void leave_the_goal(stage *scene) {
    expect_plan(scene, (gb_point){4, 0}, (gb_point){4, 0}, 0);
    expect_plan(scene, (gb_point){0, 0}, (gb_point){4, 0}, 4);
}
FAULT(a_plan_from_the_goal_can_be_repaired, ".....", .play = leave_the_goal)

static void raise_a_thin_wall(stage *scene) {
    expect_plan(scene, (gb_point){0, 1}, (gb_point){4, 1}, 4);
    set_cell(scene, (gb_point){2, 0}, '@');
    set_cell(scene, (gb_point){2, 1}, '@');
    expect_plan(scene, (gb_point){0, 1}, (gb_point){4, 1}, 4.828427);
}
FAULT(a_thin_wall_is_rounded, OPEN_5_BY_3, .play = raise_a_thin_wall)

static void move_and_block_the_old_route(stage *scene) {
    expect_plan(scene, (gb_point){0, 1}, (gb_point){4, 1}, 4);
    for (int32_t x = 1; x <= 3; x++) {
        set_cell(scene, (gb_point){x, 1}, '@');
    }
    expect_plan(scene, (gb_point){0, 2}, (gb_point){4, 1}, 5);
}
FAULT(the_start_may_move, OPEN_5_BY_3, .play = move_and_block_the_old_route)

static void block_beside_a_diagonal(stage *scene) {
    expect_plan(scene, (gb_point){0, 0}, (gb_point){1, 1}, 1.414214);
    set_cell(scene, (gb_point){1, 0}, '@');
    expect_plan(scene, (gb_point){0, 0}, (gb_point){1, 1}, 2);
    set_cell(scene, (gb_point){1, 0}, '.');
    expect_plan(scene, (gb_point){0, 0}, (gb_point){1, 1}, 1.414214);
}
FAULT(a_change_affects_the_diagonal_that_passes_it, "../..", .play = block_beside_a_diagonal)

static void open_a_border(stage *scene) {
    expect_plan(scene, (gb_point){0, 0}, (gb_point){7, 0}, NO_PATH);
    set_cell(scene, (gb_point){3, 2}, '.');
    expect_plan(scene, (gb_point){0, 0}, (gb_point){7, 0}, 8.656854);
}
FAULT(the_cluster_next_to_a_change_is_repaired, FOUR_ROWS("...@...."), .play = open_a_border)

static void block_a_corridor(stage *scene) {
    expect_plan(scene, (gb_point){1, 0}, (gb_point){10, 0}, 9);
    set_cell(scene, (gb_point){5, 0}, '@');
    expect_plan(scene, (gb_point){1, 0}, (gb_point){10, 0}, 17);
}
FAULT(a_blocked_cell_leaves_no_old_edge, "............/.@@@@@@@@@@./............",
      .play = block_a_corridor)

static void walk_past_unseen_walls(stage *scene) {
    const char *walls = "...../@@@@./...../.@@@@/.....";
    gb_point goal = turned(scene, (gb_point){4, 4});
    gb_query query = gb_query_between(turned(scene, (gb_point){0, 0}), goal);
    for (int steps = 0; query.start.x != goal.x || query.start.y != goal.y; steps++) {
        quickly_assert(steps < 40, "dithers: %s", world_text(&scene->place, scene->config));
        for (int32_t cell = 0; cell < 25; cell++) {
            gb_point point = {cell % 5, cell / 5};
            gb_point seen = turned(scene, point);
            if (walls[point.y * 6 + point.x] == '@' && gb_grid_passable(scene->place.grid, seen) &&
                ABS(seen.x - query.start.x) <= 1 && ABS(seen.y - query.start.y) <= 1) {
                set_cell(scene, point, '@');
            }
        }
        const gb_result *result = gb_planner_find(scene->planner, &query);
        world_judge(&scene->place, scene->config, &query, result);
        quickly_assert(result->outcome == GB_SOLVED, "%s",
                       world_text(&scene->place, scene->config));
        query.start = result->path.points[1];
        query.replan = true;
    }
}
FAULT(an_agent_does_not_dither, OPEN_5_BY_3 "/...../.....", .play = walk_past_unseen_walls)
