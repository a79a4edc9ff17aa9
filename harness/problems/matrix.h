/* Rectangles of numbers: CSV and its kin, a JSON array of rows, and NumPy's .npy. */
#ifndef HARNESS_PROBLEMS_MATRIX_H
#define HARNESS_PROBLEMS_MATRIX_H

#include "problems/stack.h"

typedef struct matrix_source {
    const char *path;
    const stack *planes; /* if it is one of these; else NULL */
    uint64_t index;
} matrix_source;

/* The numbers are not kept, since a map needs an eighth of their room. The caller sets `take` and
 * `user`, and is handed them line by line. */
typedef struct matrix {
    gb_status (*take)(void *user, const double *numbers, size_t count, gb_error *error);
    void *user;

    int32_t width, height;
    bool has_half_floats;
    bool by_columns; /* the lines were columns, and not rows */
} matrix;

/* Whether these first bytes of a file look like a matrix. */
bool matrix_has_signature(const char *bytes, size_t size);

/* The content tells the format. The path outlives `input`. A doubt is added to `warnings`, which
 * frees its strings. */
gb_status matrix_read(const matrix_source *source, matrix *read, input_file *input,
                      GPtrArray *warnings, gb_error *error);

/* The same, keeping the numbers row by row. The caller frees them, after a failure too. */
gb_status matrix_read_all(const matrix_source *source, matrix *read, double **numbers,
                          input_file *input, GPtrArray *warnings, gb_error *error);

/* For a `take`: grows a block of `*room` bytes to at least `size`. */
gb_status matrix_make_room(void **block, size_t *room, size_t size, gb_error *error);

/* Puts items that were kept as they came into the order of rows. `*items` is from g_malloc. */
gb_status matrix_order_by_rows(const matrix *read, void **items, size_t item_size, gb_error *error);

#endif
