/* The rows of /solutions. They are made where the search runs, and judged where the optimum is
 * known. */
#ifndef HARNESS_TRIAL_ANYTIME_ROWS_H
#define HARNESS_TRIAL_ANYTIME_ROWS_H

#include "measure/anytime.h"
#include "store/rows.h"

/* Adds a row for each timed_solution to an answer's details, and the reason of the first whose path
 * is faulty. `earlier_ns` is time that the query took before its search began. */
void anytime_add_details(const GArray *solutions, int64_t earlier_ns, row_batch *details);

/* Holds each solution_row from `first` on to its bound. Returns the first finding, or CHECK_OK. If
 * that is a broken bound, `reason` gets a text to be freed with g_free. */
check anytime_judge(GArray *rows, guint first, const truth *settled, char **reason);

#endif
