#include "report/summary_columns.h"

#include "analysis/query_cost.h"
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
                                             {"total_time_ns", IF_GOAL_WORK},
                                             {"total_time_ns_ratio", WITH_BASELINE_IF_GOAL_WORK},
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
                                             {"heuristic_bytes", IF_SIZEABLE},
                                             {"process_bytes", IF_MEASURED},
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
                                             {"total_time_ns", IF_GOAL_WORK},
                                             {"total_time_ns_ratio", WITH_BASELINE_IF_GOAL_WORK},
                                             {"instructions", IF_MEASURED},
                                             {NULL, ALWAYS}};

count_kind count_named(const char *name) {
    count_kind count = 0;
    while (count < NOT_A_COUNT && g_ascii_strcasecmp(name, count_columns[count].key) != 0) {
        count++;
    }
    return count;
}

typedef struct column_list {
    const results *file;
    const summary_options *options;
    bool has_goal_work;
    GArray *columns, *measures;
} column_list;

static gb_status add_column(const column_list *list, column_choice choice, gb_error *error) {
    const summary_options *options = list->options;
    summary_column added = {
        .count = count_named(choice.name), .measure = list->measures->len, .shown = choice.shown};
    if (added.count == NOT_A_COUNT) {
        measure wanted;
        TRY(measure_parse(results_catalog(list->file), choice.name, options->statistic, &wanted,
                          error));
        if (wanted.kind == MEASURE_PAYOFF && list->has_goal_work) {
            wanted.metric = metric_named("total_time_ns");
        }
        wanted.interval =
            measure_has_interval(&wanted) &&
            (options->intervals == INTERVALS_OF_ALL ||
             (options->intervals == INTERVALS_OF_RATIOS && measure_is_ratio(&wanted)));
        added.unranked = list->has_goal_work && metric_is(wanted.metric, "time_ns");
        g_array_append_val(list->measures, wanted);
    }
    g_array_append_val(list->columns, added);
    return GB_OK;
}

/* Programs may rely on the places of the first release's columns, so these come after them. */
static bool is_later_column(const char *name) {
    static const char *const later[] = {"total_time_ns", "total_time_ns_ratio", "heuristic_bytes",
                                        "process_bytes", NULL};
    return g_strv_contains(later, name);
}

static gb_status add_default_columns(const column_list *list, const column_choice *choices,
                                     bool later, gb_error *error) {
    bool for_people = format_is_for_people(list->options->format);
    for (const column_choice *choice = choices; choice->name; choice++) {
        bool is_ratio =
            choice->shown == WITH_BASELINE || choice->shown == WITH_BASELINE_IF_GOAL_WORK;
        bool is_total =
            choice->shown == IF_GOAL_WORK || choice->shown == WITH_BASELINE_IF_GOAL_WORK;
        if (later == (!for_people && is_later_column(choice->name)) &&
            (!is_ratio || list->options->baseline) &&
            (!is_total || !for_people || list->has_goal_work)) {
            TRY(add_column(list, is_total ? (column_choice){choice->name, IF_MEASURED} : *choice,
                           error));
        }
    }
    return GB_OK;
}

gb_status summary_columns_choose(const results *file, summary_part part,
                                 const summary_options *options, GArray *columns, GArray *measures,
                                 gb_error *error) {
    const column_choice *const defaults[] = {options->wide ? wide_columns : long_columns,
                                             journey_columns, smoothing_columns};
    const catalog *contents = results_catalog(file);
    const column_list list = {file, options, has_goal_work(file), columns, measures};
    if (options->columns) {
        for (const char *const *name = options->columns; *name; name++) {
            TRY(add_column(&list, (column_choice){*name, ALWAYS}, error));
        }
        return GB_OK;
    }
    TRY(add_default_columns(&list, defaults[part], false, error));
    TRY(add_default_columns(&list, defaults[part], true, error));
    for (guint i = 0; defaults[part] == long_columns && i < contents->counters->len; i++) {
        TRY(add_column(&list, (column_choice){counter_column(contents, i)->name, IF_MEASURED},
                       error));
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
    if (column->shown == IF_SIZEABLE) {
        return value >= 1024;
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
