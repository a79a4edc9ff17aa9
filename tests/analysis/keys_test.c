/* Tags, ranges and bins, and the selection of a paper's queries. */
#include "../support/exported.h"
#include "../support/inputs.h"
#include "../support/worked_results.h"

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

#define SWEEP "algorithms: [astar, {name: wastar, weight: [1.5, 3]}]\nproblems:\n"

Test(keys, queries_that_were_chosen_on_are_not_reported_under_another_tag) {
    write_text("q.csv", "start_x,start_y,goal_x,goal_y\n0,0,4,0\n0,0,3,0\n");
    write_text("more.csv", "start_x,start_y,goal_x,goal_y\n0,0,4,0\n0,0,2,0\n");
    write_text("e.yaml",
               SWEEP "- {name: a, map: {rows: [.....]}, queries: q.csv, tags: {split: train}}\n"
                     "- {name: b, map: {rows: [.....]}, queries: q.csv, tags: {split: test}}\n"
                     "- {name: c, map: {rows: [.....]}, queries: more.csv, tags: {split: test}}\n");
    shell_ok("gridbench run e.yaml -o r.h5");
    const char *rows = shell_ok("gridbench table r.h5 --choose-on split=train --format csv");
    assert_cell(rows, "queries", 0, "1");
    assert_cell(rows, "length", 0, "2");
    output ran = shell("gridbench table r.h5 --choose-on split=train --where problem=b");
    cr_assert_eq(ran.exit_code, 2);
}

Test(keys, an_algorithm_without_the_option_stands_under_each_of_its_values) {
    write_text("e.yaml", SWEEP "- {map: {rows: [.....]}, queries: corners}\n");
    shell_ok("gridbench run e.yaml -o r.h5");
    cr_assert_str_eq(shell_ok("gridbench table r.h5 --wide weight --columns length --format csv"),
                     "algorithm,length[1.5],length[3]\nastar,4,4\nwastar,4,4\n");
}

Test(keys, maps_with_one_file_name_stay_apart_also_across_files) {
    shell_ok("mkdir d1 d2 && printf '...\\n' > d1/m.map && printf '.....\\n' > d2/m.map && "
             "sed -i '1i type octile\\nheight 1\\nwidth 3\\nmap' d1/m.map && "
             "sed -i '1i type octile\\nheight 1\\nwidth 5\\nmap' d2/m.map");
    write_text("1.yaml", "algorithms: [astar]\nproblems:\n- {map: d1/m.map, queries: corners}\n");
    write_text("2.yaml", "algorithms: [astar]\nproblems:\n- {map: d2/m.map, queries: corners}\n");
    shell_ok("(cat 1.yaml; tail -1 2.yaml) > 3.yaml; for i in 1 2 3; do gridbench run $i.yaml -o "
             "$i.h5 || exit; done");
    assert_cell(shell_ok("gridbench table 3.h5 --by map --format csv"), "length", 1, "4");
    assert_cell(shell_ok("gridbench table 1.h5 2.h5 --by map --format csv"), "length", 1, "4");
}
