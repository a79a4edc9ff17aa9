/* The open lists of the best-first searches, behind one interface. All of them give up their live
 * entries in the order of gb_entry_before. Each function takes the kind as an argument, so that
 * only one case is left of it where the kind is a constant. */
#ifndef GRIDBENCH_CORE_OPEN_LIST_H
#define GRIDBENCH_CORE_OPEN_LIST_H

#include "batch.h"
#include "step_queues.h"

typedef enum gb_open_kind {
    GB_RING,
    GB_BINARY_HEAP,
    GB_LAZY_HEAP,
    GB_ARRAY,
    GB_STEP_QUEUES,
    GB_STEADY_RING, /* for keys that never fall, and rise by a known most */
    GB_BATCHED_RING
} gb_open_kind;

typedef struct gb_open_list {
    gb_ring ring;
    gb_batch batch;
    gb_step_queues steps;
    gb_heap heap; /* both heaps; for GB_ARRAY, in no order */
    uint32_t heap_peak;
} gb_open_list;

/* Whether an improved node's old entry stays behind, for the search to skip when it comes up. */
GB_INLINE bool gb_open_is_lazy(gb_open_kind kind) {
    return kind != GB_BINARY_HEAP && kind != GB_ARRAY;
}

GB_INLINE bool gb_open_has_ring(gb_open_kind kind) {
    return kind == GB_RING || kind >= GB_STEADY_RING;
}

/* Makes room for one expansion's insertions. False when memory is short. The ring makes its own
 * room, and a failure shows when it pops. */
GB_INLINE bool gb_open_reserve(gb_open_list *open, gb_open_kind kind) {
    return kind == GB_STEP_QUEUES ? gb_step_queues_reserve(&open->steps)
                                  : gb_open_has_ring(kind) || gb_heap_reserve(&open->heap, 8);
}

/* `is_open` says that the entry's node is on the list already. */
GB_INLINE void gb_open_insert(gb_open_list *open, gb_entry entry, bool is_open, bool by_diagonal,
                              gb_open_kind kind, gb_tie_break tie_break) {
    gb_heap *heap = &open->heap;
    if (kind == GB_STEP_QUEUES) {
        gb_step_queues_push(&open->steps, entry, by_diagonal);
        return;
    }
    if (kind == GB_RING || kind == GB_STEADY_RING) {
        gb_ring_insert(&open->ring, entry, tie_break, kind == GB_STEADY_RING);
        return;
    }
    if (kind == GB_BATCHED_RING) {
        gb_batch_push(&open->batch, &open->ring, entry, tie_break);
        return;
    }
    bool replaces = is_open && !gb_open_is_lazy(kind);
    size_t at = replaces ? heap->positions[entry.link] : heap->count++;
    open->heap_peak = heap->count > open->heap_peak ? heap->count : open->heap_peak;
    if (kind == GB_ARRAY) {
        gb_heap_put(heap, at, &entry);
    } else if (replaces && entry.key >= heap->entries[at].key) {
        gb_heap_replace(heap, at, entry, tie_break);
    } else {
        gb_heap_sift_up(heap, at, entry, tie_break);
    }
}

GB_INLINE gb_entry gb_open_scan(gb_heap *array, gb_tie_break tie_break) {
    const gb_entry *first = array->entries;
    for (const gb_entry *entry = first + 1; entry < array->entries + array->count; entry++) {
        if (entry->key <= first->key && gb_entry_before(entry, first, tie_break)) {
            first = entry;
        }
    }
    gb_entry removed = *first;
    gb_heap_put(array, (size_t)(first - array->entries), &array->entries[--array->count]);
    return removed;
}

/* False when it is empty. */
GB_INLINE bool gb_open_pop(gb_open_list *open, gb_entry *entry, gb_open_kind kind,
                           gb_tie_break tie_break) {
    if (kind == GB_STEP_QUEUES) {
        return gb_step_queues_pop(&open->steps, entry);
    }
    if (kind == GB_RING) {
        return gb_ring_pop(&open->ring, entry, tie_break);
    }
    if (kind == GB_STEADY_RING) {
        return gb_ring_pop_steadily(&open->ring, entry, tie_break);
    }
    if (kind == GB_BATCHED_RING) {
        return gb_batch_pop(&open->batch, &open->ring, entry, tie_break);
    }
    if (!open->heap.count) {
        return false;
    }
    *entry = kind == GB_ARRAY ? gb_open_scan(&open->heap, tie_break)
                              : gb_heap_remove(&open->heap, 0, tie_break);
    return true;
}

static inline int64_t gb_open_peak_bytes(const gb_open_list *open, gb_open_kind kind) {
    if (kind == GB_STEP_QUEUES) {
        return (int64_t)(open->steps.peak * sizeof(gb_step));
    }
    if (kind == GB_BATCHED_RING) {
        return (int64_t)(open->batch.peak * sizeof(gb_entry));
    }
    return gb_open_has_ring(kind) ? gb_ring_peak_bytes(&open->ring)
                                  : (int64_t)(open->heap_peak * sizeof(gb_entry));
}

#endif
