/* Goes by way of the point (x, y), whatever lies between. */
#include <gridbench/gridbench.h>

static const gb_option options[] = {
    {.name = "x", .type = GB_OPTION_NUMBER, .summary = "of the point", .default_value = "0"},
    {.name = "y", .type = GB_OPTION_NUMBER, .summary = "of the point", .default_value = "0"},
    {0}};

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    (void)result;
    const double *via = ((const gb_setup *)state)->option_values;
    bool fits = gb_add_waypoint(query, query->start.x, query->start.y) &&
                gb_add_waypoint(query, via[0], via[1]) &&
                gb_add_waypoint(query, query->goal.x, query->goal.y);
    return fits ? GB_SOLVED : GB_MEMORY_LIMIT;
}

static const gb_search detour = {
    .info = GB_SEARCH_INFO("detour", "by way of one point", options),
    .find = find,
    .angles = GB_ANY_ANGLE_ONLY,
};

GB_PLUGIN(&detour.info);
