/* The referee's Dijkstra. Private to referee/. */
#ifndef HARNESS_REFEREE_DIJKSTRA_H
#define HARNESS_REFEREE_DIJKSTRA_H

#include "referee/heap.h"
#include "referee/moves.h"

/* Memory that is kept from one search to the next. Start from a zeroed one. */
typedef struct dijkstra {
    double *distances;
    uint32_t *stamps; /* a distance counts only if its stamp is the current one */
    uint32_t stamp;
    binary_heap open;
} dijkstra;

void dijkstra_clear(dijkstra *search);

/* `known` is the cost of some legal path between the ends, or INFINITY. Both functions return
 * false when memory is short. */
bool dijkstra_optimum(dijkstra *search, const rules *game, gb_point start, gb_point goal,
                      double known, double *optimum);

bool dijkstra_field(dijkstra *search, const rules *game, gb_point point, field_direction direction,
                    double *distances);

#endif
