/* The table of a summary, long or wide, with its notes. */
#ifndef HARNESS_REPORT_SUMMARY_VIEW_H
#define HARNESS_REPORT_SUMMARY_VIEW_H

#include "report/summary.h"

typedef struct summary_view {
    summary_part part;
    const summary_options *options;
    GArray *columns;
    GArray *measures;
    summary *source; /* to be filled before the table is made */
} summary_view;

/* For one of the first three parts. Clear the view even after a failure. */
gb_status summary_view_create(const results *file, summary_part part,
                              const summary_options *options, summary_view *view, gb_error *error);
void summary_view_clear(summary_view *view);

table *summary_view_table(const summary_view *view);

#endif
