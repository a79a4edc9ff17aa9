#include "problems/lines.h"

#include "base/files.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { LONGEST_LINE = 2 * GB_MAX_SIDE, BUFFER_BYTES = 2 * LONGEST_LINE };

struct line_buffer {
    FILE *file;
    XXH3_state_t *hash;
    size_t start, end; /* of the bytes not yet handed out */
    char bytes[BUFFER_BYTES + 1];
};

static gb_status refill(line_reader *lines, gb_error *error) {
    struct line_buffer *buffer = lines->buffer;
    size_t kept = buffer->end - buffer->start;
    memmove(buffer->bytes, buffer->bytes + buffer->start, kept);
    size_t count = fread(buffer->bytes + kept, 1, BUFFER_BYTES - kept, buffer->file);
    XXH3_64bits_update(buffer->hash, buffer->bytes + kept, count);
    buffer->start = 0;
    buffer->end = kept + count;
    buffer->bytes[buffer->end] = '\0';
    return ferror(buffer->file) ? fail_errno(error, lines->where.file, "read it") : GB_OK;
}

static gb_status skip_signature(line_reader *lines, gb_error *error) {
    const char *bytes = lines->buffer->bytes;
    location start = {lines->where.file, 1, 1};
    if (g_str_has_prefix(bytes, "\xff\xfe") || g_str_has_prefix(bytes, "\xfe\xff")) {
        return fail_at(error, start, "the file is UTF-16; save it as UTF-8");
    }
    if (g_str_has_prefix(bytes, "\x1f\x8b") || g_str_has_prefix(bytes, "PK\3\4")) {
        return fail_at(error, start, "the file is compressed; unpack it first");
    }
    if (g_str_has_prefix(bytes, "\xef\xbb\xbf")) {
        lines->buffer->start = 3;
    }
    return GB_OK;
}

gb_status lines_open(line_reader *lines, const char *path, gb_error *error) {
    *lines = (line_reader){.where = {.file = path}};
    TRY(file_check_fetched(path, error));
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return fail_errno(error, path, "read it");
    }
    struct line_buffer *buffer = lines->buffer = g_new(struct line_buffer, 1);
    buffer->file = file;
    buffer->start = buffer->end = 0;
    buffer->hash = XXH3_createState();
    if (!buffer->hash) {
        return gb_fail(error, GB_NO_MEMORY, "not enough memory to read %s", path);
    }
    XXH3_64bits_reset(buffer->hash);
    TRY(refill(lines, error));
    TRY(skip_signature(lines, error));
    return lines_next(lines, error);
}

void lines_close(line_reader *lines) {
    if (lines->buffer) {
        fclose(lines->buffer->file);
        XXH3_freeState(lines->buffer->hash);
        g_clear_pointer(&lines->buffer, g_free);
    }
}

input_file lines_input(const line_reader *lines, const char *kind) {
    return (input_file){lines->where.file, kind, XXH3_64bits_digest(lines->buffer->hash)};
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/* The next line, blank or not. */
static gb_status take_line(line_reader *lines, gb_error *error) {
    struct line_buffer *buffer = lines->buffer;
    if (buffer->end - buffer->start < LONGEST_LINE + 2 && !feof(buffer->file)) {
        TRY(refill(lines, error));
    }
    lines->where.line += lines->where.line < INT32_MAX;
    lines->where.column = 1;
    lines->text = NULL;
    if (buffer->start == buffer->end) {
        return GB_OK;
    }
    char *text = buffer->bytes + buffer->start;
    size_t length = strcspn(text, "\r\n");
    if (length > LONGEST_LINE) {
        return fail_at(error, lines->where, "the line has more than %d bytes", LONGEST_LINE);
    }
    buffer->start += length;
    if (buffer->start < buffer->end && !text[length]) {
        lines->where.column += (int)length;
        return fail_at(error, lines->where, "a NUL byte; the file must be text, saved as UTF-8");
    }
    if (text[length]) {
        buffer->start += text[length] == '\r' && text[length + 1] == '\n' ? 2 : 1;
    }
    lines->text = text;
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
