/* The file is a sequence of records, each a size, a hash and that many bytes. The first holds the
 * run's identity, and each of the others a packed batch. */
#include "store/journal.h"

#include "base/files.h"
#include "store/columns.h"
#include "store/interleave.h"
#include "store/lock.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef struct record_header {
    uint64_t size, hash;
} record_header;

/* A batch that has rows of some kind. */
typedef struct batch_place {
    int32_t first_key[STORED_LONGEST_KEY];
    uint32_t next; /* while its rows are being written */
    off_t offset;
    GArray *rows; /* likewise */
} batch_place;

struct journal {
    char *results_path, *path;
    int descriptor;
    off_t first_batch, end;
    bool removed;
    GArray *places[ROW_KIND_COUNT]; /* batch_place */
    GByteArray *record;
    row_batch *batch;
};

/* Reads into log->record, and moves `*offset` past it. False if no whole record is there. */
static bool read_record(journal *log, off_t *offset) {
    record_header header;
    off_t start = *offset + (off_t)sizeof header;
    if (start > log->end ||
        pread(log->descriptor, &header, sizeof header, *offset) != sizeof header ||
        header.size > (uint64_t)MIN(log->end - start, INT32_MAX)) {
        return false;
    }
    g_byte_array_set_size(log->record, header.size);
    if (pread(log->descriptor, log->record->data, header.size, start) != (ssize_t)header.size ||
        hash_bytes(log->record->data, header.size) != header.hash) {
        return false;
    }
    *offset = start + (off_t)header.size;
    return true;
}

/* The same, into log->batch. */
static bool read_batch(journal *log, off_t *offset) {
    off_t next = *offset;
    row_batch_clear(log->batch);
    if (!read_record(log, &next) ||
        !row_batch_unpack(log->batch, log->record->data, log->record->len)) {
        return false;
    }
    *offset = next;
    return true;
}

static gb_status fail_reread(const journal *log, gb_error *error) {
    gb_fail(error, GB_ENVIRONMENT,
            "the journal was damaged during the run; --resume measures "
            "again what was lost");
    return locate(error, (location){.file = log->path});
}

static void begin_record(journal *log) {
    g_byte_array_set_size(log->record, sizeof(record_header));
}

/* After a failure the next record overwrites what was written of this one. */
static gb_status write_record(journal *log, gb_error *error) {
    GByteArray *record = log->record;
    record_header header = {.size = record->len - sizeof header};
    header.hash = hash_bytes(record->data + sizeof header, header.size);
    memcpy(record->data, &header, sizeof header);
    for (size_t done = 0; done < record->len;) {
        ssize_t written = pwrite(log->descriptor, record->data + done, record->len - done,
                                 log->end + (off_t)done);
        if (written < 0 && errno != EINTR) {
            return fail_errno(error, log->path, "write it");
        }
        done += (size_t)MAX(written, 0);
    }
    log->end += record->len;
    return GB_OK;
}

static void index_batch(journal *log, const row_batch *batch, off_t offset) {
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        const stored_table *table = &row_tables[kind];
        const GArray *rows = batch->rows[kind];
        if (rows->len == 0) {
            continue;
        }
        const char *first = rows->data;
        for (guint i = 1; i < rows->len; i++) {
            const char *row = rows->data + i * table->row_size;
            first = stored_compare(table, row, first) < 0 ? row : first;
        }
        batch_place place = {.offset = offset};
        memcpy(place.first_key, first, table->key_count * sizeof(int32_t));
        g_array_append_val(log->places[kind], place);
    }
}

/* The WHAT of the first line of `identity` that `other` lacks, or NULL. */
static char *first_difference(const char *identity, const char *other) {
    g_auto(GStrv) lines = g_strsplit(identity, "\n", -1);
    g_auto(GStrv) others = g_strsplit(other, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (**line && !g_strv_contains((const char *const *)others, *line)) {
            return g_strndup(*line, strcspn(*line, "\t"));
        }
    }
    return NULL;
}

static gb_status check_identity(const journal *log, const char *saved, const char *identity,
                                gb_error *error) {
    if (strcmp(saved, identity) == 0) {
        return GB_OK;
    }
    g_autofree char *what = first_difference(identity, saved);
    if (!what) {
        what = first_difference(saved, identity);
    }
    return fail_at(error, (location){.file = log->results_path},
                   "cannot resume: %s has changed since the run began; restore it, or start "
                   "afresh with --force in place of --resume",
                   what ? what : "the experiment");
}

/* Leaves log->end after the last whole batch that is to be kept, or at 0. */
static gb_status recover(journal *log, const char *identity, journal_mode mode, gb_error *error) {
    off_t offset = 0;
    if (mode == JOURNAL_REPLACE || !read_record(log, &offset)) {
        log->end = 0;
        return GB_OK;
    }
    g_autofree char *saved = g_strndup((const char *)log->record->data, log->record->len);
    log->first_batch = offset;
    /* Another build's batches cannot be unpacked, and are saved work all the same. */
    if (!read_record(log, &(off_t){offset})) {
        log->end = 0;
        return GB_OK;
    }
    if (mode == JOURNAL_NEW) {
        return fail_at(error, (location){.file = log->results_path},
                       "an unfinished run has saved work in %s; complete it with --resume, or "
                       "start afresh with --force",
                       log->path);
    }
    TRY(check_identity(log, saved, identity, error));
    for (off_t start = offset; read_batch(log, &offset); start = offset) {
        index_batch(log, log->batch, start);
    }
    log->end = offset;
    return GB_OK;
}

