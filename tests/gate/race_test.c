/* No test here depends on real speed: where times matter, a scripted racer states them. */
#include "support/exported.h"

SCRATCH_SUITE(race);

#define PROBLEMS                                                                             \
    "problems: [{name: tiny, map: {rows: ['...', '...']}, queries: [{from: [0, 0], to: [2, " \
    "1]}]}]\n"

/* A gridbench program, as far as the protocol can tell. `answer` is a shell command. */
static void write_scripted(const char *name, int version, const char *answer) {
    write_text(name, kept(g_strdup_printf(
                         "#!/bin/bash\n"
                         "exec <&3 >&3\n"
                         "echo gridbench-race %d\n"
                         "while read -r verb operands; do case $verb in\n"
                         "  open) echo ok 1 1;;\n"
                         "  label) echo ok astar;;\n"
                         "  load) echo ok 4 00ff tiny;;\n"
                         "  prepare) echo ok;;\n"
                         "  variant) echo ok wide;;\n"
                         "  total) printf ok; for query in $operands; do %s; done; echo;;\n"
                         "esac; done\n",
                         version, answer)));
    shell_ok("chmod +x %s", name);
}

static void expect(const char *arguments, int exit_code, const char *part) {
    output run = shell("RACE=$$ exec gridbench race e.yaml %s 2>&1", arguments);
    cr_assert_eq(run.exit_code, exit_code, "exit %d:\n%s", run.exit_code, run.out);
    assert_contains(run.out, part);
}

Test(race, a_slower_side_fails_unless_the_threshold_allows_it) {
    write_text("e.yaml", PROBLEMS "algorithms: [astar]");
    write_scripted("old", 2, "printf ' 1000000:solved'");
    write_scripted("new", 2, "printf ' 1100000:solved'");
    expect("--old old --new new --budget 100s", 1, "10.0% slower, and 10.0% when measured again");
    write_text("e.yaml",
               PROBLEMS "algorithms: [astar]\nthresholds: {algorithms: {astar: {race: 20%}}}");
    expect("--old old --new new --budget 100s --strict", 0, "PASS");
}

/* It counts its calls from each start, and one in 100 makes the mean 3.8 times as long. */
Test(race, a_side_that_stalls_on_every_hundredth_call_fails) {
    write_text("e.yaml", PROBLEMS "algorithms: [astar]");
    write_scripted("old", 2, "printf ' 1000:solved'");
    write_scripted("new", 2, "printf ' %d:solved' $((++calls % 100 ? 1000 : 281000))");
    expect("--old old --new new --budget 100s", 1, "it stalls: its usual calls changed by +0.0%");
    expect("--old new --new old --budget 100s --strict", 0, "PASS");
}

/* Its four queries have the indices 10 to 13, and the lengths 5, 105, 205 and 305. */
Test(race, a_slowdown_is_placed_by_length_and_its_worst_query_is_named) {
    write_text("e.yaml", PROBLEMS "algorithms: [astar]");
    write_scripted("old", 2, "printf ' 1000:solved'");
    write_scripted("new", 3,
                   "printf ' %d:solved:1%d:%d' $((query == 3 ? 9000 : 1000)) $query "
                   "$((100 * query + 5))");
    expect("--old old --new new --budget 100s", 1,
           "astar: time by length of path: under 8 +0.0%, 64 to 127 +0.0%, 128 to 255 +0.0%, "
           "256 to 511 +800%\n  astar on tiny (wide), query 13: the time rose from 1");
}

Test(race, a_racer_with_a_program_leaves_no_folder) {
    write_text("e.yaml", PROBLEMS "programs: [{name: mute, command: [sh, mute.sh], counters: []}]\n"
                                  "algorithms: [mute]");
    write_text("mute.sh",
               "while read -r _; do echo '{\"path\": [[0, 0], [1, 1], [2, 1]]}'; done\n");
    shell_ok("mkdir tmp && TMPDIR=$PWD/tmp gridbench race e.yaml --old . --new . --budget 300ms");
    assert_text(shell_ok("ls -A tmp"), "");
}

Test(race, a_short_race_says_that_it_had_too_few_rounds) {
    write_text("e.yaml", PROBLEMS "algorithms: [astar]");
    write_scripted("old", 2, "printf ' 1000:solved'");
    expect("--old old --new old --budget 150ms --strict", 1, "astar: too few rounds");
}

Test(race, queries_that_neither_side_finishes_decide_nothing) {
    write_text("e.yaml", PROBLEMS "algorithms: [astar]");
    write_scripted("old", 2, "printf ' 1000000:time_limit'");
    expect("--old old --new old --budget 100ms", 0, "warning: the gate is UNDECIDED");
    write_scripted("cut", 2, "printf ' 1000000:expansion_limit'");
    expect("--old cut --new cut --budget 100ms --strict", 1, "UNDECIDED");
    write_scripted("wrong", 2, "printf ' 1:invalid_path'");
    expect("--old old --new wrong --budget 100s", 1, "from time_limit to invalid_path");
}

