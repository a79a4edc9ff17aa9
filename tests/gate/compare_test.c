#include "referee/referee.h"
#include "support/exported.h"
#include "support/worked_results.h"

SCRATCH_SUITE(compare);

/* Two algorithms on three queries, each with 100 expansions in 100 microseconds. */
static worked_results begin(const char *second_label) {
    worked_results worked = worked_begin((const char *[]){"astar", second_label, NULL});
    worked_problem(&worked, "rooms", "m", "");
    worked.contents->time_limit_ns = 10000000;
    for (int32_t query = 0; query < 3; query++) {
        for (int32_t algorithm = 0; algorithm < (second_label ? 2 : 1); algorithm++) {
            run_row *row = worked_solved(&worked, (row_key){0, query, algorithm, 0}, 100);
            row->goal.x = query;
            row->counters.memory_bytes = 1000;
            row->instructions = 10000;
        }
    }
    for (int32_t algorithm = 0; algorithm < (second_label ? 2 : 1); algorithm++) {
        preparation_row row = *(const preparation_row *)row_blank(ROWS_PREPARATIONS);
        row.problem = 0;
        row.algorithm = algorithm;
        row.prepare_ns = 2000000;
        row.goal_prepare_ns = 0;
        row.prepare_bytes = row.process_bytes = 1 << 20;
        row_batch_add(worked.batch, ROWS_PREPARATIONS, &row);
    }
    return worked;
}

static run_row *jps_row(worked_results *worked, int32_t query) {
    return &g_array_index(worked->batch->rows[ROWS_RUNS], run_row, 2 * query + 1);
}

/* Writes the unchanged old.h5, and `changed` as new.h5. */
static void finish(worked_results changed, const char *experiment) {
    worked_results unchanged = begin("jps");
    worked_finish(&unchanged, "old.h5", "");
    worked_finish(&changed, "new.h5", experiment);
}

static void expect(const char *arguments, int exit_code, const char *part) {
    output run = shell("gridbench compare %s 2>&1", arguments);
    cr_assert_eq(run.exit_code, exit_code, "exit %d:\n%s", run.exit_code, run.out);
    assert_contains(run.out, part);
}

#define FINISH_WITH(field, value)              \
    do {                                       \
        worked_results changed = begin("jps"); \
        jps_row(&changed, 1)->field = (value); \
        finish(changed, "");                   \
    } while (0)

Test(compare, equal_files_pass) {
    finish(begin("jps"), "");
    expect("old.h5 new.h5 --strict", 0, "PASS: 0 worse, 0 undecided, 0 better; 6 rows matched");
}

Test(compare, one_more_expansion_on_one_query_fails_and_one_fewer_passes) {
    FINISH_WITH(counters.expanded, 101);
    expect("old.h5 new.h5", 1, "jps on rooms, query 1: expanded rose from 100 to 101");
    expect("new.h5 old.h5", 0, "expanded fell from 101 to 100");
    expect("old.h5 new.h5 --threshold expanded=1%", 0, "PASS");
    expect("old.h5 new.h5 --threshold expanded=0.9%", 1, "threshold 0.9%");
}

Test(compare, a_longer_path_fails_but_rounding_does_not) {
    FINISH_WITH(cost, 10.00001);
    expect("old.h5 new.h5", 1, "cost rose from 10 to 10.00001");
    FINISH_WITH(cost, 10 + 1e-13);
    expect("old.h5 new.h5", 0, "PASS");
}

Test(compare, more_memory_fails) {
    FINISH_WITH(counters.memory_bytes, 1008);
    expect("old.h5 new.h5", 1, "memory_bytes rose");
}

Test(compare, a_limit_a_crash_and_a_lost_path_each_fail) {
    static const gb_outcome outcomes[] = {GB_EXPANSION_LIMIT, GB_MEMORY_LIMIT, GB_CRASHED,
                                          GB_NO_PATH};
    for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
        FINISH_WITH(status, outcomes[i]);
        expect("old.h5 new.h5", 1,
               kept(g_strconcat("from solved to ", status_names[outcomes[i]], NULL)));
        expect("new.h5 old.h5 --strict", 0, "1 better");
    }
}

Test(compare, a_wrong_answer_fails_and_is_noted_while_it_stays) {
    FINISH_WITH(check, CHECK_INVALID_PATH);
    expect("old.h5 new.h5", 1, "the check went from ok to invalid_path");
    expect("new.h5 new.h5", 0, "had no right answer before: 1.");
}

Test(compare, a_crash_in_one_repetition_fails) {
    worked_results changed = begin("jps");
    run_row *again = worked_solved(&changed, (row_key){0, 2, 1, 1}, 100);
    again->goal.x = 2;
    again->status = GB_CRASHED;
    finish(changed, "");
    expect("old.h5 new.h5", 1, "1 worse, 0 undecided, 0 better; 6 rows matched, 0 new");
}

