/* Where the instructions went. */
#include "support/exported.h"

SCRATCH_SUITE(profile);

static void count(const char *experiment, const char *target) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("Valgrind cannot run a program that was built with ASan");
#endif
    write_text("e.yaml", experiment);
    shell_ok("gridbench run e.yaml --instructions -o %s", target);
}

static void count_with(int turns, const char *more_queries, const char *target) {
    write_text("mine.c", kept(g_strdup_printf(
                             "#define AFTER_SEARCH tidy_path(result->path.count)\n"
                             "static __attribute__((noinline)) void tidy_path(long cells) {\n"
                             "    for (volatile int i = 0; cells > 32 && i < %d; i++) {}\n"
                             "}\n#include \"%s\"\n",
                             turns, source_path("tests/gate/plugins/burdened.c"))));
    count(kept(g_strdup_printf("plugins: [mine.c]\nalgorithms: [burdened]\nproblems:\n"
                               "  - map: {generate: open, width: 50, height: 50}\n"
                               "    queries: [{from: [0, 0], to: [9, 0]}, {from: [0, 0], to: [40, "
                               "0]}%s]\n",
                               more_queries)),
          target);
}

/* The query that only the new file has must not make the search's own functions seem to grow. */
Test(profile, a_slowdown_in_one_function_on_long_queries_is_reported_with_both) {
    count_with(1, "", "old.h5");
    count_with(5000, ", {from: [0, 0], to: [30, 20]}", "new.h5");
    output run = shell("gridbench compare old.h5 new.h5");
    cr_assert_eq(run.exit_code, 1);
    assert_contains(run.out, "instructions by length of path: under 16 +0.0%, 32 to 63 +");
    const char *named = strstr(run.out, "the function ");
    cr_assert(named && g_str_has_prefix(named, "the function tidy_path rose"), "%s", run.out);
    cr_assert_null(strstr(named + 1, "the function "), "%s", run.out);
}

static int64_t sum_of(const char *table) {
    int64_t sum = 0;
    for (char *rest = (char *)exported(table, "instructions"); *rest && rest[1];) {
        sum += g_ascii_strtoll(rest, &rest, 10);
    }
    return sum;
}

Test(profile, the_functions_add_up_to_the_count_for_every_kind_of_query) {
    count(
        "algorithms: [dstar_lite, {name: astar, heuristic: perfect}]\nproblems:\n"
        "  - {name: fixed, map: {rows: ['....', '.@..']}, queries: &two [{from: [0, 1], to: [3, "
        "1]}, {from: [0, 0], to: [3, 1]}]}\n"
        "  - {name: walk, map: {rows: ['....', '..@.']}, queries: *two, journey: {known: none, "
        "sensor_range: 1}}\n"
        "  - {name: patched, map: {rows: ['....', '....']}, queries: [{from: [0, 0], to: [3, 0]}, "
        "{from: [0, 0], to: [3, 0], changes: {at: [1, 0], rows: '@'}}]}\n",
        "e.h5");
    cr_assert_gt(sum_of("e.h5"), 1000);
    cr_assert_eq(sum_of("e.h5 --table functions"), sum_of("e.h5"));
}

Test(profile, all_repetitions_are_counted_in_one_process_so_that_a_rare_stall_shows) {
    write_text("mine.c", kept(g_strdup_printf("#define STALL_SEARCHES 1\n#include \"%s\"\n",
                                              source_path("tests/gate/plugins/burdened.c"))));
    count("plugins: [mine.c]\nalgorithms: [burdened]\nrepetitions: 110\n"
          "problems: [{map: {rows: ['..']}, queries: corners}]",
          "e.h5");
    assert_text(shell_ok("gridbench export e.h5 --table functions | grep ,gb_planner_find, | "
                         "sed 's/.*,//' | sort -u | wc -l"),
                "2\n");
}
