/* Runs that are stopped, killed, starved of disk or started twice. */
#include "run/provenance.h"
#include "support/exported.h"

SCRATCH_SUITE(resume);

/* A query that starts in column 9 hangs while the file `hold` exists. The 300 queries before it are
 * several claims, so some are saved by the time that the search gets there and creates `held`. */
static void write_experiment(void) {
    shell_ok("cp %s .", source_path("tests/run/plugins/held.c"));
    write_text("m.map", "type octile\nheight 1\nwidth 10\nmap\n..........\n");
    shell_ok("{ echo version 1; for i in $(seq 300); do echo 0 m.map 10 1 0 0 $((i %% 9)) 0 "
             "$((i %% 9)); done; echo 0 m.map 10 1 9 0 0 0 9; } >m.scen");
    write_text("e.yaml",
               "plugins: [held.c]\nproblems: [{scen: m.scen}]\n"
               "algorithms: [mm, {name: astar, heuristic: held}]\nlimits: {time: 200s}\n");
}

/* Runs `action` while the run, whose id is $run, hangs. `family` lists its workers' ids. */
static output while_held(const char *action) {
    write_text("hold", "");
    return shell("rm -f held; gridbench run e.yaml --force >/dev/null & run=$!\n"
                 "until [[ -e held && -n $(find . -name e.h5.journal -size +4k) ]]; do\n"
                 "  kill -0 $run || exit 99; sleep 0.02; done\n"
                 "family() { for id in $(cat /proc/$1/task/$1/children); do echo $id; family $id; "
                 "done; }\n"
                 "family $run >family\n%s\nwait $run; code=$?; rm -f hold; exit $code",
                 action);
}

static void assert_same_as_undisturbed(void) {
    shell_ok("gridbench run e.yaml -o undisturbed.h5 --force");
    cr_assert_str_eq(exported_without_times("e.h5"), exported_without_times("undisturbed.h5"));
    assert_text(shell_ok("gridbench export e.h5 | grep -c ,solved,ok,"), "602\n");
    cr_assert_not_null(strchr(exported("e.h5", "expanded_forward"), '1'));
    cr_assert_not(exists("e.h5.journal"));
}

static void assert_resumes(void) {
    output run = shell("gridbench run e.yaml --resume -j 2");
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    assert_contains(run.err, "resuming: ");
    assert_same_as_undisturbed();
}

Test(resume, a_signal_leaves_a_partial_file_that_can_be_completed) {
    write_experiment();
    cr_assert_eq(while_held("kill -INT $run $(cat family)").exit_code, 130);
    assert_contains(shell("gridbench export e.h5").err, "partial");
    assert_resumes();

    output stopped =
        while_held("kill -TERM $(cat family); for i in {1..300}; do kill -TERM $run; done");
    cr_assert_eq(stopped.exit_code, 143);
    assert_contains(stopped.err, "--resume");
    assert_contains(shell("gridbench run e.yaml").err, "complete them with --resume");
    assert_resumes();
    cr_assert_null(strstr(shell("gridbench export e.h5").err, "partial"));
}

Test(resume, kill_9_leaves_no_worker_and_loses_no_saved_row) {
    write_experiment();
    cr_assert_eq(while_held("kill -KILL $run").exit_code, 137);
    assert_text(shell_ok("wc -l <family"), "6\n");
    shell_ok(
        "for i in $(seq 500); do\n"
        "  grep -qs '^State:.[^Z]' $(sed 's|.*|/proc/&/status|' family) || exit 0; sleep 0.02\n"
        "done; exit 1");
    cr_assert_not(exists("e.h5"));
    cr_assert_eq(shell("gridbench run e.yaml").exit_code, 2, "saved work is not dropped unasked");
    assert_resumes();
}

Test(resume, finished_queries_are_saved_while_a_later_one_hangs) {
    write_experiment();
    write_text("hold", "");
    shell("gridbench run e.yaml & run=$!\n"
          "until [[ -e held ]]; do kill -0 $run || exit; sleep 0.02; done\n"
          "size=$(stat -c %%s e.h5.journal)\n"
          "for i in $(seq 300); do\n"
          "  [[ $(stat -c %%s e.h5.journal) == $size ]] || break; sleep 0.1; done\n"
          "sleep 0.2; kill -KILL $run; wait $run; rm hold");
    assert_contains(shell("gridbench run e.yaml --resume").err, "300 of 301 queries were saved");
}

Test(resume, a_search_that_is_killed_from_outside_is_run_again) {
    write_experiment();
    cr_assert_eq(while_held("kill -KILL $(tail -n 1 family); rm hold").exit_code, 0);
    assert_same_as_undisturbed();
}

