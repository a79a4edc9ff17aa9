/* Commands that speak the line protocol. None of them needs more than a shell and a C compiler. */
#include "support/exported.h"

SCRATCH_SUITE(programs);

#define CORRIDOR                                                               \
    "problems:\n  - name: corridor\n    map: {rows: ['....']}\n    queries:\n" \
    "      - {from: [0, 0], to: [1, 0]}\n      - {from: [0, 0], to: [2, 0]}\n" \
    "      - {from: [0, 0], to: [3, 0]}\n"

static void build_speaker(void) {
    shell_ok("cc '%s' -o speaker -lm", source_path("tests/plugins/speaker.c"));
}

/* A program that walks the corridor, and does `deed` instead when the goal is 2,0. */
static void write_walker(const char *deed, const char *declaration, const char *more) {
    write_text("walker.sh",
               kept(g_strdup_printf("while read -r line; do\n"
                                    "  echo \"$line\" >>requests\n"
                                    "  case $line in\n"
                                    "  *prepare*) echo '{}' ;;\n"
                                    "  *'[2, 0]'*) %s ;;\n"
                                    "  *'[1, 0]'*) echo '{\"path\": [[0,0],[1,0]]}' ;;\n"
                                    "  *) echo '{\"path\": [[0,0],[3,0]]}' ;;\n"
                                    "  esac\ndone\n",
                                    deed)));
    write_text("e.yaml", kept(g_strdup_printf(
                             "programs: [{name: walker, command: [sh, walker.sh], %s}]\n%s%s",
                             declaration, CORRIDOR, more ? more : "algorithms: [walker]\n")));
}

static output run(void) {
    return shell("mkdir -p tmp; TMPDIR=$PWD/tmp gridbench run e.yaml -o e.h5 --force");
}

#define ANSWER(more) "echo '{\"path\": [[0,0],[2,0]], " more "}'"

Test(programs, a_search_and_a_heuristic_are_right_on_plain_weighted_and_changing_maps) {
    build_speaker();
    write_text("e.yaml",
               "programs:\n"
               "  - {name: fresh, command: [./speaker], bound: 1, counters: [sweeps]}\n"
               "  - {name: told, command: ./speaker updates, bound: 1, counters: [sweeps]}\n"
               "  - {name: ideal, kind: heuristic, command: [./speaker], consistent: true}\n"
               "terrain: {S: 3}\n"
               "problems:\n"
               "  - {name: plain, map: {rows: ['..@..', '..@..', '.....', '@@@@@', '.....']},\n"
               "     queries: [{from: [0, 0], to: [4, 0]}, {from: [0, 0], to: [0, 4]}]}\n"
               "  - {name: swamp, map: {rows: ['.SS.', '....']}, cost_model: mean,\n"
               "     queries: [{from: [0, 0], to: [3, 0]}]}\n"
               "algorithms: [fresh, {name: astar, heuristic: ideal, label: ideal}]\n");
    shell_ok("gridbench run e.yaml -o e.h5 && gridbench audit e.yaml");
    assert_text(exported("e.h5", "problem,algorithm,status,check,steps"),
                "plain,fresh,solved,ok,6\nplain,ideal,solved,ok,6\n"
                "plain,fresh,no_path,ok,\nplain,ideal,no_path,ok,\n"
                "swamp,fresh,solved,ok,5\nswamp,ideal,solved,ok,5\n");

    shell_ok(
        "sed -i '/^problems/,$d' e.yaml; rm requests; cat >>e.yaml <<'END'\n"
        "problems:\n"
        "  - {name: a, map: {rows: ['..@.....', '..@..@..', '.....@..']},\n"
        "     journey: {known: none, sensor_range: 2}, queries: [{from: [0, 0], to: [7, 2]}]}\n"
        "  - {name: b, map: {rows: ['..@.SS..', '..@..@..', '.S...@..']},\n"
        "     journey: {known: none, sensor_range: 2}, queries: [{from: [0, 0], to: [7, 2]}]}\n"
        "algorithms: [fresh, told, {name: astar, heuristic: ideal}]\nEND");
    shell_ok("gridbench run e.yaml -o e.h5 --force");
    assert_text(shell_ok("sort -u <<<'%s' | grep .", exported("e.h5", "status,check")),
                "solved,ok\n");
    assert_contains(read_text("requests"), "\"cells\": [[2, ");
    cr_assert_lt(g_ascii_strtoll(shell_ok("grep -c started requests"), NULL, 10), 13,
                 "a change of the map must not start the program anew");
}

