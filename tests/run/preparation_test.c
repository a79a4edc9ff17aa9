/* Threads, progress, the cache and cold queries, as `gridbench run` offers them. */
#include "support/exported.h"

SCRATCH_SUITE(preparation);

#define SCATTERED "{generate: random, width: 64, height: 64, density: 0.15}"
#define LOADED "export %s --table preparations --format json | grep -c '\"cache_load_ns\": *[0-9]'"

static void write_experiment(const char *map, const char *algorithms, const char *keys) {
    write_text("e.yaml", kept(g_strdup_printf("problems: [{map: %s, queries: {random: 20}}]\n"
                                              "algorithms: [%s]\n%s\n",
                                              map, algorithms, keys)));
}

/* Runs e.yaml with the cache, and returns how many algorithms loaded their tables. */
static int run_cached(void) {
    shell_ok("gridbench run e.yaml --force --cache cache");
    return (int)g_ascii_strtoll(shell("gridbench " LOADED, "e.h5").out, NULL, 10);
}

/* A search that makes no move, with tables that take DELAY seconds and a text that it saves. */
static void write_plugin(const char *delay, const char *loads) {
    write_text(
        "slow.c",
        kept(g_strdup_printf(
            "#define _DEFAULT_SOURCE\n"
            "#include <gridbench/gridbench.h>\n#include <stdio.h>\n#include <unistd.h>\n"
            "static char text[8];\n"
            "static gb_status build(void *setup, gb_error *error) {\n"
            "    fputs(\"building\\n\", stderr);\n"
            "    gb_report_progress(setup, \"dozing\", 1, 4);\n"
            "    usleep(%s * 1e6);\n    return GB_OK;\n}\n"
            "static bool transfer(void *setup, gb_archive *archive) {\n"
            "    return gb_archive_bytes(archive, text, archive->loading ? %s : 4);\n}\n"
            "static gb_status create(const gb_setup *setup, void **state, gb_error *e) {\n"
            "    return gb_prepare_tables(setup, &(gb_tables){build, transfer}, *state, e);\n"
            "}\n"
            "static gb_outcome find(void *state, const gb_query *query, gb_result *r) {\n"
            "    return GB_EXPANSION_LIMIT;\n}\n"
            "static const gb_search slow = {GB_SEARCH_INFO(\"slow\", \"\", NULL),\n"
            "                               .find = find, .create = create};\n"
            "GB_PLUGIN(&slow.info);\n",
            delay, loads)));
}

Test(preparation, threads_and_the_cache_change_no_row) {
    write_experiment(
        SCATTERED,
        "subgoal, subgoal_ch, hub_labels, {name: astar, heuristic: landmarks},"
        "{name: astar, heuristic: fastmap}, {name: astar, heuristic: beacons}",
        kept(g_strdup_printf("plugins: ['%s']", source_path("scenarios/plugins/beacons.c"))));
    shell_ok("gridbench run e.yaml -o plain.h5");
    shell_ok("gridbench run e.yaml -o built.h5 --prepare-threads 3 --cache cache");
    cr_assert_eq(run_cached(), 6);
    assert_text(exported_without_times("built.h5"), exported_without_times("plain.h5"));
    assert_text(exported_without_times("e.h5"), exported_without_times("plain.h5"));
    assert_text(exported("e.h5 --table preparations", "prepare_bytes"),
                exported("plain.h5 --table preparations", "prepare_bytes"));
    assert_text(exported("e.h5 --table preparations", "allocated_bytes"),
                exported("built.h5 --table preparations", "allocated_bytes"));
    assert_text(exported("plain.h5 --table preparations", "prepare_threads,cache_load_ns"),
                "1,\n1,\n1,\n1,\n1,\n1,\n");
    assert_text(exported("e.h5 --table preparations", "prepare_threads"), "3\n3\n3\n1\n1\n3\n");
}

static double figure(const char *column) {
    return g_ascii_strtod(exported("e.h5 --table preparations", column), NULL);
}

