/* Cells of text in rows, as spreadsheets and scripts write them: CSV with `#` comments, and with
 * tabs, semicolons, commas, bars or spaces between the cells. */
#ifndef HARNESS_PROBLEMS_SHEET_H
#define HARNESS_PROBLEMS_SHEET_H

#include "problems/lines.h"

#include <csv.h>

/* A copy of it marks a row to come back to. */
typedef struct sheet_place {
    const char *at, *line_start;
    location where; /* its column is not kept up */
} sheet_place;

typedef struct sheet {
    sheet_place place;
    const char *end;
    char separator;          /* a space stands for any run of spaces and tabs */
    bool has_decimal_commas; /* a point may then group thousands */
    bool keeps_comments;     /* set it where a line that begins with # may be a row */

    /* The current row, without its spaces and quotes. A NUL follows each text. */
    const word *cells;
    size_t count;
    bool has_open_quote; /* it took the rest of the file */

    struct csv_parser parser;
    GArray *words;
    GString *texts;
} sheet;

/* Stands before the first row. `text` and `path` outlive the sheet. */
void sheet_open(GBytes *text, const char *path, sheet *opened);
void sheet_close(sheet *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sheet, sheet_close)

/* Reads the next row, whose cells may all be empty. Blank lines are no rows. False at the end. */
bool sheet_next_row(sheet *self);

/* The same, after taking the separator that this row has. */
bool sheet_next_row_anew(sheet *self);

/* The current row's cells up to the last that is not empty. */
size_t sheet_filled(const sheet *self);

/* A number with a decimal point or comma, true, false, inf or nan. "1,234" is none, unless the
 * separator is the semicolon of the countries that write a decimal comma; "1.234" is then none if
 * the file has such a comma. */
bool sheet_number(const sheet *self, word cell, double *number);

location sheet_location(const sheet *self);

/* Passes spaces and the ends of lines. */
void sheet_skip_space(sheet *self);

#endif
