#include "base/files.h"
#include "plugins/plugins.h"
#include "support/program.h"

SCRATCH_SUITE(loading);

static void write_plugin(const char *path, const char *prelude, const char *info) {
    write_text(path,
               kept(g_strdup_printf(
                   "#include <gridbench/gridbench.h>\n%s\n"
                   "static double estimate(void *s, gb_point a, gb_point b) { return BODY; }\n"
                   "static const gb_heuristic h = {.info = %s, .estimate = estimate};\n"
                   "GB_PLUGIN(&h.info);\n",
                   prelude, info)));
}

#define ZERO "#define BODY 0"
#define MINE "GB_HEURISTIC_INFO(\"mine\", \"a trial\", NULL)"

static void assert_refused(const char *path, int exit_code, const char *cause) {
    output listed = shell("gridbench list --plugin %s", path);
    cr_assert_eq(listed.exit_code, exit_code, "%s", listed.err);
    cr_assert_str_empty(listed.out);
    assert_contains(listed.err, kept(g_strconcat(path, ": ", NULL)));
    assert_contains(listed.err, cause);
}

Test(loading, each_kind_of_bad_plugin_gets_its_own_message) {
    write_plugin("old.c", ZERO, "{1, GB_HEURISTIC, \"mine\", \"\", NULL}");
    assert_refused("old.c", 2, "ABI version 1, but this gridbench has version 2; rebuild it");
    write_plugin("taken.c", ZERO, "GB_HEURISTIC_INFO(\"octile\", \"\", NULL)");
    assert_refused("taken.c", 2, "'octile' is taken");
    write_plugin("needy.c", "double elsewhere(void);\n#define BODY elsewhere()", MINE);
    assert_refused("needy.c", 2, "undefined symbol: elsewhere");
    write_text("silent.c", "int nothing;\n");
    assert_refused("silent.c", 2, "lacks the symbol 'gb_plugin'");
    write_text("notes.txt", "not code\n");
    assert_refused("notes.txt", 2, "a plugin is a shared library, or a .c or .cpp file");
    assert_refused("absent.c", 2, "No such file");
}

Test(loading, the_compilers_errors_are_shown_and_leave_nothing_in_the_cache) {
    write_plugin("typo.c", "#define BODY lenght", MINE);
    assert_refused("typo.c", 2, "typo.c:2:14:");
    cr_assert_str_empty(shell_ok("ls .cache/gridbench"));
}

Test(loading, a_missing_compiler_is_a_fault_of_the_environment) {
    write_plugin("mine.c", ZERO, MINE);
    g_setenv("CC", "no-such-compiler", TRUE);
    assert_refused("mine.c", 3, "install gcc");
}

Test(loading, a_source_is_compiled_again_only_when_it_or_its_header_changes) {
    const char *list = "CC=$PWD/counting gridbench list mine --plugin 'a $b #c/mine.c'";
    write_text("counting", "#!/bin/sh\necho >>count\nexec cc \"$@\"\n");
    shell_ok("chmod +x counting; mkdir 'a $b #c'");
    write_text("a $b #c/own.h", ZERO "\n#define TEXT \"first\"\n");
    write_plugin("a $b #c/mine.c", "#include \"own.h\"", "GB_HEURISTIC_INFO(\"mine\", TEXT, NULL)");
    assert_contains(shell_ok("%s", list), "first");
    assert_contains(shell_ok("%s", list), "first");
    cr_assert_str_eq(read_text("count"), "\n");
    write_text("a $b #c/own.h", ZERO "\n#define TEXT \"other\"\n");
    assert_contains(shell_ok("%s", list), "other");
    cr_assert_str_eq(read_text("count"), "\n\n");
}

Test(loading, the_users_headers_are_listed_apart_from_the_source) {
    shell_ok("mkdir folder");
    write_text("folder/own.h", ZERO "\n");
    write_plugin("folder/mine.c", "#include \"own.h\"\n#include <stdio.h>", MINE);
    gb_registry *registry = gb_registry_create();
    uint64_t hash = 0;
    uint64_t plain = 1;
    gb_error error;
    cr_assert_eq(plugin_load(registry, "folder/mine.c", &hash, &error), GB_OK, "%s", error.message);
    gb_registry_destroy(registry);
    cr_assert(file_hash("folder/mine.c", &plain, &error) == GB_OK && hash == plain);
    g_autoptr(GPtrArray) headers = plugin_headers("folder/mine.c");
    cr_assert_eq(headers->len, 1);
    cr_assert_str_eq(headers->pdata[0], "folder/own.h");
}