Test(compare, a_time_limit_is_a_regression_only_if_the_old_time_was_far_below_it) {
    worked_results changed = begin("jps");
    jps_row(&changed, 1)->status = GB_TIME_LIMIT;
    changed.contents->time_limit_ns = 1000010;
    finish(changed, "");
    expect("old.h5 new.h5", 1, "under a tenth");

    changed = begin("jps");
    jps_row(&changed, 1)->status = GB_TIME_LIMIT;
    changed.contents->time_limit_ns = 1000000;
    finish(changed, "");
    expect("old.h5 new.h5", 0, "warning: the gate is UNDECIDED");
    expect("old.h5 new.h5 --strict", 1, "UNDECIDED");
    expect("new.h5 new.h5 --strict", 0, "their counts say nothing: 1.");
}

Test(compare, a_partial_baseline_or_one_shard_is_undecided) {
    worked_results changed = begin("jps");
    changed.contents->partial = 1;
    finish(changed, "");
    expect("new.h5 old.h5 --strict", 1, "new.h5 is partial, so not all");

    changed = begin("jps");
    g_array_index(changed.contents->shards, shard_entry, 0).count = 2;
    finish(changed, "");
    expect("new.h5 old.h5 --strict", 1, "UNDECIDED");
}

Test(compare, a_counter_that_is_no_longer_given_is_undecided) {
    FINISH_WITH(counters.expanded, -1);
    expect("old.h5 new.h5 --strict", 1, "new.h5 has no expanded");
    expect("new.h5 old.h5 --strict", 1, "new.h5 has no expanded");
}

Test(compare, a_dropped_algorithm_fails_and_an_added_one_passes) {
    finish(begin(NULL), "");
    expect("old.h5 new.h5", 1, "jps on rooms, query 0: the row is missing");
    expect("new.h5 old.h5 --strict", 0, "3 rows matched, 3 new");
}

Test(compare, an_empty_file_is_an_error) {
    finish(worked_begin((const char *[]){"astar", NULL}), "");
    expect("old.h5 new.h5", 2, "new.h5: it has no rows");
    expect("new.h5 old.h5", 2, "new.h5: it has no rows");
    write_text("new.h5", "");
    expect("old.h5 new.h5", 2, "it is empty");
}

Test(compare, times_gate_only_when_asked) {
    FINISH_WITH(time_ns, 400000);
    expect("old.h5 new.h5 --strict", 0, "2.00x");
    expect("old.h5 new.h5 --threshold Time=50%", 1, "rose from 300");
    FINISH_WITH(time_ns, -1);
    expect("old.h5 new.h5 --threshold time_ns=50% --strict", 1, "new.h5 has no time_ns");
}

Test(compare, instructions_gate_at_one_percent_of_a_problem) {
    FINISH_WITH(instructions, 10301);
    expect("old.h5 new.h5", 1, "query 1: the problem's instructions rose from 30000 to 30301");
    FINISH_WITH(instructions, 10300);
    expect("old.h5 new.h5", 0, "PASS");
}

Test(compare, instructions_of_unlike_builds_are_undecided_and_it_says_why) {
    static const char *const reasons[] = {"the compiler:", "flags", "the C library", "code path"};
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
        worked_results changed = begin("jps");
        shard_entry *shard = &g_array_index(changed.contents->shards, shard_entry, 0);
        const char **fields[] = {&changed.contents->compiler, &changed.contents->flags,
                                 &shard->c_library, &shard->code_path};
        *fields[i] = "other";
        jps_row(&changed, 1)->instructions *= 2;
        finish(changed, "");
        expect("old.h5 new.h5", 0, reasons[i]);
        expect("old.h5 new.h5 --strict", 1, "UNDECIDED");
    }
}