Test(programs, a_fault_costs_its_row_and_the_message_quotes_the_cause) {
    static const char *const cases[][2] = {
        {"echo 'no such tile' >&2; exit 3", "exited with status 3 after 'no such tile'"},
        {"kill -SEGV $$", "signal 11"},
        {"exit 0", "exited with status 0 without a reply"},
        {"sleep 60 & exit 4", "exited with status 4"},
        {"yes chatter", "flooded its output with 'chatter'"},
        {"yes chatter >&2", "flooded its output with 'chatter'"},
        {"yes '{[' | tr -d '\\n'", "flooded its output with '{[{["},
        {"echo '{path: 1}'", "{path: 1}"},
        {"echo '{\"route\": []}'", "without a 'path' that is a list or null: {\"route\": []}"},
        {"echo '{\"path\": [[0, 0], [1.5, 0]]}'", "whole numbers: {\"path\": [[0, 0], [1.5"},
        {ANSWER("\"counters\": {\"expanded\": -1}"), "'expanded' is not a number of 0 or more"},
        {"printf '{\"path\": null}\\n{\"path\": 2}\\n'", "that nothing asked for: {\"path\": 2}"},
        {"echo '{\"error\": \"not today\"}'", "reported: not today"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_walker(cases[i][0], "bound: 1", NULL);
        output ran = run();
        cr_assert_eq(ran.exit_code, 1, "%s: %s", cases[i][0], ran.err);
        assert_contains(ran.err, cases[i][1]);
        cr_assert_lt(strlen(ran.err), 2000);
        assert_text(exported("e.h5", "status"), "solved\ncrashed\nsolved\n");
        assert_text(shell_ok("ls tmp"), "");
    }
}

Test(programs, a_hang_meets_the_time_limit_and_leaves_no_process_or_file) {
    write_walker("sleep 60 & echo $$ $! >>started; wait", "bound: 1",
                 "algorithms: [walker]\nlimits: {time: 200ms}\n");
    run();
    assert_text(exported("e.h5", "status"), "solved\ntime_limit\nsolved\n");
    assert_text(shell_ok("for id in $(<started); do grep -s '^State:.[^Z]' /proc/$id/status; done; "
                         "ls tmp"),
                "");
}

Test(programs, memory_is_that_of_the_program_and_its_children) {
    const char *hoard =
        "head -c 90M /dev/zero | tail -c 80M | { sleep 0.5; " ANSWER("\"x\": 0") "; }";
    write_walker(hoard, "counters: []", "algorithms: [walker]\nlimits: {memory: 8MiB}\n");
    run();
    assert_text(exported("e.h5", "status"), "solved\nmemory_limit\nsolved\n");
    write_walker(hoard, "counters: []", NULL);
    run();
    cr_assert_gt(g_ascii_strtod(exported("e.h5 --table preparations", "process_bytes"), NULL),
                 80e6);
}

Test(programs, the_referee_judges_what_a_program_redetours) {
    write_walker("echo '{\"path\": [[0,0],[3,0],[2,0]]}'", "bound: 1", NULL);
    cr_assert_eq(run().exit_code, 1);
    assert_text(exported("e.h5", "check,steps"), "ok,1\nbound_exceeded,4\nok,3\n");
    write_walker("echo '{\"path\": [[0,0],[999999999,0],[2,0]]}'", "", NULL);
    cr_assert_eq(run().exit_code, 1);
    write_walker("echo '{\"path\": null}'", "", NULL);
    cr_assert_eq(run().exit_code, 1);
}

Test(programs, a_log_a_byte_order_mark_and_crlf_change_no_answer) {
    write_walker(
        "printf 'thinking\\r\\n\\n\\357\\273\\277{\"path\": [[0.0,0],[2,0]], \"x\": 1}\\r\\n'",
        "bound: 1", NULL);
    output ran = run();
    cr_assert_eq(ran.exit_code, 0, "%s", ran.err);
    assert_contains(ran.err, "walker: thinking");
}

Test(programs, its_own_time_stands_only_where_it_accounts_for_the_round_trip) {
    const char *same = "awk -F, '{print $1 == $2 ? \"same\" : \"own\"}' <<<'%s' | sed -n 2p";
    static const char *const cases[][2] = {
        {"sleep 0.2; " ANSWER("\"time_ns\": 7"), "same\n"},
        {ANSWER("\"time_ns\": 1e15"), "same\n"},
        /* A long reply may take long to write, however busy the machine is. */
        {"printf '{\"path\": [[0,0],[2,0]], \"time_ns\": 7%1000000s}\\n'", "own\n"},
        {"printf '{\"path\": [[0,0],[2,0]], \"time_ns\": 0%1000000s}\\n'", "same\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_walker(cases[i][0], "counters: []", NULL);
        run();
        assert_text(shell_ok(same, exported("e.h5", "time_ns,round_trip_ns")), cases[i][1]);
    }
}

Test(programs, warming_up_does_not_bring_a_second_reply_back_after_each_restart) {
    write_text("twice.sh", "while read -r line; do\n"
                           "  case $line in\n"
                           "  *prepare*) echo '{}' ;;\n"
                           "  *) x=${line##*'\"goal\": ['}; x=${x%%,*}\n"
                           "     reply=\"{\\\"path\\\": [[0,0],[$x,0]]}\"\n"
                           "     echo \"${late:-$reply}\"\n"
                           "     if [ -n \"$late\" ] || [ $x = 2 ]; then late=$reply; fi ;;\n"
                           "  esac\ndone\n");
    shell_ok("(echo start_x,start_y,goal_x,goal_y; seq -f 0,0,%%g,0 9) >q.csv");
    write_text("e.yaml", "programs: [{name: twice, command: [sh, twice.sh], counters: []}]\n"
                         "problems: [{map: {rows: ['..........']}, queries: q.csv}]\n"
                         "algorithms: [twice]\n");
    cr_assert_eq(run().exit_code, 1);
    write_text("statuses", exported("e.h5", "status"));
    cr_assert_geq(strtol(shell("grep -c solved statuses").out, NULL, 10), 6);
}

Test(programs, a_late_second_reply_costs_one_row_and_is_never_judged) {
    write_text("late.sh",
               "while read -r line; do\n"
               "  case $line in\n"
               "  *prepare*) echo '{}' ;;\n"
               "  *) x=${line##*'\"goal\": ['}; x=${x%%,*}\n"
               "     reply=\"{\\\"path\\\": [[0,0],[$x,0]]}\"\n"
               "     echo \"${late:-$reply}\"\n"
               "     if [ -n \"$late\" ] || mkdir once 2>/dev/null; then late=$reply; fi ;;\n"
               "  esac\ndone\n");
    write_text("e.yaml", "programs: [{name: late, command: [sh, late.sh], counters: []}]\n" CORRIDOR
                         "algorithms: [late]\n");
    assert_contains(run().err, "gave a reply that answers the query before");
    assert_text(exported("e.h5", "status"), "solved\ncrashed\nsolved\n");

    write_walker(ANSWER("\"request\": 1"), "", NULL);
    assert_contains(run().err, "gave a reply to an earlier request");
    assert_text(exported("e.h5", "status"), "solved\ncrashed\nsolved\n");
}

Test(programs, estimates_that_come_after_their_reply_are_not_taken_for_the_next_goal) {
    write_text("h.sh", "while read -r line; do\n"
                       "  [ -z \"$file\" ] || { printf '\\x93NUMPY\\1\\0\\x76\\0%-117s\\n' "
                       "\"{'descr': '<f8', 'fortran_order': False, 'shape': (1, 4)}\"\n"
                       "    head -c 32 /dev/zero; } >$file\n"
                       "  [[ $line == *prepare* ]] || { file=${line##*'\"file\": \"'}; "
                       "file=${file%'\"}'}; }\n"
                       "  echo '{}'; done\n");
    write_text("e.yaml", "programs: [{name: h, kind: heuristic, command: [bash, h.sh]}]\n" CORRIDOR
                         "algorithms: [{name: astar, heuristic: h}]\n");
    assert_contains(run().err, "before it replied");
    assert_text(exported("e.h5", "status"), "crashed\ncrashed\ncrashed\n");
}

Test(programs, counters_are_recorded_and_unknown_where_not_given) {
    write_walker(ANSWER("\"counters\": {\"expanded\": 12, \"detours\": 3}"), "counters: [detours]",
                 NULL);
    run();
    assert_text(exported("e.h5", "expanded,detours"), ",\n12,3\n,\n");
    assert_text(exported("e.h5 --table preparations", "prepare_bytes"), "\n");

    /* Undeclared ones are learnt from the first query's reply. */
    write_walker(ANSWER("\"counters\": {\"late\": 3}"), "", NULL);
    shell_ok("sed -i 's/\\[1,0]]/&, \"counters\": {\"early\": 5}/' walker.sh");
    assert_contains(run().err, "'late', which is not recorded");
    assert_text(exported("e.h5", "early"), "5\n\n\n");

    write_walker(ANSWER("\"counters\": {\"expanded\": 12}"), "",
                 "algorithms: [walker]\nlimits: {expansions: 11}\n");
    run();
    assert_text(exported("e.h5", "status"), "solved\nexpansion_limit\nsolved\n");
    assert_contains(read_text("requests"), "\"max_expansions\": 11");
}

Test(programs, options_are_swept_and_arrive_with_their_types) {
    write_walker(ANSWER("\"x\": 0"), "options: {weight: 1, mode: '2', quick: false}, bound: weight",
                 "algorithms: [{name: walker, weight: [1, 2.5]}]\n");
    cr_assert_eq(run().exit_code, 0);
    assert_contains(read_text("requests"), "{\"weight\": 1, \"mode\": \"2\", \"quick\": false}");
    assert_contains(read_text("requests"), "{\"weight\": 2.5, ");
    assert_contains(read_text("requests"), "\"map\": \"corridor\", \"width\": 4, \"height\": 1");
    assert_contains(shell("sed -i 's/weight: \\[/wieght: [/' e.yaml; gridbench run e.yaml").err,
                    "'weight'");

    write_walker(ANSWER("\"x\": 0"), "",
                 "algorithms: [{name: walker, depth: [3, deep], on: true}]\n");
    cr_assert_eq(run().exit_code, 0);
    assert_contains(read_text("requests"), "{\"depth\": 3, \"on\": true}");
    assert_contains(read_text("requests"), "{\"depth\": \"deep\", \"on\": true}");
}

Test(programs, its_code_and_the_data_that_it_declares_are_fingerprinted) {
    write_walker(ANSWER("\"x\": 0"), "options: {net: a}, files: ['{net}.bin', 'maps/*']",
                 "algorithms: [{name: walker, net: [a, b]}]\n");
    shell_ok("mkdir maps; touch a.bin unused.bin maps/one");
    assert_contains(run().err, "cannot read the data file 'b.bin'");
    shell_ok("touch b.bin; gridbench run e.yaml -o e.h5");
    assert_text(exported("e.h5 --table inputs", "kind,path"),
                "program,walker.sh\ndata,a.bin\ndata,b.bin\ndata,maps/one\n");
}

Test(programs, instructions_are_refused_since_they_would_count_only_the_bridge) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("Valgrind cannot run a program that was built with ASan");
#endif
    write_walker(ANSWER("\"x\": 0"), "", NULL);
    output ran = shell("gridbench run e.yaml -o e.h5 --instructions");
    cr_assert_eq(ran.exit_code, 2, "%s", ran.err);
    assert_contains(ran.err, "instructions cannot be counted");
}

Test(programs, a_bad_array_of_estimates_is_named) {
    static const char *const cases[][2] = {
        {"true", "did not write the file"},
        {"echo 0 0 0 0 0 0 0 0 >$file", ".npy header"},
        {"npy '<f8' '4, 1' 32", "shape (4,1), not (1,4)"},
        {"npy '<c8' '1, 4' 32", "integers or floats"},
        {"npy '<f8' '1, 4' 31", "truncated"},
        {"npy '<f4' '1, 4' 16", "results are in"},
    };
    write_text("e.yaml", "programs: [{name: h, kind: heuristic, command: [bash, h.sh]}]\n" CORRIDOR
                         "algorithms: [{name: astar, heuristic: h}]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("h.sh",
                   kept(g_strdup_printf(
                       "npy() { printf '\\x93NUMPY\\1\\0\\x76\\0%%-117s\\n' \"{'descr': '$1', "
                       "'fortran_order': False, 'shape': ($2)}\" >$file; "
                       "head -c $3 /dev/zero >>$file; }\n"
                       "while read -r line; do file=${line##*'\"file\": \"'}; file=${file%%'\"}'}\n"
                       "  [[ $line == *prepare* ]] || %s; echo '{}'; done\n",
                       cases[i][0])));
        output ran = run();
        cr_assert_eq(ran.exit_code, i + 1 < G_N_ELEMENTS(cases) ? 1 : 0, "%s", ran.err);
        assert_contains(ran.err, cases[i][1]);
    }
}

