/* The table of the worst queries, each with the command that draws it. */
#ifndef HARNESS_REPORT_WORST_H
#define HARNESS_REPORT_WORST_H

#include "report/summary.h"

/* The measure's metric decides; see worst_queries. */
gb_status worst_print(const results *file, const summary_options *options, const measure *deciding,
                      size_t count, gb_error *error);

#endif
