/* Bad plugins through the real command: each costs its own rows, and the run goes on. */
#include "measure/smoothing.h"
#include "support/exported.h"
#include "support/inputs.h"

SCRATCH_SUITE(faults);

/* Three queries that start in columns 0, 1 and 2 of a corridor. */
static output run_beside_astar(const char *entry, const char *more) {
    shell_ok("cp %s .", source_path("tests/run/plugins/faulty.c"));
    write_text("e.yaml", kept(g_strdup_printf("plugins: [faulty.c]\n"
                                              "problems:\n"
                                              "  - map: {rows: ['.....']}\n"
                                              "    name: corridor\n"
                                              "    queries: [{from: [0, 0], to: [4, 0]},\n"
                                              "              {from: [1, 0], to: [4, 0]},\n"
                                              "              {from: [2, 0], to: [3, 0]}]\n"
                                              "algorithms: [{label: bad, %s}, astar]\n%s\n",
                                              entry, more)));
    return shell("gridbench run e.yaml --force");
}

static void assert_statuses(const char *first, const char *second, const char *third) {
    assert_text(
        exported("e.h5", "status"),
        kept(g_strdup_printf("%s\nsolved\n%s\nsolved\n%s\nsolved\n", first, second, third)));
}

static const struct {
    const char *fault, *reason;
} deaths[] = {{"crash", "was ended by signal"},
              {"abort", "was ended by signal 6"},
              {"kill", "was ended by signal 9"},
              {"exit", "exited with status 7"},
              {"exit_0", "exited with status 0"}};

Test(faults, dying_in_a_query_costs_that_row) {
    for (size_t i = 0; i < G_N_ELEMENTS(deaths); i++) {
        output run = run_beside_astar(
            kept(g_strdup_printf("name: faulty, at_x: 1, fault: %s", deaths[i].fault)), "");
        cr_assert_eq(run.exit_code, 1, "%s", run.err);
        assert_statuses("solved", "crashed", "solved");
        assert_contains(run.err, "bad: crashed in 1 row, first on query 1 of corridor");
        assert_contains(run.err, deaths[i].reason);
        assert_contains(run.err, "gridbench solve e.h5 --problem corridor --query 1 --label bad");
    }
}

Test(faults, dying_in_preparation_costs_that_algorithm) {
    for (size_t i = 0; i < G_N_ELEMENTS(deaths); i++) {
        output run = run_beside_astar(
            kept(g_strdup_printf("name: faulty, when: create, fault: %s", deaths[i].fault)), "");
        cr_assert_eq(run.exit_code, 1, "%s", run.err);
        assert_statuses("crashed", "crashed", "crashed");
        assert_contains(run.err, kept(g_strconcat("its preparation ", deaths[i].reason, NULL)));
    }
}

Test(faults, every_repetition_of_a_crash_has_its_row) {
    output run = run_beside_astar("name: faulty, at_x: 1, fault: abort", "repetitions: 3");
    assert_contains(run.err, "crashed in 3 rows");
    assert_text(shell_ok("gridbench export e.h5 | grep -c ,solved,ok,"), "15\n");
}

Test(faults, resuming_a_finished_run_reports_its_crash_again) {
    run_beside_astar("name: faulty, at_x: 1, fault: abort", "");
    cr_assert_eq(shell("gridbench run e.yaml --resume").exit_code, 1);
}

Test(faults, a_value_that_is_no_outcome_is_a_crash) {
    output run = run_beside_astar("name: faulty, at_x: 1, fault: no_outcome", "");
    cr_assert_eq(run.exit_code, 1, "%s", run.err);
    assert_statuses("solved", "crashed", "solved");
    assert_contains(run.err, "not a search's outcome");
}

Test(faults, the_command_in_the_summary_repeats_the_crash) {
    write_text("messages", run_beside_astar("name: faulty, at_x: 1, fault: abort", "").err);
    output again = shell("eval \"$(sed -n 's/^  to repeat it: //p' messages)\" 2>&1");
    cr_assert_eq(again.exit_code, 1, "%s", again.out);
    assert_contains(again.out, "signal 6");
}

