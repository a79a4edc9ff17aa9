#include "../support/program.h"
#include "../support/worked_results.h"

#include "referee/referee.h"

#include <math.h>

SCRATCH_SUITE(claims);

/* On map m, `a` expands 100 + 10 m nodes, and `b` twice as many. The first path of `b` is 10% too
 * long. `c` is as `a`, but meets a limit on the first map. An expansion takes 1 µs. */
static void write_maps(int32_t maps) {
    worked_results file = worked_begin((const char *[]){"a", "b", "c", NULL});
    for (int32_t map = 0; map < maps; map++) {
        const char *name = kept(g_strdup_printf("map%d", map));
        int64_t expanded = 100 + 10 * map;
        worked_problem(&file, name, name, "");
        worked_solved(&file, (row_key){map, 0, 0, 0}, expanded);
        worked_solved(&file, (row_key){map, 0, 1, 0}, 2 * expanded)->cost = map ? 10 : 11;
        run_row *limited = worked_solved(&file, (row_key){map, 0, 2, 0}, expanded);
        limited->status = map ? GB_SOLVED : GB_TIME_LIMIT;
        limited->cost = map ? 10 : NAN;
    }
    worked_finish(&file, "r.h5", "");
}

static const char *judged(const char *yaml) {
    write_text("c.yaml", yaml);
    return shell_ok("gridbench table r.h5 --claims c.yaml --show claims --format csv");
}

static const char *one_claim(const char *fields) {
    return judged(kept(g_strdup_printf("claims: [{%s}]", fields)));
}

static void assert_verdict(const char *verdict, const char *fields) {
    cr_assert_str_eq(csv_cell(one_claim(fields), "verdict", 0), verdict, "%s", fields);
}

Test(claims, the_whole_interval_decides) {
    write_maps(11); /* a mean of 150, with a standard error of 10 */
    assert_verdict("holds", "metric: expanded, algorithm: a, at_least: 110");
    assert_verdict("undecided", "metric: expanded, algorithm: a, at_least: 145");
    assert_verdict("undecided", "metric: expanded, algorithm: a, at_least: 155");
    assert_verdict("fails", "metric: expanded, algorithm: a, at_least: 190");
    assert_verdict("holds", "metric: expanded, algorithm: a, value: 150, tolerance: 25%");
    assert_verdict("undecided", "metric: expanded, algorithm: a, value: 150, tolerance: 5");
    assert_verdict("fails", "metric: expanded, algorithm: a, value: 75, tolerance: 25%");
    assert_verdict("holds", "metric: time, algorithm: a, below: 1ms");
}

Test(claims, an_open_bound_excludes_its_end) {
    write_maps(5);
    assert_verdict("holds", "metric: expanded, algorithm: b, divided_by: a, at_least: 2x");
    assert_verdict("fails", "metric: expanded, algorithm: b, divided_by: a, above: 2");
    assert_verdict("holds", "metric: expanded, algorithm: a, divided_by: b, at_most: 1/2");
    assert_verdict("fails", "metric: expanded, algorithm: a, divided_by: b, below: 50%");
}

Test(claims, too_few_samples_leave_it_undecided_but_one_counterexample_decides) {
    write_maps(4);
    assert_cell(one_claim("metric: expanded, algorithm: a, at_least: 1"), "reason", 0,
                "too few samples");
    assert_verdict("undecided", "metric: expanded, algorithm: a, at_least: 1");
    assert_verdict("undecided", "metric: optimal, algorithm: a, at_least: 100%");
    assert_verdict("fails", "metric: optimal, algorithm: b, at_least: 100%");
    assert_verdict("fails", "metric: excess, statistic: max, algorithm: b, at_most: 5%");
    assert_verdict("undecided", "metric: excess, statistic: max, algorithm: b, at_most: 20%");
}

Test(claims, a_few_successes_do_not_prove_a_high_share) {
    write_maps(5);
    assert_verdict("undecided", "metric: optimal, algorithm: a, at_least: 90%");
    assert_verdict("holds", "metric: optimal, algorithm: a, at_least: 40%");
    assert_cell(one_claim("metric: optimal, algorithm: a, at_least: 100%"), "reason", 0,
                "no exception");
    assert_verdict("fails", "metric: optimal, algorithm: a, below: 100%");
}

