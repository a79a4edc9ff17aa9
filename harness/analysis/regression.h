/* The exact gate: what got worse, and what got better, between two results files. */
#ifndef HARNESS_ANALYSIS_REGRESSION_H
#define HARNESS_ANALYSIS_REGRESSION_H

#include "analysis/breakdown.h"
#include "analysis/regression_functions.h"
#include "experiment/thresholds.h"

/* From the best to the worst. */
typedef enum gate_verdict {
    GATE_IMPROVEMENT,
    GATE_PASS,
    GATE_UNDECIDED,
    GATE_REGRESSION,
    GATE_VERDICT_COUNT
} gate_verdict;

typedef enum change_kind {
    CHANGE_STATUS,
    CHANGE_CHECK,
    CHANGE_TIME_LIMIT,
    CHANGE_NEW_FAILURE, /* a row that the old file lacks is a crash or a wrong answer */
    CHANGE_MISSING,     /* the new file lacks the row */
    CHANGE_NO_EVIDENCE, /* no query has a right answer in both files */

    /* From here on, they are about a figure. */
    CHANGE_UNCOUNTED,     /* it is meant to gate, but is NaN in `before`, `after` or both */
    CHANGE_UNLIKE_BUILDS, /* instructions; see comparison.unlike_builds */
    CHANGE_METRIC,        /* of one query or preparation */
    CHANGE_TOTAL,         /* of a problem or an algorithm; the query is the one that changed most */
    CHANGE_STATISTIC
} change_kind;

/* Why a change of a figure is only undecided. */
typedef enum change_doubt {
    DOUBT_NONE,
    DOUBT_DISTURBED,
    DOUBT_CUT_SHORT,
    DOUBT_ONE_DELAY
} change_doubt;

typedef struct change {
    gate_verdict verdict;
    change_kind kind;
    change_doubt doubt;
    int32_t label;
    int32_t problem, query; /* in the new file unless it lacks the row; -1 for none */
    uint8_t status[SIDE_COUNT], check[SIDE_COUNT];
    guint figure;         /* a place in comparison.figures */
    double before, after; /* at a time limit, `before` is the old time */
} change;

/* One figure of one algorithm, over the queries or problems that both files have it for. */
typedef struct compared_figure {
    double allowed;
    threshold_origin origin;
    size_t count;
    double before, after; /* the total, or the statistic */
    bool is_large;        /* a change that is shown although it does not gate */
    breakdown parts;      /* of a total that gates, by the new file's problems */
} compared_figure;

typedef struct algorithm_comparison {
    const char *label;
    double race_threshold;
    gate_verdict verdict;
    size_t matched, added;
    size_t answered; /* rightly, and alike in both files */
    size_t changes[GATE_VERDICT_COUNT];
    compared_figure *figures; /* by comparison.figures */
    compared_queries counted; /* those with instructions in both files */
    GArray *functions; /* function_change, if it is a regression and builds are alike; or NULL */
} algorithm_comparison;

typedef struct comparison {
    const results *old, *new;
    GArray *figures; /* gated_figure: all that gate, and all that are watched for large changes */
    algorithm_comparison *algorithms;
    size_t algorithm_count;

    /* Regressions come first, the costliest leading. A query has at most one. They are the `worst`
     * of each verdict, and the worst of each algorithm that does not pass. */
    GArray *changes;
    size_t worst;

    char *unlike_builds;         /* why counts of instructions would not compare, or NULL */
    bool needs_new_baseline;     /* figures got worse, but the files differ in their method */
    bool lacks_rows[SIDE_COUNT]; /* of its own experiment */
    size_t standing_failures;    /* crashes and wrong answers in both files */
    size_t standing_limits;      /* rows that met a limit in both files */
} comparison;

typedef struct comparison_request {
    const results *old, *new;     /* they outlive the comparison */
    const char *const *overrides; /* over the thresholds of the new file's experiment */
    size_t worst;
} comparison_request;

/* Refuses files that have no row in common, and those whose methods may explain all that got worse.
 */
gb_status comparison_create(const comparison_request *request, comparison **created,
                            gb_error *error);
void comparison_destroy(comparison *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(comparison, comparison_destroy)

static inline const gated_figure *comparison_figure(const comparison *self, guint place) {
    return &g_array_index(self->figures, gated_figure, place);
}

/* The place of a built-in metric of runs without a statistic, which every comparison has. */
guint comparison_find_figure(const comparison *self, const char *name);

#endif
