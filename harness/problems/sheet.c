#include "problems/sheet.h"

#include <string.h>

static bool starts_with(const char *at, const char *end, const char *text) {
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

gb_status sheet_open(GBytes **bytes, const char *path, sheet *opened, gb_error *error) {
    size_t size = 0;
    const char *text = g_bytes_get_data(*bytes, &size);
    text = size > 0 ? text : "";
    if (starts_with(text, text + size, "\xff\xfe") || starts_with(text, text + size, "\xfe\xff")) {
        char *converted = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        if (!converted) {
            fail_at(error, (location){.file = path}, "its UTF-16 is damaged; save it as UTF-8");
            return GB_BAD_INPUT;
        }
        g_bytes_unref(*bytes);
        *bytes = g_bytes_new_take(converted, size);
        text = converted;
    }
    const char *start = text + (starts_with(text, text + size, "\xef\xbb\xbf") ? 3 : 0);
    *opened = (sheet){start, text + size, start, .where = {path, 1, 0}, .separator = ','};
    return GB_OK;
}

static bool ends_line(const sheet *self, const char *at) {
    return at == self->end || *at == '\n' || *at == '\r';
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/* From the end of one line to the start of the next. */
static void pass_line_end(sheet *self) {
    self->at += starts_with(self->at, self->end, "\r\n") ? 2 : 1;
    self->line_start = self->at;
    self->where.line += self->where.line < INT32_MAX;
}

void sheet_skip_space(sheet *self) {
    while (self->at < self->end && g_ascii_isspace(*self->at)) {
        if (ends_line(self, self->at)) {
            pass_line_end(self);
        } else {
            self->at++;
        }
    }
}

location sheet_location(const sheet *self) {
    location where = self->where;
    where.column = (int)MIN(self->at - self->line_start + 1, INT32_MAX);
    return where;
}

/* Not a spreadsheet's #N/A, nor a cell that is only a #. */
static bool begins_comment(const sheet *self, const char *at) {
    return *at == '#' && (ends_line(self, at + 1) || at[1] == ' ' || g_ascii_islower(at[1]));
}

bool sheet_next_row(sheet *self) {
    for (word unused; sheet_next_cell(self, &unused);) {
    }
    while (self->at < self->end) {
        const char *first = self->at;
        while (first < self->end && *first && strchr(" \t,;|\"\x1a", *first)) {
            first++;
        }
        if (!ends_line(self, first) && !begins_comment(self, first)) {
            return self->in_row = true;
        }
        for (self->at = first; !ends_line(self, self->at);) {
            self->at++;
        }
        if (self->at < self->end) {
            pass_line_end(self);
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

void sheet_find_separator(sheet *self) {
    bool seen[256] = {false};
    bool quoted = false;
    const char *end = self->at;
    while (!ends_line(self, end)) {
        end++;
    }
    while (end > self->at && is_blank(end[-1])) {
        end--;
    }
    for (const char *at = self->at; at < end; at++) {
        quoted ^= *at == '"';
        /* A tab beside another separator, or before the first cell, is only padding. */
        bool pads = *at == '\t' && (at == self->at || strchr(",;|", at[-1]));
        seen[(uint8_t)*at] |= !quoted && !pads;
    }
    const char *chosen = ";\t|, ";
    while (chosen[1] && !seen[(uint8_t)*chosen]) {
        chosen++;
    }
    self->separator = *chosen;
    self->has_decimal_commas = *chosen == ';' && has_comma_in_number(self->at, self->end);
}

static bool separates(const sheet *self, char letter) {
    return letter == self->separator || (self->separator == ' ' && letter == '\t');
}

static void skip_padding(sheet *self) {
    while (self->at < self->end && is_blank(*self->at) &&
           (self->separator == ' ' || *self->at != self->separator)) {
        self->at++;
    }
}

bool sheet_next_cell(sheet *self, word *cell) {
    if (!self->in_row) {
        return false;
    }
    skip_padding(self);
    *cell = (word){.text = self->at, .where = sheet_location(self)};
    bool opens = self->at < self->end && *self->at == '"';
    for (bool quoted = false; !ends_line(self, self->at) && (quoted || !separates(self, *self->at));
         self->at++) {
        quoted ^= opens && *self->at == '"';
    }
    const char *end = self->at;
    while (end > cell->text && is_blank(end[-1])) {
        end--;
    }
    if (opens && end - cell->text >= 2 && end[-1] == '"') {
        cell->text++;
        end--;
    }
    cell->length = (int)MIN(end - cell->text, INT32_MAX);
    self->in_row = !ends_line(self, self->at);
    self->at += self->in_row;
    return true;
}

size_t sheet_take_plain_numbers(sheet *self, double *numbers, size_t room) {
    /* With this few digits, a whole number and a power of ten are exact, and so is their ratio. */
    enum { MOST_DIGITS = 15 };
    const char *at = self->at;
    size_t count = 0;
    while (self->in_row && count < room && self->end - at > MOST_DIGITS + 3) {
        const char *start = at + (*at == ' ');
        const char *next = start;
        int64_t digits = 0;
        int64_t scale = 1;
        for (; (unsigned)(*next - '0') < 10 && next - start < MOST_DIGITS; next++) {
            digits = digits * 10 + (*next - '0');
        }
        if (*next == '.' && next > start && !self->has_decimal_commas) {
            for (next++; (unsigned)(*next - '0') < 10 && next - start < MOST_DIGITS; next++) {
                digits = digits * 10 + (*next - '0');
                scale *= 10;
            }
        }
        if (next == start || *next != self->separator) {
            break;
        }
        numbers[count++] = scale == 1 ? (double)digits : (double)digits / (double)scale;
        at = next + 1;
    }
    self->at = at;
    return count;
}

bool sheet_number(const sheet *self, word cell, double *number) {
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
