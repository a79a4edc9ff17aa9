/* The command `run` on sound searches: its rows, checks, limits and files. */
#include "support/exported.h"

SCRATCH_SUITE(run);

static const char wall[] =
    "problems:\n"
    "  - map: {rows: ['.@.', '.@.', '...']}\n"
    "    name: wall\n"
    "    queries: [{from: [0, 0], to: [2, 0]}, {from: [0, 0], to: [1, 0]}]\n";

static const char rooms[] = "problems:\n"
                            "  - map: {generate: rooms, width: 48, height: 48, count: 3}\n"
                            "    queries: {random: 70}\n"
                            "algorithms: [astar, dijkstra, jps, {name: astar, label: marks,\n"
                            "  heuristic: {name: landmarks, placement: random}}]\n"
                            "repetitions: 2\n";

static void write_wall(const char *more) {
    write_text("e.yaml", kept(g_strconcat(wall, more, "\n", NULL)));
}

Test(run, rows_come_in_a_fixed_order_with_the_referees_verdict) {
    write_wall("algorithms: [jps, astar]\nrepetitions: 2");
    assert_contains(shell_ok("gridbench run e.yaml"), "jps");
    assert_text(exported("e.h5", "query,algorithm,repetition,status,check,cost,steps,bucket"),
                "0,jps,0,solved,ok,6,6,1\n0,jps,1,solved,ok,6,6,1\n"
                "0,astar,0,solved,ok,6,6,1\n0,astar,1,solved,ok,6,6,1\n"
                "1,jps,0,blocked_endpoint,ok,,,\n1,jps,1,blocked_endpoint,ok,,,\n"
                "1,astar,0,blocked_endpoint,ok,,,\n1,astar,1,blocked_endpoint,ok,,,\n");
    assert_text(shell_ok("ls"), "e.h5\ne.yaml\n");
}

Test(run, many_repetitions_each_have_one_row) {
    write_wall("algorithms: [astar, dijkstra]\nrepetitions: 257");
    shell_ok("gridbench run e.yaml");
    assert_text(shell_ok("gridbench export e.h5 | grep -c ,solved,ok,"), "514\n");
}

Test(run, more_algorithms_than_processes_all_run) {
    write_wall(
        shell_ok("echo \"algorithms: [{name: wastar, weight: [$(seq -s, 1.001 0.001 1.21)]}]\""));
    shell_ok("gridbench run e.yaml");
    assert_text(shell_ok("gridbench export e.h5 | grep -c ,solved,ok,"), "210\n");
}

Test(run, rows_do_not_depend_on_the_number_of_workers) {
    write_text("e.yaml", rooms);
    shell_ok("gridbench run e.yaml -o one.h5 && gridbench run e.yaml -j 5 -o five.h5");
    cr_assert_str_eq(exported_without_times("one.h5"), exported_without_times("five.h5"));
    const char *columns = "problem,algorithm,prepare_bytes,bound";
    assert_text(exported("five.h5 --table preparations", columns),
                exported("one.h5 --table preparations", columns));
    assert_text(shell_ok("gridbench export five.h5 | grep -c ,solved,ok,"), "1680\n");
}

Test(run, shards_are_even_and_merge_into_the_whole) {
    write_text("e.yaml", rooms);
    shell_ok(
        "gridbench run e.yaml && for i in 0 1 2 3; do gridbench run e.yaml --shard $i/4; done");
    assert_text(shell_ok("for f in e.?-of-4.h5; do gridbench export $f | grep -c ,solved,; done"),
                "424\n424\n416\n416\n");
    shell_ok("gridbench merge e.?-of-4.h5 -o merged.h5");
    cr_assert_str_eq(exported_without_times("e.h5"), exported_without_times("merged.h5"));
}

Test(run, a_shard_with_no_queries_still_merges) {
    write_wall("algorithms: [astar]");
    shell_ok("for i in 0 1 2; do gridbench run e.yaml --shard $i/3 || exit; done");
    shell_ok("gridbench merge e.?-of-3.h5 -o merged.h5");
    assert_text(exported("merged.h5", "status"), "solved\nblocked_endpoint\n");
}

Test(run, limits_are_results_and_not_errors) {
    write_wall("algorithms: [astar]\nlimits: {expansions: 3}");
    shell_ok("gridbench run e.yaml");
    assert_contains(exported("e.h5", "status,check,expanded"), "expansion_limit,unchecked,3\n");

    /* Classic IDA* cannot finish this in any time. */
    write_text("slow.yaml", "problems:\n"
                            "  - map: {generate: rooms, width: 200, height: 200}\n"
                            "    queries: {random: 3}\n"
                            "algorithms: [{name: idastar, table: 0, heuristic: zero, label: a}]\n"
                            "limits: {time: 30ms}\n");
    output run = shell("gridbench run slow.yaml");
    cr_assert_eq(run.exit_code, 0);
    assert_text(exported("slow.h5", "status"), "time_limit\ntime_limit\ntime_limit\n");
    cr_assert_null(strstr(run.err, "killed"), "it stops when asked");
}

Test(run, an_inadmissible_heuristic_gets_one_warning) {
    write_wall("algorithms: [astar, {name: astar, heuristic: manhattan, label: bold}]\n"
               "movement: {corner_cutting: [never, always]}");
    assert_text(shell_ok("gridbench run e.yaml 2>&1 | grep -o \"warning: '.*admissible\""),
                "warning: 'bold': manhattan does not promise to be admissible\n");
}

static void assert_refused(const char *command, const char *cause) {
    const char *before = shell_ok("md5sum *");
    output run = shell("%s", command);
    cr_assert_eq(run.exit_code, 2, "%s: %s", command, run.err);
    assert_contains(run.err, cause);
    cr_assert_str_eq(strchr(run.err, '\n'), "\n", "one message: %s", run.err);
    assert_text(shell_ok("md5sum *"), before);
}

