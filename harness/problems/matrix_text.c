/* Matrices as text: CSV with its headers and labels, rows of digits, and a JSON array of rows. */
#include "problems/letters.h"
#include "problems/matrix.h"
#include "problems/sheet.h"

#include <math.h>
#include <string.h>

typedef struct matrix_reader {
    const matrix_source *source;
    sheet cells;
    matrix *read;
    double *row; /* room for GB_MAX_SIDE + 1 */
    size_t count;
    gb_error *error;
} matrix_reader;

static gb_status add_number(matrix_reader *self, word cell) {
    if (self->count > GB_MAX_SIDE) {
        return map_check_size(self->count, 1, cell.where, self->error);
    }
    double *number = &self->row[self->count++];
    *number = NAN;
    if (cell.length == 0 || sheet_number(&self->cells, cell, number)) {
        return GB_OK;
    }
    bool may_group =
        memchr(cell.text, self->cells.has_decimal_commas ? '.' : ',', (size_t)cell.length);
    return fail_word(cell,
                     may_group ? "a number that cannot be taken for grouped thousands" : "a number",
                     self->error);
}

static gb_status end_row(matrix_reader *self, location where) {
    size_t count = self->count;
    self->count = 0;
    return matrix_add_row(self->read, self->row, count, where, self->error);
}

static double number_in(const sheet *cells, size_t column) {
    double number = NAN;
    return column < cells->count && sheet_number(cells, cells->cells[column], &number) ? number
                                                                                       : NAN;
}

static size_t count_numbers(const sheet *cells) {
    size_t count = 0;
    for (size_t i = 0; i < cells->count; i++) {
        count += sheet_number(cells, cells->cells[i], &(double){0});
    }
    return count;
}

/* Whether the row's cells from `first` on are 0, 1, 2... or 1, 2, 3... */
static bool counts_up(const sheet *cells, size_t first) {
    double start = number_in(cells, first);
    bool counts = start == 0 || start == 1;
    for (size_t i = first; counts && i < sheet_filled(cells); i++) {
        counts = number_in(cells, i) == start + (double)(i - first);
    }
    return counts;
}

/* What the rows from a place on have in common. */
typedef struct row_survey {
    size_t rows;
    size_t widest, fewest; /* cells up to the last filled one; cells */
    bool first_counts_up, first_has_words;
    bool has_gap;    /* an empty cell before a filled one */
    bool has_sought; /* the number that was asked for */
} row_survey;

static row_survey survey_rows(sheet *cells, sheet_place from, double sought) {
    row_survey found = {.fewest = SIZE_MAX, .first_counts_up = true, .first_has_words = true};
    double start = NAN;
    for (cells->place = from; sheet_next_row(cells);) {
        size_t filled = sheet_filled(cells);
        if (filled == 0) {
            continue;
        }
        double first = number_in(cells, 0);
        start = found.rows == 0 ? first : start;
        found.first_counts_up &= (start == 0 || start == 1) && first == start + (double)found.rows;
        found.first_has_words &=
            cells->cells[0].length > 0 && !sheet_number(cells, cells->cells[0], &first);
        found.rows++;
        found.widest = MAX(found.widest, filled);
        found.fewest = MIN(found.fewest, cells->count);
        for (size_t i = 0; i < filled; i++) {
            found.has_gap |= cells->cells[i].length == 0;
            found.has_sought |= !isnan(sought) && number_in(cells, i) == sought;
        }
    }
    return found;
}

static gb_status fail_ambiguous(const matrix_reader *self, location where, const char *question,
                                const char *key) {
    return fail_at(self->error, where,
                   "%s, or cells of the map? Give the map as {file: FILE, %s: true} to leave it "
                   "out, or with `%s: false` to keep it",
                   question, key, key);
}

/* Where the cells begin. */
typedef struct layout {
    sheet_place first_row;
    size_t header_cells; /* 0 without a header */
    bool names_labels;   /* its first cell does, or is empty, as pandas and R write it */
    bool has_labels;
} layout;

