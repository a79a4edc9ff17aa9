/* The referee's reading of the any-angle rule, and what is refused under it. */
#include "../support/program.h"
#include "../support/world.h"

#include <math.h>

TestSuite(rule, .timeout = 240);

#define PINCH "..../.@../..@./...."

static void open_drawn(world *place, const char *rows) {
    world_draw(place, rows);
    place->movement.connectivity = GB_ANY_ANGLE;
    cr_assert(world_open(place));
}

static walk walk_through(const char *rows, const gb_waypoint *points, size_t count) {
    world place;
    open_drawn(&place, rows);
    gb_point start = {(int32_t)lround(points[0].x), (int32_t)lround(points[0].y)};
    gb_point goal = {(int32_t)lround(points[count - 1].x), (int32_t)lround(points[count - 1].y)};
    walk answer = referee_walk_waypoints(place.judge, start, goal, &(gb_result){.cost = -1},
                                         (gb_waypoints){points, count}, place.grid->unit);
    world_close(&place);
    return answer;
}

#define WALK(rows, ...)                              \
    walk_through(rows, (gb_waypoint[]){__VA_ARGS__}, \
                 sizeof((gb_waypoint[]){__VA_ARGS__}) / sizeof(gb_waypoint))

Test(rule, a_segment_may_touch_an_obstacle_but_not_enter_it) {
    cr_expect_eq(WALK(".@./...", {0, 0}, {1, 1}, {2, 1}, {2, 0}).fault, PATH_SOUND);
    cr_expect_eq(WALK(".@./...", {0, 0}, {2, 1}).fault, PATH_BLOCKED_CELL);
    cr_expect_eq(WALK(".@./...", {0, 0}, {2, 0}).fault, PATH_BLOCKED_CELL);
    cr_expect_eq(WALK(".@./.@./...", {0, 1}, {2, 1}).fault, PATH_BLOCKED_CELL);
    cr_expect_eq(WALK("../..", {0, 0}, {2, 0}, {2, 2}, {1, 1}).fault, PATH_SOUND);
}

Test(rule, no_path_passes_where_two_obstacles_touch) {
    cr_expect_eq(WALK(PINCH, {1, 3}, {3, 1}).fault, PATH_SQUEEZED);
    cr_expect_eq(WALK(PINCH, {1, 2}, {3, 2}).fault, PATH_SQUEEZED);
    cr_expect_eq(WALK(PINCH, {1, 2}, {2, 2}, {2, 1}).fault, PATH_SQUEEZED);
    cr_expect_eq(WALK(PINCH, {1, 2}, {2, 2}, {2, 2}, {2, 1}).fault, PATH_SQUEEZED);
    cr_expect_eq(WALK(PINCH, {1, 3}, {1.5, 2.5}, {2.5, 1.5}, {3, 1}).fault, PATH_SQUEEZED);
    cr_expect_eq(WALK(PINCH, {1, 3}, {2 + 1e-7, 2 - 1e-7}, {3, 1}).fault, PATH_SQUEEZED);
    cr_expect_eq(WALK(PINCH, {1, 2}, {2, 2}, {2, 3}).fault, PATH_SOUND);
}

Test(rule, an_end_on_such_a_point_belongs_to_its_own_cell) {
    const char *rows = "..../..@./.@../....";
    cr_expect_eq(WALK(rows, {2, 2}, {1, 1}).fault, PATH_SQUEEZED);
    cr_expect_eq(WALK(rows, {1, 1}, {2, 2}).fault, PATH_SQUEEZED);
    cr_expect_eq(WALK(rows, {2, 2}, {3, 2}).fault, PATH_SOUND);
}

Test(rule, real_waypoints_may_stray_by_the_tolerance_only) {
    cr_expect_eq(WALK(".@./...", {0, 0}, {1, 1 - 5e-7}, {2, 1 - 5e-7}, {2, 0}).fault, PATH_SOUND);
    cr_expect_eq(WALK(".@./...", {0, 0}, {1, 1 - 5e-6}, {2, 1}, {2, 0}).fault, PATH_BLOCKED_CELL);
    cr_expect_eq(WALK("..", {1e-7, 0}, {1, -1e-7}).cost, 1);
    cr_expect_eq(WALK("..", {1e-3, 0}, {1, 0}).fault, PATH_WRONG_START);
    cr_expect_eq(WALK("..", {0, 0}, {1.25, 0}).fault, PATH_WRONG_GOAL);
    const double strays[] = {NAN, INFINITY, -0.5, 1e300};
    for (size_t i = 0; i < G_N_ELEMENTS(strays); i++) {
        cr_expect_eq(WALK("..", {0, 0}, {strays[i], 0}, {1, 0}).fault, PATH_OFF_THE_MAP);
    }
}

