/* Any-angle paths through the commands. */
#include "support/exported.h"

#include <math.h>

SCRATCH_SUITE(waypoints);

#define RULE "movement: {any_angle: true}"

/* From (0, 0) to (4, 0), under the obstacle from (1, 0) to (3, 1): 2 + 2 sqrt2 at best. */
static void write_experiment(const char *rest) {
    write_text("e.yaml", kept(g_strconcat(RULE "\nproblems: [{name: p, map: {rows: "
                                               "['.@@..', '.....', '.....']}, "
                                               "queries: [{from: [0, 0], to: [4, 0]}]}]\n",
                                          rest, "\n", NULL)));
}

static output run_experiment(const char *rest) {
    write_experiment(rest);
    return shell("gridbench run e.yaml -o e.h5 --force");
}

Test(waypoints, turns_and_lines_of_sight_are_metrics) {
    cr_assert_eq(run_experiment("algorithms: [anya, smoothed_astar]").exit_code, 0);
    assert_text(exported("e.h5", "algorithm,check,steps,turns,turning,los_checks"),
                "anya,ok,3,2,90,\nsmoothed_astar,ok,3,2,90,3\n");
    assert_contains(shell_ok("gridbench table e.h5 --columns turns,turning"), "Turning");
}

Test(waypoints, a_plugin_returns_real_waypoints) {
    output run = run_experiment(kept(g_strdup_printf(
        "plugins: ['%s']\nalgorithms: [{name: detour, x: [2, 1.5], y: 2.5, label: 'via {x}'}, "
        "{name: detour, x: 2}]",
        source_path("tests/waypoints/detour.c"))));
    cr_assert_eq(run.exit_code, 1, "%s", run.err);
    assert_contains(run.err, "enters the blocked cell 1,0");
    assert_text(exported("e.h5", "check"), "ok\nok\ninvalid_path\n");
    cr_expect_float_eq(strtod(exported("e.h5", "cost"), NULL), 2 * hypot(2, 2.5), 1e-9);
    assert_contains(shell("gridbench solve e.yaml").out, "corners: 0,0 1.5,2.5 4,0\n");
    assert_contains(shell("gridbench solve e.yaml --format json").out,
                    "\"path\": [[0, 0], [1.5, 2.5], [4, 0]]");
}

Test(waypoints, a_program_is_told_the_rule_and_held_to_its_bound) {
    write_text("p.sh", "read -r line; case $line in *'\"any_angle\": true'*) echo '{}';; esac\n"
                       "while read -r line; do echo '{\"path\": [[0,0], [2,2.5], [4,0]]}'; done\n");
    run_experiment("programs: [{name: any, command: sh p.sh}, {name: best, command: sh p.sh, "
                   "bound: 1}]\nalgorithms: [any, best]");
    assert_text(exported("e.h5", "check,turns"), "ok,1\nbound_exceeded,1\n");
}

Test(waypoints, a_gppc_entry_runs_on_its_own_track_only) {
    shell_ok("cp -r '%s' kit && touch kit/main.cpp && sed -i s/int16_t/double/ kit/Entry.h && "
             "sed -i '/^bool GetPath/,/^}/d' kit/Entry.cpp && echo 'bool GetPath(void *, xyLoc s, "
             "xyLoc g, std::vector<xyLoc> &p) { p = {s, {2, 2.5}, g}; return true; }' "
             ">>kit/Entry.cpp",
             source_path("tests/plugins/kit"));
    output run = run_experiment("programs: [{name: entry, gppc: kit}]\nalgorithms: [entry]");
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    assert_text(exported("e.h5", "check,steps"), "ok,2\n");
    output cells = shell("sed -i 1d e.yaml && gridbench run e.yaml -o e.h5 --force");
    cr_assert_eq(cells.exit_code, 2);
    assert_contains(cells.err, "entry is for paths at any angle");
}

