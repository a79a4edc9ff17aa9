/* The graph that is left while nodes are contracted, and the searches that decide which shortcuts
 * must take a node's place. */
#ifndef ALGORITHMS_SEARCH_PREPARED_REMAINDER_H
#define ALGORITHMS_SEARCH_PREPARED_REMAINDER_H

#include "hierarchy.h"

/* A node's arcs in the pool, cheapest first. Once it is removed, they are those that climb. */
typedef struct gb_arc_list {
    uint32_t first, count, capacity;
} gb_arc_list;

typedef struct gb_remainder {
    gb_allocator *allocator;
    uint32_t node_count;
    gb_arc_list *lists;
    gb_arc *pool;
    size_t used, capacity;
    bool *leaving; /* by node: it may be removed in this round, after any such lower node */
    struct gb_witness_search *searches; /* by worker */
    unsigned worker_count;
} gb_remainder;

/* False when memory is short. Destroy it in either case. */
bool gb_remainder_create(gb_remainder *rest, const gb_graph *graph, const gb_setup *setup);
void gb_remainder_destroy(gb_remainder *rest);

static inline gb_arc *gb_arcs_of(const gb_remainder *rest, uint32_t node) {
    return rest->pool + rest->lists[node].first;
}

/* For each `other` below `place`, sets needed[other] unless it finds a path between those two
 * neighbours of `node` that avoids it and is as short. It changes only the worker's scratch. */
void gb_find_witnesses(const gb_remainder *rest, unsigned worker, uint32_t node, uint32_t place,
                       bool *needed);

/* The arcs that all those searches have read. */
uint64_t gb_remainder_work(const gb_remainder *rest);

/* Takes a node out and joins its neighbours. `needed` has the rows of gb_find_witnesses for each
 * place, end to end. False when memory is short. */
bool gb_remainder_remove(gb_remainder *rest, uint32_t node, const bool *needed);

#endif
