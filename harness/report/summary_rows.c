#include "report/summary_rows.h"

#include <math.h>

void add_naming_columns(table *out, const summary *source, size_t key_count, bool with_label) {
    for (size_t i = 0; i < key_count; i++) {
        g_autofree char *title = g_strdup(source->keys[i].name);
        title[0] = g_ascii_toupper(title[0]);
        table_add_column(
            out, (table_column){.key = source->keys[i].name, .title = title, .names_row = true});
    }
    if (with_label) {
        table_add_column(
            out, (table_column){.key = "algorithm", .title = "Algorithm", .names_row = true});
    }
}

void add_naming_cells(table *out, const summary *source, size_t key_count, const summary_row *row,
                      const char *label, bool incomplete, table_format format) {
    table_add_row(out);
    if (incomplete) {
        table_set_row_apart(out);
    }
    for (size_t i = 0; i < key_count; i++) {
        if (source->keys[i].kind == KEY_BUCKET && source->keys[i].bin_width == 0 &&
            row->keys[i][0]) {
            table_add_integer(out, g_ascii_strtoll(row->keys[i], NULL, 10));
        } else {
            table_add_text(out, row->keys[i]);
        }
    }
    if (label) {
        table_add_printf(out, "%s%s", label,
                         incomplete && format_is_for_people(format) ? " " INCOMPLETE_MARK : "");
    }
}

const char *counted_name(const measure *shown, average_unit average, size_t count) {
    if (average == AVERAGE_SEEDS) {
        return count == 1 ? "seed" : "seeds";
    }
    if (average == AVERAGE_MAPS || shown->metric->of_map || metric_is_of_map_means(shown->metric)) {
        return count == 1 ? "map" : "maps";
    }
    if (shown->metric->source == ROWS_PREPARATIONS) {
        return count == 1 ? "problem" : "problems";
    }
    return count == 1 ? "query" : "queries";
}

table_column measure_column(const measure *shown, const char *key, const char *title) {
    int better = measure_direction(shown);
    table_column column = {
        .key = key, .title = title, .quantity = measure_quantity(shown), .figures = true};
    /* Most rows tie on a share or an excess, and marking them all would say nothing. A process's
     * size is too rough to tell small ones apart. */
    if (better != BETTER_NEITHER && !metric_is(shown->metric, "process_bytes") &&
        (column.quantity != QUANTITY_FRACTION || shown->kind == MEASURE_SAVING)) {
        column.best = better == BETTER_LOWER ? BEST_LOWEST : BEST_HIGHEST;
    }
    return column;
}

bool is_from_other_run(const measure *shown, const summary_row *row) {
    return measure_is_timed(shown) &&
           (measure_needs_baseline(shown) ? row->timing.across_files : row->timing.later_file);
}

void add_measurement(table *out, const measure *shown, const summary_row *row, size_t place,
                     table_format format) {
    estimate found = row->measurements[place].estimate;
    if (shown->kind == MEASURE_PAYOFF && isinf(found.value)) {
        table_add_text(out, format_is_for_people(format) ? "never" : "inf");
    } else if (shown->interval) {
        table_add_estimate(out, found);
    } else {
        table_add_number(out, found.value);
    }
    if (row->depends_on_earlier && !metric_describes_path(shown->metric)) {
        table_set_cell_apart(out);
    }
    /* Noise turns a near tie into a win, so counts of times are never told apart. */
    bool is_count_of_times = measure_is_count(shown) && measure_is_timed(shown);
    table_set_cell_noise(out, is_count_of_times ? INFINITY : row->measurements[place].noise.reach);
    if (!isnan(found.value) && is_from_other_run(shown, row)) {
        table_mark_cell(out, OTHER_RUN_MARK);
    }
}
