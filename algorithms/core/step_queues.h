/* The open list of Dijkstra's algorithm on a uniform grid: one first-in, first-out queue for nodes
 * reached by a straight step and one for those reached by a diagonal.
 *
 * Nodes are expanded in the order of g, so each queue is sorted without any work. A diagonal must
 * cost more than a straight step. Of two equal heads the diagonal one is the older, because its
 * parent had the lower g: the order is GB_FIFO. */
#ifndef GRIDBENCH_CORE_STEP_QUEUES_H
#define GRIDBENCH_CORE_STEP_QUEUES_H

#include "heap.h"

typedef struct gb_step {
    gb_cost g;
    gb_cell cell;
} gb_step;

/* Each queue is a circular buffer. The place after its last entry holds an infinite g. */
typedef struct gb_step_queues {
    gb_step *steps;          /* the two buffers, interleaved */
    size_t head[2], tail[2]; /* they count on past `mask` */
    size_t mask;
    size_t count, peak;
    gb_allocator *allocator;
} gb_step_queues;

bool gb_step_queues_grow(gb_step_queues *queues);

GB_INLINE gb_step *gb_step_at(const gb_step_queues *queues, size_t place) {
    return &queues->steps[place & queues->mask];
}

static inline void gb_step_queues_start(gb_step_queues *queues) {
    for (size_t queue = 0; queue < 2; queue++) {
        queues->head[queue] = queues->tail[queue] = queue;
        gb_step_at(queues, queue)->g = GB_COST_INFINITE;
    }
    queues->count = queues->peak = 0;
}

/* Makes room for one expansion's insertions. False when memory is short. */
GB_INLINE bool gb_step_queues_reserve(gb_step_queues *queues) {
    return !GB_RARELY(2 * (queues->count + 10) > queues->mask) || gb_step_queues_grow(queues);
}

GB_INLINE void gb_step_queues_push(gb_step_queues *queues, gb_entry entry, bool diagonal) {
    size_t tail = queues->tail[diagonal];
    *gb_step_at(queues, tail) = (gb_step){entry.g, entry.cell};
    gb_step_at(queues, tail + 2)->g = GB_COST_INFINITE;
    queues->tail[diagonal] = tail + 2;
    queues->count++;
}

/* False when both are empty. */
GB_INLINE bool gb_step_queues_pop(gb_step_queues *queues, gb_entry *entry) {
    if (GB_RARELY(!queues->count)) {
        return false;
    }
    queues->peak = queues->count > queues->peak ? queues->count : queues->peak;
    /* Both heads are written, since the next pop would wait longer for a store to either one. */
    size_t straight = queues->head[0];
    size_t diagonal = queues->head[1];
    size_t chosen = -(size_t)(gb_step_at(queues, diagonal)->g <= gb_step_at(queues, straight)->g);
    gb_step step = *gb_step_at(queues, straight ^ ((straight ^ diagonal) & chosen));
    queues->head[0] = straight + (2 & ~chosen);
    queues->head[1] = diagonal + (2 & chosen);
    queues->count--;
    *entry = (gb_entry){.key = step.g, .g = step.g, .cell = step.cell};
    return true;
}

#endif
