/* BAE*: each side expands nodes in the order of b = f + d, where d = g - (the other side's h) is
 * the error that the other side's heuristic is known to make at the node. Half the sum of the two
 * least b is a lower bound. Optimal with a heuristic that is consistent both ways.
 * Sadhukhan, 2013; Alcazar, Riddle and Barley, "A Unifying View on Individual Bounds and Heuristic
 * Inaccuracies in Bidirectional Search", 2020. */
#include "bidirectional.h"

#include <gridbench/planner.h>

#include "../../core/fraction.h"

enum { ALTERNATE, SMALLER };

typedef struct bae {
    gb_bidirectional both;
    bool takes_smaller;
    gb_cost granule; /* every path costs a multiple of it */
} bae;

GB_INLINE void enlist(gb_bidirectional *both, int side, gb_way way, gb_cost h, bool plain) {
    gb_cost d = way.g - gb_side_estimate(&both->sides[!side], way.point, plain);
    /* A heuristic that breaks its promise must not make a key negative. */
    gb_cost b = way.g + h + (d > 0 ? d : 0);
    gb_queue_push_successor(&both->sides[side].open, (gb_queued){b, way.cell, way.g});
}

GB_INLINE gb_cost lower_bound(const bae *self, gb_cost forward_b, gb_cost backward_b) {
    gb_cost half = (forward_b + backward_b + 1) / 2;
    return self->granule == 1 ? half : (half + self->granule - 1) / self->granule * self->granule;
}

/* The first open node that the other side has not closed. One that it has closed lies on no path
 * that is still unknown. */
GB_INLINE const gb_queued *first_of(gb_bidirectional *both, int side) {
    gb_side *own = &both->sides[side];
    const gb_queued *first = gb_side_first(own);
    while (first && GB_RARELY(gb_side_has_closed(&both->sides[!side], first->cell))) {
        gb_side_drop_first(own);
        first = gb_side_first(own);
    }
    return first;
}

/* False at a limit. */
GB_INLINE bool search(bae *self, bool plain) {
    gb_bidirectional *both = &self->both;
    for (int side = FORWARD;; side = !side) {
        const gb_queued *forward = first_of(both, FORWARD);
        const gb_queued *backward = first_of(both, BACKWARD);
        if (!forward || !backward ||
            gb_bidirectional_proves(both, lower_bound(self, forward->key, backward->key))) {
            return true;
        }
        if (gb_bidirectional_must_stop(both)) {
            return false;
        }
        if (self->takes_smaller) {
            side = gb_side_open_count(&both->sides[BACKWARD]) <
                   gb_side_open_count(&both->sides[FORWARD]);
        }
        gb_queued first = gb_queue_take(&both->sides[side].open);
        gb_bidirectional_expand(both, side, first.cell, first.g, enlist, plain);
    }
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    bae *self = state;
    gb_bidirectional_start(&self->both, query, 0, 4, enlist);
    bool proved = self->both.sides->is_plain ? search(self, true) : search(self, false);
    return gb_bidirectional_finish(&self->both, proved, result);
}

static gb_cost granule_of(const gb_grid *grid) {
    const gb_cost *costs = grid->uniform ? grid->cheapest : grid->length;
    return grid->movement.connectivity == 4
               ? costs[GB_NORTH]
               : gb_common_divisor(costs[GB_NORTH], costs[GB_NORTH_EAST]);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    gb_status status = gb_bidirectional_create(setup, sizeof(bae), state, error);
    if (status == GB_OK) {
        bae *self = *state;
        self->takes_smaller = gb_config_choice(setup->config, "side") == SMALLER;
        self->granule = granule_of(setup->grid);
    }
    return status;
}

static gb_status accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    gb_status status = gb_bidirectional_accepts(grid, config, error);
    unsigned promises = gb_search_promises(config, grid);
    if (status == GB_OK && !(gb_backward_promises(promises, grid) & GB_CONSISTENT)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "where costs differ by direction, bae needs a heuristic that obeys the "
                       "triangle inequality between any cells; mm and nbs do not");
    }
    return status;
}

static const gb_option options[] = {
    GB_BIDIRECTIONAL_OPTIONS,
    {.name = "side",
     .type = GB_OPTION_CHOICE,
     .default_value = "alternate",
     .choices = "alternate|smaller",
     .summary = "which side expands next: each in turn, or the one with fewer open nodes"},
    {0},
};

const gb_search gb_bae = {
    .info = GB_SEARCH_INFO("bae", "BAE*: from both ends, by f plus the heuristic's known error",
                           options),
    .needs = GB_ADMISSIBLE | GB_CONSISTENT,
    .find = find,
    .create = create,
    .destroy = gb_bidirectional_destroy,
    .accepts = accepts,
    GB_BIDIRECTIONAL_FIELDS,
};
