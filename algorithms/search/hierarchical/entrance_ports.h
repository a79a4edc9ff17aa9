/* Where `hpa` may cross from one cluster into the next. */
#ifndef ALGORITHMS_SEARCH_HIERARCHICAL_ENTRANCE_PORTS_H
#define ALGORITHMS_SEARCH_HIERARCHICAL_ENTRANCE_PORTS_H

#include "cluster_flood.h"

/* A move out of a cluster. Its reverse is a move out of the cluster that it enters. */
typedef struct gb_crossing {
    gb_point from;
    unsigned direction;
    gb_cost cost;
} gb_crossing;

/* The crossings of a cluster depend on no cell that lies further outside it. */
#define GB_CROSSING_REACH 2

/* Each cell of a side has at most a straight crossing and two diagonal ones. */
static inline size_t gb_most_crossings(int32_t side) {
    return 12 * (size_t)side;
}

/* Picks the crossings of a cluster, where clusters have `side` cells a side, and returns their
 * number. Every move out of the box leads where one of them leads, by ways within the two clusters
 * or, past a corner, through a third. */
size_t gb_pick_crossings(const gb_grid *grid, gb_box box, int32_t side, gb_crossing *crossings);

#endif
