/* A heuristic at work on one grid. */
#include <gridbench/heuristic.h>

#include "angles.h"
#include "builtins.h"
#include "context.h"
#include "descriptor.h"

#include <gridbench/estimate_table.h>
#include <math.h>

typedef struct owned_estimator {
    gb_estimator estimator;
    const gb_heuristic *heuristic;
    gb_setup setup;
    void *state;                   /* the heuristic's own */
    struct owned_estimator *whole; /* the outermost heuristic that this one is part of, or itself */
    gb_bad_estimates bad;
    gb_point goal;
    bool has_goal;
    const gb_cost *table; /* for that goal, or NULL */
    gb_context padded[];  /* only where the caller gave no context, or an older one */
} owned_estimator;

const gb_heuristic *gb_default_heuristic(const gb_grid *grid) {
    if (gb_is_any_angle(grid->movement)) {
        return &gb_euclidean;
    }
    return grid->movement.connectivity == 4 ? &gb_manhattan : &gb_octile;
}

static const gb_heuristic *heuristic_of(const gb_config *config, const gb_grid *grid) {
    return config ? (const gb_heuristic *)gb_config_padded(config) : gb_default_heuristic(grid);
}

unsigned gb_heuristic_promises(const gb_config *config, const gb_grid *grid) {
    const gb_heuristic *heuristic = heuristic_of(config, grid);
    unsigned promises =
        heuristic->promises_on ? heuristic->promises_on(grid, config) : heuristic->promises;
    if (heuristic->prepare_goal && !heuristic->promises_on) {
        promises &= ~(unsigned)GB_TRIANGLE;
    }
    return promises & GB_CONSISTENT ? promises | GB_ADMISSIBLE : promises;
}

bool gb_heuristic_works_per_goal(const gb_config *config, const gb_grid *grid) {
    const gb_heuristic *heuristic = heuristic_of(config, grid);
    if (!heuristic->prepare_goal || !(heuristic->traits & GB_FORWARDS_GOAL)) {
        return heuristic->prepare_goal != NULL;
    }
    for (const gb_option *option = heuristic->info.options; option && option->name; option++) {
        size_t parts =
            option->type == GB_OPTION_HEURISTIC ? gb_config_count(config, option->name) : 0;
        for (size_t i = 0; i < parts; i++) {
            if (gb_heuristic_works_per_goal(gb_config_heuristic_at(config, option->name, i),
                                            grid)) {
                return true;
            }
        }
    }
    return false;
}

gb_status gb_heuristic_accepts(const gb_config *config, const gb_grid *grid, gb_error *error) {
    const gb_heuristic *heuristic = heuristic_of(config, grid);
    gb_status status = gb_heuristic_fits_angles(heuristic, grid, error);
    if (status == GB_OK && heuristic->accepts) {
        status = heuristic->accepts(grid, config, error);
    }
    for (const gb_option *option = heuristic->info.options; config && option && option->name;
         option++) {
        size_t parts =
            option->type == GB_OPTION_HEURISTIC ? gb_config_count(config, option->name) : 0;
        for (size_t i = 0; i < parts && status == GB_OK; i++) {
            status =
                gb_heuristic_accepts(gb_config_heuristic_at(config, option->name, i), grid, error);
        }
    }
    return status;
}

/* A search evaluates a formula unchecked, so its extremes are checked here. */
static bool is_in_range(gb_formula formula, const gb_grid *grid) {
    double longer = (double)formula.longer;
    double shorter = (double)formula.shorter;
    double highest = (longer + fmax(shorter, 0)) * fmax(grid->width, grid->height);
    return longer >= 0 && longer + shorter >= 0 && highest <= (double)grid->cost_ceiling;
}

static void note_bad(owned_estimator *self, double value, gb_point from, gb_point to) {
    gb_bad_estimates *bad = &self->whole->bad;
    if (bad->count++ == 0) {
        *bad = (gb_bad_estimates){1, from, to, value};
    }
}

static bool is_prepared(const owned_estimator *self, gb_point goal) {
    return self->has_goal && self->goal.x == goal.x && self->goal.y == goal.y;
}

static double estimate_toward_goal(void *state, gb_point from, gb_point to) {
    owned_estimator *self = state;
    if (is_prepared(self, to)) {
        return self->heuristic->estimate(self->state, from, to);
    }
    note_bad(self, 0, from, to);
    return 0;
}

static gb_cost exact_toward_goal(void *state, gb_point from, gb_point to) {
    owned_estimator *self = state;
    if (is_prepared(self, to)) {
        return self->heuristic->exact(self->state, from, to);
    }
    note_bad(self, 0, from, to);
    return 0;
}

/* A heuristic that works per goal would answer for that goal, whichever cell it was asked about. */
static void connect_heuristic(owned_estimator *self) {
    const gb_heuristic *heuristic = self->heuristic;
    gb_estimator *estimator = &self->estimator;
    bool guarded = heuristic->prepare_goal && !(heuristic->traits & GB_FORWARDS_GOAL) &&
                   !(estimator->promises & GB_TRIANGLE);
    estimator->state = guarded ? self : self->state;
    if (guarded && estimator->estimate) {
        estimator->estimate = estimate_toward_goal;
    } else if (guarded && estimator->exact) {
        estimator->exact = exact_toward_goal;
    }
}

