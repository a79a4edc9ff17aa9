#include "ring.h"

/* Deeper in a list than this, the heap is the cheaper place. */
enum { LONGEST_WALK = 12 };

/* Their bitmap is four cache lines, which even the shortest query can afford to sweep. */
enum { FIRST_BUCKETS = 2048 };

bool gb_ring_make_room(gb_ring *ring) {
    if (gb_ring_is_short_of_room(ring)) {
        size_t capacity = ring->capacity ? 2 * ring->capacity : 128 * sizeof(gb_entry);
        char *entries = capacity <= UINT32_MAX
                            ? gb_resize(ring->overflow.allocator, ring->entries, capacity, 1)
                            : NULL;
        if (!entries) {
            return false;
        }
        ring->entries = entries;
        ring->capacity = capacity;
    }
    return gb_heap_reserve(&ring->overflow, GB_RING_PUSHES);
}

bool gb_ring_create(gb_ring *ring, gb_allocator *allocator, uint32_t most_buckets,
                    gb_tie_break tie_break) {
    uint32_t buckets = FIRST_BUCKETS;
    while (buckets * 2 <= most_buckets) {
        buckets *= 2;
    }
    *ring = (gb_ring){.most_buckets = buckets, .overflow.allocator = allocator};
    ring->heads = gb_allocate(allocator, buckets, sizeof *ring->heads);
    ring->tails = gb_allocate(allocator, tie_break == GB_FIFO ? buckets : 0, sizeof *ring->tails);
    ring->occupied = gb_allocate(allocator, buckets / 64, sizeof *ring->occupied);
    if (!ring->heads || !ring->tails || !ring->occupied || !gb_ring_make_room(ring)) {
        return false;
    }
    gb_ring_entry(ring, 0)->key = INT64_MAX - 1;
    return true;
}

void gb_ring_destroy(gb_ring *ring) {
    void *blocks[] = {ring->entries, ring->heads, ring->tails, ring->occupied,
                      ring->overflow.entries};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        gb_release(ring->overflow.allocator, blocks[i]);
    }
}

void gb_ring_finish(gb_ring *ring) {
    for (uint64_t word = 0; word <= ring->mask / 64; word++) {
        for (uint64_t bits = ring->occupied[word]; bits; bits &= bits - 1) {
            ring->heads[word * 64 + (unsigned)__builtin_ctzll(bits)] = 0;
        }
        ring->occupied[word] = 0;
    }
}

void gb_ring_start(gb_ring *ring, gb_cost first_key, gb_cost below, gb_cost above) {
    ring->mask = FIRST_BUCKETS - 1;
    uint64_t width = ((uint64_t)below + (uint64_t)above) / (ring->mask - 2);
    ring->shift = width ? 64 - (unsigned)__builtin_clzll(width) : 0;
    ring->cursor = first_key >> ring->shift;
    ring->ahead = ring->reach = ring->mask - (below ? (uint64_t)(below >> ring->shift) + 1 : 0);
    ring->walked = ring->count = ring->free = ring->overflow.count = ring->overflow_peak = 0;
    ring->used = sizeof(gb_entry);
    ring->out_of_memory = false;
    gb_ring_disturb(ring);
}

/* A split costs about as much as a walk past every entry, and makes the bitmap longer. */
static bool split_is_due(const gb_ring *ring) {
    return ring->walked > ring->mask / 32 + ring->count && ring->mask + 1 < ring->most_buckets &&
           ring->shift > 0;
}

/* Joins all lists into one, in order, and cuts that at the borders of buckets half as wide. */
static void split_buckets(gb_ring *ring, gb_tie_break tie_break) {
    gb_ring before = *ring;
    uint32_t all = 0;
    uint32_t *end = &all;
    for (uint32_t *head = gb_ring_first(ring); head; head = gb_ring_first(ring)) {
        for (*end = *head; *end; end = &gb_ring_entry(ring, *end)->link) {
            ring->count--;
        }
        *head = 0;
    }
    gb_ring_finish(ring);
    *ring = before;
    ring->walked = 0;
    ring->shift--;
    ring->cursor *= 2;
    ring->mask = 2 * ring->mask + 1;
    ring->ahead = 2 * ring->ahead + 1;
    ring->reach = 2 * ring->reach + 1;
    for (uint32_t link = all; link;) {
        gb_entry *entry = gb_ring_entry(ring, link);
        uint64_t bucket = (uint64_t)(entry->key >> ring->shift) & ring->mask;
        if (!ring->heads[bucket]) {
            *end = 0;
            ring->heads[bucket] = link;
            ring->occupied[bucket / 64] |= (uint64_t)1 << (bucket % 64);
        }
        if (tie_break == GB_FIFO) {
            ring->tails[bucket] = link;
        }
        end = &entry->link;
        link = entry->link;
    }
}

void gb_ring_insert_slowly(gb_ring *ring, uint32_t link, gb_tie_break tie_break) {
    gb_entry *entry = gb_ring_entry(ring, link);
    if (gb_ring_admits(ring, entry->key >> ring->shift)) {
        gb_entry *previous = gb_ring_entry(ring, entry->link);
        for (int walked = 0; walked < LONGEST_WALK; walked++) {
            gb_entry *next = gb_ring_entry(ring, previous->link);
            ring->walked++;
            if (split_is_due(ring)) {
                gb_ring_disturb(ring);
            }
            if (gb_entry_before(entry, next, tie_break)) {
                entry->link = previous->link;
                previous->link = link;
                ring->count++;
                return;
            }
            previous = next;
        }
    }
    gb_heap *overflow = &ring->overflow;
    gb_heap_push(overflow, *entry, tie_break);
    ring->overflow_peak =
        overflow->count > ring->overflow_peak ? overflow->count : ring->overflow_peak;
    entry->link = (uint32_t)ring->free;
    ring->free = link;
    gb_ring_disturb(ring);
}

/* Makes the overflow's first entry a list of its own, under a spare head. */
static uint32_t *promote_overflow(gb_ring *ring, gb_tie_break tie_break) {
    gb_entry entry = gb_heap_remove(&ring->overflow, 0, tie_break);
    int64_t number = entry.key >> ring->shift;
    if (number > ring->cursor) {
        gb_ring_advance(ring, (uint64_t)(number - ring->cursor));
    }
    uint32_t *head = &ring->spare;
    *head = (uint32_t)gb_ring_take_entry(ring);
    entry.link = 0;
    *gb_ring_entry(ring, *head) = entry;
    ring->count++;
    return head;
}

uint32_t *gb_ring_settle(gb_ring *ring, gb_tie_break tie_break) {
    if (!gb_ring_make_room(ring)) {
        ring->out_of_memory = true;
        return NULL;
    }
    if (split_is_due(ring)) {
        split_buckets(ring, tie_break);
    }
    int64_t cursor = ring->cursor;
    uint64_t ahead = ring->ahead;
    uint32_t *head = gb_ring_first(ring);
    ring->disturbed = ring->overflow.count > 0;
    if (!ring->disturbed ||
        (head && gb_entry_before(gb_ring_entry(ring, *head), ring->overflow.entries, tie_break))) {
        return head;
    }
    /* The window follows what is popped, not the bucket that was only looked at. */
    ring->cursor = cursor;
    ring->ahead = ahead;
    return promote_overflow(ring, tie_break);
}