Test(faults, a_preparation_that_fails_gives_its_reason) {
    output run = run_beside_astar("name: faulty, when: create, fault: refuse", "");
    cr_assert_eq(run.exit_code, 1);
    assert_statuses("crashed", "crashed", "crashed");
    assert_contains(run.err, "no table today");
}

Test(faults, a_crash_while_being_asked_costs_that_algorithm) {
    cr_assert_eq(run_beside_astar("name: faulty, when: accepts, fault: abort", "").exit_code, 1);
    assert_statuses("crashed", "crashed", "crashed");
}

Test(faults, a_crash_while_cleaning_up_costs_nothing) {
    output run = run_beside_astar("name: faulty, when: destroy, fault: abort", "");
    assert_statuses("solved", "solved", "solved");
    assert_contains(run.err, "while cleaning up");
}

Test(faults, a_heuristic_that_crashes_costs_its_rows) {
    const char *entry = "name: astar, heuristic: {name: faulty_guess, when: goal, fault: abort}";
    cr_assert_eq(run_beside_astar(entry, "").exit_code, 1);
    assert_statuses("crashed", "crashed", "crashed");
}

Test(faults, a_cost_model_that_crashes_costs_its_variant) {
    output run = run_beside_astar(
        "name: dijkstra", "cost_model: [{name: faulty_price, when: create, fault: abort}, enter]");
    cr_assert_eq(run.exit_code, 1, "%s", run.err);
    assert_contains(run.err, "in the cost model faulty_price");
    assert_text(shell_ok("gridbench export e.h5 | grep -oE ',(crashed|solved),' | uniq -c | xargs"),
                "6 ,crashed, 6 ,solved,\n");
}

Test(faults, a_cost_model_that_loops_is_a_time_limit) {
    run_beside_astar("name: dijkstra",
                     "cost_model: {name: faulty_price, fault: hang}\nlimits: {preparation: 300ms}");
    assert_text(shell_ok("gridbench export e.h5 | grep -c ,time_limit,"), "6\n");
}

Test(faults, a_faulty_cost_model_ends_solve_and_audit_with_a_finding) {
    static const char *const faults[] = {"abort", "exit_0", "hang"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(faults); i++) {
        run_beside_astar(
            "name: dijkstra",
            kept(g_strdup_printf("cost_model: {name: faulty_price, fault: %s, when: %s}\n"
                                 "limits: {preparation: 100ms}",
                                 faults[i / 2], i % 2 ? "query" : "create")));
        output solved = shell("gridbench solve e.yaml --label astar");
        cr_assert_eq(solved.exit_code, 1, "%s", solved.err);
        assert_contains(solved.err, "the cost model faulty_price");
        output audited = shell("gridbench audit e.yaml");
        cr_assert_eq(audited.exit_code, 1, "%s", audited.err);
        assert_contains(audited.err, "cost model");
    }
}

Test(faults, a_heuristic_that_refuses_a_goal_is_a_crash_and_no_memory_limit) {
    output run = run_beside_astar(
        "name: astar, heuristic: {name: faulty_guess, when: goal, fault: refuse}", "");
    cr_assert_eq(run.exit_code, 1);
    assert_statuses("crashed", "crashed", "crashed");
    assert_contains(run.err, "its heuristic failed to prepare for the goal");
    run = run_beside_astar(
        "name: astar, heuristic: {name: faulty_guess, when: goal, fault: allocator}",
        "limits: {memory: 8MiB}");
    cr_assert_eq(run.exit_code, 0);
    assert_statuses("memory_limit", "memory_limit", "memory_limit");
}

