#include "support/inputs.h"

#include <math.h>

SCRATCH_SUITE(scenario);

#define DYNAMIC "version 2\nheight 2\nwidth 3\ncost 2 other octile\npatch p.patch\ncommands\n"
#define PATCHES                                                                               \
    "type patch\npatches 2\npatch 0\nheight 2\nwidth 1\nmap\n@\nT\npatch 1\nheight 1\nwidth " \
    "2\nmap\n..\n"

static const char *with_scenario(const char *text, const char *more_keys) {
    write_text("m.map", "height 2\nwidth 3\nmap\n.@.\n...\n");
    write_text("s.scen", text);
    return with_entry("scen: s.scen%s", more_keys);
}

static problem_query first_query(const char *text, const char *more_keys) {
    g_autoptr(experiment) parsed = parse_experiment(with_scenario(text, more_keys));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    return loaded->queries[0];
}

Test(scenario, is_the_same_in_every_published_form) {
    static const char *const forms[] = {
        "version 1\n7\tm.map\t3\t2\t0\t1\t2\t0\t3.00\n",
        "version 1.0\r\n7 maps/gone/m.map 3 2 0 1  2 0 3.00",
        ("\xef\xbb\xbfVersion 1\n# made by hand\n\n7\tC:\\my "
         "maps\\m.map\t3\t2\t0\t1\t2\t0\t3.00\t\n\n"),
        "7 m.map 3 2 0 1 2 0 3.00\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        problem_query query = first_query(forms[i], "");
        assert_point(query.start, 0, 1);
        assert_point(query.goal, 2, 0);
        cr_assert(query.index == 0 && query.bucket == 7 && query.published == 3);
        cr_assert_str_eq(query.published_text, "3.00");
    }
}

Test(scenario, only_a_file_with_two_decimals_gets_their_tolerance) {
    cr_assert_float_eq(first_query("0 m.map 3 2 0 0 2 0 100.00", "").tolerance, 0.006, 1e-12);
    cr_assert_float_eq(
        first_query("0 m.map 3 2 0 0 2 0 100.00\n0 m.map 3 2 0 0 2 0 1.41421", "").tolerance, 0.001,
        1e-12);
}

Test(scenario, length_0_means_no_path_unless_the_ends_are_equal) {
    cr_assert_eq(first_query("0 m.map 3 2 0 0 0 0 0", "").published, 0);
    cr_assert(isinf(first_query("0 m.map 3 2 0 0 2 0 0", "").published));
}

Test(scenario, its_lengths_do_not_count_under_other_rules) {
    static const char *const rules[] = {", movement: {connectivity: 4}",
                                        ", movement: {diagonal_cost: 1.414214}",
                                        ", movement: {corner_cutting: always}",
                                        ", terrain: {.: 2}",
                                        ", cost_model: freight",
                                        ", robot: {radius: 1}"};
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        problem_query query = first_query("0 m.map 3 2 0 0 2 0 4", rules[i]);
        cr_assert(isnan(query.published), "%s", rules[i]);
        cr_assert_str_eq(query.published_text, "4");
    }
}

/* The indices of the queries, with a bar between problems. */
static const char *indices(const char *text) {
    g_autoptr(experiment) parsed = parse_experiment(text);
    GString *all = g_string_new(NULL);
    for (size_t i = 0; i < parsed->problem_count; i++) {
        g_autoptr(problem) loaded = load_problem(parsed, i);
        for (size_t query = 0; query < loaded->query_count; query++) {
            g_string_append_printf(all, "%d", (int)loaded->queries[query].index);
        }
        g_string_append_c(all, '|');
    }
    return kept(g_string_free(all, FALSE));
}

Test(scenario, queries_keep_their_index_when_split_by_map_and_thinned) {
    write_text("n.map", "height 1\nwidth 1\nmap\n.\n");
    const char *pair = "0 m.map 3 2 0 0 0 0 0\n0 n.map 1 1 0 0 0 0 0\n";
    const char *eight = kept(g_strconcat(pair, pair, pair, pair, NULL));
    cr_assert_str_eq(indices(with_scenario(eight, "")), "0246|1357|");
    cr_assert_str_eq(indices(with_scenario(eight, ", every: 3")), "06|3|");
    cr_assert_str_eq(indices(with_scenario(eight, ", sample: 99")), "0246|1357|");
    const char *sampled = with_scenario(eight, ", sample: 5");
    cr_assert_eq(strlen(indices(sampled)), 5 + 2);
    cr_assert_str_eq(indices(sampled), indices(sampled));
    cr_assert_str_neq(indices(sampled), indices(kept(g_strconcat(sampled, "seed: 2", NULL))));
}