Test(resume, the_kernel_is_to_kill_a_search_before_the_run) {
    write_experiment();
    assert_text(while_held("cat /proc/$(tail -n 1 family)/oom_score_adj; rm hold").out, "1000\n");
}

Test(resume, a_worker_that_is_killed_ends_the_run_with_its_work_saved) {
    write_experiment();
    cr_assert_eq(while_held("kill -KILL $(head -n 1 family)").exit_code, 3);
    assert_resumes();
}

Test(resume, a_pass_that_was_suspended_is_made_again) {
    write_experiment();
    output run =
        while_held("kill -STOP $run $(cat family); rm held; kill -CONT $run $(cat family)\n"
                   "for i in $(seq 1500); do [[ -e held ]] && break; sleep 0.02; done\n"
                   "rm hold");
    cr_assert_eq(run.exit_code, 0);
    cr_assert(exists("held"), "the query was begun a second time");
    assert_same_as_undisturbed();
}

Test(resume, the_file_records_the_most_workers_of_any_sitting) {
    write_experiment();
    write_text("hold", "");
    shell("gridbench run e.yaml -j 3 & run=$!\n"
          "until [[ -n $(find . -name e.h5.journal -size +4k) ]]; do\n"
          "  kill -0 $run || exit; sleep 0.02; done\n"
          "kill -TERM $run; wait $run; rm hold");
    shell_ok("gridbench run e.yaml --resume -j 1");
    assert_text(exported("e.h5 --table shards", "workers"), "3\n");
}

Test(resume, a_run_that_moved_lists_every_host_and_cpu) {
    g_autoptr(catalog) contents = catalog_create();
    shard_entry now = {.host = "b", .cpu = "Xeon", .workers = 2};
    g_array_append_val(contents->shards, now);
    provenance_add_conditions(contents, "1\na\nXeon");
    provenance_add_conditions(contents, "1\nb\nEPYC");
    provenance_add_conditions(contents, "1\na\nXeon");
    assert_text(kept(provenance_conditions(contents)), "2\nb; a\nXeon; EPYC");
}

static void assert_refused_after(const char *change, const char *file, const char *named) {
    shell_ok("cp %s saved && echo '%s' >>%s", file, change, file);
    output run = shell("gridbench run e.yaml --resume");
    cr_assert_eq(run.exit_code, 2, "%s", run.err);
    assert_contains(run.err, named);
    shell_ok("mv saved %s", file);
}

Test(resume, any_change_is_refused_and_the_saved_work_stays) {
    write_experiment();
    while_held("kill -KILL $run");
    assert_refused_after("seed: 5", "e.yaml", "the experiment has changed");
    assert_refused_after("0 m.map 10 1 0 0 1 0 1", "m.scen", "m.scen has changed");
    assert_refused_after("", "m.map", "m.map has changed");
    assert_refused_after("int more;", "held.c", "held.c has changed");
    assert_contains(shell("gridbench run e.yaml --resume --shard 0/2 -o e.h5").err, "--shard");
    /* The program may find its libraries relative to itself, and the copy would not. */
    output other = shell("program=$(command -v gridbench); cp $program other; echo >>other; "
                         "glib=$(ldd $program | awk '/libglib/ {print $3}'); "
                         "LD_LIBRARY_PATH=$(dirname $glib) ./other run e.yaml --resume");
    assert_contains(other.err, "the gridbench program has changed");
    assert_resumes();
}

Test(resume, with_nothing_saved_it_starts_afresh_and_then_has_nothing_to_do) {
    write_experiment();
    shell_ok("gridbench run e.yaml --resume && cp e.h5 first.h5");
    assert_same_as_undisturbed();
    shell_ok("gridbench run e.yaml --resume && cmp e.h5 first.h5");
}

Test(resume, a_second_run_on_the_same_output_is_refused) {
    write_experiment();
    output first = while_held("for flag in --force --resume; do gridbench run e.yaml $flag; "
                              "echo $?; done; rm hold");
    cr_assert_eq(first.exit_code, 0);
    assert_text(first.out, "2\n2\n");
    assert_contains(first.err, "another gridbench is writing");
    assert_same_as_undisturbed();
}

/* Writes fail past a limit on the size of files as they do on a full disk. */
Test(resume, a_failed_write_exits_3_and_keeps_older_results) {
    write_experiment();
    shell_ok("gridbench run e.yaml && cp e.h5 old.h5");
    output run = shell("ulimit -f 40; gridbench run e.yaml --force");
    cr_assert_eq(run.exit_code, 3, "%s", run.err);
    shell_ok("cmp e.h5 old.h5");
    assert_resumes();
}
