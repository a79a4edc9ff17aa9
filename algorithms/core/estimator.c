/* A heuristic at work on one grid. */
#include <gridbench/heuristic.h>

#include "angles.h"
#include "builtins.h"
#include "heuristics.h"

#include <gridbench/estimate_table.h>
#include <math.h>

typedef struct owned_estimator {
    gb_estimator estimator;
    const gb_heuristic *heuristic;
    gb_setup setup;
    void *state;                   /* the heuristic's own */
    struct owned_estimator *whole; /* the outermost heuristic that this one is part of, or itself */
    gb_bad_estimates bad;
    gb_work work;
    unsigned owners;
    gb_point start, goal; /* what it was prepared for */
    gb_point next_start;  /* of the query at hand, in `whole` */
    bool has_goal, has_next_start;
    const gb_cost *table; /* for that goal, or NULL */
} owned_estimator;

static const gb_cost ranking_ceiling = (gb_cost)1 << 58;

const gb_heuristic *gb_default_heuristic(const gb_grid *grid) {
    if (gb_is_any_angle(grid->movement)) {
        return &gb_euclidean;
    }
    return grid->movement.connectivity == 4 ? &gb_manhattan : &gb_octile;
}

static const gb_heuristic *heuristic_of(const gb_config *config, const gb_grid *grid) {
    return config ? (const gb_heuristic *)gb_config_descriptor(config) : gb_default_heuristic(grid);
}

unsigned gb_heuristic_promises(const gb_config *config, const gb_grid *grid) {
    const gb_heuristic *heuristic = heuristic_of(config, grid);
    unsigned promises =
        heuristic->promises_on ? heuristic->promises_on(grid, config) : heuristic->promises;
    if (heuristic->prepare_query || (heuristic->prepare_goal && !heuristic->promises_on)) {
        promises &= ~(unsigned)GB_TRIANGLE;
    }
    return promises & GB_CONSISTENT ? promises | GB_ADMISSIBLE : promises;
}

static gb_work own_work(const gb_heuristic *heuristic) {
    if (heuristic->prepare_query) {
        return GB_WORK_PER_QUERY;
    }
    return heuristic->prepare_goal && !(heuristic->traits & GB_FORWARDS_GOAL) ? GB_WORK_PER_GOAL
                                                                              : GB_WORK_ONCE;
}

gb_work gb_heuristic_work(const gb_config *config, const gb_grid *grid) {
    const gb_heuristic *heuristic = heuristic_of(config, grid);
    gb_work most = own_work(heuristic);
    gb_heuristic_use part;
    for (size_t i = 0; heuristic->prepare_goal && gb_config_heuristics(config, i, &part); i++) {
        gb_work work = gb_heuristic_work(part.config, grid);
        most = work > most ? work : most;
    }
    return most;
}

bool gb_heuristic_works_per_goal(const gb_config *config, const gb_grid *grid) {
    return gb_heuristic_work(config, grid) != GB_WORK_ONCE;
}

gb_status gb_heuristic_accepts(const gb_config *config, const gb_grid *grid, gb_error *error) {
    const gb_heuristic *heuristic = heuristic_of(config, grid);
    gb_status status = gb_heuristic_fits_angles(heuristic, grid, error);
    if (status == GB_OK && heuristic->accepts) {
        status = heuristic->accepts(grid, config, error);
    }
    gb_heuristic_use part;
    for (size_t i = 0; status == GB_OK && gb_config_heuristics(config, i, &part); i++) {
        status = gb_heuristic_accepts(part.config, grid, error);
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
        *bad = (gb_bad_estimates){1, from, to, value, bad->negative};
    }
}

