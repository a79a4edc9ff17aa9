/* Reading a results file in little memory:
 *
 *     g_autoptr(row_cursor) cursor = results_rows(file, ROWS_RUNS);
 *     for (const run_row *row; (row = row_cursor_next(cursor));) { ... }
 *     TRY(row_cursor_status(cursor, error));
 */
#ifndef HARNESS_STORE_RESULTS_H
#define HARNESS_STORE_RESULTS_H

#include "store/columns.h"

typedef struct results results;
typedef struct row_cursor row_cursor;

/* Refuses a damaged, foreign or newer file. Warns if it is partial, or one shard of several.
 * What an older file lacks reads as missing values and empty tables. */
gb_status results_open(const char *path, results **file, gb_error *error);

/* The same without the warnings, and without making it an input that no output may replace. */
gb_status results_open_quietly(const char *path, results **file, gb_error *error);

/* Several files as one, for reading its catalog and rows; `paths` ends with NULL. Problems and
 * algorithms that they share appear once. Refuses files whose labels, maps or rules clash; a cursor
 * fails where their queries do. */
gb_status results_open_joined(const char *const *paths, results **file, gb_error *error);

/* The files that were joined, and NULL after the last. A plain file is its own only part. */
const results *results_part(const results *file, size_t index);

/* The one that has this algorithm on this problem, or NULL. */
const results *results_part_with(const results *file, int32_t problem, int32_t algorithm);

/* Keeps outputs from replacing the files that its experiments read. */
void results_protect_inputs(const results *file);

void results_close(results *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results, results_close)

/* Both last until the file is closed. */
const catalog *results_catalog(const results *file);
const char *results_path(const results *file);

/* A table by stored_table_at's index, with the columns that the file has, its counters included. */
stored_table results_table(const results *file, size_t index);

size_t results_row_count(const results *file, row_kind kind);

/* Rows come in the order of their keys, and their indices, statuses and checks are in range.
 * Several cursors may be open at once; destroy them before the file is closed. */
row_cursor *results_rows(const results *file, row_kind kind);
void row_cursor_destroy(row_cursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(row_cursor, row_cursor_destroy)

/* The row lasts until the next call. NULL at the end, and after a failure. */
const void *row_cursor_next(row_cursor *cursor);
gb_status row_cursor_status(const row_cursor *cursor, gb_error *error);

/* The row that row_cursor_next will give. */
const void *row_cursor_peek(row_cursor *cursor);

/* Walks a table in step with another: skips the rows before `key`, and gives the next row if its
 * key begins with the same `parts` numbers, and else NULL. */
const void *row_cursor_find(row_cursor *cursor, const void *key, size_t parts);

/* Makes this row the next, from 0 to the row count. Not for joined files. */
void row_cursor_seek(row_cursor *cursor, size_t index);

#endif
