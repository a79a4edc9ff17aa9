/* The short form of a published table, whose rows are like {algorithm: astar, expanded: 2890}. */
#include "experiment/published_reader.h"

#include <math.h>

static gb_status fail_needs_columns(const yaml_node *node, const char *what, gb_error *error) {
    return fail_at(error, node->where,
                   "'%s' needs a published table with 'columns'; without them, a row has only an "
                   "algorithm and metrics, and speed-ups follow from its times",
                   what);
}

static gb_status read_field(const claim_reader *reader, const yaml_node *key,
                            const metric_info **metric, gb_error *error) {
    static const char *const of_grids[] = {"figures", "where", "title", "group", "metric", NULL};
    measure named = {0};
    if (g_strv_contains(of_grids, key->text)) {
        return fail_needs_columns(key, key->text, error);
    }
    if (measure_parse(reader->contents, key->text, (statistic){0}, &named, error) != GB_OK) {
        return locate(error, key->where);
    }
    if (named.kind != MEASURE_VALUE || named.per || strchr(key->text, ':')) {
        return fail_needs_columns(key, key->text, error);
    }
    *metric = named.metric;
    return GB_OK;
}

/* The first column of this metric, or the count of the columns. */
static size_t find_column(const GArray *measures, const metric_info *metric) {
    size_t place = 0;
    while (place < measures->len && g_array_index(measures, measure, place).metric != metric) {
        place++;
    }
    return place;
}

/* In the order in which they first appear. */
static gb_status list_measures(const claim_reader *reader, const yaml_node *rows, statistic general,
                               GArray *measures, gb_error *error) {
    for (size_t r = 0; r < rows->count; r++) {
        const yaml_node *row = rows->items[r];
        TRY(yaml_check_kind(row, "a published row", YAML_MAPPING, error));
        for (size_t i = 0; i < row->count; i++) {
            measure added = {0};
            if (strcmp(row->keys[i]->text, "algorithm") != 0) {
                TRY(read_field(reader, row->keys[i], &added.metric, error));
            }
            if (added.metric && find_column(measures, added.metric) == measures->len) {
                added.statistic = statistic_for(added.metric, general);
                g_array_append_val(measures, added);
                added.kind = MEASURE_SPEEDUP;
                g_array_append_vals(measures, &added, measure_is_timed(&added) && rows->count > 1);
            }
        }
    }
    if (measures->len == 0) {
        return fail_at(error, rows->where,
                       "no figure is given; a row looks like {algorithm: astar, expanded: 2890}");
    }
    return GB_OK;
}

static const char *const *list_of(const claim_reader *reader, const char *label) {
    const char **list = arena_allocate(reader->set->arena, 2, sizeof *list);
    list[0] = label;
    return list;
}

/* The first row of this algorithm, or the count of the rows. */
static size_t find_row(const published_table *published, const char *label) {
    size_t place = 0;
    while (place < published->row_count && g_strcmp0(published->rows[place].title, label) != 0) {
        place++;
    }
    return place;
}

static gb_status read_row(const claim_reader *reader, const yaml_node *node, const GArray *measures,
                          claim_scope scope, published_table *published, gb_error *error) {
    const yaml_node *label = NULL;
    size_t row = published->row_count;
    TRY(yaml_require(node, "algorithm", &label, error));
    TRY(read_label(reader, label, &published->rows[row].title, error));
    if (find_row(published, label->text) < row) {
        return fail_at(error, node->where, "'%s' already has a published row", label->text);
    }
    published->row_count++;
    for (size_t i = 0; i < measures->len; i++) {
        const measure *meant = &g_array_index(measures, measure, i);
        *published_at(published, row, i) =
            (published_figure){.value = NAN,
                               .quantity = measure_quantity(meant),
                               .algorithms = list_of(reader, label->text),
                               .measure = *meant,
                               .scope = scope};
    }
    for (size_t i = 0; i < node->count; i++) {
        const metric_info *metric = NULL;
        if (strcmp(node->keys[i]->text, "algorithm") == 0) {
            continue;
        }
        TRY(read_field(reader, node->keys[i], &metric, error));
        published_figure *figure = published_at(published, row, find_column(measures, metric));
        if (figure->printed) {
            return fail_at(error, node->keys[i]->where, "this row already gives %s",
                           figure->measure.metric->name);
        }
        TRY(read_printed(node->items[i], figure, error));
    }
    return GB_OK;
}

