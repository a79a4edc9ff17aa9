/* Statistics for each algorithm and group of queries, from one pass over a results file. Means
 * take little memory however many rows there are; quantiles keep a value for each query. */
#ifndef HARNESS_ANALYSIS_SUMMARY_H
#define HARNESS_ANALYSIS_SUMMARY_H

#include "analysis/bounds.h"
#include "analysis/queries.h"
#include "analysis/statistics.h"
#include "experiment/keys.h"
#include "experiment/measure.h"

typedef struct summary_request {
    const measure *measures;
    size_t measure_count;
    const char *baseline;          /* a label; needed only by ratios */
    const char *const *algorithms; /* labels, ending with NULL; NULL for all */

    /* Names of keys, ending with NULL. NULL stands for `variant` where there are variants. The
     * names `none` and `algorithm` add no key. */
    const char *const *by;

    const condition *where;
    size_t where_count;

    bool with_bounds;
} summary_request;

typedef struct measurement {
    estimate estimate;
    size_t count;         /* of the queries behind it */
    size_t left_out;      /* queries without a ratio, or without a logarithm for a geometric mean */
    size_t units;         /* the maps, or with one map the queries, that an interval resamples */
    figure_bounds bounds; /* if they were asked for */
} measurement;

typedef struct summary_row {
    size_t section;    /* rows with equal keys; counts from 0 */
    const char **keys; /* by summary.keys */
    int32_t algorithm;

    size_t queries;
    size_t answers[ANSWER_KIND_COUNT];
    size_t unanswered; /* neither solved, nor rightly found to have no path */
    size_t longer;     /* paths above the optimum */
    size_t maps, variants;
    bool baseline_is_incomplete;

    measurement *measurements; /* by the request's measures */
} summary_row;

/* Its figures leave out the queries that it found hardest: mark it and set it apart. */
static inline bool summary_row_is_incomplete(const summary_row *row) {
    return row->unanswered > 0;
}

typedef struct summary {
    const catalog *contents;
    group_key *keys;
    size_t key_count;
    int32_t baseline; /* or -1 */

    /* By section. Within one, in the experiment's order, but the incomplete rows last. */
    summary_row *rows;
    size_t row_count;

    struct summary_state *state;
} summary;

/* The file outlives the summary; the request need not. */
gb_status summary_compute(const results *file, const summary_request *request, summary **result,
                          gb_error *error);

/* The same in two steps, so that several summaries can share one pass. */
gb_status summary_create(const catalog *contents, const summary_request *request, summary **result,
                         gb_error *error);
gb_status summaries_fill(const results *file, summary *const *summaries, size_t count,
                         gb_error *error);

void summary_destroy(summary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary, summary_destroy)

#endif
