/* From a best-first search's options to its tuning and its memory. */
#include "state.h"

#include "../../core/backward.h"

#include <gridbench/estimate_table.h>
#include <gridbench/planner.h>
#include <math.h>

enum { AUTO, ON, OFF }; /* the choices of `reopen` and `pathmax` */
enum { FORWARD, BACKWARD };

const gb_counter gb_best_first_counters[] = {
    [NECESSARY] = {"necessary",
                   "expansions made while the search's lower bound was below the final cost",
                   .only_with = "count_necessary"},
    {0},
};

bool gb_best_first_runs_backward(const gb_config *config) {
    return gb_config_choice(config, "direction") == BACKWARD;
}

static bool reopens(const gb_config *config, unsigned promises, bool greedy) {
    int choice = gb_config_choice(config, "reopen");
    return choice == AUTO ? !(promises & GB_CONSISTENT) && !greedy : choice == ON;
}

/* Without it, an inconsistent heuristic can cause more reopenings than it saves expansions. It
 * would spread the errors of one that overestimates. */
static bool uses_pathmax(const gb_config *config, unsigned promises) {
    if (!gb_option_find(gb_config_descriptor(config), "pathmax", NULL)) {
        return false;
    }
    int choice = gb_config_choice(config, "pathmax");
    bool suits = (promises & (GB_ADMISSIBLE | GB_CONSISTENT)) == GB_ADMISSIBLE &&
                 reopens(config, promises, false);
    return choice == AUTO ? suits : choice == ON;
}

double gb_best_first_bound(const gb_config *config, unsigned promises) {
    bool holds = (promises & GB_CONSISTENT) ||
                 ((promises & GB_ADMISSIBLE) && reopens(config, promises, false));
    return holds ? fmax(1, gb_config_number(config, "weight")) : INFINITY;
}

/* Where costs are the same both ways, a backward search is a forward one between the other ends. */
static gb_status accepts_reversed(const gb_grid *grid, const gb_config *config, unsigned promises,
                                  gb_error *error) {
    if (gb_backward_promises(promises, grid) != promises &&
        gb_config_choice(config, "reopen") == OFF) {
        return gb_fail(error, GB_BAD_INPUT,
                       "backward on costs that differ by direction, a heuristic is consistent only "
                       "if it obeys the triangle inequality; leave out `reopen: false`");
    }
    gb_error cause;
    if (gb_backward_accepts(config, grid, &cause) != GB_OK) {
        return gb_fail(error, GB_BAD_INPUT, "backward on costs that differ by direction, %s",
                       cause.message);
    }
    return GB_OK;
}

gb_status gb_best_first_accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    if (gb_config_integer(config, "max_nodes") &&
        gb_config_choice(config, "open_list") == GB_LAZY_HEAP) {
        return gb_fail(error, GB_BAD_INPUT,
                       "max_nodes cannot bound the duplicates of a lazy_heap; use binary_heap");
    }
    unsigned promises = gb_search_promises(config, grid);
    if (gb_config_flag(config, "count_necessary") && gb_best_first_bound(config, promises) > 1) {
        return gb_fail(
            error, GB_BAD_INPUT,
            "count_necessary needs a lower bound, and so a heuristic that is consistent, "
            "or admissible with reopening");
    }
    return gb_best_first_runs_backward(config) && !grid->symmetric
               ? accepts_reversed(grid, config, promises, error)
               : GB_OK;
}

/* Whatever a plugin promises of its formula, the steady ring relies on this. */
static bool is_consistent(gb_formula formula, const gb_grid *grid) {
    gb_cost longer = llabs(formula.longer);
    gb_cost shorter = llabs(formula.shorter);
    return longer <= grid->cheapest[GB_NORTH] && shorter <= grid->cheapest[GB_NORTH] &&
           (grid->movement.connectivity == 4 || longer + shorter <= grid->cheapest[GB_NORTH_EAST]);
}

