/* What best_first.c prepares for the loop in astar_loop.h. */
#ifndef GRIDBENCH_SEARCH_BEST_FIRST_STATE_H
#define GRIDBENCH_SEARCH_BEST_FIRST_STATE_H

#include "../../core/nodes.h"
#include "../../core/open_list.h"
#include "best_first.h"
#include "convex_priority.h"

/* What becomes of a closed node when a cheaper way to it turns up. */
typedef enum closing {
    CLOSED_IS_FINAL, /* that cannot happen: keys never fall along a path */
    CLOSED_STAYS,
    CLOSED_REOPENS
} closing;

typedef enum estimating { NO_ESTIMATE, BY_FORMULA, BY_CALL, BY_TABLE } estimating;

/* All that the loop branches on. In a specialised instance, these are constants. */
typedef struct tuning {
    gb_open_kind open_list;
    gb_tie_break tie_break;
    closing closed;
    estimating estimate;
    gb_key_shape priority;
    bool uniform, weighted_key;
    bool reversed; /* it runs backward, where a move and its reverse differ in cost */
    bool counts_necessary;
    bool hashed, pathmax, traced;
} tuning;

enum { NECESSARY }; /* its place in gb_best_first_counters */

typedef struct best_first best_first;
typedef gb_outcome best_first_instance(best_first *search, gb_result *result);

struct best_first {
    /* Copies of what the loop reads, so that one pointer reaches it all. */
    gb_grid grid;
    gb_query query; /* backward, its start and its goal have changed places */
    gb_formula formula;
    gb_cost excess;               /* of the formula's `longer` over its `shorter` */
    int64_t step_x[8], step_y[8]; /* as points, gcc would add them in a slower vector register */
    int64_t from_goal_x[8], from_goal_y[8]; /* each step, less the goal */

    const gb_cost *table; /* the heuristic's for this query, or NULL */
    gb_estimator *heuristic;
    gb_allocator *allocator;
    tuning tuning;
    best_first_instance *instance;
    bool backward;
    gb_cost g_weight, h_weight;
    int64_t max_nodes;
    gb_nodes nodes;
    gb_cost *raised_h;      /* for pathmax, beside the nodes */
    gb_cost neighbour_h[8]; /* by direction: the same, around the node that is being expanded */
    gb_open_list open;
    bool lacks_room; /* the open list could not grow */
    int64_t node_bytes;
    void *block; /* holds the nodes and all that stands beside them */
};

/* The fastest copy of the loop for a tuning. */
best_first_instance *gb_best_first_instance(tuning is);

/* The copy that can stand in for `own` when the heuristic has a table for the goal, or NULL. */
best_first_instance *gb_best_first_table_instance(best_first_instance *own);

/* The copy that serves every tuning, and the only one that traces. */
best_first_instance gb_best_first_find_any;

#endif
