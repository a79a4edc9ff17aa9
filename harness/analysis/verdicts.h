/* Judges a claim against the summary that was made for it. */
#ifndef HARNESS_ANALYSIS_VERDICTS_H
#define HARNESS_ANALYSIS_VERDICTS_H

#include "analysis/summary.h"
#include "experiment/claims.h"

typedef enum claim_outcome { CLAIM_HOLDS, CLAIM_FAILS, CLAIM_UNDECIDED } claim_outcome;

enum { CLAIM_OUTCOME_COUNT = CLAIM_UNDECIDED + 1 };
extern const char *const claim_outcome_names[CLAIM_OUTCOME_COUNT];

typedef struct claim_verdict {
    claim_outcome outcome;
    const char *reason; /* where the interval does not explain the outcome; else NULL */
} claim_verdict;

/* Some of the reasons. */
extern const char too_few_samples[], too_few_repetitions[], queries_cut_short[], values_lacking[],
    times_disturbed[], partial_results[];

/* A summary, not yet filled, with one measure and a row for each of the claim's groups. */
gb_status claim_summary_create(const catalog *contents, const claim *judged, summary **result,
                               gb_error *error);

/* It holds if the whole interval lies in the claimed range, and fails if none of it does. Where
 * evidence is lacking, that must be so whatever it would have been. */
claim_verdict claim_judge(const claim *judged, const catalog *contents, const summary_row *row);

#endif