Test(loading, a_source_that_is_saved_during_its_compilation_leaves_no_stale_library) {
    write_plugin("mine.c", ZERO, MINE);
    write_text("editor", "#!/bin/sh\ncc \"$@\" && sed -i s/trial/change/ mine.c\n");
    shell_ok("chmod +x editor");
    g_setenv("CC", "./editor", TRUE);
    assert_refused("mine.c", 2, "changed while it was being compiled");
    assert_contains(shell_ok("gridbench list mine --plugin mine.c"), "a change");
}

Test(loading, a_shared_library_loads_from_the_current_folder_unless_it_is_cut_short) {
    write_plugin("mine.c", ZERO, MINE);
    shell_ok("cc -shared -fPIC -I '%s' mine.c -o mine.so", source_path("algorithms/include"));
    assert_contains(shell_ok("gridbench list mine --plugin mine.so"), "a trial");
    shell_ok("head -c 3000 mine.so >half.so");
    assert_refused("half.so", 2, "cut short");
}

Test(loading, what_an_initialiser_prints_goes_to_stderr) {
    write_plugin("mine.c",
                 ZERO "\n#include <stdio.h>\n"
                      "__attribute__((constructor)) static void greet(void) { puts(\"hello\"); }",
                 MINE);
    output listed = shell("gridbench list mine --plugin mine.c");
    cr_assert(g_str_has_prefix(listed.out, "mine") && !strstr(listed.out, "hello"));
    cr_assert_str_eq(listed.err, "hello\n");
}

Test(loading, a_plugin_in_cpp_preprocesses_the_map) {
    write_text("e.yaml", "plugins: [hops.cpp]\nproblems:\n"
                         "  - {name: p, map: {rows: ['.@.', '...']}, queries: {random: 3}}\n"
                         "algorithms: [{name: dstar_lite, heuristic: hops}]\n");
    shell_ok("cp '%s' .", source_path("scenarios/plugins/hops.cpp"));
    assert_contains(shell_ok("gridbench audit e.yaml"), "kept its promises");
    shell_ok("gridbench run e.yaml -o e.h5");
}

#define EXPERIMENT                                                        \
    "plugins: [mine.c]\nlimits: {preparation: 300ms}\n"                   \
    "problems: [{name: p, map: {rows: ['...']}, queries: {random: 1}}]\n" \
    "algorithms: [{name: astar, heuristic: mine}]\n"

/* The plugin does what the environment tells it as it is loaded. */
static void write_wayward_plugin(void) {
    write_text("e.yaml", EXPERIMENT);
    write_plugin("mine.c",
                 ZERO
                 "\n#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\n"
                 "static int told(const char *deed) { return !strcmp(getenv(\"DO\"), deed); }\n"
                 "__attribute__((constructor)) static void begin(void) {\n"
                 "  if (getenv(\"SECOND\") && fopen(\"first\", \"wx\")) return;\n"
                 "  if (told(\"exit\")) { puts(\"no licence\"); exit(0); }\n"
                 "  if (told(\"_exit\")) _exit(0);\n"
                 "  if (told(\"abort\")) abort();\n"
                 "  if (told(\"start\")) system(\"sleep 60 >&- 2>&- & echo $! >>started\");\n"
                 "  while (told(\"hang\")) pause();\n}\n"
                 "__attribute__((destructor)) static void end(void) {\n"
                 "  if (told(\"late\")) _exit(0);\n}",
                 MINE);
}

Test(loading, a_constructor_that_exits_aborts_or_hangs_fails_every_command) {
    static const char *const deeds[][2] = {
        {"exit", "no licence\nmine.c: the plugin exited with status 0 while it was being loaded"},
        {"_exit", "exited with status 0"},
        {"late", "exited with status 0"},
        {"abort", "signal 6"},
        {"hang", "was still loading after 0.3 s"}};
    static const char *const commands[] = {"run e.yaml -o e.h5 --force", "audit e.yaml",
                                           "solve e.yaml --problem p --query 0",
                                           "list --plugin mine.c"};
    write_wayward_plugin();
    shell_ok("DO=nothing gridbench run e.yaml -o e.h5");
    for (size_t deed = 0; deed < G_N_ELEMENTS(deeds); deed++) {
        bool hangs = deed + 1 == G_N_ELEMENTS(deeds); /* `list` would wait for 30 s */
        for (size_t i = 0; i < G_N_ELEMENTS(commands) - hangs; i++) {
            output ran = shell("DO=%s gridbench %s", deeds[deed][0], commands[i]);
            cr_assert_eq(ran.exit_code, 2, "%s, %s: %s", deeds[deed][0], commands[i], ran.err);
            assert_contains(ran.err, deeds[deed][1]);
        }
    }
    output raced = shell("DO=exit gridbench race e.yaml --old mine.c --new mine.c");
    cr_assert_gt(raced.exit_code, 1);
    assert_contains(raced.err, "while it was being loaded");
}

