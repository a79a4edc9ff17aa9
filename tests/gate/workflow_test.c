/* `compare` and `accept` on real runs. */
#include "support/exported.h"

SCRATCH_SUITE(workflow);

#define OPEN \
    "{map: {generate: open, width: 16, height: 16}, queries: [{from: [0, 0], to: [15, 9]}]}"
#define TINY "{name: tiny, map: {rows: ['..', '..']}, queries: [{from: [0, 0], to: [1, 1]}]}"
#define RENAMED "{name: other, map: {rows: ['..', '..']}, queries: [{from: [0, 0], to: [1, 1]}]}"

static void run(const char *name, const char *experiment) {
    write_text(kept(g_strconcat(name, ".yaml", NULL)), experiment);
    shell_ok("gridbench run %s.yaml --force", name);
}

Test(workflow, names_order_and_repetitions_may_change) {
    run("old", "problems: [" OPEN ", " TINY "]\nalgorithms: [astar, jps]");
    run("new", "problems: [" RENAMED ", " OPEN "]\nalgorithms: [jps, astar]\nrepetitions: 2");
    assert_contains(shell_ok("gridbench compare old.h5 new.h5 --strict"), "4 rows matched, 0 new");
}

Test(workflow, other_rules_or_other_maps_are_an_error) {
    run("old", "problems: [" TINY "]\nalgorithms: [astar]");
    run("rules", "problems: [" TINY "]\nalgorithms: [astar]\nmovement: {corner_cutting: always}");
    run("maps", "problems: [" OPEN "]\nalgorithms: [astar]");
    output rules = shell("gridbench compare old.h5 rules.h5");
    cr_assert_eq(rules.exit_code, 2);
    assert_contains(rules.err, "different movement rules");
    output maps = shell("gridbench compare old.h5 maps.h5");
    cr_assert_eq(maps.exit_code, 2);
    assert_contains(maps.err, "nothing in common");
}

Test(workflow, a_regression_can_be_repeated_and_then_accepted) {
    run("e", "problems: [" OPEN "]\nalgorithms: [{name: astar, label: my search}]");
    shell_ok("gridbench accept e.h5 -o base/line.h5");
    run("e", "problems: [" OPEN "]\nalgorithms: [{name: dijkstra, label: my search}]");
    cr_assert_eq(shell("gridbench compare base/line.h5 e.h5 >said").exit_code, 1);
    assert_contains(shell_ok("grep 'gridbench solve' said | bash -e"), "my search");
    assert_contains(shell_ok("gridbench accept e.h5 -o base/line.h5"), "regression");
    shell_ok("gridbench compare base/line.h5 e.h5 --strict");
}

Test(workflow, a_baseline_names_no_place_and_finds_its_inputs_in_another_checkout) {
    shell_ok("mkdir -p one/scenarios one/maps");
    write_text("one/maps/a.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    run("one/scenarios/e",
        "problems: [{map: ../maps/a.map, queries: corners}]\nalgorithms: [astar]");
    shell_ok(
        "gridbench run one/scenarios/e.yaml -o r.h5 && gridbench accept r.h5 -o one/results/b.h5");
    shell_ok("mv one two && ! h5dump two/results/b.h5 | grep -F \"$PWD\"");
    assert_contains(exported("two/results/b.h5 --table shards", "host"), "machine-");
    output shown = shell("gridbench export two/results/b.h5 --experiment");
    assert_contains(shown.err, " two/scenarios.");
    cr_assert_null(strstr(shown.err, "warning"), "%s", shown.err);
}

Test(workflow, a_revisions_results_find_its_checkout_and_not_the_working_tree) {
    write_text("a.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    write_text("e.yaml", "problems: [{map: a.map, queries: corners}]\nalgorithms: [astar]");
    shell_ok("mkdir -p gate/new && cp a.map e.yaml gate/new && sed -i '$s/.../.@./' a.map");
    shell_ok("cd gate/new && gridbench run e.yaml -o ../new.h5");
    assert_contains(shell_ok("gridbench solve gate/new.h5"), "optimal cost 2");
}

Test(workflow, accept_refuses_a_crash_a_shard_and_a_target_that_is_no_baseline) {
    write_text("e.yaml", kept(g_strdup_printf("plugins: ['%s']\nproblems: [" TINY
                                              "]\nalgorithms: [{name: faulty, fault: abort}]",
                                              source_path("tests/run/plugins/faulty.c"))));
    cr_assert_eq(shell("gridbench run e.yaml").exit_code, 1);
    cr_assert_eq(shell("gridbench accept e.h5 -o b.h5").exit_code, 1);
    run("good", "problems: [" TINY ", " OPEN "]\nalgorithms: [astar]");
    shell_ok("gridbench run good.yaml --shard 0/2 -o shard.h5");
    cr_assert_eq(shell("gridbench accept shard.h5 -o b.h5").exit_code, 2);
    cr_assert_not(exists("b.h5"));
    cr_assert_eq(shell("gridbench accept good.h5 -o good.yaml").exit_code, 2);
    assert_contains(read_text("good.yaml"), "algorithms");
    shell_ok("gridbench accept e.h5 -o b.h5 --force");
}

Test(workflow, a_bad_threshold_is_found_before_the_run) {
    static const char *const cases[][2] = {
        {"{expanded: 5}", "e.yaml:1:24: the threshold of expanded is '5'; write a percentage"},
        {"{expanded: -1%}", "write a percentage"},
        {"{expandd: 5%}", "expanded"},
        {"{race: 0}", "no timing can rule out"},
        {"{algorithms: {astra: {cost: 1%}}}", "e.yaml:1:27: unknown algorithm 'astra'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("e.yaml",
                   kept(g_strdup_printf("thresholds: %s\nproblems: [" TINY "]\nalgorithms: [astar]",
                                        cases[i][0])));
        output refused = shell("gridbench run e.yaml");
        cr_assert_eq(refused.exit_code, 2);
        assert_contains(refused.err, cases[i][1]);
    }
}

Test(workflow, a_plugin_is_compiled_again_when_a_system_header_or_a_linked_library_changes) {
    shell_ok("mkdir system && gridbench new heuristic mine && sed -i -e '1i #include <far.h>' -e "
             "'s/_INFO(\"mine\", \"[^\"]*\"/_INFO(\"mine\", far_text/' mine.c");
    const char *list = "CFLAGS='-isystem system' LDFLAGS='-L. -lfar' gridbench list mine "
                       "--plugin mine.c";
    write_text("system/far.h", "extern const char far_text[];\n");
    for (int version = 1; version <= 2; version++) {
        shell_ok("echo 'const char far_text[] = \"version %d\";' | cc -fPIC -c -x c - -o far.o && "
                 "ar rc libfar.a far.o",
                 version);
        assert_contains(shell_ok("%s", list), kept(g_strdup_printf("version %d", version)));
    }
    write_text("system/far.h", "#define far_text \"version 3\"\n");
    assert_contains(shell_ok("%s", list), "version 3");
}
