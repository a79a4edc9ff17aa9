/* Statistics for each algorithm and group of queries, from one pass over a results file. Means
 * take little memory however many rows there are; quantiles keep a value for each query. */
#ifndef HARNESS_ANALYSIS_SUMMARY_H
#define HARNESS_ANALYSIS_SUMMARY_H

#include "analysis/gauge.h"
#include "experiment/keys.h"

typedef struct summary_request {
    const measure *measures;
    size_t measure_count;
    const char *baseline;          /* a label; or NULL */
    const char *const *algorithms; /* labels, ending with NULL; NULL for all */

    /* Names of keys, ending with NULL. NULL stands for `variant` where there are variants. The
     * names `none` and `algorithm` add no key. */
    const char *const *by;
    const char *across; /* one more key, which comes last; the default `by` makes way for it */

    average_unit average;

    const condition *where;
    size_t where_count;

    bool with_bounds;
} summary_request;

/* Where a row's times come from. */
typedef struct timing_origin {
    bool later_file;   /* some are not from the first of the joined files */
    bool across_files; /* some are from another file than the baseline's on the same query */
    bool one_process;  /* all repetitions of some had the same, as in older files */
    size_t own_clock, round_trip; /* queries that a program timed, and that were timed around it */
    size_t disturbed;             /* queries, in any of their repetitions */
    size_t prepare_disturbed;     /* queries on the problems whose set-up was */
    bool baseline_disturbed;
} timing_origin;

typedef struct summary_row {
    size_t section;    /* rows with equal keys; counts from 0 */
    const char **keys; /* by summary.keys */
    int32_t algorithm;

    size_t queries;
    size_t answers[ANSWER_KIND_COUNT];
    size_t unanswered; /* neither solved, nor rightly found to have no path */
    size_t broken;     /* those of them that are whole, but broke a promise; they count in full */
    size_t kept;       /* the others with a legal path, which was in hand at a limit */
    size_t longer;     /* paths above the optimum */
    size_t maps, variants, seeds;
    size_t map_copies; /* further maps, with the same cells as one of those */
    timing_origin timing;
    bool baseline_is_incomplete;
    bool depends_on_earlier; /* so it may have kept the work of one query for the next */

    measurement *measurements; /* by the request's measures */
} summary_row;

/* It left out the queries that it found hardest, or broke its promise: mark it and set it apart. */
static inline bool summary_row_is_incomplete(const summary_row *row) {
    return row->unanswered > 0;
}

typedef struct summary {
    const catalog *contents;
    group_key *keys;
    size_t key_count;
    int32_t baseline; /* or -1 */
    average_unit average;
    const results *file; /* once it is filled */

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

/* Puts the rows in order and numbers their sections. Filling does that. */
void summary_sort(summary *self);

void summary_destroy(summary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary, summary_destroy)

#endif
