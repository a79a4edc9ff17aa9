/* A search on an instance: prepared, limited and timed in the one way that every command uses. */
#ifndef HARNESS_MEASURE_TIMED_SEARCH_H
#define HARNESS_MEASURE_TIMED_SEARCH_H

#include "measure/anytime.h"

#include <gridbench/planner.h>

/* A planner with a counting allocator of its own. */
typedef struct timed_search timed_search;

/* Prepares the search, with the experiment's limits and the problem's seed. Both arguments outlive
 * it. GB_NO_MEMORY at the memory limit. */
gb_status timed_search_create(const instance *map, const gb_config *config, timed_search **created,
                              gb_error *error);
void timed_search_destroy(timed_search *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(timed_search, timed_search_destroy)

/* Together they prepare it anew. Between them the grid may change, and nothing may be asked. */
void timed_search_drop(timed_search *self);
gb_status timed_search_prepare(timed_search *self, gb_error *error);

/* gb_search_bound, under the limit of a preparation. */
double timed_search_bound(const instance *map, const gb_config *config);

typedef struct preparation {
    int64_t prepare_ns;      /* of the first time, without the work for goals */
    int64_t prepare_bytes;   /* live after it; -1 if the allocator does not see it all */
    int64_t heuristic_bytes; /* its part of those */
    int64_t allocated_bytes; /* the allocator's peak so far */
    int64_t cpu_ns;          /* as prepare_ns, over all threads; -1 for a program */
    int64_t threads;
    int64_t cache_load_ns; /* -1 if nothing came from the cache */
    bool built_disturbed;  /* other work took the core while its cached tables were built */
} preparation;

#define PREPARATION_UNKNOWN ((preparation){-1, -1, -1, -1, -1, -1, -1, false})

preparation timed_search_preparation(const timed_search *self);

/* Whether it holds memory that it took for earlier queries. */
bool timed_search_has_grown(const timed_search *self);

/* By the search's own table of counters; -1 is unknown. */
typedef struct declared_counts {
    int64_t values[GB_MAX_COUNTERS];
} declared_counts;

declared_counts declared_counts_unknown(void);

typedef struct timed_result {
    const gb_result *result; /* lasts until the search's next call */
    gb_waypoints waypoints;  /* likewise; from gb_planner_waypoints */
    walk walked;             /* by the referee; a late answer is a time limit unless it is faulty */
    int64_t time_ns;         /* the search and path extraction; it means nothing under Callgrind */
    int64_t instructions;    /* the same; -1 unless they are being counted */

    /* What the heuristic's work for this goal took, whether it was done now or for the query
     * before. */
    int64_t goal_ns;
    int64_t goal_instructions; /* 0 unless they are being counted */
    double start_estimate;     /* gb_planner_start_estimate; NaN for a replan */

    declared_counts declared;

    /* Of timed_solution; it lasts like `result`. At a limit, `result` and `walked` have the best.
     */
    const GArray *solutions;
} timed_result;

/* Times one query. The caller fills in the ends, `replan` and `trace`. `limits` is what this query
 * may use in time and expansions, or NULL for the problem's. */
timed_result timed_search_find(timed_search *self, gb_query query, const query_limits *limits);

/* Why the last query's outcome was GB_CRASHED, as a phrase that follows its subject. */
const char *timed_search_failure(const timed_search *self);

/* A GPPC entry gets a scenario's patches as they are, with the next update. False for any other
 * search, which gets only the cells that have changed. */
bool timed_search_show_patch(timed_search *self, const problem_patch *patch);

/* Times gb_planner_update, which cannot be interrupted and so has the limit of a preparation. */
gb_status timed_search_update(timed_search *self, const gb_cell *cells, size_t count,
                              int64_t *time_ns, gb_error *error);

#endif
