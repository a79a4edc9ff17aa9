/* `list`, `new`, and the reference page that `list` writes. */
#include "support/exported.h"
#include "support/program.h"

SCRATCH_SUITE(commands);

Test(commands, list_shows_every_kind_and_one_entrys_options) {
    const char *overview = shell_ok("gridbench list");
    assert_contains(overview, "dstar_lite");
    assert_contains(overview, "landmarks");
    assert_contains(overview, "cost model");
    assert_contains(shell_ok("gridbench list landmarks"), "farthest, random");
    assert_contains(shell_ok("gridbench list manhattan"), "Promises with 8 moves: none");
    assert_contains(shell_ok("gridbench list jps"), "weighted terrain");

    output typo = shell("gridbench list astra");
    cr_assert_eq(typo.exit_code, 2);
    assert_contains(typo.err, "'astar'");
}

Test(commands, the_reference_page_matches_the_descriptors) {
    output difference = shell("gridbench list --all --format markdown | diff '%s' -",
                              source_path("docs/reference.md"));
    cr_assert_eq(difference.exit_code, 0,
                 "run: build/gridbench list --all --format markdown >docs/reference.md\n%s",
                 difference.out);
}

Test(commands, a_new_search_and_a_new_cost_model_run_as_they_are) {
    shell_ok("gridbench new search mine && gridbench new cost hills");
    shell_ok("sed -i 's/random: 100/random: 10/' *.yaml");
    output search = shell("gridbench run mine.yaml -o mine.h5");
    output cost = shell("gridbench run hills.yaml -o hills.h5");
    cr_assert(search.exit_code == 0 && cost.exit_code == 0, "%s%s", search.err, cost.err);
    cr_assert(!strstr(search.err, "warning") && !strstr(cost.err, "warning"));
    assert_contains(exported("mine.h5", "algorithm,status,check"), "mine,solved,ok");

    const char *climb = "gridbench solve '{rows: [., ., .]}' --plugin hills.c --format json "
                        "--cost-model '{name: hills, uphill: 3.5}'";
    assert_contains(shell_ok("%s --from 0,2 --to 0,0", climb), "\"cost\": 7");
    assert_contains(shell_ok("%s --from 0,0 --to 0,2", climb), "\"cost\": 2");
}

Test(commands, new_refuses_bad_names_and_overwrites_nothing) {
    write_text("mine.yaml", "precious");
    static const char *const cases[][2] = {
        {"heuristic mine", "exists already"},      {"heuristic octile", "is taken"},
        {"heuristic My-Idea", "cannot be a name"}, {"search ../up", "cannot be a name"},
        {"heuristc idea", "'heuristic'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        output refused = shell("gridbench new %s", cases[i][0]);
        cr_assert_eq(refused.exit_code, 2);
        assert_contains(refused.err, cases[i][1]);
    }
    cr_assert_str_eq(shell_ok("ls; cat mine.yaml"), "mine.yaml\nprecious");
}

Test(commands, a_heuristic_inside_a_plugins_is_asked_before_the_run_too) {
    shell_ok("cp %s .", source_path("scenarios/plugins/patchy.c"));
    write_text("e.yaml",
               "plugins: [patchy.c]\nproblems: [{map: {rows: ['..']}, queries: corners}]\n"
               "algorithms: [{name: astar, heuristic: {name: patchy, of: max}}]\n");
    output run = shell("gridbench run e.yaml -o e.h5");
    cr_assert_eq(run.exit_code, 2);
    assert_contains(run.err, "max needs heuristics");
}

Test(commands, a_heuristic_refuses_its_options_before_the_run) {
    write_text("e.yaml", "problems: [{map: {rows: ['..']}, queries: corners}]\n"
                         "algorithms: [{name: astar, heuristic: {name: max, of: [zero, max]}}]\n");
    output run = shell("gridbench run e.yaml -o e.h5");
    cr_assert_eq(run.exit_code, 2);
    assert_contains(run.err, "max needs heuristics");
    cr_assert_not(exists("e.h5"));
}
