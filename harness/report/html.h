/* The report: one HTML page that needs no other file, no script and no network. */
#ifndef HARNESS_REPORT_HTML_H
#define HARNESS_REPORT_HTML_H

#include "report/summary.h"

/* Appends the page to `out`. If gnuplot is missing, it warns and leaves the plots out; if
 * gnuplot fails, so does this. */
gb_status html_page(const results *file, const summary_options *options,
                    const summary_tables *tables, GString *out, gb_error *error);

bool html_has_plots(const char *page);

/* Its sections. */
gb_status html_failures(const results *file, GString *out, gb_error *error);
void html_provenance(const catalog *contents, GString *out);

#endif