static void add_claim(claim_set *set, const published_table *published,
                      const published_figure *figure) {
    const measure *meant = &figure->measure;
    bool is_speedup = meant->kind == MEASURE_SPEEDUP;
    g_autofree char *title =
        measure_title(&(measure){.metric = meant->metric, .kind = meant->kind});
    title[0] = g_ascii_tolower(title[0]);
    const char *name = published->name;
    claim added = {.text = arena_format(set->arena, "%s%s%s: %s", name ? name : "",
                                        name ? ", " : "", figure->algorithms[0], title),
                   .metric = meant->metric,
                   .statistic = meant->statistic,
                   .algorithm = is_speedup ? published->baseline : figure->algorithms[0],
                   .divided_by = is_speedup ? figure->algorithms[0] : NULL,
                   .range = figure->range,
                   .scope = figure->scope,
                   .is_published = true,
                   .unjudged = figure->unjudged};
    g_array_append_val(set->claims, added);
}

/* `column` is that of the speed-ups, after their times. Returns whether there is one to judge. */
static bool derive_speedups(const claim_reader *reader, const published_table *published,
                            size_t column) {
    size_t baseline = find_row(published, published->baseline);
    bool has_one = false;
    for (size_t row = 0; row < published->row_count; row++) {
        published_figure *figure = published_at(published, row, column);
        figure->baselines = list_of(reader, published->baseline);
        figure->value = published_at(published, baseline, column - 1)->value / figure[-1].value;
        if (isfinite(figure->value) && row != baseline) {
            figure->printed = arena_format(reader->set->arena, "%.2fx", figure->value);
            has_one = true;
        }
    }
    return has_one;
}

/* A time that goes into a speed-up is judged by that. */
static gb_status judge_column(const claim_reader *reader, const yaml_node *tolerances,
                              const published_table *published, size_t column, gb_error *error) {
    bool has_speedups = column + 1 < published->column_count &&
                        published_at(published, 0, column + 1)->measure.kind == MEASURE_SPEEDUP &&
                        derive_speedups(reader, published, column + 1);
    for (size_t row = 0; row < published->row_count; row++) {
        published_figure *figure = published_at(published, row, column);
        if (figure->printed && !(has_speedups && isfinite(figure[1].value))) {
            TRY(read_figure_tolerance(reader, tolerances, figure, error));
        }
        if (figure->tolerance) {
            add_claim(reader->set, published, figure);
        }
    }
    return GB_OK;
}

gb_status read_short_table(const claim_reader *reader, const yaml_node *node,
                           published_table *published, gb_error *error) {
    static const char *const of_grids[] = {"algorithm", "metric",       "average",
                                           "not_run",   "same_queries", NULL};
    for (const char *const *key = of_grids; *key; key++) {
        if (yaml_get(node, *key)) {
            return fail_needs_columns(yaml_get(node, *key), *key, error);
        }
    }
    memory_arena *arena = reader->set->arena;
    const yaml_node *rows = yaml_get(node, "rows");
    g_autoptr(GArray) measures = g_array_new(false, false, sizeof(measure));
    statistic general = {0};
    claim_scope scope = {0};
    TRY(read_statistic(yaml_get(node, "statistic"), &general, error));
    TRY(read_scope(reader, node, &scope, error));
    TRY(list_measures(reader, rows, general, measures, error));
    published->is_short = true;
    published->column_count = measures->len;
    published->rows = arena_allocate(arena, rows->count, sizeof *published->rows);
    published->columns = arena_allocate(arena, measures->len, sizeof *published->columns);
    published->figures =
        arena_allocate(arena, rows->count * measures->len, sizeof *published->figures);
    for (size_t i = 0; i < rows->count; i++) {
        TRY(read_row(reader, rows->items[i], measures, scope, published, error));
    }
    published->baseline = published->rows[0].title;
    TRY(read_label(reader, yaml_get(node, "baseline"), &published->baseline, error));
    if (find_row(published, published->baseline) == published->row_count) {
        return fail_at(error, yaml_get(node, "baseline")->where,
                       "the baseline '%s' has no published row", published->baseline);
    }
    for (size_t i = 0; i < measures->len; i++) {
        published->columns[i].title =
            arena_keep(arena, measure_title(&g_array_index(measures, measure, i)));
        TRY(judge_column(reader, yaml_get(node, "tolerance"), published, i, error));
    }
    return GB_OK;
}
