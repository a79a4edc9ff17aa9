#include "report/summary_view.h"

#include "analysis/sample.h"
#include "report/summary_rows.h"
#include "store/counters.h"

#include <math.h>

typedef enum count_kind {
    COUNT_QUERIES,
    COUNT_SOLVED,
    COUNT_UNANSWERED,
    COUNT_LONGER,
    COUNT_MAPS,
    NOT_A_COUNT
} count_kind;

static const table_column count_columns[NOT_A_COUNT] = {
    {.key = "queries", .title = "Queries"},
    {.key = "solved", .title = "Solved", .figures = true},
    {.key = "unanswered", .title = "Unanswered"},
    {.key = "longer", .title = "Longer"},
    {.key = "maps", .title = "Maps"}};

/* People are shown a default column only when it has something to say. Programs always get it. */
typedef enum showing {
    ALWAYS,
    IF_MEASURED,
    IF_POSITIVE,
    IF_UNLIKE_PREVIOUS,     /* the measure before it */
    IF_WELL_ABOVE_PREVIOUS, /* likewise */
    IF_FOR_PROGRAMS,
    WITH_BASELINE
} showing;

typedef struct column_choice {
    const char *name;
    showing shown;
} column_choice;

static const column_choice summary_columns[] = {{"queries", IF_FOR_PROGRAMS},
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

typedef struct view_column {
    count_kind count;
    size_t measure; /* its place, if it is not a count */
    showing shown;
} view_column;

static gb_status add_column(summary_view *view, const catalog *contents, column_choice choice,
                            gb_error *error) {
    view_column added = {.count = 0, .measure = view->measures->len, .shown = choice.shown};
    while (added.count < NOT_A_COUNT &&
           g_ascii_strcasecmp(choice.name, count_columns[added.count].key) != 0) {
        added.count++;
    }
    if (added.count == NOT_A_COUNT) {
        measure wanted;
        TRY(measure_parse(contents, choice.name, view->options->statistic, &wanted, error));
        wanted.interval = (view->options->intervals || wanted.kind != MEASURE_VALUE) &&
                          !statistic_is_extreme(wanted.statistic);
        g_array_append_val(view->measures, wanted);
    }
    g_array_append_val(view->columns, added);
    return GB_OK;
}

static gb_status choose_columns(summary_view *view, const catalog *contents, gb_error *error) {
    static const column_choice *const defaults[] = {summary_columns, journey_columns,
                                                    smoothing_columns};
    const summary_options *options = view->options;
    for (const char *const *name = options->columns; name && *name; name++) {
        TRY(add_column(view, contents, (column_choice){*name, ALWAYS}, error));
    }
    for (const column_choice *choice = defaults[view->part]; !options->columns && choice->name;
         choice++) {
        if (choice->shown != WITH_BASELINE || options->baseline) {
            TRY(add_column(view, contents, *choice, error));
        }
    }
    bool shows_counters = !options->columns && view->part == PART_SUMMARY;
    for (guint i = 0; shows_counters && i < contents->counters->len; i++) {
        column_choice counter = {counter_column(contents, i)->name, IF_MEASURED};
        TRY(add_column(view, contents, counter, error));
    }
    return GB_OK;
}

gb_status summary_view_create(const catalog *contents, summary_part part,
                              const summary_options *options, summary_view *view, gb_error *error) {
    *view = (summary_view){.part = part,
                           .options = options,
                           .columns = g_array_new(false, false, sizeof(view_column)),
                           .measures = g_array_new(false, false, sizeof(measure))};
    TRY(choose_columns(view, contents, error));
    summary_request request = {.measures = (measure *)(void *)view->measures->data,
                               .measure_count = view->measures->len,
                               .baseline = options->baseline,
                               .algorithms = options->algorithms,
                               .by = options->by,
                               .where = options->where,
                               .where_count = options->where_count};
    return summary_create(contents, &request, &view->source, error);
}

void summary_view_clear(summary_view *view) {
    g_clear_pointer(&view->columns, g_array_unref);
    g_clear_pointer(&view->measures, g_array_unref);
    g_clear_pointer(&view->source, summary_destroy);
}

static bool row_calls_for(const summary_row *row, const view_column *column) {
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

static bool is_shown(const summary_view *view, const view_column *column) {
    if (column->shown == ALWAYS || column->shown == WITH_BASELINE ||
        !format_is_for_people(view->options->format)) {
        return true;
    }
    for (size_t i = 0; column->shown != IF_FOR_PROGRAMS && i < view->source->row_count; i++) {
        if (row_calls_for(&view->source->rows[i], column)) {
            return true;
        }
    }
    return false;
}

/* Among the default columns, those that are read together. */
static bool goes_with_previous(const measure *shown) {
    static const char *const followers[] = {
        "cost",         "length_m",      "optimal",         "excess",
        "length_after", "turning_after", "clearance_after", NULL};
    return shown->kind != MEASURE_VALUE || g_strv_contains(followers, shown->metric->name) ||
           shown->metric->source == ROWS_PREPARATIONS;
}

static void add_heading(const summary_view *view, const view_column *column, table *out) {
    if (column->count != NOT_A_COUNT) {
        table_add_column(out, count_columns[column->count]);
        return;
    }
    const measure *shown = &g_array_index(view->measures, measure, column->measure);
    g_autofree char *key = measure_key(shown);
    g_autofree char *title = measure_title(shown);
    table_column heading = measure_column(shown, key, title);
    heading.attached = !view->options->columns && goes_with_previous(shown);
    table_add_column(out, heading);
}

static void add_cell(const summary_view *view, const view_column *column, const summary_row *row,
                     table *out) {
    size_t counts[NOT_A_COUNT] = {row->queries, row->answers[ANSWER_SOLVED], row->unanswered,
                                  row->longer, row->maps};
    if (column->count == NOT_A_COUNT) {
        add_measurement(out, &g_array_index(view->measures, measure, column->measure),
                        &row->measurements[column->measure]);
    } else if (column->count == COUNT_SOLVED && format_is_for_people(view->options->format)) {
        table_add_printf(out, "%zu/%zu", counts[COUNT_SOLVED], row->queries);
    } else {
        table_add_integer(out, (int64_t)counts[column->count]);
    }
}

static void add_method_notes(const summary_view *view, const GPtrArray *columns, table *out) {
    const summary *source = view->source;
    bool has_intervals = false;
    bool drops_zeros = false;
    size_t needed_units = 0;
    for (size_t c = 0; c < columns->len; c++) {
        const view_column *column = columns->pdata[c];
        for (size_t i = 0; column->count == NOT_A_COUNT && i < source->row_count; i++) {
            const measure *shown = &g_array_index(view->measures, measure, column->measure);
            const measurement *found = &source->rows[i].measurements[column->measure];
            has_intervals |= !isnan(found->estimate.low);
            drops_zeros |= found->left_out > 0 && shown->statistic.kind == STATISTIC_GEOMETRIC_MEAN;
            if (shown->interval && isnan(found->estimate.low) && !isnan(found->estimate.value)) {
                needed_units = MAX(needed_units, least_units(shown->statistic));
            }
        }
    }
    if (source->baseline >= 0) {
        table_add_note(out, "Ratios are against %s, on the queries that both solved.",
                       view->options->baseline);
    }
    if (has_intervals) {
        table_add_note(out, "Brackets hold 95%% intervals.");
    }
    if (needed_units > 0) {
        table_add_note(
            out, "Some intervals are missing: they need %zu maps, or as many queries on one map.",
            needed_units);
    }
    if (drops_zeros) {
        table_add_note(out, "A geometric mean leaves out the queries whose value is 0.");
    }
    if (view->part == PART_SMOOTHING) {
        table_add_note(out, "Lengths and clearances are in cells, and turning is in degrees.");
    } else if (view->part == PART_JOURNEYS) {
        table_add_note(out, "Distances are in cells.");
    }
}

/* An experiment may have journeys or smoothing in only some of its problems. */
static bool belongs_to_part(const summary_view *view, const summary_row *row) {
    return view->part == PART_SUMMARY || row->measurements[0].count > 0;
}

static char *view_title(const summary_view *view) {
    static const char *const subjects[] = {"", "Journeys: ", "Smoothing: "};
    const catalog *contents = view->source->contents;
    g_autofree char *general = statistic_name(view->options->statistic);
    GString *title = g_string_new(subjects[view->part]);
    if (view->part == PART_SUMMARY && contents->name[0]) {
        g_string_printf(title, "%s: ", contents->name);
    }
    g_string_append_printf(title, "%s over the solved queries", general);
    if (contents->repetitions > 1) {
        g_string_append_printf(title, ", each timed as the median of %d repetitions",
                               contents->repetitions);
    }
    g_string_append(title, contents->partial ? " (partial results)" : "");
    return g_string_free(title, false);
}

table *summary_view_table(const summary_view *view) {
    const summary *source = view->source;
    g_autofree char *title = view_title(view);
    table *out = table_create(title);
    add_naming_columns(out, source);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    for (size_t i = 0; i < view->columns->len; i++) {
        view_column *column = &g_array_index(view->columns, view_column, i);
        if (is_shown(view, column)) {
            g_ptr_array_add(columns, column);
            add_heading(view, column, out);
        }
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (summary_row *row = source->rows; row < source->rows + source->row_count; row++) {
        if (!belongs_to_part(view, row)) {
            continue;
        }
        add_naming_cells(out, source, row, rows->len ? rows->pdata[rows->len - 1] : NULL,
                         view->options->format);
        g_ptr_array_add(rows, row);
        for (size_t i = 0; i < columns->len; i++) {
            add_cell(view, columns->pdata[i], row, out);
        }
    }
    add_coverage_notes(out, source, rows);
    add_method_notes(view, columns, out);
    return out;
}
