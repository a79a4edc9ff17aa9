/* The tuned open list: a ring of buckets, each for a narrow range of keys and each a sorted list.
 *
 * The buckets are so narrow that one seldom holds two different keys, so a push links an entry at
 * one end of a list and a pop follows a bitmap to the first list. Neither has a branch that depends
 * on where the key lies. An entry whose key is outside the ring's window, or whose place is deep
 * inside a list, goes to a heap instead. The order is therefore exactly that of gb_entry_before,
 * for any keys that are not negative. Ties are GB_LIFO or GB_FIFO.
 *
 * Every query begins with few buckets. They are split whenever lists grow long, and widened
 * whenever keys miss the window. So the cost of a query depends on its own work and not on the size
 * of the map. */
#ifndef GRIDBENCH_CORE_RING_H
#define GRIDBENCH_CORE_RING_H

#include "heap.h"

/* A group is the 64 buckets that share a word of the bitmap. */
enum { GB_RING_GROUP_SHIFT = 6 };

/* Above every key, and safe to add 1 to. */
#define GB_RING_LAST_KEY (INT64_MAX - 1)

/* A link is an entry's offset in bytes. Link 0 ends every list; its entry has the largest key.
 * Buckets and groups are numbered without end, and each has the place of its number modulo their
 * count. */
typedef struct gb_ring {
    char *entries;
    uint32_t *heads;     /* by bucket */
    uint32_t *tails;     /* by bucket, for GB_FIFO; meaningless where the head is 0 */
    uint64_t *occupied;  /* by group, a bit for each bucket that has an entry */
    uint64_t shift;      /* a key's bucket number is key >> shift */
    uint64_t mask;       /* buckets - 1 */
    uint64_t group_mask; /* groups - 1 */
    int64_t cursor;      /* no entry is in a lower group */
    int64_t top;         /* the window's last group */
    int64_t reach;       /* the least that `top` lies above a cursor that has advanced */
    int64_t alarm;       /* from this group on, a pop has more to do than to follow the bitmap */

    /* For steady pops: the list of the last one, or `none`. Its bit stays set if it is empty. */
    uint32_t *current, none;

    size_t used, capacity; /* bytes of `entries`; `used` is also the peak */
    size_t free;           /* a list of entries below `used` */
    bool out_of_memory;    /* an entry was lost, and no pop succeeds until the next start */
    gb_heap overflow;      /* copies of entries that are in no list; `link` is the original */
    uint64_t most_buckets;
    uint64_t walked; /* entries passed by insertions since the buckets last changed */
    uint64_t missed; /* keys that came near the window but not into it, since then */
} gb_ring;

/* It must not be moved. Destroy it even after a failure. */
bool gb_ring_create(gb_ring *ring, gb_allocator *allocator, uint32_t most_buckets,
                    gb_tie_break tie_break);
void gb_ring_destroy(gb_ring *ring);

/* Empties it, as the last step of a query. */
void gb_ring_finish(gb_ring *ring);

/* Tunes the empty ring for keys from `below` under the last pop to `above` over it. */
void gb_ring_start(gb_ring *ring, gb_cost first_key, gb_cost below, gb_cost above);

/* The bytes of its entries at their peak since the start, however it was tuned. */
static inline int64_t gb_ring_peak_bytes(const gb_ring *ring) {
    return (int64_t)(ring->used - sizeof(gb_entry));
}

/* The rare paths. */
void gb_ring_insert_slowly(gb_ring *ring, uint32_t link, gb_tie_break tie_break);
bool gb_ring_grow(gb_ring *ring);
void gb_ring_fail(gb_ring *ring);

/* Puts the first entry of all at the head of the cursor's first list. False when there is no entry
 * or no memory. */
bool gb_ring_settle(gb_ring *ring, gb_tie_break tie_break);

GB_INLINE gb_entry *gb_ring_entry(const gb_ring *ring, size_t link) {
    return (gb_entry *)(ring->entries + link);
}

/* 0 when memory is short. */
GB_INLINE size_t gb_ring_take_entry(gb_ring *ring) {
    size_t link = ring->free;
    if (!GB_RARELY(!link)) {
        ring->free = gb_ring_entry(ring, link)->link;
    } else if (!GB_RARELY(ring->used == ring->capacity) || gb_ring_grow(ring)) {
        link = ring->used;
        ring->used += sizeof(gb_entry);
    }
    return link;
}

GB_INLINE void gb_ring_give_back(gb_ring *ring, size_t link) {
    gb_ring_entry(ring, link)->link = (uint32_t)ring->free;
    ring->free = link;
}

GB_INLINE bool gb_ring_admits(const gb_ring *ring, int64_t group) {
    return (uint64_t)(ring->top - group) <= ring->group_mask;
}

