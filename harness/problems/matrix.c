#include "problems/matrix.h"

#include "base/files.h"
#include "base/npy.h"
#include "problems/letters.h"
#include "problems/sheet.h"

#include <math.h>
#include <string.h>

typedef struct matrix_reader {
    sheet cells;
    matrix *read;
    double *row; /* room for GB_MAX_SIDE + 1 */
    size_t count;
    GPtrArray *warnings;
    gb_error *error;
} matrix_reader;

static gb_status add_number(matrix_reader *self, word cell) {
    if (self->count > GB_MAX_SIDE) {
        return map_check_size(self->count, 1, cell.where, self->error);
    }
    if (sheet_number(&self->cells, cell, &self->row[self->count++])) {
        return GB_OK;
    }
    bool may_group =
        memchr(cell.text, self->cells.has_decimal_commas ? '.' : ',', (size_t)cell.length);
    return fail_word(cell,
                     may_group ? "a number that cannot be taken for grouped thousands" : "a number",
                     self->error);
}

static gb_status end_row(matrix_reader *self, location where) {
    matrix *read = self->read;
    if (read->height > 0 && self->count != (size_t)read->width) {
        return fail_at(self->error, where, "the row has %zu numbers, but the first has %d",
                       self->count, read->width);
    }
    TRY(map_check_size(self->count, (size_t)read->height + 1, where, self->error));
    read->width = (int32_t)self->count;
    read->height++;
    self->count = 0;
    return read->take(read->user, self->row, (size_t)read->width, self->error);
}

/* What a row holds, without a verdict on it. */
typedef struct row_survey {
    size_t leading_gaps, numbers, others;
    bool counts_up; /* its cells are 0, 1, 2... or 1, 2, 3... */
    word first;     /* that is not empty */
} row_survey;

static row_survey survey_row(sheet cells) {
    row_survey found = {.counts_up = true};
    double last = NAN;
    for (word cell; sheet_next_cell(&cells, &cell);) {
        bool is_first = found.numbers + found.others == 0;
        double number = NAN;
        if (cell.length == 0) {
            found.leading_gaps += is_first;
            continue;
        }
        found.first = is_first ? cell : found.first;
        ++*(sheet_number(&cells, cell, &number) ? &found.numbers : &found.others);
        found.counts_up &= is_first ? number == 0 || number == 1 : number == last + 1;
        last = number;
    }
    return found;
}

typedef struct layout {
    size_t skipped;     /* cells before the numbers, in each row */
    bool has_labels;    /* the last of those names the row */
    bool is_digit_runs; /* a row is written 0110 */
} layout;

/* Passes titles and a header, and stands on the first row of numbers. A header whose first cell is
 * empty stands over a column of labels, as pandas and R write it. */
static gb_status find_layout(matrix_reader *self, layout *found) {
    sheet *cells = &self->cells;
    bool has_header = false;
    while (sheet_next_row(cells)) {
        sheet_find_separator(cells);
        row_survey row = survey_row(*cells);
        sheet below = *cells;
        bool over_labels = row.leading_gaps > 0 && (row.numbers == 0 || row.counts_up) &&
                           sheet_next_row(&below) &&
                           survey_row(below).leading_gaps == row.leading_gaps - 1;
        if (!found->has_labels && (row.numbers == 0 || over_labels)) {
            has_header = true;
            found->has_labels = over_labels;
            continue;
        }
        found->skipped = row.leading_gaps + found->has_labels;
        found->is_digit_runs = row.numbers == 1 && row.others == 0 && row.first.length > 1;
        for (int i = 0; i < row.first.length; i++) {
            found->is_digit_runs &= g_ascii_isdigit(row.first.text[i]);
        }
        if (!has_header && row.counts_up && row.numbers > 3) {
            g_ptr_array_add(self->warnings,
                            g_strdup_printf("%s: its first row counts up like a header, and was "
                                            "read as cells; if it is one, save with header=False",
                                            cells->where.file));
        }
        return GB_OK;
    }
    return fail_at(self->error, (location){.file = cells->where.file},
                   "the file has no row of numbers");
}

static gb_status read_digit_run(matrix_reader *self, word run) {
    for (word digit = {run.text, 1, run.where}; digit.text < run.text + run.length; digit.text++) {
        TRY(add_number(self, digit));
        digit.where.column++;
    }
    return GB_OK;
}

