/* Which metric tells what a query cost, when the user has named none. */
#ifndef HARNESS_ANALYSIS_QUERY_COST_H
#define HARNESS_ANALYSIS_QUERY_COST_H

#include "analysis/queries.h"

/* Whether some algorithm's heuristic does work for each goal, which time_ns leaves out. */
bool has_goal_work(const results *file);

/* instructions where they were counted, else total_time_ns where there is work for goals and the
 * file has that column, else time_ns. */
const metric_info *query_cost_metric(const results *file);

#endif
