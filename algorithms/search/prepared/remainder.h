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
    bool directed, is_mesh;
    gb_arc_list *lists; /* by slot */
    gb_arc *pool;
    size_t used, capacity;
    bool *leaving; /* by node: it may be removed in this round, after any such lower node */
    struct gb_witness_search *searches; /* by worker */
    unsigned worker_count;
} gb_remainder;

/* False when memory is short. Destroy it in either case. */
bool gb_remainder_create(gb_remainder *rest, const gb_graph *graph, const gb_setup *setup);
void gb_remainder_destroy(gb_remainder *rest);

typedef struct gb_arcs {
    gb_arc *at;
    uint32_t count;
} gb_arcs;

/* Those that leave a node for GB_SOURCES, and those that enter it for GB_TARGETS. */
static inline gb_arcs gb_arcs_of(const gb_remainder *rest, uint32_t node, unsigned side) {
    gb_arc_list list = rest->lists[gb_slot(rest->directed, node, side)];
    return (gb_arcs){rest->pool + list.first, list.count};
}

/* A pair is an arc into a node and an arc out of it. Each arc in has a row of pairs, which in an
 * undirected graph ends before that arc itself. This counts the pairs of the first `rows`. */
static inline size_t gb_pairs_in_rows(const gb_remainder *rest, uint32_t node, size_t rows) {
    return rest->directed ? rows * gb_arcs_of(rest, node, GB_SOURCES).count : rows * (rows - 1) / 2;
}

static inline size_t gb_pair_count(const gb_remainder *rest, uint32_t node) {
    return gb_pairs_in_rows(rest, node, gb_arcs_of(rest, node, GB_TARGETS).count);
}

/* Sets `needed` for each pair of a row, unless it finds a path between those two neighbours of
 * `node` that avoids it and is as short. It changes only the worker's scratch. */
void gb_find_witnesses(const gb_remainder *rest, unsigned worker, uint32_t node, uint32_t row,
                       bool *needed);

/* The arcs that all those searches have read. */
uint64_t gb_remainder_work(const gb_remainder *rest);

/* Takes a node out and joins its neighbours. `needed` has the rows of gb_find_witnesses,
 * end to end. False when memory is short. */
bool gb_remainder_remove(gb_remainder *rest, uint32_t node, const bool *needed);

#endif
