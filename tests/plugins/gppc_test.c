#include "support/exported.h"
#include "support/program.h"

SCRATCH_SUITE(gppc);

static void build_entry(const char *flags) {
    shell_ok("cc -shared -fPIC %s -o libRow-Column.so '%s'", flags,
             source_path("tests/plugins/entry.c"));
}

static output run_entry(const char *problem, const char *algorithm) {
    write_text("e.yaml", kept(g_strdup_printf("plugins: [libRow-Column.so]\nproblems: [%s]\n"
                                              "algorithms: [%s]\n",
                                              problem, algorithm)));
    return shell("gridbench run e.yaml -o e.h5 --force");
}

Test(gppc, pieces_and_segments_make_one_refereed_path_with_empty_counters) {
    const char *problem = "{name: p, map: {rows: ['....', '....', '.@..']}, queries: ["
                          "{from: [0, 0], to: [3, 2]}, {from: [2, 1], to: [2, 1]}]}";
    build_entry("");
    assert_contains(shell_ok("gridbench list --plugin libRow-Column.so"), "Row then column");
    cr_assert_eq(run_entry(problem, "row_column").exit_code, 0);
    cr_assert_str_eq(exported("e.h5", "status,check,cost,steps,expanded,generated,memory_bytes"),
                     "solved,ok,5,5,,,\nsolved,ok,0,0,,,\n");

    cr_assert_eq(run_entry(problem, "{name: row_column, bound: 1}").exit_code, 1);
    cr_assert_str_eq(exported("e.h5", "check"), "bound_exceeded\nok\n");
}

Test(gppc, an_entry_gets_the_scenarios_own_patches_even_if_they_change_nothing) {
    build_entry("");
    write_text("walls.patch", "type patch\npatches 2\npatch 0\nheight 2\nwidth 2\nmap\n@@\n@.\n"
                              "patch 1\nheight 1\nwidth 2\nmap\n..\n");
    write_text("walls.scen", "version 2\nheight 2\nwidth 5\ncost 1 octile\npatch walls.patch\n"
                             "commands\nQ 0 0 0 4 0 4\nP 1 0 2 0\nQ 1 0 0 4 0 -1\n"
                             "P 2 1 2 0\nQ 2 0 0 4 0 4\n"
                             "P 3 1 2 0\nP 3 1 0 0\nQ 3 0 0 3 0 3\n");
    output run = run_entry("{scen: walls.scen}", "row_column");
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    cr_assert_str_eq(exported("e.h5", "status,check"),
                     "solved,ok\nno_path,ok\nsolved,ok\nsolved,ok\n");
    assert_text(read_text("changes"), "2x2 at 2,0\n2x1 at 2,0\n2x1 at 2,0; 2x1 at 0,0\n");
}

Test(gppc, a_query_past_its_time_limit_does_not_spoil_the_next) {
    build_entry("-DSLOW_ROW=1");
    write_text("e.yaml", "plugins: [libRow-Column.so]\nalgorithms: [row_column]\n"
                         "limits: {time: 300ms}\n"
                         "problems: [{name: p, map: {rows: ['...', '...', '...']}, queries: ["
                         "{from: [0, 0], to: [2, 2]}, {from: [0, 1], to: [2, 2]}, "
                         "{from: [0, 2], to: [2, 0]}]}]\n");
    shell_ok("gridbench run e.yaml -o e.h5");
    cr_assert_str_eq(exported("e.h5", "status,check"),
                     "solved,ok\ntime_limit,unchecked\nsolved,ok\n");
}

Test(gppc, a_missing_function_is_named) {
    build_entry("-DWITHOUT_FREE_DATA");
    output listed = shell("gridbench list --plugin libRow-Column.so");
    cr_assert_eq(listed.exit_code, 2);
    assert_contains(listed.err, "lacks the symbol 'gppc_free_data'");
}

Test(gppc, other_rules_than_the_competitions_are_refused) {
    build_entry("");
    output run = shell("gridbench solve '{rows: [\"..\"]}' --from 0,0 --to 1,0 -a row_column "
                       "--plugin libRow-Column.so --movement '{connectivity: 4}'");
    cr_assert_eq(run.exit_code, 2);
    assert_contains(run.err, "does not support 4 moves");
}
