/* The library as an embedding program sees it. */
#include "support/program.h"

SCRATCH_SUITE(library);

Test(library, each_public_header_compiles_alone_as_c_and_as_cpp) {
    shell_ok(
        "cd '%s' && for header in gridbench/*.h; do"
        "  cc -std=c11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I. -xc $header &&"
        "  c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I. -xc++ $header || exit;"
        "done",
        source_path("algorithms/include"));
}

/* Round the wall: four straight steps and two diagonals. */
Test(library, the_example_needs_only_the_library_and_libm) {
    const char *out = shell_ok("root='%s'; cc -std=c11 -I\"$root/algorithms/include\" "
                               "\"$root/docs/examples/find_path.c\" "
                               "$(find \"$root/algorithms\" -name '*.c') -lm "
                               "&& ./a.out",
                               source_path(""));
    cr_assert_str_eq(out, "7 cells, cost 6.8284\n");
}
