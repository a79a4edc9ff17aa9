#include "support/inputs.h"

#include <math.h>
#include <png.h>
#include <sys/stat.h>
#include <unistd.h>

SCRATCH_SUITE(robot_map);

#define ANY_QUERY "queries: {from: [0, 0], to: [0, 0]}"

/* Letters, with the values from 1 to 99 as numbers in brackets. */
static const char *values_of(const char *map) {
    g_autoptr(experiment) parsed =
        parse_experiment(with_entry("map: %s, occupancy_cost: 101, " ANY_QUERY, map));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    GString *text = g_string_new(NULL);
    for (int32_t i = 0; i < loaded->terrain.width * loaded->terrain.height; i++) {
        uint8_t letter = loaded->terrain.letters[i];
        if (g_ascii_isgraph(letter)) {
            g_string_append_c(text, (char)letter);
        } else {
            g_string_append_printf(text, "(%g)", loaded->terrain.costs[letter] - 1);
        }
    }
    return kept(g_string_free(text, FALSE));
}

static void write_png(const char *path, uint32_t format, uint32_t width, const void *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = width, .height = 1, .format = format};
    cr_assert(png_image_write_to_file(&image, path, 0, pixels, 0, NULL));
}

Test(robot_map, thresholds_are_inclusive_in_trinary_and_scale_mode) {
    /* Occupancies 0, 0.2, 0.4, 0.6 and 1. */
    write_text("i.pgm", "P2 5 1 255 255 204 153 102 0");
    const char *keys = "{image: i.pgm, free_thresh: 0.2, occupied_thresh: 0.6";
    cr_assert_str_eq(values_of(kept(g_strconcat(keys, "}", NULL))), "..?@@");
    cr_assert_str_eq(values_of(kept(g_strconcat(keys, ", negate: 1}", NULL))), "@@@?.");
    cr_assert_str_eq(values_of(kept(g_strconcat(keys, ", mode: SCALE}", NULL))), "..(50)@@");
}

Test(robot_map, raw_mode_takes_the_level_as_the_value) {
    write_text("i.pgm", "P2 5 1 255 0 37 100 101 255");
    cr_assert_str_eq(values_of("{image: i.pgm, mode: raw}"), ".(37)@??");
}

Test(robot_map, grey_205_is_unknown_and_blocked_unless_the_user_says_otherwise) {
    write_text("i.pgm", "P5\r\n# saved by an editor\r\n2 1\r\n255\r\n\xcd\xfe");
    cr_assert_str_eq(values_of("i.pgm"), "?.");
    cr_assert_str_eq(values_of("{image: i.pgm, free_thresh: 0.25}"), "..");
    cr_assert_str_eq(drawn_map(with_entry("map: i.pgm, " ANY_QUERY)), "@.");
    cr_assert_str_eq(drawn_map(with_entry("map: i.pgm, unknown: free, " ANY_QUERY)), "..");
}

Test(robot_map, a_pgm_may_have_16_bits_or_start_with_a_pixel_that_looks_like_a_space) {
    write_text("i.pgm", "P5 2 1 65535\n\xff\x01\x01\xff");
    cr_assert_str_eq(values_of("i.pgm"), ".@");
    write_text("i.pgm", "P5 2 1 255\n\n#");
    cr_assert_str_eq(values_of("{image: i.pgm, mode: raw}"), "(10)(35)");
}

Test(robot_map, a_png_gives_the_luma_of_its_colours_and_unknown_where_it_is_see_through) {
    write_png("i.png", PNG_FORMAT_RGBA, 3,
              (uint8_t[]){255, 255, 255, 255, 255, 255, 255, 254, 255, 0, 0, 255});
    cr_assert_str_eq(values_of("i.png"), ".?@");
    /* 0.299 x 255, 0.587 x 99 and 0.114 x 255. Raw mode ignores the alpha. */
    write_png("i.png", PNG_FORMAT_RGBA, 3,
              (uint8_t[]){255, 0, 0, 255, 0, 99, 0, 255, 0, 0, 255, 0});
    cr_assert_str_eq(values_of("{image: i.png, mode: raw}"), "(76)(58)(29)");
    /* This one states a gamma of 1, which must not brighten it. */
    write_png("i.png", PNG_FORMAT_LINEAR_Y, 1, (uint16_t[]){50 * 257});
    cr_assert_str_eq(values_of("{image: i.png, mode: raw}"), "(50)");
}

