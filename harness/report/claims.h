/* The table of verdicts. */
#ifndef HARNESS_REPORT_CLAIMS_H
#define HARNESS_REPORT_CLAIMS_H

#include "report/summary.h"

/* "3 hold, 1 fails, 0 undecided". The caller frees it with g_free. */
char *verdict_counts_text(const size_t counts[CLAIM_OUTCOME_COUNT]);

/* `sources` are the filled summaries of the claims. Counts each outcome into `counts`. */
table *verdict_table(const GArray *claims, summary *const *sources, table_format format,
                     size_t counts[CLAIM_OUTCOME_COUNT]);

#endif
