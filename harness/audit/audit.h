/* Holds the heuristics of an experiment to the referee's true distances. */
#ifndef HARNESS_AUDIT_AUDIT_H
#define HARNESS_AUDIT_AUDIT_H

#include "audit/measures.h"
#include "measure/instance.h"

/* A lone map with at most this many passable cells is audited toward all of them, unless a
 * heuristic is a program. */
enum { AUDIT_SMALL_MAP = 1024, AUDIT_DEFAULT_GOALS = 32, AUDIT_DEFAULT_QUERIES = 50 };

/* With more problems than this, each is audited toward the goals of its queries. */
enum { AUDIT_FEW_PROBLEMS = 16 };

typedef enum property {
    PROPERTY_VALID, /* no estimate is NaN or infinite */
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
    gb_point start; /* of the query, which matters only to a heuristic that sees it */
} violation;

typedef struct finding {
    bool promised;
    uint64_t checks, violations;
    violation worst; /* the largest excess; the first of the invalid estimates */
    const char *worst_problem;
    size_t failed_problems;
} finding;

/* A query on which A* with the heuristic misses the optimum. */
typedef struct longer_path {
    uint64_t tried; /* queries; 0 if there was no reason to look */
    bool found;
    gb_point start, goal;
    double cost, optimum;
    const char *command;
} longer_path;

/* Its texts are interned, and are set by audit_name. */
typedef struct audited {
    const gb_config *config; /* the experiment's; NULL for the default heuristic */
    const gb_descriptor *descriptor;
    bool is_ranking, sees_start;
    const char *label; /* landmarks(count=8) */
    const char *spec;  /* {name: landmarks, count: 8} */
    finding findings[PROPERTY_COUNT];
    longer_path longer;
    tally measures[MEASURE_COUNT];
    double weakest; /* the lowest of one problem, in audited_quality */
    const char *weakest_problem;
    gb_point error_goal;
} audited;

/* Of one problem, or pooled over several. It is one block, so that a child can send it. */
typedef struct audit {
    size_t problem_count, passable_cells, goal_count;
    size_t query_count; /* those of the sample that have a path of at least one move */
    bool has_query_goals;
    const char *title;
    size_t count;
    audited heuristics[];
} audit;

/* Whether one heuristic was above another somewhere. These flags follow the heuristics. */
static inline bool *audit_exceeds(const audit *self, size_t one, size_t other) {
    return (bool *)(self->heuristics + self->count) + one * self->count + other;
}

static inline size_t audit_size(size_t count) {
    return sizeof(audit) + count * sizeof(audited) + (count * count + 7) / 8 * 8;
}

/* Only `with_errors`: h* - h toward error_goal, by gb_cell, for one heuristic after another. */
static inline double *audit_errors(const audit *self) {
    return (double *)((char *)self + audit_size(self->count));
}

/* What is running, kept up to date so that another process can name the culprit of a crash. */
typedef struct audit_activity {
    char label[256];
    bool estimating; /* between these two cells */
    gb_point from, goal;
} audit_activity;

typedef struct audit_request {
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

/* Runs foreign code. `result` becomes an audit. */
gb_status audit_conduct(const audit_request *request, const instance *map, GByteArray *result,
                        gb_error *error);

void audited_name(audited *self);

/* Sets all texts, in the process that has received the audit of one problem. */
void audit_name(audit *self, const experiment *source, const problem *task);

/* Whether they have the same heuristics, with the same promises. */
bool audit_can_pool(const audit *self, const audit *other);
void audit_pool(audit *self, const audit *other);

static inline measure audited_quality(const audited *self) {
    return self->is_ranking ? MEASURE_AGREEMENT : MEASURE_MEAN_RATIO;
}

static inline bool finding_is_broken(const finding *found) {
    return found->promised && found->violations > 0;
}

size_t audit_broken_promises(const audit *self);

/* Whether their values can be compared at all; and whether one is never lower, and higher
 * somewhere. */
bool audit_compares(const audit *self, size_t one, size_t other);
bool audit_dominates(const audit *self, size_t one, size_t other);

#endif
