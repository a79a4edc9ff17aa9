/* Searches with counters of their own, for maps of one row. They walk straight to the goal. */
#include <gridbench/gridbench.h>

enum { LOOKS, FARTHEST, NOTES, DEAR };
static const gb_counter counters[] = {
    [LOOKS] = {.name = "looks", .summary = "`each` for every step"},
    [FARTHEST] = {.name = "farthest", .summary = "the steps", .fold = GB_FOLD_MAX},
    [NOTES] = {.name = "notes_bytes", .summary = "2 KiB, but unknown from column 1"},
    [DEAR] = {.name = "dear", .summary = "always 7", .only_with = "count_dear"},
    {0},
};

static const gb_option options[] = {
    {"each", GB_OPTION_INTEGER, "looks for a step", .default_value = "10"},
    {"count_dear", GB_OPTION_FLAG, "fills dear", .default_value = "false"},
    {0},
};

static gb_outcome go_right(const gb_query *query, gb_result *result) {
    for (gb_point at = query->start; at.x <= query->goal.x; at.x++) {
        gb_path_append(&result->path, at);
    }
    return GB_SOLVED;
}

static gb_outcome count_all(void *state, const gb_query *query, gb_result *result) {
    int64_t steps = query->goal.x - query->start.x;
    gb_report_counter(query, LOOKS, steps * (int64_t)((gb_setup *)state)->option_values[0]);
    gb_report_counter(query, FARTHEST, steps);
    if (query->start.x != 1) {
        gb_report_counter(query, NOTES, 2048);
    }
    gb_report_counter(query, DEAR, 7);
    return go_right(query, result);
}

static gb_outcome count_two(void *state, const gb_query *query, gb_result *result) {
    (void)state;
    gb_report_counter(query, 0, 0);
    gb_report_counter(query, 1, 1);
    return go_right(query, result);
}

#define SEARCH(name, options, function, table)                                                    \
    {                                                                                             \
        GB_SEARCH_INFO(name, "a test", options), .supports = GB_SUPPORTS_ALL, .find = (function), \
                                                 .counters = (table)                              \
    }

static const gb_counter reordered[] = {
    {.name = "own", .summary = "always 0"}, {.name = "looks", .summary = "always 1"}, {0}};
static const gb_counter refolded[] = {{.name = "looks", .summary = "", .fold = GB_FOLD_MAX}, {0}};
static const gb_counter taken[] = {{.name = "time", .summary = ""}, {0}};

static const gb_search counting = SEARCH("counting", options, count_all, counters);
static const gb_search other = SEARCH("other", NULL, count_two, reordered);
static const gb_search disagreeing = SEARCH("disagreeing", NULL, count_two, refolded);
static const gb_search usurping = SEARCH("usurping", NULL, count_two, taken);

GB_PLUGIN(&counting.info, &other.info, &disagreeing.info, &usurping.info);
