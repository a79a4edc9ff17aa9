/* A results file read query by query, in little memory, with the repetitions folded: they are not
 * independent samples, so a query has one value; see calls_fold. */
#ifndef HARNESS_ANALYSIS_QUERIES_H
#define HARNESS_ANALYSIS_QUERIES_H

#include "experiment/formula.h"
#include "store/results.h"

/* The worst of a query's repetitions; later ones are worse. */
typedef enum answer_kind {
    ANSWER_MISSING, /* the file has no row */
    ANSWER_SOLVED,
    ANSWER_NO_PATH,
    ANSWER_BLOCKED_ENDPOINT,
    ANSWER_TIME_LIMIT,
    ANSWER_EXPANSION_LIMIT,
    ANSWER_MEMORY_LIMIT,
    ANSWER_CRASHED,
    ANSWER_WRONG, /* it failed the referee's check */
    ANSWER_KIND_COUNT
} answer_kind;

static inline bool answer_denies_path(answer_kind kind) {
    return kind == ANSWER_NO_PATH || kind == ANSWER_BLOCKED_ENDPOINT;
}

typedef struct query_answer {
    answer_kind kind;
    bool has_path; /* a legal one in every repetition, even if too long, or kept at a limit */
    bool is_whole; /* every repetition ran to its end and gave one, even if the answer is wrong */

    /* By the slots of query_cursor_want. NaN where the search gave none, and for an answer that is
     * not whole; but `arrived` and the preparation's metrics do not depend on a path, and
     * every legal path is described. */
    double *values;

    /* By the same slots: the double of each stored repetition, solved or not. */
    GArray **calls;
} query_answer;

/* Whether the metric is of the path, and not of the work that found it. */
static inline bool metric_describes_path(const metric_info *metric) {
    return metric->source == ROWS_RUNS &&
           (metric->quantity == QUANTITY_LENGTH || metric->quantity == QUANTITY_FRACTION ||
            metric_is(metric, "turning"));
}

/* Whether a limit or a failure has left the answer's value of the metric whole. */
static inline bool answer_gives(const query_answer *answer, const metric_info *metric) {
    return answer->is_whole || metric->without_path ||
           (answer->has_path && metric_describes_path(metric));
}

typedef struct query_record {
    int32_t problem, index, bucket;
    gb_point start, goal;
    bool has_path;         /* some algorithm found a path */
    query_answer *answers; /* by algorithm */
} query_record;

/* Equal for the same start and goal on the same problem, whatever they are called. */
uint64_t query_identity(const catalog *contents, const query_record *query);

/* Tells apart the queries of one map. The same query under several variants is one unit. */
uint64_t query_unit(const query_record *query);

/* A query's value: the median of its calls, which drops the noise of a clock, but their mean for
 * instructions, which have none. Reorders `calls`, and leaves out NaN. */
double calls_fold(const metric_info *metric, double *calls, size_t count);

typedef struct query_cursor query_cursor;

query_cursor *query_cursor_create(const results *file);
void query_cursor_destroy(query_cursor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(query_cursor, query_cursor_destroy)

/* Gives the metric's slot in query_answer.values. Call it before the first query_cursor_next.
 * A formula may need the baseline, which is -1 without one. */
size_t query_cursor_want(query_cursor *self, const metric_info *metric, int32_t baseline);

/* The same for a built-in metric. */
static inline size_t query_cursor_want_named(query_cursor *self, const char *name) {
    return query_cursor_want(self, metric_named(name), -1);
}

/* The slots of the inputs of the formula in `slot`. They last as long as the cursor. */
const size_t *query_cursor_inputs(const query_cursor *self, size_t slot);

/* The record lasts until the next call. NULL at the end, and after a failure. */
const query_record *query_cursor_next(query_cursor *self);
gb_status query_cursor_status(const query_cursor *self, gb_error *error);

#endif
