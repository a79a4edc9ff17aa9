/* The rows of joined files, a query at a time, with the joined catalog's indices. */
#include "base/errors.h"
#include "store/join.h"

#include <string.h>

/* One file's rows. It may hold its problems in another order than the first file. */
typedef struct part_reader {
    const join_part *part;
    row_cursor *cursor;
    const int32_t *row; /* the next one, which begins with its key; NULL at the end */
    size_t index;       /* of that row */
    GArray *starts;     /* size_t: the index of each problem's first row, as far as is known */
    int32_t problem;    /* the one that is being read, or -1 */
} part_reader;

struct join_cursor {
    const catalog *contents;
    row_kind kind;
    part_reader *readers;
    size_t count;
    int32_t problem;
    GArray *held; /* the rows of one query, or the preparations of one problem */
    size_t next;
    gb_error mismatch;
};

static void advance(part_reader *reader) {
    reader->row = row_cursor_next(reader->cursor);
    reader->index++;
    size_t reached = reader->row ? (size_t)reader->row[0] + 1
                                 : results_catalog(reader->part->file)->problems->len;
    while (reader->starts->len < reached) {
        g_array_append_val(reader->starts, reader->index);
    }
}

static void seek_problem(part_reader *reader, int32_t problem) {
    reader->problem = problem;
    if (problem < 0) {
        return;
    }
    size_t start =
        g_array_index(reader->starts, size_t, MIN((guint)problem, reader->starts->len - 1));
    if (start != reader->index) {
        row_cursor_seek(reader->cursor, start);
        reader->index = start - 1;
        advance(reader);
    }
    while (reader->row && reader->row[0] < problem) {
        advance(reader);
    }
}

join_cursor *join_cursor_create(const join *source, const catalog *contents, row_kind kind) {
    join_cursor *self = g_new(join_cursor, 1);
    *self = (join_cursor){.contents = contents,
                          .kind = kind,
                          .readers = g_new(part_reader, source->count),
                          .count = source->count,
                          .problem = -1,
                          .held = g_array_new(FALSE, FALSE, (guint)row_size(kind))};
    for (size_t i = 0; i < self->count; i++) {
        self->readers[i] = (part_reader){.part = &source->parts[i],
                                         .cursor = results_rows(source->parts[i].file, kind),
                                         .index = SIZE_MAX,
                                         .starts = g_array_new(FALSE, FALSE, sizeof(size_t)),
                                         .problem = -1};
        advance(&self->readers[i]);
    }
    return self;
}

void join_cursor_destroy(join_cursor *self) {
    for (size_t i = 0; i < self->count; i++) {
        row_cursor_destroy(self->readers[i].cursor);
        g_array_unref(self->readers[i].starts);
    }
    g_free(self->readers);
    g_array_unref(self->held);
    g_free(self);
}

/* Of the reader's next row in the current problem; INT64_MAX when it has no more. */
static int64_t next_query(const join_cursor *self, const part_reader *reader) {
    if (!reader->row || reader->row[0] != reader->problem) {
        return INT64_MAX;
    }
    return self->kind == ROWS_PREPARATIONS ? 0 : ((const row_key *)reader->row)->query;
}

static void *held_row(const join_cursor *self, size_t index) {
    return self->held->data + index * row_size(self->kind);
}

static void adapt_run(join_cursor *self, const part_reader *reader, run_row *row) {
    const run_row *own = (const run_row *)reader->row;
    const results *file = reader->part->file;
    for (size_t i = 0; i < self->contents->counters->len; i++) {
        row->declared[i] = -1;
    }
    for (size_t i = 0; i < results_catalog(file)->counters->len; i++) {
        row->declared[reader->part->counters[i]] = own->declared[i];
    }
    const run_row *first = held_row(self, 0);
    if (memcmp(&first->start, &row->start, sizeof row->start) != 0 ||
        memcmp(&first->goal, &row->goal, sizeof row->goal) != 0) {
        fail_at(&self->mismatch, (location){.file = results_path(file)},
                "query %d of '%s' has another start or goal than in an earlier file; run both "
                "with the same queries and seed",
                row->key.query, catalog_problem(results_catalog(file), reader->problem)->name);
    }
}

/* Returns the row's algorithm. */
static int32_t hold_row(join_cursor *self, const part_reader *reader) {
    g_array_append_vals(self->held, reader->row, 1);
    int32_t *row = held_row(self, self->held->len - 1);
    int32_t *algorithm = self->kind == ROWS_PREPARATIONS ? &((preparation_row *)row)->algorithm
                                                         : &((row_key *)row)->algorithm;
    row[0] = self->problem;
    *algorithm = reader->part->algorithms[*algorithm];
    if (self->kind == ROWS_RUNS) {
        adapt_run(self, reader, (run_row *)row);
    }
    return *algorithm;
}

/* Holds nothing at the end of the problem. */
static void hold_query(join_cursor *self) {
    g_array_set_size(self->held, 0);
    self->next = 0;
    int64_t query = INT64_MAX;
    for (size_t i = 0; i < self->count; i++) {
        query = MIN(query, next_query(self, &self->readers[i]));
    }
    bool in_order = true;
    int32_t last = -1;
    for (size_t i = 0; query < INT64_MAX && i < self->count; i++) {
        for (part_reader *reader = &self->readers[i]; next_query(self, reader) == query;
             advance(reader)) {
            int32_t algorithm = hold_row(self, reader);
            in_order &= algorithm >= last;
            last = algorithm;
        }
    }
    if (!in_order) {
        stored_sort(&row_tables[self->kind], self->held);
    }
}

const void *join_cursor_next(join_cursor *self) {
    if (self->next == self->held->len) {
        hold_query(self);
    }
    while (self->held->len == 0 && self->problem + 1 < (int32_t)self->contents->problems->len) {
        self->problem++;
        for (size_t i = 0; i < self->count; i++) {
            seek_problem(&self->readers[i], join_own_problem(self->readers[i].part, self->problem));
        }
        hold_query(self);
    }
    return self->held->len == 0 || self->mismatch.status != GB_OK ? NULL
                                                                  : held_row(self, self->next++);
}

gb_status join_cursor_status(const join_cursor *self, gb_error *error) {
    for (size_t i = 0; i < self->count; i++) {
        TRY(row_cursor_status(self->readers[i].cursor, error));
    }
    if (self->mismatch.status != GB_OK && error) {
        *error = self->mismatch;
    }
    return self->mismatch.status;
}
