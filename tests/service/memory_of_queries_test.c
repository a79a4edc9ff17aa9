/* Searches whose answers depend on the queries before them. */
#include "support/exported.h"

SCRATCH_SUITE(earlier_queries);

static output run_in_corridor(const char *habit, const char *queries, int repetitions) {
    shell_ok("cp %s .", source_path("tests/service/stateful.c"));
    write_text("e.yaml", kept(g_strdup_printf("plugins: [stateful.c]\n"
                                              "problems:\n"
                                              "  - {map: {rows: ['......']}, queries: [%s]}\n"
                                              "algorithms: [{name: stateful, habit: %s}]\n"
                                              "repetitions: %d\n",
                                              queries, habit, repetitions)));
    return shell("gridbench run e.yaml --force");
}

/* Dijkstra expands every cell of a corridor from its end up to the goal. */
static const char two_goals[] = "{from: [0, 0], to: [5, 0]}, {from: [0, 0], to: [3, 0]}";

Test(earlier_queries, a_row_counts_the_work_that_its_query_first_took) {
    output run = run_in_corridor("cache", two_goals, 1);
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    assert_text(exported("e.h5", "expanded"), "5\n3\n");
    assert_text(exported("e.h5 --table preparations", "depends_on_earlier"), "1\n");
    assert_contains(run.err, "depend on earlier queries");
}

Test(earlier_queries, so_does_every_repetition_even_where_several_share_a_process) {
    run_in_corridor("cache", two_goals, 45);
    write_text("counts", exported("e.h5", "expanded"));
    assert_text(shell_ok("uniq -c counts | xargs"), "45 5 45 3\n");
}

Test(earlier_queries, a_journey_that_is_remembered_is_noticed_too) {
    shell_ok("cp %s .", source_path("tests/service/stateful.c"));
    write_text("e.yaml", "plugins: [stateful.c]\n"
                         "problems:\n"
                         "  - {map: {rows: ['......']}, queries: corners, journey: {known: all}}\n"
                         "algorithms: [{name: stateful, habit: [cache, tell]}]\n");
    shell_ok("gridbench run e.yaml");
    assert_text(exported("e.h5", "expanded"), "5\n5\n");
    assert_text(exported("e.h5 --table preparations", "depends_on_earlier"), "1\n0\n");
}

Test(earlier_queries, a_search_without_memory_is_not_accused) {
    output run = run_in_corridor("tell", two_goals, 3);
    assert_text(exported("e.h5 --table preparations", "depends_on_earlier"), "0\n");
    cr_assert_null(strstr(run.err, "earlier"), "%s", run.err);
}

Test(earlier_queries, the_printed_command_repeats_a_fault_that_needs_them) {
    output run = run_in_corridor(
        "stay_closed",
        "{from: [1, 0], to: [5, 0]}, {from: [2, 0], to: [4, 0]}, {from: [3, 0], to: [1, 0]}", 1);
    cr_assert_eq(run.exit_code, 1, "%s", run.err);
    assert_contains(run.err, "depends on earlier queries");
    assert_contains(run.err, "--query 2 --after 0-1");
    write_text("messages", run.err);
    output again = shell("eval \"$(sed -n 's/^  to repeat it: //p' messages)\" 2>&1");
    cr_assert_eq(again.exit_code, 1, "%s", again.out);
    shell_ok("gridbench solve e.yaml --query 2");
}

Test(earlier_queries, solve_refuses_earlier_queries_that_do_not_exist) {
    run_in_corridor("cache", two_goals, 1);
    assert_contains(shell("gridbench solve e.yaml --after 7").err, "has no query 7");
    assert_contains(shell("gridbench solve e.yaml --after 1-0").err, "such as 3 or 0-5,8");
}
