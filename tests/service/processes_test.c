/* Which process answers what, and what is counted of it. */
#include "support/exported.h"

#include <stdlib.h>

SCRATCH_SUITE(processes);

static output run_stateful(const char *problems, const char *options, const char *more) {
    shell_ok("cp %s .", source_path("tests/service/stateful.c"));
    write_text("e.yaml", kept(g_strdup_printf("plugins: [stateful.c]\nproblems: [%s]\n"
                                              "algorithms: [{name: stateful, %s}]\n%s\n",
                                              problems, options, more)));
    output run = shell("gridbench run e.yaml --force");
    write_text("said", kept(g_strconcat(run.out, run.err, NULL)));
    return run;
}

static long count_processes(void) {
    return strtol(shell_ok("grep '^prepared in' said | sort -u | wc -l"), NULL, 10);
}

static long count_known_process_bytes(void) {
    write_text("bytes", exported("e.h5 --table preparations", "process_bytes"));
    return strtol(shell("grep -c . bytes").out, NULL, 10);
}

static const char one_map[] = "{map: {rows: ['....']}, queries: [{from: [0, 0], to: [3, 0]}]}";
static const char many_maps[] = "{map: {generate: open, width: 4, height: 4, count: 501}, "
                                "queries: [{from: [0, 0], to: [3, 3]}]}";

Test(processes, each_repetition_has_a_process_of_its_own) {
    run_stateful(one_map, "habit: tell", "repetitions: 5");
    cr_assert_eq(count_processes(), 5);
}

Test(processes, a_long_preparation_is_not_paid_for_again) {
    run_stateful(one_map, "create_ms: 300", "repetitions: 5");
    cr_assert_eq(count_processes(), 1);
}

Test(processes, one_serves_many_small_maps_and_knows_the_memory_of_only_the_first) {
    cr_assert_eq(run_stateful(many_maps, "habit: tell", "").exit_code, 0);
    cr_assert_eq(count_processes(), 1);
    cr_assert_eq(count_known_process_bytes(), 1);
    assert_text(shell_ok("gridbench export e.h5 | grep -c ,solved,ok,"), "501\n");
}

Test(processes, an_experiment_that_gates_their_memory_gets_it_for_every_map) {
    output run = run_stateful(many_maps, "habit: tell", "thresholds: {process_bytes: 10%}");
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    cr_assert_eq(count_known_process_bytes(), 501);
}

Test(processes, a_crash_among_many_maps_costs_one_row) {
    const char *crash = "{map: {rows: ['...']}, queries: [{from: [1, 0], to: [2, 0]}]}";
    run_stateful(kept(g_strjoin(", ", many_maps, crash, one_map, NULL)), "habit: crash", "");
    write_text("statuses", exported("e.h5", "status"));
    assert_text(shell_ok("uniq -c statuses | xargs"), "501 solved 1 crashed 1 solved\n");
}

Test(processes, a_second_heuristic_is_timed_and_doubted_like_the_first) {
    output run = run_stateful(one_map, "second: sleepy", "");
    cr_assert_geq(strtol(exported("e.h5", "total_time_ns"), NULL, 10), 20000000);
    cr_assert_geq(strtol(exported("e.h5 --table preparations", "goal_prepare_ns"), NULL, 10),
                  20000000);
    assert_contains(run.err, "sleepy does not promise to be admissible");
}

Test(processes, a_crash_in_the_probe_for_counters_is_reported) {
    write_text("once.sh", "read -r prepare; echo '{}'\n"
                          "while read -r query; do\n"
                          "  [ -e crashed ] || { touch crashed; exit 3; }\n"
                          "  echo '{\"path\": [[0, 0], [1, 0]]}'\n"
                          "done\n");
    write_text("e.yaml",
               "problems: [{map: {rows: ['..']}, queries: [{from: [0, 0], to: [1, 0]}]}]\n"
               "programs: [{name: once, command: [sh, once.sh]}]\n"
               "algorithms: [once]\n");
    output run = shell("gridbench run e.yaml");
    cr_assert_eq(run.exit_code, 1, "%s", run.err);
    assert_contains(run.err, "once crashed on query 0");
    assert_text(exported("e.h5", "status"), "solved\n");
}

Test(processes, every_small_map_has_its_memory_though_later_repetitions_share_theirs) {
    write_text("e.yaml", "problems: [{map: {generate: rooms, width: 30, height: 30, count: 4}, "
                         "queries: {random: 2}}]\nalgorithms: [astar]\nrepetitions: 3\n");
    shell_ok("gridbench run e.yaml");
    cr_assert_eq(count_known_process_bytes(), 4);
    write_text("counts", exported("e.h5", "problem,query,cost,expanded"));
    assert_text(shell_ok("uniq -c counts | awk '{ print $1 }' | xargs"), "3 3 3 3 3 3 3 3\n");
}