Test(robot_map, a_truncated_image_is_refused_wherever_it_is_cut) {
    write_png("whole.png", PNG_FORMAT_GRAY, 2, (uint8_t[]){0, 255});
    write_text("whole.pgm", "P5\n2 2\n255\nabcd");
    static const char *const names[] = {"whole.png", "whole.pgm"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct stat whole;
        cr_assert_eq(stat(names[i], &whole), 0);
        size_t size = (size_t)whole.st_size;
        while (size-- > 0) {
            cr_assert_eq(truncate(names[i], (off_t)size), 0);
            assert_refused(with_entry("map: %s, " ANY_QUERY, names[i]), names[i]);
        }
    }
    write_text("i.pgm", "P2 2 2 255 1 2 3\n");
    assert_refused(with_entry("map: i.pgm, " ANY_QUERY), "i.pgm: the image is truncated");
}

Test(robot_map, an_image_with_more_pixels_than_its_header_gives_is_refused) {
    write_text("i.pgm", "P2 2 1 255 1 2 3\n");
    assert_refused(with_entry("map: i.pgm, " ANY_QUERY), "i.pgm: the image has more than");
    write_text("i.pgm", "P5 2 1 255\nabcdef");
    assert_refused(with_entry("map: i.pgm, " ANY_QUERY), "i.pgm: the image has more than");
}

Test(robot_map, metres_follow_the_flipped_y_axis_the_origin_and_the_yaw) {
    shell_ok("mkdir ros");
    write_text("ros/i.pgm", "P2 4 3 1  1 1 1 1  1 1 1 1  1 1 1 1");
    write_text("ros/m.yaml", "image: i.pgm\nresolution: 0.5\norigin: [10, 20, 1.5707963267948966]\n"
                             "negate: false\noccupied_thresh: 0.65\nfree_thresh: 0.2\nother: key");
    /* A quarter turn: the bottom row runs up the world's y axis, and the columns toward lower x. */
    g_autoptr(experiment) parsed = parse_experiment(with_entry(
        "map: ros/m.yaml, units: metres, queries: {from: [9.9, 20.1], to: [8.6, 21.9]}"));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    assert_point(loaded->queries->start, 0, 2);
    assert_point(loaded->queries->goal, 3, 0);
    metric_point centre = frame_to_metres(&loaded->frame, 3, 3.5, 0.5);
    cr_assert(fabs(centre.x - 8.75) < 1e-12 && fabs(centre.y - 21.75) < 1e-12);
    cr_assert_eq(loaded->input_count, 2);
    assert_contains(refusal(with_entry("map: ros/m.yaml, units: metres, queries: {from: [10.1, "
                                       "20.1], to: [9, 21]}")),
                    "the point 10.1,20.1 is off the map");
    write_text("ros/m.yaml", "image: i.pgm\n");
    assert_refused(with_entry("map: ros/m.yaml, " ANY_QUERY),
                   "ros/m.yaml:1:1: a ROS map must have the key 'resolution'");
}

Test(robot_map, any_map_may_get_a_resolution_and_a_point_on_an_edge_is_in_the_next_cell) {
    g_autoptr(experiment) parsed = parse_experiment(
        with_entry("map: {generate: open}, resolution: 0.05, origin: [0, -1], "
                   "units: metres, queries: {from: [0.15, -1], to: [4.99, 3.99]}"));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    assert_point(loaded->queries->start, 3, 99);
    assert_point(loaded->queries->goal, 99, 0);
}

static double nearest_obstacle(const gb_terrain *terrain, int32_t x, int32_t y) {
    double nearest = INFINITY;
    for (int32_t row = 0; row < terrain->height; row++) {
        for (int32_t column = 0; column < terrain->width; column++) {
            if (gb_terrain_cost(terrain, column, row) == 0) {
                nearest = fmin(nearest, hypot(column - x, row - y));
            }
        }
    }
    return nearest;
}

Test(robot_map, a_radius_blocks_exactly_the_cells_within_it) {
    static const double radii[] = {0, 1, 1.5, 2.3, 3, 5, 9.9};
    g_autoptr(experiment) parsed = parse_experiment(with_entry(
        "map: {generate: random, width: 23, height: 17, density: [0, 0.005, 0.03], count: 4}, "
        "resolution: 0.05, robot: {radius: [0, 0.05, 0.075, 0.115, 0.15, 0.25, "
        "0.495]}, " ANY_QUERY));
    for (size_t i = 0; i < parsed->problem_count; i++) {
        size_t radius = i % G_N_ELEMENTS(radii);
        g_autoptr(problem) bare = load_problem(parsed, i - radius);
        g_autoptr(problem) inflated = load_problem(parsed, i);
        int wrong = 0;
        for (int32_t cell = 0; cell < 23 * 17; cell++) {
            bool within = nearest_obstacle(&bare->terrain, cell % 23, cell / 23) <= radii[radius];
            wrong += within != (gb_terrain_cost(&inflated->terrain, cell % 23, cell / 23) == 0);
        }
        cr_assert_eq(wrong, 0, "%s %s", inflated->name, inflated->variant);
    }
}

