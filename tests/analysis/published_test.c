#include "../support/exported.h"
#include "../support/worked_results.h"

SCRATCH_SUITE(published);

/* On map m of six, with one query each, `a` expands 100 (m + 1) nodes and `b` 50. Under size=2, `a`
 * expands twice as many. `c` is as `a`, but meets a limit on the last map. */
static void write_results(int32_t sizes) {
    worked_results file = worked_begin((const char *[]){"a", "b", "c", NULL});
    for (int32_t size = 1; size <= sizes; size++) {
        for (int32_t map = 0; map < 6; map++) {
            const char *name = kept(g_strdup_printf("map%d", map));
            int32_t problem = worked_problem(
                &file, name, name, sizes > 1 ? kept(g_strdup_printf("size=%d", size)) : "");
            int64_t expanded = (int64_t)100 * (map + 1) * size;
            worked_solved(&file, (row_key){problem, 0, 0, 0}, expanded);
            worked_solved(&file, (row_key){problem, 0, 1, 0}, 50);
            worked_solved(&file, (row_key){problem, 0, 2, 0}, expanded)->status =
                map < 5 ? GB_SOLVED : GB_TIME_LIMIT;
        }
    }
    worked_finish(&file, "r.h5", "");
}

static output shown(const char *published, const char *flags) {
    write_text("p.yaml", kept(g_strconcat("published: ", published, NULL)));
    return shell("gridbench table r.h5 --claims p.yaml --show published %s", flags);
}

static const char *listed(const char *published) {
    output ran = shown(published, "--format csv");
    cr_assert_eq(ran.exit_code, 0, "%s", ran.err);
    return ran.out;
}

/* A table of one figure with these fields. */
static const char *one(const char *fields, const char *figure) {
    return listed(kept(g_strdup_printf("{tolerance: 1%%, columns: [{%s}], rows: [{figures: [%s]}]}",
                                       fields, figure)));
}

Test(published, a_figure_takes_its_fields_from_its_row_its_column_and_the_table) {
    write_results(1);
    const char *table = "{title: T, algorithm: a, baseline: b, same_queries: 6, tolerance: 1%,\n"
                        " columns: [{metric: expanded}, {metric: 'expanded:max', title: Most},\n"
                        "           {metric: expanded_ratio, title: Ratio}],\n"
                        " rows: [{title: All, figures: [350.0, 700, 7.0]},\n"
                        "        {where: {map: map1}, same_queries: 1, figures: [200, ~, 4x]}]}";
    write_text("t", shown(table, "").out);
    assert_contains(shell_ok("tr -s ' ' < t | grep -v -e ---"),
                    "T: 4 hold, 1 fails, 0 undecided\n\n"
                    " expanded Most Ratio\n"
                    "All published 350.0 700 7.0\n"
                    " measured 350.0✓ 600✗ 7.00x✓\n"
                    "map1 published 200 4x\n"
                    " measured 200✓ 4.00x✓\n");
    cr_assert_eq(shown(table, "--strict").exit_code, 1);
    assert_contains(shown(table, "--format latex").out, "600\\rlap{\\scriptsize $\\neq$}");
    assert_contains(shown(table, "--format latex").out,
                    "% $\\surd$ is within the tolerance of 1%, and $\\neq$ is not.");
}

Test(published, only_the_papers_own_queries_are_judged_without_an_interval) {
    write_results(1);
    assert_cell(one("algorithm: a, metric: expanded, same_queries: 6", "350"), "verdict", 0,
                "holds");
    assert_cell(one("algorithm: a, metric: expanded, same_queries: 6", "360"), "verdict", 0,
                "fails");
    assert_cell(one("algorithm: a, metric: expanded, same_queries: 7", "350"), "verdict", 0,
                "undecided");
    assert_cell(one("algorithm: a, metric: expanded", "360"), "verdict", 0, "undecided");
    assert_cell(one("algorithm: a, metric: expanded", "9000"), "verdict", 0, "fails");
    assert_cell(one("algorithm: b, baseline: a, metric: speedup, same_queries: 6", "7"), "verdict",
                0, "undecided");
}

Test(published, what_cannot_be_judged_is_undecided_with_its_reason) {
    static const char *const cases[][3] = {
        {"algorithm: c, metric: expanded, same_queries: 6", "300", "queries met a limit"},
        {"algorithm: a, baseline: c, metric: expanded_ratio", "1", "queries met a limit"},
        {"algorithm: a, metric: time", "350us", "times are judged as ratios"},
        {"algorithm: a, metric: scanned", "3", "nothing was measured"},
        {"algorithm: a, metric: optimal", "nearly", "the paper prints only a word"}};
    write_results(1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_cell(one(cases[i][0], cases[i][1]), "verdict", 0, "undecided");
        assert_cell(one(cases[i][0], cases[i][1]), "reason", 0, cases[i][2]);
    }
    write_text("p.yaml", "published: {tolerance: 5%, rows: [{algorithm: a, optimal: nearly},\n"
                         "                                  {algorithm: b, time: 2ms}]}");
    const char *claims =
        shell_ok("gridbench table r.h5 --claims p.yaml --show published --format csv");
    assert_cell(claims, "reason", 0, "the paper prints only a word");
    assert_cell(claims, "verdict", 1, "undecided");
    assert_cell(claims, "reason", 1, "times are judged as ratios");
}

