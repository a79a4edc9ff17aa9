#include "store/results.h"

#include "base/files.h"
#include "base/inputs.h"
#include "store/counters.h"
#include "store/hdf.h"
#include "store/input_files.h"
#include "store/join.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct results {
    char *path;
    hid_t file;
    hid_t datasets[ROW_KIND_COUNT];
    size_t counts[ROW_KIND_COUNT];
    GArray *columns[STORED_TABLE_COUNT]; /* of stored_column: those that it has */
    catalog *contents;
    bool was_thinned;
    join joined; /* if it has parts, they hold the rows */
};

struct row_cursor {
    const results *source;
    const void *ahead;   /* the row that was peeked at, or NULL */
    join_cursor *joined; /* or NULL; if it is not, nothing below is used */
    row_kind kind;
    stored_table table; /* of `rows`, which end with the file's last column */
    hid_t type;
    size_t read;       /* rows of the table, with those in `rows` */
    size_t next, held; /* in `rows` */
    bool failed;
    char *rows;
    char *last;  /* the row before them */
    char *whole; /* the row that was handed out */
};

static gb_status fail_damaged(const results *file, const char *part, gb_error *error) {
    return fail_at(error, (location){.file = file->path},
                   "the results file is damaged in '%s'; restore it, or run the experiment again",
                   part);
}

static gb_status open_hdf5(results *file, gb_error *error) {
    location where = {.file = file->path};
    struct stat found;
    if (stat(file->path, &found) != 0 || access(file->path, R_OK) != 0) {
        fail_errno(error, file->path, "read it");
        g_autofree char *journal = g_strconcat(file->path, ".journal", NULL);
        if (g_file_test(journal, G_FILE_TEST_EXISTS)) {
            return fail_at(error, where,
                           "its run has not finished; if that was stopped, repeat "
                           "the 'gridbench run' command with --resume");
        }
        return error->status;
    }
    if (!S_ISREG(found.st_mode) || found.st_size == 0) {
        return fail_at(error, where, "not a results file: it is %s",
                       S_ISREG(found.st_mode) ? "empty" : "not a regular file");
    }
    TRY(file_refuse_pointer(file->path, error));
    g_auto(hdf_id) properties = hdf_file_access();
    if (H5Fis_hdf5(file->path) <= 0) {
        return fail_at(
            error, where,
            "not a results file: it is not HDF5; give a file that 'gridbench run' wrote");
    }
    H5Pset_libver_bounds(properties, H5F_LIBVER_EARLIEST, H5F_LIBVER_LATEST);
    file->file = H5Fopen(file->path, H5F_ACC_RDONLY, properties);
    if (file->file < 0) {
        return fail_at(error, where,
                       "the HDF5 file is damaged or truncated; restore it, or run "
                       "the experiment again");
    }
    return GB_OK;
}

static gb_status check_version(const results *file, gb_error *error) {
    location where = {.file = file->path};
    if (H5Aexists(file->file, "format_version") == 0) {
        return fail_at(error, where,
                       "an HDF5 file, but not gridbench's results: it has no format_version");
    }
    int64_t version = hdf_format_version(file->file);
    if (version > RESULTS_FORMAT_VERSION) {
        return fail_at(error, where,
                       "written by a newer gridbench: its format version is %" G_GINT64_FORMAT
                       ", and this one reads up to %d; upgrade gridbench",
                       version, RESULTS_FORMAT_VERSION);
    }
    return version > 0 ? GB_OK : fail_damaged(file, "format_version", error);
}

static bool within(int64_t index, size_t count) {
    return index >= 0 && (uint64_t)index < count;
}

static bool owners_exist(const GArray *settings, const GArray *owners) {
    for (guint i = 0; i < settings->len; i++) {
        if (!within(g_array_index(settings, setting_entry, i).owner, owners->len)) {
            return false;
        }
    }
    return true;
}

