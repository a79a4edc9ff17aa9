/* The one table model. Add the columns, then each row's cells from left to right, then render it.
 * Every string is copied and is plain text: each renderer escapes its own output. People get units
 * and rounded numbers; CSV and JSON get the keys, and the numbers as they were given. */
#ifndef HARNESS_REPORT_TABLE_H
#define HARNESS_REPORT_TABLE_H

#include "base/quantity.h"

#include <glib.h>
#include <gridbench/base.h>

typedef enum table_format {
    TABLE_TEXT,
    TABLE_MARKDOWN,
    TABLE_LATEX,
    TABLE_CSV,
    TABLE_JSON, /* an array with one object per row */
    TABLE_HTML  /* a fragment of a page */
} table_format;

enum { TABLE_FORMAT_COUNT = TABLE_HTML + 1 };
extern const char *const table_format_names[TABLE_FORMAT_COUNT];

enum { TEXT_WIDTH = 100 };

typedef enum table_best { BEST_UNMARKED, BEST_LOWEST, BEST_HIGHEST } table_best;

/* Only `key` is required. Numbers are set to the right, and text to the left. */
typedef struct table_column {
    const char *key;   /* the heading in CSV and JSON */
    const char *index; /* makes that KEY[INDEX] */
    const char *title; /* the heading for people; by default the key */
    const char *group; /* a heading for people above it and its neighbours that have the same */
    quantity quantity;
    table_best best;  /* marked in each section */
    size_t peers;     /* unless it is 0, columns with the same number share their unit and digits */
    bool best_in_row; /* the best is chosen among the row's peers instead */
    int digits;       /* unless it is 0, one more than the decimals that people are shown */
    bool code;        /* commands and the like: set in a fixed font */
    bool figures;     /* its text, such as "5/20", is set like numbers */

    /* These let a text table keep to TEXT_WIDTH. */
    bool prose;     /* its lines may be broken */
    bool names_row; /* a leading column: the others may be folded into blocks that repeat it */
    bool attached;  /* it stays in the block of the column before it */
    int spare; /* above 0, it may be left out in place of any folding; the highest goes first */
} table_column;

typedef struct table table;

/* `title` may be NULL. */
table *table_create(const char *title);
void table_destroy(table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_destroy)

void table_add_column(table *self, table_column column);

/* Starts a row. Cells that are not added stay empty. */
void table_add_row(table *self);

/* The next row starts a section, under a rule. */
void table_add_section(table *self);

/* The current row takes no part in the choice of the best values. */
void table_set_row_apart(table *self);

/* NULL and NaN give an empty cell. */
void table_add_text(table *self, const char *text);
void table_add_printf(table *self, const char *format, ...) GB_PRINTF(2, 3);
void table_add_integer(table *self, int64_t value);
void table_add_number(table *self, double value);

/* CSV and JSON give the interval in two more columns, KEY_low and KEY_high. */
void table_add_estimate(table *self, estimate value);

/* These apply to the cell that was added last. The first puts a sign after it, for people. */
void table_mark_cell(table *self, const char *mark);
void table_set_cell_apart(table *self);

/* How far the logarithm of the last cell's value may be off; in a column of fractions, that of 1
 * less it. Values that cannot be told from the best are marked like it. */
void table_set_cell_noise(table *self, double reach);

/* In HTML the cell gets this class, which is the program's own word. */
void table_style_cell(table *self, const char *style);

/* A sentence under the table. CSV and JSON leave out the title and the notes. */
void table_add_note(table *self, const char *format, ...) GB_PRINTF(2, 3);

/* A note without which the figures mislead, after the sign that it explains, or "". With CSV and
 * JSON, table_print warns of it. */
void table_add_caveat(table *self, const char *mark, const char *format, ...) GB_PRINTF(3, 4);

/* Orders the rows of each section by a heading of CSV, or with - before it the highest first. */
gb_status table_sort(table *self, const char *key, gb_error *error);

size_t table_row_count(const table *self);

/* Appends to `out`. */
void table_render(const table *self, table_format format, GString *out);

/* Renders to stdout. */
void table_print(const table *self, table_format format);

/* One value as people read it, with its unit: "12.3 ms". The caller frees it with g_free. */
char *quantity_text(quantity kind, double value);

/* Likewise: "12.3 to 15.1 ms". */
char *range_text(quantity kind, double low, double high);

#endif
