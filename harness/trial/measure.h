/* A search under measurement: prepared, limited and timed in the one way that every command uses.
 * The caller has the referee judge the answers. */
#ifndef HARNESS_TRIAL_MEASURE_H
#define HARNESS_TRIAL_MEASURE_H

#include "experiment/experiment.h"
#include "referee/referee.h"

#include <gridbench/planner.h>

/* The grid on which a run solves this problem. Its integers depend on all the experiment's
 * algorithms. `terrain` is the problem's or a copy of it, and outlives the grid. */
gb_status measure_grid_create(const experiment *source, const problem *task,
                              const gb_terrain *terrain, gb_grid **grid, gb_error *error);

/* Gives what this process does next, until deadline_clear, the time limit of a preparation. */
void measure_watch_preparation(const experiment *source);

/* The seed of every search and heuristic on this problem. */
uint64_t measure_seed(const experiment *source, const problem *task);

/* A planner with a counting allocator of its own. */
typedef struct subject subject;

/* Prepares a search, with the experiment's limits and measure_seed. All arguments outlive the
 * subject. GB_NO_MEMORY at the memory limit. */
gb_status subject_create(const experiment *source, const problem *task, const gb_config *config,
                         const gb_grid *grid, subject **created, gb_error *error);
void subject_destroy(subject *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(subject, subject_destroy)

typedef struct preparation {
    int64_t prepare_ns;      /* without the work for goals */
    int64_t prepare_bytes;   /* live after it */
    int64_t allocated_bytes; /* the allocator's peak so far */
} preparation;

preparation subject_preparation(const subject *self);

/* Whether it holds memory that it took for earlier queries. */
bool subject_has_grown(const subject *self);

typedef struct measurement {
    const gb_result *result; /* lasts until the subject's next call */
    int64_t time_ns;         /* the search and path extraction; it means nothing under Callgrind */
    int64_t instructions;    /* the same; -1 unless they are being counted */
    bool overdue;            /* it took longer than its time limit, whatever its outcome says */

    /* What the heuristic's work for this goal took, whether it was done now or for the query
     * before. Count it once per goal. */
    int64_t goal_ns;
} measurement;

/* Times one query. The caller fills in the ends, `replan` and `trace`. `limits` is what this query
 * may use in time and expansions, or NULL for the experiment's. */
measurement subject_find(subject *self, gb_query query, const query_limits *limits);

/* referee_walk, except that a late answer is a time limit unless its path is faulty. */
walk measurement_walk(const measurement *measured, const referee *judge, gb_query query,
                      gb_cost unit);

/* Times gb_planner_update, which cannot be interrupted and so has the limit of a preparation. */
gb_status subject_update(subject *self, const gb_cell *cells, size_t count, int64_t *time_ns,
                         gb_error *error);

#endif