static bool is_same(gb_point a, gb_point b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_prepared(const owned_estimator *self, gb_point goal) {
    return self->has_goal && is_same(self->goal, goal);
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
    bool guarded = own_work(heuristic) != GB_WORK_ONCE && !(estimator->promises & GB_TRIANGLE);
    estimator->state = guarded ? self : self->state;
    if (guarded && estimator->estimate) {
        estimator->estimate = estimate_toward_goal;
    } else if (guarded && estimator->exact) {
        estimator->exact = exact_toward_goal;
    }
}

gb_status gb_estimator_create(const gb_setup *setup, gb_estimator **estimator, gb_error *error) {
    static const gb_context no_context;
    /* A search that asks for the heuristic in one of its options shares the planner's, whose work
     * is timed apart. One that asks again wants another, such as for a second goal. */
    owned_estimator *made =
        (owned_estimator *)gb_heuristics_further(setup->heuristics, setup->config);
    if (made && made->owners == 1) {
        made->owners++;
        *estimator = &made->estimator;
        return GB_OK;
    }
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
    owned_estimator *self = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    self->heuristic = heuristic;
    self->work = gb_heuristic_work(setup->config, grid);
    self->owners = 1;
    self->whole = setup->heuristic ? ((owned_estimator *)setup->heuristic)->whole : self;
    self->setup = *setup;
    self->setup.context = setup->context ? setup->context : &no_context;
    self->setup.heuristics = NULL;
    self->setup.heuristic = &self->estimator;
    self->setup.option_values = gb_config_option_values(setup->config);
    gb_cost ceiling = setup->is_ranking ? ranking_ceiling : grid->cost_ceiling;
    self->estimator = (gb_estimator){
        .promises = gb_heuristic_promises(setup->config, grid),
        .has_formula = heuristic->formula != NULL,
        .formula = formula,
        .estimate = heuristic->estimate,
        .exact = heuristic->exact,
        .unit = (double)grid->unit,
        .ceiling = gb_cost_in_steps(grid, ceiling),
        .cost_ceiling = ceiling,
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
    if (!self || --self->owners > 0) {
        return;
    }
    if (self->heuristic->create && self->heuristic->destroy) {
        self->heuristic->destroy(self->state);
    }
    gb_release(self->setup.allocator, self);
}

bool gb_estimator_is_prepared(const gb_estimator *estimator, gb_point start, gb_point goal) {
    const owned_estimator *self = (const owned_estimator *)estimator;
    return self->work == GB_WORK_ONCE ||
           (is_prepared(self, goal) &&
            (self->work == GB_WORK_PER_GOAL || is_same(self->start, start)));
}

gb_status gb_estimator_prepare_query(gb_estimator *estimator, gb_point start, gb_point goal) {
    owned_estimator *self = (owned_estimator *)estimator;
    const gb_heuristic *heuristic = self->heuristic;
    self->whole->next_start = start;
    self->whole->has_next_start = true;
    if (gb_estimator_is_prepared(estimator, start, goal)) {
        return GB_OK;
    }
    self->table = NULL;
    gb_status status = heuristic->prepare_query ? heuristic->prepare_query(self->state, start, goal)
                                                : heuristic->prepare_goal(self->state, goal);
    self->start = start;
    self->goal = goal;
    self->has_goal = status == GB_OK;
    return status;
}

gb_status gb_estimator_prepare_goal(gb_estimator *estimator, gb_point goal) {
    const owned_estimator *whole = ((owned_estimator *)estimator)->whole;
    return gb_estimator_prepare_query(estimator, whole->has_next_start ? whole->next_start : goal,
                                      goal);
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
    return !heuristic->create && !heuristic->prepare_goal && !heuristic->prepare_query;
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
    if (!isfinite(value)) {
        note_bad(self, value, from, to);
        return 0;
    }
    if (value > 0) {
        return estimator->cost_ceiling;
    }
    if (self->setup.is_ranking) {
        return llround(fmax(value, -estimator->ceiling) * estimator->unit);
    }
    self->whole->bad.negative++;
    return 0;
}

double gb_rank(gb_estimator *estimator, gb_point from, gb_point to) {
    if (!estimator->estimate) {
        return (double)gb_estimate(estimator, from, to) / estimator->unit;
    }
    double value = estimator->estimate(estimator->state, from, to);
    return isfinite(value) ? value : (double)gb_estimate_out_of_range(estimator, value, from, to);
}