Test(rule, turns_are_changes_of_heading) {
    walk answer = WALK("..../....", {0, 0}, {0.5, 0.5}, {1, 1}, {1, 1}, {3, 1}, {3, 0});
    cr_expect_eq(answer.turns, 2);
    cr_expect_float_eq(answer.turning, 135, 1e-9);
    cr_expect_float_eq(answer.cost, 3 + sqrt(2), 1e-12);
}

static bool is_legal(const world *place, const gb_waypoint *points, size_t count) {
    gb_point start = {(int32_t)points[0].x, (int32_t)points[0].y};
    gb_point goal = {(int32_t)points[count - 1].x, (int32_t)points[count - 1].y};
    return referee_walk_waypoints(place->judge, start, goal, &(gb_result){.cost = -1},
                                  (gb_waypoints){points, count}, 1)
               .fault == PATH_SOUND;
}

Test(rule, the_library_and_both_of_the_referees_checks_agree_on_segments) {
    int legal = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        gb_random random = {seed};
        world place;
        world_scatter(&place, &random, seed % 9 ? 7 : 140, seed % 10 ? 6 : 135, ".");
        place.movement.connectivity = GB_ANY_ANGLE;
        quickly_assert(world_open(&place), "refused");
        gb_allocator allocator = {0};
        gb_sight *sight = gb_sight_create(place.grid, &allocator);
        for (int i = 0; i < 300; i++) {
            gb_point a = world_point(&place, &random);
            gb_point b = world_point(&place, &random);
            const gb_waypoint whole[] = {{a.x, a.y}, {b.x, b.y}};
            const gb_waypoint split[] = {
                whole[0], {a.x + 0.37 * (b.x - a.x), a.y + 0.37 * (b.y - a.y)}, whole[1]};
            bool clear = gb_grid_passable(place.grid, a) && gb_grid_passable(place.grid, b) &&
                         gb_line_of_sight(sight, a, b);
            quickly_assert(is_legal(&place, whole, 2) == clear &&
                               is_legal(&place, split, 3) == clear,
                           "%d,%d to %d,%d: %s", a.x, a.y, b.x, b.y, world_text(&place, NULL));
            legal += clear;
        }
        gb_sight_destroy(sight);
        world_close(&place);
    }
    cr_expect(legal > 20000 && legal < 70000, "%d", legal);
}

static const char *refusal(gb_config *config, int connectivity) {
    static gb_error error;
    world place;
    world_draw(&place, "../..");
    place.movement.connectivity = connectivity;
    cr_assert(world_open(&place));
    gb_status status = gb_search_accepts(config, place.grid, &error);
    gb_config_destroy(config);
    world_close(&place);
    return status == GB_OK ? "" : error.message;
}

Test(rule, what_is_wrong_for_the_rule_is_refused_with_the_reason) {
    static const char *const cases[][3] = {
        {"jps", "", "jps does not support any-angle"},
        {"dstar_lite", "", "dstar_lite does not support any-angle"},
        {"astar", "heuristic=landmarks", "landmarks estimates paths from cell to cell"},
        {"theta", "heuristic=octile", "octile overestimates"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_contains(refusal(config_named(GB_SEARCH, cases[i][0], cases[i][1]), GB_ANY_ANGLE),
                        cases[i][2]);
    }
    assert_contains(refusal(config_named(GB_SEARCH, "anya", ""), 8), "any_angle: true");
    cr_expect_str_empty(
        refusal(config_named(GB_SEARCH, "astar", "heuristic=octile"), GB_ANY_ANGLE));
}

Test(rule, a_plugin_that_supports_all_grids_of_cells_is_refused) {
    gb_search old = {.info = GB_SEARCH_INFO("old", "for cells", NULL), .supports = GB_SUPPORTS_ALL};
    cr_expect_str_empty(refusal(gb_config_create(&old.info), 4));
    assert_contains(refusal(gb_config_create(&old.info), GB_ANY_ANGLE), "old does not support");
}

Test(rule, weighted_and_changing_terrain_are_refused) {
    for (int changing = 0; changing < 2; changing++) {
        world place;
        world_draw(&place, changing ? ".." : ".2");
        place.terrain.may_appear['@'] = changing;
        gb_grid_definition definition = gb_grid_definition_default(&place.terrain);
        definition.movement.connectivity = GB_ANY_ANGLE;
        gb_error error;
        cr_assert_eq(gb_grid_create(&definition, &place.grid, &error), GB_BAD_INPUT);
        assert_contains(error.message, changing ? "does not change" : "weighted terrain");
        world_close(&place);
    }
}
