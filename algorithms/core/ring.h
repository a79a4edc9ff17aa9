/* The tuned open list: a ring of buckets, each for a narrow range of keys and each a sorted list.
 *
 * The buckets are so narrow that one seldom holds two different keys, so a push links an entry at
 * one end of a list and a pop follows a bitmap to the next list. An entry whose key is outside the
 * ring's window, or whose place is deep inside a list, goes to a heap instead. The order is
 * therefore exactly that of gb_entry_before, for any keys at all. Ties are GB_LIFO or GB_FIFO.
 *
 * Every query begins with few buckets, and they are split whenever lists grow long. So the cost of
 * a query depends on its own work and not on the size of the map. */
#ifndef GRIDBENCH_CORE_RING_H
#define GRIDBENCH_CORE_RING_H

#include "heap.h"

/* The most pushes between two pops. */
enum { GB_RING_PUSHES = 8 };

/* A link is an entry's offset in bytes. Link 0 ends every list; its entry has the largest key. */
typedef struct gb_ring {
    char *entries;
    uint32_t *heads;       /* by bucket */
    uint32_t *tails;       /* by bucket, for GB_FIFO; meaningless where the head is 0 */
    uint64_t *occupied;    /* a bit per bucket, cleared only when the cursor leaves it empty */
    uint32_t *current;     /* the cursor's head, or `none` while a pop has more to do */
    gb_cost current_key;   /* a key that belongs in `current`, or -1 */
    uint64_t mask;         /* buckets - 1 */
    uint64_t shift;        /* a key's bucket number is key >> shift */
    int64_t cursor;        /* no entry has a lower bucket number */
    uint64_t ahead;        /* the window has mask + 1 bucket numbers and ends at cursor + ahead */
    uint64_t reach;        /* the least `ahead` after the cursor has advanced */
    size_t used, capacity; /* bytes of `entries`; `used` is also the peak */
    size_t free;           /* a list of entries below `used` */
    size_t count;          /* entries in the buckets */
    bool disturbed;        /* the overflow has entries, room is short, or a split is due */
    bool out_of_memory;
    gb_heap overflow;
    uint32_t overflow_peak;
    uint32_t none, spare; /* heads outside the ring: one always 0, one for a single entry */
    uint64_t most_buckets;
    uint64_t walked; /* entries passed by insertions since the last split */
} gb_ring;

/* It must not be moved. Destroy it even after a failure. */
bool gb_ring_create(gb_ring *ring, gb_allocator *allocator, uint32_t most_buckets,
                    gb_tie_break tie_break);
void gb_ring_destroy(gb_ring *ring);

/* Empties it, as the last step of a query. */
void gb_ring_finish(gb_ring *ring);

/* Tunes the empty ring for keys from `below` under the last pop to `above` over it. */
void gb_ring_start(gb_ring *ring, gb_cost first_key, gb_cost below, gb_cost above);

/* The bytes of its entries at their peak since the start. */
static inline int64_t gb_ring_peak_bytes(const gb_ring *ring) {
    return (int64_t)(ring->used - sizeof(gb_entry) + ring->overflow_peak * sizeof(gb_entry));
}

/* The rare paths. The second makes room, and returns the head of the list to pop from: NULL when
 * there is no entry or no memory. */
void gb_ring_insert_slowly(gb_ring *ring, uint32_t link, gb_tie_break tie_break);
uint32_t *gb_ring_settle(gb_ring *ring, gb_tie_break tie_break);
bool gb_ring_make_room(gb_ring *ring);

GB_INLINE gb_entry *gb_ring_entry(const gb_ring *ring, size_t link) {
    return (gb_entry *)(ring->entries + link);
}

GB_INLINE void gb_ring_disturb(gb_ring *ring) {
    ring->disturbed = true;
    ring->current_key = -1;
    ring->current = &ring->none;
}

GB_INLINE bool gb_ring_is_short_of_room(const gb_ring *ring) {
    return ring->used + (GB_RING_PUSHES + 2) * sizeof(gb_entry) > ring->capacity;
}

/* For a push that is not among the first GB_RING_PUSHES after a pop. False when memory is short. */
GB_INLINE bool gb_ring_reserve(gb_ring *ring) {
    return !GB_RARELY(ring->disturbed) || gb_ring_make_room(ring);
}

GB_INLINE size_t gb_ring_take_entry(gb_ring *ring) {
    size_t link = ring->free;
    if (GB_RARELY(!link)) {
        link = ring->used;
        ring->used += sizeof(gb_entry);
        if (gb_ring_is_short_of_room(ring)) {
            gb_ring_disturb(ring);
        }
    } else {
        ring->free = gb_ring_entry(ring, link)->link;
    }
    return link;
}

