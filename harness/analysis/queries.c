#include "analysis/queries.h"

#include "analysis/statistics.h"
#include "base/errors.h"
#include "base/files.h"

#include <math.h>

typedef struct wanted_metric {
    metric_reader reader;
    int32_t baseline; /* these two are a formula's */
    size_t *inputs;
} wanted_metric;

struct query_cursor {
    const results *file;
    int32_t algorithm_count;
    row_cursor *tables[ROW_KIND_COUNT]; /* NULL where nothing is wanted */
    wanted_metric *wanted;              /* by slot; a formula comes after its inputs */
    size_t slot_count;
    query_record record;
    GArray *scratch; /* double */
};

uint64_t query_identity(const catalog *contents, const query_record *query) {
    gb_point ends[] = {query->start, query->goal};
    return problem_identity(catalog_problem(contents, query->problem)) ^
           hash_bytes(ends, sizeof ends);
}

uint64_t query_unit(const query_record *query) {
    int32_t parts[] = {query->start.x, query->start.y, query->goal.x, query->goal.y, query->index};
    return hash_bytes(parts, sizeof parts);
}

query_cursor *query_cursor_create(const results *file) {
    query_cursor *self = g_new0(query_cursor, 1);
    self->file = file;
    self->algorithm_count = (int32_t)results_catalog(file)->algorithms->len;
    self->record.problem = -1;
    self->scratch = g_array_new(FALSE, FALSE, sizeof(double));
    self->record.answers = g_new0(query_answer, self->algorithm_count);
    self->tables[ROWS_RUNS] = results_rows(file, ROWS_RUNS);
    return self;
}

size_t query_cursor_want(query_cursor *self, const metric_info *metric, int32_t baseline) {
    baseline = metric_needs_baseline(metric) ? baseline : -1;
    for (size_t slot = 0; slot < self->slot_count; slot++) {
        if (self->wanted[slot].reader.metric == metric && self->wanted[slot].baseline == baseline) {
            return slot;
        }
    }
    size_t input_count = metric->formula ? metric->formula->input_count : 0;
    wanted_metric added = {metric_reader_for(results_catalog(self->file), metric), baseline,
                           g_new(size_t, input_count)};
    for (size_t i = 0; i < input_count; i++) {
        added.inputs[i] = query_cursor_want(self, metric->formula->inputs[i].metric, baseline);
    }
    if (!self->tables[metric->source]) {
        self->tables[metric->source] = results_rows(self->file, metric->source);
    }
    size_t slot = self->slot_count++;
    self->wanted = g_renew(wanted_metric, self->wanted, self->slot_count);
    self->wanted[slot] = added;
    for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
        query_answer *answer = &self->record.answers[algorithm];
        answer->values = g_renew(double, answer->values, self->slot_count);
        answer->values[slot] = NAN;
        answer->calls = g_renew(GArray *, answer->calls, self->slot_count);
        answer->calls[slot] = g_array_new(FALSE, FALSE, sizeof(double));
    }
    return slot;
}

const size_t *query_cursor_inputs(const query_cursor *self, size_t slot) {
    return self->wanted[slot].inputs;
}

void query_cursor_destroy(query_cursor *self) {
    if (!self) {
        return;
    }
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        row_cursor_destroy(self->tables[kind]);
    }
    for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
        const query_answer *answer = &self->record.answers[algorithm];
        for (size_t slot = 0; slot < self->slot_count; slot++) {
            g_array_unref(answer->calls[slot]);
        }
        g_free(answer->calls);
        g_free(answer->values);
    }
    for (size_t slot = 0; slot < self->slot_count; slot++) {
        g_free(self->wanted[slot].inputs);
    }
    g_free(self->wanted);
    g_free(self->record.answers);
    g_array_unref(self->scratch);
    g_free(self);
}

