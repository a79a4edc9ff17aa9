#include "../../algorithms/smoothing/stages.h"
#include "../support/program.h"
#include "../support/world.h"
#include "referee/curve.h"

#include <math.h>

TestSuite(smoothing, .timeout = 240);

typedef struct smoothed {
    bool solved;
    size_t waypoints;
    curve_verdict verdict;
} smoothed;

static smoothed smooth(world *place, const gb_config *search, const gb_config *options,
                       gb_point start, gb_point goal) {
    gb_planner *planner;
    gb_smoother *smoother;
    quickly_assert(gb_planner_create(search, place->grid, NULL, 1, &planner, NULL) == GB_OK &&
                       gb_smoother_create(options, place->grid, NULL, &smoother, NULL) == GB_OK,
                   "%s", world_text(place, search));
    gb_query query = gb_query_between(start, goal);
    const gb_result *result = gb_planner_find(planner, &query);
    smoothed outcome = {.solved = result->outcome == GB_SOLVED};
    if (outcome.solved) {
        const gb_curve *curve = gb_smooth(smoother, &result->path);
        outcome.waypoints = curve->waypoint_count;
        outcome.verdict = curve_judge(&place->terrain, &result->path, curve);
    }
    gb_smoother_destroy(smoother);
    gb_planner_destroy(planner);
    return outcome;
}

static smoothed smooth_drawn(const char *rows, const char *settings, gb_point start,
                             gb_point goal) {
    world place;
    world_draw(&place, rows);
    cr_assert(world_open(&place));
    gb_config *search = config_named(GB_SEARCH, "astar", "");
    gb_config *options = gb_config_create(gb_smoothing_descriptor());
    config_apply(options, settings);
    smoothed outcome = smooth(&place, search, options, start, goal);
    cr_assert(outcome.verdict.valid);
    gb_config_destroy(options);
    gb_config_destroy(search);
    world_close(&place);
    return outcome;
}

Test(smoothing, no_curve_touches_an_obstacle_in_10000_cases) {
    gb_config *searches[2] = {config_named(GB_SEARCH, "astar", ""),
                              config_named(GB_SEARCH, "greedy", "heuristic=zero")};
    int cases = 0;
    int improved = 0;
    for (uint64_t seed = 0; cases < 10000; seed++) {
        gb_random random = {seed};
        world place;
        world_scatter(&place, &random, 2 + (int32_t)(seed % 19), 2 + (int32_t)(seed % 17),
                      seed % 4 ? "." : "..3");
        world_vary_movement(&place, &random);
        place.movement.corner_cutting %= GB_CUT_ALWAYS;
        quickly_assert(world_open(&place), "refused");
        gb_config *options = config_at_random(gb_smoothing_descriptor(), &random);
        gb_point start = world_point(&place, &random);
        /* The second search wanders, which gives the sharpest turns. */
        smoothed outcome =
            smooth(&place, searches[seed % 5 == 0], options, start, world_point(&place, &random));
        if (outcome.solved) {
            curve_verdict verdict = outcome.verdict;
            bool never_longer = place.movement.corner_cutting == GB_CUT_NEVER;
            quickly_assert(
                verdict.valid &&
                    verdict.after.clearance > gb_config_number(options, "margin") - 1e-6 &&
                    (!never_longer || verdict.after.length < verdict.before.length + 1e-9),
                "seed %d: %s", (int)seed, world_text(&place, options));
            cases++;
            improved += verdict.after.length < verdict.before.length - 1e-3;
        }
        gb_config_destroy(options);
        world_close(&place);
    }
    cr_expect_gt(improved, cases / 2);
    gb_config_destroy(searches[0]);
    gb_config_destroy(searches[1]);
}

