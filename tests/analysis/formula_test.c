/* What a paper's table needs: defined metrics, the worst queries, seeds and digits. */
#include "../support/program.h"
#include "../support/worked_results.h"

SCRATCH_SUITE(formula);

#define SAVED "--define 'saved=max(0, 1 - expanded / baseline.expanded)' "

/* `base` expands 100 nodes on each of two queries of two maps, and `mine` 50, 150, 25 and 75. The
 * first path of `mine` is too long. Each map has a seed of its own. */
static void write_results(const char *experiment) {
    static const int64_t counts[] = {50, 150, 25, 75};
    worked_results file = worked_begin((const char *[]){"base", "mine", NULL});
    worked_problem(&file, "first", "first", "seed=1");
    worked_problem(&file, "second", "second", "seed=2");
    for (int32_t i = 0; i < 4; i++) {
        worked_solved(&file, (row_key){i / 2, i % 2, 0, 0}, 100)->start_estimate = i ? 10 : 4;
        worked_solved(&file, (row_key){i / 2, i % 2, 1, 0}, counts[i])->cost = i ? 10 : 12;
    }
    worked_finish(&file, "r.h5", experiment);
}

static const char *csv(const char *flags) {
    return shell_ok("gridbench table r.h5 --baseline base --format csv %s", flags);
}

/* The maps have 0.5 and 1 optimal, and save 0.25 and 0.5: harmonic means of 1/3 and 2/3. */
Test(formula, is_worked_out_for_each_query_or_from_each_maps_means) {
    write_results("define: {both: 2 * map.optimal * map.expanded / map.baseline.expanded}");
    const char *rows = csv(SAVED "--define 'hmean=2*map.optimal*map.saved/(map.optimal+map.saved)' "
                                 "--columns saved,saved:max,hmean,hmean:min,both");
    assert_cell(rows, "saved", 0, "0");
    assert_cell(rows, "saved", 1, "0.375");
    assert_cell(rows, "saved_max", 1, "0.75");
    assert_cell(rows, "hmean", 1, "0.5");
    assert_cell(rows, "hmean_min", 1, "0.333333333333333");
    assert_cell(rows, "both", 1, "1");
}

Test(formula, is_unknown_where_an_input_is) {
    write_results("");
    const char *rows = csv("--define 'x=max(1, scanned)' --define 'y=1/(cost-10)' --columns x,y");
    assert_cell(rows, "x", 0, "");
    assert_cell(rows, "y", 0, "");
    assert_cell(rows, "y", 1, "0.5");
    assert_contains(shell_ok("gridbench table r.h5 --define 'y=1/(cost-10)' --columns y"),
                    "Known for only some");
}

Test(formula, serves_in_claims_published_tables_and_plots) {
    write_results(
        "define: {saved: 'max(0, 1 - expanded / baseline.expanded)'}\n"
        "claims: [{metric: 'saved:max', algorithm: mine, baseline: base, below: 0.7}]\n"
        "published: {baseline: base, tolerance: 1%, same_queries: 4, columns: [{metric: saved}],\n"
        "            rows: [{algorithm: mine, figures: [38%]}]}");
    assert_cell(csv("--show claims"), "verdict", 0, "fails");
    assert_cell(csv("--show published"), "verdict", 0, "holds");
    shell_ok("gridbench plot r.h5 --baseline base --metric saved --keep-script -o p.svg");
    assert_cell(read_text("p-data.csv"), "value", 1, "0.375");
}

Test(formula, groups_and_picks_queries_by_the_baselines_value) {
    write_results("define: {hard: optimal_cost / start_estimate}");
    const char *rows = csv("--by hard:1 -a mine");
    assert_cell(rows, "hard", 1, "2..<3");
    assert_cell(rows, "expanded", 1, "50");
    assert_cell(csv("--where hard=..2"), "queries", 0, "3");
}

