/* The search that does nothing: its rows show what the harness itself costs. It stops before its
 * first expansion, so it claims nothing and leaves the referee nothing to check. */
#include <gridbench/search.h>

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    (void)state;
    (void)query;
    result->counters = (gb_counters){0};
    return GB_EXPANSION_LIMIT;
}

const gb_search gb_null = {
    .info = GB_SEARCH_INFO("null", "stops at once, to measure the harness's own cost", NULL),
    .guarantee = GB_NO_GUARANTEE,
    .supports = GB_SUPPORTS_ALL,
    .find = find,
    .angles = GB_ANY_ANGLE_TOO,
};
