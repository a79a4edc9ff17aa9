/* NumPy's .npy: a signature, a version, the length of a header, the header as a Python dictionary,
 * and then the items. */
#include "base/npy.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { VERSION_AT = 6, LENGTH_AT = 8, LONGEST_HEADER = 1 << 16 };

static const char signature[] = "\x93NUMPY";

typedef void widening(const char *items, size_t count, double *numbers, size_t step);

#define WIDENING(name, type, value)                                                   \
    static void name(const char *items, size_t count, double *numbers, size_t step) { \
        for (size_t i = 0; i < count; i++) {                                          \
            type item;                                                                \
            memcpy(&item, items + i * sizeof item, sizeof item);                      \
            numbers[i * step] = (double)(value);                                      \
        }                                                                             \
    }

static double half_float(uint16_t bits) {
    int exponent = (bits >> 10U) & 31;
    int fraction = bits & 1023;
    double size = ldexp(exponent ? fraction + 1024 : fraction, MAX(exponent, 1) - 25);
    if (exponent == 31) {
        size = fraction ? NAN : INFINITY;
    }
    return bits >> 15U ? -size : size;
}

WIDENING(widen_b1, uint8_t, item != 0)
WIDENING(widen_u1, uint8_t, item)
WIDENING(widen_u2, uint16_t, item)
WIDENING(widen_u4, uint32_t, item)
WIDENING(widen_u8, uint64_t, item)
WIDENING(widen_i1, int8_t, item)
WIDENING(widen_i2, int16_t, item)
WIDENING(widen_i4, int32_t, item)
WIDENING(widen_i8, int64_t, item)
WIDENING(widen_f2, uint16_t, half_float(item))
WIDENING(widen_f4, float, item)
WIDENING(widen_f8, double, item)

static const struct npy_type {
    const char *code;
    size_t size;
    widening *widen;
} item_types[] = {{"b1", 1, widen_b1}, {"u1", 1, widen_u1}, {"u2", 2, widen_u2},
                  {"u4", 4, widen_u4}, {"u8", 8, widen_u8}, {"i1", 1, widen_i1},
                  {"i2", 2, widen_i2}, {"i4", 4, widen_i4}, {"i8", 8, widen_i8},
                  {"f2", 2, widen_f2}, {"f4", 4, widen_f4}, {"f8", 8, widen_f8}};

/* What `pattern`'s group matches after the key, or NULL. The caller frees it. */
static char *value_of(const char *header, const char *key, const char *pattern) {
    g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

void npy_set_type(npy_array *array, const char *code) {
    for (size_t i = 0; *code && i < G_N_ELEMENTS(item_types); i++) {
        if (strcmp(code + 1, item_types[i].code) == 0) {
            array->type = &item_types[i];
            array->swapped = code[0] == (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '>' : '<');
        }
    }
    array->has_objects = strcmp(code, "|O") == 0;
}

gb_status npy_check_type(const npy_array *array, gb_error *error) {
    if (array->type) {
        return GB_OK;
    }
    gb_fail(error, GB_BAD_INPUT, "%s",
            array->has_objects
                ? "the array holds Python objects, which are never unpickled; NumPy makes such an "
                  "array when its rows differ in length"
                : "the array must hold booleans, integers or floats");
    return GB_BAD_INPUT;
}

static gb_status read_shape(const char *header, npy_array *array, gb_error *error) {
    g_autofree char *shape = value_of(header, "shape", "\\(([\\d,L ]*)\\)");
    g_autofree char *order = value_of(header, "fortran_order", "(True|False)");
    if (!shape || !order) {
        return gb_fail(error, GB_BAD_INPUT, "the .npy header is damaged; save the array again");
    }
    for (char *at = shape; *(at += strspn(at, ",L "));) {
        if (array->rank == NPY_MOST_AXES) {
            return gb_fail(error, GB_BAD_INPUT, "the array has more than %d axes", NPY_MOST_AXES);
        }
        array->sides[array->rank++] = g_ascii_strtoull(at, &at, 10);
    }
    array->by_columns = strcmp(order, "True") == 0;
    return GB_OK;
}

char *npy_shape_text(const npy_array *array) {
    GString *text = g_string_new("(");
    for (size_t i = 0; i < array->rank; i++) {
        g_string_append_printf(text, "%s%" PRIu64, i ? ", " : "", array->sides[i]);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

size_t npy_item_size(const npy_array *array) {
    return array->type->size;
}

uint64_t npy_byte_count(const npy_array *array) {
    uint64_t count = array->type->size;
    for (size_t i = 0; i < array->rank; i++) {
        count *= array->sides[i];
    }
    return count;
}

bool npy_has_half_floats(const npy_array *array) {
    return array->type->widen == widen_f2;
}

bool npy_has_signature(const char *bytes, size_t size) {
    return size >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0;
}

gb_status npy_read_header(const char *bytes, size_t size, npy_array *array, gb_error *error) {
    *array = (npy_array){0};
    size_t start = LENGTH_AT + (size > VERSION_AT && bytes[VERSION_AT] == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t at = start; size >= start && at-- > LENGTH_AT;) {
        length = length << 8U | (uint8_t)bytes[at];
    }
    if (!npy_has_signature(bytes, size) || size < start + length || length > LONGEST_HEADER) {
        gb_fail(error, GB_BAD_INPUT, "it does not begin with a whole .npy header");
        return GB_BAD_INPUT;
    }
    g_autofree char *header = g_strndup(bytes + start, length);
    array->items = bytes + start + length;
    array->size = size - start - length;
    g_autofree char *code = value_of(header, "descr", "['\"]([<>|=]\\w+)['\"]");
    npy_set_type(array, code ? code : "");
    return read_shape(header, array, error);
}

/* Beyond two, axes of size 1 are passed over, as in a batch of one grid. */
gb_status npy_open(const char *bytes, size_t size, npy_array *array, gb_error *error) {
    TRY(npy_read_header(bytes, size, array, error));
    TRY(npy_check_type(array, error));
    uint64_t *sides[] = {&array->width, &array->height};
    size_t kept = 0;
    for (size_t i = array->rank; i-- > 0;) {
        if ((array->sides[i] != 1 || kept + i < 2) && kept++ < 2) {
            *sides[kept - 1] = array->sides[i];
        }
    }
    if (kept != 2) {
        g_autofree char *shape = npy_shape_text(array);
        return gb_fail(error, GB_BAD_INPUT,
                       "the array has the shape %s, but a matrix has rows and columns", shape);
    }
    return GB_OK;
}

gb_status npy_check_whole(const npy_array *array, gb_error *error) {
    if (array->size < array->width * array->height * array->type->size) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the array is truncated: the file ends before its %d x %d numbers do",
                       (int)array->width, (int)array->height);
    }
    return GB_OK;
}

void npy_read_line(const npy_array *array, size_t line, double *numbers, size_t step) {
    size_t size = array->type->size;
    size_t count = npy_line_length(array);
    const char *items = array->items + line * count * size;
    g_autofree char *turned = array->swapped ? g_malloc_n(count, size) : NULL;
    for (size_t i = 0; turned && i < count * size; i++) {
        turned[i] = items[i ^ (size - 1)];
    }
    array->type->widen(turned ? turned : items, count, numbers, step);
}