Test(compare, the_new_experiment_sets_thresholds_per_metric_and_algorithm) {
    static const struct {
        const char *experiment;
        int exit_code;
    } cases[] = {
        {"thresholds: {expanded: 10%}", 0},
        {"thresholds: {memory_bytes: 10%}", 1},
        {"thresholds: {algorithms: {jps: {expanded: off}}}", 0},
        {"thresholds: {algorithms: {astar: {expanded: off}}}", 1},
        {"thresholds: {expanded: 10%, algorithms: {jps: {expanded: 0}}}", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        worked_results changed = begin("jps");
        jps_row(&changed, 1)->counters.expanded = 105;
        finish(changed, cases[i].experiment);
        expect("old.h5 new.h5", cases[i].exit_code, "6 rows matched");
    }
}

Test(compare, the_worst_query_comes_first) {
    worked_results changed = begin("jps");
    jps_row(&changed, 0)->counters.expanded = 110;
    jps_row(&changed, 2)->counters.expanded = 150;
    finish(changed, "");
    expect("old.h5 new.h5 --worst 1", 1, "Regressions\n  jps on rooms, query 2");
    expect("old.h5 new.h5 --worst 1", 1, "not listed: 1.");
}

Test(compare, queries_are_ranked_by_what_they_cost_and_not_by_their_ratio) {
    worked_results files[] = {begin("jps"), begin("jps")};
    jps_row(&files[0], 0)->counters.expanded = 1;
    jps_row(&files[1], 0)->counters.expanded = 9;
    jps_row(&files[1], 2)->counters.expanded = 150;
    files[0].contents->code_commit = "0123456789abcdef";
    files[1].contents->code_commit = "fedcba9876543210-dirty";
    worked_finish(&files[0], "old.h5", "");
    worked_finish(&files[1], "new.h5", "");
    expect("old.h5 new.h5 --worst 1", 1, "Regressions\n  jps on rooms, query 2");
    expect("old.h5 new.h5 --format markdown", 1,
           "Old commit: 0123456789. New commit: fedcba9876-dirty.");
    expect("old.h5 new.h5 --format json", 1, "\"old_expanded\": 67");
}

Test(compare, a_threshold_on_what_neither_file_has_is_undecided) {
    FINISH_WITH(counters.expanded, 100);
    expect("old.h5 new.h5 --strict --threshold scanned=1%", 1, "neither file has any");
    write_text("e.yaml", "problems: [{map: {rows: ['..']}, queries: corners}]\n"
                         "algorithms: [astar]\nthresholds: {instructions: 1%}");
    shell_ok("gridbench run e.yaml");
    expect("e.h5 e.h5", 0, "UNDECIDED");
    expect("e.h5 e.h5 --strict", 1, "instructions has a threshold, but neither file has any");
    expect("e.h5 e.h5 --strict --threshold instructions=off", 0, "PASS");
}

Test(compare, rows_that_were_cut_short_give_no_verdict) {
    worked_results files[] = {begin("jps"), begin("jps")};
    for (size_t i = 0; i < 2; i++) {
        jps_row(&files[i], 1)->status = GB_EXPANSION_LIMIT;
        jps_row(&files[i], 1)->counters.memory_bytes = i ? 500 : 1000;
        worked_finish(&files[i], i ? "new.h5" : "old.h5", "");
    }
    expect("old.h5 new.h5 --strict", 0, "0 worse, 0 undecided, 0 better");
    expect("new.h5 old.h5 --strict", 0, "0 worse, 0 undecided, 0 better");

    worked_results all_cut = begin("jps");
    for (int32_t query = 0; query < 3; query++) {
        jps_row(&all_cut, query)->status = GB_EXPANSION_LIMIT;
    }
    worked_finish(&all_cut, "cut.h5", "");
    expect("cut.h5 cut.h5 --strict", 1, "jps: no query has a right answer in both files");
}

Test(compare, an_added_algorithm_that_crashes_or_is_wrong_fails) {
    worked_results alone = begin(NULL);
    worked_finish(&alone, "alone.h5", "");
    FINISH_WITH(status, GB_CRASHED);
    expect("alone.h5 new.h5", 1, "query 1: the row is new, and its answer is a crash");
    FINISH_WITH(check, CHECK_INVALID_PATH);
    expect("alone.h5 new.h5", 1, "its answer is wrong: invalid_path");
}

/* 100 queries of three calls. Every 100th call costs `stall` times what the others do. */
static void write_stalling(const char *path, int64_t stall, bool disturbed) {
    worked_results worked = worked_begin((const char *[]){"astar", NULL});
    worked_problem(&worked, "rooms", "m", "");
    for (int32_t call = 0; call < 300; call++) {
        run_row *row = worked_solved(&worked, (row_key){0, call / 3, 0, call % 3}, 100);
        row->goal.x = call / 3;
        row->instructions = call % 100 ? 10000 : 10000 * stall;
        row->time_ns = 10 * row->instructions;
        row->disturbed = disturbed && call % 100 == 0;
    }
    worked_finish(&worked, path, "");
}

Test(compare, a_stall_in_one_repetition_counts) {
    write_stalling("old.h5", 1, false);
    write_stalling("new.h5", 281, false);
    expect("old.h5 new.h5", 1, "instructions rose from 1000000 to 3800000");
    expect("old.h5 new.h5 --threshold instructions=off", 0,
           "have no threshold: instructions rose from 10000 to 38000");
    expect("old.h5 new.h5 --threshold instructions=off --threshold instructions:max=10%", 1,
           "instructions:max rose from 10000 to 2810000");
    expect("old.h5 new.h5 --threshold instructions=off --threshold time:p99.5=10%", 1,
           "time_ns:p99.5 rose");
    expect("old.h5 new.h5 --threshold instructions=off --threshold time:p90=10% --strict", 0,
           "PASS");
}

Test(compare, a_time_that_disturbed_passes_could_explain_is_undecided) {
    write_stalling("old.h5", 1, false);
    write_stalling("new.h5", 281, true);
    expect("old.h5 new.h5 --threshold instructions=off --threshold time=50%", 0,
           "other work disturbed the times");
    expect("old.h5 new.h5 --threshold instructions=off --threshold time=300% --strict", 0, "PASS");
}

#define FINISH_PREPARED_WITH(field, value)                                                         \
    do {                                                                                           \
        worked_results changed = begin("jps");                                                     \
        g_array_index(changed.batch->rows[ROWS_PREPARATIONS], preparation_row, 1).field = (value); \
        finish(changed, "");                                                                       \
    } while (0)

Test(compare, preparations_gate_when_asked_and_a_large_change_is_shown_anyway) {
    FINISH_PREPARED_WITH(prepare_bytes, (1 << 20) + 1);
    expect("old.h5 new.h5 --strict", 0, "PASS");
    expect("old.h5 new.h5 --threshold prepare_bytes=0%", 1, "jps on rooms: prepare_bytes rose");
    FINISH_PREPARED_WITH(process_bytes, 300 << 20);
    expect("old.h5 new.h5 --strict", 0, "no threshold: process_bytes rose");
    expect("old.h5 new.h5 --threshold process_bytes=10%", 1, "process_bytes rose");
    FINISH_PREPARED_WITH(process_bytes, -1);
    expect("old.h5 new.h5 --threshold process_bytes=10% --strict", 1, "has no process_bytes");
    FINISH_PREPARED_WITH(prepare_ns, 50000000);
    expect("old.h5 new.h5 --strict", 0, "no threshold: prepare_ns rose");
    expect("old.h5 new.h5 --threshold prepare_ns=50%", 1, "prepare_ns of all problems rose");
    FINISH_PREPARED_WITH(prepare_ns, 9000000);
    expect("old.h5 new.h5 --threshold prepare_ns=50%", 0, "one delay of the machine");
}

Test(compare, a_preparation_that_noise_could_have_slowed_is_no_large_change) {
    FINISH_PREPARED_WITH(prepare_ns, 20000000);
    cr_assert_null(strstr(shell_ok("gridbench compare old.h5 new.h5"), "Large changes"));
    worked_results changed = begin("jps");
    preparation_row *row =
        &g_array_index(changed.batch->rows[ROWS_PREPARATIONS], preparation_row, 1);
    row->prepare_ns = 900000000;
    row->prepare_disturbed = 1;
    finish(changed, "");
    cr_assert_null(strstr(shell_ok("gridbench compare old.h5 new.h5"), "Large changes"));
}

Test(compare, a_path_that_breaks_its_promise_counts_in_the_cost) {
    worked_results changed = begin("jps");
    for (int32_t query = 0; query < 3; query++) {
        jps_row(&changed, query)->cost = 15;
        jps_row(&changed, query)->check = CHECK_BOUND_EXCEEDED;
    }
    finish(changed, "");
    expect("old.h5 new.h5 --format json", 1, "\"cost_ratio\": 1.5");
}

static void finish_by_another_method(int64_t expanded, uint8_t checked) {
    worked_results changed = begin("jps");
    changed.contents->method = RESULTS_METHOD + 1;
    jps_row(&changed, 1)->counters.expanded = expanded;
    jps_row(&changed, 2)->check = checked;
    finish(changed, "");
}

Test(compare, counts_of_another_method_call_for_a_new_baseline) {
    finish_by_another_method(100, CHECK_OK);
    expect("old.h5 new.h5 --strict", 0, "PASS");
    finish_by_another_method(200, CHECK_OK);
    expect("old.h5 new.h5", 2, "record it anew with 'gridbench accept'");
    finish_by_another_method(200, CHECK_INVALID_PATH);
    expect("old.h5 new.h5", 1, "REGRESSION: 1 worse, 1 undecided");
}

Test(compare, the_benchmark_export_counts_unanswered_queries) {
    FINISH_WITH(status, GB_EXPANSION_LIMIT);
    const char *command = "gridbench export --format github-action-benchmark";
    assert_contains(shell_ok("%s old.h5 | grep -A2 'jps: unanswered'", command), "\"value\": 0.0");
    assert_contains(shell_ok("%s new.h5 | grep -A2 'jps: unanswered'", command), "\"value\": 1.0");
}
