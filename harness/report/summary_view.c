#include "report/summary_view.h"

#include "report/summary_columns.h"
#include "report/summary_layout.h"
#include "report/summary_notes.h"

#include <math.h>

static layout_shape shape_of(const summary_options *options) {
    if (!options->wide) {
        return LAYOUT_LONG;
    }
    return g_ascii_strcasecmp(options->wide, "algorithm") == 0 ? LAYOUT_BY_ALGORITHM
                                                               : LAYOUT_BY_KEY;
}

gb_status summary_view_create(const results *file, summary_part part,
                              const summary_options *options, summary_view *view, gb_error *error) {
    *view = (summary_view){.part = part,
                           .options = options,
                           .columns = g_array_new(false, false, sizeof(summary_column)),
                           .measures = g_array_new(false, false, sizeof(measure))};
    TRY(summary_columns_choose(file, part, options, view->columns, view->measures, error));
    summary_request request =
        summary_request_of(options, (measure *)(void *)view->measures->data, view->measures->len);
    request.across = shape_of(options) == LAYOUT_BY_KEY ? options->wide : NULL;
    return summary_create(results_catalog(file), &request, &view->source, error);
}

void summary_view_clear(summary_view *view) {
    g_clear_pointer(&view->columns, g_array_unref);
    g_clear_pointer(&view->measures, g_array_unref);
    g_clear_pointer(&view->source, summary_destroy);
}

/* NULL for a count. */
static const measure *measure_of(const summary_view *view, const summary_column *column) {
    return column->count == NOT_A_COUNT ? &g_array_index(view->measures, measure, column->measure)
                                        : NULL;
}

static char *column_title(const summary_view *view, const summary_column *column) {
    const measure *shown = measure_of(view, column);
    return shown ? measure_title(shown) : g_strdup(count_columns[column->count].title);
}

static void add_heading(const summary_view *view, const GPtrArray *columns, size_t place,
                        const char *group, table *out) {
    const summary_column *column = columns->pdata[place];
    const measure *shown = measure_of(view, column);
    g_autofree char *key = shown ? measure_key(shown) : NULL;
    g_autofree char *title = column_title(view, column);
    table_column heading = shown ? measure_column(shown, key, title) : count_columns[column->count];
    heading.spare = group ? 0 : column->spare;
    heading.digits = column->digits;
    heading.best = column->unranked ? BEST_UNMARKED : heading.best;
    if (group) {
        const char *name = group[0] ? group : "(none)";
        heading.index = group;
        heading.peers = place + 1;
        heading.best_in_row = shape_of(view->options) == LAYOUT_BY_ALGORITHM;
        heading.group = columns->len > 1 ? name : NULL;
        heading.title = columns->len > 1 ? title : name;
    }
    table_add_column(out, heading);
}

/* A figure that rests on only some of the solved queries is no rival for the best. */
static bool is_patchy(const measure *shown, const measurement *measured) {
    return measured->unknown > 0 && measured->count > 0 &&
           (measure_column(shown, "", "").best != BEST_UNMARKED || shown->metric->formula) &&
           (shown->metric->source == ROWS_RUNS || shown->metric->source == ROWS_PREPARATIONS);
}

static void add_cell(const summary_view *view, const summary_column *column, const summary_row *row,
                     table *out) {
    const measure *shown = measure_of(view, column);
    if (!row) {
        table_add_text(out, NULL);
    } else if (shown) {
        const measurement *measured = &row->measurements[column->measure];
        add_measurement(out, shown, row, column->measure, view->options->format);
        /* In a long table, the label has the mark. */
        if (is_patchy(shown, measured) ||
            (view->options->wide && summary_row_is_incomplete(row) && !shown->metric->of_map)) {
            table_mark_cell(out, INCOMPLETE_MARK);
            table_set_cell_apart(out);
        }
    } else if (column->count == COUNT_SOLVED && format_is_for_people(view->options->format)) {
        table_add_printf(out, "%zu/%zu", row->answers[ANSWER_SOLVED], row->queries);
    } else {
        g_assert(column->count < NOT_A_COUNT);
        size_t counts[NOT_A_COUNT] = {row->queries, row->answers[ANSWER_SOLVED], row->unanswered,
                                      row->longer, row->maps};
        table_add_integer(out, (int64_t)counts[column->count]);
    }
}

/* What the table's columns and cells call for under it. */
typedef struct needed_notes {
    bool ratios, ratios_of_means, savings, counts, payoff, p_values, lacks_repetitions;
    bool intervals, dropped_zeros, dropped_ratios, times, other_run, map_copies, goal_work,
        prepare_times;
    size_t needed_units;
    GString *patchy; /* the figures that are */
} needed_notes;

