/* The picture of a journey. */
#ifndef HARNESS_SOLVE_DRAW_JOURNEY_H
#define HARNESS_SOLVE_DRAW_JOURNEY_H

#include "measure/instance.h"
#include "report/gnuplot.h"

/* Walks `query` with each algorithm, and makes a panel of each walk. The walks are those of a run,
 * unless they meet a time limit. The problem has a journey, and `title` may be NULL. */
gb_status journey_draw(const instance *map, const problem_query *query, const algorithm *algorithms,
                       size_t count, const char *title, figure **picture, gb_error *error);

#endif