/* No machine smooths 30,000 steps in the microsecond that a timer needs. */
Test(faults, smoothing_stops_at_the_time_limit) {
    experiment *source = parse_experiment(with_entry(
        "map: {generate: open, width: 30000, height: 5}, smoothing: true, queries: corners"));
    problem *task = load_problem(source, 0);
    instance *map = NULL;
    gb_smoother *smoother = NULL;
    cr_assert_eq(instance_open(source, task, NULL, &map, NULL), GB_OK);
    cr_assert_eq(gb_smoother_create(task->smoothing, map->grid, NULL, &smoother, NULL), GB_OK);
    gb_path path = {.points = g_new0(gb_point, 30000)};
    for (; path.count < 30000; path.count++) {
        path.points[path.count].x = (int32_t)path.count;
    }
    const gb_curve *curve = NULL;
    smoothed_path figures = {0};
    cr_assert_eq(smoothing_measure(smoother, map, &path, &curve, &figures), GB_SOLVED);
    task->limits.time_ns = 1;
    cr_assert_eq(smoothing_measure(smoother, map, &path, &curve, &figures), GB_TIME_LIMIT);
    g_free(path.points);
    gb_smoother_destroy(smoother);
    instance_close(map);
    problem_destroy(task);
    experiment_destroy(source);
}

Test(faults, a_crash_on_a_journey_costs_that_journey) {
    shell_ok("cp %s .", source_path("tests/run/plugins/faulty.c"));
    write_text("e.yaml", "plugins: [faulty.c]\n"
                         "problems:\n"
                         "  - map: {rows: ['.....']}\n"
                         "    queries: [{from: [0, 0], to: [1, 0]}, {from: [4, 0], to: [2, 0]},\n"
                         "              {from: [2, 0], to: [0, 0]}]\n"
                         "    journey: {known: 0, sensor_range: 2}\n"
                         "algorithms: [{name: faulty, fault: abort, at_x: 4, label: bad}]\n");
    cr_assert_eq(shell("gridbench run e.yaml").exit_code, 1);
    assert_text(exported("e.h5", "status"), "solved\ncrashed\nsolved\n");
    assert_text(exported("e.h5 --table journeys", "query,steps"), "0,1\n2,2\n");
}

Test(faults, looping_in_a_query_is_a_time_limit) {
    output run = run_beside_astar("name: faulty, at_x: 1, fault: hang", "limits: {time: 300ms}");
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    assert_statuses("solved", "time_limit", "solved");
    assert_contains(run.err, "did not stop at its time limit");
}

Test(faults, looping_in_preparation_is_a_time_limit) {
    output run =
        run_beside_astar("name: faulty, when: create, fault: hang", "limits: {preparation: 500ms}");
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    assert_statuses("time_limit", "time_limit", "time_limit");
}

Test(faults, a_late_answer_is_a_time_limit) {
    run_beside_astar("name: faulty, at_x: 1, sleep_ms: 600", "limits: {time: 500ms}");
    assert_statuses("solved", "time_limit", "solved");
    run_beside_astar("name: faulty, at_x: 1, sleep_ms: 600, fault: no_path",
                     "limits: {time: 500ms}");
    assert_statuses("solved", "time_limit", "solved");
}

Test(faults, a_late_answer_is_a_time_limit_on_a_journey_and_in_solve_too) {
    run_beside_astar("name: faulty, at_x: 1, sleep_ms: 600, fault: no_path",
                     "limits: {time: 500ms}");
    assert_contains(shell("gridbench solve e.yaml --query 1 --label bad").out, "time_limit");
    shell("sed -i 's/name: corridor/journey: {}/' e.yaml; gridbench run e.yaml --force");
    assert_text(shell_ok("gridbench export e.h5 | grep -c ,time_limit,"), "1\n");
}

Test(faults, solve_does_not_repeat_a_false_claim_of_a_blocked_end) {
    run_beside_astar("name: faulty, fault: blocked", "");
    output solved = shell("gridbench solve e.yaml --label bad");
    assert_contains(solved.out, "both are passable");
    cr_assert_null(strstr(solved.out, "on an obstacle"));
}

