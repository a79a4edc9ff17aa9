/* The tables of a results file as CSV or JSON, with names in place of indices. */
#ifndef HARNESS_REPORT_EXPORT_H
#define HARNESS_REPORT_EXPORT_H

#include "experiment/keys.h"
#include "store/results.h"

#include <stdio.h>

typedef enum export_format { EXPORT_CSV, EXPORT_JSON } export_format;

/* Streams one line per row of the table at stored_table_at's `index`, with the columns that the
 * file has. A condition in `where` names one of those, or a key. It stops early once `out` has an
 * error, which the caller reports. */
gb_status export_table(const results *file, size_t index, export_format format, const GArray *where,
                       FILE *out, gb_error *error);

#endif
