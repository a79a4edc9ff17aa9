#include "support/program.h"

SCRATCH_SUITE(fuzz);

#define WEIGHTS "terrain: {S: 3}\n"
#define PATCHED                                                                 \
    "problems: [{map: {rows: ['...']}, queries: [{from: [0, 0], to: [2, 0]},\n" \
    "            {changes: {at: [1, 0], rows: ['@']}, from: [0, 0], to: [2, 0]}]}]\n"
#define JOURNEYS "problems: [{map: {rows: ['...']}, queries: corners, journey: {known: none}}]\n"

static void plant(const char *search, const char *rest) {
    shell_ok("cp '%s' .", source_path("tests/faults/planted.c"));
    write_text("e.yaml",
               kept(g_strdup_printf("plugins: [planted.c]\nalgorithms: [{%s, label: p}]\n%s",
                                    search, rest)));
}

static output fuzz_bug(const char *bug, const char *rest, int maps) {
    plant(kept(g_strconcat("name: planted, bug: ", bug, NULL)), rest);
    return shell("gridbench fuzz e.yaml --maps %d", maps);
}

/* The cells, the cells that are not plain ground, the queries and the changes of a written case. */
static const char *size_of_case(const char *kind) {
    return shell_ok(
        "f=faults/p-%s.yaml; rows=$(sed -n 's/^    map: {.rows.: //p' $f | tr -d '][\", }');"
        "odd=${rows//./}; echo -n ${#rows} ${#odd} $(grep -o '\"from\"' $f | wc -l) "
        "$(grep -o '\"at\"' $f | wc -l)",
        kind);
}

static void assert_shrunk(output found, const char *kind, const char *size, const char *command) {
    cr_assert_eq(found.exit_code, 1, "%s%s", found.out, found.err);
    assert_contains(found.out,
                    kept(g_strdup_printf("gridbench %s faults/p-%s.yaml", command, kind)));
    cr_assert_str_eq(size_of_case(kind), size, "%s has the size %s:\n%s", kind, size_of_case(kind),
                     found.out);
    cr_assert(!strstr(found.out, "another rule") && !strstr(found.out, "did not recur"), "%s",
              found.out);
}

Test(fuzz, planted_bugs_are_found_shrunk_and_repeated_by_run) {
    static const struct {
        const char *bug, *rest, *kind, *size, *repeated;
    } bugs[] = {
        {"last_column", "", "missed_path", "5 0 1 0", "missed_path"},
        {"swapped_sides", "", "missed_path", "2 0 1 0", "missed_path"},
        {"stays", "", "start_is_goal", "1 0 1 0", "missed_path"},
        {"closed_goal", "", "missed_path", "2 0 2 0", "missed_path"},
        {"no_path_crash", "", "crash", "3 1 1 0", "crashed"},
        {"no_weights", WEIGHTS, "longer_path", "4 1 1 0", "bound_exceeded"},
        {"drops_goal", "", "wrong_goal", "5 0 1 0", "invalid_path"},
        {"no_obstacles", "", "blocked_cell", "3 1 1 0", "invalid_path"},
        {"no_updates", PATCHED, "blocked_cell", "3 0 2 1", "invalid_path"},
        {"no_updates", JOURNEYS, "invalid_path", "4 0 1 1", "invalid_path"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bugs); i++) {
        assert_shrunk(fuzz_bug(bugs[i].bug, bugs[i].rest, 80), bugs[i].kind, bugs[i].size, "run");
        output repeated = shell("cd faults; gridbench run p-%s.yaml -o r.h5 --force", bugs[i].kind);
        cr_assert_eq(repeated.exit_code, 1, "%s: %s", bugs[i].bug, repeated.err);
        assert_contains(repeated.err, kept(g_strconcat(bugs[i].repeated, " in ", NULL)));
        cr_assert(!strstr(repeated.err, "another rule"), "%s: %s", bugs[i].bug, repeated.err);
    }
}

