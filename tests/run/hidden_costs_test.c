/* Memory, time and processes that a search does not own up to. */
#include "support/exported.h"

SCRATCH_SUITE(hidden_costs);

static void write_experiment(const char *algorithms, const char *more) {
    shell_ok("cp %s .", source_path("tests/run/plugins/costly.c"));
    write_text("e.yaml", kept(g_strdup_printf("plugins: [costly.c]\n"
                                              "problems:\n"
                                              "  - map: {generate: open, width: 100, height: 100}\n"
                                              "    queries: [{from: [0, 0], to: [0, 0]}]\n"
                                              "algorithms: [%s]\n%s\n",
                                              algorithms, more)));
}

static void run(const char *algorithms) {
    write_experiment(algorithms, "");
    shell_ok("gridbench run e.yaml --force");
}

static int64_t prepared(const char *column) {
    return g_ascii_strtoll(exported("e.h5 --table preparations", column), NULL, 10);
}

Test(hidden_costs, memory_from_malloc_is_in_process_bytes_and_leaves_prepare_bytes_unknown) {
    static const int64_t sizes[] = {900, 300 << 10};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        run(kept(g_strdup_printf("{name: costly, kib: %d}", (int)sizes[i])));
        cr_assert_geq(prepared("process_bytes"), sizes[i] * 1024 * 3 / 4);
        cr_assert_leq(prepared("process_bytes"), sizes[i] * 1024 + (3 << 20));
        assert_text(exported("e.h5 --table preparations", "prepare_bytes,allocated_bytes"), ",\n");
    }
    run("costly");
    cr_assert_lt(prepared("process_bytes"), 500 << 10);
    assert_text(exported("e.h5 --table preparations", "prepare_bytes"), "0\n");
}

Test(hidden_costs, process_bytes_is_the_peak) {
    run("{name: costly, kib: 20000, habit: frees, label: a}");
    cr_assert_geq(prepared("process_bytes"), 19000 << 10);
}

Test(hidden_costs, a_claim_of_little_memory_does_not_hold_for_malloc) {
    write_experiment("{name: costly, kib: 900, label: big}",
                     "claims:\n"
                     "  - {text: a, algorithm: big, metric: prepare_bytes, below: 1kB}\n"
                     "  - {text: b, algorithm: big, metric: process_bytes, below: 1kB}");
    output ran = shell("gridbench run e.yaml");
    cr_assert_eq(ran.exit_code, 0, "%s", ran.err);
    assert_contains(ran.out, "0 hold");
}

/* Four landmarks have at least a byte each for every cell, and A* has as much for its nodes. */
Test(hidden_costs, the_heuristic_has_its_own_part_of_the_prepared_bytes) {
    run("{name: astar, heuristic: {name: landmarks, count: 4}}");
    int64_t with_tables = prepared("heuristic_bytes");
    int64_t of_search = prepared("prepare_bytes") - with_tables;
    cr_assert_geq(with_tables, 40000);
    run("astar");
    cr_assert_lt(prepared("heuristic_bytes"), 1000);
    cr_assert_geq(of_search, 10000);
    cr_assert_geq(prepared("prepare_bytes"), 10000);
}

Test(hidden_costs, total_time_has_the_work_for_the_goal) {
    run("{name: astar, heuristic: perfect}");
    int64_t time_ns = g_ascii_strtoll(exported("e.h5", "time_ns"), NULL, 10);
    cr_assert_gt(prepared("goal_prepare_ns"), 0);
    cr_assert_eq(g_ascii_strtoll(exported("e.h5", "total_time_ns"), NULL, 10),
                 time_ns + prepared("goal_prepare_ns"));
}

Test(hidden_costs, the_benchmark_export_has_the_total_time_where_there_is_work_for_goals) {
    const char *count =
        "gridbench export e.h5 --format github-action-benchmark | grep -c 'total time'";
    run("{name: astar, heuristic: perfect}");
    assert_text(shell("%s", count).out, "1\n");
    run("astar");
    assert_text(shell("%s", count).out, "0\n");
}

Test(hidden_costs, a_heuristic_that_only_passes_the_goal_on_has_no_work_for_it) {
    run("{name: astar, heuristic: {name: scaled, by: 0.5}, label: half}");
    cr_assert_eq(prepared("goal_prepare_ns"), 0);
}

Test(hidden_costs, a_busy_thread_on_the_same_core_disturbs_and_a_sleep_does_not) {
    run("{name: costly, habit: rival}, {name: costly, habit: sleeps}");
    assert_text(exported("e.h5", "disturbed"), "1\n0\n");
}

static void assert_no_daemon_is_left(void) {
    shell_ok(
        "test -s daemons && for i in $(seq 500); do\n"
        "  grep -qs '^State:.[^Z]' $(sed 's|.*|/proc/&/status|' daemons) || exit 0; sleep 0.02\n"
        "done; exit 1");
    shell_ok("rm daemons");
}

Test(hidden_costs, a_process_that_a_plugin_starts_ends_with_the_command) {
    run("{name: costly, habit: daemon}");
    assert_no_daemon_is_left();
    shell_ok("gridbench solve e.yaml");
    assert_no_daemon_is_left();
    shell_ok("DAEMON_ON_LOAD=1 gridbench run e.yaml --dry-run");
    assert_no_daemon_is_left();

    write_experiment("{name: costly, habit: daemon}, {name: costly, habit: sleeps}",
                     "repetitions: 50");
    shell("gridbench run e.yaml --force & until [[ -s daemons ]]; do kill -0 $! || exit; sleep "
          "0.02; done\n"
          "kill -KILL $!; wait");
    assert_no_daemon_is_left();
}

/* Together they would hold 500 MiB. A search that is prepared anew gives the same rows. */
Test(hidden_costs, variants_that_are_quickly_prepared_do_not_all_stay_in_memory) {
    write_text("e.yaml",
               kept(g_strdup_printf(
                   "problems: [{map: {generate: open, width: 1024, height: 1024}, queries: [{from: "
                   "[0, 0], to: [9, 0]}]}]\n"
                   "algorithms: [{name: wastar, weight: [%s]}]\nrepetitions: 2\nverify: path\n",
                   g_strchomp((char *)shell_ok("seq -s, 1.01 0.01 1.5")))));
    const char *most = shell_ok(
        "gridbench run e.yaml >/dev/null & run=$!; most=0\n"
        "family() { for id in $(cat /proc/$1/task/$1/children); do echo $id; family $id; done; }\n"
        "while kill -0 $run; do count=$(family $run | wc -l); most=$((count > most ? count : "
        "most)); done 2>/dev/null\n"
        "wait $run && echo $most");
    cr_assert_lt(g_ascii_strtoll(most, NULL, 10), 80, "each has two processes: %s", most);
    assert_text(shell_ok("gridbench export e.h5 | grep -c ,solved,ok,"), "100\n");
}
