#include "report/summary_columns.h"

#include "report/summary_rows.h"
#include "store/counters.h"

#include <math.h>

const table_column count_columns[NOT_A_COUNT] = {
    {.key = "queries", .title = "Queries"},
    {.key = "solved", .title = "Solved", .figures = true},
    {.key = "unanswered", .title = "Unanswered"},
    {.key = "longer", .title = "Longer"},
    {.key = "maps", .title = "Maps"}};

typedef struct column_choice {
    const char *name;
    showing shown;
} column_choice;

static const column_choice long_columns[] = {{"queries", IF_FOR_PROGRAMS},
                                             {"solved", ALWAYS},
                                             {"unanswered", IF_FOR_PROGRAMS},
                                             {"expanded", ALWAYS},
                                             {"expanded_ratio", WITH_BASELINE},
                                             {"reopened", IF_POSITIVE},
                                             {"time_ns", IF_MEASURED},
                                             {"time_ns_ratio", WITH_BASELINE},
                                             {"instructions", IF_MEASURED},
                                             {"length", ALWAYS},
                                             {"cost", IF_UNLIKE_PREVIOUS},
                                             {"length_m", IF_MEASURED},
                                             {"optimal", IF_MEASURED},
                                             {"longer", IF_FOR_PROGRAMS},
                                             {"excess:mean", IF_POSITIVE},
                                             {"excess:max", IF_FOR_PROGRAMS},
                                             {"memory_bytes", IF_MEASURED},
                                             {"prepare_ns", IF_MEASURED},
                                             {"prepare_bytes", IF_MEASURED},
                                             {"allocated_bytes", IF_WELL_ABOVE_PREVIOUS},
                                             {NULL, ALWAYS}};

static const column_choice journey_columns[] = {{"arrived", ALWAYS},
                                                {"unanswered", IF_FOR_PROGRAMS},
                                                {"replans", ALWAYS},
                                                {"distance", ALWAYS},
                                                {"journey_cost", IF_UNLIKE_PREVIOUS},
                                                {"journey_expanded", IF_FOR_PROGRAMS},
                                                {"journey_time_ns", IF_FOR_PROGRAMS},
                                                {"replan_expanded", ALWAYS},
                                                {"replan_expanded_ratio", WITH_BASELINE},
                                                {"replan_time_ns", ALWAYS},
                                                {"replan_time_ns_ratio", WITH_BASELINE},
                                                {"slowest_replan_ns", ALWAYS},
                                                {NULL, ALWAYS}};

static const column_choice smoothing_columns[] = {
    {"unanswered", IF_FOR_PROGRAMS}, {"length_before", ALWAYS},
    {"length_after", ALWAYS},        {"turning_before", ALWAYS},
    {"turning_after", ALWAYS},       {"clearance_before", ALWAYS},
    {"clearance_after", ALWAYS},     {"waypoints", ALWAYS},
    {"smoothing_time_ns", ALWAYS},   {NULL, ALWAYS}};

/* They are repeated for each group, so there are few. */
static const column_choice wide_columns[] = {{"unanswered", IF_FOR_PROGRAMS},
                                             {"expanded", IF_MEASURED},
                                             {"expanded_ratio", WITH_BASELINE},
                                             {"time_ns", IF_MEASURED},
                                             {"time_ns_ratio", WITH_BASELINE},
                                             {"instructions", IF_MEASURED},
                                             {NULL, ALWAYS}};

count_kind count_named(const char *name) {
    count_kind count = 0;
    while (count < NOT_A_COUNT && g_ascii_strcasecmp(name, count_columns[count].key) != 0) {
        count++;
    }
    return count;
}

static gb_status add_column(const catalog *contents, const summary_options *options,
                            column_choice choice, GArray *columns, GArray *measures,
                            gb_error *error) {
    summary_column added = {
        .count = count_named(choice.name), .measure = measures->len, .shown = choice.shown};
    if (added.count == NOT_A_COUNT) {
        measure wanted;
        TRY(measure_parse(contents, choice.name, options->statistic, &wanted, error));
        wanted.interval =
            measure_has_interval(&wanted) &&
            (options->intervals == INTERVALS_OF_ALL ||
             (options->intervals == INTERVALS_OF_RATIOS && measure_is_ratio(&wanted)));
        g_array_append_val(measures, wanted);
    }
    g_array_append_val(columns, added);
    return GB_OK;
}

gb_status summary_columns_choose(const results *file, summary_part part,
                                 const summary_options *options, GArray *columns, GArray *measures,
                                 gb_error *error) {
    const column_choice *const defaults[] = {options->wide ? wide_columns : long_columns,
                                             journey_columns, smoothing_columns};
    const catalog *contents = results_catalog(file);
    for (const char *const *name = options->columns; name && *name; name++) {
        TRY(add_column(contents, options, (column_choice){*name, ALWAYS}, columns, measures,
                       error));
    }
    for (const column_choice *choice = defaults[part]; !options->columns && choice->name;
         choice++) {
        if (choice->shown != WITH_BASELINE || options->baseline) {
            TRY(add_column(contents, options, *choice, columns, measures, error));
        }
    }
    bool shows_counters = !options->columns && !options->wide && part == PART_SUMMARY;
    for (guint i = 0; shows_counters && i < contents->counters->len; i++) {
        column_choice counter = {counter_column(contents, i)->name, IF_MEASURED};
        TRY(add_column(contents, options, counter, columns, measures, error));
    }
    return GB_OK;
}

static bool row_calls_for(const summary_row *row, const summary_column *column) {
    double value = row->measurements[column->measure].estimate.value;
    if (column->shown == IF_MEASURED) {
        return !isnan(value);
    }
    if (column->shown == IF_POSITIVE) {
        return value > 0;
    }
    double previous = row->measurements[column->measure - 1].estimate.value;
    return column->shown == IF_UNLIKE_PREVIOUS ? fabs(value - previous) > 1e-6 * previous
                                               : value > 2 * previous;
}

bool summary_column_is_shown(const summary_column *column, const summary *source,
                             table_format format) {
    if (column->shown == ALWAYS || column->shown == WITH_BASELINE ||
        !format_is_for_people(format)) {
        return true;
    }
    for (size_t i = 0; column->shown != IF_FOR_PROGRAMS && i < source->row_count; i++) {
        if (row_calls_for(&source->rows[i], column)) {
            return true;
        }
    }
    return false;
}
