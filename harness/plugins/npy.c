#include "plugins/npy.h"

#include "base/files.h"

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

#define CONVERTER(name, type)                                                        \
    static void name(const char *bytes, size_t step, size_t count, double *values) { \
        for (size_t i = 0; i < count; i++) {                                         \
            type value;                                                              \
            memcpy(&value, bytes + i * step, sizeof value);                          \
            values[i] = (double)value;                                               \
        }                                                                            \
    }
CONVERTER(from_f8, double)
CONVERTER(from_f4, float)
CONVERTER(from_i8, int64_t)
CONVERTER(from_i4, int32_t)

static const struct number_type {
    const char *name;
    size_t bytes;
    void (*convert)(const char *bytes, size_t step, size_t count, double *values);
} types[] = {{"f8", 8, from_f8}, {"f4", 4, from_f4}, {"i8", 8, from_i8}, {"i4", 4, from_i4}};

/* The text between the brackets or quotes of a key's value, without spaces. */
static char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    const char *at = found ? strchr(found, ':') : NULL;
    at = at ? at + 1 + strspn(at + 1, " ") : "";
    const char *ends = *at == '(' ? ")" : "'\",}";
    GString *value = g_string_new(NULL);
    for (at += strspn(at, "('\""); !strchr(ends, *at); at++) {
        if (g_ascii_isgraph(*at)) {
            g_string_append_c(value, *at);
        }
    }
    return g_string_free(value, FALSE);
}

static const struct number_type *type_named(const char *name) {
    for (size_t i = 0; name[0] == native_order && i < G_N_ELEMENTS(types); i++) {
        if (strcmp(name + 1, types[i].name) == 0) {
            return &types[i];
        }
    }
    return NULL;
}

gb_status npy_read(const char *path, int32_t width, int32_t height, double *values,
                   gb_error *error) {
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (file_read(path, &bytes, &size, error) != GB_OK) {
        return gb_fail(error, GB_BAD_INPUT, "did not write the file that it was given");
    }
    const uint8_t *preamble = (const uint8_t *)bytes;
    if (size < PREAMBLE_BYTES + 2 || memcmp(bytes, magic, MAGIC_BYTES) != 0) {
        return gb_fail(error, GB_BAD_INPUT, "wrote a file that is not a .npy array");
    }
    /* After version 1, the header's length takes four bytes. */
    size_t header_at = PREAMBLE_BYTES + (preamble[MAGIC_BYTES] > 1 ? 2 : 0);
    size_t data_at =
        MIN(header_at + preamble[LENGTH_AT] + (size_t)256 * preamble[LENGTH_AT + 1], size);
    g_autofree char *header = g_strndup(bytes + header_at, data_at - header_at);
    g_autofree char *type_name = value_of(header, "descr");
    g_autofree char *order = value_of(header, "fortran_order");
    g_autofree char *shape = value_of(header, "shape");
    g_autofree char *wanted = g_strdup_printf("%d,%d,", height, width);
    if (strlen(shape) + 1 < strlen(wanted) || !g_str_has_prefix(wanted, shape)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "wrote an array of shape (%.40s), not (%d,%d): the height, then the width",
                       shape, height, width);
    }
    const struct number_type *type = type_named(type_name);
    if (!type) {
        return gb_fail(error, GB_BAD_INPUT,
                       "wrote an array of type '%.20s', not float64, float32, int64 or int32",
                       type_name);
    }
    size_t rows = (size_t)height;
    size_t columns = (size_t)width;
    if (size - data_at < rows * columns * type->bytes) {
        return gb_fail(error, GB_BAD_INPUT, "wrote an array that is cut short");
    }
    bool by_column = strcmp(order, "True") == 0;
    for (size_t y = 0; y < rows; y++) {
        type->convert(bytes + data_at + y * (by_column ? 1 : columns) * type->bytes,
                      (by_column ? rows : 1) * type->bytes, columns, values + y * columns);
    }
    return GB_OK;
}
