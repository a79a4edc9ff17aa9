/* A configured search, with its heuristics, on one grid. */
#include <gridbench/any_angle.h>
#include <gridbench/planner.h>

#include "angles.h"
#include "backward.h"
#include "builtins.h"
#include "heuristics.h"
#include "solutions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct gb_planner {
    const gb_search *search;
    gb_setup setup;
    gb_context context;
    gb_allocator own_allocator;
    void *state;
    bool runs_backward;
    gb_heuristics heuristics;
    bool ready;    /* `state` has been created */
    bool has_plan; /* the search has last seen `goal`, and has finished with it */
    gb_point goal;
    gb_result result;
    gb_waypoint *waypoints;
    size_t waypoint_count, waypoint_room;
    gb_config *octile; /* the default heuristic of a search on the grid of corners */
    int64_t counters[GB_MAX_COUNTERS];
    gb_solutions solutions;
};

static const volatile int never = 0;

gb_query gb_query_between(gb_point start, gb_point goal) {
    return (gb_query){
        .start = start, .goal = goal, .max_expansions = INT64_MAX, .interrupt = &never};
}

static const gb_search *search_of(const gb_config *config) {
    return (const gb_search *)gb_config_descriptor(config);
}

unsigned gb_search_promises(const gb_config *config, const gb_grid *grid) {
    unsigned promises = GB_ADMISSIBLE | GB_CONSISTENT | GB_TRIANGLE;
    gb_heuristic_use use;
    for (size_t i = 0; gb_config_heuristics(config, i, &use); i++) {
        if (use.role != GB_ROLE_RANKING) {
            promises &= gb_heuristic_promises(use.config, grid);
        }
    }
    return promises;
}

gb_work gb_search_work(const gb_config *config, const gb_grid *grid) {
    gb_work most = GB_WORK_ONCE;
    gb_heuristic_use use;
    for (size_t i = 0; gb_config_heuristics(config, i, &use); i++) {
        gb_work work = gb_heuristic_work(use.config, grid);
        most = work > most ? work : most;
    }
    return most;
}

static bool keeps_to_corners(const gb_search *search, const gb_grid *grid) {
    return gb_is_any_angle(grid->movement) && search->angles == GB_CORNERS_TOO;
}

double gb_search_bound(const gb_config *config, const gb_grid *grid) {
    const gb_search *search = search_of(config);
    unsigned promises = gb_search_promises(config, grid);
    double factor = keeps_to_corners(search, grid) ? GB_CORNER_GRID_BOUND : 1;
    if (search->bound) {
        return factor * search->bound(config, promises);
    }
    return search->guarantee == GB_OPTIMAL && (promises & GB_ADMISSIBLE) ? factor : INFINITY;
}

double gb_search_headroom(const gb_config *config) {
    const gb_search *search = search_of(config);
    return search->headroom ? search->headroom(config) : 1;
}

const gb_counter *gb_search_counters(const gb_config *config) {
    static const gb_counter none = {0};
    const gb_counter *counters = search_of(config)->counters;
    return counters ? counters : &none;
}

bool gb_search_counts(const gb_config *config, const gb_counter *counter) {
    return !counter->only_with || gb_config_flag(config, counter->only_with);
}

static const char *unsupported_feature(unsigned supports, const gb_grid *grid) {
    gb_movement movement = grid->movement;
    bool diagonals = movement.connectivity != 4;
    if (!diagonals && !(supports & GB_SUPPORTS_4_MOVES)) {
        return "4 moves";
    }
    if (diagonals && movement.diagonal_cost != GB_SQRT2 &&
        !(supports & GB_SUPPORTS_ANY_DIAGONAL_COST)) {
        return "a diagonal cost other than sqrt2";
    }
    if (diagonals && movement.corner_cutting != GB_CUT_NEVER &&
        !(supports & GB_SUPPORTS_CORNER_CUTTING)) {
        return "corner cutting";
    }
    if (!grid->uniform && !(supports & GB_SUPPORTS_WEIGHTS)) {
        return "weighted terrain";
    }
    if (!grid->symmetric && !(supports & GB_SUPPORTS_ASYMMETRY)) {
        return "costs that differ by direction";
    }
    return NULL;
}

