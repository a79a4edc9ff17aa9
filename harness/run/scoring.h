/* From answers to rows: the referee's verdict on a query, and what is stored of it. */
#ifndef HARNESS_RUN_SCORING_H
#define HARNESS_RUN_SCORING_H

#include "run/progress.h"
#include "trial/service.h"

/* Goes with each batch of rows into the journal, as its note. */
typedef struct receipt {
    span queries;
    workload work;
    int64_t wrong_lengths; /* queries whose published length does not fit the map */
    int64_t startup_ns;    /* as in a service_report */
} receipt;

/* Some queries of one problem, which have been posed to every algorithm. */
typedef struct portion {
    const experiment *source;
    const problem *task;
    const instance *map; /* NULL where the cost model is broken */
    service **services;  /* by algorithm */
    span queries;
} portion;

/* Adds the rows of the queries from `first` on, which are all answered, and fills `note`. Stops at
 * `*end`, or lowers that to where it was when the batch was full or the referee had taken a second.
 */
gb_status score_queries(const portion *posed, size_t first, size_t *end, row_batch *batch,
                        receipt *note, gb_error *error);

#endif
