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
    double *repetitions; /* by metric of one source, then by repetition */
    size_t capacity;     /* in repetitions */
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
        g_free(self->record.answers[algorithm].values);
    }
    g_free(self->record.answers);
    g_free(self->repetitions);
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

static void keep_repetition(query_cursor *self, const source *from, size_t repetition) {
    if (repetition == self->capacity) {
        size_t capacity = 2 * self->capacity + 1;
        double *grown = g_new(double, self->slot_count *capacity);
        for (size_t i = 0; repetition > 0 && i < from->metric_count; i++) {
            memcpy(grown + i * capacity, self->repetitions + i * self->capacity,
                   repetition * sizeof(double));
        }
        g_free(self->repetitions);
        self->repetitions = grown;
        self->capacity = capacity;
    }
    for (size_t i = 0; i < from->metric_count; i++) {
        self->repetitions[i * self->capacity + repetition] =
            metric_read(&from->metrics[i].reader, from->row);
    }
}

static double median_of_known(double *values, size_t count) {
    size_t known = 0;
    bool all_equal = true;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i])) {
            values[known++] = values[i];
            all_equal = all_equal && values[i] == values[0];
        }
    }
    return known > 0 && all_equal ? values[0] : statistics_quantile(values, known, 0.5);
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
    answer->kind = MAX(answer->kind, kind);
    record->has_path |= kind == ANSWER_SOLVED;
    record->bucket = MAX(record->bucket, row->bucket);
}

static void read_answer(query_cursor *self, row_kind kind, int32_t algorithm) {
    source *from = &self->sources[kind];
    query_answer *answer = &self->record.answers[algorithm];
    size_t count = 0;
    for (int order; from->row && (order = compare_row(self, from->row, algorithm)) <= 0;
         advance(from)) {
        if (order == 0) {
            keep_repetition(self, from, count++);
        }
        if (order == 0 && kind == ROWS_RUNS) {
            note_run(&self->record, answer, from->row);
        }
    }
    for (size_t i = 0; i < from->metric_count; i++) {
        const metric_info *metric = from->metrics[i].reader.metric;
        bool counts = count > 0 && (answer->kind == ANSWER_SOLVED || metric->without_path);
        answer->values[from->metrics[i].slot] =
            counts ? median_of_known(self->repetitions + i * self->capacity, count) : NAN;
    }
}

static void read_preparations(query_cursor *self, int32_t problem) {
    source *from = &self->sources[ROWS_PREPARATIONS];
    for (size_t i = 0; i < from->metric_count; i++) {
        for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
            self->record.answers[algorithm].values[from->metrics[i].slot] = NAN;
        }
    }
    for (const preparation_row *row; (row = from->row) && row->problem <= problem; advance(from)) {
        for (size_t i = 0; row->problem == problem && i < from->metric_count; i++) {
            self->record.answers[row->algorithm].values[from->metrics[i].slot] =
                metric_read(&from->metrics[i].reader, from->row);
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
        read_answer(self, ROWS_RUNS, algorithm);
        read_answer(self, ROWS_JOURNEYS, algorithm);
        read_answer(self, ROWS_SMOOTHINGS, algorithm);
    }
    return &self->record;
}
