/* The arrays that programs read and write, in NumPy's .npy format. */
#ifndef HARNESS_PLUGINS_NPY_H
#define HARNESS_PLUGINS_NPY_H

#include "base/npy.h"

#include <glib.h>
#include <gridbench/grid.h>

enum { NPY_HEADER_BYTES = 128 };

/* The header of an array in this machine's byte order. `type` is as in "f8", and `shape` as in
 * "3, 4". */
void npy_header(const char *type, const char *shape, char header[NPY_HEADER_BYTES]);

/* What a heuristic wrote: a plane of floats or integers for each query. */
typedef struct estimate_file {
    char *bytes;
    npy_array array;
    size_t height;
} estimate_file;

/* Reads and removes the file. A message follows the program's name. GB_ENVIRONMENT if the file is
 * missing or unfinished, since the program's replies are then out of step with its work. */
gb_status estimate_file_open(estimate_file *self, const char *path, const gb_grid *grid,
                             size_t planes, gb_error *error);
void estimate_file_clear(estimate_file *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(estimate_file, estimate_file_clear)

void estimate_file_read(const estimate_file *self, size_t plane, double *by_cell);

#endif
