/* Reads a text file line by line, however it was saved: with any line ending,
 * a byte order mark, blank lines, or spaces around a line. */
#ifndef HARNESS_PROBLEMS_LINES_H
#define HARNESS_PROBLEMS_LINES_H

#include "problems/input.h"

typedef struct line_reader {
    char *text; /* the current line, never empty; NULL at the end of the file */
    size_t length;
    location where; /* of its first letter; at the end, of the line after the last */

    GBytes *file;
    uint64_t hash;
    size_t offset; /* of the next line */
    char *copy;    /* of the current line, with the spaces before it */
} line_reader;

/* Stands on the first line afterwards. `path` outlives the reader. */
gb_status lines_open(line_reader *lines, const char *path, gb_error *error);
gb_status lines_next(line_reader *lines, gb_error *error);

/* The file and its hash. */
input_file lines_input(const line_reader *lines, const char *kind);

/* A zeroed reader may be closed. */
void lines_close(line_reader *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(line_reader, lines_close)

/* A stretch of the current line. */
typedef struct word {
    const char *text;
    int length;
    location where;
} word;

/* Splits the line at spaces and tabs. Stores at most `room` words, and returns how many it has. */
size_t lines_split(const line_reader *lines, word *words, size_t room);

/* From the start of one word to the end of a later one. */
word word_span(word first, word last);

/* Whatever the letter case. */
bool word_is(word given, const char *text);

gb_status word_integer(word given, const char *what, int64_t minimum, int64_t maximum,
                       int32_t *value, gb_error *error);
gb_status word_number(word given, const char *what, double *value, gb_error *error);

/* "expected EXPECTED, not 'WORD'", safe to print whatever bytes the word has. */
gb_status fail_word(word given, const char *expected, gb_error *error);

/* The same for the whole line, or for the end of the file. */
gb_status fail_line(const line_reader *lines, const char *expected, gb_error *error);

#endif
