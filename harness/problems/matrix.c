#include "problems/matrix.h"

#include "base/text.h"
#include "problems/letters.h"

#include <string.h>

gb_status matrix_add_row(matrix *read, const double *numbers, size_t count, location where,
                         gb_error *error) {
    if (read->height > 0 && count != (size_t)read->width) {
        return fail_at(error, where, "the row has %zu numbers, but the first has %d", count,
                       read->width);
    }
    TRY(map_check_size(count, (size_t)read->height + 1, where, error));
    read->width = (int32_t)count;
    read->height++;
    return read->take(read->user, numbers, count, error);
}

static gb_status read_array(const npy_array *array, matrix *read, gb_error *error) {
    TRY(map_check_size(array->width, array->height, (location){0}, error));
    TRY(npy_check_whole(array, error));
    read->width = (int32_t)array->width;
    read->height = (int32_t)array->height;
    read->by_columns = array->by_columns;
    read->has_half_floats = npy_has_half_floats(array);
    g_autofree double *numbers = g_new(double, npy_line_length(array));
    for (size_t line = 0; line < npy_line_count(array); line++) {
        npy_read_line(array, line, numbers, 1);
        TRY(read->take(read->user, numbers, npy_line_length(array), error));
    }
    return GB_OK;
}

static bool begins_object(GBytes *text) {
    size_t size = 0;
    const char *at = g_bytes_get_data(text, &size);
    for (; size > 0 && g_ascii_isspace(*at); size--) {
        at++;
    }
    return size > 0 && *at == '{';
}

gb_status matrix_read(const matrix_source *source, matrix *read, input_file *input,
                      gb_error *error) {
    npy_array array;
    if (source->planes) {
        g_autofree char *items = NULL;
        *input = source->planes->input;
        TRY(stack_read_plane(source->planes, source->index, &array, &items, error));
        return read_array(&array, read, error);
    }
    g_autoptr(GBytes) bytes = NULL;
    *input = (input_file){source->path, "matrix", 0};
    TRY(text_map(source->path, &bytes, &input->hash, error));
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (!npy_has_signature(data, size)) {
        return (begins_object(bytes) ? matrix_read_tiled : matrix_read_text)(source, bytes, read,
                                                                             error);
    }
    if (npy_open(data, size, &array, error) != GB_OK || read_array(&array, read, error) != GB_OK) {
        return locate(error, (location){.file = source->path});
    }
    return GB_OK;
}

gb_status matrix_make_room(void **block, size_t *room, size_t size, gb_error *error) {
    if (size <= *room) {
        return GB_OK;
    }
    size_t larger = MAX(size, *room + *room / 4);
    void *grown = g_try_realloc(*block, larger);
    if (!grown) {
        gb_fail(error, GB_NO_MEMORY, "not enough memory for the matrix");
        return GB_NO_MEMORY;
    }
    *block = grown;
    *room = larger;
    return GB_OK;
}

typedef struct kept_numbers {
    double **numbers;
    size_t count, room;
} kept_numbers;

static gb_status keep_numbers(void *user, const double *numbers, size_t count, gb_error *error) {
    kept_numbers *kept = user;
    size_t size = (kept->count + count) * sizeof *numbers;
    TRY(matrix_make_room((void **)kept->numbers, &kept->room, size, error));
    memcpy(*kept->numbers + kept->count, numbers, count * sizeof *numbers);
    kept->count += count;
    return GB_OK;
}

gb_status matrix_read_all(const matrix_source *source, matrix *read, double **numbers,
                          input_file *input, gb_error *error) {
    kept_numbers kept = {.numbers = numbers};
    read->take = keep_numbers;
    read->user = &kept;
    gb_status status = matrix_read(source, read, input, error);
    read->user = NULL;
    TRY(status);
    return matrix_order_by_rows(read, (void **)numbers, sizeof **numbers, error);
}

gb_status matrix_order_by_rows(const matrix *read, void **items, size_t item_size,
                               gb_error *error) {
    enum { BAND = 64 }; /* columns at a time, which the cache holds */
    if (!read->by_columns) {
        return GB_OK;
    }
    size_t width = (size_t)read->width;
    size_t height = (size_t)read->height;
    const char *columns = *items;
    char *rows = g_try_malloc_n(width * height, item_size);
    if (!rows) {
        return fail_map_memory(read->width, read->height, error);
    }
    for (size_t left = 0; left < width; left += BAND) {
        for (size_t y = 0; y < height; y++) {
            for (size_t x = left; x < MIN(left + BAND, width); x++) {
                if (item_size == 1) {
                    rows[y * width + x] = columns[x * height + y];
                } else {
                    memcpy(rows + (y * width + x) * item_size,
                           columns + (x * height + y) * item_size, item_size);
                }
            }
        }
    }
    g_free(*items);
    *items = rows;
    return GB_OK;
}
