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

/* The attempts at one query begin at this index on each board. */
static gb_status settle(const runner *runners, const problem_query *query, size_t first_attempt,
                        truth *settled, gb_error *error) {
    const experiment *source = runners->source;
    *settled = (truth){.optimum = NAN};
    best_answer best = {0};
    for (size_t i = 0; i < source->algorithm_count; i++) {
        const attempt *attempts = &runners[i].shared->attempts[first_attempt];
        for (int32_t repetition = 0; repetition < source->repetitions; repetition++) {
            best_answer_add(&best, &attempts[repetition].answer.walked);
        }
        settled->published_wrong |= attempts->answer.settled.published_wrong;
    }
    bool shares_map = runners->map && !problem_changes(runners->task);
    return shares_map ? instance_settle(runners->map, query, best, settled, error) : GB_OK;
}

static void add_attempts(const runner *who, size_t first_attempt, answered_query *asked,
                         row_batch *batch) {
    asked->key.algorithm = who->algorithm;
    asked->search = &who->source->algorithms[who->algorithm];
    asked->bound = who->shared->bound;
    for (int32_t repetition = 0; repetition < who->source->repetitions; repetition++) {
        size_t index = first_attempt + (size_t)repetition;
        asked->key.repetition = repetition;
        answer_add_rows(&who->shared->attempts[index].answer, runner_details(who, index), asked,
                        batch);
    }
}

/* The work for a goal counts whenever the goal differs from that of the problem's query before,
 * which is what one pass in order would pay, however the queries were really dealt out. */
static void add_preparation(row_batch *batch, const runner *who, const span *claim, size_t first,
                            size_t end) {
    const problem_query *queries = who->task->queries;
    size_t repetitions = (size_t)who->source->repetitions;
    int64_t goal_ns = 0;
    for (size_t position = first; position < end; position++) {
        size_t place = span_place(claim, position);
        if (place == 0 ||
            memcmp(&queries[place].goal, &queries[place - 1].goal, sizeof(gb_point)) != 0) {
            goal_ns += who->shared->attempts[position * repetitions].answer.goal_ns;
        }
    }
    preparation figures = who->shared->figures;
    preparation_row row = *(const preparation_row *)row_blank(ROWS_PREPARATIONS);
    row.problem = (int32_t)claim->problem;
    row.algorithm = who->algorithm;
    if (figures.prepare_ns >= 0) {
        row.prepare_ns = figures.prepare_ns + goal_ns;
        row.goal_prepare_ns = goal_ns;
        row.prepare_disturbed = instructions_counted() ? -1 : who->shared->preparation_disturbed;
    }
    row.prepare_bytes = figures.prepare_bytes;
    row.allocated_bytes = figures.allocated_bytes;
    row.bound = who->shared->bound;
    /* A process that loaded its tables never reached the peak of building them. */
    row.process_bytes = figures.cache_load_ns < 0 ? who->shared->process_bytes : -1;
    if (row.process_bytes >= 0) {
        row.process_bytes = MAX(row.process_bytes, who->guard.family_bytes);
    }
    row.heuristic_bytes = figures.heuristic_bytes;
    row.prepare_cpu_ns = figures.cpu_ns;
    row.prepare_threads = figures.threads;
    row.cache_load_ns = figures.cache_load_ns;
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

gb_status score_queries(const runner *runners, const span *claim, size_t first, size_t *end,
                        row_batch *batch, gb_error *error) {
    const experiment *source = runners->source;
    receipt note = {.queries = *claim};
    size_t most_rows = MAX(BATCH_ROWS, BATCH_ROWS_AN_ALGORITHM * source->algorithm_count);
    int64_t began = clock_ns();
    for (size_t position = first; position < *end; position++) {
        const problem_query *query = &runners->task->queries[span_place(claim, position)];
        size_t first_attempt = position * (size_t)source->repetitions;
        answered_query asked = {.key = {(int32_t)claim->problem, (int32_t)query->index, 0, 0},
                                .query = query};
        TRY(settle(runners, query, first_attempt, &asked.settled, error));
        for (size_t i = 0; i < source->algorithm_count; i++) {
            add_attempts(&runners[i], first_attempt, &asked, batch);
        }
        note.wrong_lengths += asked.settled.published_wrong;
        workload_add_query(&note.work, query);
        if (batch->rows[ROWS_RUNS]->len >= most_rows || clock_ns() - began > SCORING_BUDGET_NS) {
            *end = position + 1;
        }
    }
    for (size_t i = 0; i < source->algorithm_count; i++) {
        add_preparation(batch, &runners[i], claim, first, *end);
    }
    if (instructions_counted()) {
        forget_times(batch);
    }
    note.queries.first = span_place(claim, first);
    note.queries.count = *end - first;
    g_byte_array_append(batch->note, (const guint8 *)&note, sizeof note);
    return GB_OK;
}
