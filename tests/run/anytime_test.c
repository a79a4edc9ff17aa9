/* Solutions on the way, paths kept at a limit, and swept limits, as a user sees them. */
#include "support/exported.h"

SCRATCH_SUITE(anytime);

static output run_promising(const char *options, const char *keys, const char *results) {
    write_text(
        "e.yaml",
        kept(g_strdup_printf(
            "plugins: ['%s']\n%s\nalgorithms: [{name: promising, label: p, %s}]\n"
            "problems: [{map: {rows: ['..', '..']}, queries: [{from: [0, 0], to: [1, 0]}]}]\n",
            source_path("tests/run/plugins/promising.c"), keys, options)));
    return shell("gridbench run e.yaml -o %s --force", results);
}

static const char *solutions(void) {
    return exported("e.h5 --table solutions", "solution,check,cost,optimal_cost,bound,expanded");
}

Test(anytime, each_solution_is_stored_and_held_to_its_own_bound) {
    output ran = run_promising("bound: 3", "", "e.h5");
    cr_assert_eq(ran.exit_code, 0, "%s", ran.err);
    assert_text(solutions(), "0,ok,3,1,3,3\n1,ok,1,1,1,4\n");

    cr_assert_eq(run_promising("bound: 2.9", "", "e.h5").exit_code, 1);
    assert_text(solutions(), "0,bound_exceeded,3,1,2.9,3\n1,ok,1,1,1,4\n");
    assert_text(exported("e.h5", "status,check,cost"), "solved,bound_exceeded,1\n");
    assert_contains(shell_ok("gridbench export e.h5 --table failures"),
                    "in solution 0, the path costs 3, but the search promises at most 2.9");

    cr_assert_eq(run_promising("jumps: true", "", "e.h5").exit_code, 1);
    assert_text(solutions(), "0,invalid_path,,1,3,3\n1,ok,1,1,1,4\n");
    assert_text(exported("e.h5", "status,check"), "solved,invalid_path\n");
}

Test(anytime, a_limit_keeps_the_path_in_hand_but_not_a_late_or_faulty_one) {
    output ran = run_promising("ends: detour", "", "e.h5");
    cr_assert_eq(ran.exit_code, 0, "%s", ran.err);
    assert_text(exported("e.h5", "status,check,cost,optimal_cost,steps"),
                "expansion_limit,ok,3,1,3\n");
    assert_contains(ran.out, "with a legal path count in length");
    assert_contains(shell_ok("gridbench table e.h5 --columns excess"), "200");

    cr_assert_eq(run_promising("late_ms: 300", "limits: {time: 200ms}", "e.h5").exit_code, 0);
    assert_text(exported("e.h5", "status,check,cost"), "time_limit,ok,3\n");
    assert_text(solutions(), "0,ok,3,1,3,3\n");

    cr_assert_eq(run_promising("ends: detour, jumps: true", "", "e.h5").exit_code, 1);
    assert_text(exported("e.h5", "status,check,cost"), "expansion_limit,invalid_path,\n");
}

Test(anytime, the_gate_judges_the_path_that_was_kept) {
    run_promising("ends: detour", "", "detour.h5");
    run_promising("ends: nothing", "", "nothing.h5");
    output lost = shell("gridbench compare detour.h5 nothing.h5");
    cr_assert_eq(lost.exit_code, 1);
    assert_contains(lost.out, "it had a path in hand at the limit, and has none");

    for (int weight = 2; weight <= 5; weight += 3) {
        shell_ok(
            "gridbench run - -o %d.h5 <<END\n"
            "problems: [{map: {generate: rooms, width: 64, height: 64}, queries: {random: 20}}]\n"
            "limits: {expansions: 300}\nalgorithms: [{name: arastar, weight: %d, step: 9, label: "
            "a}]\n"
            "thresholds: {expanded: off, memory_bytes: off}\nEND",
            weight, weight);
    }
    output worse = shell("gridbench compare 2.h5 5.h5");
    cr_assert_eq(worse.exit_code, 1, "%s%s", worse.out, worse.err);
    assert_contains(worse.out, "cost");
    cr_assert_eq(shell("gridbench compare 5.h5 5.h5").exit_code, 0);
}

Test(anytime, limits_are_swept_like_the_rules_of_a_problem) {
    write_text("e.yaml", "problems: [{map: {rows: ['......']}, queries: corners}]\n"
                         "limits: {expansions: [4, 5, none], time: 2s}\nalgorithms: [astar]\n");
    shell_ok("gridbench run e.yaml -o e.h5");
    assert_text(exported("e.h5", "variant,status,expanded"),
                "limits.expansions=4,expansion_limit,4\nlimits.expansions=5,solved,5\n"
                "limits.expansions=none,solved,5\n");
    assert_contains(shell_ok("gridbench export e.h5 --table problems --format json"),
                    "\"time_limit_ns\": 2000000000, \"expansion_limit\": 4, ");
    assert_contains(shell_ok("gridbench solve e.h5 --variant limits.expansions=4"),
                    "expansion_limit");

    output plot = shell("gridbench plot e.h5 --kind anytime -o e.svg");
    cr_assert_eq(plot.exit_code, 2);
    assert_contains(plot.err, "such as arastar");
    output bad = shell("sed -i 's/none/0/' e.yaml && gridbench run e.yaml -o bad.h5");
    cr_assert_eq(bad.exit_code, 2);
    assert_contains(bad.err, "e.yaml:2:29");
}

Test(anytime, the_plot_keeps_its_time_beside_work_for_goals) {
    write_text("e.yaml", "problems: [{map: {rows: ['......']}, queries: corners}]\n"
                         "algorithms: [arastar, {name: astar, heuristic: perfect}]\n");
    shell_ok("gridbench run e.yaml && gridbench plot e.h5 --kind anytime -o e.svg");
    assert_contains(read_text("e.svg"), "Time (");
}

Test(anytime, the_plot_shows_the_path_in_hand_at_each_effort) {
    run_promising("bound: 3", "", "e.h5");
    shell_ok("gridbench plot e.h5 --kind anytime --metric expanded --keep-script -o e.svg");
    /* Nothing, a third after 3 expansions and all after 4; then an excess of 200%, and of none. */
    assert_text(
        shell_ok("tail -n +2 e-data.csv | awk -F, '{ printf \"%%d %%.0f\\n\", $1, $4 }' | uniq"),
        "1 0\n1 33\n1 100\n2 200\n2 0\n");
}

Test(anytime, the_example_plugin_reports_five_rounds_whose_work_adds_up) {
    const char *solved =
        shell_ok("gridbench solve '{rows: [.....]}' --from 0,0 --to 4,0 --plugin '%s' "
                 "-a restarting --format json",
                 source_path("scenarios/plugins/restarting.c"));
    assert_contains(solved, "\"expanded\": 20, ");
    assert_contains(solved, "\"peak_open\": 1, ");
    assert_contains(solved, "\"optimal_cost\": 4.0, \"bound\": 2.5, \"expanded\": 8, ");
}
