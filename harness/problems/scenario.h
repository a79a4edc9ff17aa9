/* Moving AI scenarios, and the dynamic ones of the GPPC. */
#ifndef HARNESS_PROBLEMS_SCENARIO_H
#define HARNESS_PROBLEMS_SCENARIO_H

#include "problems/problem.h"

typedef struct scenario_query {
    problem_query query;
    int line, start_column, goal_column;
    uint32_t map;          /* its place in `maps` */
    int32_t width, height; /* that the scenario gives that map */
} scenario_query;

typedef struct patch_placement {
    int32_t patch; /* its number in the patch file */
    gb_point corner;
    location where;
} patch_placement;

typedef struct scenario {
    input_file input;
    scenario_query *queries; /* at least one */
    size_t query_count;
    const char **maps; /* as written, in the order of their first use */
    size_t map_count;

    bool dynamic; /* it then has no maps, but the following */
    int32_t width, height;
    const char *patch_file;
    location patch_named_at;
    const patch_placement *placements;
    size_t placement_count;
} scenario;

/* Everything belongs to the arena, which `path` outlives. */
gb_status scenario_read(memory_arena *arena, const char *path, scenario *file, gb_error *error);

/* That the map at `map_path` has the query's size, and holds its ends. */
gb_status scenario_check_map(const scenario *file, const scenario_query *given,
                             const gb_terrain *terrain, const char *map_path, gb_error *error);

/* The lengths are those of the format: default movement, and every passable cell costs 1. */
gb_status scenario_write(const char *path, const problem *source, const char *map_name,
                         gb_error *error);

/* Each moves the queries that it keeps to the front, in order, and returns their count. They go by
 * the published length. The first keeps all if `wanted` is 0, and of equals the later. */
size_t scenario_keep_longest(scenario_query *queries, size_t count, size_t wanted);
size_t scenario_keep_from(scenario_query *queries, size_t count, double min_length);

/* Orders queries by map, and then by index. */
void scenario_group_by_map(scenario_query *queries, size_t count);

#endif
