/* Walks paths and establishes optima. */
#include "referee/referee.h"

#include "base/errors.h"
#include "referee/corners.h"
#include "referee/course.h"
#include "referee/dijkstra.h"
#include "referee/segments.h"

#include <math.h>
#include <stdlib.h>

/* Two sums of the same costs in different orders differ by less than this fraction. */
#define SUMMATION_ERROR 1e-11

struct referee {
    rules game;
    dijkstra search;
    corner_search *corners; /* NULL but under the any-angle rule */
};

gb_status referee_create(const gb_terrain *terrain, gb_movement movement,
                         const gb_config *cost_model, referee **created, gb_error *error) {
    gb_tariff *tariff = NULL;
    TRY(gb_tariff_create(cost_model, terrain, &tariff, error));
    *created = g_new0(referee, 1);
    (*created)->game = (rules){terrain, movement, tariff};
    if (gb_is_any_angle(movement)) {
        (*created)->corners = corner_search_create(&(*created)->game);
    }
    return GB_OK;
}

void referee_destroy(referee *judge) {
    if (judge) {
        gb_tariff_destroy(judge->game.tariff);
        dijkstra_clear(&judge->search);
        corner_search_destroy(judge->corners);
        g_free(judge);
    }
}

static bool same_point(gb_point a, gb_point b) {
    return a.x == b.x && a.y == b.y;
}

/* `from` is passable; `to` may be anything. */
static path_fault move_fault(const rules *game, gb_point from, gb_point to) {
    if (!rules_passable(game, to.x, to.y)) {
        return PATH_BLOCKED_CELL;
    }
    if (abs(to.x - from.x) > 1 || abs(to.y - from.y) > 1 || same_point(from, to)) {
        return PATH_NOT_A_MOVE;
    }
    if (!is_diagonal(from, to)) {
        return PATH_SOUND;
    }
    if (game->movement.connectivity == 4) {
        return PATH_NOT_A_MOVE;
    }
    return rules_corner_allows(game, from, to) ? PATH_SOUND : PATH_CUT_CORNER;
}

double referee_move_cost(const referee *judge, gb_point from, gb_point to) {
    const rules *game = &judge->game;
    bool legal = rules_passable(game, from.x, from.y) && move_fault(game, from, to) == PATH_SOUND;
    return legal ? rules_move_cost(game, from, to) : INFINITY;
}

walk walk_without_path(gb_outcome outcome) {
    return (walk){.outcome = outcome,
                  .cost = NAN,
                  .length = NAN,
                  .steps = -1,
                  .turns = -1,
                  .turning = NAN,
                  .claimed_cost = NAN};
}

static void set_fault(walk *answer, path_fault fault, gb_point at) {
    answer->fault = fault;
    answer->fault_at = at;
}

/* Straight and diagonal moves are summed apart, so that equal paths get the very same double. */
static void follow(const rules *game, const gb_path *path, walk *answer) {
    double straight_costs = 0;
    double diagonal_rates = 0;
    size_t diagonals = 0;
    course line = {0};
    for (size_t i = 1; i < path->count; i++) {
        gb_point from = path->points[i - 1];
        gb_point to = path->points[i];
        path_fault fault = move_fault(game, from, to);
        if (fault != PATH_SOUND) {
            set_fault(answer, fault, to);
            return;
        }
        gb_price price = gb_tariff_price(game->tariff, from, to);
        bool diagonal = is_diagonal(from, to);
        course_follow(&line, to.x - from.x, to.y - from.y);
        diagonals += diagonal;
        diagonal_rates += diagonal ? price.rate : 0;
        straight_costs += price.charge + (diagonal ? 0 : price.rate);
    }
    size_t steps = path->count - 1;
    answer->steps = (int64_t)steps;
    answer->turns = line.turns;
    answer->turning = line.turning;
    answer->cost = straight_costs + diagonal_rates * game->movement.diagonal_cost;
    answer->length = (double)(steps - diagonals) + (double)diagonals * GB_SQRT2;
}

