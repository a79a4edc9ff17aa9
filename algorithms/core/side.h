/* A best-first search from one end of a query, in parts: its nodes, its open list, its counts and
 * its trace. The loop, the priority and the stopping rule are the caller's. ARA* and a plugin's
 * frontier have one side, and a bidirectional search has two.
 *
 * A function that takes `plain` is inlined, and is faster where that is the constant true. It may
 * be true only if the side `is_plain`. */
#ifndef GRIDBENCH_CORE_SIDE_H
#define GRIDBENCH_CORE_SIDE_H

#include "backward.h"
#include "expansion.h"
#include "queue.h"

#include <gridbench/search.h>

/* It must not be moved. */
typedef struct gb_side {
    const gb_grid *grid;
    gb_estimator *heuristic; /* NULL for none */
    gb_allocator *allocator;
    bool backward; /* it starts at the goal, and g is the cost to it */
    gb_nodes nodes;
    gb_queue open;

    /* Of the query in progress. */
    const gb_query *query;
    bool is_plain; /* the grid is uniform, the heuristic is `formula`, and nothing is traced */
    gb_formula formula;
    gb_point target; /* the other end */
    int64_t expanded, generated, reopened, touched;
    int64_t dropped;   /* closed without an expansion */
    gb_cost highest_g; /* of the nodes expanded */
} gb_side;

/* Destroy it even after a failure. */
bool gb_side_create(gb_side *side, const gb_setup *setup, bool backward);
void gb_side_destroy(gb_side *side);

/* For gb_search.update: a side keeps nothing from one query to the next. */
gb_status gb_side_update(void *state, const gb_cell *cells, size_t count);

/* Begins a query, which outlives it, and returns the way to the side's own end. The caller starts
 * the open list. */
gb_way gb_side_start(gb_side *side, const gb_query *query);

/* Ends the query, and adds its counts to all of `counters` but `peak_open`. */
void gb_side_finish(gb_side *side, gb_counters *counters);

/* The cost of the way that the nodes hold to a cell that has been reached. After a reopening it can
 * be below the cell's g. */
gb_cost gb_side_path_cost(const gb_side *side, gb_cell cell);

/* Appends that way to the result's path and cost, in the order from the start to the goal. False
 * when memory is short. */
bool gb_side_append_path(const gb_side *side, gb_cell cell, gb_result *result);

/* Moves the open list's live entries, in order, to the end of `list`. False when memory is short.
 */
bool gb_side_drain(gb_side *side, gb_heap *list);

/* How far under the last key taken the next may lie, in a search by g + h. */
gb_cost gb_side_fall(const gb_side *side, gb_cost first_key);

void gb_side_trace_expansion(const gb_side *side, gb_cell cell);

GB_INLINE int64_t gb_side_open_count(const gb_side *side) {
    return side->touched + side->reopened - side->expanded - side->dropped;
}

GB_INLINE gb_cost gb_side_estimate(const gb_side *side, gb_point point, bool plain) {
    if (plain) {
        return gb_formula_at(side->formula, point, side->target);
    }
    if (!side->heuristic) {
        return 0;
    }
    return side->backward
               ? gb_estimate_backward(side->heuristic, side->grid, side->query->start, point)
               : gb_estimate(side->heuristic, point, side->query->goal);
}

/* For a cell that has not been reached, it is above the cost of any path. */
GB_INLINE gb_cost gb_side_g(const gb_side *side, gb_cell cell) {
    return gb_node_g(gb_nodes_get(&side->nodes, cell));
}

GB_INLINE bool gb_side_has_reached(const gb_side *side, gb_cell cell) {
    return !gb_node_is_new(gb_nodes_get(&side->nodes, cell));
}

GB_INLINE bool gb_side_has_closed(const gb_side *side, gb_cell cell) {
    gb_node node = gb_nodes_get(&side->nodes, cell);
    return (node & (GB_NODE_CLOSED | (gb_node)1 << 63U)) == GB_NODE_CLOSED;
}

/* Whether an entry with this g stands for an open node. */
GB_INLINE bool gb_side_is_open_at(const gb_side *side, gb_cell cell, gb_cost g) {
    return (gb_nodes_get(&side->nodes, cell) & ~(gb_node)GB_NODE_DIRECTION) == gb_node_make(g, 0);
}

/* gb_queue_first, past the entries that were left behind when their nodes were improved. */
GB_INLINE const gb_queued *gb_side_first(gb_side *side) {
    for (;;) {
        const gb_queued *first = gb_queue_first(&side->open);
        if (!first || gb_side_g(side, first->cell) == first->g) {
            return first;
        }
        gb_queue_take(&side->open);
    }
}

/* Records a way that is cheaper than any before, and opens its node. The caller then lists it. */
GB_INLINE void gb_side_open(gb_side *side, gb_way way, gb_cost h, bool plain) {
    bool is_new = !gb_side_has_reached(side, way.cell);
    bool was_closed = gb_side_has_closed(side, way.cell);
    gb_nodes_set(&side->nodes, way.cell, gb_node_make(way.g, way.direction));
    side->generated++;
    side->touched += is_new;
    if (GB_RARELY(was_closed)) {
        side->reopened++;
    }
    if (!plain && side->query->trace) {
        gb_event_type type = is_new || was_closed ? GB_EVENT_GENERATE : GB_EVENT_IMPROVE;
        gb_event event = {gb_event_on_side(type, side->backward), way.point, way.parent, way.g, h};
        side->query->trace(side->query->trace_user, &event);
    }
}

GB_INLINE void gb_side_close(gb_side *side, gb_cell cell) {
    gb_nodes_set(&side->nodes, cell, gb_nodes_get(&side->nodes, cell) | GB_NODE_CLOSED);
}

/* Takes the first node off the open list, and closes it without an expansion. */
GB_INLINE void gb_side_drop_first(gb_side *side) {
    gb_side_close(side, gb_queue_take(&side->open).cell);
    side->dropped++;
}

GB_INLINE gb_travel gb_side_travel(const gb_side *side, bool plain) {
    return (gb_travel){plain || side->grid->uniform, side->backward, .portable = !plain};
}

/* Closes an open node and counts its expansion. The caller takes the ways that it gives. */
GB_INLINE gb_expansion gb_side_expand(gb_side *side, gb_cell cell, gb_cost g, bool plain) {
    if (!plain && side->query->trace) {
        gb_side_trace_expansion(side, cell);
    }
    if (!gb_nodes_are_cached(side->grid)) {
        gb_nodes_fetch_around(&side->nodes, side->grid, cell);
        gb_fetch(side->nodes.words, side->open.likely_next, sizeof *side->nodes.words);
    }
    unsigned moves =
        gb_cheaper_moves(side->grid, &side->nodes, cell, g, gb_side_travel(side, plain));
    gb_side_close(side, cell);
    side->expanded++;
    side->highest_g = g > side->highest_g ? g : side->highest_g;
    return (gb_expansion){cell, moves, gb_grid_point(side->grid, cell), g};
}

/* `from->moves` is not empty. */
GB_INLINE gb_way gb_side_take_way(const gb_side *side, gb_expansion *from, bool plain) {
    return gb_take_way(side->grid, from, gb_side_travel(side, plain));
}

#endif
