#include "store/rows.h"

#include "referee/referee.h"
#include "store/columns.h"

#include <math.h>
#include <string.h>

const char *const status_names[STATUS_NAME_COUNT] = {
    "solved",          "no_path",      "blocked_endpoint", "time_limit",
    "expansion_limit", "memory_limit", "crashed",
};

const char *const check_names[CHECK_NAME_COUNT] = {
    "ok", "unchecked", "invalid_path", "bound_exceeded", "missed_path", "bad_estimate",
};

run_row run_row_blank(row_key key) {
    return (run_row){
        .key = key,
        .bucket = -1,
        .cost = NAN,
        .optimal_cost = NAN,
        .published_cost = NAN,
        .length = NAN,
        .steps = -1,
        .counters = gb_counters_unknown(),
        .time_ns = -1,
        .instructions = -1,
    };
}

void run_row_set_published(run_row *row, const char *text) {
    row->published_cost = NAN;
    row->published_decimals = 0;
    if (!text || !text[0]) {
        return;
    }
    row->published_cost = g_ascii_strtod(text, NULL);
    const char *point = strchr(text, '.');
    if (strpbrk(text, "eE")) {
        row->published_decimals = -1;
    } else if (point) {
        row->published_decimals = (int16_t)strlen(point + 1);
    }
}

int row_key_compare(const row_key *first, const row_key *second) {
    return stored_compare(&row_tables[ROWS_RUNS], first, second);
}

bool run_row_is_finding(const run_row *row) {
    return row->status == GB_CRASHED || check_is_finding(row->check);
}

size_t row_size(row_kind kind) {
    return row_tables[kind].row_size;
}

row_batch *row_batch_create(void) {
    row_batch *batch = g_new(row_batch, 1);
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        batch->rows[kind] = g_array_new(FALSE, FALSE, row_size(kind));
    }
    batch->note = g_byte_array_new();
    return batch;
}

void row_batch_destroy(row_batch *batch) {
    if (!batch) {
        return;
    }
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_array_unref(batch->rows[kind]);
    }
    g_byte_array_unref(batch->note);
    g_free(batch);
}

void row_batch_add(row_batch *batch, row_kind kind, const void *row) {
    g_array_append_vals(batch->rows[kind], row, 1);
}

void row_batch_clear(row_batch *batch) {
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_array_set_size(batch->rows[kind], 0);
    }
    g_byte_array_set_size(batch->note, 0);
}

/* The rows follow it, kind by kind, and then the note. */
typedef struct batch_header {
    uint32_t counts[ROW_KIND_COUNT];
    uint32_t note_size;
} batch_header;

void row_batch_pack(const row_batch *batch, GByteArray *bytes) {
    batch_header header = {.note_size = batch->note->len};
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        header.counts[kind] = batch->rows[kind]->len;
    }
    g_byte_array_append(bytes, (const guint8 *)&header, sizeof header);
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        if (header.counts[kind] > 0) {
            g_byte_array_append(bytes, (const guint8 *)batch->rows[kind]->data,
                                header.counts[kind] * row_size(kind));
        }
    }
    if (header.note_size > 0) {
        g_byte_array_append(bytes, batch->note->data, header.note_size);
    }
}

bool row_batch_unpack(row_batch *batch, const void *bytes, size_t size) {
    batch_header header;
    if (size < sizeof header) {
        return false;
    }
    memcpy(&header, bytes, sizeof header);
    size_t expected = sizeof header + header.note_size;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        expected += header.counts[kind] * row_size(kind);
    }
    if (size != expected) {
        return false;
    }
    const guint8 *next = (const guint8 *)bytes + sizeof header;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_array_append_vals(batch->rows[kind], next, header.counts[kind]);
        next += header.counts[kind] * row_size(kind);
    }
    g_byte_array_append(batch->note, next, header.note_size);
    return true;
}
