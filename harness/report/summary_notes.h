/* What must be said under figures that come from summaries. */
#ifndef HARNESS_REPORT_SUMMARY_NOTES_H
#define HARNESS_REPORT_SUMMARY_NOTES_H

#include "report/summary_rows.h"

extern const char *const answer_names[ANSWER_KIND_COUNT];

/* Says which queries the figures of these rows leave out. */
void add_coverage_notes(table *out, const summary *source, const GPtrArray *rows);

/* Sentences on who took the rows' times, where, and how well. The caller unrefs them. Those on
 * joined files are given if `other_run`, and come first. */
GPtrArray *timing_sentences(const summary *source, const GPtrArray *rows, bool other_run);

/* The same under a table. */
void add_timing_notes(table *out, const summary *source, const GPtrArray *rows, bool other_run);

/* For a table that shows how long preparations took. */
void add_preparation_note(table *out, const summary *source, const GPtrArray *rows);

#endif
