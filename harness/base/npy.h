/* Two-dimensional arrays in NumPy's .npy format. */
#ifndef HARNESS_BASE_NPY_H
#define HARNESS_BASE_NPY_H

#include "base/errors.h"

typedef struct npy_array {
    uint64_t width, height;
    bool by_columns; /* its lines are columns, and not rows */

    const struct npy_type *type;
    bool swapped;      /* its byte order is not this machine's */
    const char *items; /* borrowed */
    size_t size;       /* in bytes, to the end of the file */
} npy_array;

bool npy_has_signature(const char *bytes, size_t size);

/* Reads the header. Messages have no location. */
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
