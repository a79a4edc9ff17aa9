/* Searches: the question, the answer, and what their authors fill in. */
#ifndef GRIDBENCH_SEARCH_H
#define GRIDBENCH_SEARCH_H

#include <gridbench/heuristic.h>

GB_BEGIN_C

typedef enum gb_outcome {
    GB_SOLVED,
    GB_NO_PATH, /* proved, never given up */
    GB_BLOCKED_ENDPOINT,
    GB_TIME_LIMIT,
    GB_EXPANSION_LIMIT,
    GB_MEMORY_LIMIT,
    GB_CRASHED /* also stands for any value from `find` that is no outcome */
} gb_outcome;

typedef enum gb_event_type {
    GB_EVENT_GENERATE,
    GB_EVENT_IMPROVE,
    GB_EVENT_EXPAND,

    /* The same on a frontier that grows from the goal. There g is the cost to the goal. */
    GB_EVENT_GENERATE_BACKWARD,
    GB_EVENT_IMPROVE_BACKWARD,
    GB_EVENT_EXPAND_BACKWARD
} gb_event_type;

/* `type` is one of the first three. */
static inline gb_event_type gb_event_on_side(gb_event_type type, bool backward) {
    return (gb_event_type)(type + (backward ? GB_EVENT_GENERATE_BACKWARD : 0));
}

typedef struct gb_event {
    gb_event_type type;
    gb_point point, parent; /* the first node is its own parent */
    gb_cost g, h;
} gb_event;

typedef struct gb_query {
    gb_point start, goal;

    /* The goal is that of the last query, and an incremental search may repair its plan from the
     * new start. When false, nothing of an earlier query may influence this one. */
    bool replan;

    int64_t max_expansions;        /* a search sees INT64_MAX for no limit */
    const volatile int *interrupt; /* stop with GB_TIME_LIMIT once it is not 0 */

    void (*trace)(void *user, const gb_event *event); /* NULL when off */
    void *trace_user;

    struct gb_planner *planner; /* set by the planner, for functions such as gb_report_counter */
} gb_query;

/* A query with no limit and no trace. */
gb_query gb_query_between(gb_point start, gb_point goal);

/* A search asks before each expansion. If true, it returns gb_limit_outcome(). */
static inline bool gb_limit_reached(const gb_query *query, int64_t expanded) {
    return expanded >= query->max_expansions || *query->interrupt;
}

static inline gb_outcome gb_limit_outcome(const gb_query *query, int64_t expanded) {
    return expanded >= query->max_expansions ? GB_EXPANSION_LIMIT : GB_TIME_LIMIT;
}

/* Each starts at -1, which stands for a counter that the search cannot give. */
typedef struct gb_counters {
    int64_t expanded;     /* nodes whose successors were produced; not the goal */
    int64_t generated;    /* insertions into the open list and improvements in it, with the start */
    int64_t reopened;     /* closed nodes put back on the open list */
    int64_t scanned;      /* cells that a jump passed over or read from a table */
    int64_t peak_open;    /* the most live nodes on the open list */
    int64_t memory_bytes; /* the nodes that this query touched, and its open list at the peak */
} gb_counters;

static inline gb_counters gb_counters_unknown(void) {
    gb_counters unknown = {-1, -1, -1, -1, -1, -1};
    return unknown;
}

/* How the plans of a journey make one figure. */
typedef enum gb_fold { GB_FOLD_SUM, GB_FOLD_MAX } gb_fold;

typedef enum gb_better { GB_LOWER_IS_BETTER, GB_HIGHER_IS_BETTER, GB_NEITHER_IS_BETTER } gb_better;

/* A counter of a search's own. A table of them ends with an entry whose name is NULL. Searches that
 * declare one name share its column, and must agree on `fold` and `better`. */
typedef struct gb_counter {
    const char *name; /* it gives the unit: one that ends in _ns is a time, and in _bytes a size */
    const char *summary;
    gb_fold fold;
    gb_better better;
    const char *only_with; /* a flag option without which it is not counted; NULL for none */
} gb_counter;

#define GB_MAX_COUNTERS 16

/* Gives this query's value of the counter at `place` in the search's table. It is not negative.
 * A counter that a query does not report is unknown, which is not 0. */
void gb_report_counter(const gb_query *query, size_t place, int64_t value);

/* Every cell of a path, from the start to the goal. Under the any-angle rule, its waypoints. */
typedef struct gb_path {
    gb_point *points;
    size_t count, capacity;
    gb_allocator *allocator;
} gb_path;

