/* Heuristics: what their authors fill in, and the estimator through which searches call them. */
#ifndef GRIDBENCH_HEURISTIC_H
#define GRIDBENCH_HEURISTIC_H

#include <gridbench/context.h>
#include <gridbench/grid.h>

#include <math.h>
#include <stdlib.h>

GB_BEGIN_C

typedef struct gb_estimator gb_estimator;

/* What a search or a heuristic is created from. It outlives the state that is made from it. */
typedef struct gb_setup {
    const gb_grid *grid;
    const gb_config *config;
    gb_allocator *allocator;
    uint64_t seed;

    /* These two are filled in by the library. */
    gb_estimator *heuristic;     /* a search's main one, or NULL; a heuristic's own */
    const double *option_values; /* gb_config_option_values of `config` */

    const gb_context *context; /* a caller may leave it NULL; `create` always gets one */

    bool is_ranking; /* of a heuristic: its sign stands, as in a ranking or a term of a sum */
    struct gb_heuristics *heuristics; /* of a search: the planner's, for gb_setup_heuristic */
} gb_setup;

/* A heuristic's promises. */
enum {
    GB_ADMISSIBLE = 1U << 0U, /* never above the true cost */
    GB_CONSISTENT = 1U << 1U, /* h(a) <= cost(a, b) + h(b) for every move, and 0 at the goal */
    GB_TRIANGLE = 1U << 2U    /* holds between any two cells, with h(a, c) <= h(a, b) + h(b, c) */
};

/* A heuristic's traits. */
enum {
    GB_FORWARDS_GOAL = 1U << 0U /* `prepare_goal` only tells the heuristics in its options */
};

/* The estimate longer x max(|dx|, |dy|) + shorter x min(|dx|, |dy|). */
typedef struct gb_formula {
    gb_cost longer, shorter;
} gb_formula;

/* What a search or a heuristic can do under the any-angle rule. */
typedef enum gb_angles {
    GB_CELLS_ONLY, /* nothing: it is refused */

    /* It knows the map only by gb_grid_moves, so it works on the grid of corners. A search's bound
     * is multiplied by GB_CORNER_GRID_BOUND. A heuristic serves only such searches. */
    GB_CORNERS_TOO,

    GB_ANY_ANGLE_TOO, /* its guarantee or its promises hold for paths of any waypoints */
    GB_ANY_ANGLE_ONLY /* the same, and it is refused under every other rule */
} gb_angles;

/* Give one of `estimate`, `exact` and `formula`. All other functions are optional. */
typedef struct gb_heuristic {
    gb_descriptor info;
    unsigned promises;

    /* The cost from one cell to another, in straight steps. */
    double (*estimate)(void *state, gb_point from, gb_point to);

    /* The same in the grid's integers. GB_COST_INFINITE and above count as infinite. */
    gb_cost (*exact)(void *state, gb_point from, gb_point to);

    /* The same as a formula, which a search can evaluate without a call. */
    gb_formula (*formula)(const gb_grid *grid);

    /* Replaces `promises` where they depend on the grid or the options. */
    unsigned (*promises_on)(const gb_grid *grid, const gb_config *config);

    /* Preprocessing. Without `create`, the state is the gb_setup. */
    gb_status (*create)(const gb_setup *setup, void **state, gb_error *error);
    void (*destroy)(void *state);

    /* Work for one goal, which is recorded as preparation. `to` is then always that goal,
     * unless `promises_on` gives GB_TRIANGLE or the traits have GB_FORWARDS_GOAL. */
    gb_status (*prepare_goal)(void *state, gb_point goal);

    /* Cells have changed. Returns whether the promises still hold with every estimate as it was.
     * If not, or if there is a `create` but no `survives`, the heuristic is created anew. */
    bool (*survives)(void *state, const gb_cell *cells, size_t count);

    /* Refuses, with the reason, a grid or options that it cannot work with. */
    gb_status (*accepts)(const gb_grid *grid, const gb_config *config, gb_error *error);

    uint64_t traits;

    gb_angles angles;

    /* In place of `prepare_goal`, for estimates that also depend on where the search starts. */
    gb_status (*prepare_query)(void *state, gb_point start, gb_point goal);
} gb_heuristic;

#define GB_HEURISTIC_INFO(name, summary, options) \
    { GB_ABI_VERSION, GB_HEURISTIC, name, summary, options }

/* Estimates that were NaN or infinite, and those that were refused because `to` was not
 * the goal that the heuristic had prepared. Each was replaced by 0. */
typedef struct gb_bad_estimates {
    uint64_t count;
    gb_point from, to; /* of the first */
    double value;      /* 0 for one that was refused */

    /* Distances below 0, which were taken as 0. They are no fault, and are not in `count`. */
    uint64_t negative;
} gb_bad_estimates;

