#include "batch.h"

/* A refill stops after the bucket in which it reaches this many live entries. */
enum { ENOUGH = 16 };

/* After an insertion this deep, all but the first few entries go back to the ring. */
enum { DEEPEST = 2 * ENOUGH, KEPT = 4 };

/* Gives the ring all entries from this key on. It takes the last of equal keys first. */
static void give_back(gb_batch *batch, gb_ring *ring, gb_cost key) {
    while (batch->end > batch->first && batch->end[-1].key >= key) {
        gb_ring_push(ring, *--batch->end, GB_LIFO);
    }
    batch->end->key = GB_RING_LAST_KEY;
    batch->boundary = key - 1;
}

void gb_batch_sink_first(gb_batch *batch, gb_ring *ring, gb_tie_break tie_break) {
    gb_entry *place = batch->first;
    gb_entry entry = *place;
    for (; gb_entry_before(place + 1, &entry, tie_break); place++) {
        place[0] = place[1];
    }
    *place = entry;
    if (batch->first == batch->block) {
        give_back(batch, ring, batch->first->key);
        batch->boundary = -1;
    } else if (place - batch->first > DEEPEST && batch->first[KEPT].key < entry.key) {
        give_back(batch, ring, batch->first[KEPT].key + 1);
    }
}

/* For entries of one key. */
GB_INLINE bool is_before(const gb_entry *a, const gb_entry *b) {
    return b->g < a->g + (a->order < b->order);
}

static gb_entry *end_of_run(gb_entry *entry, const gb_entry *end) {
    while (++entry < end && is_before(entry - 1, entry)) {
    }
    return entry;
}

static void reverse(gb_entry *low, gb_entry *high) {
    for (; low < --high; low++) {
        gb_entry held = *low;
        *low = *high;
        *high = held;
    }
}

/* False if it gives up, after more moves than a merge would take. */
static bool sort_by_insertion(gb_entry *begin, const gb_entry *end) {
    ptrdiff_t moves_left = 2 * (end - begin) + 32;
    for (gb_entry *next = begin + 1; next < end && moves_left >= 0; next++) {
        if (is_before(next, next - 1)) {
            gb_entry entry = *next;
            gb_entry *place = next;
            do {
                place[0] = place[-1];
            } while (--place > begin && is_before(&entry, place - 1));
            *place = entry;
            moves_left -= next - place;
        }
    }
    return moves_left >= 0;
}

static void merge_runs(gb_entry *out, const gb_entry *right, const gb_entry *end, gb_entry *spare) {
    const gb_entry *left = memcpy(spare, out, (size_t)(right - out) * sizeof *out);
    const gb_entry *left_end = left + (right - out);
    while (left < left_end && right < end) {
        bool from_right = is_before(right, left);
        *out++ = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
    memcpy(out, left, (size_t)(left_end - left) * sizeof *out);
}

/* Most entries were generated in the order of falling g, and the ring gives the newest first. So
 * reversed, they are a few long runs. */
static void sort_by_g(gb_entry *begin, gb_entry *end, gb_entry *spare) {
    reverse(begin, end);
    for (size_t runs = sort_by_insertion(begin, end) ? 1 : 2; runs > 1;) {
        runs = 0;
        for (gb_entry *left = begin; left < end; runs++) {
            gb_entry *right = end_of_run(left, end);
            gb_entry *next = right < end ? end_of_run(right, end) : end;
            if (right < end) {
                merge_runs(left, right, next, spare);
            }
            left = next;
        }
    }
}

static void sort_ties(gb_batch *batch) {
    for (gb_entry *entry = batch->first; entry < batch->end;) {
        gb_entry *begin = entry;
        while ((++entry)->key == begin->key) {
        }
        if (entry - begin > 1) {
            sort_by_g(begin, entry, batch->block);
        }
    }
}

/* Places the empty batch so that all that the ring holds would fit after it, and before it. */
static bool make_room(gb_batch *batch, gb_ring *ring) {
    size_t half = (size_t)gb_ring_peak_bytes(ring) / sizeof(gb_entry) + ENOUGH;
    if (2 * half > batch->capacity) {
        gb_release(ring->overflow.allocator, batch->block);
        batch->block = gb_allocate(ring->overflow.allocator, 4 * half, sizeof(gb_entry));
        batch->capacity = batch->block ? 4 * half : 0;
        if (!batch->block) {
            gb_ring_fail(ring);
            return false;
        }
    }
    batch->first = batch->end = batch->block + half;
    batch->boundary = -1;
    return true;
}

/* Empties lists of the cursor's group, and keeps their live entries. */
static void take_lists(gb_batch *batch, gb_ring *ring) {
    const gb_nodes nodes = *batch->nodes;
    const gb_entry *enough = batch->first + ENOUGH;
    gb_entry *end = batch->end;
    char *entries = ring->entries;
    uint32_t *heads = gb_ring_heads(ring, ring->cursor);
    uint64_t bits = *gb_ring_word(ring, ring->cursor);
    size_t free = ring->free;
    size_t taken = 0;
    do {
        uint32_t *head = heads + __builtin_ctzll(bits);
        size_t link = *head;
        *head = 0;
        do {
            gb_entry *entry = (gb_entry *)(entries + link);
            *end = *entry;
            end += gb_node_g(gb_nodes_get(&nodes, entry->cell)) == entry->g;
            size_t next = entry->link;
            entry->link = (uint32_t)free;
            free = link;
            link = next;
            taken++;
        } while (link);
        bits &= bits - 1;
    } while (bits && end < enough);
    *gb_ring_word(ring, ring->cursor) = bits;
    ring->free = free;
    batch->held -= taken - (size_t)(end - batch->end);
    batch->end = end;
    batch->boundary = gb_ring_entry(ring, free)->key;
}

/* Where the ring has more to do than follow its bitmap: the entries of the first key, one by one.
 */
static bool take_first_key(gb_batch *batch, gb_ring *ring) {
    while (gb_ring_pop(ring, batch->end, GB_LIFO)) {
        if (batch->end->key != batch->first->key) {
            gb_ring_push(ring, *batch->end, GB_LIFO);
            break;
        }
        batch->boundary = batch->end++->key;
    }
    return batch->end > batch->first && !ring->out_of_memory;
}

bool gb_batch_refill(gb_batch *batch, gb_ring *ring, gb_tie_break tie_break) {
    if (!make_room(batch, ring)) {
        return false;
    }
    while (batch->end == batch->first && gb_ring_advance(ring)) {
        take_lists(batch, ring);
        /* A cursor that went looking further would take the window away from the keys in hand. */
        while (batch->end < batch->first + ENOUGH / 2 && ring->cursor + 1 < ring->alarm &&
               *gb_ring_word(ring, ring->cursor + 1)) {
            gb_ring_move_cursor(ring, ring->cursor + 1);
            take_lists(batch, ring);
        }
    }
    if (batch->end == batch->first && !take_first_key(batch, ring)) {
        return false;
    }
    batch->end->key = GB_RING_LAST_KEY;
    if (tie_break == GB_HIGH_G) {
        sort_ties(batch);
    }
    return true;
}