/* Makes room for `count` points, keeping those it has. False when memory is short. */
bool gb_path_reserve(gb_path *path, size_t count);
void gb_path_reverse(gb_path *path);

static inline bool gb_path_append(gb_path *path, gb_point point) {
    if (path->count == path->capacity && !gb_path_reserve(path, path->count + 1)) {
        return false;
    }
    path->points[path->count++] = point;
    return true;
}

/* The planner owns it and hands it to the search with an empty path. */
typedef struct gb_result {
    gb_outcome outcome; /* set by the planner */
    gb_cost cost;       /* of the path; stays -1 if the search does not say */
    gb_path path;
    gb_bad_estimates bad_estimates; /* set by the planner */
    gb_counters counters;
} gb_result;

typedef enum gb_guarantee { GB_NO_GUARANTEE, GB_WITHIN_FACTOR, GB_OPTIMAL } gb_guarantee;

/* Grids beyond the plain one, which is uniform and has the default movement. */
enum {
    GB_SUPPORTS_4_MOVES = 1U << 0U,
    GB_SUPPORTS_ANY_DIAGONAL_COST = 1U << 1U,
    GB_SUPPORTS_CORNER_CUTTING = 1U << 2U,
    GB_SUPPORTS_WEIGHTS = 1U << 3U,
    GB_SUPPORTS_ASYMMETRY = 1U << 4U,
    GB_SUPPORTS_ALL = (1U << 5U) - 1
};

/* The families of the built-ins. A plugin may join one, or name its own. */
#define GB_FAMILY_BEST_FIRST "best-first"
#define GB_FAMILY_ANYTIME "anytime"
#define GB_FAMILY_BIDIRECTIONAL "bidirectional"
#define GB_FAMILY_DEPTH_FIRST "depth-first"
#define GB_FAMILY_JUMP "jump"
#define GB_FAMILY_PREPARED "prepared"
#define GB_FAMILY_INCREMENTAL "incremental"
#define GB_FAMILY_ANY_ANGLE "any-angle"

/* Only `find` is required. */
typedef struct gb_search {
    gb_descriptor info;
    gb_guarantee guarantee; /* given an admissible heuristic; a factor needs `bound` */
    unsigned supports;
    unsigned needs; /* promises without which a main heuristic is refused */

    /* The start and the goal are passable, and may be equal. Allocates nothing once warm. */
    gb_outcome (*find)(void *state, const gb_query *query, gb_result *result);

    /* Without `create`, the state is the gb_setup. */
    gb_status (*create)(const gb_setup *setup, void **state, gb_error *error);
    void (*destroy)(void *state);

    /* Cells have changed, and the grid already shows it. A search that has a `create` but no
     * `update` is created anew. */
    gb_status (*update)(void *state, const gb_cell *cells, size_t count);

    /* Refuses, with the reason, what `supports` and `needs` cannot express. */
    gb_status (*accepts)(const gb_grid *grid, const gb_config *config, gb_error *error);

    /* Replaces `guarantee`: the most that a path can cost, as a multiple of the optimum, with a
     * heuristic that makes these promises. INFINITY for no guarantee. */
    double (*bound)(const gb_config *config, unsigned promises);

    /* The largest multiple of a cost that the search computes, if that is above 16. */
    double (*headroom)(const gb_config *config);

    bool incremental; /* it repairs its plan when asked to `replan` */

    const gb_counter *counters; /* at most GB_MAX_COUNTERS; NULL for none */

    const char *family; /* the group that `gridbench list` shows it in; NULL for none */

    gb_angles angles; /* `supports` says nothing of the any-angle rule */

    /* Whether it starts from the goal, so that a heuristic's work per goal is for the start. */
    bool (*runs_backward)(const gb_config *config);
} gb_search;

#define GB_SEARCH_INFO(name, summary, options) \
    { GB_ABI_VERSION, GB_SEARCH, name, summary, options }

/* The entry of an option table that gives a search its gb_setup.heuristic. */
#define GB_HEURISTIC_OPTION                                                                     \
    {                                                                                           \
        "heuristic", GB_OPTION_HEURISTIC,                                                       \
            "the estimate of the remaining cost; by default the tightest admissible geometric " \
            "one",                                                                              \
            NULL, 0, 0, NULL, false, GB_ROLE_MAIN                                               \
    }

/* For a search's `create`: the heuristic in any of its options, or NULL if that is not set. The
 * planner owns it, and prepares it for each query. `index` is the place in a list, and else 0. */
gb_estimator *gb_setup_heuristic(const gb_setup *setup, const char *option, size_t index);

GB_END_C

#endif
