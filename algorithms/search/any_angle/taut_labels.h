/* Hub labels of a corner graph, cut down to what a taut path can use.
 *
 * An end of a query sees many corners, and most of each one's label leads back or bends away from
 * its obstacle. So a corner's entries are kept only if their whole way is taut, and are ordered by
 * their first edge, from the obstacle outward. A query reads each list only as far as it is taut.
 */
#ifndef GRIDBENCH_SEARCH_ANY_ANGLE_TAUT_LABELS_H
#define GRIDBENCH_SEARCH_ANY_ANGLE_TAUT_LABELS_H

#include "corner_graph.h"

typedef struct gb_taut_entry {
    gb_cost cost;
    uint32_t hub;
    int16_t x, y; /* the first edge; 0,0 in the entry of the corner itself, which comes first */
} gb_taut_entry;

/* A zeroed one may be destroyed too. */
typedef struct gb_taut_labels {
    const gb_corner_graph *corners;
    uint32_t *first; /* list 2 x node leads down, and the next one up */
    gb_taut_entry *entries;
    gb_cost *to_hubs; /* from the start; infinite between queries */
    struct gb_taut_reading *readings;
} gb_taut_labels;

/* Every node of `hierarchy` has a label. False when memory is short. */
bool gb_taut_labels_build(gb_taut_labels *self, const gb_corner_graph *corners,
                          const gb_hierarchy *hierarchy);

/* After that, makes room for queries. */
bool gb_taut_labels_make_ready(gb_taut_labels *self);
void gb_taut_labels_destroy(gb_taut_labels *self);

/* Cuts the surveys from the start and from the goal down to one corner each: the first and the last
 * of a shortest path. Reading a corner's list is an expansion. */
gb_outcome gb_taut_labels_choose(gb_taut_labels *self, gb_survey ends[2], const gb_query *query,
                                 gb_counters *counters);

#endif
