/* Cells of text in rows, as spreadsheets and scripts write them: with any line ending, UTF-8 or
 * UTF-16, quotes, `#` comments, and tabs, semicolons, commas, bars or spaces between the cells. */
#ifndef HARNESS_PROBLEMS_SHEET_H
#define HARNESS_PROBLEMS_SHEET_H

#include "problems/lines.h"

/* A place in a text that it borrows. A copy of it can look ahead. */
typedef struct sheet {
    const char *at, *end;
    const char *line_start;
    location where;          /* its column is not kept up */
    char separator;          /* a space stands for any run of spaces and tabs */
    bool has_decimal_commas; /* a point may then group thousands */
    bool in_row;             /* the row has another cell */
} sheet;

/* Replaces UTF-16 in `*bytes` by UTF-8, and stands before the first row. `*bytes` and `path`
 * outlive the sheet. */
gb_status sheet_open(GBytes **bytes, const char *path, sheet *opened, gb_error *error);

/* Goes to the next row that has something in a cell. False at the end. */
bool sheet_next_row(sheet *self);

/* Takes the separator that the current row has. */
void sheet_find_separator(sheet *self);

/* The next cell, without its spaces and quotes. False at the end of the row. */
bool sheet_next_cell(sheet *self, word *cell);

/* A short cut for large files. Takes cells for as long as they are plain decimal numbers and there
 * is room, and returns how many. */
size_t sheet_take_plain_numbers(sheet *self, double *numbers, size_t room);

/* A number with a decimal point or comma, true, false, inf or nan. "1,234" is none, unless the
 * separator is the semicolon of the countries that write a decimal comma; "1.234" is then none if
 * the file has such a comma. */
bool sheet_number(const sheet *self, word cell, double *number);

/* Where the sheet stands. */
location sheet_location(const sheet *self);

/* Passes spaces and the ends of lines. */
void sheet_skip_space(sheet *self);

#endif