Test(faults, eating_memory_is_a_memory_limit) {
    static const char *const sources[] = {"malloc", "allocator"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        const char *entry = kept(g_strconcat("name: faulty, at_x: 1, fault: ", sources[i], NULL));
        cr_assert_eq(run_beside_astar(entry, "limits: {memory: 8MiB}").exit_code, 0);
        assert_statuses("solved", "memory_limit", "solved");

        entry = kept(g_strconcat(entry, ", when: create", NULL));
        cr_assert_eq(run_beside_astar(entry, "limits: {memory: 8MiB}").exit_code, 0);
        assert_statuses("memory_limit", "memory_limit", "memory_limit");
    }
}

/* Each query keeps 1 MiB for good, and only one such block fits. */
Test(faults, memory_that_earlier_queries_kept_does_not_count_against_a_query) {
    run_beside_astar("name: faulty, fault: hoard", "limits: {memory: 1536KiB}");
    assert_statuses("solved", "solved", "solved");
}

Test(faults, what_a_plugin_prints_goes_to_stderr) {
    static const char *const stages[] = {"query", "create", "accepts", "destroy"};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++) {
        output run = run_beside_astar(
            kept(g_strconcat("name: faulty, fault: print, when: ", stages[i], NULL)), "");
        cr_assert_eq(run.exit_code, 0, "%s", run.err);
        assert_statuses("solved", "solved", "solved");
        assert_contains(run.err, "chatter");
        cr_assert_null(strstr(run.out, "chatter"));
    }
}

Test(faults, a_bad_estimate_is_a_finding) {
    output run = run_beside_astar("name: astar, heuristic: {name: faulty_guess, fault: nan}", "");
    cr_assert_eq(run.exit_code, 1);
    assert_contains(run.err, "bad: bad_estimate in 3 rows");
}

Test(faults, the_work_for_a_goal_is_preparation_and_counts_once) {
    output run = run_beside_astar(
        "name: astar, heuristic: {name: faulty_guess, when: goal, sleep_ms: 30}", "repetitions: 3");
    cr_assert_eq(run.exit_code, 0, "%s", run.err);
    char *rest = NULL;
    int64_t goal_ns =
        g_ascii_strtoll(exported("e.h5 --table preparations", "goal_prepare_ns"), &rest, 10);
    cr_assert_geq(goal_ns, 2L * 30000000, "two goals, and a sleep is never short");
    assert_text(rest, "\n0\n");
}

/* The search keeps its configuration in a global variable. */
Test(faults, two_configurations_of_a_plugin_do_not_share_its_globals) {
    run_beside_astar("name: faulty}, {name: faulty, fault: no_path, label: liar", "");
    assert_contains(exported("e.h5", "algorithm,check"), "bad,ok\nliar,missed_path\nastar,ok\n");
}

static void assert_caught(const char *fault, const char *rows, const char *verdict) {
    shell_ok("cp %s .", source_path("tests/run/plugins/faulty.c"));
    write_text("e.yaml", kept(g_strdup_printf("plugins: [faulty.c]\n"
                                              "problems:\n"
                                              "  - map: {rows: %s}\n"
                                              "    queries: [{from: [0, 0], to: [2, 2]}]\n"
                                              "algorithms: [{name: faulty, fault: %s}]\n",
                                              rows, fault)));
    output run = shell("gridbench run e.yaml --force");
    cr_assert_eq(run.exit_code, strcmp(verdict, "ok") == 0 ? 0 : 1, "%s: %s", fault, run.err);
    assert_text(exported("e.h5", "check"), kept(g_strconcat(verdict, "\n", NULL)));
}

Test(faults, the_referee_catches_searches_that_are_wrong_on_purpose) {
    const char *open = "['...', '...', '...']";
    assert_caught("none", open, "ok");
    assert_caught("through_wall", open, "ok");
    assert_caught("through_wall", "['...', '.@.', '...']", "invalid_path");
    assert_caught("cut_corner", "['.@.', '...', '...']", "invalid_path");
    assert_caught("false_cost", open, "invalid_path");
    assert_caught("too_long", open, "bound_exceeded");
    assert_caught("no_path", open, "missed_path");
}
