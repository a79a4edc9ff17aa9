/* Bad and oversized input, through the program: one located line, exit 2 and no file. */
#include "support/inputs.h"

SCRATCH_SUITE(bad_input);

/* ASan reserves terabytes of address space, so a cap cannot be used with it. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(SANITIZED)
#define MEMORY_CAP ""
#else
#define MEMORY_CAP "ulimit -v 262144; "
#endif

static void assert_run_refuses(const char *text, const char *start) {
    if (text) {
        write_text("e.yaml", text);
    }
    const char *before = shell_ok("ls -A");
    output run = shell(MEMORY_CAP "gridbench run e.yaml -o out.h5");
    cr_assert_eq(run.exit_code, 2, "%s", run.err);
    cr_assert(g_str_has_prefix(run.err, start), "expected '%s' in:\n%s", start, run.err);
    cr_assert_str_eq(strchr(run.err, '\n'), "\n");
    cr_assert_str_empty(run.out);
    cr_assert_str_eq(shell_ok("ls -A"), before);
}

static void assert_map_refused(const char *map, const char *start) {
    write_text("m.map", map);
    assert_run_refuses(with_entry("map: m.map, queries: corners"), start);
}

Test(bad_input, a_truncated_map) {
    assert_map_refused("height 3\nwidth 2\nmap\n..\n..\n", "m.map:6:1: the file ends after 2 of 3");
}

Test(bad_input, a_ragged_row) {
    assert_map_refused("height 2\nwidth 3\nmap\n...\n..\n", "m.map:5:3: the row has 2 cells");
}

Test(bad_input, a_query_off_the_map) {
    assert_run_refuses(with_entry("map: {rows: [..]}, queries: [{from: [0, 0], to: [0, 1]}]"),
                       "e.yaml:1:61: the point 0,1 is off the map of 2 x 1 cells");
    write_text("m.map", "height 1\nwidth 2\nmap\n..\n");
    write_text("s.scen", "version 1\n0 m.map 2 1 0 0 2 0 2\n");
    assert_run_refuses(with_entry("scen: s.scen"), "s.scen:2:17: the goal 2,0 is off the map");
}

Test(bad_input, a_misspelt_key) {
    assert_run_refuses(with_entry("scne: s.scen"),
                       "e.yaml:1:13: unknown key 'scne'; did you mean 'scen'?");
}

Test(bad_input, a_duplicate_key) {
    assert_run_refuses("seed: 1\nseed: 2\n", "e.yaml:2:1: duplicate key 'seed'");
}

Test(bad_input, a_missing_file) {
    assert_run_refuses(NULL, "e.yaml: cannot read it");
    assert_run_refuses(with_entry("scen: s.scen"),
                       "e.yaml:1:19: cannot read the scenario 's.scen'");
    write_text("s.scen", "version 1\n0 m.map 2 1 0 0 1 0 1\n");
    assert_run_refuses(NULL, "s.scen:2: cannot find the map 'm.map'");
}

Test(bad_input, a_header_that_claims_a_huge_map) {
    assert_map_refused("type octile\nheight 2000000000\nwidth 2000000000\nmap\n",
                       "m.map:2:8: expected a height from 1 to 32768");
    assert_map_refused("height 32768\nwidth 32768\nmap\n", "m.map:4:1: the file ends after 0 of");
    write_text("m.pgm", "P5 2000000000 1 255\n");
    assert_run_refuses(with_entry("map: m.pgm, queries: corners"), "m.pgm: it comes to 2000000000");
    write_text("m.pgm", "P5 32768 32768 255\n");
    assert_run_refuses(NULL, "m.pgm: the image is truncated");
}

Test(bad_input, an_alias_bomb) {
    GString *text = g_string_new("- &a0 [x, x, x, x, x, x, x, x, x, x]\n");
    for (int level = 1; level < 12; level++) {
        g_string_append_printf(text, "- &a%d [", level);
        for (int i = 0; i < 10; i++) {
            g_string_append_printf(text, "*a%d%s", level - 1, i < 9 ? ", " : "]\n");
        }
    }
    assert_run_refuses(kept(g_string_free(text, FALSE)), "e.yaml:7:8: too large");
}

Test(bad_input, more_anchors_than_memory_holds) {
    shell_ok("seq -f '- &%%.0f' 1500000 >e.yaml");
    assert_run_refuses(NULL, "e.yaml:100001:3: too large");
}

Test(bad_input, twenty_thousand_levels) {
    assert_run_refuses(kept(g_strnfill(20000, '[')), "e.yaml:1:33: nested more than 32 levels");
}

Test(bad_input, a_file_above_16_mib) {
    shell_ok("truncate -s 1G e.yaml");
    assert_run_refuses(NULL, "e.yaml: larger than the 16 MiB");
}

static const char *numbers(int count) {
    GString *text = g_string_new("[1");
    for (int i = 2; i <= count; i++) {
        g_string_append_printf(text, ", %d", i);
    }
    return kept(g_string_free(g_string_append_c(text, ']'), FALSE));
}

static const char *sweep_of(int weights, int nodes, const char *more) {
    return kept(g_strdup_printf("problems: {map: {generate: open}, queries: corners}\nalgorithms:\n"
                                "- {name: wastar, weight: %s, max_nodes: %s}\n%s",
                                numbers(weights), numbers(nodes), more));
}

Test(bad_input, a_sweep_of_a_billion) {
    const char *billion = kept(g_strdup_printf(
        "- {name: wastar, weight: &n %s, max_nodes: *n, heuristic: {name: landmarks, count: *n}}",
        numbers(1000)));
    assert_run_refuses(sweep_of(1, 1, billion), "e.yaml:4:3: the sweeps give more than 10000");
    assert_run_refuses(with_entry("queries: corners, map: {generate: random, width: &n %s, height: "
                                  "*n, seed: *n}",
                                  numbers(1000)),
                       "e.yaml:1:12: the sweeps give this problem more than 10000 variants");
}

Test(bad_input, many_entries_that_each_sweep_the_most) {
    GString *text = g_string_new("algorithms: astar\nproblems:\n- &entry {");
    g_string_append_printf(
        text, "queries: corners, map: {generate: open, width: &n %s, height: *n}", numbers(100));
    g_string_append(text, "}\n");
    for (int i = 0; i < 20; i++) {
        g_string_append(text, "- *entry\n");
    }
    assert_run_refuses(kept(g_string_free(text, FALSE)),
                       "e.yaml:3:3: the entries have more than 100000 variants in all");
}

Test(bad_input, ten_thousand_algorithms_are_the_most) {
    g_autoptr(experiment) most = parse_experiment(sweep_of(100, 100, ""));
    cr_assert_eq(most->algorithm_count, 10000);
    assert_refused(sweep_of(100, 100, "- jps"), "e.yaml:4:3: the sweeps give more than 10000");
}