Test(preparation, a_cached_row_gives_the_time_of_the_build) {
    write_plugin("0.3", "4");
    write_experiment(SCATTERED, "slow", "plugins: [slow.c]");
    cr_assert_eq(run_cached(), 0);
    cr_assert_eq(run_cached(), 1);
    cr_expect_geq(figure("prepare_ns"), 3e8);
    cr_expect_lt(figure("prepare_cpu_ns"), 1.5e8);
}

Test(preparation, loading_tables_does_not_pass_for_a_saving_of_memory) {
    write_experiment(SCATTERED, "subgoal_ch", "thresholds: {process_bytes: 10%}");
    cr_assert_eq(run_cached(), 0);
    cr_assert_gt(figure("process_bytes"), 0);
    shell_ok("mv e.h5 built.h5");
    cr_assert_eq(run_cached(), 1);
    assert_contains(shell_ok("gridbench compare built.h5 e.h5"), "e.h5 has no process_bytes");
}

Test(preparation, shards_that_start_together_build_once) {
    write_plugin("0.5", "4");
    write_experiment(SCATTERED, "slow", "plugins: [slow.c]");
    assert_text(shell_ok("gridbench run e.yaml --dry-run >/dev/null && for part in 0 1 2; do "
                         "gridbench run e.yaml --cache cache --shard $part/3 2>&1 & done | "
                         "grep -c building; ls cache | wc -l"),
                "1\n1\n");
}

Test(preparation, whatever_tables_depend_on_is_in_the_key) {
    const char *const changes[][3] = {
        {SCATTERED, "{name: astar, heuristic: landmarks}", ""},
        {SCATTERED, "{name: astar, heuristic: {name: landmarks, placement: random}}", ""},
        {SCATTERED, "{name: astar, heuristic: landmarks}", "movement: {corner_cutting: always}"},
        {SCATTERED, "{name: astar, heuristic: landmarks}", "movement: {diagonal_cost: 1.5}"},
        {"a.map", "{name: astar, heuristic: landmarks}", ""},
        {"a.map", "{name: astar, heuristic: landmarks}", "seed: 2"},
        {"a.map", "{name: astar, heuristic: landmarks}", "terrain: {T: 3}"},
        {"a.map", "{name: astar, heuristic: landmarks}", "terrain: {T: 3}\ncost_model: mean"},
        {"a.map", "hub_labels", ""},
    };
    write_text("a.map", "type octile\nheight 3\nwidth 4\nmap\n....\n.T..\n....\n");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        write_experiment(changes[i][0], changes[i][1], changes[i][2]);
        cr_assert_eq(run_cached(), 0, "change %zu", i);
    }
    write_experiment("a.map", "hub_labels", "seed: 2");
    cr_assert_eq(run_cached(), 1);
    shell_ok("sed -i 's/[.]T/T./' a.map");
    cr_assert_eq(run_cached(), 0);

    write_experiment(SCATTERED, "slow", "plugins: [slow.c]");
    write_plugin("0", "4");
    cr_assert_eq(run_cached(), 0);
    write_plugin("0.001", "4");
    cr_assert_eq(run_cached(), 0);
}

Test(preparation, a_torn_or_foreign_entry_is_rebuilt) {
    static const char *const harms[] = {
        "truncate -s 0 $entry",
        "truncate -s -1 $entry",
        "truncate -s 5000 $entry",
        "echo more >>$entry",
        "printf flip | dd of=$entry bs=1 seek=20 conv=notrunc",
        "printf flip | dd of=$entry bs=1 seek=9000 conv=notrunc",
        "cp cache/subgoal-* $entry",
        "mv $entry $entry.part",
        "rm $entry; mkfifo $entry",
    };
    write_experiment(SCATTERED, "subgoal, hub_labels", "");
    cr_assert_eq(run_cached(), 0);
    const char *rows = exported_without_times("e.h5");
    for (size_t i = 0; i < G_N_ELEMENTS(harms); i++) {
        shell_ok("entry=$(echo cache/hub_labels-*); %s", harms[i]);
        cr_assert_eq(run_cached(), 1, "%s", harms[i]);
        assert_text(exported_without_times("e.h5"), rows);
    }
    cr_assert_eq(run_cached(), 2);
    assert_text(shell_ok("ls cache | wc -l"), "2\n");
}

