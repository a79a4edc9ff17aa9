/* An anytime search for an open 2 x 2 map, from 0,0 to 1,0. It reports a detour of three steps and
 * then the direct step, and misbehaves as its options say. */
#include <gridbench/gridbench.h>

#include <threads.h>

enum { BOUND, JUMPS, LATE_MS, ENDS };

static const gb_option options[] = {
    [BOUND] = {"bound", GB_OPTION_NUMBER, "what it promises of the detour", .default_value = "3"},
    [JUMPS] = {"jumps", GB_OPTION_FLAG, "the detour leaves the map", .default_value = "false"},
    [LATE_MS] = {"late_ms", GB_OPTION_INTEGER, "it sleeps after the detour", .default_value = "0"},
    [ENDS] = {"ends", GB_OPTION_CHOICE, "how it ends", "solved",
              .choices = "solved|detour|nothing"},
    {0},
};

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    const double *values = ((const gb_setup *)state)->option_values;
    if (values[ENDS] == 2) {
        return GB_EXPANSION_LIMIT;
    }
    gb_point detour[] = {query->start, {0, values[JUMPS] != 0 ? 2 : 1}, {1, 1}, query->goal};
    for (size_t i = 0; i < 4; i++) {
        gb_path_append(&result->path, detour[i]);
    }
    result->counters.expanded = 3;
    gb_report_solution(query, result, values[BOUND]);
    if (values[ENDS] == 1) {
        return GB_EXPANSION_LIMIT;
    }
    struct timespec left = {0, (long)values[LATE_MS] * 1000000};
    while (thrd_sleep(&left, &left) == -1) {
    }
    result->path.points[1] = query->goal;
    result->path.count = 2;
    result->counters.expanded = 4;
    gb_report_solution(query, result, 1);
    return GB_SOLVED;
}

static const gb_search search = {
    .info = GB_SEARCH_INFO("promising", "reports two paths", options),
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ALL,
    .find = find,
};

GB_PLUGIN(&search.info);
