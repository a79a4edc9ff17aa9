/* The open list and the node store of the built-in searches, for a best-first search of your own.
 * It gives the priority and the stopping rule:
 *
 *     first = gb_frontier_start(frontier, query, result, priority, NULL);
 *     while (first && first->cell != goal) {
 *         first = gb_frontier_expand(frontier);
 *     }
 *     return gb_frontier_finish(frontier, goal);
 *
 * The frontier obeys the query's limits, and fills in the trace, the counters and the path. */
#ifndef GRIDBENCH_FRONTIER_H
#define GRIDBENCH_FRONTIER_H

#include <gridbench/search.h>

GB_BEGIN_C

typedef struct gb_frontier gb_frontier;

/* The open node that goes first. It is read-only, and lasts until its frontier's next expansion. */
typedef struct gb_frontier_node {
    gb_cell cell;
    gb_cost g, priority;
} gb_frontier_node;

/* Is asked about every way to a cell that is cheaper than those before. The lowest priority goes
 * first, and of equal ones the newest. It lies between -2^61 and 2^62, and GB_COST_INFINITE
 * discards the way. `h` is the estimate of the search's heuristic, or 0 if it has none. */
typedef gb_cost gb_priority(void *user, gb_cell cell, gb_cost g, gb_cost h);

enum {
    GB_FRONTIER_REOPEN = 1U << 0U, /* a closed node is opened again by a cheaper way to it */
    GB_FRONTIER_BACKWARD =
        1U << 1U /* it grows from the goal; h estimates the cost from the start */
};

/* For a search's `create`. A backward frontier refuses a heuristic that works per goal. It keeps
 * nothing from one query to the next, and so needs no update when cells change. */
gb_status gb_frontier_create(const gb_setup *setup, unsigned flags, gb_frontier **frontier,
                             gb_error *error);

/* `frontier` may be NULL. */
void gb_frontier_destroy(gb_frontier *frontier);

/* Forgets all nodes, and opens and returns the start or, backward, the goal. Frontiers that are
 * started with one `result` add up their work there, and share the limit on expansions. Their
 * memory adds up only while they are open together. */
const gb_frontier_node *gb_frontier_start(gb_frontier *frontier, const gb_query *query,
                                          gb_result *result, gb_priority *priority, void *user);

/* Closes the first node, opens each neighbour to which it gives a cheaper way, and returns the node
 * that is then first. NULL when none is open, or a limit has been met. */
const gb_frontier_node *gb_frontier_expand(gb_frontier *frontier);

/* The cost of the cheapest way found to a cell of the map; GB_COST_INFINITE for none. */
gb_cost gb_frontier_g(const gb_frontier *frontier, gb_cell cell);

/* Ends the search. Returns the limit that it met, or else GB_NO_PATH if `cell` was not reached, or
 * else appends the way to `cell` to the result's path and cost. So two frontiers that meet in a
 * cell make one path: finish the forward one first. */
gb_outcome gb_frontier_finish(gb_frontier *frontier, gb_cell cell);

GB_END_C

#endif