Test(smoothing, remembered_lines_agree_with_lines_walked_whole) {
    static const double margins[] = {0.001, 0.25, 0.3, 0.5};
    int long_and_clear = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        gb_random random = {seed};
        world place;
        world_scatter(&place, &random, seed % 2 ? 90 : 9, seed % 3 ? 80 : 7, ".");
        quickly_assert(world_open(&place), "refused");
        gb_smoother smoother = {.grid = place.grid, .margin = margins[seed / 6 % 4]};
        gb_lookout lookout = {0};
        gb_point from = world_point(&place, &random);
        gb_point to = world_point(&place, &random);
        for (int step = 0; step < 500; step++) {
            unsigned direction = (unsigned)gb_random_below(&random, 8);
            to.x = CLAMP(to.x + gb_direction_x(direction), 0, place.grid->width - 1);
            to.y = CLAMP(to.y + gb_direction_y(direction), 0, place.grid->height - 1);
            const gb_position ends[2] = {gb_centre_of(from), gb_centre_of(to)};
            bool clear = gb_can_cut_corner(&smoother, ends[0], ends, 2);
            quickly_assert((from.x == to.x && from.y == to.y) ||
                               gb_is_in_sight(&smoother, &lookout, from, to) == clear,
                           "seed %d, step %d", (int)seed, step);
            long_and_clear += clear && gb_distance(ends[0], ends[1]) > 25;
        }
        world_close(&place);
    }
    cr_expect_gt(long_and_clear, 5000);
}

Test(smoothing, an_interrupt_stops_it) {
    world place;
    world_draw(&place, "...");
    cr_assert(world_open(&place));
    gb_smoother *smoother;
    cr_assert_eq(gb_smoother_create(NULL, place.grid, NULL, &smoother, NULL), GB_OK);
    gb_point cells[] = {{0, 0}, {1, 0}, {2, 0}};
    const gb_path path = {cells, .count = 3};
    volatile int interrupt = 1;
    cr_expect_null(gb_smooth_until(smoother, &path, &interrupt));
    interrupt = 0;
    cr_expect_eq(gb_smooth_until(smoother, &path, &interrupt)->waypoint_count, 2);
    gb_smoother_destroy(smoother);
    world_close(&place);
}

Test(smoothing, an_open_map_gives_one_straight_line) {
    smoothed outcome =
        smooth_drawn("...../...../...../.....", "", (gb_point){0, 0}, (gb_point){4, 3});
    cr_expect_eq(outcome.waypoints, 2);
    cr_expect_float_eq(outcome.verdict.after.length, 5, 1e-12);
    cr_expect_eq(outcome.verdict.after.turning, 0);
}

Test(smoothing, a_segment_that_clips_an_obstacle_is_rejected) {
    const char *const maps[] = {".@./...", ".../.@.", "../@./..", "../.@/.."};
    for (int i = 0; i < 8; i++) {
        gb_point far = i / 2 < 2 ? (gb_point){2, 1} : (gb_point){1, 2};
        gb_point start = {0, i % 2 ? far.y : 0};
        smoothed outcome = smooth_drawn(maps[i / 2], "margin=0.001 spline=false", start,
                                        (gb_point){far.x, far.y - start.y});
        cr_expect_eq(outcome.waypoints, 3);
        cr_expect_float_eq(outcome.verdict.after.length, 3, 1e-12);
    }
}

Test(smoothing, a_shortcut_does_not_cross_dear_ground) {
    smoothed outcome = smooth_drawn("..9../..9../.....", "", (gb_point){0, 0}, (gb_point){4, 0});
    cr_expect_gt(outcome.verdict.after.length, 5);
}

/* With a reach of 1, the middle of the bend lies 1/6 of a cell inside the corner on each axis. The
 * one sample per span puts the bend's ends 5/6 + 1/6 = 1 before and after the corner. */
Test(smoothing, the_spline_rounds_a_corner) {
    smoothed outcome = smooth_drawn(".../@@./@@.", "samples=1", (gb_point){0, 0}, (gb_point){2, 2});
    cr_expect_float_eq(outcome.verdict.after.length, 2 + 2 * hypot(5.0 / 6, 1.0 / 6), 1e-12);
    cr_expect_float_eq(outcome.verdict.after.turning, 90, 1e-9);
}