static gb_open_kind fastest_open_list(const best_first *self, tuning is) {
    /* The ring has no bound on its entries, and by low g a new one would pass all of its ties. */
    if (is.hashed || is.tie_break == GB_LOW_G) {
        return GB_BINARY_HEAP;
    }
    if (is.tie_break == GB_HIGH_G ||
        (is.tie_break == GB_LIFO && is.estimate == BY_CALL && !is.weighted_key)) {
        return GB_BATCHED_RING;
    }
    if (is.uniform && !self->heuristic && is.tie_break == GB_FIFO &&
        self->grid.cheapest[GB_NORTH_EAST] > self->grid.cheapest[GB_NORTH]) {
        return GB_STEP_QUEUES;
    }
    return is.closed == CLOSED_IS_FINAL && is_consistent(self->formula, &self->grid)
               ? GB_STEADY_RING
               : GB_RING;
}

static tuning choose_tuning(const best_first *self, const gb_config *config) {
    const gb_estimator *heuristic = self->heuristic;
    tuning chosen = {
        .open_list = (gb_open_kind)gb_config_choice(config, "open_list"),
        .tie_break = (gb_tie_break)gb_config_choice(config, "tie_break"),
        .uniform = self->grid.uniform,
        .weighted_key = self->g_weight != self->h_weight,
        .reversed = self->backward && !self->grid.symmetric,
        .counts_necessary = gb_config_flag(config, "count_necessary"),
        .hashed = self->max_nodes > 0,
    };
    /* With a weight of 1, every priority is g + h. */
    if (chosen.weighted_key) {
        chosen.priority = (gb_key_shape)gb_config_choice(config, "priority");
    }
    if (heuristic && !heuristic->has_formula) {
        chosen.estimate = BY_CALL;
    } else if (heuristic && (heuristic->formula.longer || heuristic->formula.shorter)) {
        chosen.estimate = BY_FORMULA;
    }
    unsigned promises = heuristic ? heuristic->promises : GB_CONSISTENT | GB_TRIANGLE;
    if (chosen.reversed) {
        promises = gb_backward_promises(promises, &self->grid);
    }
    chosen.pathmax = uses_pathmax(config, promises);
    if (reopens(config, promises, self->g_weight == 0)) {
        chosen.closed = CLOSED_REOPENS;
    } else if (chosen.weighted_key || chosen.estimate == BY_CALL || !(promises & GB_CONSISTENT)) {
        /* A call may be inconsistent by a rounding error, whatever it promises. */
        chosen.closed = CLOSED_STAYS;
    }
    if (chosen.open_list == GB_RING) {
        chosen.open_list = fastest_open_list(self, chosen);
    }
    return chosen;
}

static void *carve(char **next, size_t count, size_t size) {
    void *part = count ? *next : NULL;
    *next += count * size;
    return part;
}

static bool allocate_block(best_first *self) {
    tuning chosen = self->tuning;
    size_t most = (size_t)self->max_nodes;
    size_t slots = chosen.hashed ? most + most / 2 + 1 : self->grid.cell_count;
    /* The loop reads all eight neighbours of a cell, also where they are off the map. */
    size_t margin = chosen.hashed ? 0 : (size_t)self->grid.width + 1;
    size_t entries = chosen.hashed ? most + 8 : 0;
    size_t estimates = chosen.pathmax ? slots : 0;
    size_t positions = gb_open_is_lazy(chosen.open_list) ? 0 : slots;
    size_t cells = chosen.hashed ? slots : 0;
    size_t bytes = (slots + estimates) * sizeof(uint64_t) + (positions + cells) * sizeof(uint32_t);
    self->node_bytes = (int64_t)(bytes / slots);
    char *next = self->block = gb_allocate(
        self->allocator, 1, bytes + 2 * margin * sizeof(uint64_t) + entries * sizeof(gb_entry));
    if (!next) {
        return false;
    }
    self->nodes = (gb_nodes){.size = slots, .base = gb_node_make(1, 0)};
    self->nodes.words = (uint64_t *)carve(&next, slots + 2 * margin, sizeof(uint64_t)) + margin;
    self->raised_h = carve(&next, estimates, sizeof(gb_cost));
    self->open.heap = (gb_heap){.capacity = (uint32_t)entries, .allocator = self->allocator};
    self->open.heap.entries = carve(&next, entries, sizeof(gb_entry));
    self->open.heap.positions = carve(&next, positions, sizeof(uint32_t));
    self->nodes.cells = carve(&next, cells, sizeof(gb_cell));
    return true;
}

