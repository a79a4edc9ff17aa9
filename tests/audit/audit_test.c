#include "support/exported.h"
#include "support/program.h"

#include <jansson.h>

SCRATCH_SUITE(audit);

#define OPEN_MAP "['.....', '.....', '.....']"

static json_t *report;

static void write_experiment(const char *rows, const char *heuristics) {
    write_text("e.yaml",
               kept(g_strdup_printf("plugins: ['%s']\n"
                                    "terrain: {r: 0.25}\n"
                                    "problems:\n"
                                    "  - name: tiny\n"
                                    "    map: {rows: %s}\n"
                                    "    queries: [{from: [0, 0], to: [4, 0]}]\n"
                                    "algorithms: [{name: astar, heuristic: %s}]\n",
                                    source_path("tests/audit/flawed.c"), rows, heuristics)));
}

static void audit_file(const char *arguments, int exit_code) {
    output result = shell("gridbench audit %s --format json", arguments);
    cr_assert_eq(result.exit_code, exit_code, "%s%s", result.out, result.err);
    json_decref(report);
    report = json_loads(result.out, 0, NULL);
    cr_assert_not_null(report, "%s", result.out);
}

static void audit_flaw(const char *rows, const char *flaw, int exit_code) {
    write_experiment(rows, kept(g_strdup_printf("{name: flawed, flaw: %s}", flaw)));
    audit_file("e.yaml", exit_code);
}

/* `path` is keys and indices joined by dots, below the first problem. */
static json_t *at(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, ".", 0);
    json_t *value = json_array_get(json_object_get(report, "problems"), 0);
    for (char **part = parts; *part; part++) {
        value = json_is_array(value) ? json_array_get(value, strtoul(*part, NULL, 10))
                                     : json_object_get(value, *part);
    }
    cr_assert_not_null(value, "no %s", path);
    return value;
}

static const char *text_at(const char *path) {
    return kept(json_dumps(at(path), JSON_ENCODE_ANY | JSON_COMPACT));
}

#define assert_number(path, expected) \
    cr_assert_float_eq(json_number_value(at(path)), expected, 1e-6, "%s is %s", path, text_at(path))
#define assert_json(path, expected) cr_assert_str_eq(text_at(path), expected)
#define FIRST "heuristics.0."

Test(audit, manhattan_with_8_moves_is_a_finding_only_if_it_promised_more) {
    audit_flaw(OPEN_MAP, "manhattan", 1);
    /* Each cell has 4 x 2 goals in another row and column. */
    assert_number(FIRST "admissible.violations", 15 * 8);
    assert_number(FIRST "admissible.checks", 15 * 15);
    assert_number("goals", 15);

    write_experiment(OPEN_MAP, "manhattan");
    audit_file("e.yaml", 0);
    assert_json(FIRST "admissible.holds", "false");
    assert_json(FIRST "admissible.promised", "false");
}

Test(audit, a_thousandth_too_much_is_caught_and_single_precision_is_not) {
    audit_flaw(OPEN_MAP, "scaled", 1);
    assert_number(FIRST "admissible.violations", 15 * 14);
    assert_number(FIRST "admissible.worst.limit", 4.828427);
    assert_number(FIRST "ratio.median", 1.001);
    assert_json(FIRST "longer_path", "null");
    audit_flaw(OPEN_MAP, "single_precision", 0);
}

Test(audit, one_cell_too_high_is_located_and_its_command_shows_a_longer_path) {
    audit_flaw(OPEN_MAP, "spike", 1);
    assert_number(FIRST "admissible.violations", 14);
    assert_json(FIRST "admissible.worst.cell", "[2,1]");
    output solved = shell("%s", json_string_value(at(FIRST "longer_path.command")));
    cr_assert_eq(solved.exit_code, 1, "%s", solved.err);
    assert_contains(solved.out, "bound_exceeded");
    shell("%s --draw p.svg", json_string_value(at(FIRST "longer_path.command")));
    shell_ok("grep 'cost [0-9.]*, bound_exceeded' p.svg");

    const char *text = shell("gridbench audit e.yaml").out;
    assert_contains(text, "BROKEN (14)");
    assert_contains(text, "from 2,1 to the goal");
    assert_contains(text, "gridbench solve e.yaml");
}

