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

static void *make_blanks(void *unused) {
    (void)unused;
    static void *blanks[ROW_KIND_COUNT];
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        blanks[kind] = g_malloc0(row_size(kind));
        for (size_t i = 0; i < row_tables[kind].column_count; i++) {
            stored_set_missing(&row_tables[kind].columns[i], blanks[kind]);
        }
    }
    run_row *run = blanks[ROWS_RUNS];
    for (size_t i = 0; i < MOST_COUNTERS; i++) {
        run->declared[i] = -1;
    }
    return blanks;
}

const void *row_blank(row_kind kind) {
    static GOnce once = G_ONCE_INIT;
    void *const *blanks = g_once(&once, make_blanks, NULL);
    return blanks[kind];
}

run_row run_row_blank(row_key key) {
    run_row row = *(const run_row *)row_blank(ROWS_RUNS);
    row.key = key;
    row.start = row.goal = (gb_point){0, 0};
    row.status = GB_SOLVED;
    row.check = CHECK_OK;
    row.published_decimals = 0;
    return row;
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

bool run_row_has_legal_path(const run_row *row) {
    bool denies_path = row->status == GB_NO_PATH || row->status == GB_BLOCKED_ENDPOINT;
    return row->check != CHECK_INVALID_PATH && row->check != CHECK_MISSED_PATH && !denies_path &&
           (row->status == GB_SOLVED || isfinite(row->cost));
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
    uint32_t counters; /* of each run; the later ones are all unknown, and are left out */
    uint32_t note_size;
} batch_header;

static uint32_t counters_in_use(const GArray *runs) {
    const run_row *blank = row_blank(ROWS_RUNS);
    uint32_t used = 0;
    for (guint i = 0; i < runs->len; i++) {
        const int64_t *declared = g_array_index(runs, run_row, i).declared;
        while (memcmp(declared + used, blank->declared,
                      (MOST_COUNTERS - used) * sizeof *declared) != 0) {
            used++;
        }
    }
    return used;
}

static size_t packed_size(const batch_header *header, row_kind kind) {
    return kind == ROWS_RUNS ? offsetof(run_row, declared) + header->counters * sizeof(int64_t)
                             : row_size(kind);
}

static size_t rows_size(const batch_header *header) {
    size_t size = 0;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        size += header->counts[kind] * packed_size(header, kind);
    }
    return size;
}

void row_batch_pack(const row_batch *batch, GByteArray *bytes) {
    batch_header header = {.counters = counters_in_use(batch->rows[ROWS_RUNS]),
                           .note_size = batch->note->len};
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        header.counts[kind] = batch->rows[kind]->len;
    }
    g_byte_array_append(bytes, (const guint8 *)&header, sizeof header);
    size_t next = bytes->len;
    g_byte_array_set_size(bytes, next + rows_size(&header));
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        size_t size = packed_size(&header, kind);
        for (size_t i = 0; i < header.counts[kind]; i++, next += size) {
            memcpy(bytes->data + next, batch->rows[kind]->data + i * row_size(kind), size);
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
    if (header.counters > MOST_COUNTERS ||
        size != sizeof header + rows_size(&header) + header.note_size) {
        return false;
    }
    const guint8 *next = (const guint8 *)bytes + sizeof header;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        GArray *rows = batch->rows[kind];
        size_t first = rows->len;
        size_t whole = row_size(kind);
        size_t packed = packed_size(&header, kind);
        const char *blank = row_blank(kind);
        g_array_set_size(rows, first + header.counts[kind]);
        for (size_t i = first; i < rows->len; i++, next += packed) {
            memcpy(rows->data + i * whole, next, packed);
            memcpy(rows->data + i * whole + packed, blank + packed, whole - packed);
        }
    }
    g_byte_array_append(batch->note, next, header.note_size);
    return true;
}