static void take_header(const sheet *cells, layout *found) {
    static const char *const names[] = {"", "row", "index", "y", "id", "unnamed: 0", "y\\x", NULL};
    g_autofree char *first = g_ascii_strdown(cells->cells[0].text, -1);
    *found = (layout){cells->place, sheet_filled(cells), g_strv_contains(names, first), false};
}

/* For a first row of numbers: pandas numbers its columns. */
static gb_status judge_numbered(matrix_reader *self, layout *found) {
    enum { LEAST_DOUBTFUL = 3, LEAST_UNLIKELY = 6 };
    sheet *cells = &self->cells;
    const yaml_node *said = yaml_get(self->source->keys, "header");
    size_t filled = sheet_filled(cells);
    location where = cells->cells[0].where;
    bool has_corner = cells->cells[0].length == 0;
    bool is_header = false;
    TRY(yaml_flag(said, "header", &is_header, self->error));
    layout as_header;
    take_header(cells, &as_header);
    if (!said && counts_up(cells, has_corner) && (has_corner || filled >= LEAST_DOUBTFUL)) {
        double last = number_in(cells, filled - 1);
        bool goes_on = sheet_next_row(cells) && number_in(cells, 0) == last + 1;
        bool is_labelled = has_corner && cells->count > 0 && cells->cells[0].length > 0;
        row_survey below = survey_rows(cells, as_header.first_row, last);
        is_header = is_labelled &&
                    (below.first_counts_up || below.first_has_words || filled > LEAST_DOUBTFUL);
        if (!has_corner && below.rows > 0 && !goes_on &&
            (!below.has_sought || filled >= LEAST_UNLIKELY)) {
            return fail_ambiguous(self, where, "the first row counts up; is it a header", "header");
        }
    }
    *found = is_header ? as_header : *found;
    return GB_OK;
}

/* Rows above the first that has a number are titles, unless the last is as wide as a header. Empty
 * rows are cells, except below a title. */
static gb_status find_first_row(matrix_reader *self, layout *found) {
    sheet *cells = &self->cells;
    *found = (layout){.first_row = cells->place};
    bool has_title = false;
    for (sheet_place row = cells->place; sheet_next_row_anew(cells); row = cells->place) {
        if (count_numbers(cells) > 0) {
            size_t needed = MAX(sheet_filled(cells) - 1, found->names_labels ? 1 : 2);
            if (found->header_cells >= needed) {
                return GB_OK;
            }
            *found = (layout){.first_row = has_title ? row : found->first_row};
            return judge_numbered(self, found);
        }
        if (sheet_filled(cells) > 0) {
            take_header(cells, found);
            has_title = true;
        }
    }
    return fail_at(self->error, (location){.file = self->source->path},
                   "the file has no row of numbers");
}

static gb_status find_labels(matrix_reader *self, layout *found) {
    const yaml_node *said = yaml_get(self->source->keys, "labels");
    if (said || found->header_cells == 0) {
        return yaml_flag(said, "labels", &found->has_labels, self->error);
    }
    row_survey rows = survey_rows(&self->cells, found->first_row, NAN);
    found->has_labels = found->names_labels || rows.first_has_words ||
                        (rows.first_counts_up && rows.widest == found->header_cells + 1);
    if (!found->has_labels && rows.first_counts_up && rows.rows > 2) {
        return fail_ambiguous(self, found->first_row.where,
                              "the first column counts up; is it the rows' labels", "labels");
    }
    return GB_OK;
}

/* A row may be written 0110. */
static bool is_digit_run(const sheet *cells) {
    const word *only = cells->cells;
    return cells->count == 1 && only->length > 1 &&
           strspn(only->text, G_CSET_DIGITS) == (size_t)only->length;
}

static gb_status read_digit_runs(matrix_reader *self) {
    do {
        for (size_t i = 0; i < self->cells.count; i++) {
            word run = self->cells.cells[i];
            for (word digit = {run.text, 1, run.where}; digit.text < run.text + run.length;
                 digit.text++, digit.where.column++) {
                TRY(add_number(self, digit));
            }
        }
        TRY(self->count > 0 ? end_row(self, self->cells.cells->where) : GB_OK);
    } while (sheet_next_row(&self->cells));
    return GB_OK;
}

