/* Reads `published:`, and turns its figures into claims. */
#include "experiment/claim_fields.h"

#include <math.h>

static void note_metric(published_table *published, const metric_info *metric) {
    for (size_t i = 0; i < published->metric_count; i++) {
        if (published->metrics[i] == metric) {
            return;
        }
    }
    published->metrics[published->metric_count++] = metric;
}

published_figure published_figure_of(const published_row *row, const metric_info *metric) {
    for (size_t i = 0; i < row->figure_count; i++) {
        if (row->figures[i].metric == metric) {
            return row->figures[i];
        }
    }
    return (published_figure){.value = NAN};
}

static gb_status read_figure(const yaml_node *node, published_figure *figure, gb_error *error) {
    const metric_info *metric = figure->metric;
    if (metric->is_share && node->text && g_ascii_isalpha(node->text[0])) {
        bool is_all = g_ascii_strcasecmp(node->text, "yes") == 0 ||
                      g_ascii_strcasecmp(node->text, "true") == 0;
        figure->word = node->text;
        bool is_not_all = g_ascii_strcasecmp(node->text, "no") == 0 ||
                          g_ascii_strcasecmp(node->text, "false") == 0;
        figure->value = is_all || is_not_all ? (double)is_all : NAN;
        return GB_OK;
    }
    return read_amount(node, metric->name, metric->quantity, &figure->value, error);
}

static gb_status read_row(const claim_reader *reader, const yaml_node *node, published_row *row,
                          gb_error *error) {
    const yaml_node *label = NULL;
    TRY(yaml_check_kind(node, "a published row", YAML_MAPPING, error));
    TRY(yaml_require(node, "algorithm", &label, error));
    TRY(read_label(reader, label, &row->algorithm, error));
    row->figures = yaml_keep(reader->set->arena, g_new(published_figure, node->count));
    for (size_t i = 0; i < node->count; i++) {
        if (strcmp(node->keys[i]->text, "algorithm") == 0) {
            continue;
        }
        const metric_info *metric = NULL;
        TRY(read_metric(reader, node->keys[i], &metric, error));
        if (published_figure_of(row, metric).metric) {
            return fail_at(error, node->keys[i]->where, "this row already gives %s", metric->name);
        }
        published_figure *figure = &row->figures[row->figure_count++];
        *figure = (published_figure){.metric = metric, .value = NAN};
        note_metric(&reader->set->published, metric);
        TRY(read_figure(node->items[i], figure, error));
    }
    return GB_OK;
}

const published_row *published_row_find(const published_table *published, const char *label) {
    for (size_t i = 0; i < published->row_count; i++) {
        if (strcmp(published->rows[i].algorithm, label) == 0) {
            return &published->rows[i];
        }
    }
    return NULL;
}

static gb_status read_rows(const claim_reader *reader, const yaml_node *rows, gb_error *error) {
    published_table *published = &reader->set->published;
    TRY(yaml_check_kind(rows, "rows", YAML_LIST, error));
    g_autoptr(GPtrArray) known = metrics_list(reader->contents);
    published->metrics = yaml_keep(reader->set->arena, g_new(const metric_info *, known->len));
    published->rows = yaml_keep(reader->set->arena, g_new0(published_row, rows->count + 1));
    for (size_t i = 0; i < rows->count; i++) {
        TRY(read_row(reader, rows->items[i], &published->rows[i], error));
        if (published_row_find(published, published->rows[i].algorithm)) {
            return fail_at(error, rows->items[i]->where, "'%s' already has a published row",
                           published->rows[i].algorithm);
        }
        published->row_count++;
    }
    if (published->metric_count == 0) {
        return fail_at(error, rows->where,
                       "no figure is given; a row looks like {algorithm: astar, expanded: 2890}");
    }
    return GB_OK;
}

