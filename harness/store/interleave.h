/* Sorted sequences of rows, written as one. */
#ifndef HARNESS_STORE_INTERLEAVE_H
#define HARNESS_STORE_INTERLEAVE_H

#include "store/writer.h"

/* A source is left alone until its turn has come, so only those that overlap need memory. */
typedef struct row_source {
    const void *row; /* at first, only a key that none of its rows comes before */
    void *state;
    bool started;
} row_source;

/* Points `row` at the source's next row, or at NULL after its last. */
typedef gb_status row_source_advance(void *user, row_source *source, gb_error *error);

/* Of rows with one key, that of the last source is written and the others are counted in
 * `*doubled`. All preparations are written, since the writer combines them. */
gb_status interleave_rows(results_writer *writer, row_kind kind, row_source *sources, size_t count,
                          row_source_advance *advance, void *user, size_t *doubled,
                          gb_error *error);

#endif
