#include "report/solve_command.h"
#include "support/exported.h"

#include <jansson.h>

SCRATCH_SUITE(solve);

#define WALL "'{rows: [\".@.\", \".@.\", \"...\"]}' --from 0,0 --to 2,0"

/* The value of a Python expression, in which `all` is the command's JSON and `one` its first
 * result. */
static const char *answer(const char *command, const char *expression) {
    need_python();
    write_text("ask.py", kept(g_strdup_printf("import json, sys\nall = json.load(sys.stdin)\n"
                                              "one = all['results'][0]\nprint(%s, end='')\n",
                                              expression)));
    return shell_ok("%s --format json | python3 -S ask.py", command);
}

Test(solve, gives_the_path_from_a_map_file) {
    write_text("a.map", "type octile\nheight 3\nwidth 3\nmap\n.@.\n.@.\n...\n");
    const char *command = "gridbench solve a.map --from 0,0 --to 2,0 -a dijkstra -a jps";
    assert_text(
        answer(command, "one['path'], all['optimal_cost'], [r['check'] for r in all['results']]"),
        "[[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1], [2, 0]] 6.0 ['ok', 'ok']");
    assert_contains(shell_ok("%s", command), "corners: 0,0 0,2 2,2 2,0\n");
}

Test(solve, flags_change_the_rules) {
    assert_text(answer("gridbench solve " WALL
                       " --movement '{corner_cutting: always, diagonal_cost: 1.5}'",
                       "one['cost']"),
                "5.0");
    assert_text(answer("gridbench solve " WALL
                       " --terrain '{\"@\": 3}' --movement '{connectivity: 4}'",
                       "one['cost']"),
                "4.0");
    assert_text(answer("gridbench solve '{rows: [\".S\"]}' --from 0,0 --to 1,0 --terrain '{S: 3}' "
                       "--cost-model mean",
                       "one['cost']"),
                "2.0");
}

Test(solve, no_path_and_a_limit_are_results) {
    assert_text(answer("gridbench solve '{rows: [\".@.\"]}' --from 0,0 --to 2,0",
                       "one['status'], one['check'], one['cost'], one['path']"),
                "no_path ok None []");
    assert_text(answer("gridbench solve " WALL " --limits '{expansions: 2}'",
                       "one['status'], one['expanded']"),
                "expansion_limit 2");
}