Test(claims, the_tolerance_of_a_percentage_is_in_points) {
    write_maps(5);
    const char *row = one_claim("metric: excess, algorithm: b, value: 5%, tolerance: 2%");
    assert_cell(row, "minimum", 0, "0.03");
    assert_cell(row, "maximum", 0, "0.07");
}

Test(claims, each_uses_the_queries_that_its_own_algorithms_solved) {
    write_maps(7);
    const char *rows = judged("claims:\n"
                              "  - {metric: time, algorithm: b, divided_by: a, above: 1}\n"
                              "  - {metric: time, algorithm: b, divided_by: c, above: 1}\n");
    assert_cell(rows, "queries", 0, "7");
    assert_cell(rows, "incomplete", 0, "0");
    assert_cell(rows, "queries", 1, "6");
    assert_cell(rows, "incomplete", 1, "1");
    assert_cell(rows, "measured", 1, "2");
}

/* `c` met its limit after 100 expansions, so its mean is at least that of `a`: 150. */
Test(claims, a_query_that_met_a_limit_is_a_lower_bound) {
    write_maps(11);
    assert_cell(one_claim("metric: expanded, algorithm: c, below: 1000"), "reason", 0,
                "queries met a limit");
    assert_verdict("undecided", "metric: expanded, algorithm: c, below: 1000");
    assert_verdict("undecided", "metric: expanded, statistic: max, algorithm: c, below: 1000");
    assert_verdict("undecided", "metric: expanded, statistic: geomean, algorithm: c, below: 1000");
    assert_verdict("undecided", "metric: optimal, algorithm: c, at_least: 100%");
    assert_verdict("fails", "metric: expanded, algorithm: c, below: 110");
    assert_verdict("holds", "metric: expanded, algorithm: c, at_least: 110");
    assert_verdict("holds", "metric: expanded, algorithm: c, divided_by: a, at_least: 1");
    assert_verdict("undecided", "metric: expanded, algorithm: b, divided_by: c, above: 1");
    assert_verdict("holds", "metric: expanded, algorithm: b, divided_by: c, at_most: 2");
    assert_verdict("holds", "metric: expanded, statistic: median, algorithm: c, above: 50");
}

Test(claims, a_limit_does_not_make_dijkstra_cheap) {
    write_text("e.yaml", "problems:\n"
                         "  - map: {generate: rooms, width: 100, height: 100, count: 8}\n"
                         "    queries: {random: 20}\n"
                         "algorithms: [dijkstra]\nlimits: {expansions: 600}\n"
                         "claims: [{metric: expanded, algorithm: dijkstra, below: 500}]\n");
    cr_assert_eq(shell("gridbench run e.yaml --strict").exit_code, 1);
}

Test(claims, a_partial_file_decides_only_by_a_counterexample) {
    worked_results file = worked_begin((const char *[]){"a", NULL});
    worked_problem(&file, "map", "map", "");
    for (int32_t query = 0; query < 9; query++) {
        worked_solved(&file, (row_key){0, query, 0, 0}, 100 + query);
    }
    file.contents->partial = 1;
    worked_finish(&file, "r.h5", "");
    assert_verdict("undecided", "metric: expanded, algorithm: a, below: 1000");
    assert_verdict("undecided", "metric: expanded, algorithm: a, above: 1000");
    assert_verdict("undecided", "metric: expanded, statistic: max, algorithm: a, below: 1000");
    assert_verdict("fails", "metric: expanded, statistic: max, algorithm: a, below: 105");
}

/* Ten queries of three calls with 1000 instructions in 100 µs. Every tenth call is 31 times that.
 */
