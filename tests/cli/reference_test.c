#include "support/program.h"

SCRATCH_SUITE(command_reference);

Test(command_reference, the_page_and_the_man_page_match_the_help) {
    need_python();
    shell_ok("'%s' gridbench --check", source_path("scripts/describe-commands"));
}

Test(command_reference, a_missing_flag_is_noticed) {
    need_python();
    const char *docs = source_path("docs");
    shell_ok("cp '%s/gridbench.1' . && grep -v -e --resume '%s/commands.md' > commands.md", docs,
             docs);
    output checked =
        shell("'%s' gridbench --check --docs .", source_path("scripts/describe-commands"));
    cr_assert_eq(checked.exit_code, 1);
    assert_contains(checked.err, "commands.md is out of date");
}
