/* What all tables of summary rows share: the columns that name a row, and the notes. */
#ifndef HARNESS_REPORT_SUMMARY_ROWS_H
#define HARNESS_REPORT_SUMMARY_ROWS_H

#include "analysis/summary.h"
#include "report/table.h"

/* Marks figures that leave out queries which an algorithm did not answer. */
#define INCOMPLETE_MARK "†"

/* Marks times that are not from the run of the others. */
#define OTHER_RUN_MARK "‡"

#define GOAL_WORK_NOTE \
    "Time leaves out a heuristic's work for each goal, which total_time_ns includes."

#define REPETITIONS_NOTE \
    "A time needs repetitions for its interval and p-value; run with --repetitions 5."

static inline bool format_is_for_people(table_format format) {
    return format != TABLE_CSV && format != TABLE_JSON;
}

/* For the summary's first `key_count` keys, and then the algorithm if it is named. */
void add_naming_columns(table *out, const summary *source, size_t key_count, bool with_label);

/* Starts a row. `label` may be NULL. An `incomplete` one is marked and set apart. */
void add_naming_cells(table *out, const summary *source, size_t key_count, const summary_row *row,
                      const char *label, bool incomplete, table_format format);

/* What a measurement's count counts, such as "queries" or "map". */
const char *counted_name(const measure *shown, average_unit average, size_t count);

table_column measure_column(const measure *shown, const char *key, const char *title);

/* Whether the figure is made of times from another file than those that it is set against. */
bool is_from_other_run(const measure *shown, const summary_row *row);

/* With its marks. */
void add_measurement(table *out, const measure *shown, const summary_row *row, size_t place,
                     table_format format);

#endif
