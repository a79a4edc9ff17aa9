#include "store/writer.h"

#include "base/drafts.h"
#include "store/counters.h"
#include "store/hdf.h"
#include "store/lock.h"
#include "store/privacy.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A table that ends within this many rows is compressed, which keeps baselines small. A longer one
 * is not: inflating would take several times as long as reading. */
enum { PENDING_ROWS = 32 * HDF_CHUNK_ROWS };

struct results_writer {
    char *path, *draft_path;
    int descriptor; /* of the draft; it holds the lock */
    bool finished;
    hid_t file;
    hid_t datasets[ROW_KIND_COUNT];
    const catalog *contents;
    GArray *columns[ROW_KIND_COUNT]; /* of stored_column */
    GArray *pending[ROW_KIND_COUNT]; /* of rows that end with their last column */
};

static gb_status fail_write(const results_writer *writer, gb_error *error) {
    errno = hdf_failure_errno();
    return fail_errno(error, writer->path, "write it");
}

static stored_table table_of(const results_writer *writer, row_kind kind) {
    return stored_table_with(&row_tables[kind], writer->columns[kind]);
}

gb_status results_writer_create(const char *path, const catalog *contents, results_writer **writer,
                                gb_error *error) {
    g_autofree char *draft_path = g_strconcat(path, ".draft", NULL);
    int descriptor = -1;
    TRY(open_locked(draft_path, path, LOCK_OF_DESCRIPTOR, &descriptor, error));
    draft_add(draft_path);
    g_autoptr(results_writer) made = g_new0(results_writer, 1);
    made->path = g_strdup(path);
    made->draft_path = g_steal_pointer(&draft_path);
    made->descriptor = descriptor;
    made->contents = contents;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        made->columns[kind] = catalog_columns(contents, kind);
        made->pending[kind] = g_array_new(FALSE, FALSE, table_of(made, kind).row_size);
        made->datasets[kind] = H5I_INVALID_HID;
    }
    g_auto(hdf_id) access = hdf_file_access();
    g_auto(hdf_id) creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_obj_track_times(creation, false);
    made->file = H5Fcreate(made->draft_path, H5F_ACC_TRUNC, creation, access);
    if (made->file < 0) {
        return fail_write(made, error);
    }
    *writer = g_steal_pointer(&made);
    return GB_OK;
}

/* HDF5 1.14 and later can crash in closing a file whose writes fail. So all is written before the
 * close, and after a failure the file stays open. */
static bool close_file(results_writer *writer) {
    if (H5Fflush(writer->file, H5F_SCOPE_LOCAL) < 0) {
        return false;
    }
    bool closed = true;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        closed = H5Dclose(writer->datasets[kind]) >= 0 && closed;
    }
    return H5Fclose(writer->file) >= 0 && closed;
}

void results_writer_destroy(results_writer *writer) {
    if (!writer) {
        return;
    }
    if (!writer->finished) {
        draft_remove(writer->draft_path);
    }
    close(writer->descriptor);
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_array_unref(writer->pending[kind]);
        g_array_unref(writer->columns[kind]);
    }
    g_free(writer->draft_path);
    g_free(writer->path);
    g_free(writer);
}

static gb_status write_pending(results_writer *writer, row_kind kind, gb_error *error) {
    GArray *rows = writer->pending[kind];
    stored_table table = table_of(writer, kind);
    if (writer->datasets[kind] < 0) {
        writer->datasets[kind] = hdf_table_create(
            writer->file, &table, MIN(rows->len, HDF_CHUNK_ROWS), rows->len < PENDING_ROWS);
    }
    g_auto(hdf_id) type = hdf_row_type(&table);
    if (!hdf_table_append(writer->datasets[kind], type, rows->data, rows->len)) {
        return fail_write(writer, error);
    }
    g_array_set_size(rows, 0);
    return GB_OK;
}

static void make_private(const catalog *contents, failure_row *row) {
    g_autofree char *given = g_strndup(row->reason, sizeof row->reason);
    g_autofree char *reason = private_text(contents, given);
    const char *end = NULL;
    g_utf8_validate_len(reason, MIN(strlen(reason), sizeof row->reason - 1), &end);
    memset(row->reason, 0, sizeof row->reason);
    memcpy(row->reason, reason, (size_t)(end - reason));
}

gb_status results_writer_add(results_writer *writer, row_kind kind, const void *row,
                             gb_error *error) {
    GArray *rows = g_array_append_vals(writer->pending[kind], row, 1);
    if (kind == ROWS_FAILURES) {
        char *last = rows->data + (size_t)(rows->len - 1) * g_array_get_element_size(rows);
        failure_row copy = *(const failure_row *)row;
        make_private(writer->contents, &copy);
        memcpy(last, &copy, g_array_get_element_size(rows));
    }
    if (kind != ROWS_PREPARATIONS && writer->pending[kind]->len == PENDING_ROWS) {
        return write_pending(writer, kind, error);
    }
    return GB_OK;
}

/* Negative for a preparation that failed. */
static int64_t set_up_ns(const preparation_row *row) {
    return row->prepare_ns - MAX(row->goal_prepare_ns, 0);
}

static void combine_preparation(preparation_row *sum, const preparation_row *other) {
    int64_t first = set_up_ns(sum);
    int64_t second = set_up_ns(other);
    if (second < 0) {
        return;
    }
    if (first < 0) {
        *sum = *other;
        return;
    }
    sum->goal_prepare_ns = MAX(sum->goal_prepare_ns, 0) + MAX(other->goal_prepare_ns, 0);
    sum->prepare_ns = MIN(first, second) + sum->goal_prepare_ns;
    if (second < first) {
        sum->prepare_cpu_ns = other->prepare_cpu_ns;
        sum->prepare_threads = other->prepare_threads;
    }
    const stored_table *table = &row_tables[ROWS_PREPARATIONS];
    for (size_t i = 0; i < table->column_count; i++) {
        stored_fold(&table->columns[i], sum, other);
    }
}

static void combine_preparations(GArray *rows) {
    const stored_table *table = &row_tables[ROWS_PREPARATIONS];
    stored_sort(table, rows);
    preparation_row *all = (preparation_row *)rows->data;
    guint kept = 0;
    for (guint i = 0; i < rows->len; i++) {
        if (kept > 0 && stored_compare(table, &all[kept - 1], &all[i]) == 0) {
            combine_preparation(&all[kept - 1], &all[i]);
        } else {
            all[kept++] = all[i];
        }
    }
    g_array_set_size(rows, kept);
}

gb_status results_writer_finish(results_writer *writer, gb_error *error) {
    combine_preparations(writer->pending[ROWS_PREPARATIONS]);
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        TRY(write_pending(writer, kind, error));
    }
    if (!hdf_catalog_write(writer->file, writer->contents) || !close_file(writer)) {
        return fail_write(writer, error);
    }
    if (fsync(writer->descriptor) != 0 || rename(writer->draft_path, writer->path) != 0) {
        return fail_errno(error, writer->path, "write it");
    }
    draft_keep(writer->draft_path);
    writer->finished = true;
    sync_folder_of(writer->path);
    return GB_OK;
}
