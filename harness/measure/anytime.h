/* The solutions that an anytime search reported during one query, timed and walked. */
#ifndef HARNESS_MEASURE_ANYTIME_H
#define HARNESS_MEASURE_ANYTIME_H

#include "measure/instance.h"

#include <gridbench/anytime.h>

typedef struct timed_solution {
    const gb_solution *reported; /* lasts until the planner's next query */
    walk walked;
    int64_t time_ns; /* since the query began */
} timed_solution;

/* Fills an array of timed_solution. The query began at `started` by the planner's clock. A solution
 * that came after `limit_ns`, unless that is 0, is left out if it is not faulty. */
void anytime_walk(const instance *map, const gb_planner *planner, gb_query query, int64_t started,
                  int64_t limit_ns, GArray *solutions);

/* Gives a query that met a limit the cheapest legal path among them, if there is one. The result
 * borrows its points. */
void anytime_keep_best(const GArray *solutions, gb_result *result, walk *walked);

#endif
