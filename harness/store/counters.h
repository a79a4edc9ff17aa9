/* The counters that searches declare. Each is a row of /counters, and a column of /runs after the
 * fixed ones. Its place in the catalog is its place in run_row.declared. */
#ifndef HARNESS_STORE_COUNTERS_H
#define HARNESS_STORE_COUNTERS_H

#include "store/columns.h"

/* Whether a column, a metric or a word of tables or thresholds has this name. */
bool counter_name_is_taken(const char *name);

/* The catalog has fewer than MOST_COUNTERS, and none of this name. */
void catalog_add_counter(catalog *contents, const gb_counter *counter);

/* Makes the columns of the counters that were read from a file. False if they are not sound. */
bool catalog_restore_counters(catalog *contents);

/* The nameless column of a place in run_row.declared. */
stored_column counter_column_at(size_t place, gb_fold fold);

static inline const stored_column *counter_column(const catalog *contents, size_t place) {
    return contents->counter_columns->pdata[place];
}

/* Of stored_column: the table's own, and for runs the counters. The caller unrefs it. */
GArray *catalog_columns(const catalog *contents, row_kind kind);

#endif
