#include "report/claims.h"
#include "report/summary_notes.h"

/* Each published metric, and after a time its speed-up, which is what can be compared. */
static GArray *list_measures(const published_table *published, const summary_options *options) {
    GArray *measures = g_array_new(false, false, sizeof(measure));
    for (size_t i = 0; i < published->metric_count; i++) {
        const metric_info *metric = published->metrics[i];
        measure added = {.metric = metric,
                         .statistic = statistic_for(metric, published->statistic),
                         .interval = options->intervals == INTERVALS_OF_ALL};
        g_array_append_val(measures, added);
        if (metric->quantity == QUANTITY_TIME && published->row_count > 1) {
            added.kind = MEASURE_SPEEDUP;
            g_array_append_val(measures, added);
        }
    }
    return measures;
}

gb_status published_summary_create(const catalog *contents, const published_table *published,
                                   const summary_options *options, summary **result,
                                   gb_error *error) {
    g_autoptr(GArray) measures = list_measures(published, options);
    summary_request request = {.measures = (measure *)(void *)measures->data,
                               .measure_count = measures->len,
                               .baseline = published->baseline->algorithm,
                               .by = published->scope.by,
                               .where = published->scope.where,
                               .where_count = published->scope.where_count};
    return summary_create(contents, &request, result, error);
}

static void add_columns(table *out, const GArray *measures, const char *group, const char *prefix) {
    for (size_t i = 0; i < measures->len; i++) {
        const measure *shown = &g_array_index(measures, measure, i);
        g_autofree char *own_key = measure_key(shown);
        g_autofree char *key = g_strconcat(prefix, own_key, NULL);
        g_autofree char *title = measure_title(shown);
        table_add_column(out, (table_column){.key = key,
                                             .title = title,
                                             .group = group,
                                             .figures = true,
                                             .quantity = measure_quantity(shown)});
    }
}

static void add_figure(table *out, const published_table *published, const published_row *row,
                       const measure *shown) {
    published_figure figure = published_figure_of(row, shown->metric);
    if (figure.word) {
        table_add_text(out, figure.word);
    } else if (shown->kind == MEASURE_SPEEDUP) {
        table_add_number(out, published_figure_of(published->baseline, shown->metric).value /
                                  figure.value);
    } else {
        table_add_number(out, figure.value);
    }
}

table *published_comparison(const published_table *published, const summary *source,
                            const summary_options *options) {
    g_autoptr(GArray) measures = list_measures(published, options);
    table *out = table_create("Published and measured");
    add_naming_columns(out, source, source->key_count, true);
    add_columns(out, measures, "Published", "published_");
    add_columns(out, measures, "Measured", "");
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (summary_row *row = source->rows; row < source->rows + source->row_count; row++) {
        const published_row *figures = published_row_find(
            published, catalog_algorithm(source->contents, row->algorithm)->label);
        if (!figures) {
            continue;
        }
        if (rows->len > 0 && ((summary_row *)rows->pdata[rows->len - 1])->section != row->section) {
            table_add_section(out);
        }
        add_naming_cells(out, source, source->key_count, row, figures->algorithm,
                         summary_row_is_incomplete(row), options->format);
        g_ptr_array_add(rows, row);
        for (size_t i = 0; i < measures->len; i++) {
            add_figure(out, published, figures, &g_array_index(measures, measure, i));
        }
        for (size_t i = 0; i < measures->len; i++) {
            add_measurement(out, &g_array_index(measures, measure, i), row, i, options->format);
        }
    }
    if (published->source) {
        table_add_note(out, "Source: %s", published->source);
    }
    if (measures->len > published->metric_count) {
        table_add_note(out, "The times are from different machines: compare the speed-ups over %s.",
                       published->baseline->algorithm);
    }
    add_coverage_notes(out, source, rows);
    return out;
}