/* `tolerances` is one value for every metric, or a mapping with one for each. */
static gb_status find_tolerance(const claim_reader *reader, const yaml_node *tolerances,
                                const metric_info *metric, const yaml_node **found,
                                gb_error *error) {
    bool is_mapping = tolerances->kind == YAML_MAPPING;
    *found = is_mapping ? NULL : tolerances;
    for (size_t i = 0; is_mapping && i < tolerances->count; i++) {
        const metric_info *named = NULL;
        TRY(read_metric(reader, tolerances->keys[i], &named, error));
        *found = named == metric ? tolerances->items[i] : *found;
    }
    return GB_OK;
}

static gb_status add_figure_claim(claim_set *set, const published_row *row,
                                  const metric_info *metric, const yaml_node *tolerance,
                                  gb_error *error) {
    const published_table *published = &set->published;
    published_figure figure = published_figure_of(row, metric);
    bool is_time = metric->quantity == QUANTITY_TIME;
    double value = figure.value;
    claim added = {.metric = metric,
                   .statistic = statistic_for(metric, published->statistic),
                   .algorithm = row->algorithm,
                   .scope = published->scope,
                   .is_published = true};
    if (is_time) {
        value = row == published->baseline
                    ? NAN
                    : published_figure_of(published->baseline, metric).value / value;
        added.algorithm = published->baseline->algorithm;
        added.divided_by = row->algorithm;
    }
    if (!isfinite(value)) {
        return GB_OK;
    }
    TRY(read_tolerance(tolerance, is_time ? QUANTITY_RATIO : metric->quantity, value, &added.range,
                       error));
    if (figure.word) {
        added.range = value == 1 ? (claimed_range){1, INFINITY, .value = NAN}
                                 : (claimed_range){-INFINITY, 1, .below = true, .value = NAN};
    }
    g_autofree char *title = measure_title(
        &(measure){.metric = metric, .kind = is_time ? MEASURE_SPEEDUP : MEASURE_VALUE});
    title[0] = g_ascii_tolower(title[0]);
    added.text = yaml_keep(set->arena, g_strdup_printf("%s: %s", row->algorithm, title));
    g_array_append_val(set->claims, added);
    return GB_OK;
}

static gb_status add_figure_claims(const claim_reader *reader, const yaml_node *tolerances,
                                   gb_error *error) {
    claim_set *set = reader->set;
    const published_table *published = &set->published;
    for (size_t m = 0; tolerances && m < published->metric_count; m++) {
        const yaml_node *tolerance = NULL;
        TRY(find_tolerance(reader, tolerances, published->metrics[m], &tolerance, error));
        for (size_t i = 0; tolerance && i < published->row_count; i++) {
            TRY(add_figure_claim(set, &published->rows[i], published->metrics[m], tolerance,
                                 error));
        }
    }
    return GB_OK;
}

gb_status read_published(const claim_reader *reader, const yaml_node *node, gb_error *error) {
    static const char *const keys[] = {"source",    "rows",  "baseline", "tolerance",
                                       "statistic", "where", "by",       NULL};
    if (!node) {
        return GB_OK;
    }
    published_table *published = &reader->set->published;
    const yaml_node *rows = NULL;
    TRY(yaml_check_keys(node, "published", keys, error));
    TRY(yaml_text(yaml_get(node, "source"), "source", &published->source, error));
    TRY(read_statistic(yaml_get(node, "statistic"), &published->statistic, error));
    TRY(read_scope(reader, node, &published->scope, error));
    TRY(yaml_require(node, "rows", &rows, error));
    TRY(read_rows(reader, rows, error));

    const char *baseline = published->rows[0].algorithm;
    TRY(read_label(reader, yaml_get(node, "baseline"), &baseline, error));
    published->baseline = published_row_find(published, baseline);
    if (!published->baseline) {
        return fail_at(error, yaml_get(node, "baseline")->where,
                       "the baseline '%s' has no published row", baseline);
    }
    return add_figure_claims(reader, yaml_get(node, "tolerance"), error);
}