Test(smoothing, the_spline_backs_off_from_an_obstacle) {
    const char *bend = "........./@@@@@@@@./@@@@@@@@./@@@@@@@@./@@@@@@@@./@@@@@@@@./@@@@@@@@.";
    smoothed outcome = smooth_drawn(bend, "", (gb_point){0, 0}, (gb_point){8, 6});
    cr_expect_lt(outcome.verdict.after.length, 13.9);
    cr_expect_geq(outcome.verdict.after.clearance, 0.25);
}

Test(smoothing, the_spline_backs_off_from_dear_ground) {
    GString *rows = g_string_new(".........................");
    for (int y = 0; y < 24; y++) {
        g_string_append(rows, "/999999999999999999999999.");
    }
    smoothed outcome =
        smooth_drawn(kept(g_string_free(rows, FALSE)), "", (gb_point){0, 0}, (gb_point){24, 24});
    /* Unchecked, the bend would pass 2 cells inside the corner and save over 3 of the 48. */
    cr_expect_gt(outcome.verdict.after.length, 46.5);
    cr_expect_lt(outcome.verdict.after.length, outcome.verdict.before.length);
}

Test(smoothing, squeezing_paths_are_refused) {
    gb_error error;
    cr_assert_eq(gb_smoothing_accepts((gb_movement){8, GB_SQRT2, GB_CUT_ALWAYS}, &error),
                 GB_BAD_INPUT);
    assert_contains(error.message, "corner_cutting");
}

/* Judges the curve from `start` through `via` to `end` for a path whose ends are given. */
static curve_verdict judge(const char *rows, gb_point start, gb_point goal, gb_position via,
                           gb_position end) {
    world place;
    world_draw(&place, rows);
    gb_point ends[2] = {start, goal};
    gb_position points[3] = {{start.x, start.y}, via, end};
    curve_verdict verdict = curve_judge(&place.terrain, &(gb_path){ends, .count = 2},
                                        &(gb_curve){.points = points, .count = 3});
    world_close(&place);
    return verdict;
}

Test(smoothing, the_referee_rejects_bad_curves) {
    const gb_point start = {0, 0};
    const gb_point goal = {2, 1};
    const gb_position end = {2, 1};
    const gb_position bad[] = {{1, 0.5}, {0.5, 0.5}, {1, 0}, {0, 1.5}, {-3, 1}, {NAN, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        cr_expect_not(judge(".@./...", start, goal, bad[i], end).valid, "curve %zu", i);
    }
    cr_expect(judge(".@./...", start, goal, (gb_position){0, 1}, end).valid);
    cr_expect_not(judge(".@./...", start, goal, (gb_position){0, 1}, (gb_position){1, 1}).valid);
}

Test(smoothing, the_referee_measures_length_turning_and_clearance) {
    const char *rows = "........./........./........./........./......@../........./........./"
                       "........./.........";
    curve_verdict verdict =
        judge(rows, (gb_point){3, 5}, (gb_point){4, 3}, (gb_position){3, 3}, (gb_position){4, 3});
    cr_expect_float_eq(verdict.after.length, 3, 1e-12);
    cr_expect_float_eq(verdict.after.turning, 90, 1e-9);
    cr_expect_float_eq(verdict.after.clearance, hypot(1.5, 0.5), 1e-12);
    cr_expect_float_eq(verdict.before.length, sqrt(5), 1e-12);
}

Test(smoothing, a_long_line_on_weighted_ground_is_still_straight) {
    enum { WIDTH = 3000, HEIGHT = 40 };
    g_autofree char *rows = g_strnfill(HEIGHT * (WIDTH + 1) - 1, '.');
    for (int y = 1; y < HEIGHT; y++) {
        rows[y * (WIDTH + 1) - 1] = '/';
    }
    rows[WIDTH - 1] = '3';
    smoothed outcome = smooth_drawn(rows, "", (gb_point){0, 0}, (gb_point){WIDTH - 1, HEIGHT - 1});
    cr_expect_eq(outcome.waypoints, 2);
}