Test(preparation, the_cache_does_not_get_round_a_limit) {
    write_experiment(SCATTERED, "subgoal_ch", "");
    run_cached();
    double between = (figure("prepare_bytes") + figure("allocated_bytes")) / 2;
    write_experiment(SCATTERED, "subgoal_ch",
                     kept(g_strdup_printf("limits: {memory: %.0f KiB}", between / 1024)));
    cr_assert_eq(run_cached(), 0);
    cr_assert(g_str_has_prefix(exported("e.h5", "status"), "memory_limit\n"));
    assert_text(shell_ok("ls cache | wc -l"), "1\n");

    write_plugin("1", "4");
    write_experiment(SCATTERED, "slow", "plugins: [slow.c]");
    run_cached();
    write_experiment(SCATTERED, "slow", "plugins: [slow.c]\nlimits: {preparation: 10ms}");
    cr_assert_eq(run_cached(), 0);
    cr_assert(g_str_has_prefix(exported("e.h5", "status"), "time_limit\n"));
}

Test(preparation, a_transfer_that_loads_what_it_did_not_save_is_named) {
    write_plugin("0", "6");
    write_experiment(SCATTERED, "slow", "plugins: [slow.c]");
    run_cached();
    output second = shell("gridbench run e.yaml --force --cache cache");
    cr_assert_eq(second.exit_code, 1);
    assert_contains(second.err, "loads more than it saved");
}

Test(preparation, a_full_cache_costs_a_warning_and_no_row) {
    write_experiment(SCATTERED, "hub_labels", "");
    output run = shell("ulimit -f 200; gridbench run e.yaml --cache cache");
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    assert_contains(run.err, "hub_labels is not cached");
    assert_text(shell_ok("ls cache"), "");
}

Test(preparation, bad_flags_are_refused) {
    write_experiment(SCATTERED, "hub_labels", "");
    assert_contains(shell("gridbench run e.yaml --prepare-threads 0").err, "from 1 to 512");
    assert_contains(shell("gridbench run e.yaml --cache ''").err, "needs the name of a folder");
    output file = shell("gridbench run e.yaml --cache e.yaml");
    cr_assert_eq(file.exit_code, 2);
    assert_contains(file.err, "cannot make the folder of the cache");
}

Test(preparation, a_terminal_shows_its_stage) {
    write_plugin("0.7", "4");
    write_experiment(SCATTERED, "slow", "plugins: [slow.c]");
    assert_contains(shell_ok("script -qec 'gridbench run e.yaml' /dev/null </dev/null"),
                    "slow: dozing 25%");
}

Test(preparation, cold_queries_give_the_same_rows_within_the_same_memory) {
    write_experiment(SCATTERED, "jps", "limits: {memory: 2 MiB}");
    shell_ok("gridbench run e.yaml -o warm.h5");
    write_experiment(SCATTERED, "jps", "limits: {memory: 2 MiB}\ncold: true");
    assert_contains(shell_ok("gridbench run e.yaml -o cold.h5"), "timed with cold caches");
    cr_expect_lt(g_ascii_strtod(exported("cold.h5 --table preparations", "process_bytes"), NULL),
                 8e6);
    assert_text(exported_without_times("cold.h5"), exported_without_times("warm.h5"));
}

Test(preparation, an_entry_depends_on_the_libraries_that_a_plugin_links) {
    const char *inner = "echo 'int inner = %d;' | cc -shared -fPIC -x c - -o libinner.so";
    const char *link = "cc -shared -fPIC -Wl,--no-as-needed,-rpath,$PWD -L.";
    write_plugin("0", "4");
    shell_ok(inner, 1);
    shell_ok("echo 'int outer;' | %s -x c - -linner -o libouter.so", link);
    shell_ok("%s -I '%s' slow.c -louter -o slow.so", link, source_path("algorithms/include"));
    write_experiment(SCATTERED, "slow", "plugins: [slow.so]");
    cr_assert_eq(run_cached(), 0);
    cr_assert_eq(run_cached(), 1);
    shell_ok(inner, 2);
    cr_assert_eq(run_cached(), 0);
    cr_assert_eq(run_cached(), 1);
}