gb_status query_cursor_status(const query_cursor *self, gb_error *error) {
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        if (self->tables[kind]) {
            TRY(row_cursor_status(self->tables[kind], error));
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

static void note_run(query_record *record, query_answer *answer, const run_row *row) {
    answer_kind kind = answer_of(row);
    bool has_path = run_row_has_legal_path(row);
    answer->has_path = has_path && (answer->has_path || answer->kind == ANSWER_MISSING);
    answer->is_whole = has_path && row->status == GB_SOLVED &&
                       (answer->is_whole || answer->kind == ANSWER_MISSING);
    answer->kind = MAX(answer->kind, kind);
    record->has_path |= has_path;
    record->bucket = MAX(record->bucket, row->bucket);
}

static bool is_read_from(const wanted_metric *wanted, row_kind kind) {
    return wanted->reader.metric->source == kind && !wanted->reader.metric->formula;
}

/* It writes over the last query's calls, since growing an array costs more than reading a row. */
static void keep_call(GArray *calls, guint place, double value) {
    if (calls->len <= place) {
        g_array_set_size(calls, place + 1);
    }
    g_array_index(calls, double, place) = value;
}

static void read_answer(query_cursor *self, row_kind kind, int32_t algorithm) {
    query_answer *answer = &self->record.answers[algorithm];
    bool of_problem = kind == ROWS_PREPARATIONS;
    const int32_t key[] = {self->record.problem, of_problem ? algorithm : self->record.index,
                           algorithm};
    guint count = 0;
    for (const void *row; (row = row_cursor_find(self->tables[kind], key, of_problem ? 2 : 3));
         count++) {
        for (size_t slot = 0; slot < self->slot_count; slot++) {
            if (is_read_from(&self->wanted[slot], kind)) {
                keep_call(answer->calls[slot], count, metric_read(&self->wanted[slot].reader, row));
            }
        }
        if (kind == ROWS_RUNS) {
            note_run(&self->record, answer, row);
        }
    }
    for (size_t slot = 0; slot < self->slot_count; slot++) {
        if (is_read_from(&self->wanted[slot], kind)) {
            const metric_info *metric = self->wanted[slot].reader.metric;
            GArray *calls = answer->calls[slot];
            calls = calls->len == count ? calls : g_array_set_size(calls, count);
            answer->values[slot] =
                of_problem || answer_gives(answer, metric) ? fold_copy(self, metric, calls) : NAN;
        }
    }
}

/* For one repetition, or with G_MAXUINT for the query. `*calls` gets the most that an input has. */
static double evaluate(const query_cursor *self, const wanted_metric *wanted,
                       const query_answer *answer, guint call, guint *calls) {
    const formula *defined = wanted->reader.metric->formula;
    for (size_t i = 0; i < defined->input_count; i++) {
        const query_answer *source =
            defined->inputs[i].of_baseline ? &self->record.answers[wanted->baseline] : answer;
        const GArray *all = source->calls[wanted->inputs[i]];
        *calls = MAX(*calls, all->len);
        defined->values[i] =
            call < all->len ? g_array_index(all, double, call) : source->values[wanted->inputs[i]];
    }
    return formula_evaluate(defined);
}

static void evaluate_formula(query_cursor *self, size_t slot) {
    const wanted_metric *wanted = &self->wanted[slot];
    for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
        query_answer *answer = &self->record.answers[algorithm];
        guint count = 0;
        answer->values[slot] = evaluate(self, wanted, answer, G_MAXUINT, &count);
        g_array_set_size(answer->calls[slot], count);
        for (guint call = 0; call < count; call++) {
            keep_call(answer->calls[slot], call, evaluate(self, wanted, answer, call, &count));
        }
    }
}

const query_record *query_cursor_next(query_cursor *self) {
    static const row_kind kinds[] = {ROWS_RUNS, ROWS_JOURNEYS, ROWS_SMOOTHINGS, ROWS_PREPARATIONS};
    const run_row *first = row_cursor_peek(self->tables[ROWS_RUNS]);
    if (!first) {
        return NULL;
    }
    size_t kind_count = G_N_ELEMENTS(kinds) - (first->key.problem == self->record.problem);
    self->record = (query_record){.problem = first->key.problem,
                                  .index = first->key.query,
                                  .bucket = first->bucket,
                                  .start = first->start,
                                  .goal = first->goal,
                                  .answers = self->record.answers};
    for (int32_t algorithm = 0; algorithm < self->algorithm_count; algorithm++) {
        self->record.answers[algorithm].kind = ANSWER_MISSING;
        self->record.answers[algorithm].has_path = false;
        self->record.answers[algorithm].is_whole = false;
        for (size_t i = 0; i < kind_count; i++) {
            if (self->tables[kinds[i]]) {
                read_answer(self, kinds[i], algorithm);
            }
        }
    }
    for (size_t slot = 0; slot < self->slot_count; slot++) {
        const formula *defined = self->wanted[slot].reader.metric->formula;
        if (defined && !defined->of_map_means) {
            evaluate_formula(self, slot);
        }
    }
    return &self->record;
}