/* Keys lie closer together on a larger map, and weighted ones need a wider window. */
static uint32_t most_buckets(const best_first *self) {
    return (uint32_t)(self->grid.width + self->grid.height) *
           (self->tuning.weighted_key ? 256 : 64);
}

static bool create_open_list(best_first *self) {
    tuning is = self->tuning;
    self->open.steps.allocator = self->allocator;
    self->open.batch.nodes = &self->nodes;
    if (gb_open_has_ring(is.open_list)) {
        return gb_ring_create(&self->open.ring, self->allocator, most_buckets(self), is.tie_break);
    }
    return is.open_list != GB_STEP_QUEUES || gb_step_queues_grow(&self->open.steps);
}

gb_status gb_best_first_create(const gb_setup *setup, gb_cost g_weight, gb_cost h_weight,
                               void **state, gb_error *error) {
    best_first *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (self) {
        *self = (best_first){
            .grid = *setup->grid,
            .heuristic = setup->heuristic,
            .allocator = setup->allocator,
            .backward = gb_best_first_runs_backward(setup->config),
            .g_weight = g_weight,
            .h_weight = h_weight,
            .max_nodes = gb_config_integer(setup->config, "max_nodes"),
        };
        if (self->heuristic) {
            self->formula = self->heuristic->formula;
            self->excess = self->formula.longer - self->formula.shorter;
        }
        for (unsigned direction = 0; direction < 8; direction++) {
            self->step_x[direction] = gb_direction_x(direction);
            self->step_y[direction] = gb_direction_y(direction);
        }
        self->tuning = choose_tuning(self, setup->config);
        self->instance = gb_best_first_instance(self->tuning);
        if (allocate_block(self) && create_open_list(self)) {
            return GB_OK;
        }
        gb_best_first_destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the nodes");
}

void gb_best_first_destroy(void *state) {
    best_first *self = state;
    gb_ring_destroy(&self->open.ring);
    gb_release(self->allocator, self->open.batch.block);
    gb_release(self->allocator, self->open.steps.steps);
    if (!self->tuning.hashed) {
        gb_release(self->allocator, self->open.heap.entries);
    }
    gb_release(self->allocator, self->block);
    gb_release(self->allocator, self);
}

gb_outcome gb_best_first_find(void *state, const gb_query *query, gb_result *result) {
    best_first *self = state;
    self->query = *query;
    if (self->backward) {
        self->query.start = query->goal;
        self->query.goal = query->start;
    }
    for (size_t direction = 0; direction < 8; direction++) {
        self->from_goal_x[direction] = self->step_x[direction] - self->query.goal.x;
        self->from_goal_y[direction] = self->step_y[direction] - self->query.goal.y;
    }
    if (query->trace) {
        return gb_best_first_find_any(self, result);
    }
    best_first_instance *by_table = gb_best_first_table_instance(self->instance);
    self->table = by_table ? gb_estimator_table(self->heuristic, self->query.goal) : NULL;
    return (self->table ? by_table : self->instance)(self, result);
}

/* Nothing is kept from one query to the next, so there is nothing to repair. */
gb_status gb_best_first_update(void *state, const gb_cell *cells, size_t count) {
    (void)state;
    (void)cells;
    (void)count;
    return GB_OK;
}
