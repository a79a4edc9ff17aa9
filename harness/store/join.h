/* Several results files read as one. Only results.c calls this; see results_open_joined. */
#ifndef HARNESS_STORE_JOIN_H
#define HARNESS_STORE_JOIN_H

#include "store/results.h"

/* Where one file's problems, algorithms and counters stand in the joined catalog. */
typedef struct join_part {
    results *file;
    GArray *own_problems;           /* int32_t, by joined problem: its place in the file, or -1 */
    int32_t *algorithms;            /* by the file's algorithm: its joined place */
    size_t counters[MOST_COUNTERS]; /* likewise */
} join_part;

typedef struct join {
    join_part *parts;
    size_t count;
} join;

/* Opens the files and fills the empty catalog. Clear the join even after a failure. */
gb_status join_open(join *self, const char *const *paths, catalog *contents, gb_error *error);
void join_clear(join *self);

/* The file that has this algorithm on this problem, or NULL. */
const join_part *join_find(const join *self, int32_t problem, int32_t algorithm);

static inline int32_t join_own_problem(const join_part *part, int32_t problem) {
    return (guint)problem < part->own_problems->len
               ? g_array_index(part->own_problems, int32_t, problem)
               : -1;
}

typedef struct join_cursor join_cursor;

join_cursor *join_cursor_create(const join *source, const catalog *contents, row_kind kind);
void join_cursor_destroy(join_cursor *self);
const void *join_cursor_next(join_cursor *self);
gb_status join_cursor_status(const join_cursor *self, gb_error *error);

#endif
