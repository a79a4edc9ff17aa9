/* An open list whose first entry can be looked at, for searches that choose among several lists.
 * It is the ring, with the first entry held outside it. Of equal keys the newest goes first. */
#ifndef GRIDBENCH_CORE_QUEUE_H
#define GRIDBENCH_CORE_QUEUE_H

#include "ring.h"

#include <gridbench/grid.h>

/* `key` and `g` are apart so that no compiler copies them as one vector. Such a load would wait for
 * the two stores of a push just before. */
typedef struct gb_queued {
    gb_cost key;
    gb_cell cell;
    gb_cost g;
} gb_queued;

/* It must not be moved. */
typedef struct gb_queue {
    gb_ring ring;
    gb_queued first;
    gb_cell likely_next; /* worth fetching: it followed `first` in its list */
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

/* After gb_queue_take or gb_queue_start, until the first entry is looked at again. */
GB_INLINE void gb_queue_push_successor(gb_queue *queue, gb_queued added) {
    int64_t order = gb_entry_order(GB_LIFO, ++queue->pushes);
    gb_ring_push(&queue->ring, (gb_entry){added.key, added.g, order, added.cell, 0}, GB_LIFO);
}

/* At any time. */
GB_INLINE void gb_queue_push(gb_queue *queue, gb_queued added) {
    if (queue->holds_first && added.key <= queue->first.key) {
        gb_queued held = queue->first;
        queue->first = added;
        added = held;
    }
    gb_queue_push_successor(queue, added);
}

/* NULL when it is empty, or out of memory. The entry lasts until the queue is changed. */
GB_INLINE const gb_queued *gb_queue_first(gb_queue *queue) {
    if (!queue->holds_first) {
        gb_entry entry;
        if (GB_RARELY(!gb_ring_pop(&queue->ring, &entry, GB_LIFO))) {
            queue->out_of_memory |= queue->ring.out_of_memory;
            return NULL;
        }
        queue->likely_next = gb_ring_entry(&queue->ring, entry.link)->cell;
        queue->first = (gb_queued){entry.key, entry.cell, entry.g};
        queue->holds_first = true;
    }
    return &queue->first;
}

/* Removes the entry that gb_queue_first gave. */
GB_INLINE gb_queued gb_queue_take(gb_queue *queue) {
    queue->holds_first = false;
    return queue->first;
}

#endif
