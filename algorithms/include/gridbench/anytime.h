/* Anytime searches: those that find a path soon, and better ones as they go on. */
#ifndef GRIDBENCH_ANYTIME_H
#define GRIDBENCH_ANYTIME_H

#include <gridbench/planner.h>

GB_BEGIN_C

/* For a search's `find`. `result` holds a whole path, and its cost and the expansions so far if the
 * search knows them. The path costs at most `bound` times the optimum; INFINITY promises nothing.
 * It is copied, so the search may go on to overwrite it. False when memory is short.
 *
 * When `find` then returns a limit, the planner's result keeps that outcome and gets the cheapest
 * path that was reported, or the last where costs are not known. */
bool gb_report_solution(const gb_query *query, const gb_result *result, double bound);

/* Read-only, and made only by a planner. */
typedef struct gb_solution {
    const gb_point *points;
    size_t count;
    gb_cost cost; /* -1 if the search did not say */
    double bound;
    int64_t expanded; /* so far; -1 if the search did not say */
    int64_t time;     /* what the planner's clock read; -1 without one */
} gb_solution;

/* The last query's solutions in their order, and NULL past the last. They last until the planner's
 * next query. */
const gb_solution *gb_planner_solution(const gb_planner *planner, size_t index);

/* `now` is read once for each solution. */
void gb_planner_set_clock(gb_planner *planner, int64_t (*now)(void *user), void *user);

GB_END_C

#endif
