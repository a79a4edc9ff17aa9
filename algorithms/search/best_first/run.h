/* One query of a best-first search: its counts, and how it finds a node, its h and its key.
 *
 * Each function takes a `tuning` by value and is inlined, so that the compiler drops the cases that
 * an instance of the loop does not need. */
#ifndef GRIDBENCH_SEARCH_BEST_FIRST_RUN_H
#define GRIDBENCH_SEARCH_BEST_FIRST_RUN_H

#include "../../core/expansion.h"
#include "state.h"

/* It is apart from the search so that it can live in registers. */
typedef struct run {
    best_first *search;
    gb_cell goal;
    uint32_t slot; /* of the node at the end of the way at hand */
    int64_t expanded, generated, reopened, touched, peak_open;
    int64_t refreshed; /* insertions that only raised a key */
    gb_cost highest_g; /* of the nodes expanded */

    /* The highest key taken so far, and the expansions before it was first taken. */
    gb_cost lower_bound;
    int64_t expanded_below;
} run;

/* A cell's place among the nodes. */
GB_INLINE uint32_t slot_of(run *self, gb_cell cell, tuning is) {
    return is.hashed ? gb_nodes_probe(&self->search->nodes, cell) : cell;
}

GB_INLINE gb_travel travel_of(tuning is) {
    return (gb_travel){.uniform = is.uniform, .backward = is.reversed, .portable = is.traced};
}

GB_INLINE gb_cost step_cost(const run *self, gb_cell cell, unsigned direction, tuning is) {
    return gb_step_cost(&self->search->grid, cell, direction, travel_of(is));
}

GB_INLINE gb_point beside(const run *self, gb_point point, size_t direction) {
    return (gb_point){point.x + (int32_t)self->search->step_x[direction],
                      point.y + (int32_t)self->search->step_y[direction]};
}

GB_INLINE gb_cost estimate(const run *self, gb_point point, tuning is) {
    const best_first *search = self->search;
    gb_point goal = search->query.goal;
    if (is.estimate == BY_TABLE) {
        const gb_cost *place = search->table + gb_grid_cell(&search->grid, point);
        /* The rows beside it are likely to be asked for when this cell is expanded. */
        gb_fetch(place, -(ptrdiff_t)search->grid.width, sizeof *place);
        gb_fetch(place, search->grid.width, sizeof *place);
        return *place;
    }
    if (is.estimate == BY_CALL) {
        return is.reversed ? gb_estimate(search->heuristic, goal, point)
                           : gb_estimate(search->heuristic, point, goal);
    }
    return is.estimate == BY_FORMULA ? gb_formula_at(search->formula, point, goal) : 0;
}

/* The same for a neighbour, in fewer instructions. */
GB_INLINE gb_cost estimate_beside(const run *self, gb_point point, size_t direction, tuning is) {
    const best_first *search = self->search;
    if (is.estimate != BY_FORMULA) {
        return estimate(self, beside(self, point, direction), is);
    }
    int64_t dx = llabs((uint32_t)point.x + search->from_goal_x[direction]);
    int64_t dy = llabs((uint32_t)point.y + search->from_goal_y[direction]);
    return search->excess * (dx > dy ? dx : dy) + search->formula.shorter * (dx + dy);
}

/* f, or what the search has in its place. */
GB_INLINE gb_cost key_of(const run *self, gb_cost g, gb_cost h, tuning is) {
    gb_fraction weight = {self->search->h_weight, self->search->g_weight};
    if (is.priority != GB_LINEAR) {
        return gb_convex_key(is.priority, weight, g, h);
    }
    return is.weighted_key ? weight.denominator * g + weight.numerator * h : g + h;
}

GB_INLINE void trace(const run *self, gb_event event, tuning is) {
    if (is.traced) {
        event.type = gb_event_on_side(event.type, self->search->backward);
        self->search->query.trace(self->search->query.trace_user, &event);
    }
}

#endif
