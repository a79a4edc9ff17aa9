/* Published figures beside the measured ones. */
#ifndef HARNESS_REPORT_PUBLISHED_H
#define HARNESS_REPORT_PUBLISHED_H

#include "analysis/reproduction.h"
#include "report/summary.h"

/* For people, in the paper's layout: under each published row its measured one, with verdicts. */
table *published_grid(const reproduction *done, const summary_options *options);

/* For programs: a row for each figure of these reproductions. */
table *published_list(const GPtrArray *all);

/* The short form has a row for each variant and algorithm, from a summary of its own. */
gb_status published_summary_create(const catalog *contents, const published_table *published,
                                   const summary_options *options, summary **result,
                                   gb_error *error);
table *published_comparison(const reproduction *done, const summary *source,
                            const summary_options *options);

/* The source, and which of the swept settings fits best. */
void add_published_notes(table *out, const reproduction *done);

/* Adds the verdict of each figure that has one to `counts`. */
void count_verdicts(const reproduction *done, size_t counts[CLAIM_OUTCOME_COUNT]);

#endif
