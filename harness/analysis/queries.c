#include "analysis/queries.h"

#include "analysis/statistics.h"
#include "base/errors.h"

#include <math.h>

typedef struct wanted_metric {
    metric_reader reader;
    size_t slot;
} wanted_metric;

/* One table of the file, read in step with the runs. */
typedef struct source {
    row_cursor *cursor; /* NULL when nothing is wanted of it */
    const void *row;    /* the next one; NULL at the end */
    wanted_metric *metrics;
    size_t metric_count;
} source;

struct query_cursor {
    const results *file;
    int32_t algorithm_count;
    source sources[ROW_KIND_COUNT];
    size_t slot_count;
    query_record record;
    GArray *scratch; /* double */
};

static void advance(source *from) {
    from->row = row_cursor_next(from->cursor);
}

static source *open_source(query_cursor *self, row_kind kind) {
    source *from = &self->sources[kind];
    if (!from->cursor) {
        from->cursor = results_rows(self->file, kind);
        advance(from);
    }
    return from;
}

query_cursor *query_cursor_create(const results *file) {
    query_cursor *self = g_new0(query_cursor, 1);
    self->file = file;
    self->algorithm_count = (int32_t)results_catalog(file)->algorithms->len;
    self->record.problem = -1;
    self->scratch = g_array_new(FALSE, FALSE, sizeof(double));
    self->record.answers = g_new0(query_answer, self->algorithm_count);
    open_source(self, ROWS_RUNS);
    return self;
}

size_t query_cursor_want(query_cursor *self, const metric_info *metric) {
    source *from = open_source(self, metric->source);
    for (size_t i = 0; i < from->metric_count; i++) {
        if (from->metrics[i].reader.metric == metric) {
            return from->metrics[i].slot;
        }
    }
    size_t slot = self->slot_count++;
    from->metrics = g_renew(wanted_metric, from->metrics, from->metric_count + 1);
    from->metrics[from->metric_count++] =
        (wanted_metric){metric_reader_for(results_catalog(self->file), metric), slot};
    for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
        query_answer *answer = &self->record.answers[algorithm];
        answer->values = g_renew(double, answer->values, self->slot_count);
        answer->values[slot] = NAN;
        answer->calls = g_renew(GArray *, answer->calls, self->slot_count);
        answer->calls[slot] = g_array_new(FALSE, FALSE, sizeof(double));
    }
    return slot;
}

void query_cursor_destroy(query_cursor *self) {
    if (!self) {
        return;
    }
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_clear_pointer(&self->sources[kind].cursor, row_cursor_destroy);
        g_free(self->sources[kind].metrics);
    }
    for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
        const query_answer *answer = &self->record.answers[algorithm];
        for (size_t slot = 0; slot < self->slot_count; slot++) {
            g_array_unref(answer->calls[slot]);
        }
        g_free(answer->calls);
        g_free(answer->values);
    }
    g_free(self->record.answers);
    g_array_unref(self->scratch);
    g_free(self);
}

gb_status query_cursor_status(const query_cursor *self, gb_error *error) {
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        if (self->sources[kind].cursor) {
            TRY(row_cursor_status(self->sources[kind].cursor, error));
        }
    }
    return GB_OK;
}

static answer_kind answer_of(const run_row *row) {
    static const answer_kind by_status[STATUS_NAME_COUNT] = {
        [GB_SOLVED] = ANSWER_SOLVED,
        [GB_NO_PATH] = ANSWER_NO_PATH,
        [GB_BLOCKED_ENDPOINT] = ANSWER_BLOCKED_ENDPOINT,
        [GB_TIME_LIMIT] = ANSWER_TIME_LIMIT,
        [GB_EXPANSION_LIMIT] = ANSWER_EXPANSION_LIMIT,
        [GB_MEMORY_LIMIT] = ANSWER_MEMORY_LIMIT,
        [GB_CRASHED] = ANSWER_CRASHED};
    return row->status != GB_CRASHED && run_row_is_finding(row) ? ANSWER_WRONG
                                                                : by_status[row->status];
}

/* Keeps the first `count` calls, and forgets what was folded from them. */
static void trim_calls(query_answer *answer, const source *from, guint count) {
    for (size_t i = 0; i < from->metric_count; i++) {
        GArray *calls = answer->calls[from->metrics[i].slot];
        if (calls->len != count) {
            g_array_set_size(calls, count);
        }
        answer->values[from->metrics[i].slot] = NAN;
    }
}