/* Whether a bucket number is in the window. If it is below the cursor, the cursor moves to it. */
GB_INLINE bool gb_ring_admits(gb_ring *ring, int64_t number) {
    uint64_t distance = (uint64_t)(number - ring->cursor);
    if (GB_RARELY(distance > ring->ahead)) {
        if (ring->ahead - distance > ring->mask) {
            return false;
        }
        ring->ahead -= distance;
        ring->cursor = number;
        ring->current_key = -1;
        ring->current = ring->disturbed ? &ring->none : &ring->heads[(uint64_t)number & ring->mask];
    }
    return true;
}

/* The entry's `link` is the ring's to use. */
GB_INLINE void gb_ring_push(gb_ring *ring, gb_entry entry, gb_tie_break tie_break) {
    size_t link = gb_ring_take_entry(ring);
    gb_entry *added = gb_ring_entry(ring, link);
    /* As a branch of its own, this lets the next pop begin before the key has been computed. */
    if (tie_break == GB_LIFO && entry.key == ring->current_key &&
        gb_ring_entry(ring, *ring->current)->key >= entry.key) {
        entry.link = *ring->current;
        *added = entry;
        *ring->current = (uint32_t)link;
        ring->count++;
        return;
    }
    int64_t number = entry.key >> ring->shift;
    uint64_t bucket = (uint64_t)number & ring->mask;
    uint32_t *head = &ring->heads[bucket];
    const gb_entry *first = gb_ring_entry(ring, *head);
    entry.link = *head;
    *added = entry;
    bool admitted = gb_ring_admits(ring, number);
    if (tie_break == GB_FIFO && admitted &&
        (!entry.link || gb_ring_entry(ring, ring->tails[bucket])->key <= entry.key)) {
        *(entry.link ? &gb_ring_entry(ring, ring->tails[bucket])->link : head) = (uint32_t)link;
        added->link = 0;
        ring->tails[bucket] = (uint32_t)link;
    } else if (GB_RARELY(!admitted || first->key < entry.key + (tie_break == GB_FIFO))) {
        gb_ring_insert_slowly(ring, (uint32_t)link, tie_break);
        return;
    } else {
        *head = (uint32_t)link;
    }
    ring->occupied[bucket / 64] |= (uint64_t)1 << (bucket % 64);
    ring->count++;
}

GB_INLINE void gb_ring_advance(gb_ring *ring, uint64_t distance) {
    int64_t ahead = (int64_t)(ring->ahead - distance);
    ring->ahead = ahead > (int64_t)ring->reach ? (uint64_t)ahead : ring->reach;
    ring->cursor += (int64_t)distance;
}

/* Moves the cursor to the first bucket that has an entry, and returns its head; NULL for none. */
GB_INLINE uint32_t *gb_ring_first(gb_ring *ring) {
    if (GB_RARELY(!ring->count)) {
        return NULL;
    }
    uint64_t bucket = (uint64_t)ring->cursor & ring->mask;
    while (!ring->heads[bucket]) {
        ring->occupied[bucket / 64] &= ~((uint64_t)1 << (bucket % 64));
        uint64_t bits = ring->occupied[bucket / 64] >> (bucket % 64);
        uint64_t next = bucket;
        while (!bits) {
            next = (next | 63U) + 1;
            bits = ring->occupied[(next & ring->mask) / 64];
        }
        next += (unsigned)__builtin_ctzll(bits);
        gb_ring_advance(ring, next - bucket);
        bucket = next & ring->mask;
    }
    return &ring->heads[bucket];
}

/* False when it is empty or `out_of_memory`. */
GB_INLINE bool gb_ring_pop(gb_ring *ring, gb_entry *entry, gb_tie_break tie_break) {
    uint32_t *head = ring->current;
    if (!*head) {
        if (GB_RARELY(ring->disturbed || !ring->count)) {
            head = gb_ring_settle(ring, tie_break);
        } else {
            head = ring->current = gb_ring_first(ring);
            ring->current_key = gb_ring_entry(ring, *head)->key;
        }
        if (GB_RARELY(!head)) {
            return false;
        }
    }
    size_t link = *head;
    gb_entry *first = gb_ring_entry(ring, link);
    *entry = *first;
    *head = first->link;
    first->link = (uint32_t)ring->free;
    ring->free = link;
    ring->count--;
    return true;
}

#endif