Test(fuzz, a_hang_is_shrunk) {
    assert_shrunk(fuzz_bug("row_hang", "limits: {time: 1s}\n", 40), "hang", "3 0 1 0", "run");
}

Test(fuzz, a_deadline_that_a_right_search_misses_is_no_hang) {
    write_text("e.yaml", "algorithms: [dijkstra]\nlimits: {time: 1us}\n");
    shell_ok("gridbench fuzz e.yaml --maps 50");
}

Test(fuzz, a_heuristic_is_held_to_its_promises) {
    plant("name: astar, heuristic: too_high", "");
    output found = shell("gridbench fuzz e.yaml --maps 30");
    assert_shrunk(found, "inadmissible", "4 0 1 0", "audit");
    assert_contains(found.out, "promises to be admissible and estimates 2, but a path costs 1.414");
    cr_assert_eq(shell("gridbench audit faults/p-inadmissible.yaml").exit_code, 1);

    plant("name: astar, heuristic: uneven", "");
    assert_shrunk(shell("gridbench fuzz e.yaml --maps 30"), "inconsistent", "3 0 1 0", "audit");
}

Test(fuzz, a_fault_that_needs_an_earlier_map_is_not_promised_to_recur) {
    output found = fuzz_bug("earlier_map", "", 20);
    cr_assert_eq(found.exit_code, 1);
    assert_contains(found.out, "depends on chance or on an earlier map");
}

Test(fuzz, a_report_shows_the_earlier_query_both_paths_and_the_case_as_json) {
    const char *text = fuzz_bug("closed_goal", "", 30).out;
    assert_contains(text, "Before that, it was asked from ");
    assert_contains(text, "the search says that there is no path, but one costs 1.\n");
    assert_contains(text, "    map           its path      a best path\n");
    assert_contains(read_text("faults/p-missed_path.json"), "\"answer\": {\"path\": null");
    cr_assert_str_eq(shell("gridbench fuzz e.yaml --maps 30 -o again | grep ' maps (.*%%)'").out,
                     shell_ok("grep ' maps (.*%%)' <<'END'\n%s\nEND", text));
    shell_ok("diff -r faults again; ! gridbench fuzz e.yaml --maps 30 --seed 2 -o other && ! diff "
             "-r faults other");
}

