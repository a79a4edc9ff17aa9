#include "travels.h"

#include "program.h"
#include "trial/trial.h"

static void travel_problem(const experiment *source, size_t index, const size_t *places,
                           size_t count, row_batch *rows) {
    gb_error error = {0};
    g_autoptr(problem) task = NULL;
    cr_assert_eq(problem_load(source, index, &task, &error), GB_OK, "%s", error.message);
    g_autoptr(instance) map = NULL;
    cr_assert_eq(instance_open(source, task, NULL, &map, &error), GB_OK, "%s", error.message);
    for (size_t a = 0; a < source->algorithm_count; a++) {
        const gb_config *config = source->algorithms[a].config;
        g_autoptr(trial) opened = NULL;
        gb_status status = trial_open(map, config, &opened, &error);
        for (size_t i = 0; status == GB_OK && i < (places ? count : task->query_count); i++) {
            const problem_query *query = &task->queries[places ? places[i] : i];
            answered_query asked = {.key = {(int32_t)index, (int32_t)query->index, (int32_t)a, 0},
                                    .query = query,
                                    .bound = timed_search_bound(map, config)};
            g_autoptr(row_batch) details = row_batch_create();
            trial_answer answer;
            status = trial_ask(opened, query, &answer, details, &error);
            if (status == GB_OK) {
                answer_add_rows(&answer, details, &asked, rows);
            }
        }
        cr_assert_eq(status, GB_OK, "%s", error.message);
    }
}

static const void *keep_rows(const row_batch *rows, row_kind kind, size_t *count) {
    return kept(g_array_steal(rows->rows[kind], count));
}

travels travel_in_order(const size_t *places, size_t count, const char *text) {
    gb_error error = {0};
    g_autoptr(experiment) source = NULL;
    cr_assert_eq(experiment_parse(text, "test.yaml", ".", &source, &error), GB_OK, "%s: %s",
                 error.location, error.message);
    g_autoptr(row_batch) rows = row_batch_create();
    for (size_t i = 0; i < source->problem_count; i++) {
        travel_problem(source, i, places, count, rows);
    }
    travels all = {0};
    all.runs = keep_rows(rows, ROWS_RUNS, &all.run_count);
    all.journeys = keep_rows(rows, ROWS_JOURNEYS, &all.journey_count);
    all.replans = keep_rows(rows, ROWS_REPLANS, &all.replan_count);
    all.failures = keep_rows(rows, ROWS_FAILURES, &all.failure_count);
    return all;
}

travels travel(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return travel_in_order(NULL, 0, text);
}