static void note_cell(const summary_view *view, const summary_column *column,
                      const summary_row *row, needed_notes *found) {
    const measure *shown = measure_of(view, column);
    if (!shown) {
        found->map_copies |= column->count == COUNT_MAPS && row->map_copies > 0;
        return;
    }
    const measurement *measured = &row->measurements[column->measure];
    bool is_geometric = shown->statistic.kind == STATISTIC_GEOMETRIC_MEAN;
    bool is_known = !isnan(measured->estimate.value);
    found->ratios |= measure_is_ratio(shown);
    found->ratios_of_means |= measure_is_ratio(shown) && shown->statistic.kind == STATISTIC_MEAN;
    found->savings |= shown->kind == MEASURE_SAVING;
    found->counts |= measure_is_count(shown);
    found->payoff |= shown->kind == MEASURE_PAYOFF;
    found->intervals |= !isnan(measured->estimate.low);
    found->dropped_zeros |= measured->left_out > 0 && is_geometric;
    found->dropped_ratios |= measured->left_out > 0 && !is_geometric;
    found->goal_work |= is_known && column->unranked;
    found->prepare_times |=
        is_known && (shown->kind == MEASURE_PAYOFF || metric_is(shown->metric, "prepare_ns"));
    found->times |= is_known && measure_is_timed(shown);
    found->other_run |= is_known && is_from_other_run(shown, row);
    found->p_values |= shown->kind == MEASURE_P_VALUE;
    found->lacks_repetitions |= measured->noise.is_assumed &&
                                (shown->interval || shown->kind == MEASURE_P_VALUE) &&
                                shown->metric->source != ROWS_PREPARATIONS;
    if (shown->interval && is_known && isnan(measured->possible.low)) {
        found->needed_units = MAX(found->needed_units, least_units(shown->statistic));
    }
    if (is_patchy(shown, measured)) {
        g_autofree char *name =
            g_strdup_printf(", %s of %s", shown->metric->name,
                            catalog_algorithm(view->source->contents, row->algorithm)->label);
        g_string_append(found->patchy, strstr(found->patchy->str, name) ? "" : name);
    }
}

static void add_comparison_notes(const summary_options *options, const needed_notes *found,
                                 table *out) {
    const char *unit = average_names[options->average];
    if (found->ratios) {
        table_add_note(out, "Ratios are against %s, on the queries that both solved.%s",
                       options->baseline, found->savings ? " A saving is 1 less the ratio." : "");
    }
    if (found->ratios_of_means) {
        table_add_note(out, "Where no statistic is named, a ratio is the ratio of the means.");
    }
    if (found->counts) {
        table_add_note(out, "Wins and losses count %s, against %s. A tie is neither.", unit,
                       options->baseline ? options->baseline : "the best of the others");
    }
    if (found->p_values) {
        table_add_note(
            out,
            "P-values are from Wilcoxon's signed-rank test against %s, with Holm's correction.",
            options->baseline);
    }
    if (found->payoff) {
        table_add_note(out, "A preparation has paid off against %s after so many queries on a map.",
                       options->baseline);
    }
    if (options->choice) {
        table_add_note(out, "%s", options->choice);
    }
}

static void add_method_notes(const summary_view *view, const needed_notes *found, table *out) {
    if (found->intervals) {
        table_add_note(out, "Brackets hold 95%% intervals.");
    }
    average_unit average = view->options->average;
    if (found->needed_units > 0) {
        table_add_note(out, "Some intervals are missing: they need %zu %s.", found->needed_units,
                       average == AVERAGE_QUERIES ? "maps, or as many queries on one map"
                                                  : average_names[average]);
    }
    if (found->lacks_repetitions) {
        table_add_note(out, REPETITIONS_NOTE);
    }
    if (found->dropped_zeros) {
        table_add_note(out, "A geometric mean leaves out the queries whose value is 0.");
    }
    if (found->dropped_ratios) {
        table_add_note(out, "A query whose divisor is 0 has no ratio, and is left out.");
    }
    if (found->map_copies) {
        table_add_caveat(out, "", "Maps with the same cells count as one map.");
    }
    if (view->part == PART_SMOOTHING) {
        table_add_note(out, "Lengths and clearances are in cells, and turning is in degrees.");
    } else if (view->part == PART_JOURNEYS) {
        table_add_note(out, "Distances are in cells.");
    }
}

static void add_notes(const summary_view *view, const GPtrArray *columns, const GPtrArray *rows,
                      table *out) {
    g_autoptr(GString) patchy = g_string_new(NULL);
    needed_notes found = {.patchy = patchy};
    for (size_t c = 0; c < columns->len; c++) {
        for (size_t i = 0; i < rows->len; i++) {
            note_cell(view, columns->pdata[c], rows->pdata[i], &found);
        }
    }
    if (patchy->len > 0) {
        table_add_caveat(out, INCOMPLETE_MARK, "Known for only some of the solved queries: %s.",
                         patchy->str + strlen(", "));
    }
    if (found.goal_work) {
        table_add_caveat(out, "", GOAL_WORK_NOTE);
    }
    if (found.times) {
        add_timing_notes(out, view->source, rows, found.other_run);
    }
    if (found.prepare_times) {
        add_preparation_note(out, view->source, rows);
    }
    add_comparison_notes(view->options, &found, out);
    add_method_notes(view, &found, out);
}