Test(race, a_side_that_hangs_fails_but_a_machine_that_stands_still_does_not) {
    write_text("e.yaml", PROBLEMS "algorithms: [astar]");
    write_scripted("old", 2, "printf ' 1000000:solved'");
    write_scripted("hanging", 2, "read -r");
    write_scripted("paused", 2,
                   "sleep 0.05; kill -STOP $RACE; sleep 3.2; kill -CONT $RACE; sleep 0.2; "
                   "printf ' 1000000:solved'");
    expect("--old old --new hanging --budget 3s", 1, "it gave no answer in time");
    expect("--old old --new paused --budget 3s", 0, "UNDECIDED");
}

Test(race, what_is_no_racer_is_an_error) {
    write_text("e.yaml", PROBLEMS "algorithms: [astar]");
    write_scripted("old", 2, "printf ' 1:solved'");
    write_scripted("future", 4, "true");
    write_scripted("past", 1, "true");
    write_scripted("garbled", 2, "printf ' 1'");
    expect("--old past --new old", 2, "version 1 of the race protocol");
    expect("--old old --new future", 2, "version 4 of the race protocol");
    expect("--old old --new garbled", 2, "garbled: it broke the race protocol");
    expect("--old old --new /bin/true", 2, "not a gridbench program");
    expect("--old old --new e.yaml", 2, "neither a gridbench program nor a plugin");
    expect("--old old --new gone.so", 2, "No such file");
    expect("--old old --new gridbench", 2, "read the experiment differently");
    expect("--old old", 2, "name both sides");
    expect("--old . --new .", 2, "two folders would run the same code");
}

Test(race, the_program_speaks_version_2_to_an_older_caller) {
    need_python();
    write_text("e.yaml", PROBLEMS "algorithms: [astar, jps]");
    write_text(
        "talk.py",
        "import socket, subprocess\n"
        "ours, theirs = socket.socketpair()\n"
        "ours.sendall(b'open 9000000000\\nlabel 1\\nload 0\\nprepare 1\\ntotal 0 0\\ntotal 1\\n')\n"
        "ours.shutdown(socket.SHUT_WR)\n"
        "subprocess.run('gridbench race --serve 2 -- e.yaml 3<&0', shell=True, stdin=theirs)\n"
        "theirs.close()\n"
        "print(ours.makefile().read(), end='')\n");
    const char *said = shell_ok("python3 talk.py");
    cr_assert(g_regex_match_simple("^gridbench-race 2\nok 1 2\nok jps\nok 1 [0-9a-f]{16} tiny\nok\n"
                                   "ok \\d+:solved \\d+:solved\nerror 2 \t.+\n$",
                                   said, 0, 0),
              "%s", said);
}

Test(race, a_mistake_in_the_experiment_keeps_its_place) {
    write_text("e.yaml", PROBLEMS "algorithms: [astra]");
    expect("--old gridbench --new gridbench", 2, "e.yaml:2:14: ");
}

static void write_plugin(const char *name, const char *after_search) {
    write_text(name,
               kept(g_strdup_printf("#define AFTER_SEARCH %s\n%s", after_search,
                                    read_text(source_path("tests/gate/plugins/burdened.c")))));
}

Test(race, a_plugin_that_the_experiment_does_not_use_is_an_error) {
    write_plugin("sound.c", "");
    write_text("e.yaml", PROBLEMS "algorithms: [astar]");
    expect("--old sound.c --new sound.c", 2, "sound.c: e.yaml uses nothing that this plugin");
}

Test(race, a_plugin_stands_in_for_its_namesake_and_fails_by_crashing_or_by_being_wrong) {
    write_plugin("sound.c", "");
    write_plugin("crashing.c", "abort()");
    write_plugin("wrong.c", "result->path.count--");
    write_text("e.yaml", PROBLEMS "plugins: [sound.c]\nalgorithms: [burdened]");
    expect("--old sound.c --new crashing.c --budget 100s", 1,
           "burdened: the new side failed on tiny");
    expect("--old sound.c --new wrong.c --budget 100s", 1, "from solved to invalid_path");
    shell_ok("mkdir other && cp wrong.c other/sound.c");
    expect("--old . --new other --budget 100s", 1, "from solved to invalid_path");
    shell_ok("sed -i \"s|sound.c|$PWD/sound.c|\" e.yaml");
    expect("--old . --new other --budget 100s", 1, "query 0 went from solved to invalid_path");
    expect("--old crashing.c --new sound.c --budget 100s", 0, "queries were cut short");
}

Test(race, a_crash_of_the_old_side_only_leaves_its_query_out) {
    write_plugin("known.c", "if (query->goal.x == 1) abort()");
    write_plugin("mended.c", "");
    write_text("e.yaml",
               "problems: [{map: {rows: ['..........', '..........']}, queries: {random: 40}}]\n"
               "plugins: [known.c]\nalgorithms: [burdened]\nthresholds: {race: 99999%}");
    expect("--old known.c --new mended.c --budget 100s --strict", 0, "queries that were left out");
}