Test(scenario, faults_are_located_and_named) {
    static const char *const cases[][2] = {
        {"version 1\n", "s.scen:2:1: expected a query, but the file ends"},
        {"version 3\n", "s.scen:1:1: expected version 1 or version 2"},
        {"My queries\n", "s.scen:1:1: expected 'version 1', and then a query"},
        {"0 m.map 0 0 2 0 4\n", "s.scen:1:1: this is the old 7-column form"},
        {"version 1\n0 m.map 3 2 0 0\n", "s.scen:2:1: the line has 6 of the 9 columns"},
        {"0 m.map 3 2 0 0 2 0 4 4\n", "s.scen:1:23: the line has 10 columns"},
        {"0,m.map,3,2,0,0,2,0,4\n", "s.scen:1:1: columns must be separated by tabs or spaces"},
        {"0 m.map 3 2 0 0 2 0 4,5\n",
         "s.scen:1:21: expected the length as a number with a decimal"},
        {"0 m.map 3 2 0 0 2 0 nan\n", "s.scen:1:21: expected the length"},
        {"0 m.map 3 2 -1 0 2 0 4\n", "s.scen:1:13: the start -1,0 is off the map"},
        {"0 m.map 4 2 0 0 2 0 4\n",
         "s.scen:1: the scenario is for a map of 4 x 2 cells, but m.map has 3 x 2"},
        {DYNAMIC "Q 0 0 0 2 0 2\n", "s.scen:7:1: expected 'P bucket patch x y', or 'Q"},
        {DYNAMIC "P 0 2 0 0\nQ 0 0 0 2 0 2 2\n", "s.scen:7:5: there is no patch 2"},
        {DYNAMIC "P 0 1 2 0\nQ 0 0 0 2 0 2 2\n",
         "s.scen:7:5: patch 1, of 2 x 1 cells, reaches off"},
        {"version 2\nheight 2\ncommands\n", "s.scen:3:1: 'height', 'width' and 'patch' must"},
    };
    write_text("p.patch", PATCHES);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(with_scenario(cases[i][0], ""), cases[i][1]);
    }
}

Test(scenario, a_dynamic_one_starts_free_and_keeps_the_patches_of_skipped_queries) {
    write_text("p.patch", PATCHES);
    g_autoptr(experiment) parsed = parse_experiment(with_scenario(
        DYNAMIC "Q 0 0 0 2 0 9 2\nP 0 0 1 0\nQ 0 0 0 2 0 9 -1\nP 0 1 1 1\nQ 1 0 0 2 0 9 4\n",
        ", every: 2"));
    g_autoptr(problem) loaded = load_problem(parsed, 0);
    cr_assert(loaded->dynamic && loaded->terrain.may_appear['T'] &&
              !loaded->terrain.may_appear['S']);
    cr_assert(loaded->queries[0].patches_before == 0 && loaded->queries[0].published == 2);
    cr_assert(loaded->queries[1].patches_before == 2 && loaded->queries[1].published == 4);
    cr_assert_str_eq(drawn(&loaded->terrain), ".../...");
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(edit));
    problem_apply_patches(loaded, 0, 1, loaded->terrain.letters, NULL);
    problem_apply_patches(loaded, 1, 2, loaded->terrain.letters, changed);
    cr_assert_str_eq(drawn(&loaded->terrain), ".@./...");
    cr_assert(changed->len == 1 && g_array_index(changed, edit, 0).cell == 4);
    cr_assert(isinf(first_query(DYNAMIC "Q 0 0 0 2 0 9 -1\n", "").published));
}

Test(scenario, a_damaged_patch_file_is_refused) {
    const char *text = with_scenario(DYNAMIC "Q 0 0 0 2 0 9 2\n", "");
    assert_refused(text, "s.scen:5:7: cannot read the patch file 'p.patch'");
    write_text("p.patch", "type patch\npatches 2000000000\npatch 0\nheight 1\nwidth 1\nmap\n@\n");
    assert_refused(text, "p.patch:8:1: expected 'patch' and a number, but the file ends");
    write_text("p.patch", "type patch\npatches 1\npatch 1\n");
    assert_refused(text, "p.patch:3:1: expected patch 0");
}

static const char *with_public(const char *key, const char *path, const char *more_keys) {
    return with_entry("%s: '%s'%s", key, data_path(path), more_keys);
}

Test(scenario, the_published_oddities_load_or_are_refused_by_name) {
    cr_assert_str_eq(
        drawn_map(with_public("map", "oddities/no-type-line/sample.map", ", queries: corners")),
        "...../.....");
    cr_assert_str_eq(
        indices(with_public("scen", "oddities/trailing-blank-lines/*.scen", ", every: 9")),
        "0918273645546372|");
    assert_contains(refusal(with_public("scen", "oddities/dims-differ-multi-map/*.txt", "")),
                    "512 x 512 cells, but");
    assert_contains(refusal(with_public("scen", "oddities/no-version-7-columns/*.txt", "")),
                    "7-column");
    assert_contains(
        refusal(with_public("map", "oddities/octile-corner-type/*.map", ", queries: corners")),
        "octile-corner");
}