Test(claims, extremes_percentiles_and_instructions_see_every_call) {
    worked_results file = worked_begin((const char *[]){"a", NULL});
    worked_problem(&file, "map", "map", "");
    for (int32_t call = 0; call < 30; call++) {
        run_row *row = worked_solved(&file, (row_key){0, call / 3, 0, call % 3}, 100);
        row->instructions = call % 10 ? 1000 : 31000;
        row->time_ns = 100 * row->instructions;
    }
    worked_finish(&file, "r.h5", "");
    const char *rows = judged("claims:\n"
                              "  - {metric: time, statistic: max, algorithm: a, below: 1ms}\n"
                              "  - {metric: time, statistic: p95, algorithm: a, below: 1ms}\n"
                              "  - {metric: instructions, algorithm: a, below: 2000}\n");
    assert_cell(rows, "verdict", 0, "fails");
    assert_cell(rows, "queries", 0, "10");
    assert_cell(rows, "measured", 1, "3100000");
    assert_cell(rows, "measured", 2, "4000");
}

Test(claims, a_disturbed_time_is_only_an_upper_bound_and_the_claim_says_so) {
    worked_results file = worked_begin((const char *[]){"a", NULL});
    worked_problem(&file, "map", "map", "");
    for (int32_t query = 0; query < 9; query++) {
        worked_solved(&file, (row_key){0, query, 0, 0}, 100 + query)->disturbed = 1;
    }
    worked_finish(&file, "r.h5", "");
    assert_verdict("holds", "metric: time, algorithm: a, below: 1ms");
    assert_verdict("undecided", "metric: time, algorithm: a, below: 50us");
    assert_cell(one_claim("metric: time, algorithm: a, below: 1ms"), "reason", 0,
                "other work disturbed the times");
    assert_cell(one_claim("metric: expanded, algorithm: a, below: 50"), "reason", 0, "");
}

Test(claims, preparations_are_counted_as_problems) {
    write_text("e.yaml", "problems:\n"
                         "  - map: {generate: random, width: 9, height: 9, count: 7}\n"
                         "    queries: {random: 2}\n"
                         "algorithms: [astar]\n"
                         "claims: [{metric: prepare_bytes, algorithm: astar, above: 0}]\n");
    assert_contains(shell_ok("gridbench run e.yaml --strict"), "Judged on 7 problems.");
}

Test(claims, where_narrows_a_claim_and_by_repeats_it) {
    write_maps(5);
    const char *rows =
        one_claim("metric: expanded, algorithm: a, above: 1, by: map, where: {map: [map1, map3]}");
    assert_cell(rows, "group", 1, "map3");
    assert_cell(rows, "measured", 1, "130");
}

Test(claims, published_times_are_judged_only_as_ratios) {
    write_maps(11);
    write_text("c.yaml", "published:\n  tolerance: {time: 60%, optimal: 0%}\n  rows:\n"
                         "    - {algorithm: b, time: 8s, expanded: 7, optimal: no}\n"
                         "    - {algorithm: a, time: 400ms, optimal: nearly}\n");
    const char *rows =
        shell_ok("gridbench table r.h5 --claims c.yaml --show published --format csv");
    assert_cell(rows, "verdict", 0, "");
    assert_cell(rows, "published", 1, "7");
    assert_cell(rows, "measured", 1, "300");
    assert_cell(rows, "verdict", 2, "holds");
    assert_cell(rows, "metric", 4, "speedup");
    assert_cell(rows, "published", 4, "20");
    assert_cell(rows, "verdict", 4, "fails");
    assert_verdict("undecided", "metric: time, algorithm: a, value: 150us, tolerance: 90%");
}

Test(claims, only_strict_turns_a_failed_claim_into_exit_1) {
    write_maps(11);
    write_text("fails.yaml", "claims: [{metric: expanded, algorithm: a, below: 1}]");
    write_text("open.yaml", "claims: [{metric: expanded, algorithm: a, below: 150}]");
    shell_ok("gridbench table r.h5 --claims fails.yaml");
    output strict = shell("gridbench table r.h5 --claims fails.yaml --strict");
    cr_assert_eq(strict.exit_code, 1);
    assert_contains(strict.out, "Claims: 0 hold, 1 fails, 0 undecided");
    output open = shell("gridbench table r.h5 --claims open.yaml --strict");
    cr_assert_eq(open.exit_code, 0);
    assert_contains(open.err, "could not be decided");
}