Test(solve, a_wrong_or_crashing_search_is_a_finding_and_the_others_still_answer) {
    const char *cases[][2] = {
        {"through_wall", "invalid_path"}, {"crash", "crashed"}, {"exit_0", "crashed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output ran =
            shell("gridbench solve " WALL " --plugin '%s' -a '{name: faulty, fault: %s}' -a jps",
                  source_path("tests/run/plugins/faulty.c"), cases[i][0]);
        cr_assert_eq(ran.exit_code, 1, "%s", ran.err);
        assert_contains(ran.out, cases[i][1]);
        assert_contains(ran.out, "jps\n  corners: 0,0 0,2 2,2 2,0");
    }
}

Test(solve, the_printed_command_repeats_a_row_of_a_run) {
    write_text(
        "e.yaml",
        "seed: 5\nmovement: {connectivity: [8, 4]}\n"
        "problems: [{map: {generate: random, width: 40, height: 40, density: 0.25, count: 2},"
        " queries: {random: 3}}]\n"
        "algorithms: [dijkstra, {name: astar, label: \"it's $HOME\","
        " heuristic: {name: landmarks, count: 2, placement: random}}]\n");
    shell_ok("gridbench run e.yaml -o r.h5");
    g_auto(GStrv) rows = g_strsplit(
        exported("r.h5", "problem,variant,query,algorithm,start_x,goal_y,expanded"), "\n", -1);
    const char *key = "random-1,connectivity=4,2,it's $HOME,";
    const char *expected = "no such row";
    for (char **row = rows; *row; row++) {
        expected = g_str_has_prefix(*row, key) ? *row + strlen(key) : expected;
    }
    const char *files[] = {"e.yaml", "r.h5"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        solve_reference row = {files[i], "random-1", "connectivity=4", 2, .label = "it's $HOME"};
        assert_text(answer(kept(solve_command(&row)),
                           "all['start'][0], all['goal'][1], one['expanded'], sep=','"),
                    expected);
    }
}

Test(solve, a_dynamic_query_sees_its_patches) {
    write_text("d.patch", "type patch\npatches 1\npatch 0\nheight 2\nwidth 1\nmap\n@\n@\n");
    write_text("d.scen", "version 2\nheight 3\nwidth 3\ncost 1 octile\npatch d.patch\ncommands\n"
                         "Q 0 0 0 2 0 2\nP 0 0 1 0\nQ 0 0 0 2 0 6\n");
    const char *costs = "one['cost'], one['check']";
    assert_text(answer("gridbench solve d.scen --query 0 -a dstar_lite", costs), "2.0 ok");
    assert_text(answer("gridbench solve d.scen --query 1 -a dstar_lite", costs), "6.0 ok");
}

/* Cell 0,0 is the top left, and its centre lies 0.25 m right of and 0.75 m above the origin. */
Test(solve, points_and_lengths_can_be_in_metres) {
    write_text("floor.pgm", "P2\n4 2\n255\n254 254 254 254\n254 254 254 254\n");
    write_text("floor.yaml", "image: floor.pgm\nresolution: 0.5\norigin: [-1, 10, 0]\nnegate: 0\n"
                             "occupied_thresh: 0.65\nfree_thresh: 0.196\n");
    const char *command = "gridbench solve floor.yaml --metres --from -0.9,10.9 --to 0.6,10.6";
    assert_text(answer(command, "all['start'], all['goal'], one['length_m'], one['path_m'][0]"),
                "[0, 0] [3, 0] 1.5 [-0.75, 10.75]");
    assert_contains(shell_ok("%s", command), "corners: -0.750,10.750 0.750,10.750");
}

Test(solve, smoothing_gives_waypoints_and_draws_the_curve) {
    const char *command = "gridbench solve '{generate: open, width: 5, height: 4}' --from 0,0 --to "
                          "4,3 --smoothing true";
    assert_text(answer(command, "one['smoothing']['waypoints'], one['smoothing']['length_after']"),
                "[[0, 0], [4, 3]] 5.0");
    assert_contains(shell_ok("%s --draw p.svg --keep-script", command), "waypoints: 0,0 4,3\n");
    assert_contains(read_text("p-data.csv"), "1,4,3,curve\n");
}

Test(solve, draws_in_the_terminal) {
    assert_contains(
        shell_ok("gridbench solve '{rows: [\"....@\", \".....\"]}' --from 1,0 --to 3,0 --draw -"),
        "+S*G#\n++++.\n");
}

Test(solve, a_picture_has_a_panel_for_each_algorithm) {
    const char *svg =
        shell_ok("gridbench solve " WALL " -a dijkstra -a '{name: jps, label: \"a<b\"}' "
                 "--draw p.svg > /dev/null && cat p.svg");
    assert_contains(svg, ">6 expanded, cost 6.00<");
    assert_contains(svg, ">a&lt;b<");
    assert_contains(strstr(svg, "<image") + 1, "<image");
}

Test(solve, a_journey_is_walked_and_drawn) {
    const char *command = "gridbench solve '{rows: [\"...@.\", \".....\"]}' --from 0,0 --to 4,0 "
                          "--set 'journey: {known: none, sensor_range: 1}'";
    assert_text(answer(command, "one['journey']['arrived'], one['journey']['replans']"), "True 1");
    assert_contains(shell_ok("%s --draw p.svg --keep-script && cat p-data.csv", command),
                    "1,2,0,replan\n");
}

Test(solve, the_trace_tells_each_step_in_order) {
    shell_ok("gridbench solve '{rows: [\"...@\"]}' --from 0,0 --to 2,0 --trace t.trace.json");
    json_t *trace = json_load_file("t.trace.json", 0, NULL);
    assert_text(json_string_value(json_object_get(trace, "version")), "1.4.0");
    const json_t *events = json_object_get(trace, "events");
    g_autoptr(GString) told = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *type = "";
        const char *id = "";
        const char *parent = "-";
        json_unpack(json_array_get(events, i), "{ss ss s?s}", "type", &type, "id", &id, "pId",
                    &parent);
        g_string_append_printf(told, "%s %s %s; ", type, id, parent);
    }
    json_decref(trace);
    assert_text(told->str,
                "obstacle 3,0 -; source 0,0 -; destination 2,0 -; generate 0,0 -; "
                "expanding 0,0 -; generate 1,0 0,0; expanding 1,0 0,0; generate 2,0 1,0; "
                "solution 0,0 -; solution 1,0 0,0; solution 2,0 1,0; ");
}

