/* Arrays in NumPy's .npy format. */
#ifndef HARNESS_PLUGINS_NPY_H
#define HARNESS_PLUGINS_NPY_H

#include "base/errors.h"

enum { NPY_HEADER_BYTES = 128 };

/* The header of an array of doubles in this machine's byte order. `shape` is as in "3, 4". */
void npy_header(const char *shape, char header[NPY_HEADER_BYTES]);

/* Reads a height x width array of floats or integers into `values`, row by row. */
gb_status npy_read(const char *path, int32_t width, int32_t height, double *values,
                   gb_error *error);

#endif
