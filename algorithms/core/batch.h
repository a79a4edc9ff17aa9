/* The first few entries of a ring, taken out together and kept in an array.
 *
 * Taking them together drops the stale ones without a branch, and lets the processor wait for all
 * their nodes at once. It is also the moment at which equal keys are sorted for GB_HIGH_G, while
 * the ring itself is always GB_LIFO. The order is exactly that of gb_entry_before. */
#ifndef GRIDBENCH_CORE_BATCH_H
#define GRIDBENCH_CORE_BATCH_H

#include "nodes.h"
#include "ring.h"

typedef struct gb_batch {
    gb_entry *first, *end; /* in order; *end has the largest key */
    gb_entry *block;       /* `first` may move down to here */
    size_t capacity;       /* in entries */
    size_t held, peak;     /* the entries here and in the ring */
    gb_cost boundary;      /* the keys up to this are here, and all higher ones in the ring */
    const gb_nodes *nodes; /* by cell; an entry is stale when its g is not its node's */
} gb_batch;

/* Empties it. Its block comes from the ring's allocator, and is the owner's to release. */
static inline void gb_batch_start(gb_batch *batch) {
    batch->first = batch->end = NULL;
    batch->boundary = -1;
    batch->held = batch->peak = 0;
}

/* The rare paths. The first is false when the ring is empty or `out_of_memory`. The second moves
 * the first entry to its place, and makes room before it. */
bool gb_batch_refill(gb_batch *batch, gb_ring *ring, gb_tie_break tie_break);
void gb_batch_sink_first(gb_batch *batch, gb_ring *ring, gb_tie_break tie_break);

GB_INLINE void gb_batch_push(gb_batch *batch, gb_ring *ring, gb_entry entry,
                             gb_tie_break tie_break) {
    batch->held++;
    if (entry.key > batch->boundary) {
        gb_ring_push(ring, entry, GB_LIFO);
        return;
    }
    gb_entry *added = --batch->first;
    added->key = entry.key;
    added->g = entry.g;
    added->order = entry.order;
    added->cell = entry.cell;
    bool loses_tie = tie_break == GB_HIGH_G && added[1].g > entry.g;
    if (GB_RARELY(added[1].key < entry.key + loses_tie) || GB_RARELY(added == batch->block)) {
        gb_batch_sink_first(batch, ring, tie_break);
    }
}

/* False when both are empty, or the ring is `out_of_memory`. */
GB_INLINE bool gb_batch_pop(gb_batch *batch, gb_ring *ring, gb_entry *entry,
                            gb_tie_break tie_break) {
    batch->peak = batch->held > batch->peak ? batch->held : batch->peak;
    if (GB_RARELY(batch->first == batch->end) && !gb_batch_refill(batch, ring, tie_break)) {
        return false;
    }
    *entry = *batch->first++;
    batch->held--;
    return true;
}

#endif