static gb_status accepts_heuristic(const gb_search *search, gb_heuristic_use use,
                                   const gb_grid *grid, gb_error *error) {
    gb_status status = gb_heuristic_accepts(use.config, grid, error);
    if (status != GB_OK || use.role != GB_ROLE_MAIN) {
        return status;
    }
    unsigned missing = search->needs & ~gb_heuristic_promises(use.config, grid);
    if (missing) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s needs a heuristic that %s, and %s does not promise that on this grid",
                       search->info.name,
                       missing & GB_ADMISSIBLE ? "is admissible"
                       : missing & GB_CONSISTENT
                           ? "is consistent"
                           : "obeys the triangle inequality between any cells",
                       use.config ? gb_config_descriptor(use.config)->name : "the default");
    }
    return GB_OK;
}

/* A built-in of the same family that supports the grid; NULL if there is none. */
static const char *relative_for(const gb_search *search, const gb_grid *grid) {
    for (const gb_descriptor *const *entry = gb_builtins; *entry && search->family; entry++) {
        const gb_search *other = (*entry)->kind == GB_SEARCH ? (const gb_search *)*entry : NULL;
        if (other && other->family && strcmp(other->family, search->family) == 0 &&
            !unsupported_feature(other->supports, grid)) {
            return other->info.name;
        }
    }
    return NULL;
}

gb_status gb_search_accepts(const gb_config *config, const gb_grid *grid, gb_error *error) {
    const gb_search *search = search_of(config);
    const char *name = search->info.name;
    const char *feature = unsupported_feature(search->supports, grid);
    if (feature) {
        const char *relative = relative_for(search, grid);
        return gb_fail(error, GB_BAD_INPUT, "%s does not support %s; use %s here", name, feature,
                       relative ? relative : "another search");
    }
    gb_status status = gb_search_fits_angles(search, config, grid, error);
    gb_heuristic_use use;
    for (size_t i = 0; status == GB_OK && gb_config_heuristics(config, i, &use); i++) {
        status = accepts_heuristic(search, use, grid, error);
    }
    if (status != GB_OK) {
        return status;
    }
    if (gb_search_headroom(config) > grid->headroom) {
        return gb_fail(error, GB_BAD_INPUT, "%s needs a grid made with a headroom of %g", name,
                       gb_search_headroom(config));
    }
    return search->accepts ? search->accepts(grid, config, error) : GB_OK;
}

static void forget_counters(gb_planner *planner) {
    planner->result.counters = gb_counters_unknown();
    for (size_t i = 0; i < GB_MAX_COUNTERS; i++) {
        planner->counters[i] = -1;
    }
}

static void destroy_search(gb_planner *planner) {
    if (planner->ready && planner->search->create && planner->search->destroy) {
        planner->search->destroy(planner->state);
    }
    planner->ready = planner->has_plan = false;
}

/* False when memory is short. */
static bool list_heuristics(gb_planner *planner) {
    if (keeps_to_corners(planner->search, planner->setup.grid)) {
        planner->octile = gb_config_create(&gb_octile.info);
        if (!planner->octile) {
            return false;
        }
    }
    return gb_heuristics_init(&planner->heuristics, planner->setup.config, planner->octile);
}

/* Creates the search, and whichever of its heuristics are missing or outdated. */
static gb_status prepare(gb_planner *planner, gb_error *error) {
    gb_setup *setup = &planner->setup;
    gb_status status = gb_heuristics_create(&planner->heuristics, setup, error);
    setup->heuristic = gb_heuristics_main(&planner->heuristics);
    planner->state = setup;
    if (status == GB_OK && planner->search->create) {
        gb_error cause = {.message = "it could not be created"};
        status = planner->search->create(setup, &planner->state, &cause);
        if (status != GB_OK) {
            gb_fail(error, status, "%s: %s", planner->search->info.name, cause.message);
        }
    }
    planner->ready = status == GB_OK;
    return status;
}

gb_status gb_planner_create(const gb_config *config, const gb_grid *grid, gb_allocator *allocator,
                            uint64_t seed, gb_planner **planner, gb_error *error) {
    return gb_planner_create_in(NULL, config, grid, allocator, seed, planner, error);
}

