/* The copies of the best-first loop that are compiled, and the choice among them. */
#include "best_first_loop.h"

/* The variants that get a copy of their own: open list, tie rule, closed nodes, estimate, whether
 * the grid is uniform, and whether the key is weighted. */
#define TUNED(X)                                                                                \
    X(dijkstra, GB_STEP_QUEUES, GB_FIFO, CLOSED_IS_FINAL, NO_ESTIMATE, true, false)             \
    X(dijkstra_on_terrain, GB_STEADY_RING, GB_FIFO, CLOSED_IS_FINAL, NO_ESTIMATE, false, false) \
    X(astar, GB_STEADY_RING, GB_LIFO, CLOSED_IS_FINAL, BY_FORMULA, true, false)                 \
    X(astar_on_terrain, GB_STEADY_RING, GB_LIFO, CLOSED_IS_FINAL, BY_FORMULA, false, false)     \
    X(astar_high_g, GB_BATCHED_RING, GB_HIGH_G, CLOSED_IS_FINAL, BY_FORMULA, true, false)       \
    X(astar_by_call, GB_BATCHED_RING, GB_LIFO, CLOSED_STAYS, BY_CALL, true, false)              \
    X(astar_reopening, GB_BATCHED_RING, GB_LIFO, CLOSED_REOPENS, BY_CALL, true, false)          \
    X(astar_inconsistent, GB_RING, GB_LIFO, CLOSED_REOPENS, BY_FORMULA, true, false)            \
    X(wastar, GB_RING, GB_LIFO, CLOSED_STAYS, BY_FORMULA, true, true)

#define VARIANT(list, tie, closing, estimating, is_uniform, is_weighted)                        \
    {                                                                                           \
        .open_list = (list), .tie_break = (tie), .closed = (closing), .estimate = (estimating), \
        .uniform = (is_uniform), .weighted_key = (is_weighted)                                  \
    }

#define INSTANCE(name, is)                                                 \
    static gb_outcome find_##name(best_first *search, gb_result *result) { \
        return find(search, result, is);                                   \
    }

#define TUNED_INSTANCE(name, ...) INSTANCE(name, ((variant)VARIANT(__VA_ARGS__)))
#define TUNED_ENTRY(name, ...) {VARIANT(__VA_ARGS__), find_##name},

/* Only the open list is fixed, and the rarely used features are off. */
GB_INLINE variant with_list(variant is, gb_open_kind open_list) {
    is.open_list = open_list;
    is.hashed = is.pathmax = is.traced = false;
    return is;
}

/* Whether it has nothing that TUNED leaves off. */
static bool is_plain(variant is) {
    return !is.reversed && !is.counts_necessary && is.priority == GB_LINEAR;
}

TUNED(TUNED_INSTANCE)
INSTANCE(with_ring, with_list(search->variant, GB_RING))
INSTANCE(with_steady_ring, with_list(search->variant, GB_STEADY_RING))
INSTANCE(with_batched_ring, with_list(search->variant, GB_BATCHED_RING))
INSTANCE(with_binary_heap, with_list(search->variant, GB_BINARY_HEAP))
INSTANCE(with_lazy_heap, with_list(search->variant, GB_LAZY_HEAP))

INSTANCE(by_table,
         ((variant)VARIANT(GB_STEADY_RING, GB_LIFO, CLOSED_IS_FINAL, BY_TABLE, true, false)))

/* With a consistent table, these two expand what A* with a formula would. */
best_first_instance *gb_best_first_table_instance(best_first_instance *own) {
    return own == find_astar_by_call || own == find_astar_reopening ? find_by_table : NULL;
}

gb_outcome gb_best_first_find_any(best_first *search, gb_result *result) {
    variant is = search->variant;
    is.traced = search->query.trace != NULL;
    return find(search, result, is);
}

best_first_instance *gb_best_first_instance(variant is) {
    static const struct {
        variant variant;
        best_first_instance *instance;
    } tuned[] = {TUNED(TUNED_ENTRY)};
    if (is.hashed || is.pathmax) {
        return gb_best_first_find_any;
    }
    for (size_t i = 0; i < sizeof tuned / sizeof *tuned && is_plain(is); i++) {
        variant own = tuned[i].variant;
        if (own.open_list == is.open_list && own.tie_break == is.tie_break &&
            own.closed == is.closed && own.estimate == is.estimate && own.uniform == is.uniform &&
            own.weighted_key == is.weighted_key) {
            return tuned[i].instance;
        }
    }
    switch (is.open_list) {
    case GB_RING:
        return find_with_ring;
    case GB_STEADY_RING:
        return find_with_steady_ring;
    case GB_BATCHED_RING:
        return find_with_batched_ring;
    case GB_BINARY_HEAP:
        return find_with_binary_heap;
    case GB_LAZY_HEAP:
        return find_with_lazy_heap;
    default:
        return gb_best_first_find_any;
    }
}