Test(audit, a_large_map_gets_a_seeded_sample_that_still_covers_every_cell) {
    write_experiment(OPEN_MAP, "{name: flawed, flaw: spike}");
    shell_ok("sed -i 's/{rows: .*/{generate: open, width: 40, height: 30}/' e.yaml");
    audit_file("e.yaml", 1);
    assert_number("goals", 32);
    cr_assert_gt(json_number_value(at(FIRST "call_ns")), 0);
    assert_number(FIRST "admissible.checks", 32 * 1200);
    const char *worst = text_at(FIRST "admissible.worst");
    assert_contains(worst, "\"cell\":[2,1]");
    assert_contains(text_at(FIRST "longer_path"), "gridbench solve");
    audit_file("e.yaml", 1);
    assert_json(FIRST "admissible.worst", worst);
    audit_file("e.yaml --goals 3", 1);
    assert_number("goals", 3);
}

Test(audit, admissible_but_inconsistent_is_told_apart) {
    audit_flaw("['.....', '.....']", "dip", 1);
    assert_json(FIRST "admissible.holds", "true");
    assert_json(FIRST "consistent.holds", "false");
    assert_json(FIRST "consistent.worst.via", "[2,1]");
    assert_number(FIRST "consistent.worst.estimate", 3.414214);
    assert_number(FIRST "consistent.worst.limit", 1);
}

Test(audit, euclidean_is_caught_only_on_terrain_cheaper_than_1) {
    audit_flaw(OPEN_MAP, "euclidean", 0);
    audit_flaw("['rrrrr']", "euclidean", 1);
    assert_number(FIRST "admissible.worst.estimate", 4);
    assert_number(FIRST "admissible.worst.limit", 1);
}

Test(audit, the_goal_and_the_triangle_inequality_are_checked) {
    audit_flaw(OPEN_MAP, "offset", 1);
    assert_number(FIRST "zero_at_goal.violations", 15);
    audit_flaw(OPEN_MAP, "one_way", 1);
    assert_json(FIRST "consistent.holds", "true");
    assert_json(FIRST "triangle.holds", "false");
}