Test(waypoints, pictures_and_traces_show_segments_between_corners) {
    write_experiment("algorithms: [theta]");
    assert_contains(shell_ok("gridbench solve e.yaml --draw - --trace t.json"), "\nS##*G\n");
    assert_contains(read_text("t.json"), "{\"type\":\"solution\",\"id\":\"3,1\",\"x\":3,\"y\":1,");
    assert_contains(read_text("t.json"), "\"pivot\":{\"x\":\"${{ $.x }}\"");
    shell_ok("gridbench solve e.yaml --draw t.svg");
}

/* The map's bottom-left corner is at (10, 20), and it is 1.5 m high. */
Test(waypoints, metres_are_those_of_the_corners) {
    write_text("m.pgm", "P2 5 3 255\n255 0 0 255 255\n255 255 255 255 255\n255 255 255 255 255\n");
    write_text("m.yaml", "{image: m.pgm, resolution: 0.5, origin: [10, 20, 0], negate: 0, "
                         "occupied_thresh: 0.65, free_thresh: 0.196}");
    const char *out = shell_ok("gridbench solve m.yaml --metres --from 10.2,21.2 --to 12.2,21.2 "
                               "--movement '{any_angle: true}' -a anya");
    assert_contains(out, "from 10.000,21.500 m (cell 0,0)");
    assert_contains(out, "corners: 10.000,21.500 10.500,21.000 11.500,21.000 12.000,21.500\n");
}

Test(waypoints, what_cannot_be_done_is_refused_before_the_run) {
    static const char *const cases[][2] = {
        {"algorithms: [jps]", "jps does not support any-angle"},
        {"algorithms: [anya]\nterrain: {'@': 2}", "weighted terrain"},
        {"algorithms: [anya]\nsmoothing: true", "smoothed_astar"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output run = run_experiment(cases[i][0]);
        cr_assert_eq(run.exit_code, 2, "%s", cases[i][0]);
        assert_contains(run.err, cases[i][1]);
    }
    write_experiment("algorithms: [astar]");
    assert_contains(shell("sed 's/name: p,/journey: {sensor: 2},/' e.yaml | gridbench run -").err,
                    "walks from cell to cell");
    assert_contains(shell("gridbench audit e.yaml").err, "any-angle");
    assert_contains(
        shell("sed -i 's/true/true, connectivity: 4/' e.yaml; gridbench run e.yaml").err,
        "'any_angle' is a rule of its own");
}

Test(waypoints, the_gate_sees_a_longer_path_and_another_rule) {
    write_text("e.yaml", RULE "\nproblems: [{map: {generate: random, width: 40, height: 40}, "
                              "queries: {random: 30}}]\nalgorithms: [{name: anya, label: ours}]\n");
    shell_ok("gridbench run e.yaml -o best.h5 && gridbench compare best.h5 best.h5 && "
             "sed -i s/anya/astar/ e.yaml && gridbench run e.yaml -o worse.h5 && "
             "sed -i 1d e.yaml && gridbench run e.yaml -o cells.h5");
    output worse = shell("gridbench compare best.h5 worse.h5");
    cr_expect_eq(worse.exit_code, 1);
    assert_contains(worse.out, "cost");
    assert_contains(shell("gridbench compare worse.h5 cells.h5").err, "movement rules");
}

/* The lengths are those of the GPPC's entry RayScan. The scenario's own are octile. */
Test(waypoints, the_optimal_searches_and_the_referee_match_the_reference_lengths) {
    output run = shell("gridbench run %s --set '" RULE "' --set 'every: 5' -a anya -a visibility "
                       "-o e.h5",
                       data_path("movingai/dao/brc202d.map.scen"));
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    cr_assert_null(strstr(run.err, "warning"), "%s", run.err);
    write_text("rows.csv", exported("e.h5", "query,cost,optimal_cost"));
    assert_text(shell_ok("awk -F, 'NR == FNR { known[NR - 1] = $1; next } { rows++ } "
                         "($2 - known[$1])^2 > 1e-10 || ($3 - known[$1])^2 > 1e-10; "
                         "END { print rows }' %s rows.csv",
                         data_path("anyangle/brc202d.lengths")),
                "1008\n");
}
