/* The open list of the jump searches: least f first, and the newest first among equals.
 *
 * Jumps raise f by anything from nothing to the width of the map, and leave few nodes open. So this
 * is a window of narrow buckets, nearly all empty, with a bitmap of the others; a bucket is a
 * sorted list through the nodes. Nodes beyond the window wait unsorted until it moves. The width of
 * the buckets adapts during a query, and never changes the order. */
#ifndef ALGORITHMS_SEARCH_JUMP_QUEUE_H
#define ALGORITHMS_SEARCH_JUMP_QUEUE_H

#include "jump_board.h"

#define GB_JUMP_BUCKETS 4096

/* Nodes are numbered from 1 as they are generated. Node 0 ends every list, with an f and a g above
 * all others. A node whose g is GB_COST_INFINITE has been replaced by a better one. */
typedef struct gb_jump_node {
    gb_cost f, g;
    gb_jump jump;
    uint32_t parent, next;
} gb_jump_node;

typedef struct gb_jump_queue {
    gb_cost base;      /* the f at which the window begins; any less goes to the first bucket */
    unsigned shift;    /* a bucket spans 2^shift */
    uint32_t beyond;   /* the list of nodes past the window, newest first among equals */
    int64_t patience;  /* how many more nodes insertions may walk past before the buckets narrow */
    int64_t allowance; /* the patience when the window last moved */
    int64_t popped;    /* since then */
    uint64_t summary;  /* a bit for each word of `occupied` that is not 0 */
    uint64_t occupied[GB_JUMP_BUCKETS / 64];
    uint32_t buckets[GB_JUMP_BUCKETS];
} gb_jump_queue;

/* Readies an empty queue for a query whose first f is `base`, where a step costs `step`. */
void gb_jump_queue_start(gb_jump_queue *queue, gb_cost base, gb_cost step);
void gb_jump_queue_clear(gb_jump_queue *queue);

/* Moves the window to the least f, and fits the buckets' width to what the last window saw. */
void gb_jump_queue_move_window(gb_jump_queue *queue, gb_jump_node *nodes);

static inline void gb_jump_queue_push(gb_jump_queue *queue, gb_jump_node *nodes, uint32_t node) {
    gb_cost f = nodes[node].f;
    uint64_t bucket = (uint64_t)(f > queue->base ? f - queue->base : 0) >> queue->shift;
    uint32_t *link = &queue->beyond;
    if (bucket < GB_JUMP_BUCKETS) {
        queue->summary |= (uint64_t)1 << (bucket / 64);
        queue->occupied[bucket / 64] |= (uint64_t)1 << (bucket % 64);
        for (link = &queue->buckets[bucket]; nodes[*link].f < f; link = &nodes[*link].next) {
            queue->patience--;
        }
    }
    nodes[node].next = *link;
    *link = node;
}

/* Returns 0 when the queue is empty. The node may have been replaced. */
static inline uint32_t gb_jump_queue_pop(gb_jump_queue *queue, gb_jump_node *nodes) {
    if (queue->summary == 0 || queue->patience < 0) {
        gb_jump_queue_move_window(queue, nodes);
        if (queue->summary == 0) {
            return 0;
        }
    }
    unsigned word = (unsigned)__builtin_ctzll(queue->summary);
    uint64_t occupied = queue->occupied[word];
    uint32_t *bucket = &queue->buckets[64 * word + (unsigned)__builtin_ctzll(occupied)];
    uint32_t node = *bucket;
    *bucket = nodes[node].next;
    /* The bits to clear are the lowest ones, and subtracting 0 clears nothing. */
    occupied &= occupied - (*bucket == 0);
    queue->occupied[word] = occupied;
    queue->summary &= queue->summary - (occupied == 0);
    queue->popped++;
    return node;
}

#endif