static void follow_cells(const rules *game, gb_point start, gb_point goal, const gb_path *path,
                         walk *answer) {
    if (path->count == 0 || !same_point(path->points[0], start)) {
        set_fault(answer, PATH_WRONG_START, start);
    } else if (!same_point(path->points[path->count - 1], goal)) {
        set_fault(answer, PATH_WRONG_GOAL, goal);
    } else if (!rules_passable(game, start.x, start.y)) {
        set_fault(answer, PATH_BLOCKED_CELL, start);
    } else {
        follow(game, path, answer);
    }
}

/* The any-angle rule has one price for all ground. */
static double only_rate(const rules *game) {
    gb_price lowest;
    gb_price highest;
    gb_tariff_bounds(game->tariff, &lowest, &highest);
    return lowest.rate;
}

/* An end that is off by rounding is read as the end itself. */
static bool moves_onto(gb_waypoint *point, gb_point end) {
    bool near = hypot(point->x - end.x, point->y - end.y) <= REFEREE_GRAZING;
    *point = (gb_waypoint){end.x, end.y};
    return near;
}

static void follow_waypoints(const rules *game, gb_point start, gb_point goal, gb_waypoint *points,
                             size_t count, walk *answer) {
    if (count == 0 || !moves_onto(&points[0], start)) {
        set_fault(answer, PATH_WRONG_START, start);
        return;
    }
    if (!moves_onto(&points[count - 1], goal)) {
        set_fault(answer, PATH_WRONG_GOAL, goal);
        return;
    }
    follower path = {game, start, PATH_SOUND};
    course line = {0};
    double length = 0;
    bool legal = follower_enter(&path, start);
    for (size_t i = 1; legal && i < count; i++) {
        gb_waypoint step = {points[i].x - points[i - 1].x, points[i].y - points[i - 1].y};
        legal = follower_go(&path, points[i - 1], points[i]);
        length += hypot(step.x, step.y);
        course_follow(&line, step.x, step.y);
    }
    if (!legal || !follower_enter(&path, goal)) {
        set_fault(answer, path.fault, path.cell);
        return;
    }
    answer->steps = (int64_t)count - 1;
    answer->turns = line.turns;
    answer->turning = line.turning;
    answer->length = length;
    answer->cost = length * only_rate(game);
}

walk referee_walk(const referee *judge, gb_point start, gb_point goal, const gb_result *result,
                  gb_cost unit) {
    return referee_walk_waypoints(judge, start, goal, result, (gb_waypoints){0}, unit);
}

walk referee_walk_waypoints(const referee *judge, gb_point start, gb_point goal,
                            const gb_result *result, gb_waypoints waypoints, gb_cost unit) {
    walk answer = walk_without_path(result->outcome);
    answer.bad_estimates = result->bad_estimates;
    if (result->outcome != GB_SOLVED) {
        return answer;
    }
    double slack = 0; /* a length is rounded to the grid's integers */
    if (judge->corners) {
        size_t count = 0;
        gb_waypoint *points = waypoints_of(result, waypoints, &count);
        follow_waypoints(&judge->game, start, goal, points, count, &answer);
        g_free(points);
        slack = 1 / (double)unit;
    } else {
        follow_cells(&judge->game, start, goal, &result->path, &answer);
    }
    if (result->cost != -1) {
        answer.claimed_cost = (double)result->cost / (double)unit;
    }
    if (cost_exceeds(answer.claimed_cost, answer.cost + slack) ||
        cost_exceeds(answer.cost, answer.claimed_cost + slack)) {
        set_fault(&answer, PATH_FALSE_COST, goal);
    }
    return answer;
}

gb_waypoint *waypoints_of(const gb_result *result, gb_waypoints waypoints, size_t *count) {
    const gb_point *corners = result->path.points;
    *count = waypoints.count ? waypoints.count : result->path.count;
    gb_waypoint *points = g_new(gb_waypoint, *count);
    for (size_t i = 0; i < *count; i++) {
        points[i] =
            waypoints.count ? waypoints.points[i] : (gb_waypoint){corners[i].x, corners[i].y};
    }
    return points;
}

