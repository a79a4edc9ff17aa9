#include "fuzz/rule_hint.h"

#include "base/clock.h"
#include "store/results.h"

#include <inttypes.h>
#include <stdio.h>

enum { WRONG_QUERIES = 4, SMALL_MAPS = 200, SMALL_MAPS_NS = 1000000000, LEAST_SMALL_MAPS = 8 };

rule_hint rule_hint_begin(const ground *made_of) {
    return (rule_hint){made_of, other_rules_of(made_of), 0};
}

static void take_in(rule_hint *self, const examination *result) {
    bool failed = result->faults & (FAULT_BIT(FAULT_CRASH) | FAULT_BIT(FAULT_HANG));
    self->rules = failed ? (rule_set){0} : result->rules;
    self->answers += result->answers;
}

gb_status rule_hint_try(rule_hint *self, examiner *judge, const fuzz_case *asked, gb_error *error) {
    examination result = {.rules = self->rules};
    if (!rule_set_is_empty(&self->rules) && asked->made_of->changes != GROUND_JOURNEYS &&
        g_str_equal(asked->made_of->rules.rules, self->made_of->rules.rules)) {
        TRY(examine(judge, asked, EXAMINE_QUICKLY, &result, error));
        take_in(self, &result);
    }
    return GB_OK;
}

char *rule_hint_text(const rule_hint *self, char **lines) {
    if (rule_set_is_empty(&self->rules)) {
        return NULL;
    }
    *lines = rule_set_nearest(&self->rules, self->made_of);
    return g_strdup_printf("It may follow another rule, which all %" PRId64 " answers that were "
                           "tried fit. A bug can look like that too. "
                           "If the rule is intended, write in the experiment:",
                           self->answers);
}

/* The first wrong answers of an algorithm, all on one problem. */
typedef struct wrong_rows {
    int32_t problem;
    int32_t queries[WRONG_QUERIES];
    size_t count;
} wrong_rows;

static void note_row(wrong_rows *self, const run_row *row) {
    if (check_is_finding(row->check) && row->key.repetition == 0 && self->count < WRONG_QUERIES &&
        (self->count == 0 || self->problem == row->key.problem)) {
        self->problem = row->key.problem;
        self->queries[self->count++] = row->key.query;
    }
}

static gb_status try_wrong_rows(rule_hint *self, examiner *judge, const experiment *source,
                                const wrong_rows *wrong, gb_error *error) {
    g_autoptr(problem) task = NULL;
    TRY(problem_load(source, (size_t)wrong->problem, &task, error));
    size_t kept = 0;
    for (size_t i = 0; i < task->query_count && kept < wrong->count; i++) {
        if (task->queries[i].index == wrong->queries[kept]) {
            task->queries[kept++] = task->queries[i];
        }
    }
    task->query_count = kept;
    examination result = {.rules = self->rules};
    TRY(examine_problem(judge, task, &result, error));
    result.rules = result.faults ? result.rules : (rule_set){0}; /* they were right this time */
    take_in(self, &result);
    return GB_OK;
}

/* Small maps come first, since they rule out most for the least. */
static gb_status find_rule(rule_hint *self, const experiment *source, const algorithm *search,
                           const wrong_rows *wrong, gb_error *error) {
    g_autoptr(examiner) judge = examiner_create(source, search);
    int64_t until = clock_ns() + SMALL_MAPS_NS;
    for (uint64_t i = 0; i < LEAST_SMALL_MAPS || (i < SMALL_MAPS && clock_ns() < until); i++) {
        fuzz_case asked;
        case_generate(self->made_of, source->seed, i, &asked);
        TRY(rule_hint_try(self, judge, &asked, error));
    }
    return rule_set_is_empty(&self->rules) ? GB_OK
                                           : try_wrong_rows(self, judge, source, wrong, error);
}

static void print_hint(const experiment *source, const algorithm *search, const wrong_rows *wrong) {
    problem *sample = NULL;
    gb_error ignored;
    if (problem_load(source, (size_t)wrong->problem, &sample, &ignored) != GB_OK) {
        return;
    }
    ground *made_of = ground_of_problem(sample);
    rule_hint hint = rule_hint_begin(made_of);
    g_autofree char *lines = NULL;
    g_autofree char *text = find_rule(&hint, source, search, wrong, &ignored) == GB_OK
                                ? rule_hint_text(&hint, &lines)
                                : NULL;
    if (text) {
        fprintf(stderr, "%s: %s\n%s", search->label, text, lines);
    }
    ground_destroy(made_of);
}

void rule_hints_print(const experiment *source, const char *results_path) {
    g_autofree wrong_rows *wrong = g_new0(wrong_rows, source->algorithm_count);
    g_autoptr(results) file = NULL;
    if (results_open_quietly(results_path, &file, &(gb_error){0}) != GB_OK) {
        return;
    }
    g_autoptr(row_cursor) runs = results_rows(file, ROWS_RUNS);
    for (const run_row *row; (row = row_cursor_next(runs));) {
        note_row(&wrong[row->key.algorithm], row);
    }
    for (size_t i = 0; i < source->algorithm_count; i++) {
        if (wrong[i].count > 0 && config_is_foreign(source->algorithms[i].config)) {
            print_hint(source, &source->algorithms[i], &wrong[i]);
        }
    }
}
