#include "problems/lines.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LONGEST_LINE = 2 * GB_MAX_SIDE };

gb_status lines_open(line_reader *lines, const char *path, gb_error *error) {
    *lines = (line_reader){.where = {.file = path}, .copy = g_malloc(LONGEST_LINE + 1)};
    TRY(text_map(path, &lines->file, &lines->hash, error));
    return lines_next(lines, error);
}

void lines_close(line_reader *lines) {
    g_clear_pointer(&lines->file, g_bytes_unref);
    g_clear_pointer(&lines->copy, g_free);
}

input_file lines_input(const line_reader *lines, const char *kind) {
    return (input_file){lines->where.file, kind, lines->hash};
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/* The next line, blank or not. */
static gb_status take_line(line_reader *lines, gb_error *error) {
    size_t size = 0;
    const char *rest = (const char *)g_bytes_get_data(lines->file, &size) + lines->offset;
    size -= lines->offset;
    lines->where.line += lines->where.line < INT32_MAX;
    lines->where.column = 1;
    lines->text = NULL;
    if (size == 0) {
        return GB_OK;
    }
    size_t length = 0;
    while (length < size && rest[length] != '\n' && rest[length] != '\r' && rest[length]) {
        length++;
    }
    if (length > LONGEST_LINE) {
        return fail_at(error, lines->where, "the line has more than %d bytes", LONGEST_LINE);
    }
    if (length < size && !rest[length]) {
        lines->where.column += (int)length;
        return fail_at(error, lines->where, "a NUL byte; the file must be text, saved as UTF-8");
    }
    bool has_crlf = length + 1 < size && rest[length] == '\r' && rest[length + 1] == '\n';
    lines->offset += MIN(length + 1 + has_crlf, size);
    lines->text = memcpy(lines->copy, rest, length);
    lines->length = length;
    return GB_OK;
}

gb_status lines_next(line_reader *lines, gb_error *error) {
    do {
        TRY(take_line(lines, error));
        if (!lines->text) {
            return GB_OK;
        }
        while (lines->length > 0 && is_blank(lines->text[lines->length - 1])) {
            lines->length--;
        }
    } while (lines->length == 0);
    lines->text[lines->length] = '\0';
    while (is_blank(*lines->text)) {
        lines->text++;
        lines->length--;
        lines->where.column++;
    }
    return GB_OK;
}

size_t lines_split(const line_reader *lines, word *words, size_t room) {
    size_t count = 0;
    for (const char *at = lines->text; at && *at; count++) {
        size_t length = strcspn(at, " \t");
        if (count < room) {
            words[count] = (word){at, (int)length, lines->where};
            words[count].where.column += (int)(at - lines->text);
        }
        at += length + strspn(at + length, " \t");
    }
    return count;
}

word word_span(word first, word last) {
    first.length = (int)(last.text - first.text) + last.length;
    return first;
}

bool word_is(word given, const char *text) {
    return (size_t)given.length == strlen(text) &&
           g_ascii_strncasecmp(given.text, text, (size_t)given.length) == 0;
}

gb_status fail_word(word given, const char *expected, gb_error *error) {
    g_autofree char *shown = g_utf8_make_valid(given.text, MIN(given.length, 40));
    for (char *at = shown; *at; at++) {
        *at = (char)(g_ascii_iscntrl(*at) ? ' ' : *at);
    }
    fail_at(error, given.where, "expected %s, not '%s%s'", expected, shown,
            given.length > 40 ? "..." : "");
    return GB_BAD_INPUT;
}

gb_status fail_line(const line_reader *lines, const char *expected, gb_error *error) {
    if (!lines->text) {
        fail_at(error, lines->where, "expected %s, but the file ends", expected);
        return GB_BAD_INPUT;
    }
    return fail_word((word){lines->text, (int)lines->length, lines->where}, expected, error);
}

gb_status word_integer(word given, const char *what, int64_t minimum, int64_t maximum,
                       int32_t *value, gb_error *error) {
    char *end = NULL;
    int64_t number = g_ascii_strtoll(given.text, &end, 10);
    if (end != given.text + given.length || number < minimum || number > maximum) {
        g_autofree char *expected =
            maximum == INT32_MAX
                ? g_strdup_printf("%s as a whole number", what)
                : g_strdup_printf("%s from %" PRId64 " to %" PRId64, what, minimum, maximum);
        return fail_word(given, expected, error);
    }
    *value = (int32_t)number;
    return GB_OK;
}

gb_status word_number(word given, const char *what, double *value, gb_error *error) {
    char *end = NULL;
    *value = g_ascii_strtod(given.text, &end);
    if (end != given.text + given.length || !isfinite(*value) ||
        strspn(given.text, G_CSET_DIGITS "+-.eE") != (size_t)given.length) {
        g_autofree char *expected =
            g_strdup_printf("%s as a number%s", what, *end == ',' ? " with a decimal point" : "");
        return fail_word(given, expected, error);
    }
    return GB_OK;
}