/* It writes over the last query's calls, since growing an array costs more than reading a row. */
static void keep_call(query_answer *answer, const source *from, guint place) {
    for (size_t i = 0; i < from->metric_count; i++) {
        GArray *calls = answer->calls[from->metrics[i].slot];
        if (calls->len <= place) {
            g_array_set_size(calls, place + 1);
        }
        g_array_index(calls, double, place) = metric_read(&from->metrics[i].reader, from->row);
    }
}

double calls_fold(const metric_info *metric, double *calls, size_t count) {
    size_t known = 0;
    double sum = 0;
    bool all_equal = true;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(calls[i])) {
            sum += calls[i];
            calls[known++] = calls[i];
            all_equal = all_equal && calls[i] == calls[0];
        }
    }
    if (all_equal) {
        return known > 0 ? calls[0] : NAN;
    }
    return metric_is(metric, "instructions") ? sum / (double)known
                                             : statistics_quantile(calls, known, 0.5);
}

static double fold_copy(query_cursor *self, const metric_info *metric, const GArray *calls) {
    if (calls->len <= 1) {
        return calls->len == 1 ? g_array_index(calls, double, 0) : NAN;
    }
    g_array_append_vals(g_array_set_size(self->scratch, 0), calls->data, calls->len);
    return calls_fold(metric, (double *)(void *)self->scratch->data, calls->len);
}

/* Where a row stands against the current query and one algorithm. */
static int compare_row(const query_cursor *self, const void *row, int32_t algorithm) {
    const row_key *key = row;
    if (key->problem != self->record.problem) {
        return key->problem < self->record.problem ? -1 : 1;
    }
    if (key->query != self->record.index) {
        return key->query < self->record.index ? -1 : 1;
    }
    return key->algorithm - algorithm;
}

static void note_run(query_record *record, query_answer *answer, const run_row *row) {
    answer_kind kind = answer_of(row);
    bool has_path = kind == ANSWER_SOLVED ||
                    (kind != ANSWER_WRONG && !answer_denies_path(kind) && isfinite(row->cost));
    answer->has_path = has_path && (answer->has_path || answer->kind == ANSWER_MISSING);
    answer->kind = MAX(answer->kind, kind);
    record->has_path |= has_path;
    record->bucket = MAX(record->bucket, row->bucket);
}

static void read_answer(query_cursor *self, row_kind kind, int32_t algorithm) {
    source *from = &self->sources[kind];
    query_answer *answer = &self->record.answers[algorithm];
    guint count = 0;
    for (int order; from->row && (order = compare_row(self, from->row, algorithm)) <= 0;
         advance(from)) {
        if (order == 0) {
            keep_call(answer, from, count++);
        }
        if (order == 0 && kind == ROWS_RUNS) {
            note_run(&self->record, answer, from->row);
        }
    }
    trim_calls(answer, from, count);
    for (size_t i = 0; i < from->metric_count; i++) {
        const metric_info *metric = from->metrics[i].reader.metric;
        size_t slot = from->metrics[i].slot;
        if (answer_gives(answer, metric)) {
            answer->values[slot] = fold_copy(self, metric, answer->calls[slot]);
        }
    }
}

static void read_preparations(query_cursor *self, int32_t problem) {
    source *from = &self->sources[ROWS_PREPARATIONS];
    for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
        trim_calls(&self->record.answers[algorithm], from, 0);
    }
    for (const preparation_row *row; (row = from->row) && row->problem <= problem; advance(from)) {
        if (row->problem != problem) {
            continue;
        }
        query_answer *answer = &self->record.answers[row->algorithm];
        keep_call(answer, from, 0);
        for (size_t i = 0; i < from->metric_count; i++) {
            size_t slot = from->metrics[i].slot;
            answer->values[slot] = g_array_index(answer->calls[slot], double, 0);
        }
    }
}

const query_record *query_cursor_next(query_cursor *self) {
    const run_row *first = self->sources[ROWS_RUNS].row;
    if (!first) {
        return NULL;
    }
    if (first->key.problem != self->record.problem) {
        read_preparations(self, first->key.problem);
    }
    self->record = (query_record){.problem = first->key.problem,
                                  .index = first->key.query,
                                  .bucket = first->bucket,
                                  .start = first->start,
                                  .goal = first->goal,
                                  .answers = self->record.answers};
    for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
        self->record.answers[algorithm].kind = ANSWER_MISSING;
        self->record.answers[algorithm].has_path = false;
        read_answer(self, ROWS_RUNS, algorithm);
        read_answer(self, ROWS_JOURNEYS, algorithm);
        read_answer(self, ROWS_SMOOTHINGS, algorithm);
    }
    return &self->record;
}
