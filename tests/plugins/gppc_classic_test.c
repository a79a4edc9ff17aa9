/* An entry for the classic track, from its folder. */
#include "support/exported.h"

SCRATCH_SUITE(gppc_classic);

static void copy_kit(void) {
    shell_ok("cp -r '%s' 'my kit'; seq 9999 >'my kit/main.cpp'", source_path("tests/plugins/kit"));
    write_text("e.yaml", "programs: [{name: east, gppc: my kit, bound: 1}]\n"
                         "problems:\n  - name: rows\n"
                         "    map: {rows: ['........................................',\n"
                         "                 '...@....................................']}\n"
                         "    queries:\n"
                         "      - {from: [0, 0], to: [39, 0]}\n"
                         "      - {from: [5, 0], to: [5, 0]}\n"
                         "      - {from: [0, 1], to: [9, 1]}\n"
                         "algorithms: [east]\n");
}

Test(gppc_classic, an_entry_is_built_once_refereed_and_given_the_competitions_figures) {
    copy_kit();
    const char *before = shell_ok("cksum 'my kit'/*");
    output ran = shell("gridbench run e.yaml -o e.h5");
    cr_assert_eq(ran.exit_code, 1, "%s", ran.err);
    assert_text(shell_ok("cksum 'my kit'/*"), before);
    assert_text(exported("e.h5", "status,check,steps,storage_bytes"),
                "solved,ok,39,80\nsolved,ok,0,80\nno_path,missed_path,,80\n");

    /* Four calls of a millisecond or more, of which the second passes 20 steps. */
    g_auto(GStrv) cells = g_strsplit_set(
        exported("e.h5", "time_ns,first_steps_ns,longest_call_ns,preprocess_ns"), ",\n", 0);
    double total = g_ascii_strtod(cells[0], NULL);
    double first_steps = g_ascii_strtod(cells[1], NULL);
    double longest = g_ascii_strtod(cells[2], NULL);
    cr_assert(first_steps >= 2e6 && first_steps <= total - 2e6);
    cr_assert(longest >= total / 4 && longest <= total - 3e6);
    cr_assert_gt(g_ascii_strtod(cells[3], NULL), 0);

    output other_rules = shell("echo 'movement: {connectivity: 4}' >>e.yaml; gridbench run e.yaml");
    assert_contains(other_rules.err, "does not support 4 moves");
    assert_contains(ran.err, "Building");
    cr_assert_null(strstr(other_rules.err, "Building"));
}

Test(gppc_classic, an_entry_that_does_not_build_shows_why) {
    copy_kit();
    output ran = shell("echo 'echo no compiler here; exit 1' >'my kit/compile.sh'; "
                       "gridbench run e.yaml");
    cr_assert_eq(ran.exit_code, 2);
    assert_contains(ran.err, "no compiler here");
    assert_contains(ran.err, "did not build ./run");
}

Test(gppc_classic, an_entry_that_is_handed_over_as_a_plugin_gets_advice) {
    copy_kit();
    shell_ok(
        "cp /bin/true 'my kit/run'; echo 'int PrepareForSearch;' | cc -x c -shared - -o lib.so");
    assert_contains(shell("gridbench list --plugin 'my kit'").err, "gppc: my kit}");
    assert_contains(shell("gridbench list --plugin 'my kit/run'").err, "gppc: my kit}");
    assert_contains(shell("gridbench list --plugin lib.so").err, "gppc: FOLDER}");
}
