/* From attempts to rows: the referee's verdict on a query, and what is stored of it. */
#ifndef HARNESS_RUN_SCORING_H
#define HARNESS_RUN_SCORING_H

#include "run/progress.h"
#include "run/runner.h"
#include "store/rows.h"

/* Goes with each batch of rows into the journal, as its note. */
typedef struct receipt {
    span queries;
    workload work;
    int64_t wrong_lengths; /* queries whose published length does not fit the map */
} receipt;

/* Adds the rows of the claim's queries from `first` on, whose attempts are all done, and a receipt.
 * Stops at `*end`, or lowers that to where it was when the batch was full or the referee had taken
 * a second. `runners` has a runner for each of the experiment's algorithms. */
gb_status score_queries(const runner *runners, const span *claim, size_t first, size_t *end,
                        row_batch *batch, gb_error *error);

#endif
