/* The nodes of a search that reaches few cells, in one array and in the order of generation. A
 * cheaper way to a point is a new node, so a node's g is always the cost of the way to it. */
#ifndef ALGORITHMS_SEARCH_JUMP_TREE_H
#define ALGORITHMS_SEARCH_JUMP_TREE_H

#include "jump_queue.h"

#include <gridbench/search.h>

/* The `next` of a node that is not on the open list. */
#define GB_JUMP_CLOSED UINT32_MAX

/* The start's node, which has no direction of arrival. */
#define GB_JUMP_START 1U

typedef struct gb_jump_tree {
    gb_jump_node *nodes;
    size_t count, capacity; /* with node 0; a query begins by setting `count` to GB_JUMP_START */
    gb_allocator *allocator;
} gb_jump_tree;

/* False when memory is short. Destroy the tree in either case. */
bool gb_jump_tree_create(gb_jump_tree *tree, gb_allocator *allocator);
void gb_jump_tree_destroy(gb_jump_tree *tree);

bool gb_jump_tree_grow(gb_jump_tree *tree, size_t more);

/* Makes room for `more` nodes, which may move them all. False when memory is short. */
static inline bool gb_jump_tree_reserve(gb_jump_tree *tree, size_t more) {
    return tree->count + more <= tree->capacity || gb_jump_tree_grow(tree, more);
}

/* Does nothing unless the query is traced. */
void gb_jump_tree_trace(const gb_jump_tree *tree, const gb_query *query, gb_event_type type,
                        uint32_t node);

/* Writes every cell from the start to `goal`. A jump is a run of diagonal moves and then a run of
 * straight ones; with 4 moves, a horizontal run and then a vertical one. It ends the query, since
 * it overwrites the nodes' `next`. False when memory is short. */
bool gb_jump_tree_write_path(gb_jump_tree *tree, uint32_t goal, bool four_moves, gb_path *path);

#endif