Test(loading, a_process_that_a_constructor_starts_ends_with_the_command) {
    write_wayward_plugin();
    shell_ok("DO=start gridbench run e.yaml; sleep 0.2; test -s started");
    cr_assert_str_empty(
        shell("for id in $(<started); do grep -s '^State:.[^Z]' /proc/$id/status; done").out);
}

Test(loading, a_constructor_that_fails_only_the_second_time_fails_too) {
    write_wayward_plugin();
    static const char *const deeds[] = {"exit", "abort", "hang"};
    for (size_t i = 0; i < G_N_ELEMENTS(deeds); i++) {
        output ran = shell("rm -f first; SECOND=1 DO=%s gridbench run e.yaml", deeds[i]);
        cr_assert_eq(ran.exit_code, 2, "%s: %s", deeds[i], ran.err);
        assert_contains(ran.err, "when it was loaded again");
    }
}

Test(loading, a_plugin_finds_and_declares_its_data_by_the_context) {
    shell_ok("mkdir there; echo 0 >there/p.txt");
    write_text("there/e.yaml", EXPERIMENT);
    write_text(
        "there/mine.c",
        "#include <gridbench/gridbench.h>\n#include <stdio.h>\n"
        "static double estimate(void *s, gb_point a, gb_point b) { return 0; }\n"
        "static gb_status create(const gb_setup *setup, void **state, gb_error *error) {\n"
        "  char path[4096];\n"
        "  sprintf(path, \"%s/%s.txt\", setup->context->folder, setup->context->map_name);\n"
        "  return fopen(path, \"r\") ? GB_OK : gb_fail(error, GB_BAD_INPUT, \"%s\", path);\n}\n"
        "static const gb_heuristic h = {" MINE ", .estimate = estimate, .create = create};\n"
        "GB_PLUGIN(&h.info);\nGB_PLUGIN_FILES(\"*.txt\");\n");
    shell_ok("gridbench audit there/e.yaml && gridbench solve there/e.yaml --problem p --query 0");
    const char *fingerprint = "gridbench run there/e.yaml -o e.h5 --force >&2 && "
                              "gridbench export e.h5 --table inputs | grep data,p.txt";
    const char *first = shell_ok("%s", fingerprint);
    cr_assert_str_neq(shell_ok("echo 1 >there/p.txt; %s", fingerprint), first);
}

Test(loading, a_source_in_the_words_of_an_earlier_manual_compiles_without_a_warning) {
    write_text(
        "manual.c",
        "#include <gridbench/gridbench.h>\n"
        "static const gb_option options[] = {\n"
        "    {\"scale\", GB_OPTION_NUMBER, \"multiplies it\", \"1\", .minimum = 0, .maximum = 1},\n"
        "    GB_HEURISTIC_OPTION, {0}};\n"
        "static const gb_counter counters[] = {\n"
        "    {.name = \"deepest\", .summary = \"the longest\", .fold = GB_FOLD_MAX}, {0}};\n"
        "static gb_cost order(void *state, gb_cell cell, gb_cost g, gb_cost h) { return g + h; }\n"
        "static gb_status create(const gb_setup *setup, void **state, gb_error *error) {\n"
        "    return gb_frontier_create(setup, 0, (gb_frontier **)state, error); }\n"
        "static gb_outcome find(void *state, const gb_query *query, gb_result *result) {\n"
        "    gb_priority *priority = order;\n"
        "    const gb_frontier_node *first = gb_frontier_start(state, query, result, priority, "
        "0);\n"
        "    while (first && first->cell != 2) first = gb_frontier_expand(state);\n"
        "    gb_report_counter(query, 0, 77);\n"
        "    return gb_frontier_finish(state, 2); }\n"
        "static const gb_search mine = {.info = GB_SEARCH_INFO(\"mine\", \"A*\", options),\n"
        "    .guarantee = GB_OPTIMAL, .find = find, .create = create, .counters = counters};\n"
        "GB_PLUGIN(&mine.info);\n");
    write_text("row.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    output solved = shell("gridbench solve row.map --from 0,0 --to 2,0 -a mine --plugin manual.c");
    cr_assert_eq(solved.exit_code, 0, "%s", solved.err);
    cr_assert_str_empty(solved.err);
    assert_contains(solved.out, "77");
}
