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
    write_plugin("old.c", ZERO, "{99, sizeof(gb_heuristic), GB_HEURISTIC, \"mine\", \"\", NULL}");
    assert_refused("old.c", 2, "ABI version 99");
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