Test(formula, a_mistake_is_named) {
    static const char *const cases[][2] = {{"x=expandd", "'expanded'"},
                                           {"x=(cost", "parenthesis"},
                                           {"x=cost*0,5", "write 0.5"},
                                           {"x=cost=1", "write =="},
                                           {"x=3", "no metric"},
                                           {"x=", "cannot define 'x'"},
                                           {"cost=length", "already has that name"},
                                           {"solved=cost", "already has that name"},
                                           {"a b=cost", "only letters"},
                                           {"cost", "NAME=FORMULA"},
                                           {"x=map.cost/length", "'map.'"},
                                           {"x=x+1", "unknown metric"},
                                           {"x=baseline.cost", "needs a baseline"}};
    write_results("");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output ran = shell("gridbench table r.h5 --define '%s' --columns x", cases[i][0]);
        cr_assert_eq(ran.exit_code, 2, "%s", cases[i][0]);
        assert_contains(ran.err, cases[i][1]);
    }
}

/* The seeds' means are 100 and 50. */
Test(formula, seeds_are_pooled_and_their_spread_can_be_shown) {
    write_results("");
    assert_cell(csv(""), "expanded", 1, "75");
    assert_cell(csv("--average seeds"), "expanded_sd", 1, "35.3553390593274");
    assert_cell(csv("--by seed"), "expanded", 3, "50");
}

Test(formula, a_column_takes_its_decimals_and_orders_the_rows) {
    write_results("");
    assert_contains(
        shell_ok("gridbench table r.h5 --columns expanded@2,cost@0 --sort expanded | tr -s ' '"),
        "\nmine 75.00* 10\nbase 100.00 10\n");
    assert_cell(csv("--sort -cost"), "algorithm", 0, "mine");
    assert_contains(shell("gridbench table r.h5 --sort expandd").err, "'expanded'");
    cr_assert_eq(shell("gridbench table r.h5 --columns cost@x").exit_code, 2);
}

Test(formula, a_long_list_of_metrics_ends_with_a_whole_name) {
    write_results("");
    const char *message = shell("gridbench table r.h5 --columns family").err;
    g_auto(GStrv) parts = g_regex_split_simple(", (\\w+) and \\d+ more", message, 0, 0);
    cr_assert_eq(g_strv_length(parts), 3, "%s", message);
    csv(kept(g_strconcat("--columns ", parts[1], NULL)));
}

Test(formula, the_worst_queries_come_first) {
    write_results("");
    const char *rows =
        shell_ok("gridbench table r.h5 --baseline base --worst 2 --format csv | sed 's/, / /'");
    assert_cell(rows, "ratio", 0, "1.5");
    assert_cell(rows, "ratio", 1, "0.75");
    assert_contains(csv("--worst 1 --columns cost"), ",0,12,10,1.2,");
    cr_assert_eq(shell("gridbench table r.h5 --worst 2").exit_code, 2);
}

Test(formula, the_command_of_a_worst_query_draws_it) {
    write_text("e.yaml",
               "problems: [{map: {generate: rooms, width: 30, height: 30}, queries: {random: 5}}]\n"
               "algorithms: [astar, {name: dijkstra, label: it's slow}]");
    shell_ok("gridbench run e.yaml -o r.h5");
    const char *text = shell_ok("gridbench table r.h5 --baseline astar --worst 1");
    shell_ok("%s", strstr(text, "gridbench solve"));
    cr_assert(exists("worst-1.png"));
}

Test(formula, an_export_keeps_the_rows_that_match) {
    write_results("");
    const char *rows = shell_ok(
        "gridbench export r.h5 --where algorithm=mine --where seed=2 --where expanded=30..");
    assert_cell(rows, "expanded", 0, "75");
    cr_assert_str_eq(shell_ok("gridbench export r.h5 --where map!=first | wc -l"), "5\n");
    assert_contains(shell("gridbench export r.h5 --where status=solvd").err, "'solved'");
    assert_contains(shell("gridbench export r.h5 --where algorithm=min").err, "'mine'");
    cr_assert_eq(shell("gridbench export r.h5 --table shards --where seed=2").exit_code, 2);
}
