/* One journey of one search: the agent looks, plans and steps until it arrives or gives up. */
#ifndef HARNESS_JOURNEY_JOURNEY_H
#define HARNESS_JOURNEY_JOURNEY_H

#include "journey/world.h"
#include "measure/replanner.h"

/* How far the agent has come. */
typedef struct odometer {
    gb_point position;
    int64_t step;  /* moves and waits */
    int64_t moves; /* alone */
    double distance, cost;
} odometer;

typedef struct plan {
    odometer made_at;
    size_t edit_count; /* how many of the journey's edits made the map that it is for */
    update told;
    bool is_counted; /* false if the search was not reached, as when the goal is blocked */
    gb_counters counters;
    declared_counts declared;
    int64_t time_ns;  /* with the update */
    judgement judged; /* only its `answer` until journey_judge */
} plan;

typedef struct journey_log {
    GArray *plans;      /* at least one */
    GArray *stood;      /* gb_points: the start, and where each move led */
    GArray *first_path; /* gb_points */
    GArray *edits;      /* of the agent's map, in order */
    odometer end;
    bool arrived;

    int64_t goal_ns;  /* the heuristic's work for the goal, before the first plan */
    int64_t expanded; /* of all plans; -1 if the search does not count */
    int64_t time_ns;
    int64_t instructions; /* -1 unless they are being counted */

    check verdict; /* from journey_judge: the first finding, if there is one */
    char *reason;  /* of that finding */
} journey_log;

void journey_destroy(journey_log *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(journey_log, journey_destroy)

/* The agent follows the plans of the replanner's search. `limits` are for all of them together. A
 * plan that meets a limit or is not a legal path ends the journey. After a failure, here and in
 * journey_replay, the caller may own half a journey. */
gb_status journey_walk(replanner *known, world *outside, const problem_query *query,
                       query_limits limits, journey_log **walked, gb_error *error);

/* The replanner's search makes every plan of `model`, from the same cell and on the same map, while
 * the agent walks as it did there. */
gb_status journey_replay(replanner *known, const journey_log *model, gb_point goal,
                         query_limits limits, journey_log **replayed, gb_error *error);

/* Has the referee judge each plan of the replanner's last journey, on the map as it was known then.
 * This comes after the walk, so that the referee's own searches do not empty the caches between
 * plans. `earlier` is NULL or a judged journey of the same query, whose optima are used again where
 * they fit.
 */
gb_status journey_judge(journey_log *self, replanner *known, gb_point goal,
                        const journey_log *earlier, gb_error *error);

/* A counter is -1 where a plan has none, as when its goal is blocked. */
static inline int64_t counter_sum(int64_t a, int64_t b) {
    return a < 0 || b < 0 ? MAX(a, b) : a + b;
}

static inline const plan *journey_plan(const journey_log *self, size_t index) {
    return &g_array_index(self->plans, plan, index);
}

static inline const plan *journey_last_plan(const journey_log *self) {
    return journey_plan(self, self->plans->len - 1);
}

#endif