/* Such a table is the same for every algorithm, and names none. */
static bool describes_maps(const summary_view *view, const GPtrArray *columns) {
    bool has_metric = false;
    for (size_t c = 0; c < columns->len; c++) {
        const summary_column *column = columns->pdata[c];
        const measure *shown = measure_of(view, column);
        if (shown ? !shown->metric->of_map || (shown->per && !shown->per->of_map)
                  : column->count != COUNT_MAPS && column->count != COUNT_QUERIES) {
            return false;
        }
        has_metric |= shown != NULL;
    }
    return has_metric;
}

static char *view_title(const summary_view *view, const GPtrArray *columns) {
    static const char *const subjects[] = {"", "Journeys: ", "Smoothing: "};
    const summary_options *options = view->options;
    const catalog *contents = view->source->contents;
    GString *title = g_string_new(subjects[view->part]);
    if (view->part == PART_SUMMARY && contents->name[0]) {
        g_string_printf(title, "%s: ", contents->name);
    }
    if (options->wide && columns->len == 1) {
        g_autofree char *only = column_title(view, columns->pdata[0]);
        g_string_append_printf(title, "%s by %s, ", only, options->wide);
    }
    bool is_mean = options->statistic.kind == STATISTIC_MEAN_OF_RATIOS;
    g_autofree char *general = statistic_name(is_mean ? (statistic){0} : options->statistic);
    if (describes_maps(view, columns)) {
        g_string_append_printf(title, "%s over the maps", general);
    } else {
        static const char *const units[] = {"solved queries", "maps of each map's mean",
                                            "seeds of each seed's mean"};
        g_string_append_printf(title, "%s over the %s", general, units[options->average]);
        if (contents->repetitions > 1) {
            g_string_append_printf(title, ", %s timed as the median of %d repetitions",
                                   options->average ? "a query" : "each", contents->repetitions);
        }
    }
    g_string_append(title, contents->partial ? " (partial results)" : "");
    return g_string_free(title, false);
}

/* Without keys, a rule sets the incomplete rows of a long table apart. */
static bool starts_section(const summary_layout *layout, const layout_line *line) {
    if (!layout->has_labels) {
        return layout->key_count > 1 && !g_str_equal(line->first->keys[0], line[-1].first->keys[0]);
    }
    return line->section != line[-1].section ||
           (layout->shape == LAYOUT_LONG && layout->key_count == 0 &&
            summary_row_is_incomplete(line->first) != summary_row_is_incomplete(line[-1].first));
}

static void add_lines(const summary_view *view, const summary_layout *layout,
                      const GPtrArray *columns, table *out) {
    const summary_options *options = view->options;
    bool names_average = options->average && !format_is_for_people(options->format);
    add_naming_columns(out, view->source, layout->key_count, layout->has_labels);
    for (size_t g = 0; g < layout->groups->len; g++) {
        for (size_t c = 0; c < columns->len; c++) {
            add_heading(view, columns, c, layout->groups->pdata[g], out);
        }
    }
    if (names_average) {
        table_add_column(out, (table_column){.key = "average"});
    }
    for (size_t i = 0; i < layout->lines->len; i++) {
        const layout_line *line = &g_array_index(layout->lines, layout_line, i);
        if (i > 0 && starts_section(layout, line)) {
            table_add_section(out);
        }
        add_naming_cells(out, view->source, layout->key_count, line->first, line->label,
                         !options->wide && summary_row_is_incomplete(line->first), options->format);
        for (size_t g = 0; g < layout->groups->len; g++) {
            for (size_t c = 0; c < columns->len; c++) {
                add_cell(view, columns->pdata[c], line->cells[g], out);
            }
        }
        if (names_average) {
            table_add_text(out, average_names[options->average]);
        }
    }
}

table *summary_view_table(const summary_view *view) {
    const summary *source = view->source;
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    for (size_t i = 0; i < view->columns->len; i++) {
        summary_column *column = &g_array_index(view->columns, summary_column, i);
        if (summary_column_is_shown(column, source, view->options->format)) {
            g_ptr_array_add(columns, column);
        }
    }
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (summary_row *row = source->rows; row < source->rows + source->row_count; row++) {
        /* An experiment may have journeys or smoothing in only some of its problems. */
        if (view->part == PART_SUMMARY || row->measurements[0].count > 0) {
            g_ptr_array_add(rows, row);
        }
    }
    g_autofree char *title = view_title(view, columns);
    table *out = table_create(title);
    bool of_maps = describes_maps(view, columns);
    g_auto(summary_layout) layout =
        summary_layout_make(source, rows, shape_of(view->options), !of_maps);
    add_lines(view, &layout, columns, out);
    if (!of_maps) {
        add_coverage_notes(out, source, rows);
    }
    add_notes(view, columns, rows, out);
    return out;
}
