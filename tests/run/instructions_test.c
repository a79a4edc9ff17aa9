#include "support/exported.h"

#include <stdlib.h>

SCRATCH_SUITE(instructions);

static void write_experiment(void) {
    write_text("e.yaml", "problems:\n"
                         "  - map: {generate: open, width: 60, height: 60}\n"
                         "    queries: [{from: [0, 0], to: [59, 59]}, {from: [0, 0], to: [9, 9]},\n"
                         "              {from: [0, 0], to: [59, 59]}]\n"
                         "algorithms: [dijkstra]\n");
}

Test(instructions, a_count_belongs_to_its_query_alone_and_replaces_the_time) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("Valgrind cannot run a program that was built with ASan");
#endif
    write_experiment();
    shell_ok("gridbench run e.yaml --instructions");
    g_auto(GStrv) rows = g_strsplit(exported("e.h5", "instructions,time_ns"), "\n", 0);
    cr_assert(g_str_has_suffix(rows[0], ","), "%s", rows[0]);
    cr_assert_str_eq(rows[0], rows[2]);
    long across = strtol(rows[0], NULL, 10);
    cr_assert(across > 3599L * 20 && across < 3599L * 2000, "%ld for 3599 expansions", across);
    cr_assert_lt(strtol(rows[1], NULL, 10), across / 10);
}

Test(instructions, they_cover_a_heuristics_work_for_the_goal) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("Valgrind cannot run a program that was built with ASan");
#endif
    write_text("e.yaml", "problems:\n"
                         "  - map: {generate: open, width: 60, height: 60}\n"
                         "    queries: [{from: [0, 0], to: [1, 0]}, {from: [2, 0], to: [1, 0]}]\n"
                         "algorithms: [{name: astar, heuristic: perfect}]\n");
    shell_ok("gridbench run e.yaml --instructions");
    char *rest = (char *)exported("e.h5", "instructions");
    for (int query = 0; query < 2; query++) {
        cr_assert_gt(strtol(rest, &rest, 10), 3600L * 20, "the heuristic visits every cell");
    }
}

Test(instructions, without_valgrind_it_says_what_to_install) {
    write_experiment();
    output run =
        shell("program=$(command -v gridbench); PATH=. $program run e.yaml --instructions");
    cr_assert_eq(run.exit_code, 3);
    assert_contains(run.err, "install valgrind");
    cr_assert_not(exists("e.h5"));
}
