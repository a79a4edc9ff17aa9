/* D* Lite's queue against its plain twin, a scan of all cells. */
#include "../../algorithms/search/incremental/dstar_lite_queue.h"

#include <criterion/criterion.h>

enum { CELLS = 40 };

typedef struct plain_queue {
    bool holds[CELLS];
    int64_t rank[CELLS]; /* the key as one number */
} plain_queue;

/* CELLS if it is empty. */
static gb_cell plain_top(const plain_queue *plain) {
    gb_cell top = CELLS;
    for (gb_cell cell = 0; cell < CELLS; cell++) {
        if (plain->holds[cell] && (top == CELLS || plain->rank[cell] < plain->rank[top])) {
            top = cell;
        }
    }
    return top;
}

Test(dstar_lite_queue, the_top_is_the_least_key_and_then_the_least_cell) {
    gb_allocator allocator = {0};
    uint32_t places[CELLS] = {0};
    queue fast = {.places = places, .allocator = &allocator};
    plain_queue plain = {0};
    gb_random random = {1};
    int wrong = 0;
    for (int step = 0; step < 100000 && queue_reserve(&fast); step++) {
        bool drains = step / 100 % 3 == 0 && queue_size(&fast) > 0;
        gb_cell cell = drains ? plain_top(&plain) : (gb_cell)gb_random_below(&random, CELLS);
        int64_t rank = (int64_t)gb_random_below(&random, 24);
        key priority = {rank / 4, rank % 4 - 2};
        bool removes = plain.holds[cell] && gb_random_below(&random, drains ? 1 : 3) == 0;
        if (removes) {
            queue_remove(&fast, cell);
        } else if (plain.holds[cell]) {
            queue_update(&fast, cell, priority);
        } else {
            queue_insert(&fast, cell, priority);
        }
        plain.holds[cell] = !removes;
        plain.rank[cell] = rank;
        wrong += (queue_size(&fast) ? queue_top(&fast)->cell : CELLS) != plain_top(&plain);
    }
    cr_assert_gt(fast.capacity, CELLS);
    cr_assert_eq(wrong, 0);
    gb_release(&allocator, fast.entries);
}