/* A heuristic at work on one grid. Read-only. */
struct gb_estimator {
    unsigned promises;
    bool has_formula;
    gb_formula formula;
    double (*estimate)(void *state, gb_point from, gb_point to);
    gb_cost (*exact)(void *state, gb_point from, gb_point to);
    void *state;
    double unit, ceiling; /* the grid's unit, and its cost_ceiling in straight steps */
    gb_cost cost_ceiling;
};

/* The tightest geometric heuristic that is admissible under the grid's movement rule. */
const gb_heuristic *gb_default_heuristic(const gb_grid *grid);

/* What a heuristic's `config`, or the default heuristic for NULL, promises on this grid. */
unsigned gb_heuristic_promises(const gb_config *config, const gb_grid *grid);

/* How often a heuristic has to be prepared again. */
typedef enum gb_work { GB_WORK_ONCE, GB_WORK_PER_GOAL, GB_WORK_PER_QUERY } gb_work;

/* That of this heuristic, with those in its options. */
gb_work gb_heuristic_work(const gb_config *config, const gb_grid *grid);

/* Whether it is per goal or per query. */
bool gb_heuristic_works_per_goal(const gb_config *config, const gb_grid *grid);

/* GB_BAD_INPUT, with the reason, if that heuristic or one in its options refuses. */
gb_status gb_heuristic_accepts(const gb_config *config, const gb_grid *grid, gb_error *error);

/* `setup->config` is a heuristic's, or NULL for the default one. `setup` itself is copied.
 * A heuristic made of others passes its own setup on with only `config` changed, and their bad
 * estimates then count as its own. */
gb_status gb_estimator_create(const gb_setup *setup, gb_estimator **estimator, gb_error *error);
void gb_estimator_destroy(gb_estimator *estimator);

/* For a heuristic's `create`, on its `setup->heuristic`: with its options, every estimate equals
 * this formula, which searches may then evaluate without a call. */
void gb_estimator_offer_formula(gb_estimator *estimator, gb_formula formula);

/* Call it before asking for a query's estimates. It does nothing if that work is done. */
gb_status gb_estimator_prepare_query(gb_estimator *estimator, gb_point start, gb_point goal);

/* The same with the start of the query at hand, which a heuristic's parts share. Before the first
 * query, the goal is also the start. */
gb_status gb_estimator_prepare_goal(gb_estimator *estimator, gb_point goal);

/* Whether the heuristic can be kept after these cells have changed. */
bool gb_estimator_survives(gb_estimator *estimator, const gb_cell *cells, size_t count);

/* Returns the bad estimates since the last call, and forgets them. */
gb_bad_estimates gb_estimator_take_bad_estimates(gb_estimator *estimator);

/* The slow path of gb_estimate: a value that is bad, negative, or above every path's cost. */
gb_cost gb_estimate_out_of_range(gb_estimator *estimator, double value, gb_point from, gb_point to);

static inline gb_cost gb_formula_at(gb_formula formula, gb_point from, gb_point to) {
    int64_t dx = (uint32_t)abs(from.x - to.x);
    int64_t dy = (uint32_t)abs(from.y - to.y);
    int64_t longer = dx > dy ? dx : dy;
    return formula.longer * longer + formula.shorter * (dx + dy - longer);
}

/* The estimate in the grid's integers. Doubles are rounded to nearest, and no distance is
 * negative or above the grid's cost_ceiling. A ranking lies between -2^58 and 2^58. */
static inline gb_cost gb_estimate(gb_estimator *estimator, gb_point from, gb_point to) {
    if (estimator->estimate) {
        double steps = estimator->estimate(estimator->state, from, to);
        if (__builtin_expect(steps >= 0 && steps <= estimator->ceiling, 1)) {
            double above = steps * estimator->unit + 0.5;
            return (gb_cost)above;
        }
        return gb_estimate_out_of_range(estimator, steps, from, to);
    }
    if (estimator->has_formula) {
        return gb_formula_at(estimator->formula, from, to);
    }
    gb_cost cost = estimator->exact(estimator->state, from, to);
    if (__builtin_expect((uint64_t)cost <= (uint64_t)estimator->cost_ceiling, 1)) {
        return cost;
    }
    double steps = cost >= GB_COST_INFINITE ? INFINITY : (double)cost / estimator->unit;
    return gb_estimate_out_of_range(estimator, steps, from, to);
}

/* A ranking's value as its heuristic gave it, of any size and sign. */
double gb_rank(gb_estimator *estimator, gb_point from, gb_point to);

GB_END_C

#endif