gb_status journal_open(const char *results_path, const char *identity, journal_mode mode,
                       journal **opened, gb_error *error) {
    g_autofree char *path = g_strconcat(results_path, ".journal", NULL);
    int descriptor = -1;
    TRY(open_locked(path, results_path, LOCK_OF_PROCESS, &descriptor, error));
    g_autoptr(journal) log = g_new0(journal, 1);
    log->results_path = g_strdup(results_path);
    log->path = g_steal_pointer(&path);
    log->descriptor = descriptor;
    log->end = lseek(descriptor, 0, SEEK_END);
    log->record = g_byte_array_new();
    log->batch = row_batch_create();
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        log->places[kind] = g_array_new(FALSE, FALSE, sizeof(batch_place));
    }
    TRY(recover(log, identity, mode, error));
    if (ftruncate(descriptor, log->end) != 0) {
        return fail_errno(error, log->path, "write it");
    }
    if (log->end == 0) {
        begin_record(log);
        g_byte_array_append(log->record, (const guint8 *)identity, strlen(identity));
        TRY(write_record(log, error));
        log->first_batch = log->end;
        sync_folder_of(log->path);
    }
    *opened = g_steal_pointer(&log);
    return GB_OK;
}

void journal_close(journal *log) {
    if (!log) {
        return;
    }
    if (log->end <= log->first_batch) {
        journal_remove(log);
    }
    close(log->descriptor);
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_array_unref(log->places[kind]);
    }
    row_batch_destroy(log->batch);
    g_byte_array_unref(log->record);
    g_free(log->path);
    g_free(log->results_path);
    g_free(log);
}

gb_status journal_replay(journal *log, journal_visitor *visit, void *user, gb_error *error) {
    for (off_t offset = log->first_batch; offset < log->end;) {
        if (!read_batch(log, &offset)) {
            return fail_reread(log, error);
        }
        visit(user, log->batch);
    }
    return GB_OK;
}

gb_status journal_append(journal *log, const void *packed, size_t size, const row_batch **batch,
                         gb_error *error) {
    row_batch_clear(log->batch);
    if (!row_batch_unpack(log->batch, packed, size)) {
        return gb_fail(error, GB_ENVIRONMENT, "rows were damaged on their way to the journal");
    }
    off_t offset = log->end;
    begin_record(log);
    g_byte_array_append(log->record, packed, (guint)size);
    TRY(write_record(log, error));
    index_batch(log, log->batch, offset);
    *batch = log->batch;
    return GB_OK;
}

gb_status journal_sync(journal *log, gb_error *error) {
    return fdatasync(log->descriptor) == 0 ? GB_OK : fail_errno(error, log->path, "write it");
}

typedef struct table_pass {
    journal *log;
    row_kind kind;
} table_pass;

static gb_status advance_in_batch(void *user, row_source *source, gb_error *error) {
    const table_pass *pass = user;
    const stored_table *table = &row_tables[pass->kind];
    batch_place *place = source->state;
    if (!source->started) {
        off_t offset = place->offset;
        if (!read_batch(pass->log, &offset)) {
            return fail_reread(pass->log, error);
        }
        GArray **read = &pass->log->batch->rows[pass->kind];
        place->rows = *read;
        *read = g_array_sized_new(FALSE, FALSE, table->row_size, place->rows->len);
        place->next = 0;
        stored_sort(table, place->rows);
    }
    if (place->next == place->rows->len) {
        g_clear_pointer(&place->rows, g_array_unref);
        source->row = NULL;
        return GB_OK;
    }
    const char *row = place->rows->data + place->next++ * table->row_size;
    while (pass->kind != ROWS_PREPARATIONS && place->next < place->rows->len &&
           stored_compare(table, row, row + table->row_size) == 0) {
        row += table->row_size;
        place->next++;
    }
    source->row = row;
    return GB_OK;
}

static gb_status write_table(journal *log, row_kind kind, results_writer *writer, gb_error *error) {
    size_t count = log->places[kind]->len;
    batch_place *places = (batch_place *)log->places[kind]->data;
    g_autofree row_source *sources = g_new(row_source, count);
    for (size_t i = 0; i < count; i++) {
        sources[i] = (row_source){.row = places[i].first_key, .state = &places[i]};
    }
    size_t replaced = 0;
    gb_status status = interleave_rows(writer, kind, sources, count, advance_in_batch,
                                       &(table_pass){log, kind}, &replaced, error);
    for (size_t i = 0; i < count; i++) {
        g_clear_pointer(&places[i].rows, g_array_unref);
    }
    return status;
}

gb_status journal_write_results(journal *log, const catalog *contents, gb_error *error) {
    g_autoptr(results_writer) writer = NULL;
    TRY(results_writer_create(log->results_path, contents, &writer, error));
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        TRY(write_table(log, kind, writer, error));
    }
    return results_writer_finish(writer, error);
}

void journal_remove(journal *log) {
    if (!log->removed) {
        unlink(log->path);
        log->removed = true;
    }
}
