#include "ring.h"

#include <stdlib.h>

/* Deeper in a list than this, the heap is the cheaper place. */
enum { LONGEST_WALK = 12 };

/* Their bitmap is four cache lines, which even the shortest query can afford to sweep. */
enum { FIRST_BUCKETS = 2048 };

/* A key more than this many windows away is an outlier, and no reason to widen the buckets. */
enum { NEAR_WINDOWS = 8 };

/* The window then has room for every key. */
enum { WIDEST_SHIFT = 52 };

/* Makes the next pop settle. */
static void disturb(gb_ring *ring) {
    if (ring->current != &ring->none && !*ring->current) {
        uint64_t *word = gb_ring_word(ring, ring->cursor);
        *word &= *word - 1;
    }
    ring->current = &ring->none;
    ring->alarm = INT64_MIN;
}

void gb_ring_fail(gb_ring *ring) {
    ring->out_of_memory = true;
    disturb(ring);
}

bool gb_ring_grow(gb_ring *ring) {
    size_t capacity = ring->capacity ? 2 * ring->capacity : 128 * sizeof(gb_entry);
    char *entries = capacity <= UINT32_MAX
                        ? gb_resize(ring->overflow.allocator, ring->entries, capacity, 1)
                        : NULL;
    if (!entries) {
        gb_ring_fail(ring);
        return false;
    }
    ring->entries = entries;
    ring->capacity = capacity;
    return true;
}

bool gb_ring_create(gb_ring *ring, gb_allocator *allocator, uint32_t most_buckets,
                    gb_tie_break tie_break) {
    uint32_t buckets = FIRST_BUCKETS;
    while (buckets * 2 <= most_buckets) {
        buckets *= 2;
    }
    *ring = (gb_ring){.most_buckets = buckets, .overflow.allocator = allocator};
    ring->current = &ring->none;
    ring->heads = gb_allocate(allocator, buckets, sizeof *ring->heads);
    ring->tails = gb_allocate(allocator, tie_break == GB_FIFO ? buckets : 0, sizeof *ring->tails);
    ring->occupied = gb_allocate(allocator, buckets / 64, sizeof *ring->occupied);
    if (!ring->heads || !ring->tails || !ring->occupied || !gb_ring_grow(ring)) {
        return false;
    }
    *gb_ring_entry(ring, 0) = (gb_entry){.key = GB_RING_LAST_KEY};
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
    for (uint64_t group = 0; group <= ring->group_mask; group++) {
        for (uint64_t bits = ring->occupied[group]; bits; bits &= bits - 1) {
            ring->heads[group * 64 + (unsigned)__builtin_ctzll(bits)] = 0;
        }
        ring->occupied[group] = 0;
    }
}

static int64_t group_of(const gb_ring *ring, gb_cost key) {
    return key >> ring->shift >> GB_RING_GROUP_SHIFT;
}

void gb_ring_start(gb_ring *ring, gb_cost first_key, gb_cost below, gb_cost above) {
    ring->mask = FIRST_BUCKETS - 1;
    ring->group_mask = ring->mask / 64;
    /* The last pop may be anywhere in its group. */
    uint64_t width = ((uint64_t)below + (uint64_t)above) / ((ring->group_mask - 1) * 64);
    ring->shift = width ? 64 - (unsigned)__builtin_clzll(width) : 0;
    ring->reach = (int64_t)ring->group_mask - (below ? group_of(ring, below) + 1 : 0);
    ring->cursor = group_of(ring, first_key);
    ring->top = ring->cursor + ring->reach;
    ring->walked = ring->missed = ring->free = ring->overflow.count = 0;
    ring->used = sizeof(gb_entry);
    ring->out_of_memory = false;
    ring->current = &ring->none;
    ring->alarm = ring->top;
}

/* A change of the buckets costs about as much as a walk past every entry. */
static bool split_is_due(const gb_ring *ring) {
    return ring->walked > ring->mask / 32 + ring->used / sizeof(gb_entry) &&
           ring->mask + 1 < ring->most_buckets && ring->shift > 0;
}

static bool widening_is_due(const gb_ring *ring) {
    return ring->missed > LONGEST_WALK + ring->used / sizeof(gb_entry) / 16 &&
           ring->shift < WIDEST_SHIFT;
}

static void occupy(gb_ring *ring, uint64_t bucket) {
    ring->occupied[bucket / 64] |= (uint64_t)1 << (bucket % 64);
}

/* Empties the buckets into one list, in order. */
static uint32_t join_lists(gb_ring *ring) {
    uint32_t all = 0;
    uint32_t *end = &all;
    for (int64_t group = ring->cursor; group <= ring->top; group++) {
        for (uint64_t *word = gb_ring_word(ring, group); *word; *word &= *word - 1) {
            uint32_t *head = gb_ring_first_head(ring, group);
            for (*end = *head; *end;) {
                end = &gb_ring_entry(ring, *end)->link;
            }
            *head = 0;
        }
    }
    return all;
}