static gb_status read_catalog(results *file, gb_error *error) {
    const catalog *contents = file->contents;
    for (size_t i = ROW_KIND_COUNT; i < STORED_TABLE_COUNT; i++) {
        const stored_table *table = stored_table_at(i);
        file->columns[i] = g_array_new(FALSE, FALSE, sizeof(stored_column));
        g_array_append_vals(file->columns[i], table->columns, table->column_count);
    }
    const char *damaged =
        hdf_catalog_read(file->file, file->contents, file->columns + ROW_KIND_COUNT);
    if (damaged) {
        return fail_damaged(file, damaged, error);
    }
    if (!owners_exist(contents->problem_settings, contents->problems) ||
        !owners_exist(contents->algorithm_settings, contents->algorithms)) {
        return fail_damaged(file, "settings", error);
    }
    if (contents->shards->len == 0) {
        return fail_damaged(file, "shards", error);
    }
    if (!catalog_restore_counters(file->contents)) {
        return fail_damaged(file, "counters", error);
    }
    return GB_OK;
}

static gb_status open_table(results *file, row_kind kind, gb_error *error) {
    const stored_table *table = &row_tables[kind];
    file->columns[kind] = catalog_columns(file->contents, kind);
    if (hdf_table_is_later(file->file, table)) {
        return GB_OK;
    }
    file->datasets[kind] =
        hdf_table_open(file->file, table, file->columns[kind], &file->counts[kind]);
    return file->datasets[kind] < 0 ? fail_damaged(file, table->name, error) : GB_OK;
}

static results *results_create(const char *path) {
    results *made = g_new0(results, 1);
    made->path = g_strdup(path);
    made->contents = catalog_create();
    made->file = H5I_INVALID_HID;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        made->datasets[kind] = H5I_INVALID_HID;
    }
    return made;
}

/* A file that another program has thinned out must not pass for the whole experiment. */
static bool lacks_runs(const results *file) {
    const catalog *contents = file->contents;
    double queries = 0;
    for (int32_t i = 0; i < (int32_t)contents->problems->len; i++) {
        queries += (double)MAX(catalog_problem(contents, i)->queries, 0);
    }
    return !catalog_is_one_shard(contents) &&
           (double)file->counts[ROWS_RUNS] <
               queries * contents->algorithms->len * contents->repetitions;
}

gb_status results_open_quietly(const char *path, results **file, gb_error *error) {
    g_autoptr(results) made = results_create(path);
    TRY(open_hdf5(made, error));
    TRY(check_version(made, error));
    TRY(read_catalog(made, error));
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        TRY(open_table(made, kind, error));
    }
    made->was_thinned = !made->contents->partial && lacks_runs(made);
    made->contents->partial |= made->was_thinned;
    *file = g_steal_pointer(&made);
    return GB_OK;
}

gb_status results_open(const char *path, results **file, gb_error *error) {
    TRY(results_open_quietly(path, file, error));
    const catalog *contents = (*file)->contents;
    input_protect(path);
    if ((*file)->was_thinned) {
        warning("%s is partial: rows have been taken out of it", path);
    } else if (contents->partial) {
        warning("%s is partial: its run was stopped, and --resume completes it", path);
    } else if (catalog_is_one_shard(contents)) {
        const shard_entry *shard = catalog_shard(contents, 0);
        warning("%s is partial: it is only shard %d/%d, and 'gridbench merge' joins the shards",
                path, shard->index, shard->count);
    }
    return GB_OK;
}

/* Tables group by a map's name. Joined files, and older ones, may have one for several maps. */
static void tell_namesakes_apart(catalog *contents) {
    problem_entry *all = (problem_entry *)(void *)contents->problems->data;
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < contents->problems->len; i++) {
        g_autofree char *key = g_strconcat(all[i].map, "\n", all[i].variant, NULL);
        const problem_entry *first = g_hash_table_lookup(firsts, key);
        if (!first) {
            g_hash_table_insert(firsts, g_steal_pointer(&key), &all[i]);
        } else if (first->map_hash != all[i].map_hash) {
            g_hash_table_add(shared, (void *)first->map);
        }
    }
    for (guint i = 0; i < contents->problems->len; i++) {
        if (g_hash_table_contains(shared, all[i].map)) {
            g_autofree char *name = g_strdup_printf("%s (%s)", all[i].map, all[i].name);
            all[i].map = catalog_keep(contents, name);
        }
    }
}

