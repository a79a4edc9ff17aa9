/* An open list whose first entry can be looked at, for searches that choose among several lists.
 * It is the ring, with the first entry held outside it. Of equal keys the newest goes first. */
#ifndef GRIDBENCH_CORE_QUEUE_H
#define GRIDBENCH_CORE_QUEUE_H

#include "ring.h"

#include <gridbench/grid.h>

/* It must not be moved. */
typedef struct gb_queue {
    gb_ring ring;
    gb_entry first;
    bool holds_first;
    bool started;
    bool out_of_memory; /* an entry was lost since the queue was last cleared */
    int64_t pushes;
    int64_t peak_bytes; /* before the last start */
} gb_queue;

/* Destroy it even after a failure. */
bool gb_queue_create(gb_queue *queue, const gb_grid *grid, gb_allocator *allocator);
void gb_queue_destroy(gb_queue *queue);

/* Empties it, and tunes it for keys from `below` under the last one taken to `above` over it. Any
 * other key that is not negative is only slower. */
void gb_queue_start(gb_queue *queue, gb_cost first_key, gb_cost below, gb_cost above);

/* Empties it as the last step of a query. Returns the bytes of its entries at their peak. */
int64_t gb_queue_clear(gb_queue *queue);

GB_INLINE void gb_queue_push(gb_queue *queue, gb_cost key, gb_cost g, gb_cell cell) {
    gb_entry entry = {key, g, gb_entry_order(GB_LIFO, ++queue->pushes), cell, 0};
    if (GB_RARELY(!gb_ring_reserve(&queue->ring))) {
        queue->out_of_memory = true;
        return;
    }
    if (queue->holds_first && key <= queue->first.key) {
        gb_entry held = queue->first;
        queue->first = entry;
        entry = held;
    }
    gb_ring_push(&queue->ring, entry, GB_LIFO);
}

/* NULL when it is empty, or out of memory. The entry lasts until the queue is changed. */
GB_INLINE const gb_entry *gb_queue_first(gb_queue *queue) {
    if (!queue->holds_first) {
        if (GB_RARELY(queue->out_of_memory || !gb_ring_pop(&queue->ring, &queue->first, GB_LIFO))) {
            queue->out_of_memory |= queue->ring.out_of_memory;
            return NULL;
        }
        queue->holds_first = true;
    }
    return &queue->first;
}

/* Removes the entry that gb_queue_first gave. */
GB_INLINE gb_entry gb_queue_take(gb_queue *queue) {
    queue->holds_first = false;
    return queue->first;
}

#endif
