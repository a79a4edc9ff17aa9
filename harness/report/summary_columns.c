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
    int spare; /* as in a table_column */
} column_choice;

static const column_choice long_columns[] = {{"queries", IF_FOR_PROGRAMS, 0},
                                             {"solved", ALWAYS, 0},
                                             {"unanswered", IF_FOR_PROGRAMS, 0},
                                             {"expanded", ALWAYS, 0},
                                             {"expanded:sd", OVER_SEEDS, 0},
                                             {"expanded_ratio", WITH_BASELINE, 0},
                                             {"reopened", IF_POSITIVE, 3},
                                             {"time_ns", IF_MEASURED, 0},
                                             {"time_ns:sd", OVER_SEEDS, 0},
                                             {"time_ns_ratio", WITH_BASELINE, 0},
                                             {"total_time_ns", IF_GOAL_WORK, 0},
                                             {"total_time_ns_ratio", WITH_BASELINE_IF_GOAL_WORK, 0},
                                             {"instructions", IF_MEASURED, 0},
                                             {"length", ALWAYS, 1},
                                             {"cost", IF_UNLIKE_PREVIOUS, 1},
                                             {"length_m", IF_MEASURED, 2},
                                             {"optimal", IF_MEASURED, 0},
                                             {"longer", IF_FOR_PROGRAMS, 0},
                                             {"excess:mean", IF_POSITIVE, 0},
                                             {"excess:max", IF_FOR_PROGRAMS, 0},
                                             {"memory_bytes", IF_MEASURED, 2},
                                             {"prepare_ns", IF_MEASURED, 1},
                                             {"prepare_bytes", IF_MEASURED, 2},
                                             {"allocated_bytes", IF_WELL_ABOVE_PREVIOUS, 3},
                                             {"heuristic_bytes", IF_SIZEABLE, 3},
                                             {"process_bytes", IF_MEASURED, 3},
                                             {NULL, ALWAYS, 0}};

static const column_choice journey_columns[] = {{"arrived", ALWAYS, 0},
                                                {"unanswered", IF_FOR_PROGRAMS, 0},
                                                {"replans", ALWAYS, 2},
                                                {"distance", ALWAYS, 1},
                                                {"journey_cost", IF_UNLIKE_PREVIOUS, 1},
                                                {"journey_expanded", IF_FOR_PROGRAMS, 0},
                                                {"journey_time_ns", IF_FOR_PROGRAMS, 0},
                                                {"replan_expanded", ALWAYS, 0},
                                                {"replan_expanded_ratio", WITH_BASELINE, 0},
                                                {"replan_time_ns", ALWAYS, 0},
                                                {"replan_time_ns_ratio", WITH_BASELINE, 0},
                                                {"slowest_replan_ns", ALWAYS, 1},
                                                {NULL, ALWAYS, 0}};

static const column_choice smoothing_columns[] = {
    {"unanswered", IF_FOR_PROGRAMS, 0}, {"length_before", ALWAYS, 0},
    {"length_after", ALWAYS, 0},        {"turning_before", ALWAYS, 0},
    {"turning_after", ALWAYS, 0},       {"clearance_before", ALWAYS, 1},
    {"clearance_after", ALWAYS, 1},     {"waypoints", ALWAYS, 2},
    {"smoothing_time_ns", ALWAYS, 0},   {NULL, ALWAYS, 0}};

/* They are repeated for each group, so there are few. */
static const column_choice wide_columns[] = {{"unanswered", IF_FOR_PROGRAMS, 0},
                                             {"expanded", IF_MEASURED, 0},
                                             {"expanded_ratio", WITH_BASELINE, 0},
                                             {"time_ns", IF_MEASURED, 0},
                                             {"time_ns_ratio", WITH_BASELINE, 0},
                                             {"total_time_ns", IF_GOAL_WORK, 0},
                                             {"total_time_ns_ratio", WITH_BASELINE_IF_GOAL_WORK, 0},
                                             {"instructions", IF_MEASURED, 0},
                                             {NULL, ALWAYS, 0}};

count_kind count_named(const char *name) {
    count_kind count = 0;
    while (count < NOT_A_COUNT && g_ascii_strcasecmp(name, count_columns[count].key) != 0) {
        count++;
    }
    return count;
}

char *column_name(const char *written) {
    return g_strndup(written, strcspn(written, "@"));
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
        .measure = list->measures->len, .shown = choice.shown, .spare = choice.spare};
    g_autofree char *name = column_name(choice.name);
    const char *decimals = strchr(choice.name, '@');
    if (decimals && (!g_ascii_isdigit(decimals[1]) || decimals[2])) {
        return gb_fail(error, GB_BAD_INPUT,
                       "in '%s', write the decimals after @ as one digit, as in time@2",
                       choice.name);
    }
    added.digits = decimals ? decimals[1] - '0' + 1 : 0;
    added.count = count_named(name);
    if (added.count == NOT_A_COUNT) {
        measure wanted;
        TRY(measure_parse(results_catalog(list->file), name, options->statistic, &wanted, error));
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

static gb_status add_default_columns(const column_list *list, const column_choice *choices,
                                     gb_error *error) {
    bool for_people = format_is_for_people(list->options->format);
    for (const column_choice *choice = choices; choice->name; choice++) {
        bool is_ratio =
            choice->shown == WITH_BASELINE || choice->shown == WITH_BASELINE_IF_GOAL_WORK;
        bool is_total =
            choice->shown == IF_GOAL_WORK || choice->shown == WITH_BASELINE_IF_GOAL_WORK;
        if ((choice->shown != OVER_SEEDS || list->options->average == AVERAGE_SEEDS) &&
            (!is_ratio || list->options->baseline) &&
            (!is_total || !for_people || list->has_goal_work)) {
            TRY(add_column(list,
                           is_total || choice->shown == OVER_SEEDS
                               ? (column_choice){choice->name, IF_MEASURED, 0}
                               : *choice,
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
            TRY(add_column(&list, (column_choice){*name, ALWAYS, 0}, error));
        }
        return GB_OK;
    }
    TRY(add_default_columns(&list, defaults[part], error));
    for (guint i = 0; defaults[part] == long_columns && i < contents->counters->len; i++) {
        TRY(add_column(&list, (column_choice){counter_column(contents, i)->name, IF_MEASURED, 1},
                       error));
    }
    const GPtrArray *defined = defaults[part] == long_columns ? contents->defined_metrics : NULL;
    for (guint i = defined ? defined->len : 0; i-- > 0;) {
        const metric_info *metric = defined->pdata[i];
        const metric_info *latest = NULL;
        TRY(metric_find(contents, metric->name, &latest, error));
        if (metric == latest && (options->baseline || !metric_needs_baseline(metric))) {
            TRY(add_column(&list, (column_choice){metric->name, ALWAYS, 0}, error));
        }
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