/* A `steady` key is at least the last one popped, and at most `above` over it. */
GB_INLINE void gb_ring_insert(gb_ring *ring, gb_entry entry, gb_tie_break tie_break, bool steady) {
    size_t link = gb_ring_take_entry(ring);
    if (GB_RARELY(!link)) {
        return;
    }
    int64_t number = entry.key >> ring->shift;
    int64_t group = number >> GB_RING_GROUP_SHIFT;
    uint64_t bucket = (uint64_t)number & ring->mask;
    uint32_t *head = &ring->heads[bucket];
    uint32_t first = *head;
    gb_entry *added = gb_ring_entry(ring, link);
    added->key = entry.key;
    added->g = entry.g;
    added->order = entry.order;
    added->cell = entry.cell;
    bool admitted = steady || gb_ring_admits(ring, group);
    if (tie_break == GB_FIFO && admitted &&
        (!first || gb_ring_entry(ring, ring->tails[bucket])->key <= entry.key)) {
        *(first ? &gb_ring_entry(ring, ring->tails[bucket])->link : head) = (uint32_t)link;
        added->link = 0;
        ring->tails[bucket] = (uint32_t)link;
    } else if (GB_RARELY(!admitted) ||
               GB_RARELY(gb_ring_entry(ring, first)->key < entry.key + (tie_break == GB_FIFO))) {
        gb_ring_insert_slowly(ring, (uint32_t)link, tie_break);
        return;
    } else {
        added->link = first;
        *head = (uint32_t)link;
    }
    ring->occupied[bucket / 64] |= (uint64_t)1 << (bucket % 64);
    if (!steady) {
        ring->cursor = group < ring->cursor ? group : ring->cursor;
    }
}

/* The entry's `link` is the ring's to use. */
GB_INLINE void gb_ring_push(gb_ring *ring, gb_entry entry, gb_tie_break tie_break) {
    gb_ring_insert(ring, entry, tie_break, false);
}

GB_INLINE uint64_t *gb_ring_word(const gb_ring *ring, int64_t group) {
    return &ring->occupied[(uint64_t)group & ring->group_mask];
}

GB_INLINE uint32_t *gb_ring_heads(const gb_ring *ring, int64_t group) {
    return &ring->heads[((uint64_t)group & ring->group_mask) * 64];
}

/* The head of the first list in a group that has one. */
GB_INLINE uint32_t *gb_ring_first_head(const gb_ring *ring, int64_t group) {
    return gb_ring_heads(ring, group) + (unsigned)__builtin_ctzll(*gb_ring_word(ring, group));
}

/* The window follows a cursor that rises. */
GB_INLINE void gb_ring_move_cursor(gb_ring *ring, int64_t group) {
    ring->cursor = group;
    ring->top = group + ring->reach > ring->top ? group + ring->reach : ring->top;
}

/* Moves the cursor to the first group that has an entry. False if it meets the alarm instead. */
GB_INLINE bool gb_ring_advance(gb_ring *ring) {
    int64_t group = ring->cursor;
    if (GB_RARELY(!*gb_ring_word(ring, group))) {
        while (group < ring->alarm && !*gb_ring_word(ring, ++group)) {
        }
        gb_ring_move_cursor(ring, group);
    }
    return group < ring->alarm;
}

/* False when it is empty or `out_of_memory`. */
GB_INLINE bool gb_ring_pop(gb_ring *ring, gb_entry *entry, gb_tie_break tie_break) {
    if (GB_RARELY(!gb_ring_advance(ring)) && !gb_ring_settle(ring, tie_break)) {
        return false;
    }
    uint64_t *word = gb_ring_word(ring, ring->cursor);
    uint32_t *head = gb_ring_first_head(ring, ring->cursor);
    size_t link = *head;
    *entry = *gb_ring_entry(ring, link);
    *head = entry->link;
    *word &= *word - (entry->link == 0); /* the bit to clear is the lowest */
    gb_ring_give_back(ring, link);
    return true;
}

/* The same where all pushes are steady. No key can then come before the current list, so a pop need
 * not wait for the bitmap that those pushes write. Pops of the two kinds cannot be mixed. */
GB_INLINE bool gb_ring_pop_steadily(gb_ring *ring, gb_entry *entry, gb_tie_break tie_break) {
    uint32_t *head = ring->current;
    if (!*head) {
        uint64_t *word = gb_ring_word(ring, ring->cursor);
        *word &= *word - (head != &ring->none);
        ring->current = &ring->none;
        if (GB_RARELY(!gb_ring_advance(ring))) {
            return gb_ring_pop(ring, entry, tie_break);
        }
        head = ring->current = gb_ring_first_head(ring, ring->cursor);
    }
    size_t link = *head;
    *entry = *gb_ring_entry(ring, link);
    *head = entry->link;
    gb_ring_give_back(ring, link);
    return true;
}

#endif
