/* A run's rows as they are measured: an append-only file of checksummed batches, from which the
 * results file is made. A crash loses only the batches after the last whole one. */
#ifndef HARNESS_STORE_JOURNAL_H
#define HARNESS_STORE_JOURNAL_H

#include "store/catalog.h"
#include "store/rows.h"

typedef struct journal journal;

typedef enum journal_mode {
    JOURNAL_NEW,     /* refuses a journal that holds work, naming --resume and --force */
    JOURNAL_REPLACE, /* empties it */
    JOURNAL_RESUME   /* keeps its work; refuses if the identity differs */
} journal_mode;

/* Opens or creates RESULTS_PATH.journal and locks it, so that a second run aimed at the same file
 * is refused. Forked children do not hold the lock.
 *
 * `identity` has one "WHAT\tVALUE" line for each thing that must not change before a run is
 * resumed, such as "the map rooms.map\t8f3a...". A refusal says that WHAT has changed. */
gb_status journal_open(const char *results_path, const char *identity, journal_mode mode,
                       journal **opened, gb_error *error);

/* Keeps the file for a later run, unless it is empty or journal_remove was called. */
void journal_close(journal *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(journal, journal_close)

/* Visits the batches in the order in which they were appended. */
typedef void journal_visitor(void *user, const row_batch *batch);
gb_status journal_replay(journal *log, journal_visitor *visit, void *user, gb_error *error);

/* Takes what row_batch_pack wrote, in one write, and lends it unpacked until the next call.
 * A batch should have from tens to a few thousand rows, of neighbouring queries: memory is needed
 * for an index of the batches, and for all those whose ranges of keys overlap. */
gb_status journal_append(journal *log, const void *packed, size_t size, const row_batch **batch,
                         gb_error *error);

/* Makes what was appended survive a power cut. */
gb_status journal_sync(journal *log, gb_error *error);

/* Sorts the rows into the results file and renames that into place. Of rows with one key, the one
 * that was appended last is kept. More batches may be appended afterwards. */
gb_status journal_write_results(journal *log, const catalog *contents, gb_error *error);

/* Call it once the results file is complete. The lock lasts until journal_close. */
void journal_remove(journal *log);

#endif
