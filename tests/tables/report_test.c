#include "../support/program.h"

SCRATCH_SUITE(report);

static const char experiment[] =
    "name: <i>name</i>\n"
    "limits: {expansions: 60}\n"
    "problems: [{map: {generate: open, width: 12, height: 12}, queries: {random: 12}}]\n"
    "algorithms:\n"
    "  - {name: astar, label: 'A*_1 & \"x\" <b>'}\n"
    "  - {name: dijkstra, label: =1+1}\n"
    "published: {rows: [{algorithm: =1+1, expanded: 5}]}\n"
    "claims: [{text: <b>claim</b>, metric: expanded, algorithm: =1+1, below: 1}]\n";

Test(report, has_every_part_with_the_users_text_escaped_and_nothing_to_load) {
    write_text("e.yaml", experiment);
    shell_ok("gridbench run e.yaml -o r.h5 && rm e.yaml && gridbench report r.h5 -o r.html");
    const char *page = read_text("r.html");
    assert_contains(page, "fails</td><td>&lt;b&gt;claim&lt;/b&gt;");
    assert_contains(page, "Published and measured");
    assert_contains(page, "A*_1 &amp; &quot;x&quot; &lt;b&gt;");
    assert_contains(page, "src=\"data:image/svg+xml;base64,");
    assert_contains(page, "<td>expansion_limit</td>");
    assert_contains(page, "limits: {expansions: 60}");
    assert_contains(page, "default-src 'none'");
    cr_assert_not(g_regex_match_simple("<(b|i)>|<\\w+ [^<>]*(src|href)=\"(?!data:)", page, 0, 0));
}

Test(report, run_table_and_report_work_without_gnuplot) {
    write_text("e.yaml", experiment);
    output ran = shell("g=$(command -v gridbench); PATH=/nowhere; "
                       "$g run e.yaml -o r.h5 && $g table r.h5 && $g report r.h5 -o r.html");
    cr_assert_eq(ran.exit_code, 0, "%s", ran.err);
    assert_contains(ran.err, "gnuplot");
    assert_contains(read_text("r.html"), "Plots are missing");
    cr_assert_eq(
        shell("g=$(command -v gridbench); PATH=/nowhere; $g report r.h5 -o s.html --strict")
            .exit_code,
        1);
    cr_assert(exists("s.html"));
}

Test(report, a_page_with_plots_is_never_replaced_by_one_without) {
    write_text("e.yaml", experiment);
    shell_ok("gridbench run e.yaml -o r.h5");
    write_text("r.html", "<img alt=\"bars plot\">");
    shell_ok("mkdir broken && ln -s /bin/false broken/gnuplot");
    const char *report = "g=$(command -v gridbench); PATH=%s; $g report r.h5 -o %s";
    output missing = shell(report, "/nowhere", "r.html");
    cr_assert_eq(missing.exit_code, 3);
    assert_contains(missing.err, "is kept");
    output failed = shell(report, "$PWD/broken", "r.html");
    cr_assert_eq(failed.exit_code, 3);
    assert_contains(failed.err, "gnuplot failed");
    cr_assert_str_eq(read_text("r.html"), "<img alt=\"bars plot\">");
    cr_assert_eq(shell(report, "$PWD/broken", "s.html").exit_code, 3);
    cr_assert_not(exists("s.html"));
}

Test(report, never_replaces_the_results) {
    write_text("e.yaml", experiment);
    shell_ok("gridbench run e.yaml -o r.h5");
    cr_assert_eq(shell("gridbench report r.h5 -o r.h5").exit_code, 2);
    cr_assert_eq(shell("gridbench report r.h5").exit_code, 2);
    shell_ok("gridbench table r.h5");
}

static void assert_claim(const char *csv, const char *verdict_and_text) {
    assert_contains(csv, kept(g_strconcat("\n", verdict_and_text, ",", NULL)));
}

/* The node counts are those of a plain implementation on such maps: 9849, 388 and 104. */
Test(report, the_classic_table_fits_100_columns_and_gets_its_verdicts) {
    shell_ok("sed 's/^repetitions.*//; s/count: 100/count: 20/' '%s' > e.yaml",
             source_path("scenarios/classic-100x100.yaml"));
    shell_ok("gridbench run e.yaml -o r.h5 > printed");
    cr_assert_str_empty(shell("LC_ALL=C.UTF-8 grep -E '.{101}' printed").out);
    const char *csv = shell_ok("gridbench table r.h5 --show claims --format csv");
    assert_claim(csv, "fails,Manhattan underestimates diagonal paths");
    assert_claim(csv, "holds,Breaking ties toward low h helps");
}

Test(report, euclidean_stays_optimal_with_4_moves) {
    shell_ok("gridbench run '%s' -o r.h5", source_path("scenarios/classic-4-moves.yaml"));
    assert_claim(shell_ok("gridbench table r.h5 --show claims --format csv"),
                 "fails,Euclidean loses optimality with 4 moves");
}

Test(report, the_other_classic_scenarios_are_valid) {
    shell_ok("for name in idastar warehouse sweep-jps; do "
             "gridbench run '%s'/classic-$name.yaml --dry-run || exit; done",
             source_path("scenarios"));
}
