/* The referee judges answers. It reads the terrain and the movement rule itself, works in doubles,
 * and shares no move or search code with the library, so that one fault cannot hide in both.
 *
 * For one query: referee_walk each answer, referee_settle once with the cheapest of them all, and
 * then referee_check each. referee_judge does all three for an answer that stands alone. */
#ifndef HARNESS_REFEREE_REFEREE_H
#define HARNESS_REFEREE_REFEREE_H

#include <glib.h>
#include <gridbench/any_angle.h>

/* An excess below this fraction of a cost is rounding, not a broken promise. */
#define REFEREE_ROUNDING 1e-6

/* How far, in cells, a segment whose ends are not both whole may stray into an obstacle. */
#define REFEREE_GRAZING 1e-6

/* Results files store these numbers: add only at the end. */
typedef enum check {
    CHECK_OK,
    CHECK_UNCHECKED,
    CHECK_INVALID_PATH,
    CHECK_BOUND_EXCEEDED,
    CHECK_MISSED_PATH,
    CHECK_BAD_ESTIMATE,
    CHECK_COUNT
} check;

const char *check_name(check verdict);

static inline bool check_is_finding(check verdict) {
    return verdict != CHECK_OK && verdict != CHECK_UNCHECKED;
}

/* Whether `cost` is above `limit` by more than rounding. */
static inline bool cost_exceeds(double cost, double limit) {
    return cost > limit * (1 + REFEREE_ROUNDING);
}

typedef enum verify_mode { VERIFY_AUTO, VERIFY_EXACT, VERIFY_PATH } verify_mode;

typedef struct referee referee;

/* Cheap: nothing is allocated per cell until an optimum is first needed. `terrain` and `cost_model`
 * (NULL for `enter`) outlive the referee, which reads the terrain as it is at each call.
 * Under the any-angle rule the terrain must not change. */
gb_status referee_create(const gb_terrain *terrain, gb_movement movement,
                         const gb_config *cost_model, referee **created, gb_error *error);
void referee_destroy(referee *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(referee, referee_destroy)

/* The cost of one move, in straight steps; INFINITY if it is not legal. */
double referee_move_cost(const referee *judge, gb_point from, gb_point to);

typedef enum path_fault {
    PATH_SOUND,
    PATH_WRONG_START,
    PATH_WRONG_GOAL,
    PATH_BLOCKED_CELL,
    PATH_NOT_A_MOVE,
    PATH_CUT_CORNER,
    PATH_FALSE_COST,
    PATH_SQUEEZED,
    PATH_OFF_THE_MAP
} path_fault;

/* What the referee keeps of an answer. It holds no pointers, and may cross a pipe. */
typedef struct walk {
    gb_outcome outcome;
    path_fault fault;
    gb_point fault_at;
    double cost, length; /* recomputed; NAN unless it is a path of legal moves between the ends */
    int64_t steps;       /* -1 likewise; under the any-angle rule, segments */
    int64_t turns;       /* -1 likewise */
    double turning;      /* the sum of all changes of heading, in degrees; NAN likewise */
    double claimed_cost; /* NAN if the search did not say */
    gb_bad_estimates bad_estimates;
} walk;

/* `unit` is the gb_grid.unit of `result->cost`. An outcome other than GB_SOLVED costs no work. */
walk referee_walk(const referee *judge, gb_point start, gb_point goal, const gb_result *result,
                  gb_cost unit);

static inline bool walk_is_legal_path(const walk *walked) {
    return walked->outcome == GB_SOLVED && walked->fault == PATH_SOUND;
}

/* The same for an answer that may have come with gb_planner_waypoints. Under the any-angle rule
 * these, if there are any, replace its path. */
walk referee_walk_waypoints(const referee *judge, gb_point start, gb_point goal,
                            const gb_result *result, gb_waypoints waypoints, gb_cost unit);

/* A copy of an answer's path, in whichever form it came. Free it with g_free. */
gb_waypoint *waypoints_of(const gb_result *result, gb_waypoints waypoints, size_t *count);

/* The walk of an answer that never came, as after a crash. */
walk walk_without_path(gb_outcome outcome);

/* The cheapest legal path among a query's answers. Start from a zeroed one. */
typedef struct best_answer {
    bool answered; /* some search gave a path or said `no_path` */
    bool has_path;
    double cost;
} best_answer;

void best_answer_add(best_answer *best, const walk *answer);

typedef struct question {
    gb_point start, goal;
    verify_mode verify;

    /* Set only if the file's length was computed under the rules and terrain costs in force. */
    bool has_published;
    double published; /* INFINITY where the file says that there is no path */
    double tolerance;
} question;

typedef struct truth {
    double optimum;       /* INFINITY if there is no path; NAN if it was not established */
    bool blocked;         /* the start or the goal is not passable */
    bool published_wrong; /* the file's length does not fit the map */
} truth;

/* `best` must cover every search of the query: a published length is too coarse to tell a nearly
 * optimal path from the optimal one that another search found. With VERIFY_AUTO, a query that no
 * search answered costs nothing and gets no optimum. Fails only with GB_NO_MEMORY. */
gb_status referee_settle(referee *judge, const question *asked, best_answer best, truth *settled,
                         gb_error *error);

/* `bound` is gb_search_bound. An answer that crashed, or met a limit without a path, is
 * CHECK_UNCHECKED. */
check referee_check(const walk *answer, double bound, const truth *settled);

/* A phrase for a finding, such as "it cuts a corner on the way to 3,4". Free it with g_free. */
char *referee_explain(const walk *answer, double bound, const truth *settled);

typedef struct judgement {
    walk answer;
    truth settled;
    check verdict;
} judgement;

gb_status referee_judge(referee *judge, const question *asked, const gb_result *result,
                        gb_cost unit, double bound, judgement *judged, gb_error *error);

/* By the referee's own search. INFINITY if there is no path or an end is blocked. */
gb_status referee_optimum(referee *judge, gb_point start, gb_point goal, double *optimum,
                          gb_error *error);

typedef enum field_direction { FIELD_FROM_POINT, FIELD_TO_POINT } field_direction;

/* Fills `distances`, which has a place for each gb_cell; INFINITY where there is no path. It
 * refuses the any-angle rule. */
gb_status referee_field(referee *judge, gb_point point, field_direction direction,
                        double *distances, gb_error *error);

#endif
