/* Shortest paths in a hierarchy, from any of several sources to any of several targets. Both sides
 * climb until they reach nodes with labels, and these are then merged. */
#ifndef ALGORITHMS_SEARCH_PREPARED_ROUTER_H
#define ALGORITHMS_SEARCH_PREPARED_ROUTER_H

#include "hierarchy.h"

#include <gridbench/search.h>

/* A node by its rank, with what it costs to get there from the start or from the goal. */
typedef struct gb_end {
    gb_cost cost;
    uint32_t rank;
} gb_end;

/* An arc as a route takes it, between two ranks. It descends if `to` is the greater. */
typedef struct gb_leg {
    uint32_t from, to, arc;
} gb_leg;

typedef struct gb_router {
    /* The caller lists the ends of a query here. Each side has room for every node, and one more.
     */
    gb_end *ends[2];
    size_t end_counts[2];

    /* The route that was found, from the source `first` to the target `last`. */
    gb_cost cost;
    uint32_t first, last;
    gb_leg *legs;
    size_t leg_count;
    int64_t entries_read; /* of labels */

    const gb_hierarchy *hierarchy;
    const gb_point *points;
    gb_cost ceiling;
    struct gb_climber *climbers; /* by rank */
    uint64_t *waiting;           /* a bit by rank */
    uint32_t *reached;
    gb_cost *to_hubs; /* by hub: `base` + the cost from the start */
    gb_cost base;     /* falls by `ceiling` with each query, so that nothing is cleared */
} gb_router;

/* `points` is by rank, for traces, and outlives the router. No route costs as much as `ceiling`,
 * which is at most 2^58. False when memory is short; destroy it in either case. */
bool gb_router_create(gb_router *router, const gb_hierarchy *hierarchy, const gb_point *points,
                      gb_cost ceiling);
void gb_router_destroy(gb_router *router);

/* The most that a router takes, however many labels the hierarchy gets. */
size_t gb_router_most_bytes(const gb_hierarchy *hierarchy);

/* Finds the cheapest route that costs less than `bound`, or says GB_NO_PATH. It obeys the query's
 * limits, traces, and sets every counter but `scanned`. Reading a label is an expansion. */
gb_outcome gb_router_find(gb_router *router, gb_cost bound, const gb_query *query,
                          gb_counters *counters);

/* Appends the point of every node of the graph on the route, from `first` to `last`. */
bool gb_router_unpack(const gb_router *router, gb_path *path);

#endif
