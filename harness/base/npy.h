/* Arrays in NumPy's .npy format. */
#ifndef HARNESS_BASE_NPY_H
#define HARNESS_BASE_NPY_H

#include "base/errors.h"

enum { NPY_MOST_AXES = 8 };

typedef struct npy_array {
    size_t rank;
    uint64_t sides[NPY_MOST_AXES];

    uint64_t width, height; /* of a matrix */
    bool by_columns;        /* its lines are columns, and not rows */

    const struct npy_type *type; /* NULL unless it holds numbers */
    bool has_objects;
    bool swapped;      /* its byte order is not this machine's */
    const char *items; /* borrowed */
    size_t size;       /* in bytes, to the end of the file */
} npy_array;

bool npy_has_signature(const char *bytes, size_t size);

/* Reads the header of any array. Messages have no location. */
gb_status npy_read_header(const char *bytes, size_t size, npy_array *array, gb_error *error);

/* Takes a type as NumPy writes it, such as <f4. Any that is no number leaves `type` NULL. */
void npy_set_type(npy_array *array, const char *code);
gb_status npy_check_type(const npy_array *array, gb_error *error);

/* Such as (2, 3, 5). The caller frees it with g_free. */
char *npy_shape_text(const npy_array *array);

/* Of one number, and of them all. */
size_t npy_item_size(const npy_array *array);
uint64_t npy_byte_count(const npy_array *array);

/* Whether its numbers are floats of 16 bits. */
bool npy_has_half_floats(const npy_array *array);

/* Reads the header of a matrix of numbers. */
gb_status npy_open(const char *bytes, size_t size, npy_array *array, gb_error *error);

/* That all its items are there. The caller has held its sides to those of a map. */
gb_status npy_check_whole(const npy_array *array, gb_error *error);

static inline size_t npy_line_count(const npy_array *array) {
    return array->by_columns ? array->width : array->height;
}

static inline size_t npy_line_length(const npy_array *array) {
    return array->by_columns ? array->height : array->width;
}

/* Writes one line's numbers `step` apart. */
void npy_read_line(const npy_array *array, size_t line, double *numbers, size_t step);

#endif