gb_status gb_estimator_create(const gb_setup *setup, gb_estimator **estimator, gb_error *error) {
    *estimator = NULL;
    const gb_grid *grid = setup->grid;
    gb_status refusal = gb_heuristic_accepts(setup->config, grid, error);
    if (refusal != GB_OK) {
        return refusal;
    }
    const gb_heuristic *heuristic = heuristic_of(setup->config, grid);
    gb_formula formula = heuristic->formula ? heuristic->formula(grid) : (gb_formula){0, 0};
    if (!is_in_range(formula, grid)) {
        return gb_fail(
            error, GB_BAD_INPUT,
            "%s: its formula gives estimates that are negative or above every path's cost",
            heuristic->info.name);
    }
    bool pads = !setup->context || setup->context->size < sizeof(gb_context);
    owned_estimator *self =
        gb_allocate(setup->allocator, 1, sizeof *self + (pads ? sizeof(gb_context) : 0));
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    self->heuristic = heuristic;
    self->whole = setup->heuristic ? ((owned_estimator *)setup->heuristic)->whole : self;
    self->setup = *setup;
    if (pads) {
        self->padded[0] = gb_context_padded(setup->context);
        self->setup.context = self->padded;
    }
    self->setup.heuristic = &self->estimator;
    self->setup.option_values = gb_config_option_values(setup->config);
    self->estimator = (gb_estimator){
        .promises = gb_heuristic_promises(setup->config, grid),
        .has_formula = heuristic->formula != NULL,
        .formula = formula,
        .estimate = heuristic->estimate,
        .exact = heuristic->exact,
        .unit = (double)grid->unit,
        .ceiling = gb_cost_in_steps(grid, grid->cost_ceiling),
        .cost_ceiling = grid->cost_ceiling,
    };
    self->state = &self->setup;
    if (heuristic->create) {
        gb_error cause = {.message = "it could not be created"};
        gb_status status = heuristic->create(&self->setup, &self->state, &cause);
        if (status != GB_OK) {
            gb_release(setup->allocator, self);
            return gb_fail(error, status, "%s: %s", heuristic->info.name, cause.message);
        }
    }
    connect_heuristic(self);
    *estimator = &self->estimator;
    return GB_OK;
}

void gb_estimator_offer_formula(gb_estimator *estimator, gb_formula formula) {
    if (is_in_range(formula, ((owned_estimator *)estimator)->setup.grid)) {
        estimator->has_formula = true;
        estimator->formula = formula;
    }
}

void gb_estimator_destroy(gb_estimator *estimator) {
    owned_estimator *self = (owned_estimator *)estimator;
    if (!self) {
        return;
    }
    if (self->heuristic->create && self->heuristic->destroy) {
        self->heuristic->destroy(self->state);
    }
    gb_release(self->setup.allocator, self);
}

gb_status gb_estimator_prepare_goal(gb_estimator *estimator, gb_point goal) {
    owned_estimator *self = (owned_estimator *)estimator;
    if (!self->heuristic->prepare_goal || is_prepared(self, goal)) {
        return GB_OK;
    }
    self->table = NULL;
    gb_status status = self->heuristic->prepare_goal(self->state, goal);
    self->goal = goal;
    self->has_goal = status == GB_OK;
    return status;
}

/* Each move is tried from its upper or left end, both ways, since it costs the same both ways. */
static bool is_consistent_table(const gb_grid *grid, const gb_cost *by_cell) {
    static const unsigned onward[] = {GB_EAST, GB_SOUTH, GB_SOUTH_EAST, GB_SOUTH_WEST};
    bool sound = true;
    for (gb_cell cell = 0; sound && cell < grid->cell_count; cell++) {
        uint64_t own = (uint64_t)by_cell[cell];
        unsigned moves = gb_grid_moves(grid, cell);
        sound = own <= (uint64_t)grid->cost_ceiling ||
                !gb_grid_passable(grid, gb_grid_point(grid, cell));
        for (size_t i = 0; i < sizeof onward / sizeof *onward; i++) {
            unsigned direction = onward[i];
            uint64_t cost = (uint64_t)grid->cheapest[direction];
            if (moves & (1U << direction)) {
                uint64_t other = (uint64_t)by_cell[gb_grid_neighbour(grid, cell, direction)];
                sound &= own - other + cost <= 2 * cost;
            }
        }
    }
    return sound;
}

void gb_estimator_offer_table(gb_estimator *estimator, const gb_cost *by_cell) {
    owned_estimator *self = (owned_estimator *)estimator;
    const gb_grid *grid = self->setup.grid;
    self->table = grid->uniform && is_consistent_table(grid, by_cell) ? by_cell : NULL;
}

const gb_cost *gb_estimator_table(const gb_estimator *estimator, gb_point goal) {
    const owned_estimator *self = (const owned_estimator *)estimator;
    return is_prepared(self, goal) ? self->table : NULL;
}

bool gb_estimator_survives(gb_estimator *estimator, const gb_cell *cells, size_t count) {
    owned_estimator *self = (owned_estimator *)estimator;
    const gb_heuristic *heuristic = self->heuristic;
    self->table = NULL; /* it was checked against the moves as they were */
    if (heuristic->survives) {
        return heuristic->survives(self->state, cells, count);
    }
    return !heuristic->create && !heuristic->prepare_goal;
}

gb_bad_estimates gb_estimator_take_bad_estimates(gb_estimator *estimator) {
    owned_estimator *self = (owned_estimator *)estimator;
    gb_bad_estimates bad = self->bad;
    self->bad = (gb_bad_estimates){0};
    return bad;
}

gb_cost gb_estimate_out_of_range(gb_estimator *estimator, double value, gb_point from,
                                 gb_point to) {
    owned_estimator *self = (owned_estimator *)estimator;
    if (value > 0 && isfinite(value)) {
        return self->setup.grid->cost_ceiling;
    }
    note_bad(self, value, from, to);
    return 0;
}