Test(robot_map, the_cost_falls_off_from_a_wall_and_never_lowers_a_cell) {
    g_autoptr(experiment) parsed =
        parse_experiment(with_entry("map: {rows: ['@..S...']}, terrain: {S: 9}, robot: {radius: 1, "
                                    "falloff: 4, wall_cost: 5}, " ANY_QUERY));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    static const double costs[] = {0, 0, 4, 9, 2, 1, 1};
    for (int32_t x = 0; x < 7; x++) {
        cr_assert_eq(gb_terrain_cost(&loaded->terrain, x, 0), costs[x], "at %d", x);
    }
}

Test(robot_map, a_sweep_of_the_falloff_keeps_the_queries) {
    g_autoptr(experiment) parsed = parse_experiment(
        with_entry("map: {generate: warehouse}, robot: {falloff: [0, 3]}, queries: {random: 5}"));
    g_autoptr(problem) bare = load_problem(parsed, 0);
    g_autoptr(problem) priced = load_problem(parsed, 1);
    cr_assert_neq(bare->content_hash, priced->content_hash);
    for (size_t i = 0; i < 5; i++) {
        assert_point(priced->queries[i].goal, bare->queries[i].goal.x, bare->queries[i].goal.y);
    }
}

Test(robot_map, layers_come_from_rows_the_maps_letters_or_an_image) {
    write_text("i.pgm", "P2 3 1 4 4 3 0");
    g_autoptr(experiment) parsed = parse_experiment(with_entry(
        "map: {rows: [.S.]}, layers: {a: {rows: [2x7], values: {x: 0.5}}, b: {values: {S: 1}, "
        "default: 0}, c: {image: i.pgm, range: [1, 5]}}, " ANY_QUERY));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    static const double values[3][3] = {{2, 0.5, 7}, {0, 1, 0}, {1, 2, 5}};
    cr_assert_eq(loaded->terrain.layer_count, 3);
    for (size_t i = 0; i < 3; i++) {
        cr_assert_eq(loaded->terrain.layers[i].name[0], "abc"[i]);
        cr_assert_arr_eq(loaded->terrain.layers[i].values, values[i], sizeof values[i]);
    }
    assert_contains(
        refusal(with_entry("map: {rows: [..]}, layers: {a: {rows: ['1']}}, " ANY_QUERY)),
        "the layer has 1 x 1 cells, but the map has 2 x 1");
}

Test(robot_map, public_maps_have_their_known_cell_counts) {
    static const struct {
        const char *path;
        int width, height, free, occupied;
    } maps[] = {
        {"ros/nav2_depot/depot.yaml", 604, 307, 170587, 5947},
        {"ros/nav2_warehouse/warehouse.yaml", 1006, 1674, 1422292, 30951},
        {"ros/turtlebot3/map.yaml", 384, 384, 7939, 795},
        {"ros/aws_warehouse/map.yaml", 286, 423, 93698, 3673},
        {"ros/f1tenth_berlin/berlin.yaml", 600, 600, 107954, 252046},
        {"ros/ros1_testmap2/testmap2.yaml", 12, 12, 88, 56},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        g_autoptr(experiment) parsed =
            parse_experiment(with_entry("map: '%s', " ANY_QUERY, data_path(maps[i].path)));
        g_autoptr(problem) loaded = load_problem(parsed, 0);
        int counts[256] = {0};
        cr_assert(loaded->terrain.width == maps[i].width &&
                  loaded->terrain.height == maps[i].height);
        for (int cell = 0; cell < maps[i].width * maps[i].height; cell++) {
            counts[loaded->terrain.letters[cell]]++;
        }
        cr_assert(counts['.'] == maps[i].free && counts['@'] == maps[i].occupied, "%s: %d, %d",
                  maps[i].path, counts['.'], counts['@']);
    }
    g_autoptr(experiment) all =
        parse_experiment(with_entry("map: '%s/*/*.yaml', " ANY_QUERY, data_path("ros")));
    for (size_t i = 0; i < all->problem_count; i++) {
        problem_destroy(load_problem(all, i));
    }
}
