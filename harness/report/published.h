/* Published figures beside the measured ones. */
#ifndef HARNESS_REPORT_PUBLISHED_H
#define HARNESS_REPORT_PUBLISHED_H

#include "analysis/reproduction.h"
#include "report/summary.h"

/* For people, in the paper's layout: under each published row its measured one, with verdicts. */
table *published_grid(const reproduction *done, const summary_options *options);

/* For programs: a row for each figure of these reproductions. */
table *published_list(const GPtrArray *all);

/* Adds the verdict of each figure that has one to `counts`. */
void count_verdicts(const reproduction *done, size_t counts[CLAIM_OUTCOME_COUNT]);

#endif