gb_status results_open_joined(const char *const *paths, results **file, gb_error *error) {
    if (!paths[1]) {
        TRY(results_open(paths[0], file, error));
        tell_namesakes_apart((*file)->contents);
        return GB_OK;
    }
    g_autoptr(results) made = results_create(paths[0]);
    TRY(join_open(&made->joined, paths, made->contents, error));
    tell_namesakes_apart(made->contents);
    for (size_t i = 0; i < made->joined.count; i++) {
        for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
            made->counts[kind] += made->joined.parts[i].file->counts[kind];
        }
    }
    *file = g_steal_pointer(&made);
    return GB_OK;
}

const results *results_part(const results *file, size_t index) {
    if (file->joined.count == 0) {
        return index == 0 ? file : NULL;
    }
    return index < file->joined.count ? file->joined.parts[index].file : NULL;
}

const results *results_part_with(const results *file, int32_t problem, int32_t algorithm) {
    if (file->joined.count == 0) {
        return file;
    }
    const join_part *part = join_find(&file->joined, problem, algorithm);
    return part ? part->file : NULL;
}

void results_protect_inputs(const results *file) {
    for (size_t i = 0; results_part(file, i); i++) {
        inputs_protect(results_part(file, i)->contents, results_part(file, i)->path);
    }
}

void results_close(results *file) {
    if (!file) {
        return;
    }
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        hdf_close(file->datasets[kind]);
    }
    for (size_t i = 0; i < STORED_TABLE_COUNT; i++) {
        g_clear_pointer(&file->columns[i], g_array_unref);
    }
    hdf_close(file->file);
    catalog_destroy(file->contents);
    join_clear(&file->joined);
    g_free(file->path);
    g_free(file);
}

const catalog *results_catalog(const results *file) {
    return file->contents;
}

const char *results_path(const results *file) {
    return file->path;
}

stored_table results_table(const results *file, size_t index) {
    return stored_table_with(stored_table_at(index), file->columns[index]);
}

size_t results_row_count(const results *file, row_kind kind) {
    return file->counts[kind];
}

row_cursor *results_rows(const results *file, row_kind kind) {
    row_cursor *cursor = g_new0(row_cursor, 1);
    if (file->joined.count > 0) {
        cursor->joined = join_cursor_create(&file->joined, file->contents, kind);
        return cursor;
    }
    cursor->source = file;
    cursor->kind = kind;
    cursor->table = results_table(file, kind);
    cursor->type = hdf_row_type(&cursor->table);
    size_t size = cursor->table.row_size;
    size_t count = MIN(file->counts[kind], HDF_CHUNK_ROWS);
    cursor->rows = g_malloc_n(count, size);
    /* A read leaves the columns that the file lacks as they are here. */
    for (size_t i = 0; i < count; i++) {
        memcpy(cursor->rows + i * size, row_blank(kind), size);
    }
    cursor->last = g_malloc0(size);
    cursor->whole = g_memdup2(row_blank(kind), row_size(kind));
    return cursor;
}

void row_cursor_destroy(row_cursor *cursor) {
    if (!cursor) {
        return;
    }
    if (cursor->joined) {
        join_cursor_destroy(cursor->joined);
    } else {
        hdf_close(cursor->type);
    }
    g_free(cursor->whole);
    g_free(cursor->last);
    g_free(cursor->rows);
    g_free(cursor);
}

