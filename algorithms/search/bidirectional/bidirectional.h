/* What the bidirectional searches share: a side from each end, the best path through a cell that
 * both have reached, and the count of necessary expansions. Each search adds its priorities, its
 * choice of a side, and its lower bound on the cost of any better path. */
#ifndef GRIDBENCH_SEARCH_BIDIRECTIONAL_H
#define GRIDBENCH_SEARCH_BIDIRECTIONAL_H

#include "../../core/side.h"

enum { FORWARD, BACKWARD };

/* The first member of each search's state. */
typedef struct gb_bidirectional {
    gb_side sides[2];
    gb_cost least_move;
    bool counts_necessary;
    bool skips_closed; /* a side does not open what the other has closed, whose best way on is known
                        */

    /* Of the query in progress. */
    gb_query query;
    gb_cost best; /* the cost of the path through `meeting`; GB_COST_INFINITE before there is one */
    gb_cell meeting;
    int64_t expanded, peak_open;
    gb_cost highest_bound;
    int64_t expanded_below; /* while the lower bound was below `highest_bound` */
    bool out_of_memory;
} gb_bidirectional;

/* Puts a node that was just opened on the search's lists. */
typedef void gb_enlist(gb_bidirectional *both, int side, gb_way way, gb_cost h, bool plain);

/* The state has `size` bytes. */
gb_status gb_bidirectional_create(const gb_setup *setup, size_t size, void **state,
                                  gb_error *error);
void gb_bidirectional_destroy(void *state);
gb_status gb_bidirectional_accepts(const gb_grid *grid, const gb_config *config, gb_error *error);

/* Opens both ends. A key lies at most `moves_below` of the dearest moves under the last one taken
 * from its side's open list, and `moves_above` over it. */
void gb_bidirectional_start(gb_bidirectional *both, const gb_query *query, int moves_below,
                            int moves_above, gb_enlist *enlist);

/* Ends the query. `proved` says that there is no better path, and else a limit was met. */
gb_outcome gb_bidirectional_finish(gb_bidirectional *both, bool proved, gb_result *result);

/* Whether a lower bound shows that the best path is optimal. Call it before each expansion. */
GB_INLINE bool gb_bidirectional_proves(gb_bidirectional *both, gb_cost bound) {
    if (GB_RARELY(bound >= both->best)) {
        return true;
    }
    if (both->counts_necessary && bound > both->highest_bound) {
        both->highest_bound = bound;
        both->expanded_below = both->expanded;
    }
    return false;
}

GB_INLINE bool gb_bidirectional_must_stop(const gb_bidirectional *both) {
    return GB_RARELY(gb_limit_reached(&both->query, both->expanded) || both->out_of_memory);
}

/* Opens the node at the end of a way, unless no path through it can beat the best. */
GB_INLINE void gb_bidirectional_reach(gb_bidirectional *both, int side, gb_way way, gb_cost h,
                                      gb_enlist *enlist, bool plain) {
    const gb_side *other = &both->sides[!side];
    if (way.g + h >= both->best ||
        (GB_RARELY(gb_side_has_closed(other, way.cell)) && both->skips_closed)) {
        return;
    }
    gb_side_open(&both->sides[side], way, h, plain);
    enlist(both, side, way, h, plain);
    if (GB_RARELY(gb_side_has_reached(other, way.cell)) &&
        way.g + gb_side_g(other, way.cell) < both->best) {
        both->best = way.g + gb_side_g(other, way.cell);
        both->meeting = way.cell;
    }
}

GB_INLINE void gb_bidirectional_expand(gb_bidirectional *both, int side, gb_cell cell, gb_cost g,
                                       gb_enlist *enlist, bool plain) {
    gb_side *own = &both->sides[side];
    both->expanded++;
    for (gb_expansion from = gb_side_expand(own, cell, g, plain); from.moves;) {
        gb_way way = gb_side_take_way(own, &from, plain);
        gb_bidirectional_reach(both, side, way, gb_side_estimate(own, way.point, plain), enlist,
                               plain);
    }
    int64_t open =
        gb_side_open_count(&both->sides[FORWARD]) + gb_side_open_count(&both->sides[BACKWARD]);
    both->peak_open = open > both->peak_open ? open : both->peak_open;
}

extern const gb_counter gb_bidirectional_counters[];

#define GB_BIDIRECTIONAL_FIELDS                                                              \
    .family = GB_FAMILY_BIDIRECTIONAL, .guarantee = GB_OPTIMAL, .supports = GB_SUPPORTS_ALL, \
    .counters = gb_bidirectional_counters, .update = gb_side_update

// clang-format off
#define GB_BIDIRECTIONAL_OPTIONS \
    GB_HEURISTIC_OPTION, \
    {.name = "count_necessary", .type = GB_OPTION_FLAG, .default_value = "false", \
     .summary = "fill the counter `necessary`"}
// clang-format on

#endif
