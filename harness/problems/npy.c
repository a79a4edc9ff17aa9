/* NumPy's .npy: a signature, a version, the length of a header, the header as a Python dictionary,
 * and then the items. */
#include "problems/letters.h"
#include "problems/matrix.h"

#include <math.h>
#include <string.h>

enum { VERSION_AT = 6, LENGTH_AT = 8, LONGEST_HEADER = 1 << 16 };

typedef void widening(const char *items, size_t count, double *numbers);

#define WIDENING(name, type, value)                                      \
    static void name(const char *items, size_t count, double *numbers) { \
        for (size_t i = 0; i < count; i++) {                             \
            type item;                                                   \
            memcpy(&item, items + i * sizeof item, sizeof item);         \
            numbers[i] = (double)(value);                                \
        }                                                                \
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

static const struct item_type {
    const char *code;
    size_t size;
    widening *widen;
} item_types[] = {{"b1", 1, widen_b1}, {"u1", 1, widen_u1}, {"u2", 2, widen_u2},
                  {"u4", 4, widen_u4}, {"u8", 8, widen_u8}, {"i1", 1, widen_i1},
                  {"i2", 2, widen_i2}, {"i4", 4, widen_i4}, {"i8", 8, widen_i8},
                  {"f2", 2, widen_f2}, {"f4", 4, widen_f4}, {"f8", 8, widen_f8}};

typedef struct array_header {
    const struct item_type *type;
    bool swapped; /* its byte order is not this machine's */
} array_header;

/* What `pattern`'s group matches after the key, or NULL. The caller frees it. */
static char *value_of(const char *header, const char *key, const char *pattern) {
    g_autofree char *whole = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, header, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static gb_status read_type(const char *header, array_header *array, location where,
                           gb_error *error) {
    g_autofree char *code = value_of(header, "descr", "['\"]([<>|=][a-z]\\d+)['\"]");
    for (size_t i = 0; code && i < G_N_ELEMENTS(item_types); i++) {
        if (strcmp(code + 1, item_types[i].code) == 0) {
            array->type = &item_types[i];
            array->swapped = code[0] == (G_BYTE_ORDER == G_LITTLE_ENDIAN ? '>' : '<');
            return GB_OK;
        }
    }
    fail_at(error, where,
            "the array must hold booleans, integers or floats; save array.astype(float)");
    return GB_BAD_INPUT;
}

/* Beyond two, dimensions of size 1 are passed over, as in a batch of one grid. */
static gb_status read_shape(const char *header, matrix *read, location where, gb_error *error) {
    g_autofree char *shape = value_of(header, "shape", "\\(([\\d,L ]*)\\)");
    g_autofree char *order = value_of(header, "fortran_order", "(True|False)");
    if (!shape || !order) {
        return fail_at(error, where, "the .npy header is damaged; save the array again");
    }
    g_autoptr(GArray) sides = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (char *at = shape; *(at += strspn(at, ",L "));) {
        uint64_t side = g_ascii_strtoull(at, &at, 10);
        g_array_append_val(sides, side);
    }
    for (guint i = sides->len; sides->len > 2 && i-- > 0;) {
        if (g_array_index(sides, uint64_t, i) == 1) {
            g_array_remove_index(sides, i);
        }
    }
    if (sides->len != 2) {
        return fail_at(error, where,
                       "the array has the shape (%.80s), but a map has rows and columns; save one "
                       "grid, such as array[0]",
                       shape);
    }
    uint64_t height = g_array_index(sides, uint64_t, 0);
    uint64_t width = g_array_index(sides, uint64_t, 1);
    TRY(map_check_size(width, height, where, error));
    read->width = (int32_t)width;
    read->height = (int32_t)height;
    read->by_columns = strcmp(order, "True") == 0;
    return GB_OK;
}

static gb_status read_items(const char *items, const array_header *array, matrix *read,
                            gb_error *error) {
    size_t size = array->type->size;
    size_t count = (size_t)(read->by_columns ? read->height : read->width);
    size_t lines = (size_t)(read->by_columns ? read->width : read->height);
    g_autofree double *numbers = g_new(double, count);
    g_autofree char *turned = g_malloc_n(count, size);
    for (size_t line = 0; line < lines; line++, items += count * size) {
        for (size_t i = 0; array->swapped && i < count * size; i++) {
            turned[i] = items[i ^ (size - 1)];
        }
        array->type->widen(array->swapped ? turned : items, count, numbers);
        TRY(read->take(read->user, numbers, count, error));
    }
    return GB_OK;
}

gb_status matrix_read_npy(const char *bytes, size_t size, location where, matrix *read,
                          gb_error *error) {
    size_t start = LENGTH_AT + (size > VERSION_AT && bytes[VERSION_AT] == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t at = start; size >= start && at-- > LENGTH_AT;) {
        length = length << 8U | (uint8_t)bytes[at];
    }
    if (size < start + length || length > LONGEST_HEADER) {
        return fail_at(error, where, "the .npy header is damaged or truncated; save it again");
    }
    g_autofree char *header = g_strndup(bytes + start, length);
    array_header array = {0};
    TRY(read_shape(header, read, where, error));
    TRY(read_type(header, &array, where, error));
    size_t needed = (size_t)read->width * (size_t)read->height * array.type->size;
    if (size - start - length < needed) {
        return fail_at(error, where,
                       "the array is truncated: the file ends before its %d x %d numbers do",
                       read->width, read->height);
    }
    return read_items(bytes + start + length, &array, read, error);
}
