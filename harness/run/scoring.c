#include "run/scoring.h"

#include "base/clock.h"
#include "process/instructions.h"
#include "store/columns.h"

#include <math.h>
#include <string.h>

enum {
    SCORING_BUDGET_NS = 1000000000,
    /* A batch should stay in the cache, yet be long against its row for each preparation. */
    BATCH_ROWS = 1024,
    BATCH_ROWS_AN_ALGORITHM = 128
};

static gb_status settle(const portion *posed, size_t position, answered_query *asked,
                        gb_error *error) {
    const experiment *source = posed->source;
    asked->settled = (truth){.optimum = NAN};
    best_answer best = {0};
    for (size_t i = 0; i < source->algorithm_count; i++) {
        for (int32_t repetition = 0; repetition < source->repetitions; repetition++) {
            const row_batch *details = NULL;
            const trial_answer *answer =
                service_answer(posed->services[i], position, repetition, &details);
            best_answer_add(&best, &answer->walked);
            asked->settled.published_wrong |= answer->settled.published_wrong;
        }
    }
    bool shares_map = posed->map && !trial_kind_of(posed->task)->changes_map;
    return shares_map ? instance_settle(posed->map, asked->query, best, &asked->settled, error)
                      : GB_OK;
}

static void add_answers(const portion *posed, size_t position, answered_query *asked,
                        row_batch *batch) {
    service *who = posed->services[asked->key.algorithm];
    asked->search = &posed->source->algorithms[asked->key.algorithm];
    asked->bound = service_bound(who);
    for (int32_t repetition = 0; repetition < posed->source->repetitions; repetition++) {
        const row_batch *details = NULL;
        const trial_answer *answer = service_answer(who, position, repetition, &details);
        asked->key.repetition = repetition;
        answer_add_rows(answer, details, asked, batch);
    }
}

static bool points_differ(gb_point one, gb_point other) {
    return one.x != other.x || one.y != other.y;
}

/* The work for a goal counts whenever the goal differs from that of the problem's query before,
 * which is what one pass in order would pay, however the queries were really dealt out. */
static int64_t work_for_goals(const portion *posed, service *who, size_t first, size_t end) {
    service_report report = service_findings(who);
    int64_t goal_ns = 0;
    for (size_t position = first; position < end; position++) {
        const problem_query *query = &posed->task->queries[span_place(&posed->queries, position)];
        if (query == posed->task->queries ||
            (report.works_per_goal && points_differ(query->goal, query[-1].goal)) ||
            (report.works_per_start && points_differ(query->start, query[-1].start))) {
            const row_batch *details = NULL;
            goal_ns += service_answer(who, position, 0, &details)->goal_ns;
        }
    }
    return goal_ns;
}

static void add_preparation(const portion *posed, size_t index, size_t first, size_t end,
                            row_batch *batch) {
    service *who = posed->services[index];
    service_report report = service_findings(who);
    preparation_row row = report_preparation_row(&report, work_for_goals(posed, who, first, end));
    row.problem = (int32_t)posed->queries.problem;
    row.algorithm = (int32_t)index;
    row_batch_add(batch, ROWS_PREPARATIONS, &row);
}

/* A time that was taken under Callgrind is stored as missing. */
static void forget_times(row_batch *batch) {
    for (size_t kind = 0; kind < ROW_KIND_COUNT; kind++) {
        const stored_table *table = &row_tables[kind];
        for (size_t i = 0; i < table->column_count; i++) {
            const stored_column *column = &table->columns[i];
            guint count = g_str_has_suffix(column->name, "_ns") ? batch->rows[kind]->len : 0;
            for (guint row = 0; row < count; row++) {
                char *cell = batch->rows[kind]->data + row * table->row_size + column->offset;
                memcpy(cell, &(int64_t){-1}, sizeof(int64_t));
            }
        }
    }
}

gb_status score_queries(const portion *posed, size_t first, size_t *end, row_batch *batch,
                        receipt *note, gb_error *error) {
    const experiment *source = posed->source;
    *note = (receipt){.queries = posed->queries};
    size_t most_rows = MAX(BATCH_ROWS, BATCH_ROWS_AN_ALGORITHM * source->algorithm_count);
    int64_t began = clock_ns();
    for (size_t position = first; position < *end; position++) {
        const problem_query *query = &posed->task->queries[span_place(&posed->queries, position)];
        answered_query asked = {
            .key = {(int32_t)posed->queries.problem, (int32_t)query->index, 0, 0}, .query = query};
        TRY(settle(posed, position, &asked, error));
        for (; (size_t)asked.key.algorithm < source->algorithm_count; asked.key.algorithm++) {
            add_answers(posed, position, &asked, batch);
        }
        note->wrong_lengths += asked.settled.published_wrong;
        workload_add_query(&note->work, query);
        if (batch->rows[ROWS_RUNS]->len >= most_rows || clock_ns() - began > SCORING_BUDGET_NS) {
            *end = position + 1;
        }
    }
    for (size_t i = 0; i < source->algorithm_count; i++) {
        add_preparation(posed, i, first, *end, batch);
    }
    if (instructions_counted()) {
        forget_times(batch);
    }
    note->queries.first = span_place(&posed->queries, first);
    note->queries.count = *end - first;
    return GB_OK;
}
