/* A command that is stopped, or cannot write, leaves the old file and nothing else. */
#include "support/exported.h"

SCRATCH_SUITE(drafts);

static void make_results(void) {
    write_text("e.yaml", "problems: [{map: {generate: rooms}, queries: {random: 20}}]\n"
                         "algorithms: [astar, jps]\n");
    shell_ok("gridbench run e.yaml --shard 0/1 && mkdir tmp out && cd out &&"
             " for f in r.html p.png m.h5 g.map s.png; do echo old >$f; done");
}

static void assert_untouched(void) {
    assert_text(shell_ok("ls -A tmp; ls -A out | xargs; cat out/* | uniq"),
                "g.map m.h5 p.png r.html s.png\nold\n");
}

static const char *const commands[] = {
    "report e.h5 -o out/r.html", "plot e.h5 -o out/p.png", "solve e.yaml --draw out/s.png",
    "merge e.h5 -o out/m.h5 --force", "generate rooms -o out/g.map --force"};
enum { DRAWING_COMMANDS = 3 };

Test(drafts, a_limit_on_file_sizes_is_a_failed_write) {
    make_results();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        output ran = shell(
            "set -o pipefail; (ulimit -f 3; TMPDIR=$PWD/tmp gridbench %s) 2>&1 | cat", commands[i]);
        cr_assert_eq(ran.exit_code, 3, "%s: %s", commands[i], ran.out);
        assert_untouched();
    }
}

Test(drafts, a_signal_while_drawing_leaves_no_folder) {
    make_results();
    shell_ok("mkdir bin && printf '#!/bin/sh\\nkill -$SIGNAL $(cat $TOP/id); sleep 0.2\\n' "
             ">bin/gnuplot && chmod +x bin/gnuplot");
    for (size_t i = 0; i < DRAWING_COMMANDS; i++) {
        output ran = shell("export TOP=$PWD TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH SIGNAL=%s\n"
                           "echo $$ >id; exec gridbench %s",
                           i ? "TERM" : "HUP", commands[i]);
        cr_assert_gt(ran.exit_code, 128, "%s: %s", commands[i], ran.err);
        assert_untouched();
    }
}

/* The signal comes from within the sync that precedes each rename. */
Test(drafts, a_signal_while_writing_leaves_no_draft) {
    make_results();
    write_text("stop.c",
               "#include <signal.h>\nint fsync(int file) { return raise(SIGTERM) + file; }\n");
    shell_ok("cc -shared -fPIC stop.c -o stop.so");
    for (size_t i = DRAWING_COMMANDS; i < G_N_ELEMENTS(commands); i++) {
        output ran =
            shell("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/stop.so gridbench %s",
                  commands[i]);
        cr_assert_eq(ran.exit_code, 143, "%s: %s", commands[i], ran.err);
        assert_untouched();
    }
}