Test(audit, invalid_estimates_are_findings_here_and_in_a_run) {
    static const char *const cases[][2] = {{"not_a_number", "\"nan\""}, {"infinite", "\"inf\""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        audit_flaw(OPEN_MAP, cases[i][0], 1);
        assert_json(FIRST "valid.worst.estimate", cases[i][1]);
        assert_json(FIRST "valid.worst.cell", "[2,1]");
        cr_assert_eq(shell("gridbench run e.yaml -o e.h5 --force").exit_code, 1);
        cr_assert_str_eq(exported("e.h5", "status,check"), "solved,bad_estimate\n");
    }
    write_experiment(OPEN_MAP, "{name: max, of: [octile, {name: flawed, flaw: infinite}]}");
    audit_file("e.yaml", 1);
    assert_json(FIRST "valid.worst.estimate", "\"inf\"");
}

Test(audit, a_heuristic_that_prints_crashes_or_exits_spoils_nothing) {
    audit_flaw(OPEN_MAP, "prints", 0);
    static const char *const cases[][2] = {{"crashes", "Aborted"}, {"exits", "exited"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_experiment(OPEN_MAP,
                         kept(g_strdup_printf("[octile, {name: flawed, flaw: %s}]", cases[i][0])));
        output result = shell("gridbench audit e.yaml");
        cr_assert_eq(result.exit_code, 1);
        assert_contains(result.err, "flawed");
        assert_contains(result.err, cases[i][1]);
        assert_contains(result.err, "while estimating from 2,1 to ");
    }
}

Test(audit, a_crash_on_one_problem_keeps_the_reports_of_those_before) {
    write_experiment(OPEN_MAP, "{name: flawed, flaw: crashes}");
    shell_ok(
        "sed -i '/^problems:/a\\  - {name: row, map: {rows: [..]}, queries: {random: 1}}' e.yaml");
    output result = shell("gridbench audit e.yaml");
    cr_assert_eq(result.exit_code, 1, "%s", result.err);
    assert_contains(result.out, "row: 2 passable cells");
    cr_assert_null(strstr(result.out, "kept its promises"));
    assert_contains(result.err, "on tiny, ");
    audit_file("e.yaml", 1);
    assert_json("problem", "\"row\"");
    cr_assert(json_is_false(json_object_get(report, "complete")));
}

Test(audit, a_negative_distance_is_zero_and_counted_and_a_ranking_stands) {
    audit_flaw(OPEN_MAP, "negative", 1);
    assert_json(FIRST "valid.holds", "true");
    assert_number(FIRST "consistent.worst.limit", 1);
    /* One cell of 15, toward the 14 other goals and that of the query. */
    assert_number(FIRST "negative", 15.0 / (16 * 15));
    shell_ok(
        "sed -i 's/flaw: negative}/&}, {name: dijkstra/' e.yaml; gridbench run e.yaml -o e.h5");
    cr_assert_str_eq(exported("e.h5", "check,negative_estimates"), "ok,1\nok,\n");

    write_experiment("['.....']", "octile, rank: {name: sum, of: [manhattan, manhattan]}");
    shell_ok("sed -i 's/name: astar/name: focal/' e.yaml");
    audit_file("e.yaml", 0);
    assert_json("heuristics.1.ranking", "true");
    assert_json("heuristics.1.admissible.holds", "null");
    assert_json("heuristics.1.ratio.mean", "null");
    assert_json("heuristics.1.dominates", "[]");
    assert_number("heuristics.1.agreement", 1);

    write_experiment(OPEN_MAP, "octile, rank: {name: flawed, flaw: not_a_number}");
    shell_ok("sed -i 's/name: astar/name: focal/' e.yaml");
    audit_file("e.yaml", 1);
    assert_json("heuristics.1.valid.holds", "false");
}

Test(audit, several_maps_get_a_sample_of_goals) {
    const char *text = "problems: [{map: {generate: open, width: 7, height: 7, count: %d},\n"
                       "            queries: {random: 1}}]\nalgorithms: [astar]";
    write_text("e.yaml", kept(g_strdup_printf(text, 1)));
    audit_file("e.yaml", 0);
    assert_number("goals", 49);
    write_text("e.yaml", kept(g_strdup_printf(text, 2)));
    audit_file("e.yaml", 0);
    assert_number("goals", 32);
}

Test(audit, many_maps_make_one_summary_that_names_the_worst) {
    write_experiment(OPEN_MAP, "{name: flawed, flaw: euclidean}");
    shell_ok("sed -i -e '/^problems:/a\\  - {name: cheap, map: {rows: [rrrrr]}, queries: corners}' "
             "-e '/^problems:/a\\  - {name: mild, map: {rows: [r.]}, queries: [{from: [1, 0], to: "
             "[0, 0]}]}' "
             "-e '/^problems:/a\\  - {map: {generate: open, width: 6, height: 6, count: 27}, "
             "queries: {random: 1}}' e.yaml");
    output text = shell("gridbench audit e.yaml");
    cr_assert_eq(text.exit_code, 1, "%s", text.err);
    assert_contains(text.out, "30 problems: 994 passable cells");
    assert_contains(text.out, "toward 30 goals of the queries");
    assert_contains(text.out, "5 of 994 checks fail, on 2 of 30 problems");
    assert_contains(
        text.out, "Worst, on cheap: from 0,0 to the goal 4,0 it gives 4, but the true cost is 1.");
    cr_assert_lt(strlen(text.out), 2500);
    audit_file("e.yaml", 1);
    cr_assert_eq(json_array_size(json_object_get(report, "problems")), 30);
    cr_assert_eq(json_array_size(json_object_get(report, "summaries")), 1);
}

Test(audit, quality_and_dominance_match_a_case_worked_by_hand) {
    write_experiment("['.....', '.....']", "[zero, chebyshev, octile, perfect]");
    audit_file("e.yaml", 0);
    assert_json("heuristics.0.call_ns", "null");
    assert_number("heuristics.0.ratio.max", 0);
    assert_number("heuristics.1.ratio.min", 0.707107);
    assert_number("heuristics.3.ratio.mean", 1);
    /* Nearer than 4 are the four columns before the goal's. */
    assert_number("heuristics.0.must_expand", 8);
    assert_number("heuristics.0.expanded", 8);
    /* The root of b + b^2 + b^3 + b^4 = 8. */
    assert_number("heuristics.0.branching_factor", 1.297526);
    assert_number("heuristics.3.must_expand", 0);
    assert_number("heuristics.3.branching_factor", 1);
    assert_json("heuristics.0.dominates", "[]");
    assert_json("heuristics.3.dominates", "[\"zero\",\"chebyshev\"]");
    const char *text = shell_ok("gridbench audit e.yaml");
    assert_contains(text, "chebyshev dominates zero");
    assert_contains(text, "octile equals perfect");
}

Test(audit, a_dynamic_scenario_is_audited_after_its_patches) {
    write_text("wall.patch", "type patch\npatches 1\npatch 0\nheight 1\nwidth 3\nmap\n@@@\n");
    write_text("wall.scen", "version 2\nheight 4\nwidth 5\ncost 1 octile\npatch wall.patch\n"
                            "commands\nQ 0 0 0 4 0 4\nP 1 0 1 0\nQ 1 0 3 4 3 4\n");
    write_experiment(OPEN_MAP, "{name: flawed, flaw: spike}");
    shell_ok("sed -i '/queries:/d; s/map: .*/scen: wall.scen/' e.yaml");
    audit_file("e.yaml", 1);
    assert_number("passable_cells", 17);
    assert_number("queries", 1);
}

Test(audit, bad_usage_gets_one_message) {
    write_text("e.yaml", "problems: [{name: tiny, map: {rows: ['..']}, queries: {random: 1}}]\n"
                         "algorithms: [dijkstra]\n");
    static const char *const cases[][2] = {
        {"", "e.yaml:2:14: no algorithm has a heuristic"},
        {"--goals 0", "--goals"},
        {"--format xml", "xml"},
        {"--problem tinny", "tiny"},
        {"--draw error.doc", "error.doc"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output result = shell("gridbench audit e.yaml %s", cases[i][0]);
        cr_assert(result.exit_code == 2 && !*result.out, "%s", cases[i][0]);
        assert_contains(result.err, cases[i][1]);
    }
}

Test(audit, the_example_plugins_keep_their_promises_and_astar_stays_optimal) {
    const char *scenario = source_path("scenarios/heuristic-plugins.yaml");
    audit_file(kept(g_strdup_printf("'%s' --goals 2 --queries 2", scenario)), 0);
    assert_json("heuristics.2.consistent.holds", "false");

    output ran = shell("gridbench run '%s' -o e.h5", scenario);
    cr_assert(ran.exit_code == 0 && !strstr(ran.err, "reopened"), "%s", ran.err);
    write_text("rows", exported("e.h5", "algorithm,expanded,reopened,cost,optimal_cost"));
    cr_assert_str_eq(shell_ok("grep ^octile, rows | cut -d, -f2,3"),
                     shell_ok("grep ^plain_octile, rows | cut -d, -f2,3"));
    cr_assert_str_eq(shell_ok("cut -d, -f4 rows"), shell_ok("cut -d, -f5 rows"));
    shell_ok("grep -E '^patchy,[0-9]+,[1-9]' rows");
}
