/* What D* Lite keeps from one query to the next, and the bookkeeping that the paper leaves out. */
#ifndef GRIDBENCH_SEARCH_DSTAR_LITE_STATE_H
#define GRIDBENCH_SEARCH_DSTAR_LITE_STATE_H

#include "dstar_lite_queue.h"

#include <gridbench/search.h>

enum { HIGH_G, LOW_G };
enum { NO_SUCCESSOR = 8 };

typedef struct node {
    gb_cost g, rhs;
    uint32_t stamp;    /* the search that this node belongs to */
    uint8_t successor; /* the direction that gives rhs */
    bool queued;
} node;

typedef struct dstar_lite {
    const gb_grid *grid;
    gb_estimator *heuristic;
    gb_allocator *allocator;
    int tie_break;

    /* The search so far. */
    bool repairable, start_has_moved;
    gb_point start; /* the paper's s_start, and between queries its s_last */
    gb_cell goal;
    gb_cost key_modifier; /* its k_m */
    queue open;           /* its U */
    node *nodes;          /* by cell, with a row and a cell to spare at either end */
    uint32_t stamp;
    int64_t touched;
    gb_cell *changed; /* since the last query */
    size_t changed_count, changed_capacity;

    /* The query at hand. */
    const gb_query *query;
    gb_counters counters;
} dstar_lite;

gb_status gb_dstar_lite_create(const gb_setup *setup, void **state, gb_error *error);
void gb_dstar_lite_destroy(void *state);

/* Only notes the cells in `changed`: the next query may have another goal, and need no repair. */
gb_status gb_dstar_lite_update(void *state, const gb_cell *cells, size_t count);

/* Empties the queue, and makes every g and rhs infinite without visiting the nodes. */
void gb_dstar_lite_forget(dstar_lite *self);

void gb_dstar_lite_trace(const dstar_lite *self, gb_event_type type, gb_cell cell);

static inline bool is_met(const dstar_lite *self, const node *s) {
    return s->stamp == self->stamp;
}

/* A node that this search has not met yet is infinitely far from the goal. */
static inline node *node_at(dstar_lite *self, gb_cell cell) {
    node *s = &self->nodes[cell];
    if (!is_met(self, s)) {
        *s = (node){GB_COST_INFINITE, GB_COST_INFINITE, self->stamp, NO_SUCCESSOR, false};
        self->touched++;
    }
    return s;
}

static inline gb_cost g_at(const dstar_lite *self, gb_cell cell) {
    return is_met(self, &self->nodes[cell]) ? self->nodes[cell].g : GB_COST_INFINITE;
}

/* The directions of a cell's predecessors, but for those whose rhs even the cheapest move would not
 * lower. All eight are tested at once, since a branch for each would often be mispredicted. */
static inline unsigned improvable_predecessors(const dstar_lite *self, gb_cell cell) {
    const gb_grid *grid = self->grid;
    const node *u = &self->nodes[cell];
    gb_cost offers[2] = {u->g + grid->cheapest[GB_NORTH], u->g + grid->cheapest[GB_NORTH_EAST]};
    unsigned improvable = 0;
#pragma GCC unroll 8
    for (int direction = 7; direction >= 0; direction--) {
        const node *s =
            u + gb_direction_y(direction) * (ptrdiff_t)grid->width + gb_direction_x(direction);
        bool lowers = offers[direction >= GB_NORTH_EAST] < s->rhs;
        improvable = 2 * improvable + (lowers | !is_met(self, s));
    }
    return improvable & gb_grid_moves(grid, cell);
}

static inline void count_expansion(dstar_lite *self, gb_cell cell) {
    self->counters.expanded++;
    if (self->query->trace) {
        gb_dstar_lite_trace(self, GB_EVENT_EXPAND, cell);
    }
}

/* Call it before the cell is inserted or updated. */
static inline void count_generation(dstar_lite *self, gb_cell cell) {
    const node *u = &self->nodes[cell];
    gb_counters *counters = &self->counters;
    int64_t size = queue_size(&self->open) + !u->queued;
    counters->generated++;
    counters->reopened += !u->queued & (u->g != GB_COST_INFINITE);
    counters->peak_open = size > counters->peak_open ? size : counters->peak_open;
    if (self->query->trace) {
        gb_dstar_lite_trace(self, u->queued ? GB_EVENT_IMPROVE : GB_EVENT_GENERATE, cell);
    }
}

static inline int64_t bytes_in_use(const dstar_lite *self) {
    return self->touched * (int64_t)(sizeof(node) + sizeof *self->open.places) +
           self->counters.peak_open * (int64_t)sizeof(queue_entry);
}

#endif