/* Cuts that list at the borders of the buckets. */
static void deal_out(gb_ring *ring, uint32_t all, gb_tie_break tie_break) {
    uint32_t *end = &all;
    for (uint32_t link = all; link;) {
        gb_entry *entry = gb_ring_entry(ring, link);
        uint64_t bucket = (uint64_t)(entry->key >> ring->shift) & ring->mask;
        if (!ring->heads[bucket]) {
            *end = 0;
            ring->heads[bucket] = link;
            occupy(ring, bucket);
        }
        if (tie_break == GB_FIFO) {
            ring->tails[bucket] = link;
        }
        end = &entry->link;
        link = entry->link;
    }
    ring->walked = ring->missed = 0;
}

/* Twice the buckets in the same window. */
static void split_buckets(gb_ring *ring, gb_tie_break tie_break) {
    uint32_t all = join_lists(ring);
    ring->shift--;
    ring->mask = 2 * ring->mask + 1;
    ring->group_mask = ring->mask / 64;
    ring->cursor *= 2;
    ring->top = 2 * ring->top + 1;
    ring->reach = 2 * ring->reach + 1;
    deal_out(ring, all, tie_break);
}

/* The same buckets in a window that has grown by half at each end. */
static void widen_buckets(gb_ring *ring, gb_tie_break tie_break) {
    uint32_t all = join_lists(ring);
    int64_t quarter = (int64_t)(ring->group_mask + 1) / 4;
    ring->shift++;
    ring->cursor >>= 1;
    ring->top = (ring->top >> 1) + quarter;
    ring->reach = ring->reach / 2 + quarter;
    deal_out(ring, all, tie_break);
}

/* False if its place is too deep in the list, which has an entry that goes before it. */
static bool insert_in_list(gb_ring *ring, uint32_t link, gb_tie_break tie_break) {
    gb_entry *entry = gb_ring_entry(ring, link);
    gb_entry *previous =
        gb_ring_entry(ring, ring->heads[(uint64_t)(entry->key >> ring->shift) & ring->mask]);
    gb_cost passes_below = entry->key + (tie_break == GB_FIFO);
    for (int walked = 0; walked < LONGEST_WALK; walked++) {
        gb_entry *next = gb_ring_entry(ring, previous->link);
        ring->walked++;
        if (next->key >= passes_below) {
            entry->link = previous->link;
            previous->link = link;
            return true;
        }
        previous = next;
    }
    return false;
}

void gb_ring_insert_slowly(gb_ring *ring, uint32_t link, gb_tie_break tie_break) {
    gb_entry *entry = gb_ring_entry(ring, link);
    int64_t group = group_of(ring, entry->key);
    if (!gb_ring_admits(ring, group)) {
        ring->missed += (uint64_t)llabs(group - ring->cursor) / NEAR_WINDOWS <= ring->group_mask;
    } else if (insert_in_list(ring, link, tie_break)) {
        if (split_is_due(ring)) {
            disturb(ring);
        }
        return;
    }
    gb_heap *overflow = &ring->overflow;
    entry->link = link;
    if (gb_heap_reserve(overflow, 1)) {
        gb_heap_push(overflow, *entry, tie_break);
    } else {
        gb_ring_fail(ring);
    }
    disturb(ring);
}

/* Moves the cursor to the first group that has an entry, but not past `last`. Returns that entry,
 * or NULL. */
static const gb_entry *seek_first(gb_ring *ring, int64_t last) {
    for (int64_t group = ring->cursor; group <= last && group <= ring->top; group++) {
        if (*gb_ring_word(ring, group)) {
            gb_ring_move_cursor(ring, group);
            return gb_ring_entry(ring, *gb_ring_first_head(ring, group));
        }
    }
    return NULL;
}

/* Lends the overflow's first entry a place before all others, for the pop that follows. */
static void promote_overflow(gb_ring *ring, gb_tie_break tie_break) {
    gb_entry entry = gb_heap_remove(&ring->overflow, 0, tie_break);
    int64_t group = group_of(ring, entry.key);
    if (group > ring->cursor || gb_ring_admits(ring, group)) {
        gb_ring_move_cursor(ring, group);
    }
    uint64_t bucket = ((uint64_t)ring->cursor & ring->group_mask) * 64;
    gb_ring_entry(ring, entry.link)->link = ring->heads[bucket];
    ring->heads[bucket] = entry.link;
    occupy(ring, bucket);
}

bool gb_ring_settle(gb_ring *ring, gb_tie_break tie_break) {
    if (ring->out_of_memory) {
        return false;
    }
    if (widening_is_due(ring)) {
        widen_buckets(ring, tie_break);
    } else if (split_is_due(ring)) {
        split_buckets(ring, tie_break);
    }
    const gb_heap *overflow = &ring->overflow;
    int64_t due = overflow->count ? group_of(ring, overflow->entries->key) : INT64_MAX;
    const gb_entry *first = seek_first(ring, due);
    /* A pop that finds no entry for a whole turn of the ring comes back here. */
    ring->alarm = due < ring->top ? due : ring->top;
    if (overflow->count && (!first || gb_entry_before(overflow->entries, first, tie_break))) {
        promote_overflow(ring, tie_break);
        return true;
    }
    return first != NULL;
}