static gb_status read_row(matrix_reader *self, const layout *form) {
    sheet *cells = &self->cells;
    location start = sheet_location(cells);
    word cell;
    for (size_t i = 1; i <= form->skipped && sheet_next_cell(cells, &cell); i++) {
        if (cell.length > 0 && !(form->has_labels && i == form->skipped)) {
            return fail_word(cell, "an empty cell, as in the first row", self->error);
        }
    }
    location gap = {0};
    while (true) {
        size_t room = form->is_digit_runs || gap.file ? 0 : GB_MAX_SIDE + 1 - self->count;
        self->count += sheet_take_plain_numbers(cells, self->row + self->count, room);
        if (!sheet_next_cell(cells, &cell)) {
            return end_row(self, start);
        }
        if (cell.length == 0) {
            gap = gap.file ? gap : cell.where;
        } else if (gap.file) {
            return fail_at(self->error, gap, "the cell is empty; give every cell a number");
        } else {
            TRY(form->is_digit_runs ? read_digit_run(self, cell) : add_number(self, cell));
        }
    }
}

static gb_status read_rows(matrix_reader *self) {
    layout form = {0};
    TRY(find_layout(self, &form));
    do {
        TRY(read_row(self, &form));
    } while (sheet_next_row(&self->cells));
    return GB_OK;
}

static bool take_mark(sheet *text, char mark) {
    sheet_skip_space(text);
    bool found = text->at < text->end && *text->at == mark;
    text->at += found;
    return found;
}

static word take_token(sheet *text) {
    word token = {.text = text->at, .where = sheet_location(text)};
    while (text->at < text->end && !strchr(",[] \t\r\n", *text->at) && token.length < INT32_MAX) {
        text->at++;
        token.length++;
    }
    return token;
}

static gb_status fail_json(matrix_reader *self, const char *expected) {
    sheet *text = &self->cells;
    if (text->at == text->end) {
        return fail_at(self->error, sheet_location(text), "expected %s, but the file ends",
                       expected);
    }
    word token = take_token(text);
    token.length = MAX(token.length, 1);
    return fail_word(token, expected, self->error);
}

/* Jansson would take 40 bytes a cell, and refuses the NaN and Infinity that Python writes. Commas
 * are optional, since NumPy prints none. */
static gb_status read_json(matrix_reader *self) {
    sheet *text = &self->cells;
    do {
        if (!take_mark(text, '[')) {
            return fail_json(self, "a row, such as [0, 1, 0]");
        }
        location start = sheet_location(text);
        while (!take_mark(text, ']')) {
            word token = take_token(text);
            TRY(token.length == 0
                    ? fail_json(self, "a number or ']'")
                    : add_number(self,
                                 word_is(token, "null") ? (word){"nan", 3, token.where} : token));
            take_mark(text, ',');
        }
        TRY(end_row(self, start));
        take_mark(text, ',');
    } while (!take_mark(text, ']'));
    sheet_skip_space(text);
    return text->at == text->end ? GB_OK : fail_json(self, "the end of the file");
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

bool matrix_has_signature(const char *bytes, size_t size) {
    if (npy_has_signature(bytes, size)) {
        return true;
    }
    g_autoptr(GBytes) start = g_bytes_new_static(bytes, size);
    sheet cells;
    if (sheet_open(&start, NULL, &cells, &(gb_error){0}) != GB_OK || !sheet_next_row(&cells)) {
        return false;
    }
    sheet_find_separator(&cells);
    row_survey row = survey_row(cells);
    double number = 0;
    return take_mark(&cells, '[') || row.numbers > row.others ||
           sheet_number(&cells, row.first, &number);
}

gb_status matrix_read(const matrix_source *source, matrix *read, input_file *input,
                      GPtrArray *warnings, gb_error *error) {
    const char *path = source->path;
    npy_array array;
    if (source->planes) {
        g_autofree char *items = NULL;
        *input = source->planes->input;
        TRY(stack_read_plane(source->planes, source->index, &array, &items, error));
        return read_array(&array, read, error);
    }
    g_autoptr(GBytes) bytes = NULL;
    TRY(file_map(path, &bytes, error));
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autoptr(GBytes) text = g_bytes_ref(bytes);
    g_autoptr(GArray) row = g_array_sized_new(FALSE, FALSE, sizeof(double), GB_MAX_SIDE + 1);
    matrix_reader self = {
        .read = read, .row = (double *)(void *)row->data, .warnings = warnings, .error = error};
    if (npy_has_signature(data, size)) {
        if (npy_open(data, size, &array, error) != GB_OK ||
            read_array(&array, read, error) != GB_OK) {
            return locate(error, (location){.file = path});
        }
    } else {
        TRY(sheet_open(&text, path, &self.cells, error));
        sheet json = self.cells;
        if (sheet_next_row(&json) && take_mark(&json, '[')) {
            self.cells = json;
            TRY(read_json(&self));
        } else {
            TRY(read_rows(&self));
        }
    }
    *input = (input_file){path, "matrix", hash_bytes(data, size)};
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
                          input_file *input, GPtrArray *warnings, gb_error *error) {
    kept_numbers kept = {.numbers = numbers};
    read->take = keep_numbers;
    read->user = &kept;
    gb_status status = matrix_read(source, read, input, warnings, error);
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
