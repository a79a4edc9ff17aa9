/* NBS: a path through open nodes u and v of the two sides costs at least the largest of f(u), f(v)
 * and g(u) + g(v) + the cheapest move. It expands both nodes of a pair for which that is least, and
 * so makes at most twice the necessary expansions of any search of its kind. Optimal with an
 * admissible heuristic.
 * Chen, Holte, Zilles and Sturtevant, "Front-to-End Bidirectional Heuristic Search with
 * Near-Optimal Node Expansions", 2017.
 *
 * A side's open list holds the paper's waiting nodes, by f. Once f is within the lower bound, a
 * node moves to the ready heap, by g. */
#include "bidirectional.h"

typedef struct nbs {
    gb_bidirectional both;
    gb_cost bound;
    gb_heap ready[2]; /* an entry's key is g */
    uint32_t ready_peak[2];
    int64_t readied;
} nbs;

GB_INLINE void make_ready(nbs *self, int side, gb_cell cell, gb_cost g) {
    gb_heap *ready = &self->ready[side];
    if (GB_RARELY(!gb_heap_reserve(ready, 1))) {
        self->both.out_of_memory = true;
        return;
    }
    gb_heap_push(ready, (gb_entry){g, g, gb_entry_order(GB_LIFO, ++self->readied), cell, 0},
                 GB_LIFO);
    self->ready_peak[side] =
        ready->count > self->ready_peak[side] ? ready->count : self->ready_peak[side];
}

GB_INLINE void enlist(gb_bidirectional *both, int side, gb_way way, gb_cost h, bool plain) {
    (void)plain;
    nbs *self = (nbs *)both;
    if (way.g + h < self->bound) {
        make_ready(self, side, way.cell, way.g);
    } else {
        gb_queue_push(&both->sides[side].open, (gb_queued){way.g + h, way.cell, way.g});
    }
}

/* GB_COST_INFINITE when no node is ready. */
GB_INLINE gb_cost least_ready_g(nbs *self, int side) {
    gb_heap *ready = &self->ready[side];
    while (ready->count > 0) {
        if (gb_side_g(&self->both.sides[side], ready->entries->cell) == ready->entries->key) {
            return ready->entries->key;
        }
        gb_heap_remove(ready, 0, GB_LIFO);
    }
    return GB_COST_INFINITE;
}

/* Makes a side's first waiting node ready if its f is within the bound. Returns that f, or
 * GB_COST_INFINITE when no node waits. */
GB_INLINE gb_cost admit_one(nbs *self, int side) {
    gb_side *own = &self->both.sides[side];
    const gb_queued *waiting = gb_side_first(own);
    if (!waiting) {
        return GB_COST_INFINITE;
    }
    if (waiting->key <= self->bound) {
        gb_queue_take(&own->open);
        make_ready(self, side, waiting->cell, waiting->g);
    }
    return waiting->key;
}

/* Raises the bound until the first ready nodes are a pair within it. False if there is no pair. */
GB_INLINE bool prepare_pair(nbs *self) {
    for (;;) {
        gb_cost forward_g = least_ready_g(self, FORWARD);
        gb_cost backward_g = least_ready_g(self, BACKWARD);
        gb_cost through = forward_g + backward_g + self->both.least_move;
        if (through <= self->bound) {
            return true;
        }
        gb_cost forward_f = admit_one(self, FORWARD);
        gb_cost backward_f = admit_one(self, BACKWARD);
        if (GB_RARELY((forward_g == GB_COST_INFINITE && forward_f == GB_COST_INFINITE) ||
                      (backward_g == GB_COST_INFINITE && backward_f == GB_COST_INFINITE))) {
            return false;
        }
        gb_cost least_f = forward_f < backward_f ? forward_f : backward_f;
        if (least_f > self->bound) {
            self->bound = least_f < through ? least_f : through;
        }
    }
}

/* False at a limit. */
GB_INLINE bool search(nbs *self, bool plain) {
    gb_bidirectional *both = &self->both;
    while (prepare_pair(self)) {
        for (int side = FORWARD; side <= BACKWARD; side++) {
            if (gb_bidirectional_proves(both, self->bound)) {
                return true;
            }
            if (gb_bidirectional_must_stop(both)) {
                return false;
            }
            gb_entry first = gb_heap_remove(&self->ready[side], 0, GB_LIFO);
            gb_bidirectional_expand(both, side, first.cell, first.key, enlist, plain);
        }
    }
    return true;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    nbs *self = state;
    self->bound = self->readied = 0;
    gb_bidirectional_start(&self->both, query, 2, 2, enlist);
    bool proved = self->both.sides->is_plain ? search(self, true) : search(self, false);
    gb_outcome outcome = gb_bidirectional_finish(&self->both, proved, result);
    for (int side = FORWARD; side <= BACKWARD; side++) {
        result->counters.memory_bytes += (int64_t)(self->ready_peak[side] * sizeof(gb_entry));
        self->ready[side].count = self->ready_peak[side] = 0;
    }
    return outcome;
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    gb_status status = gb_bidirectional_create(setup, sizeof(nbs), state, error);
    if (status == GB_OK) {
        nbs *self = *state;
        self->both.skips_closed =
            gb_backward_promises(setup->heuristic->promises, setup->grid) & GB_CONSISTENT;
        self->ready[FORWARD].allocator = self->ready[BACKWARD].allocator = setup->allocator;
    }
    return status;
}

static void destroy(void *state) {
    nbs *self = state;
    for (int side = FORWARD; side <= BACKWARD; side++) {
        gb_release(self->ready[side].allocator, self->ready[side].entries);
    }
    gb_bidirectional_destroy(self);
}

static const gb_option options[] = {GB_BIDIRECTIONAL_OPTIONS, {0}};

const gb_search gb_nbs = {
    .info =
        GB_SEARCH_INFO("nbs", "NBS: from both ends, in pairs with the least lower bound", options),
    .find = find,
    .create = create,
    .destroy = destroy,
    .accepts = gb_bidirectional_accepts,
    GB_BIDIRECTIONAL_FIELDS,
};