Test(claims, a_mistake_is_located_before_anything_runs) {
    static const char *const cases[][2] = {
        {"claims: [{metric: expandd, algorithm: astar, above: 1}]", "'expanded'"},
        {"claims: [{metric: time, algorithm: astr, above: 1s}]", "'astar'"},
        {"claims: [{metric: time, algorithm: astar, above: 1}]", "needs a unit"},
        {"claims: [{metric: cost, algorithm: astar}]", "either a bound"},
        {"claims: [{metric: cost, algorithm: astar, value: 3}]", "with a tolerance"},
        {"claims: [{metric: cost, algorithm: astar, above: 3, below: 2}]", "no value lies"},
        {"claims: [{metric: cost, algorithm: astar, above: '1,5'}]", "must be a number"},
        {"claims: [{metric: cost, algorithm: astar, above: 1/0}]", "must be a number"},
        {"claims: [{metric: cost, algorithm: astar, above: 1, by: famly}]", "'family'"},
        {"claims: [{metric: excess, algorithm: astar, at_most: 2}]", "write 2% or 200%"},
        {"claims: [{metric: speedup, algorithm: astar, above: 2}]", "'baseline'"},
        {"define: {a: 'expandd / 2'}", "'expanded'"},
        {"claims: [{metric: cost, algorithm: astar, above: 1, where: {problem: tini}}]", "'tiny'"},
        {"claims: [{metric: optimal, algorithm: astar, above: 0, statistic: p5}]", "no statistic"},
        {"published: {rows: [{algorithm: astar, time: 45.2}]}", "needs a unit"},
        {"published: {rows: [{algorithm: astar}]}", "no figure"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("e.yaml", kept(g_strconcat("problems: [{name: tiny, map: {rows: [...]}, "
                                              "queries: corners}]\nalgorithms: [astar]\n",
                                              cases[i][0], NULL)));
        output ran = shell("gridbench run e.yaml -o e.h5");
        cr_assert_eq(ran.exit_code, 2, "%s", cases[i][0]);
        assert_contains(ran.err, "e.yaml:3:");
        assert_contains(ran.err, cases[i][1]);
        cr_assert_not(exists("e.h5"));
    }
}

Test(claims, a_longer_path_counts_though_it_broke_a_promise) {
    worked_results file = worked_begin((const char *[]){"a", NULL});
    worked_problem(&file, "map", "map", "");
    for (int32_t query = 0; query < 12; query++) {
        run_row *row = worked_solved(&file, (row_key){0, query, 0, 0}, 100);
        row->cost = query < 3 ? 12 : 10;
        row->check = query < 3 ? CHECK_BOUND_EXCEEDED : CHECK_OK;
    }
    worked_finish(&file, "r.h5", "");
    const char *rows = shell_ok("gridbench table r.h5 --format csv");
    assert_cell(rows, "optimal", 0, "0.75");
    assert_cell(rows, "cost", 0, "10.5");
    assert_cell(rows, "excess", 0, "0.05");
    assert_cell(rows, "unanswered", 0, "3");
    assert_verdict("fails", "metric: optimal, algorithm: a, at_least: 100%");
}

Test(claims, a_run_prints_its_summary_and_says_how_to_see_the_verdicts) {
    write_text("e.yaml",
               "problems: [{map: {rows: [...]}, queries: corners}]\nalgorithms: [astar]\n"
               "claims: [{metric: expanded, statistic: max, algorithm: astar, below: 1}]");
    const char *text = shell_ok("gridbench run e.yaml -o 'my run.h5'");
    assert_contains(text,
                    "0 hold, 1 fails, 0 undecided. To see them:\n  gridbench table 'my run.h5'\n");
    cr_assert_null(strstr(text, "Verdict"));
}

Test(claims, a_short_table_repeats_its_rows_for_each_group) {
    write_maps(5);
    write_text("c.yaml", "published: {by: map, where: {map: [map1, map3]}, same_queries: 1,\n"
                         "            tolerance: 1%, rows: [{algorithm: a, expanded: 130}]}");
    const char *rows =
        shell_ok("gridbench table r.h5 --claims c.yaml --show published --format csv");
    assert_cell(rows, "verdict", 0, "fails");
    assert_cell(rows, "row", 1, "map3: a");
    assert_cell(rows, "verdict", 1, "holds");
}
