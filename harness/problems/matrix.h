/* Rectangles of numbers: CSV and its kin, JSON, Tiled's exports, and planes of arrays. */
#ifndef HARNESS_PROBLEMS_MATRIX_H
#define HARNESS_PROBLEMS_MATRIX_H

#include "problems/stack.h"

typedef struct matrix_source {
    const char *path;
    const stack *planes; /* if it is one of these; else NULL */
    uint64_t index;
    const yaml_node *keys; /* may have `header`, `labels` and `layer`, or be no mapping */

    /* A text's empty cells are nan. Those at its right and bottom edges may only be padding, and
     * are dropped beyond this size. */
    size_t least_width, least_height;
} matrix_source;

/* The numbers are not kept, since a map needs an eighth of their room. The caller sets `take` and
 * `user`, and is handed them line by line. */
typedef struct matrix {
    gb_status (*take)(void *user, const double *numbers, size_t count, gb_error *error);
    void *user;

    int32_t width, height;
    bool has_half_floats, is_text;
    bool by_columns; /* the lines were columns, and not rows */
} matrix;

/* Whether this start of a decoded text looks like a matrix. */
bool matrix_has_signature(GBytes *text);

/* The content tells the format. The path outlives `input`. */
gb_status matrix_read(const matrix_source *source, matrix *read, input_file *input,
                      gb_error *error);

/* The same, keeping the numbers row by row. The caller frees them, after a failure too. */
gb_status matrix_read_all(const matrix_source *source, matrix *read, double **numbers,
                          input_file *input, gb_error *error);

/* For the readers of each format. A row must be as long as the first. */
gb_status matrix_add_row(matrix *read, const double *numbers, size_t count, location where,
                         gb_error *error);
gb_status matrix_read_text(const matrix_source *source, GBytes *text, matrix *read,
                           gb_error *error);
gb_status matrix_read_tiled(const matrix_source *source, GBytes *text, matrix *read,
                            gb_error *error);

/* Tiled keeps a tile's flips in the top four bits of its id. */
enum { TILE_ID_BITS = 28 };

/* For a `take`: grows a block of `*room` bytes to at least `size`. */
gb_status matrix_make_room(void **block, size_t *room, size_t size, gb_error *error);

/* Puts items that were kept as they came into the order of rows. `*items` is from g_malloc. */
gb_status matrix_order_by_rows(const matrix *read, void **items, size_t item_size, gb_error *error);

#endif
