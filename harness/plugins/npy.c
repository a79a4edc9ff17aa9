#include "plugins/npy.h"

#include "base/files.h"
#include "base/npy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
static const char native_order = G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>';

enum {
    MAGIC_BYTES = sizeof magic - 1,
    LENGTH_AT = MAGIC_BYTES + 2,
    PREAMBLE_BYTES = LENGTH_AT + 2
};

void npy_header(const char *shape, char header[NPY_HEADER_BYTES]) {
    g_autofree char *text = g_strdup_printf(
        "{'descr': '%cf8', 'fortran_order': False, 'shape': (%s), }", native_order, shape);
    g_snprintf(header, NPY_HEADER_BYTES, "%s%c%c%c%c%-*s", magic, 1, 0,
               NPY_HEADER_BYTES - PREAMBLE_BYTES, 0, NPY_HEADER_BYTES, text);
    header[NPY_HEADER_BYTES - 1] = '\n';
}

gb_status npy_read(const char *path, int32_t width, int32_t height, double *values,
                   gb_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (file_read(path, &bytes, &size, error) != GB_OK) {
        return gb_fail(error, GB_BAD_INPUT, "did not write the file that it was given");
    }
    npy_array array;
    gb_error cause;
    bool opened = npy_open(bytes, size, &array, &cause) == GB_OK;
    if (opened && (array.width != (uint64_t)width || array.height != (uint64_t)height)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "wrote an array of shape (%" PRIu64 ",%" PRIu64
                       "), not (%d,%d): the height, then the width",
                       array.height, array.width, height, width);
    }
    if (!opened || npy_check_whole(&array, &cause) != GB_OK) {
        return gb_fail(error, GB_BAD_INPUT, "wrote a file that cannot be read: %s", cause.message);
    }
    for (size_t line = 0; line < npy_line_count(&array); line++) {
        npy_read_line(&array, line, values + line * (array.by_columns ? 1 : array.width),
                      array.by_columns ? array.width : 1);
    }
    return GB_OK;
}