Test(fuzz, another_rule_is_named_and_passes_once_it_is_pasted) {
    static const char *const rules[][3] = {
        {"cuts_corners", "",
         "movement: {connectivity: 8, diagonal_cost: sqrt2, corner_cutting: always}\n"},
        {"diagonal_1_4", WEIGHTS,
         "movement: {connectivity: 8, diagonal_cost: 1.4, corner_cutting: never}\n"},
        {"ends", WEIGHTS, "cost_model: ends\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        output found = fuzz_bug(rules[i][0], rules[i][1], 100);
        cr_assert_eq(found.exit_code, 1, "%s", found.out);
        assert_contains(found.out, rules[i][2]);
        output repeated = shell("gridbench run $(ls faults/*.yaml | head -1) -o r.h5 --force; "
                                "s=$?; rm -r faults; exit $s");
        cr_assert_eq(repeated.exit_code, 1);
        assert_contains(repeated.err, rules[i][2]);
        found = fuzz_bug(rules[i][0], kept(g_strconcat(rules[i][1], rules[i][2], NULL)), 100);
        cr_assert_eq(found.exit_code, 0, "%s", found.out);
    }
}

Test(fuzz, a_kept_fault_passes_until_it_becomes_more_frequent) {
    cr_assert_eq(fuzz_bug("last_column", "", 200).exit_code, 1);
    const char *again = "gridbench fuzz e.yaml --maps 200 --seed 5 --known kept";
    assert_contains(shell_ok("mv faults kept; %s", again), "the known fault missed_path occurred");
    cr_assert(!exists("faults"));

    plant("name: planted, bug: stays", "");
    output other = shell("%s", again);
    cr_assert_eq(other.exit_code, 1);
    assert_contains(other.out, "missed_path occurred on 0 maps; if it is fixed");

    plant("name: planted, bug: last_column", "");
    output grown = shell("sed -i 's/faulty_maps: [0-9]*/faulty_maps: 1/' kept/*.yaml; %s", again);
    cr_assert_eq(grown.exit_code, 1);
    assert_contains(grown.out, "It is known, but occurred on only 1 of 200 maps then.");
}

Test(fuzz, a_label_stays_text_in_markdown_junit_and_file_names) {
    plant("name: planted, bug: stays", "");
    shell_ok("sed -i 's|label: p|label: \"../<b>*\"|' e.yaml");
    const char *markdown = shell("gridbench fuzz e.yaml --maps 20 --format markdown -o 'a b'").out;
    assert_contains(markdown, "\n    gridbench run 'a b/____b__");
    cr_assert(g_str_has_prefix(markdown, "#### ") && !strstr(markdown, "<b>*"), "%s", markdown);
    const char *junit = shell("gridbench fuzz e.yaml --maps 20 --format junit").out;
    assert_contains(junit, "tests=\"1\" failures=\"1\"");
    assert_contains(junit, "name=\"../&lt;b&gt;*\"");
    assert_contains(junit, "\n    map           a best path\n");
}

Test(fuzz, float_costs_and_layers_of_a_problem_reach_the_case_and_its_experiment) {
    shell_ok("for y in $(seq 20); do seq -s, -f \"$y.%%02g\" 20; done > costs.csv");
    output found =
        fuzz_bug("no_weights",
                 "problems: [{map: costs.csv, terrain: {other: cost}, queries: corners}]\n", 30);
    assert_contains(found.out, "gridbench run faults/p-longer_path.yaml");
    cr_assert_eq(shell("gridbench run faults/p-longer_path.yaml -o a.h5").exit_code, 1);

    found = fuzz_bug(
        "none",
        "problems: [{map: {rows: ['...']}, layers: {jam: {rows: ['191']}}, queries: corners,\n"
        "            cost_model: {name: freight, congestion: jam}}]\n",
        30);
    assert_contains(found.out, "'a' costs 1 with jam 9");
    cr_assert_str_eq(size_of_case("longer_path"), "4 1 1 0");
    cr_assert_eq(shell("gridbench run faults/p-longer_path.yaml -o b.h5").exit_code, 1);
}

Test(fuzz, right_searches_pass_and_one_that_answers_nothing_does_not) {
    write_text("e.yaml",
               "algorithms: [{name: astar, heuristic: landmarks}, jps, greedy]\n" WEIGHTS);
    const char *text = shell_ok("gridbench fuzz e.yaml --maps 100");
    assert_contains(text, "jps refused ");
    assert_contains(text, "greedy: 0 new faults in ");
    write_text("e.yaml", "algorithms: [dstar_lite]\n" JOURNEYS);
    assert_contains(shell_ok("gridbench fuzz e.yaml --budget 1ns"), " on 50 maps");
    cr_assert(!exists("faults"));

    write_text("e.yaml", "algorithms: [jps, theta]\nmovement: {any_angle: true}\n");
    output refused = shell("gridbench fuzz e.yaml --maps 10");
    cr_assert_eq(refused.exit_code, 2);
    assert_contains(refused.err, "jps gave no answer that could be checked");
    assert_contains(refused.out, "jps refused 10 more maps: ");
    assert_contains(refused.out, "theta: 0 new faults in ");
}

Test(fuzz, a_program_is_repeated_from_its_own_folder) {
    shell_ok("mkdir lib; cd lib; gridbench new search mine --javascript; "
             "sed -i 's/^  const index/  if (grid.width >= 3) throw new Error(\"three\");\\n&/' "
             "mine.js");
    output found = shell("gridbench fuzz lib/mine.yaml --maps 30 -o out/faults");
    assert_contains(found.out, "reported: Error: three");
    assert_contains(found.out, "\n    . . .   ");
    assert_contains(shell("gridbench run out/faults/mine-crash.yaml -o r.h5").err, "Error: three");
}