Test(run, a_fault_in_the_last_problem_stops_it_before_any_output) {
    const char *algorithms = "algorithms: [{name: astar, heuristic: manhattan}, jps]";
    write_wall(kept(g_strconcat("  - {map: cut.map, queries: {random: 1}}\n", algorithms, NULL)));
    write_text("cut.map", "type octile\nheight 3\nwidth 2\nmap\n..\n");
    assert_refused("gridbench run e.yaml", "cut.map:");

    write_wall(kept(g_strconcat("  - {map: {rows: ['.S']}, name: swamp, queries: {random: 1}}\n",
                                algorithms, "\nterrain: {S: 3}", NULL)));
    assert_refused("gridbench run e.yaml", "e.yaml:6:51: 'jps' cannot run on swamp");
}

Test(run, bad_flags_are_refused) {
    write_wall("algorithms: [astar]");
    assert_refused("gridbench run e.yaml -j 0", "-j takes");
    assert_refused("gridbench run e.yaml -j two", "-j takes");
    assert_refused("gridbench run e.yaml --shard 4/4", "--shard takes");
    assert_refused("gridbench run e.yaml --shard 1", "--shard takes");
    assert_refused("gridbench run e.yaml -a jps", "go with .scen files");
    assert_refused("gridbench run e.yaml e.yaml", "one experiment file");
    assert_refused("gridbench run e.yaml -o nowhere/e.h5", "nowhere/e.h5");
    assert_refused("gridbench run e.yaml -o e.yaml --force", "this is an input");
    assert_refused("gridbench run e.yaml -o . --force", "not a regular file");
}

Test(run, results_are_replaced_only_with_force) {
    write_wall("algorithms: [astar]");
    shell_ok("gridbench run e.yaml");
    write_wall("algorithms: [jps]");
    assert_refused("gridbench run e.yaml", "--force");
    assert_refused("gridbench run e.yaml --resume", "has changed");
    shell_ok("gridbench run e.yaml --force");
    assert_text(exported("e.h5", "algorithm"), "jps\njps\n");
}

Test(run, a_dry_run_counts_the_rows_and_writes_nothing) {
    write_text("e.yaml", rooms);
    assert_contains(shell_ok("gridbench run e.yaml --dry-run"), "rows:        1680\n");
    assert_text(shell_ok("ls"), "e.yaml\n");
}

Test(run, a_scenario_with_wrong_lengths_is_blamed_once) {
    write_text("m.map", "type octile\nheight 1\nwidth 5\nmap\n.....\n");
    write_text("m.scen", "version 1\n0\tm.map\t5\t1\t0\t0\t4\t0\t3.00\n"
                         "0\tm.map\t5\t1\t0\t0\t2\t0\t2.00\n0\tm.map\t5\t1\t0\t0\t1\t0\t7.00\n");
    output run = shell("gridbench run m.scen -a astar -a jps -o m.h5");
    cr_assert_eq(run.exit_code, 0);
    assert_contains(run.err, "m.scen: 2 of 3 published lengths");
    assert_contains(exported("m.h5", "check,optimal_cost,published_cost"), "ok,4,3.00\n");
}

Test(run, the_file_records_options_that_were_left_at_their_defaults) {
    write_wall("algorithms: [dijkstra]");
    shell_ok("gridbench run e.yaml");
    assert_contains(exported("e.h5 --table algorithm_settings", "name,value"), "tie_break,fifo\n");
}

Test(run, smoothing_is_judged_and_recorded) {
    write_text("e.yaml", "problems:\n"
                         "  - map: {rows: ['.....', '.....', '.....', '.....']}\n"
                         "    queries: [{from: [0, 0], to: [4, 3]}]\n"
                         "algorithms: [astar]\nsmoothing: true\n");
    shell_ok("gridbench run e.yaml");
    assert_text(exported("e.h5 --table smoothings", "waypoints,check,length_after"), "2,ok,5\n");
}

Test(run, a_terminal_gets_a_progress_bar_and_a_pipe_does_not) {
    write_text("e.yaml", rooms);
    assert_contains(shell_ok("script -qec 'gridbench run e.yaml' /dev/null </dev/null"),
                    "100%  210/210 queries");
    cr_assert_null(strchr(shell("gridbench run e.yaml --force").err, '\r'));
}

Test(run, a_blocked_end_is_told_from_a_missing_path) {
    write_text("e.yaml", "problems:\n"
                         "  - map: {rows: ['..@..']}\n"
                         "    robot: {radius: 1}\n"
                         "    queries: [{from: [0, 0], to: [4, 0]}, {from: [1, 0], to: [0, 0]}]\n"
                         "algorithms: [astar]\n");
    const char *summary = shell_ok("gridbench run e.yaml");
    assert_contains(summary, "2 queries have no path");
    assert_contains(summary, "In 1 query, the start or the goal is on an obstacle");
    assert_contains(shell_ok("gridbench solve e.yaml --query 1"), "the robot's radius");
    cr_assert_null(strstr(shell_ok("gridbench solve e.yaml --query 0"), "the robot's radius"));
}

Test(run, a_verdict_says_which_statistic_it_is_about) {
    write_text("e.yaml", "problems: [{map: {rows: ['...']}, queries: corners}]\n"
                         "algorithms: [astar]\n"
                         "claims: [{metric: steps, algorithm: astar, below: 9, statistic: max},\n"
                         "         {metric: steps, algorithm: astar, below: 9}]\n");
    const char *verdicts = shell_ok("gridbench run e.yaml --strict");
    assert_contains(verdicts, "max 2");
    assert_contains(verdicts, "a claim is about the mean");
}
