/* Tags, ranges and bins, and the selection of a paper's queries. */
#include "../support/exported.h"
#include "../support/inputs.h"

SCRATCH_SUITE(keys);

/* On a corridor of 41 cells, query i has the length i and the bucket i / 4. */
static void run_corridor(const char *problems) {
    g_autoptr(GString) scenario = g_string_new("version 1\n");
    for (int i = 0; i <= 40; i++) {
        g_string_append_printf(scenario, "%d\tc.map\t41\t1\t0\t0\t%d\t0\t%d\n", i / 4, i, i);
    }
    write_text("c.scen", scenario->str);
    write_text("c.map", "type octile\nheight 1\nwidth 41\nmap\n"
                        ".........................................\n");
    write_text("e.yaml", kept(g_strconcat("algorithms: [{name: wastar, weight: [1.1, 1.25, 1.3]}]\n"
                                          "problems: ",
                                          problems, NULL)));
    shell_ok("gridbench run e.yaml -o r.h5");
}

static const char *counted(const char *flags) {
    return shell_ok("gridbench table r.h5 --format csv --columns queries %s | cut -d, -f1,3 | "
                    "tail -n+2 | uniq | tr '\\n' ' '",
                    flags);
}

Test(keys, spread_keeps_the_first_query_and_the_last_of_each_run) {
    run_corridor("[{name: a, scen: c.scen, spread: 4}, {name: b, scen: c.scen, spread: 4, "
                 "min_length: 10}]");
    write_text("q", exported("r.h5", "problem,query"));
    assert_text(shell_ok("uniq q | tr '\\n' ' '"), "a,0 a,9 a,19 a,29 a,39 b,19 b,29 b,39 ");
}

Test(keys, a_tag_groups_and_filters) {
    run_corridor("[{scen: c.scen, every: 10, tags: {split: train}}, "
                 "{scen: c.scen, tags: {split: test}}, {scen: c.scen, every: 40}]");
    assert_text(counted("--by split"), "train,5 test,41 ,2 ");
    assert_text(counted("--by split --where split=test"), "test,41 ");
    assert_text(counted("--by split --where split!=test"), "train,5 ,2 ");
}

Test(keys, a_range_holds_its_ends_and_a_bin_is_named_by_its_range) {
    run_corridor("[{scen: c.scen}]");
    assert_text(counted("--by bucket --where bucket=2..3"), "2,4 3,4 ");
    assert_text(counted("--by bucket --where 'bucket=..<1' --where bucket=10.."), "0,4 10,1 ");
    assert_text(counted("--by bucket:5"), "0..4,20 5..9,20 10..14,1 ");
    assert_text(counted("--by weight:0.1"), "1.1..<1.2,41 1.2..<1.3,41 1.3..<1.4,41 ");
    assert_text(counted("--by weight --where weight=1.2.."), "1.25,41 1.3,41 ");
    assert_contains(shell("gridbench table r.h5 --by map:5").err, "'c' is no number");
    assert_contains(shell("gridbench table r.h5 --by bucket:0").err, "a width above 0");
    assert_contains(shell("gridbench table r.h5 --where 'bucket>=5'").err, "bucket=10..");
}

Test(keys, a_tag_may_not_hide_another_key) {
    const char *map = "map: {generate: random, width: 9, height: 9}, queries: corners";
    assert_contains(refusal(with_entry("%s, tags: {family: x}", map)), "is a key already");
    assert_contains(refusal(with_entry("%s, unknown: [1, 2], tags: {unknown: x}", map)),
                    "is a key already");
    assert_contains(refusal(with_entry("%s, tags: {a=b: x}", map)), "could not name");
    assert_contains(refusal(with_entry("%s, tags: [DAO]", map)), "such as {set: DAO}");
    assert_contains(refusal(with_entry("%s, min_length: 1", map)), "without 'scen'");
}