Test(programs, a_bad_declaration_is_refused_at_its_place) {
    static const char *const cases[][2] = {
        {"name: p", "either a 'command'"},
        {"name: p, command: [no-such-command]", "no command 'no-such-command' on the PATH"},
        {"name: p, command: [./e.yaml]", "not executable"},
        {"name: p, command: []", "'command' is empty"},
        {"name: astar, command: cat", "is taken"},
        {"name: p, command: cat, bound: 0.5", "bound"},
        {"name: p, command: cat, admissible: true", "is for a heuristic"},
        {"name: p, command: cat, kind: heuristic, bound: 1", "is for a search"},
        {"name: p, command: cat, files: ['{net}']", "no option"},
        {"name: p, gppc: .", "has no compile.sh"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("e.yaml", kept(g_strdup_printf("programs: [{%s}]\n%salgorithms: [astar]\n",
                                                  cases[i][0], CORRIDOR)));
        output ran = run();
        cr_assert(ran.exit_code == 2 && g_str_has_prefix(ran.err, "e.yaml:1:"), "%s", ran.err);
        assert_contains(ran.err, cases[i][1]);
    }
}

Test(programs, a_blocked_end_is_no_sign_that_a_search_counts) {
    write_text("mute.sh", "while read -r _; do echo '{\"path\": [[0, 0], [1, 0]]}'; done\n");
    write_text("e.yaml", "programs: [{name: mute, command: [sh, mute.sh], counters: [probes]}]\n"
                         "problems:\n"
                         "  - map: {rows: ['..@']}\n"
                         "    queries: [{from: [0, 0], to: [1, 0]}, {from: [0, 0], to: [2, 0]}]\n"
                         "algorithms: [mute]\n");
    shell_ok("gridbench run e.yaml && gridbench compare e.h5 e.h5 --strict");
    assert_contains(shell_ok("gridbench compare e.h5 e.h5 --threshold probes=0%%"), "UNDECIDED");
}