static gb_status add_empty_rows(matrix_reader *self, size_t count, size_t width, location where) {
    for (size_t i = 0; i < count * width; i++) {
        TRY(add_number(self, (word){"", 0, where}));
        TRY(self->count == width ? end_row(self, where) : GB_OK);
    }
    return GB_OK;
}

/* `end` is the column after the map's last. */
static gb_status read_cells(matrix_reader *self, size_t first, size_t end) {
    sheet *cells = &self->cells;
    size_t empty_rows = 0;
    while (sheet_next_row(cells)) {
        size_t filled = sheet_filled(cells);
        if (filled == 0) {
            empty_rows++;
            continue;
        }
        TRY(add_empty_rows(self, empty_rows, end - first, cells->cells->where));
        empty_rows = 0;
        for (size_t i = first; i < MAX(filled, MIN(cells->count, end)); i++) {
            TRY(add_number(self, cells->cells[i]));
        }
        TRY(end_row(self, cells->cells->where));
    }
    size_t height = (size_t)self->read->height;
    size_t missing = MAX(self->source->least_height, height) - height;
    return add_empty_rows(self, MIN(empty_rows, missing), end - first, cells->place.where);
}

static gb_status read_rows(matrix_reader *self) {
    sheet *cells = &self->cells;
    layout form;
    TRY(find_first_row(self, &form));
    TRY(find_labels(self, &form));
    cells->place = form.first_row;
    while (sheet_next_row(cells) && sheet_filled(cells) == 0) {
    }
    if (is_digit_run(cells)) {
        return read_digit_runs(self);
    }
    size_t end = cells->count;
    if (sheet_filled(cells) < end) {
        row_survey rows = survey_rows(cells, form.first_row, NAN);
        size_t least = rows.has_gap ? SIZE_MAX : self->source->least_width + form.has_labels;
        end = MAX(rows.widest, MIN(rows.fewest, least));
    }
    if (end <= form.has_labels) {
        return fail_at(self->error, form.first_row.where, "the file has no row of numbers");
    }
    cells->place = form.first_row;
    return read_cells(self, form.has_labels, end);
}

static bool take_mark(sheet *text, char mark) {
    sheet_skip_space(text);
    bool found = text->place.at < text->end && *text->place.at == mark;
    text->place.at += found;
    return found;
}

static word take_token(sheet *text) {
    word token = {.text = text->place.at, .where = sheet_location(text)};
    while (text->place.at < text->end && !strchr(",[] \t\r\n", *text->place.at) &&
           token.length < INT32_MAX) {
        text->place.at++;
        token.length++;
    }
    return token;
}

static gb_status fail_json(matrix_reader *self, const char *expected) {
    sheet *text = &self->cells;
    if (text->place.at == text->end) {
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
    return text->place.at == text->end ? GB_OK : fail_json(self, "the end of the file");
}

bool matrix_has_signature(GBytes *text) {
    g_auto(sheet) cells = {0};
    sheet_open(text, NULL, &cells);
    while (sheet_next_row_anew(&cells) && sheet_filled(&cells) == 0) {
    }
    return cells.count > 0 &&
           (cells.cells->text[0] == '[' || 2 * count_numbers(&cells) > sheet_filled(&cells) ||
            sheet_number(&cells, *cells.cells, &(double){0}));
}

gb_status matrix_read_text(const matrix_source *source, GBytes *text, matrix *read,
                           gb_error *error) {
    g_autofree double *row = g_new(double, GB_MAX_SIDE + 1);
    matrix_reader self = {.source = source, .read = read, .row = row, .error = error};
    sheet_open(text, source->path, &self.cells);
    sheet_place start = self.cells.place;
    read->is_text = !take_mark(&self.cells, '[');
    self.cells.place = read->is_text ? start : self.cells.place;
    gb_status status = read->is_text ? read_rows(&self) : read_json(&self);
    sheet_close(&self.cells);
    return status;
}