gb_status gb_planner_create_in(const gb_context *context, const gb_config *config,
                               const gb_grid *grid, gb_allocator *allocator, uint64_t seed,
                               gb_planner **planner, gb_error *error) {
    *planner = NULL;
    gb_status status = gb_search_accepts(config, grid, error);
    if (status != GB_OK) {
        return status;
    }
    gb_planner *self = calloc(1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    self->search = search_of(config);
    self->context = context ? *context : (gb_context){0};
    self->setup = (gb_setup){.grid = grid,
                             .config = config,
                             .allocator = allocator ? allocator : &self->own_allocator,
                             .seed = seed,
                             .option_values = gb_config_option_values(config),
                             .context = &self->context,
                             .heuristics = &self->heuristics};
    self->runs_backward = self->search->runs_backward && self->search->runs_backward(config);
    self->result.path.allocator = self->solutions.points.allocator = self->setup.allocator;
    forget_counters(self);
    status = list_heuristics(self) ? prepare(self, error)
                                   : gb_fail(error, GB_NO_MEMORY, "out of memory");
    if (status == GB_OK) {
        *planner = self;
    } else {
        gb_planner_destroy(self);
    }
    return status;
}

void gb_planner_destroy(gb_planner *planner) {
    if (planner) {
        destroy_search(planner);
        gb_heuristics_clear(&planner->heuristics);
        gb_release(planner->setup.allocator, planner->result.path.points);
        gb_solutions_destroy(&planner->solutions);
        gb_release(planner->setup.allocator, planner->waypoints);
        gb_config_destroy(planner->octile);
        free(planner);
    }
}

gb_point gb_planner_heuristic_goal(const gb_planner *planner, const gb_query *query) {
    return planner->runs_backward ? query->start : query->goal;
}

size_t gb_planner_heuristic_bytes(const gb_planner *planner) {
    size_t bytes = 0;
    for (size_t i = 0; i < planner->heuristics.count; i++) {
        bytes += planner->heuristics.items[i].bytes;
    }
    return bytes;
}

static gb_point heuristic_start(const gb_planner *planner, const gb_query *query) {
    return planner->runs_backward ? query->goal : query->start;
}

static bool has_passable_ends(const gb_planner *planner, const gb_query *query) {
    return gb_grid_passable(planner->setup.grid, query->start) &&
           gb_grid_passable(planner->setup.grid, query->goal);
}

static gb_status prepare_heuristics(gb_planner *planner, const gb_query *query) {
    gb_status status = planner->ready ? GB_OK : GB_NO_MEMORY;
    for (size_t i = 0; status == GB_OK && i < planner->heuristics.count; i++) {
        status = gb_estimator_prepare_query(planner->heuristics.items[i].estimator,
                                            heuristic_start(planner, query),
                                            gb_planner_heuristic_goal(planner, query));
    }
    return status;
}

gb_status gb_planner_prepare_query(gb_planner *planner, const gb_query *query) {
    return has_passable_ends(planner, query) ? prepare_heuristics(planner, query) : GB_OK;
}

bool gb_planner_is_prepared(const gb_planner *planner, const gb_query *query) {
    bool prepared = planner->ready;
    for (size_t i = 0; prepared && i < planner->heuristics.count; i++) {
        prepared = gb_estimator_is_prepared(planner->heuristics.items[i].estimator,
                                            heuristic_start(planner, query),
                                            gb_planner_heuristic_goal(planner, query));
    }
    return prepared || !has_passable_ends(planner, query);
}

gb_status gb_planner_prepare_goal(gb_planner *planner, gb_point goal) {
    gb_query query = gb_query_between(goal, goal);
    return gb_planner_prepare_query(planner, &query);
}

double gb_planner_start_estimate(gb_planner *planner, const gb_query *query) {
    const gb_grid *grid = planner->setup.grid;
    gb_estimator *heuristic = planner->setup.heuristic;
    if (!heuristic || !has_passable_ends(planner, query) ||
        prepare_heuristics(planner, query) != GB_OK) {
        return NAN;
    }
    gb_cost h = planner->runs_backward
                    ? gb_estimate_backward(heuristic, grid, query->start, query->goal)
                    : gb_estimate(heuristic, query->start, query->goal);
    return gb_estimator_take_bad_estimates(heuristic).count ? NAN : gb_cost_in_steps(grid, h);
}

void gb_report_counter(const gb_query *query, size_t place, int64_t value) {
    if (query->planner && place < GB_MAX_COUNTERS) {
        query->planner->counters[place] = value < 0 ? -1 : value;
    }
}

const int64_t *gb_planner_counters(const gb_planner *planner) {
    return planner->counters;
}

bool gb_report_solution(const gb_query *query, const gb_result *result, double bound) {
    return !query->planner || gb_solutions_add(&query->planner->solutions, result, bound);
}

const gb_solution *gb_planner_solution(const gb_planner *planner, size_t index) {
    return index < planner->solutions.count ? &planner->solutions.items[index] : NULL;
}

void gb_planner_set_clock(gb_planner *planner, int64_t (*now)(void *user), void *user) {
    planner->solutions.now = now;
    planner->solutions.user = user;
}

bool gb_add_waypoint(const gb_query *query, double x, double y) {
    gb_planner *planner = query->planner;
    if (!planner) {
        return false;
    }
    if (planner->waypoint_count == planner->waypoint_room) {
        size_t room = 2 * planner->waypoint_room + 64;
        gb_waypoint *grown =
            gb_resize(planner->setup.allocator, planner->waypoints, room, sizeof *grown);
        if (!grown) {
            return false;
        }
        planner->waypoints = grown;
        planner->waypoint_room = room;
    }
    planner->waypoints[planner->waypoint_count++] = (gb_waypoint){x, y};
    return true;
}

gb_waypoints gb_planner_waypoints(const gb_planner *planner) {
    return (gb_waypoints){planner->waypoints,
                          planner->result.outcome == GB_SOLVED ? planner->waypoint_count : 0};
}

static void count_no_work(gb_planner *planner) {
    const gb_config *config = planner->setup.config;
    const gb_counter *declared = gb_search_counters(config);
    planner->result.counters = (gb_counters){0};
    for (size_t i = 0; i < GB_MAX_COUNTERS && declared[i].name; i++) {
        planner->counters[i] = gb_search_counts(config, &declared[i]) ? 0 : -1;
    }
}

static gb_outcome find(gb_planner *planner, gb_query query) {
    query.replan = query.replan && planner->has_plan && planner->goal.x == query.goal.x &&
                   planner->goal.y == query.goal.y;
    planner->has_plan = query.replan;
    if (!has_passable_ends(planner, &query)) {
        count_no_work(planner);
        return GB_BLOCKED_ENDPOINT;
    }
    gb_status prepared = prepare_heuristics(planner, &query);
    if (prepared != GB_OK) {
        return prepared == GB_NO_MEMORY ? GB_MEMORY_LIMIT : GB_CRASHED;
    }
    query.interrupt = query.interrupt ? query.interrupt : &never;
    query.max_expansions = query.max_expansions > 0 ? query.max_expansions : INT64_MAX;
    query.planner = planner;
    planner->waypoint_count = 0;
    gb_outcome outcome = planner->search->find(planner->state, &query, &planner->result);
    planner->goal = query.goal;
    planner->has_plan = outcome == GB_SOLVED || outcome == GB_NO_PATH;
    return (unsigned)outcome < GB_CRASHED ? outcome : GB_CRASHED;
}

const gb_result *gb_planner_find(gb_planner *planner, const gb_query *query) {
    gb_result *result = &planner->result;
    result->cost = -1;
    result->path.count = 0;
    forget_counters(planner);
    gb_solutions_forget(&planner->solutions);
    result->outcome = find(planner, *query);
    if (result->outcome != GB_SOLVED) {
        result->cost = -1;
        result->path.count = 0;
        if (result->outcome >= GB_TIME_LIMIT && result->outcome <= GB_MEMORY_LIMIT) {
            gb_solutions_restore_best(&planner->solutions, result);
        }
    }
    result->bad_estimates = gb_heuristics_take_bad_estimates(&planner->heuristics);
    return result;
}

gb_status gb_planner_update(gb_planner *planner, const gb_cell *cells, size_t count,
                            gb_error *error) {
    const gb_search *search = planner->search;
    if (planner->ready && count == 0) {
        return GB_OK;
    }
    if (gb_heuristics_survive(&planner->heuristics, cells, count) && planner->ready &&
        (search->update ? search->update(planner->state, cells, count) == GB_OK
                        : !search->create)) {
        return GB_OK;
    }
    destroy_search(planner);
    return prepare(planner, error);
}
