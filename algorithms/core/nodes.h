/* The node store of the best-first searches: one 64-bit word per node, in an array with a place
 * for every cell or, for `max_nodes`, in a hash table.
 *
 * A word is base + (g << 4 | closed << 3 | the direction it was reached in). Each query's base is
 * above all words of earlier queries, so nothing is cleared: an old word minus the base wraps
 * around, and reads as a g above every real one. */
#ifndef GRIDBENCH_CORE_NODES_H
#define GRIDBENCH_CORE_NODES_H

#include "heap.h"

#include <gridbench/grid.h>

#include <string.h>

enum { GB_NODE_DIRECTION = 7, GB_NODE_CLOSED = 8, GB_NODE_FLAGS = 15, GB_NODE_SHIFT = 4 };

typedef struct gb_nodes {
    uint64_t *words;
    gb_cell *cells; /* whose word each is, when hashed */
    size_t size;
    uint64_t base;
} gb_nodes;

/* A word less the base. */
typedef uint64_t gb_node;

GB_INLINE gb_node gb_node_make(gb_cost g, unsigned flags) {
    return (uint64_t)g << GB_NODE_SHIFT | flags;
}

GB_INLINE bool gb_node_is_new(gb_node node) {
    return node >> 63U;
}

GB_INLINE gb_cost gb_node_g(gb_node node) {
    return (gb_cost)(node >> GB_NODE_SHIFT);
}

GB_INLINE gb_node gb_nodes_get(const gb_nodes *nodes, size_t slot) {
    return nodes->words[slot] - nodes->base;
}

GB_INLINE void gb_nodes_set(gb_nodes *nodes, size_t slot, gb_node node) {
    nodes->words[slot] = node + nodes->base;
}

/* 2 x bits + (a < b), for which compilers take twice as many instructions. */
GB_INLINE unsigned gb_append_less(unsigned bits, uint64_t a, uint64_t b, bool tuned) {
#ifdef __x86_64__
    if (tuned) {
        __asm__("cmpq %2, %1\n\tadcl %0, %0" : "+r"(bits) : "r"(a), "r"(b) : "cc");
        return bits;
    }
#else
    (void)tuned;
#endif
    return 2 * bits + (a < b);
}

/* Reading ahead may go off the map, where it has no effect. */
GB_INLINE void gb_fetch(const void *array, ptrdiff_t index, size_t size) {
    __builtin_prefetch((const void *)((uintptr_t)array + (uintptr_t)index * size));
}

/* The nodes of so small a map stay in the cache, and fetching them only takes time. */
GB_INLINE bool gb_nodes_are_cached(const gb_grid *grid) {
    return grid->cell_count <= 1U << 15U;
}

/* Sends for what the expansions of a cell's neighbours will read. Not for a hash table. */
GB_INLINE void gb_nodes_fetch_around(const gb_nodes *nodes, const gb_grid *grid, ptrdiff_t cell) {
    ptrdiff_t width = grid->width;
    gb_fetch(nodes->words, cell - 2 * width, sizeof *nodes->words);
    gb_fetch(nodes->words, cell + 2 * width, sizeof *nodes->words);
    gb_fetch(grid->moves, cell - width, 1);
    gb_fetch(grid->moves, cell + width, 1);
}

/* Where a cell's word is in the hash table, or would go. The table is never full. */
GB_INLINE uint32_t gb_nodes_probe(gb_nodes *nodes, gb_cell cell) {
    uint32_t slot = (uint32_t)(((uint64_t)(uint32_t)(cell * 0x9E3779B1U) * nodes->size) >> 32U);
    while (!gb_node_is_new(gb_nodes_get(nodes, slot)) && nodes->cells[slot] != cell) {
        slot = slot + 1 == nodes->size ? 0 : slot + 1;
    }
    nodes->cells[slot] = cell;
    return slot;
}

/* Forgets every node. None has a g above `highest_g`. */
static inline void gb_nodes_forget(gb_nodes *nodes, gb_cost highest_g) {
    nodes->base += gb_node_make(highest_g + 1, 0);
    /* Only after paths that add up to some 10^8 steps. */
    if (GB_RARELY(nodes->base >> 62U)) {
        memset(nodes->words, 0, nodes->size * sizeof *nodes->words);
        nodes->base = gb_node_make(1, 0);
    }
}

#endif
