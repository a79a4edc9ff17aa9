#include "run/scoring.h"

#include "base/clock.h"
#include "problems/queries.h"
#include "process/instructions.h"
#include "store/columns.h"

#include <math.h>
#include <string.h>

enum { SCORING_BUDGET_NS = 1000000000 };

/* One query on its way into a batch. */
typedef struct score {
    const problem_query *query;
    size_t first_attempt;
    truth settled;
    run_row common; /* what all its rows share */
    row_batch *batch;
} score;

static gb_status settle(const contestant *field, score *entry, gb_error *error) {
    const venue *place = field->place;
    const problem_query *query = entry->query;
    entry->settled = (truth){.optimum = NAN};
    best_answer best = {0};
    for (size_t i = 0; i < place->source->algorithm_count; i++) {
        const attempt *attempts = &field[i].shared->attempts[entry->first_attempt];
        for (int32_t repetition = 0; repetition < place->source->repetitions; repetition++) {
            best_answer_add(&best, &attempts[repetition].answer);
        }
        entry->settled.published_wrong |= attempts->published_wrong;
    }
    if (!place->judge) {
        return GB_OK;
    }
    question asked = {.start = query->start,
                      .goal = query->goal,
                      .verify = place->source->verify,
                      .has_published = !isnan(query->published),
                      .published = query->published,
                      .tolerance = query->tolerance};
    return referee_settle(place->judge, &asked, best, &entry->settled, error);
}

static run_row common_row(const venue *place, const problem_query *query, double optimum) {
    run_row row =
        run_row_blank((row_key){.problem = place->problem_index, .query = (int32_t)query->index});
    row.start = query->start;
    row.goal = query->goal;
    row.bucket = query->bucket;
    run_row_set_published(&row, query->published_text);
    if (isfinite(optimum)) {
        row.optimal_cost = optimum;
        row.bucket = row.bucket < 0 ? (int32_t)MIN(optimum / BUCKET_WIDTH, INT32_MAX) : row.bucket;
    }
    return row;
}

static void add_failure(row_batch *batch, row_key key, const char *reason) {
    failure_row row = {.key = key};
    g_autofree char *cut =
        g_utf8_make_valid(reason, (gssize)strnlen(reason, sizeof row.reason / 2));
    g_strlcpy(row.reason, cut, sizeof row.reason);
    row_batch_add(batch, ROWS_FAILURES, &row);
}

static void add_attempt(const score *entry, const contestant *who, int32_t repetition) {
    size_t index = entry->first_attempt + (size_t)repetition;
    GBytes *own_rows = g_hash_table_lookup(who->rows, GSIZE_TO_POINTER(index));
    if (own_rows) {
        row_batch_unpack(entry->batch, g_bytes_get_data(own_rows, NULL),
                         g_bytes_get_size(own_rows));
        return;
    }
    const attempt *made = &who->shared->attempts[index];
    run_row row = entry->common;
    row.key.algorithm = who->algorithm;
    row.key.repetition = repetition;
    row.status = (uint8_t)made->answer.outcome;
    row.check = (uint8_t)referee_check(&made->answer, who->shared->bound, &entry->settled);
    row.cost = made->answer.cost;
    row.length = made->answer.length;
    row.steps = made->answer.steps;
    row.counters = made->counters;
    row.time_ns = made->time_ns;
    row.instructions = made->instructions;

    const char *fault_reason = g_hash_table_lookup(who->reasons, GSIZE_TO_POINTER(index));
    if (fault_reason) {
        add_failure(entry->batch, row.key, fault_reason);
    } else if (row.status == GB_CRASHED) {
        add_failure(entry->batch, row.key, "it returned a value that is not a search's outcome");
    } else if (check_is_finding(row.check)) {
        g_autofree char *reason =
            referee_explain(&made->answer, who->shared->bound, &entry->settled);
        add_failure(entry->batch, row.key, reason);
    }
    const char *curve_fault = smoothing_record(&made->smoothed, &row, entry->batch);
    if (curve_fault) {
        add_failure(entry->batch, row.key, curve_fault);
    }
    row_batch_add(entry->batch, ROWS_RUNS, &row);
}

/* The work for a goal counts whenever the goal differs from that of the problem's query before,
 * which is what one pass in order would pay, however the queries were really dealt out. */
static void add_preparation(row_batch *batch, const contestant *who, const span *claim,
                            size_t first, size_t end) {
    const problem_query *queries = who->place->task->queries;
    size_t repetitions = (size_t)who->place->source->repetitions;
    int64_t goal_ns = 0;
    for (size_t position = first; position < end; position++) {
        size_t place = span_place(claim, position);
        if (place == 0 ||
            memcmp(&queries[place].goal, &queries[place - 1].goal, sizeof(gb_point)) != 0) {
            goal_ns += who->shared->attempts[position * repetitions].goal_ns;
        }
    }
    preparation figures = who->shared->figures;
    preparation_row row = {.problem = who->place->problem_index,
                           .algorithm = who->algorithm,
                           .prepare_ns = figures.prepare_ns < 0 ? -1 : figures.prepare_ns + goal_ns,
                           .goal_prepare_ns = figures.prepare_ns < 0 ? -1 : goal_ns,
                           .prepare_bytes = figures.prepare_bytes,
                           .allocated_bytes = figures.allocated_bytes,
                           .bound = who->shared->bound};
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

gb_status score_queries(const contestant *field, const span *claim, size_t first, size_t *end,
                        row_batch *batch, gb_error *error) {
    const venue *place = field->place;
    const experiment *source = place->source;
    receipt note = {.queries = *claim};
    int64_t began = clock_ns();
    for (size_t position = first; position < *end; position++) {
        score entry = {.query = &place->task->queries[span_place(claim, position)],
                       .first_attempt = position * (size_t)source->repetitions,
                       .batch = batch};
        TRY(settle(field, &entry, error));
        entry.common = common_row(place, entry.query, entry.settled.optimum);
        for (size_t i = 0; i < source->algorithm_count; i++) {
            for (int32_t repetition = 0; repetition < source->repetitions; repetition++) {
                add_attempt(&entry, &field[i], repetition);
            }
        }
        note.wrong_lengths += entry.settled.published_wrong;
        workload_add_query(&note.work, entry.query);
        if (clock_ns() - began > SCORING_BUDGET_NS) {
            *end = position + 1;
        }
    }
    for (size_t i = 0; i < source->algorithm_count; i++) {
        add_preparation(batch, &field[i], claim, first, *end);
    }
    if (instructions_counted()) {
        forget_times(batch);
    }
    note.queries.first = span_place(claim, first);
    note.queries.count = *end - first;
    g_byte_array_append(batch->note, (const guint8 *)&note, sizeof note);
    return GB_OK;
}
