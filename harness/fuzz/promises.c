/* A heuristic may break its promise long before a path gets longer. */
#include "fuzz/examination.h"

#include "measure/limits.h"
#include "process/memory.h"

#include <math.h>

typedef struct estimation {
    examination *found;
    const instance *map;
    const char *name;
    gb_estimator *estimator;
    const problem_query *query;
    double *distances, *estimates; /* by cell, toward the query's goal */
} estimation;

/* `via` is the neighbour that sets the limit, or NULL if the true distance does. */
static void check_limit(const estimation *self, gb_point from, const gb_point *via, double limit) {
    double estimate = self->estimates[gb_grid_cell(self->map->grid, from)];
    if (!cost_exceeds(estimate, limit + REFEREE_ROUNDING)) {
        return;
    }
    sighting *seen = examination_note(self->found, via ? FAULT_INCONSISTENT : FAULT_INADMISSIBLE);
    if (seen) {
        seen->query = (int32_t)self->query->index;
        seen->ends = (case_query){from, self->query->goal};
        g_autofree char *cause =
            via ? g_strdup_printf("the move to %d,%d and the estimate there add up to", via->x,
                                  via->y)
                : g_strdup("a path costs");
        g_snprintf(seen->reason, sizeof seen->reason,
                   "the heuristic %s promises to be %s and estimates %.10g, but %s %.10g",
                   self->name, via ? "consistent" : "admissible", estimate, cause, limit);
    }
}

static void check_cell(const estimation *self, gb_cell cell) {
    const gb_grid *grid = self->map->grid;
    gb_point from = gb_grid_point(grid, cell);
    if (self->estimator->promises & GB_ADMISSIBLE) {
        check_limit(self, from, NULL, self->distances[cell]);
    }
    /* One that overestimates is inconsistent too, which is no second fault. */
    bool is_open = !(self->found->faults & FAULT_BIT(FAULT_INADMISSIBLE));
    unsigned moves = gb_grid_moves(grid, cell);
    while (moves && is_open && (self->estimator->promises & GB_CONSISTENT)) {
        gb_cell next = gb_grid_neighbour(grid, cell, gb_take_direction(&moves));
        gb_point via = gb_grid_point(grid, next);
        check_limit(self, from, &via,
                    referee_move_cost(self->map->judge, from, via) + self->estimates[next]);
    }
}

static gb_status check_goal(const estimation *self, gb_error *error) {
    const gb_grid *grid = self->map->grid;
    gb_point goal = self->query->goal;
    limit_begin_preparation(self->map->source);
    if (!gb_grid_passable(grid, self->query->start) || !gb_grid_passable(grid, goal) ||
        gb_estimator_prepare_query(self->estimator, self->query->start, goal) != GB_OK) {
        return GB_OK; /* the search meets that failure too */
    }
    TRY(referee_field(self->map->judge, goal, FIELD_TO_POINT, self->distances, error));
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        gb_point from = gb_grid_point(grid, cell);
        self->estimates[cell] =
            isfinite(self->distances[cell])
                ? gb_cost_in_steps(grid, gb_estimate(self->estimator, from, goal))
                : NAN;
    }
    if (gb_estimator_take_bad_estimates(self->estimator).count > 0) {
        return GB_OK; /* the search reports those that it meets */
    }
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        check_cell(self, cell);
    }
    return GB_OK;
}

static gb_status check_heuristic(estimation *self, const gb_config *heuristic, gb_error *error) {
    const instance *map = self->map;
    search_memory memory;
    search_memory_init(&memory, 0);
    gb_setup setup = {.grid = map->grid,
                      .context = &map->context,
                      .config = heuristic,
                      .allocator = &memory.allocator,
                      .seed = map->task->seed};
    self->name = gb_config_descriptor(heuristic)->name;
    gb_status status = gb_estimator_create(&setup, &self->estimator, error);
    for (size_t i = 0; status == GB_OK && i < map->task->query_count; i++) {
        self->query = &map->task->queries[i];
        status = check_goal(self, error);
    }
    g_clear_pointer(&self->estimator, gb_estimator_destroy);
    return status;
}

gb_status examine_promises(examination *self, const instance *map, const gb_config *search,
                           gb_error *error) {
    g_autofree double *distances = g_new(double, map->grid->cell_count);
    g_autofree double *estimates = g_new(double, map->grid->cell_count);
    estimation work = {.found = self, .map = map, .distances = distances, .estimates = estimates};
    gb_heuristic_use use;
    for (size_t i = 0; gb_config_heuristics(search, i, &use); i++) {
        if (use.config && use.role != GB_ROLE_RANKING && !gb_is_any_angle(map->task->movement) &&
            gb_heuristic_promises(use.config, map->grid)) {
            TRY(check_heuristic(&work, use.config, error));
        }
    }
    return GB_OK;
}