/* How many values a column has that is used as an index, or SIZE_MAX if it is no index. */
static size_t index_range(const stored_column *column, const catalog *contents) {
    if (column->type == STORED_STATUS) {
        return STATUS_NAME_COUNT;
    }
    if (column->type == STORED_CHECK) {
        return CHECK_NAME_COUNT;
    }
    if (strcmp(column->name, "problem") == 0) {
        return contents->problems->len;
    }
    return strcmp(column->name, "algorithm") == 0 ? contents->algorithms->len : SIZE_MAX;
}

/* Checksums catch accidents. This catches a file that another program has edited. */
static bool chunk_is_sound(const row_cursor *cursor) {
    const stored_table *table = &cursor->table;
    const char *end = cursor->rows + cursor->held * table->row_size;
    for (size_t i = 0; i < table->column_count; i++) {
        const stored_column *column = &table->columns[i];
        size_t range = index_range(column, cursor->source->contents);
        for (const char *row = cursor->rows; range != SIZE_MAX && row < end;
             row += table->row_size) {
            if (!within(stored_integer(column, row), range)) {
                return false;
            }
        }
    }
    const char *previous = cursor->read > 0 ? cursor->last : NULL;
    for (const char *row = cursor->rows; row < end; row += table->row_size) {
        if (previous && stored_compare(table, previous, row) >= 0) {
            return false;
        }
        previous = row;
    }
    return true;
}

static bool read_chunk(row_cursor *cursor) {
    const results *file = cursor->source;
    size_t count = MIN(file->counts[cursor->kind] - cursor->read, HDF_CHUNK_ROWS);
    if (count == 0 || cursor->failed) {
        return false;
    }
    cursor->held = cursor->next = count;
    cursor->failed = !hdf_table_read(file->datasets[cursor->kind], cursor->type, cursor->read,
                                     count, cursor->rows) ||
                     !chunk_is_sound(cursor);
    if (cursor->failed) {
        return false;
    }
    size_t size = cursor->table.row_size;
    for (size_t i = 0; cursor->kind == ROWS_FAILURES && i < count; i++) {
        failure_row *row = (failure_row *)(cursor->rows + i * size);
        row->reason[sizeof row->reason - 1] = '\0';
    }
    memcpy(cursor->last, cursor->rows + (count - 1) * size, size);
    cursor->read += count;
    cursor->next = 0;
    return true;
}

void row_cursor_seek(row_cursor *cursor, size_t index) {
    cursor->ahead = NULL;
    size_t first_held = cursor->read - cursor->held;
    if (index >= first_held && index <= cursor->read) {
        cursor->next = index - first_held;
        return;
    }
    cursor->read = index;
    cursor->next = cursor->held = 0;
    *(int32_t *)(void *)cursor->last = -1; /* every key comes after it */
}

static const void *read_row(row_cursor *cursor) {
    if (cursor->joined) {
        return join_cursor_next(cursor->joined);
    }
    if (cursor->next == cursor->held && !read_chunk(cursor)) {
        return NULL;
    }
    size_t size = cursor->table.row_size;
    return memcpy(cursor->whole, cursor->rows + cursor->next++ * size, size);
}

const void *row_cursor_peek(row_cursor *cursor) {
    cursor->ahead = cursor->ahead ? cursor->ahead : read_row(cursor);
    return cursor->ahead;
}

const void *row_cursor_next(row_cursor *cursor) {
    return cursor->ahead ? g_steal_pointer(&cursor->ahead) : read_row(cursor);
}

const void *row_cursor_find(row_cursor *cursor, const void *key, size_t parts) {
    const stored_table keyed = {.key_count = parts};
    for (const void *row; (row = row_cursor_peek(cursor)); row_cursor_next(cursor)) {
        int order = stored_compare(&keyed, row, key);
        if (order >= 0) {
            return order == 0 ? row_cursor_next(cursor) : NULL;
        }
    }
    return NULL;
}

gb_status row_cursor_status(const row_cursor *cursor, gb_error *error) {
    if (cursor->joined) {
        return join_cursor_status(cursor->joined, error);
    }
    if (cursor->failed) {
        return fail_damaged(cursor->source, row_tables[cursor->kind].name, error);
    }
    return GB_OK;
}
