/* The copies of the best-first loop that are compiled, and the choice among them. */
#include "astar_loop.h"

/* A bound above the cost was none: the heuristic has overestimated, and the count stays unknown. */
GB_INLINE void report_necessary(const run *self, gb_outcome outcome, gb_cost cost) {
    if (outcome == GB_NO_PATH) {
        gb_report_counter(&self->search->query, NECESSARY, self->expanded);
    } else if (outcome == GB_SOLVED && self->lower_bound == cost) {
        gb_report_counter(&self->search->query, NECESSARY, self->expanded_below);
    }
}

GB_INLINE gb_outcome find(best_first *search, gb_result *result, tuning is) {
    run self = {.search = search};
    gb_outcome outcome = astar(&self, result, is);
    if (is.counts_necessary) {
        report_necessary(&self, outcome, result->cost);
    }
    result->counters = (gb_counters){
        .expanded = self.expanded,
        .generated = self.generated,
        .reopened = self.reopened,
        .peak_open = self.peak_open,
        .memory_bytes =
            self.touched * search->node_bytes + gb_open_peak_bytes(&search->open, is.open_list),
    };
    if (gb_open_has_ring(is.open_list)) {
        gb_ring_finish(&search->open.ring);
    }
    gb_nodes_forget(&search->nodes, self.highest_g + search->grid.dearest_move);
    return outcome;
}

/* The tunings that get a copy of their own: open list, tie rule, closed nodes, estimate, whether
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

#define TUNING(list, tie, closing, estimating, is_uniform, is_weighted)                         \
    {                                                                                           \
        .open_list = (list), .tie_break = (tie), .closed = (closing), .estimate = (estimating), \
        .uniform = (is_uniform), .weighted_key = (is_weighted)                                  \
    }

#define INSTANCE(name, is)                                                 \
    static gb_outcome find_##name(best_first *search, gb_result *result) { \
        return find(search, result, is);                                   \
    }

#define TUNED_INSTANCE(name, ...) INSTANCE(name, ((tuning)TUNING(__VA_ARGS__)))
#define TUNED_ENTRY(name, ...) {TUNING(__VA_ARGS__), find_##name},

/* Only the open list is fixed, and the rarely used features are off. */
GB_INLINE tuning with_list(tuning is, gb_open_kind open_list) {
    is.open_list = open_list;
    is.hashed = is.pathmax = is.traced = false;
    return is;
}

GB_INLINE tuning with_hashing(tuning is) {
    is.hashed = true;
    return is;
}

/* Whether it has nothing that TUNED leaves off. */
static bool is_plain(tuning is) {
    return !is.reversed && !is.counts_necessary && is.priority == GB_LINEAR;
}

TUNED(TUNED_INSTANCE)
INSTANCE(with_ring, with_list(search->tuning, GB_RING))
INSTANCE(with_steady_ring, with_list(search->tuning, GB_STEADY_RING))
INSTANCE(with_batched_ring, with_list(search->tuning, GB_BATCHED_RING))
INSTANCE(with_binary_heap, with_list(search->tuning, GB_BINARY_HEAP))
INSTANCE(with_hashed_nodes, with_hashing(with_list(search->tuning, GB_BINARY_HEAP)))
INSTANCE(with_lazy_heap, with_list(search->tuning, GB_LAZY_HEAP))

INSTANCE(by_table,
         ((tuning)TUNING(GB_STEADY_RING, GB_LIFO, CLOSED_IS_FINAL, BY_TABLE, true, false)))

INSTANCE(astar_pathmax, ((tuning){.open_list = GB_BATCHED_RING,
                                  .tie_break = GB_LIFO,
                                  .closed = CLOSED_REOPENS,
                                  .estimate = BY_CALL,
                                  .uniform = true,
                                  .pathmax = true}))

/* With a consistent table, these expand what A* with a formula would. */
best_first_instance *gb_best_first_table_instance(best_first_instance *own) {
    bool fits =
        own == find_astar_by_call || own == find_astar_reopening || own == find_astar_pathmax;
    return fits ? find_by_table : NULL;
}

gb_outcome gb_best_first_find_any(best_first *search, gb_result *result) {
    tuning is = search->tuning;
    is.traced = search->query.trace != NULL;
    return find(search, result, is);
}

best_first_instance *gb_best_first_instance(tuning is) {
    static const struct {
        tuning tuning;
        best_first_instance *instance;
    } tuned[] = {TUNED(TUNED_ENTRY)};
    if (is.hashed) {
        bool fits = is.open_list == GB_BINARY_HEAP && !is.pathmax;
        return fits ? find_with_hashed_nodes : gb_best_first_find_any;
    }
    if (is.pathmax) {
        is.pathmax = false;
        bool fits = gb_best_first_instance(is) == find_astar_reopening;
        return fits ? find_astar_pathmax : gb_best_first_find_any;
    }
    for (size_t i = 0; i < sizeof tuned / sizeof *tuned && is_plain(is); i++) {
        tuning own = tuned[i].tuning;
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
