/* The short form of a published table: its columns on the left, and the measured on the right. */
#include "report/published.h"
#include "report/summary_notes.h"

static measure measure_at(const published_table *published, size_t column,
                          const summary_options *options) {
    measure shown = published_at(published, 0, column)->measure;
    shown.interval = options->intervals == INTERVALS_OF_ALL;
    return shown;
}

gb_status published_summary_create(const catalog *contents, const published_table *published,
                                   const summary_options *options, summary **result,
                                   gb_error *error) {
    g_autofree measure *measures = g_new(measure, published->column_count);
    g_autofree const char **labels = g_new0(const char *, published->row_count + 1);
    for (size_t i = 0; i < published->column_count; i++) {
        measures[i] = measure_at(published, i, options);
    }
    for (size_t i = 0; i < published->row_count; i++) {
        labels[i] = published->rows[i].title;
    }
    const claim_scope *scope = &published->figures->scope;
    summary_request request = {.measures = measures,
                               .measure_count = published->column_count,
                               .baseline = published->baseline,
                               .algorithms = labels,
                               .by = scope->by,
                               .where = scope->where,
                               .where_count = scope->where_count};
    return summary_create(contents, &request, result, error);
}

static void add_columns(table *out, const published_table *published, const char *group,
                        const char *prefix) {
    for (size_t i = 0; i < published->column_count; i++) {
        const measure *shown = &published_at(published, 0, i)->measure;
        g_autofree char *own_key = measure_key(shown);
        g_autofree char *key = g_strconcat(prefix, own_key, NULL);
        table_add_column(out, (table_column){.key = key,
                                             .title = published->columns[i].title,
                                             .group = group,
                                             .figures = true,
                                             .quantity = measure_quantity(shown)});
    }
}

static void add_figures(table *out, const published_table *published, const char *label) {
    size_t row = 0;
    while (!g_str_equal(published->rows[row].title, label)) {
        row++;
    }
    for (size_t i = 0; i < published->column_count; i++) {
        const published_figure *figure = published_at(published, row, i);
        if (figure->is_word) {
            table_add_text(out, figure->printed);
        } else {
            table_add_number(out, figure->value);
        }
    }
}

table *published_comparison(const reproduction *done, const summary *source,
                            const summary_options *options) {
    const published_table *published = done->published;
    table *out = table_create(published->title ? published->title : "Published and measured");
    add_naming_columns(out, source, source->key_count, true);
    add_columns(out, published, "Published", "published_");
    add_columns(out, published, "Measured", "");
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    bool has_speedups = false;
    bool other_run = false;
    for (summary_row *row = source->rows; row < source->rows + source->row_count; row++) {
        const char *label = catalog_algorithm(source->contents, row->algorithm)->label;
        if (row > source->rows && row[-1].section != row->section) {
            table_add_section(out);
        }
        add_naming_cells(out, source, source->key_count, row, label, summary_row_is_incomplete(row),
                         options->format);
        g_ptr_array_add(rows, row);
        add_figures(out, published, label);
        for (size_t i = 0; i < published->column_count; i++) {
            measure shown = measure_at(published, i, options);
            add_measurement(out, &shown, row, i, options->format);
            has_speedups |= shown.kind == MEASURE_SPEEDUP;
            other_run |= is_from_other_run(&shown, row);
        }
    }
    add_published_notes(out, done);
    if (has_speedups) {
        table_add_note(out, "The times are from different machines: compare the speed-ups over %s.",
                       published->baseline);
    }
    add_coverage_notes(out, source, rows);
    if (has_speedups || other_run) {
        add_timing_notes(out, source, rows, other_run);
    }
    return out;
}
