/* A* over a corner graph, along taut paths only. */
#ifndef GRIDBENCH_SEARCH_ANY_ANGLE_TAUT_SEARCH_H
#define GRIDBENCH_SEARCH_ANY_ANGLE_TAUT_SEARCH_H

#include "corner_graph.h"

typedef struct gb_taut_search {
    const gb_corner_graph *corners;
    struct gb_taut_node *nodes;
    bool *sees_goal;   /* by node; false between queries */
    uint32_t *touched; /* the nodes that this query has reached */
    size_t touched_count;
    gb_heap open;

    const gb_query *query;
    gb_counters counters;
} gb_taut_search;

/* False when memory is short. Destroy it in either case; a zeroed one may be destroyed too. */
bool gb_taut_search_create(gb_taut_search *self, const gb_corner_graph *corners);
void gb_taut_search_destroy(gb_taut_search *self);

/* `ends` are the surveys from the start and from the goal. Sets the counters, and appends the
 * path's corners to the result's path. */
gb_outcome gb_taut_search_find(gb_taut_search *self, const gb_survey ends[2], const gb_query *query,
                               gb_result *result);

#endif
