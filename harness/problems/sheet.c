#include "problems/sheet.h"

#include <string.h>

void sheet_open(GBytes *text, const char *path, sheet *opened) {
    size_t size = 0;
    const char *start = g_bytes_get_data(text, &size);
    *opened = (sheet){.place = {start, start, {path, 1, 0}},
                      .end = start + size,
                      .separator = ',',
                      .words = g_array_new(FALSE, FALSE, sizeof(word)),
                      .texts = g_string_new(NULL)};
    csv_init(&opened->parser, CSV_REPALL_NL);
}

void sheet_close(sheet *self) {
    if (self->words) {
        csv_free(&self->parser);
        g_array_unref(self->words);
        g_string_free(self->texts, TRUE);
    }
}

static bool ends_line(const sheet *self, const char *at) {
    return at == self->end || *at == '\n' || *at == '\r';
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/* Passes one letter, or one end of a line. */
static void advance(sheet *self) {
    sheet_place *place = &self->place;
    char letter = *place->at++;
    if (letter == '\r' || letter == '\n') {
        place->at += letter == '\r' && place->at < self->end && *place->at == '\n';
        place->line_start = place->at;
        place->where.line += place->where.line < INT32_MAX;
    }
}

void sheet_skip_space(sheet *self) {
    while (self->place.at < self->end && g_ascii_isspace(*self->place.at)) {
        advance(self);
    }
}

location sheet_location(const sheet *self) {
    location where = self->place.where;
    where.column = (int)MIN(self->place.at - self->place.line_start + 1, INT32_MAX);
    return where;
}

/* Not a spreadsheet's #N/A, nor a cell that is only a #. */
static bool begins_comment(const sheet *self, const char *at) {
    return !self->keeps_comments && *at == '#' &&
           (ends_line(self, at + 1) || at[1] == ' ' || g_ascii_islower(at[1]));
}

/* Passes comments and blank lines. A line of tabs is a row where tabs separate. */
static bool find_row(sheet *self) {
    while (self->place.at < self->end) {
        const char *first = self->place.at;
        while (first < self->end &&
               (*first == ' ' || *first == '\x1a' || (*first == '\t' && self->separator != '\t'))) {
            first++;
        }
        if (!ends_line(self, first) && !begins_comment(self, first)) {
            return true;
        }
        while (!ends_line(self, self->place.at)) {
            self->place.at++;
        }
        if (self->place.at < self->end) {
            advance(self);
        }
    }
    return false;
}

static bool has_comma_in_number(const char *at, const char *end) {
    for (at++; at < end - 1 && (at = memchr(at, ',', (size_t)(end - 1 - at))); at++) {
        if (g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1])) {
            return true;
        }
    }
    return false;
}

static void find_separator(sheet *self) {
    bool seen[256] = {false};
    bool quoted = false;
    const char *start = self->place.at;
    for (const char *at = start; !ends_line(self, at); at++) {
        quoted ^= *at == '"';
        /* A tab beside another separator, or at an end of the line, is only padding. */
        bool pads =
            *at == '\t' && (at == start || strchr(",;|", at[-1]) || ends_line(self, at + 1));
        seen[(uint8_t)*at] |= !quoted && !pads;
    }
    const char *chosen = ";\t|, ";
    while (chosen[1] && !seen[(uint8_t)*chosen]) {
        chosen++;
    }
    self->has_decimal_commas =
        *chosen == ';' &&
        (self->separator == ';' ? self->has_decimal_commas : has_comma_in_number(start, self->end));
    self->separator = *chosen;
}

typedef struct row_reader {
    sheet *owner;
    location cell_start;
    bool in_cell, has_ended;
} row_reader;

static void take_cell(void *text, size_t length, void *user) {
    row_reader *row = user;
    sheet *self = row->owner;
    row->in_cell = false;
    if (length > 0 || self->separator != ' ') {
        word cell = {NULL, (int)MIN(length, INT32_MAX), row->cell_start};
        g_string_append_c(g_string_append_len(self->texts, text ? text : "", cell.length), '\0');
        g_array_append_val(self->words, cell);
    }
}

static void end_row(int letter, void *user) {
    (void)letter;
    ((row_reader *)user)->has_ended = true;
}

/* libcsv tells no places, so it gets the text only up to each letter that may end a cell. */
static void parse_piece(sheet *self, row_reader *row) {
    sheet_place *place = &self->place;
    char separator = self->separator;
    char other = (char)(separator == ' ' ? '\t' : separator);
    while (!row->in_cell && place->at < self->end && is_blank(*place->at) &&
           (separator == ' ' || *place->at != separator)) {
        place->at++;
    }
    row->cell_start = row->in_cell ? row->cell_start : sheet_location(self);
    row->in_cell = true;
    const char *start = place->at;
    while (!ends_line(self, place->at) && *place->at != separator && *place->at != other) {
        place->at++;
    }
    char ending = (char)(ends_line(self, place->at) ? '\n' : separator);
    csv_parse(&self->parser, start, (size_t)(place->at - start), take_cell, end_row, row);
    csv_parse(&self->parser, &ending, 1, take_cell, end_row, row);
    if (place->at < self->end) {
        advance(self);
    } else if (!row->has_ended) {
        self->has_open_quote = true;
        csv_fini(&self->parser, take_cell, end_row, row);
        row->has_ended = true;
    }
}

bool sheet_next_row(sheet *self) {
    self->count = 0;
    if (!find_row(self)) {
        return false;
    }
    g_array_set_size(self->words, 0);
    g_string_truncate(self->texts, 0);
    csv_set_delim(&self->parser, (unsigned char)self->separator);
    for (row_reader row = {.owner = self}; !row.has_ended;) {
        parse_piece(self, &row);
    }
    word *cells = (word *)(void *)self->words->data;
    const char *text = self->texts->str;
    for (guint i = 0; i < self->words->len; text += cells[i++].length + 1) {
        cells[i].text = text;
    }
    self->cells = cells;
    self->count = self->words->len;
    return true;
}

bool sheet_next_row_anew(sheet *self) {
    if (find_row(self)) {
        find_separator(self);
    }
    return sheet_next_row(self);
}

size_t sheet_filled(const sheet *self) {
    size_t count = self->count;
    while (count > 0 && self->cells[count - 1].length == 0) {
        count--;
    }
    return count;
}

bool sheet_number(const sheet *self, word cell, double *number) {
    if (cell.length == 1 && g_ascii_isdigit(*cell.text)) {
        *number = *cell.text - '0'; /* most cells of most maps */
        return true;
    }
    if (word_is(cell, "true") || word_is(cell, "false")) {
        *number = word_is(cell, "true");
        return true;
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE * 2];
    if (cell.length == 0 || (size_t)cell.length >= sizeof text) {
        return false;
    }
    memcpy(text, cell.text, (size_t)cell.length);
    text[cell.length] = '\0';
    const char *point = strchr(text, '.');
    if (self->has_decimal_commas && point && strlen(point + 1) == 3) {
        return false;
    }
    char *comma = strchr(text, ',');
    if (comma && (self->separator == ';' || strlen(comma + 1) != 3)) {
        *comma = '.';
    }
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end == text + cell.length && !strpbrk(text, "xX");
}
