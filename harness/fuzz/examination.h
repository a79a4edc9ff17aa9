/* What a child of the trial service does with a case. Nothing here holds a pointer. */
#ifndef HARNESS_FUZZ_EXAMINATION_H
#define HARNESS_FUZZ_EXAMINATION_H

#include "fuzz/case.h"
#include "fuzz/other_rules.h"
#include "trial/service.h"

/* The kinds below these are the referee's path_fault. */
typedef enum fault_kind {
    FAULT_INVALID_PATH = PATH_OFF_THE_MAP + 1, /* a journey's plan, or an anytime search's path */
    FAULT_LONGER_PATH,
    FAULT_MISSED_PATH,
    FAULT_BAD_ESTIMATE,
    FAULT_START_IS_GOAL, /* any wrong answer to such a query, so that it hides no other */
    FAULT_CRASH,
    FAULT_HANG,
    FAULT_INADMISSIBLE,
    FAULT_INCONSISTENT,
    FAULT_KIND_COUNT
} fault_kind;

extern const char *const fault_names[FAULT_KIND_COUNT];

#define FAULT_BIT(kind) (1U << (unsigned)(kind))

enum { SIGHTING_MOST_POINTS = 512 };

typedef struct shown_path {
    size_t count; /* a longer path is cut */
    double cost;  /* NaN if it has none */
    gb_waypoint points[SIGHTING_MOST_POINTS];
} shown_path;

/* One occurrence of a fault. */
typedef struct sighting {
    fault_kind kind;
    int32_t query;   /* its place in the case */
    int32_t moment;  /* as of a case_change; -1 before any */
    case_query ends; /* the query's; or from where a journey's plan or an estimate was made */
    char reason[300];
    shown_path path;
} sighting;

typedef struct examination {
    uint32_t wanted; /* the caller's: the kinds of which the first is to be sighted */
    rule_set rules;  /* the caller's, which the answers narrow */

    uint32_t faults;
    int64_t answers;     /* that the referee could judge */
    bool starts_program; /* for each map, since one does not allow reuse */
    char refusal[200];   /* why the algorithm does not take this map; or empty */
    sighting first;      /* its kind is 0 if there is none */
} examination;

/* Notes a fault. Returns the sighting to fill in if it is the one that is wanted, and else NULL. */
sighting *examination_note(examination *self, fault_kind kind);

/* Both are service_work. The first takes an examination and has every query answered. The second
 * takes a shown_path, and fills in a best one for the first query. */
service_work examination_work, best_path_work;

/* Holds the search's heuristics to their promises, toward the goal of each query. */
gb_status examine_promises(examination *self, const instance *map, const gb_config *search,
                           gb_error *error);

#endif
