#include "plugins/npy.h"

#include "base/files.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdio.h>

static const char magic[] = "\x93NUMPY";
static const char native_order = G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>';

enum {
    MAGIC_BYTES = sizeof magic - 1,
    LENGTH_AT = MAGIC_BYTES + 2,
    PREAMBLE_BYTES = LENGTH_AT + 2
};

void npy_header(const char *type, const char *shape, char header[NPY_HEADER_BYTES]) {
    g_autofree char *text = g_strdup_printf(
        "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s), }", native_order, type, shape);
    g_snprintf(header, NPY_HEADER_BYTES, "%s%c%c%c%c%-*s", magic, 1, 0,
               NPY_HEADER_BYTES - PREAMBLE_BYTES, 0, NPY_HEADER_BYTES, text);
    header[NPY_HEADER_BYTES - 1] = '\n';
}

gb_status estimate_file_open(estimate_file *self, const char *path, const gb_grid *grid,
                             size_t planes, gb_error *error) {
    size_t size = 0;
    gb_error cause;
    if (file_read(path, &self->bytes, &size, &cause) != GB_OK) {
        return gb_fail(error, GB_ENVIRONMENT,
                       "did not write the file that it was given before it replied");
    }
    g_unlink(path);
    self->height = (size_t)grid->height;
    npy_array *array = &self->array;
    bool opened = npy_open(self->bytes, size, array, &cause) == GB_OK;
    if (opened && (array->width != (uint64_t)grid->width ||
                   array->height != planes * self->height || (planes > 1 && array->by_columns))) {
        return gb_fail(error, GB_BAD_INPUT,
                       "wrote an array of shape (%" PRIu64 ",%" PRIu64
                       "), not (%d,%d): the height, then the width",
                       array->height, array->width, grid->height, grid->width);
    }
    if (!opened || npy_check_whole(array, &cause) != GB_OK) {
        return gb_fail(error, opened || size == 0 ? GB_ENVIRONMENT : GB_BAD_INPUT,
                       "wrote a file that cannot be read: %s", cause.message);
    }
    return GB_OK;
}

void estimate_file_clear(estimate_file *self) {
    g_clear_pointer(&self->bytes, g_free);
}

void estimate_file_read(const estimate_file *self, size_t plane, double *by_cell) {
    const npy_array *array = &self->array;
    size_t lines = array->by_columns ? array->width : self->height;
    for (size_t line = 0; line < lines; line++) {
        npy_read_line(array, plane * lines + line,
                      by_cell + line * (array->by_columns ? 1 : array->width),
                      array->by_columns ? array->width : 1);
    }
}
