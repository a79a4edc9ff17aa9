/* MM: expands the node, of either side, with the least max(f, 2g + epsilon), so that no side goes
 * beyond the middle of an optimal path. Optimal with an admissible heuristic.
 * Holte, Felner, Sharon, Sturtevant and Chen, "MM: A Bidirectional Search Algorithm That Is
 * Guaranteed to Meet in the Middle", 2017.
 *
 * The stopping rule also asks for each side's least f and least g. It cannot stop the search before
 * the sides have met, so the heaps that give them are filled only then. */
#include "bidirectional.h"

enum { BY_F, BY_G };

typedef struct mm {
    gb_bidirectional both;
    gb_cost epsilon;
    bool fills_heaps;
    gb_heap heaps[2][2]; /* by side and order; they keep entries of nodes that are not open */
    uint32_t peaks[2][2];
    gb_heap drained;
} mm;

static void push_on_heaps(mm *self, int side, gb_cell cell, gb_cost g, gb_cost h) {
    for (int order = BY_F; order <= BY_G; order++) {
        gb_heap *heap = &self->heaps[side][order];
        if (!gb_heap_reserve(heap, 1)) {
            self->both.out_of_memory = true;
            return;
        }
        gb_heap_push(heap, (gb_entry){.key = order == BY_F ? g + h : g, .g = g, .cell = cell},
                     GB_LIFO);
        uint32_t *peak = &self->peaks[side][order];
        *peak = heap->count > *peak ? heap->count : *peak;
    }
}

GB_INLINE void enlist(gb_bidirectional *both, int side, gb_way way, gb_cost h, bool plain) {
    (void)plain;
    mm *self = (mm *)both;
    gb_cost rest = h > way.g + self->epsilon ? h : way.g + self->epsilon;
    gb_queue_push_successor(&both->sides[side].open, (gb_queued){way.g + rest, way.cell, way.g});
    if (self->fills_heaps) {
        push_on_heaps(self, side, way.cell, way.g, h);
    }
}

/* Copies a side's open list to its heaps, and leaves it in the order that it had. */
static void fill_heaps(mm *self, int side) {
    gb_side *own = &self->both.sides[side];
    gb_heap *drained = &self->drained;
    drained->count = 0;
    self->both.out_of_memory |= !gb_side_drain(own, drained);
    if (drained->count > 0) {
        gb_cost least = drained->entries[0].key;
        gb_cost fall = gb_side_fall(own, least);
        gb_queue_start(&own->open, least, fall, fall + 2 * own->grid->dearest_move);
    }
    while (drained->count > 0) {
        gb_entry entry = drained->entries[--drained->count];
        gb_queue_push(&own->open, (gb_queued){entry.key, entry.cell, entry.g});
        push_on_heaps(self, side, entry.cell, entry.g,
                      gb_side_estimate(own, gb_grid_point(own->grid, entry.cell), false));
    }
}

static gb_cost least(mm *self, int side, int order) {
    gb_heap *heap = &self->heaps[side][order];
    while (heap->count > 0 &&
           !gb_side_is_open_at(&self->both.sides[side], heap->entries->cell, heap->entries->g)) {
        gb_heap_remove(heap, 0, GB_LIFO);
    }
    return heap->count > 0 ? heap->entries->key : GB_COST_INFINITE;
}

static gb_cost lower_bound(mm *self, gb_cost least_priority) {
    gb_cost bounds[] = {
        least(self, FORWARD, BY_F),
        least(self, BACKWARD, BY_F),
        least(self, FORWARD, BY_G) + least(self, BACKWARD, BY_G) + self->both.least_move,
    };
    gb_cost highest = least_priority;
    for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++) {
        highest = bounds[i] > highest ? bounds[i] : highest;
    }
    return highest;
}

/* False at a limit. */
GB_INLINE bool search(mm *self, bool plain) {
    gb_bidirectional *both = &self->both;
    for (;;) {
        if (GB_RARELY(both->best < GB_COST_INFINITE && !self->fills_heaps)) {
            self->fills_heaps = true;
            fill_heaps(self, FORWARD);
            fill_heaps(self, BACKWARD);
        }
        const gb_queued *forward = gb_side_first(&both->sides[FORWARD]);
        const gb_queued *backward = gb_side_first(&both->sides[BACKWARD]);
        if (!forward || !backward) {
            return true;
        }
        int side = backward->key < forward->key;
        gb_queued first = gb_queue_take(&both->sides[side].open);
        if (self->fills_heaps && gb_bidirectional_proves(both, lower_bound(self, first.key))) {
            return true;
        }
        if (gb_bidirectional_must_stop(both)) {
            return false;
        }
        gb_bidirectional_expand(both, side, first.cell, first.g, enlist, plain);
    }
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    mm *self = state;
    self->fills_heaps = self->both.counts_necessary;
    gb_bidirectional_start(&self->both, query, 0, 2, enlist);
    bool proved = self->both.sides->is_plain ? search(self, true) : search(self, false);
    gb_outcome outcome = gb_bidirectional_finish(&self->both, proved, result);
    for (int side = FORWARD; side <= BACKWARD; side++) {
        for (int order = BY_F; order <= BY_G; order++) {
            result->counters.memory_bytes += (int64_t)(self->peaks[side][order] * sizeof(gb_entry));
            self->heaps[side][order].count = self->peaks[side][order] = 0;
        }
    }
    return outcome;
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    gb_status status = gb_bidirectional_create(setup, sizeof(mm), state, error);
    if (status == GB_OK) {
        mm *self = *state;
        self->epsilon = gb_config_flag(setup->config, "epsilon") ? self->both.least_move : 0;
        self->drained.allocator = setup->allocator;
        for (int side = FORWARD; side <= BACKWARD; side++) {
            self->heaps[side][BY_F] = self->heaps[side][BY_G] = self->drained;
        }
    }
    return status;
}

static void destroy(void *state) {
    mm *self = state;
    gb_allocator *allocator = self->drained.allocator;
    for (int side = FORWARD; side <= BACKWARD; side++) {
        gb_release(allocator, self->heaps[side][BY_F].entries);
        gb_release(allocator, self->heaps[side][BY_G].entries);
    }
    gb_release(allocator, self->drained.entries);
    gb_bidirectional_destroy(self);
}

static const gb_option options[] = {
    GB_BIDIRECTIONAL_OPTIONS,
    {.name = "epsilon",
     .type = GB_OPTION_FLAG,
     .default_value = "true",
     .summary = "add the cost of the cheapest move to the priority's 2g"},
    {0},
};

const gb_search gb_mm = {
    .info = GB_SEARCH_INFO("mm", "MM: from both ends, and never beyond the middle", options),
    .find = find,
    .create = create,
    .destroy = destroy,
    .accepts = gb_bidirectional_accepts,
    GB_BIDIRECTIONAL_FIELDS,
};