void best_answer_add(best_answer *best, const walk *answer) {
    best->answered |=
        answer->outcome == GB_SOLVED || answer->outcome == GB_NO_PATH || !isnan(answer->cost);
    if (!isnan(answer->cost) && (!best->has_path || answer->cost < best->cost)) {
        best->has_path = true;
        best->cost = answer->cost;
    }
}

static gb_status fail_memory(gb_error *error) {
    return gb_fail(error, GB_NO_MEMORY,
                   "no memory for the referee's search; 'verify: path' needs none");
}

/* `known` is the cost of some legal path, or INFINITY. False when memory is short. */
static bool find_optimum(referee *judge, gb_point start, gb_point goal, double known,
                         double *optimum) {
    const rules *game = &judge->game;
    if (!judge->corners) {
        return dijkstra_optimum(&judge->search, game, start, goal, known, optimum);
    }
    *optimum = INFINITY;
    bool done = !rules_passable(game, start.x, start.y) || !rules_passable(game, goal.x, goal.y) ||
                corner_search_optimum(judge->corners, start, goal, optimum);
    *optimum *= only_rate(game);
    return done;
}

static bool matches_published(const question *asked, double cost) {
    return asked->has_published &&
           (cost == asked->published || fabs(cost - asked->published) <= asked->tolerance);
}

gb_status referee_settle(referee *judge, const question *asked, best_answer best, truth *settled,
                         gb_error *error) {
    const rules *game = &judge->game;
    *settled = (truth){.optimum = NAN,
                       .blocked = !rules_passable(game, asked->start.x, asked->start.y) ||
                                  !rules_passable(game, asked->goal.x, asked->goal.y)};
    bool trusting = asked->verify == VERIFY_AUTO;
    if (settled->blocked) {
        settled->optimum = INFINITY;
    } else if (asked->verify == VERIFY_PATH || (trusting && !best.answered)) {
        return GB_OK;
    } else if (trusting && best.has_path && matches_published(asked, best.cost)) {
        settled->optimum = best.cost;
    } else {
        double known = best.has_path ? best.cost : INFINITY;
        double found = INFINITY;
        if (!find_optimum(judge, asked->start, asked->goal, known, &found)) {
            return fail_memory(error);
        }
        /* An optimal path's cost and the optimum should print alike. */
        settled->optimum = found < known * (1 - SUMMATION_ERROR) ? found : known;
    }
    settled->published_wrong = asked->has_published && !matches_published(asked, settled->optimum);
    return GB_OK;
}

gb_status referee_judge(referee *judge, const question *asked, const gb_result *result,
                        gb_cost unit, double bound, judgement *judged, gb_error *error) {
    judged->answer = referee_walk(judge, asked->start, asked->goal, result, unit);
    best_answer best = {0};
    best_answer_add(&best, &judged->answer);
    TRY(referee_settle(judge, asked, best, &judged->settled, error));
    judged->verdict = referee_check(&judged->answer, bound, &judged->settled);
    return GB_OK;
}

gb_status referee_optimum(referee *judge, gb_point start, gb_point goal, double *optimum,
                          gb_error *error) {
    bool done = find_optimum(judge, start, goal, INFINITY, optimum);
    return done ? GB_OK : fail_memory(error);
}

gb_status referee_field(referee *judge, gb_point point, field_direction direction,
                        double *distances, gb_error *error) {
    if (judge->corners) {
        return gb_fail(error, GB_BAD_INPUT,
                       "heuristics cannot be audited under any-angle movement, where the referee "
                       "has no distance for every cell; leave out 'any_angle'");
    }
    bool done = dijkstra_field(&judge->search, &judge->game, point, direction, distances);
    return done ? GB_OK : fail_memory(error);
}
