#include "bidirectional.h"

#include <gridbench/planner.h>

enum { EXPANDED_FORWARD, EXPANDED_BACKWARD, NECESSARY };

const gb_counter gb_bidirectional_counters[] = {
    [EXPANDED_FORWARD] = {"expanded_forward", "expansions on the side of the start",
                          .better = GB_NEITHER_IS_BETTER},
    [EXPANDED_BACKWARD] = {"expanded_backward", "expansions on the side of the goal",
                           .better = GB_NEITHER_IS_BETTER},
    [NECESSARY] = {"necessary",
                   "expansions made while the search's lower bound was below the final cost",
                   .only_with = "count_necessary"},
    {0},
};

gb_status gb_bidirectional_accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    if (gb_config_flag(config, "count_necessary") &&
        !(gb_search_promises(config, grid) & GB_ADMISSIBLE)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "count_necessary needs a lower bound, and so an admissible heuristic");
    }
    return gb_backward_accepts(config, grid, error);
}

gb_status gb_bidirectional_create(const gb_setup *setup, size_t size, void **state,
                                  gb_error *error) {
    gb_bidirectional *both = *state = gb_allocate(setup->allocator, 1, size);
    if (both) {
        both->least_move = setup->grid->cheapest[GB_NORTH];
        gb_cost diagonal = setup->grid->cheapest[GB_NORTH_EAST];
        if (setup->grid->movement.connectivity != 4 && diagonal < both->least_move) {
            both->least_move = diagonal;
        }
        both->counts_necessary = gb_config_flag(setup->config, "count_necessary");
        if (gb_side_create(&both->sides[FORWARD], setup, false) &&
            gb_side_create(&both->sides[BACKWARD], setup, true)) {
            return GB_OK;
        }
        gb_bidirectional_destroy(both);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the nodes");
}

void gb_bidirectional_destroy(void *state) {
    gb_bidirectional *both = state;
    gb_side_destroy(&both->sides[FORWARD]);
    gb_side_destroy(&both->sides[BACKWARD]);
    gb_release(both->sides[FORWARD].allocator, both);
}

void gb_bidirectional_start(gb_bidirectional *both, const gb_query *query, int moves_below,
                            int moves_above, gb_enlist *enlist) {
    both->query = *query;
    both->best = GB_COST_INFINITE;
    both->expanded = both->expanded_below = both->highest_bound = 0;
    both->out_of_memory = false;
    both->peak_open = 2;
    /* Both first, since a priority may ask for the estimates of both. */
    gb_way ends[2] = {gb_side_start(&both->sides[FORWARD], &both->query),
                      gb_side_start(&both->sides[BACKWARD], &both->query)};
    for (int side = FORWARD; side <= BACKWARD; side++) {
        gb_side *own = &both->sides[side];
        gb_cost h = gb_side_estimate(own, ends[side].point, false);
        gb_cost move = own->grid->dearest_move;
        gb_cost fall = gb_side_fall(own, h);
        gb_queue_start(&own->open, h, fall + moves_below * move, fall + moves_above * move);
        gb_bidirectional_reach(both, side, ends[side], h, enlist, false);
    }
}

static gb_outcome outcome_of(gb_bidirectional *both, bool proved, gb_result *result) {
    const gb_side *sides = both->sides;
    if (both->out_of_memory || sides[FORWARD].open.out_of_memory ||
        sides[BACKWARD].open.out_of_memory) {
        return GB_MEMORY_LIMIT;
    }
    if (!proved) {
        return gb_limit_outcome(&both->query, both->expanded);
    }
    if (both->best == GB_COST_INFINITE) {
        return GB_NO_PATH;
    }
    return gb_side_append_path(&sides[FORWARD], both->meeting, result) &&
                   gb_side_append_path(&sides[BACKWARD], both->meeting, result)
               ? GB_SOLVED
               : GB_MEMORY_LIMIT;
}

gb_outcome gb_bidirectional_finish(gb_bidirectional *both, bool proved, gb_result *result) {
    gb_outcome outcome = outcome_of(both, proved, result);
    gb_report_counter(&both->query, EXPANDED_FORWARD, both->sides[FORWARD].expanded);
    gb_report_counter(&both->query, EXPANDED_BACKWARD, both->sides[BACKWARD].expanded);
    if (both->counts_necessary && (outcome == GB_SOLVED || outcome == GB_NO_PATH)) {
        /* No bound before the last is above the optimum, so only the highest can equal it. */
        gb_report_counter(&both->query, NECESSARY,
                          both->highest_bound < both->best ? both->expanded : both->expanded_below);
    }
    result->counters = (gb_counters){.peak_open = both->peak_open};
    gb_side_finish(&both->sides[FORWARD], &result->counters);
    gb_side_finish(&both->sides[BACKWARD], &result->counters);
    return outcome;
}
