/* Pairs the rows of two results files by map content, variant, endpoints and label, so that names,
 * folders and the order of an experiment's entries may change. Memory is bounded: files in very
 * different orders are read several times. */
#ifndef HARNESS_ANALYSIS_REGRESSION_MATCH_H
#define HARNESS_ANALYSIS_REGRESSION_MATCH_H

#include "store/metrics.h"
#include "store/results.h"

enum { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

/* One query of one algorithm with all its repetitions, or one preparation. */
typedef struct matched_row {
    int32_t problem, query; /* in its own file; a preparation's query is -1 */
    uint8_t status, check;  /* of the worst repetition */
    bool has_path;          /* see run_row_has_legal_path */
    double length;          /* of that path, or NaN */
    uint32_t calls;         /* the repetitions that gave that answer */

    /* For each call: the metrics that were asked for, and then 1 if it was disturbed or else 0. */
    const double *values;
} matched_row;

typedef struct matched_pair {
    const matched_row *rows[SIDE_COUNT]; /* one may be NULL */
    int32_t label;                       /* a place in matching_labels */
    bool has_counterpart;                /* both files have its map, variant and label */
} matched_pair;

typedef struct matching matching;

/* Refuses one map under different rules. The files outlive the matching. */
gb_status matching_create(const results *old, const results *new, matching **created,
                          gb_error *error);
void matching_destroy(matching *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(matching, matching_destroy)

/* Those of the old file, then those that only the new one has. */
const GPtrArray *matching_labels(const matching *self);

typedef struct match_request {
    row_kind kind;            /* ROWS_RUNS or ROWS_PREPARATIONS */
    const GPtrArray *metrics; /* of that source */
    size_t most_bytes;        /* of the rows that wait for their partners */

    /* The pair lasts until it returns. */
    void (*take)(void *user, const matched_pair *pair);
    void *user;
} match_request;

/* Hands over every row once. Rows with equal keys are paired in their order. */
gb_status matching_walk(matching *self, const match_request *request, gb_error *error);

/* After a walk of the runs: whether some query of that side lacks an algorithm or a repetition. */
bool matching_has_holes(const matching *self, int side);

/* Orders answers from good to bad. Both are 0 for a right answer. */
int status_badness(uint8_t status);
int check_badness(uint8_t verdict);

#endif