Test(solve, no_step_of_a_search_from_the_goal_gives_the_start_a_parent) {
    output run = shell("gridbench solve '{rows: [...]}' --from 0,0 --to 2,0 -a dstar_lite "
                       "--trace t.json && grep '\"id\":\"0,0\"' t.json");
    assert_contains(run.out, "solution");
    cr_assert_null(strstr(run.out, "pId"), "%s", run.out);
    assert_contains(read_text("t.json"), "\"pId\":\"b1,0\"");
    assert_contains(run.err, ".trace. in its name");
}

Test(solve, pictures_and_traces_tell_the_two_frontiers_apart) {
    const char *drawn = shell_ok("gridbench solve '{rows: [\".........\"]}' --from 6,0 --to 2,0 "
                                 "-a '{name: mm, heuristic: zero}' --draw - --trace t.json");
    assert_contains(drawn, "\n+xG***So+\n");
    assert_contains(drawn, "x expanded from the goal");
    assert_contains(shell_ok("grep '\"id\":\"b3,0\"' t.json"), "\"side\":\"backward\"");
    assert_contains(shell_ok("grep '\"id\":\"b3,0\"' t.json"), "\"pId\":\"b2,0\"");
}

Test(solve, bad_usage_names_its_cause) {
    write_text("e.yaml",
               "problems: [{map: {rows: ['...']}, queries: corners}]\nalgorithms: [astar]\n");
    const char *cases[][2] = {{"e.yaml --from 0,0", "both ends"},
                              {"e.yaml --from 0,0 --to 3,0", "off the map"},
                              {"e.yaml --from 0,0 --to 1.5,0", "--metres"},
                              {"e.yaml --from 0 --to 1,0", "X,Y"},
                              {"e.yaml --query 1", "no query 1"},
                              {"e.yaml --label astra", "astar"},
                              {"e.yaml --seed 2", "its own"},
                              {"e.yaml --metres", "resolution"},
                              {"e.yaml -a astar -a jps --trace t.json", "one search"},
                              {"e.yaml --draw p.gif", ".png"},
                              {"missing.map --from 0,0 --to 1,1", "missing.map"},
                              {WALL " -a jps_plus --movement '{connectivity: 4}'", "jps_plus"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output ran = shell("gridbench solve %s", cases[i][0]);
        cr_assert_eq(ran.exit_code, 2, "%s", cases[i][0]);
        assert_contains(ran.err, cases[i][1]);
        cr_assert_str_empty(ran.out);
    }
}

Test(solve, a_weight_that_does_not_fit_is_refused_by_its_search_and_options) {
    output refused = shell("gridbench solve '{generate: open, width: 300, height: 300}' --from 0,0 "
                           "--to 9,9 -a '{name: arastar, weight: 1000000, step: 0.000001}'");
    cr_assert_eq(refused.exit_code, 2);
    assert_contains(refused.err, "arastar with weight 1000000 and step 0.000001");
}
