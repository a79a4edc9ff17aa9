#include "support/program.h"

SCRATCH_SUITE(layers);

static output check_with(const char *file, const char *include) {
    return shell("rm -rf h && cp -r '%s' h && mkdir -p \"h/$(dirname %s)\" && echo '#include "
                 "\"%s\"' >>h/%s && '%s' h",
                 source_path("harness"), file, include, file, source_path("scripts/check-layers"));
}

Test(layers, only_an_include_that_points_down_passes) {
    output down = check_with("run/run.c", "base/files.h");
    cr_assert_eq(down.exit_code, 0, "%s", down.err);
    output up = check_with("base/files.c", "run/run.h");
    cr_assert_eq(up.exit_code, 1);
    assert_contains(up.err, "base/ may not include run/");
    assert_contains(check_with("store/rows.h", "../cli/commands.h").err, "may not include cli/");
    assert_contains(check_with("solve/job.c", "run/run.h").err, "solve/ may not include run/");
    assert_contains(check_with("extra/a.c", "base/files.h").err, "not among the layers");
}
