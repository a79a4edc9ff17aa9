/* A side, behind functions, so that no plugin depends on how its parts are laid out. */
#include <gridbench/frontier.h>

#include "side.h"

/* Added to a priority, since the open list takes no negative keys. */
#define KEY_OF_ZERO ((gb_cost)1 << 61)
#define HIGHEST_PRIORITY ((gb_cost)1 << 62)

struct gb_frontier {
    gb_side side;
    bool reopens;

    /* Of the query in progress. */
    gb_query query;
    gb_result *result;
    gb_priority *priority;
    void *user;
    gb_frontier_node first;
    int64_t peak_open;
    gb_counters earlier; /* of the frontiers that were finished before this one started */
    bool stopped;        /* by `limit` */
    gb_outcome limit;
};

gb_status gb_frontier_create(const gb_setup *setup, unsigned flags, gb_frontier **frontier,
                             gb_error *error) {
    *frontier = NULL;
    if (flags & ~(unsigned)(GB_FRONTIER_REOPEN | GB_FRONTIER_BACKWARD)) {
        return gb_fail(error, GB_BAD_INPUT, "this gridbench's frontier lacks one of the flags %#x",
                       flags);
    }
    bool backward = flags & GB_FRONTIER_BACKWARD;
    gb_status status = backward ? gb_backward_accepts(setup->config, setup->grid, error) : GB_OK;
    if (status != GB_OK) {
        return status;
    }
    gb_frontier *self = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self || !gb_side_create(&self->side, setup, backward)) {
        gb_frontier_destroy(self);
        return gb_fail(error, GB_NO_MEMORY, "out of memory for the nodes");
    }
    self->reopens = flags & GB_FRONTIER_REOPEN;
    *frontier = self;
    return GB_OK;
}

void gb_frontier_destroy(gb_frontier *frontier) {
    if (frontier) {
        gb_side_destroy(&frontier->side);
        gb_release(frontier->side.allocator, frontier);
    }
}

GB_INLINE gb_cost key_of(gb_cost priority) {
    if (GB_RARELY(priority < -KEY_OF_ZERO || priority > HIGHEST_PRIORITY)) {
        priority = priority < 0 ? -KEY_OF_ZERO : HIGHEST_PRIORITY;
    }
    return priority + KEY_OF_ZERO;
}

/* The first priority against the first estimate tells roughly how the keys will move. */
static void start_open_list(gb_side *side, gb_cost priority, gb_cost h) {
    double size = fabs((double)priority);
    double rise = 2 * (double)side->grid->dearest_move * (h > 0 ? fmax(1, size / (double)h) : 1);
    double fall = priority == h ? (double)gb_side_fall(side, h) : rise + size;
    gb_queue_start(&side->open, key_of(priority), (gb_cost)fmin(fall, 0x1p60),
                   (gb_cost)fmin(fall + rise, 0x1p60));
}

GB_INLINE const gb_frontier_node *find_first(gb_frontier *frontier) {
    const gb_queued *entry = gb_side_first(&frontier->side);
    if (GB_RARELY(!entry)) {
        return NULL;
    }
    frontier->first = (gb_frontier_node){entry->cell, entry->g, entry->key - KEY_OF_ZERO};
    return &frontier->first;
}

const gb_frontier_node *gb_frontier_start(gb_frontier *frontier, const gb_query *query,
                                          gb_result *result, gb_priority *priority, void *user) {
    gb_side *side = &frontier->side;
    if (side->query) {
        gb_side_finish(side, &(gb_counters){0});
    }
    if (result->counters.generated < 0) {
        result->counters = (gb_counters){0};
    }
    frontier->earlier = result->counters;
    result->counters.peak_open = result->counters.memory_bytes = 0;
    frontier->query = *query;
    frontier->result = result;
    frontier->priority = priority;
    frontier->user = user;
    frontier->stopped = false;

    gb_way way = gb_side_start(side, &frontier->query);
    gb_cost h = gb_side_estimate(side, way.point, false);
    gb_cost first = priority(user, way.cell, 0, h);
    start_open_list(side, first, h);
    if (first != GB_COST_INFINITE) {
        gb_side_open(side, way, h, false);
        gb_queue_push(&side->open, (gb_queued){key_of(first), way.cell, 0});
    }
    frontier->peak_open = gb_side_open_count(side);
    return find_first(frontier);
}

GB_INLINE const gb_frontier_node *expand(gb_frontier *frontier, bool plain) {
    gb_side *side = &frontier->side;
    gb_queued first = gb_queue_take(&side->open);
    for (gb_expansion from = gb_side_expand(side, first.cell, first.g, plain); from.moves;) {
        gb_way way = gb_side_take_way(side, &from, plain);
        if (!frontier->reopens && GB_RARELY(gb_side_has_closed(side, way.cell))) {
            continue;
        }
        gb_cost h = gb_side_estimate(side, way.point, plain);
        gb_cost priority = frontier->priority(frontier->user, way.cell, way.g, h);
        if (priority != GB_COST_INFINITE) {
            gb_side_open(side, way, h, plain);
            gb_queue_push_successor(&side->open, (gb_queued){key_of(priority), way.cell, way.g});
        }
    }
    int64_t open = gb_side_open_count(side);
    frontier->peak_open = open > frontier->peak_open ? open : frontier->peak_open;
    return find_first(frontier);
}

__attribute__((noinline)) static const gb_frontier_node *expand_any(gb_frontier *frontier) {
    return expand(frontier, false);
}

const gb_frontier_node *gb_frontier_expand(gb_frontier *frontier) {
    if (GB_RARELY(!frontier->side.open.holds_first)) {
        return NULL;
    }
    int64_t *expanded = &frontier->result->counters.expanded;
    if (GB_RARELY(gb_limit_reached(&frontier->query, *expanded))) {
        frontier->stopped = true;
        frontier->limit = gb_limit_outcome(&frontier->query, *expanded);
        return NULL;
    }
    ++*expanded;
    return frontier->side.is_plain ? expand(frontier, true) : expand_any(frontier);
}

gb_cost gb_frontier_g(const gb_frontier *frontier, gb_cell cell) {
    const gb_side *side = &frontier->side;
    return cell < side->grid->cell_count && gb_side_has_reached(side, cell) ? gb_side_g(side, cell)
                                                                            : GB_COST_INFINITE;
}

static gb_outcome outcome_at(gb_frontier *frontier, gb_cell cell) {
    if (frontier->side.open.out_of_memory) {
        return GB_MEMORY_LIMIT;
    }
    if (frontier->stopped) {
        return frontier->limit;
    }
    if (gb_frontier_g(frontier, cell) == GB_COST_INFINITE) {
        return GB_NO_PATH;
    }
    return gb_side_append_path(&frontier->side, cell, frontier->result) ? GB_SOLVED
                                                                        : GB_MEMORY_LIMIT;
}

gb_outcome gb_frontier_finish(gb_frontier *frontier, gb_cell cell) {
    gb_outcome outcome = outcome_at(frontier, cell);
    gb_counters *counters = &frontier->result->counters;
    counters->peak_open += frontier->peak_open;
    counters->expanded -= frontier->side.expanded; /* these were added one by one */
    gb_side_finish(&frontier->side, counters);
    gb_counters earlier = frontier->earlier;
    counters->peak_open =
        earlier.peak_open > counters->peak_open ? earlier.peak_open : counters->peak_open;
    counters->memory_bytes = earlier.memory_bytes > counters->memory_bytes ? earlier.memory_bytes
                                                                           : counters->memory_bytes;
    return outcome;
}
