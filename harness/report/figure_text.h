/* Fitting text into a figure. Widths are in ems of its font, and err on the wide side. */
#ifndef HARNESS_REPORT_FIGURE_TEXT_H
#define HARNESS_REPORT_FIGURE_TEXT_H

/* Breaks any bytes into lines of valid, printable text. The caller frees it with g_free. */
char *figure_text_wrap(const char *text, double width);

/* Of the widest line. */
double figure_text_width(const char *text);

#endif
