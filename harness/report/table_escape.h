/* Users' text, appended so that it stays plain text in each format. Invalid UTF-8 becomes U+FFFD.
 * Outside CSV, a control character becomes a space. */
#ifndef HARNESS_REPORT_TABLE_ESCAPE_H
#define HARNESS_REPORT_TABLE_ESCAPE_H

#include <glib.h>

void append_terminal_text(GString *out, const char *text);
void append_markdown_text(GString *out, const char *text);
void append_latex_text(GString *out, const char *text);

/* Also right for XML, and inside a quoted attribute. */
void append_html_text(GString *out, const char *text);

/* One cell, quoted where needed. Text that a spreadsheet would take for a formula gets an
 * apostrophe in front. */
void append_csv_text(GString *out, const char *text);

/* 15 significant digits. NaN and infinity are an empty cell . */
void append_csv_number(GString *out, double value);

/* The columns that valid UTF-8 takes in a terminal. */
size_t text_width(const char *text);

#endif
