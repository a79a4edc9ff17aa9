#include "../../algorithms/core/open_list.h"
#include "support/world.h"

enum { PUSHES = 600, MOST = PUSHES + 8 };

/* The order, written apart from gb_entry_before. `cell` is the time of insertion. */
static bool is_before(gb_entry a, gb_entry b, gb_tie_break tie_break) {
    if (a.key != b.key) {
        return a.key < b.key;
    }
    if (tie_break == GB_HIGH_G && a.g != b.g) {
        return a.g > b.g;
    }
    return (a.cell < b.cell) == (tie_break == GB_FIFO);
}

static gb_entry take_first(gb_entry *entries, size_t *count, gb_tie_break tie_break) {
    size_t first = 0;
    for (size_t i = 1; i < *count; i++) {
        first = is_before(entries[i], entries[first], tie_break) ? i : first;
    }
    gb_entry taken = entries[first];
    entries[first] = entries[--*count];
    return taken;
}

/* Keys lie from `fall` below the last one taken to less than `spread` above that. */
static void compare_with_a_scan(gb_open_list *open, gb_nodes *nodes, gb_random *random,
                                gb_open_kind kind, gb_tie_break tie_break) {
    static gb_entry waiting[MOST];
    size_t count = 0;
    gb_cost last = 1 << 30;
    uint64_t spread = (uint64_t)1 << gb_random_below(random, 19);
    gb_cost fall = (gb_cost)gb_random_below(random, spread) * (gb_cost)gb_random_below(random, 2);
    gb_cost above = (gb_cost)gb_random_below(random, 200000);
    bool steady = kind == GB_STEADY_RING;
    gb_ring_start(&open->ring, last, steady ? 0 : (gb_cost)gb_random_below(random, 500),
                  steady ? above + (gb_cost)spread : above);
    gb_batch_start(&open->batch);
    bool drain = gb_random_below(random, 2);
    for (gb_cell serial = 0; serial < PUSHES || (drain && count);) {
        /* A search ends with an empty list, and only then may the steady ring lose its place. */
        uint64_t pushes = gb_random_below(random, 5) + (steady && !count);
        for (; serial < PUSHES && pushes > 0; pushes--, serial++) {
            gb_cost key = last - (steady ? 0 : fall) + (gb_cost)gb_random_below(random, spread);
            g_assert(key >= 0);
            gb_cost g = (gb_cost)gb_random_below(random, 20);
            gb_nodes_set(nodes, serial, gb_node_make(g, 0));
            waiting[count] = (gb_entry){key, g, gb_entry_order(tie_break, serial), serial, 0};
            gb_open_insert(open, waiting[count++], false, false, kind, tie_break);
        }
        gb_entry entry = {0};
        quickly_assert(gb_open_pop(open, &entry, kind, tie_break) == (count > 0),
                       "wrongly empty or not");
        if (count) {
            quickly_assert(entry.cell == take_first(waiting, &count, tie_break).cell,
                           "out of order: kind %d, ties %d", kind, tie_break);
            last = entry.key;
        }
    }
}

static void check_order(gb_open_kind kind, gb_tie_break tie_break) {
    static uint64_t words[MOST];
    gb_random random = {1};
    gb_allocator allocator = {0};
    gb_nodes nodes = {.words = words};
    gb_open_list open = {.batch.nodes = &nodes};
    int splits = 0;
    cr_assert(gb_ring_create(&open.ring, &allocator, 16384, tie_break));
    for (int round = 0; round < 300; round++) {
        compare_with_a_scan(&open, &nodes, &random, kind, tie_break);
        splits += open.ring.mask > 2047;
        gb_ring_finish(&open.ring);
    }
    gb_ring_destroy(&open.ring);
    gb_release(&allocator, open.batch.block);
    cr_assert_eq(allocator.live, 0);
    cr_assert_gt(splits, 10);
}

Test(ring, gives_the_exact_order_however_badly_it_is_tuned) {
    check_order(GB_RING, GB_LIFO);
    check_order(GB_RING, GB_FIFO);
}

Test(ring, so_it_does_with_steady_keys) {
    check_order(GB_STEADY_RING, GB_LIFO);
    check_order(GB_STEADY_RING, GB_FIFO);
}

Test(ring, so_it_does_in_batches) {
    check_order(GB_BATCHED_RING, GB_LIFO);
    check_order(GB_BATCHED_RING, GB_HIGH_G);
}
