/* Holds the heuristics of an experiment to the referee's true distances on one problem. */
#ifndef HARNESS_AUDIT_AUDIT_H
#define HARNESS_AUDIT_AUDIT_H

#include "experiment/experiment.h"

/* A map with at most this many passable cells is audited toward all of them. */
enum { AUDIT_SMALL_MAP = 1024, AUDIT_DEFAULT_GOALS = 32, AUDIT_DEFAULT_QUERIES = 50 };

typedef enum property {
    PROPERTY_VALID, /* no estimate is NaN, negative or infinite */
    PROPERTY_ADMISSIBLE,
    PROPERTY_CONSISTENT,
    PROPERTY_ZERO_AT_GOAL,
    PROPERTY_TRIANGLE,
    PROPERTY_COUNT
} property;

/* h(cell, goal) is `estimate`, and may be at most `limit`. For consistency and the triangle
 * inequality the limit is the way through `via`. */
typedef struct violation {
    gb_point cell, via, goal;
    double estimate, limit;
} violation;

typedef struct finding {
    bool promised;
    uint64_t checks, violations;
    violation worst; /* the largest excess; the first of the invalid estimates */
} finding;

/* A query on which A* with the heuristic misses the optimum. */
typedef struct longer_path {
    uint64_t tried; /* queries; 0 if there was no reason to look */
    bool found;
    gb_point start, goal;
    double cost, optimum;
} longer_path;

enum { AUDIT_QUANTILES = 7 };
extern const double audit_quantile_fractions[AUDIT_QUANTILES];

/* Numbers are NaN where there was nothing to measure. */
typedef struct audited {
    char *label; /* landmarks(count=8) */
    char *spec;  /* {name: landmarks, count: 8} */
    finding findings[PROPERTY_COUNT];
    longer_path longer;
    double mean_ratio, ratio_quantiles[AUDIT_QUANTILES]; /* of h / h* */
    double must_expand, expanded, branching_factor;      /* means over the queries */
    double call_ns, goal_ns;
    int64_t prepare_ns, prepare_bytes; /* the latter is -1 if a program does not say */
    bool *exceeds;                     /* by heuristic: this one was above that one somewhere */

    gb_point error_goal;
    double *errors; /* by gb_cell: h* - h toward error_goal; NULL unless asked for */
} audited;

typedef struct audit {
    size_t passable_cells, goal_count;
    size_t query_count; /* those of the sample that have a path of at least one move */
    audited *heuristics;
    size_t count;
} audit;

/* What is running, kept up to date so that another process can name the culprit of a crash. */
typedef struct audit_activity {
    char label[256];
    bool estimating; /* between these two cells */
    gb_point from, goal;
} audit_activity;

typedef struct audit_request {
    const experiment *source;
    const problem *task;
    size_t goals; /* the size of the sample; 0 for the default */
    size_t queries;
    bool with_errors;
    audit_activity *activity;
} audit_request;

/* A dynamic scenario starts on an empty map, so it is audited as it is at this query. The caller
 * applies the patches. */
static inline const problem_query *audit_last_query(const problem *task) {
    return &task->queries[task->query_count - 1];
}

gb_status audit_create(const audit_request *request, audit **result, gb_error *error);
void audit_destroy(audit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(audit, audit_destroy)

static inline bool finding_is_broken(const finding *found) {
    return found->promised && found->violations > 0;
}

size_t audit_broken_promises(const audit *self);

/* Never lower than the other, and higher somewhere. */
bool audit_dominates(const audit *self, size_t one, size_t other);

#endif