Test(published, what_was_not_run_keeps_its_place) {
    write_results(1);
    const char *rows =
        listed("{not_run: [Anya, sc1, edges], tolerance: 1%, columns: [{}], rows: [\n"
               "  {algorithm: Anya, metric: expanded, figures: [5]},\n"
               "  {algorithm: a, metric: expanded, where: {family: sc1}, figures: [6]},\n"
               "  {algorithm: a, metric: edges, figures: [7]}]}");
    for (int row = 0; row < 3; row++) {
        assert_cell(rows, "measured", row, "");
        assert_cell(rows, "reason", row, "not run");
    }
}

Test(published, the_swept_setting_that_fits_best_is_named_and_judged) {
    write_results(2);
    const char *table = "{metric: expanded, same_queries: 6, tolerance: 1%, "
                        "columns: [{algorithm: a}, {algorithm: b}], rows: [{figures: [700, 50]}]}";
    assert_cell(listed(table), "setting", 0, "size=2");
    assert_cell(listed(table), "verdict", 0, "holds");
    assert_contains(shown(table, "").out,
                    "size=2 fits best. Figures are off by 0% on average; 25% with size=1.");
    assert_contains(shown("{rows: [{algorithm: a, expanded: 360}]}", "").out, "size=1 fits best");
    const char *pinned = one("algorithm: a, metric: expanded, where: {size: 1}", "700");
    assert_cell(pinned, "measured", 0, "350");
    assert_cell(pinned, "setting", 0, "");
}

Test(published, a_label_as_written_stands_for_its_sweep) {
    write_text(
        "e.yaml",
        "problems: [{map: {generate: open, width: 9, height: 1}, queries: corners}]\n"
        "algorithms: [dijkstra, {name: wastar, weight: [1, 2], tie_break: [fifo, lifo],\n"
        "                        label: 'W {weight} {tie_break}'}]\n"
        "published:\n"
        "  - {name: first, algorithm: 'W {weight} {tie_break}', baseline: dijkstra,\n"
        "     metric: expanded_ratio, columns: [{where: {weight: 2}}], rows: [{figures: [1]}]}\n"
        "  - {name: second, rows: [{algorithm: dijkstra, expanded: 8}]}\n");
    assert_contains(shell_ok("gridbench run e.yaml -o r.h5 --strict"),
                    "tie_break=fifo fits best, but not alone");
    const char *rows = shell_ok("gridbench table r.h5 --show published --format csv");
    assert_cell(rows, "algorithm", 0, "W 2 fifo");
    assert_cell(rows, "table", 1, "second");
    assert_cell(shell_ok("gridbench table r.h5 --show second --format csv"), "measured", 0, "8");
    assert_contains(shell("gridbench table r.h5 --show frist").err, "'first'");
}

Test(published, a_mistake_is_located_and_its_advice_is_for_published_tables) {
    static const char *const cases[][2] = {
        {"{rows: [{algorithm: a, speedup: 2}]}",
         "'speedup' needs a published table with 'columns'"},
        {"{rows: [{algorithm: a, figures: [2]}]}",
         "'figures' needs a published table with 'columns'"},
        {"{rows: [{algorithm: a, expandd: 2}]}", "'expanded'"},
        {"{columns: [{algorithm: a}], rows: [{metric: cost, figures: [5,406]}]}", "no commas"},
        {"{columns: [{algorithm: a}], rows: [{figures: [5]}]}", "has no 'metric'"},
        {"{columns: [{algorithm: Anya}], rows: [{metric: cost, figures: [5]}]}", "'not_run'"},
        {"{columns: [{algorithm: a}], rows: [{metric: cost_ratio, figures: [5]}]}", "'baseline'"},
        {"{columns: [{algorithm: a}], rows: [{algorithm: b, figures: [5]}]}",
         "both a row and a column"},
        {"{columns: [{algorithm: a}], rows: [{metric: cost, figures: [[5]]}]}", "a figure"},
        {"{columns: [], rows: []}", "at least one column"}};
    write_results(1);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output ran = shown(cases[i][0], "");
        cr_assert_eq(ran.exit_code, 2, "%s", cases[i][0]);
        assert_contains(ran.err, "p.yaml:1:");
        assert_contains(ran.err, cases[i][1]);
    }
}

/* With one small map in place of the sets. */
Test(published, the_shipped_papers_are_valid) {
    shell_ok(
        "mkdir -p scenarios data/movingai/dao && cp -r '%s' scenarios && ln -s '%s' data && "
        "for name in arena brc203d; do cp '%s'/arena.map data/movingai/dao && "
        "cp '%s'/arena.map.scen data/movingai/dao/$name.map.scen; done && "
        "for paper in scenarios/papers/*.yaml; do gridbench run $paper --dry-run || exit; done",
        source_path("scenarios/papers"), data_path("mp"), data_path("movingai/dao"),
        data_path("movingai/dao"));
}
