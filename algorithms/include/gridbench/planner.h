/* Running a search: a planner is a configured search, with its heuristics, on one grid. */
#ifndef GRIDBENCH_PLANNER_H
#define GRIDBENCH_PLANNER_H

#include <gridbench/search.h>

GB_BEGIN_C

/* These answer for a search's `config` without preparing anything. */

/* GB_BAD_INPUT, with the reason, if the search cannot do this grid or its heuristics right. */
gb_status gb_search_accepts(const gb_config *config, const gb_grid *grid, gb_error *error);

/* What all of its heuristics that are distances promise; every promise if it has none. */
unsigned gb_search_promises(const gb_config *config, const gb_grid *grid);

/* The most that its paths cost, as a multiple of the optimum: 1, a factor, or INFINITY. */
double gb_search_bound(const gb_config *config, const gb_grid *grid);

/* How often the most demanding of its heuristics has to be prepared. */
gb_work gb_search_work(const gb_config *config, const gb_grid *grid);

double gb_search_headroom(const gb_config *config);

/* The table of its own counters, never NULL, and whether it counts one with these options. */
const gb_counter *gb_search_counters(const gb_config *config);
bool gb_search_counts(const gb_config *config, const gb_counter *counter);

typedef struct gb_planner gb_planner;

/* Does all preparation. `config`, `grid` and `allocator` outlive the planner; `allocator` may be
 * NULL. GB_NO_MEMORY if the allocator's limit is met. */
gb_status gb_planner_create(const gb_config *config, const gb_grid *grid, gb_allocator *allocator,
                            uint64_t seed, gb_planner **planner, gb_error *error);

/* The same in a context, which may be NULL. */
gb_status gb_planner_create_in(const gb_context *context, const gb_config *config,
                               const gb_grid *grid, gb_allocator *allocator, uint64_t seed,
                               gb_planner **planner, gb_error *error);
void gb_planner_destroy(gb_planner *planner);

/* What its heuristics held from the allocator once they were created. */
size_t gb_planner_heuristic_bytes(const gb_planner *planner);

/* The heuristic's goal in a query. It is the start for a search that runs backward. */
gb_point gb_planner_heuristic_goal(const gb_planner *planner, const gb_query *query);

/* Does the work of all its heuristics for a query, unless that is done. gb_planner_find does it
 * too: call this first to keep the work out of a query's time. */
gb_status gb_planner_prepare_query(gb_planner *planner, const gb_query *query);

/* Whether gb_planner_prepare_query has nothing to do. */
bool gb_planner_is_prepared(const gb_planner *planner, const gb_query *query);

/* The same before the start is known, which is enough unless the work is per query. */
gb_status gb_planner_prepare_goal(gb_planner *planner, gb_point goal);

/* Its main heuristic's estimate of the whole query, in straight steps. It prepares the query if
 * need be, and changes no result. NAN if it has no heuristic, or there is no valid estimate. */
double gb_planner_start_estimate(gb_planner *planner, const gb_query *query);

/* The result belongs to the planner and lasts until its next call. */
const gb_result *gb_planner_find(gb_planner *planner, const gb_query *query);

/* The last query's values of gb_search_counters, by place; -1 for one that is unknown. */
const int64_t *gb_planner_counters(const gb_planner *planner);

/* Tells the search and its heuristics what gb_grid_update was told. After a failure the planner
 * answers GB_MEMORY_LIMIT until an update succeeds. */
gb_status gb_planner_update(gb_planner *planner, const gb_cell *cells, size_t count,
                            gb_error *error);

GB_END_C

#endif
