/* Writing a results file in little memory. It appears under its name only once it is whole. */
#ifndef HARNESS_STORE_WRITER_H
#define HARNESS_STORE_WRITER_H

#include "store/catalog.h"
#include "store/rows.h"

typedef struct results_writer results_writer;

/* A process must not fork while it has a writer. `contents` outlives it. */
gb_status results_writer_create(const char *path, const catalog *contents, results_writer **writer,
                                gb_error *error);

/* Removes what was written unless results_writer_finish succeeded. */
void results_writer_destroy(results_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results_writer, results_writer_destroy)

/* The rows of one kind come in the order of their keys, but preparations in any order.
 * journal_write_results takes all rows in any order. */
gb_status results_writer_add(results_writer *writer, row_kind kind, const void *row,
                             gb_error *error);

/* Syncs the file and renames it into place, over any file of that name. */
gb_status results_writer_finish(results_writer *writer, gb_error *error);

#endif
