/* Reads `published:`. A figure takes its fields from its table, its row and its column. */
#include "experiment/published_reader.h"

#include <math.h>

#define FIGURE_FIELDS \
    "algorithm", "metric", "baseline", "statistic", "average", "where", "tolerance", "same_queries"

static bool is_one_of(const char *text, const char *const *words) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return g_strv_contains(words, lower);
}

static gb_status read_printed(const yaml_node *node, published_figure *figure, gb_error *error) {
    const measure *meant = &figure->measure;
    TRY(yaml_text(node, "a figure", &figure->printed, error));
    g_assert(figure->printed);
    figure->quantity = measure_quantity(meant);
    if ((meant->per || meant->metric->formula) && g_str_has_suffix(figure->printed, "%")) {
        figure->quantity = QUANTITY_FRACTION;
    }
    if (meant->metric->is_share && meant->kind == MEASURE_VALUE &&
        g_ascii_isalpha(figure->printed[0])) {
        figure->is_word = true;
        bool is_all = is_one_of(figure->printed, (const char *[]){"yes", "true", NULL});
        bool is_not_all = is_one_of(figure->printed, (const char *[]){"no", "false", NULL});
        figure->value = is_all || is_not_all ? (double)is_all : NAN;
        return GB_OK;
    }
    return read_amount(node, meant->metric->name, figure->quantity, &figure->value, error);
}

static gb_status read_figure_tolerance(const claim_reader *reader, const yaml_node *tolerances,
                                       published_figure *figure, gb_error *error) {
    bool is_mapping = tolerances && tolerances->kind == YAML_MAPPING;
    const yaml_node *node = is_mapping ? NULL : tolerances;
    for (size_t i = 0; is_mapping && i < tolerances->count; i++) {
        measure named;
        if (measure_parse(reader->contents, tolerances->keys[i]->text, (statistic){0}, &named,
                          error) != GB_OK) {
            return locate(error, tolerances->keys[i]->where);
        }
        node = named.metric == figure->measure.metric ? tolerances->items[i] : node;
    }
    TRY(yaml_text(node, "tolerance", &figure->tolerance, error));
    if (!node || g_ascii_strcasecmp(node->text, "none") == 0) {
        figure->tolerance = NULL;
        return GB_OK;
    }
    figure->range = (claimed_range){figure->value, figure->value, .value = figure->value};
    if (figure->quantity == QUANTITY_TIME) {
        figure->unjudged = TIMES_NEED_RATIOS;
        return GB_OK;
    }
    TRY(read_tolerance(node, figure->quantity, figure->value, &figure->range, error));
    if (figure->is_word && isnan(figure->value)) {
        figure->unjudged = "the paper prints only a word";
    } else if (figure->is_word) {
        figure->range = figure->value == 1
                            ? (claimed_range){1, INFINITY, .value = NAN}
                            : (claimed_range){-INFINITY, 1, .below = true, .value = NAN};
    }
    return GB_OK;
}

/* Whether it is the label once each {OPTION} in it has the algorithm's value. */
static bool label_fits(const catalog *contents, int32_t index, const char *written) {
    g_autoptr(GString) filled = g_string_new(written);
    for (guint i = 0; i < contents->algorithm_settings->len; i++) {
        const setting_entry *entry = &g_array_index(contents->algorithm_settings, setting_entry, i);
        if (entry->owner == index && entry->swept) {
            g_autofree char *placeholder = g_strdup_printf("{%s}", entry->name);
            g_string_replace(filled, placeholder, entry->value, 0);
        }
    }
    return strcmp(filled->str, catalog_algorithm(contents, index)->label) == 0;
}

static gb_status read_labels(const claim_reader *reader, const yaml_node *node,
                             published_figure *figure, const char *const **labels,
                             gb_error *error) {
    const catalog *contents = reader->contents;
    const char *written = NULL;
    TRY(yaml_text(node, "an algorithm's label", &written, error));
    const char **found =
        arena_allocate(reader->set->arena, contents->algorithms->len + 1, sizeof *found);
    *labels = found;
    for (int32_t i = 0; i < (int32_t)contents->algorithms->len; i++) {
        if (label_fits(contents, i, written)) {
            *found++ = catalog_algorithm(contents, i)->label;
        }
    }
    int32_t index = 0;
    if (!**labels && !is_listed_as_not_run(reader, written)) {
        algorithm_find(contents, written, &index, error);
        g_autofree char *advice = g_strdup(error->message);
        return fail_at(error, node->where, "%s (list it under 'not_run' if it was not run)",
                       advice);
    }
    figure->is_not_run |= !**labels;
    return GB_OK;
}

static gb_status read_figure(const claim_reader *reader, const yaml_node *fields,
                             const yaml_node *node, published_figure *figure, gb_error *error) {
    *figure = (published_figure){.value = NAN};
    if (node->text && is_one_of(node->text, (const char *[]){"", "-", "~", "null", NULL})) {
        return GB_OK;
    }
    const yaml_node *baseline = yaml_get(fields, "baseline");
    if (!yaml_get(fields, "algorithm") || !yaml_get(fields, "metric")) {
        return fail_at(error, node->where,
                       "this figure has no '%s'; give one to its row, its column or the table",
                       yaml_get(fields, "metric") ? "algorithm" : "metric");
    }
    TRY(read_labels(reader, yaml_get(fields, "algorithm"), figure, &figure->algorithms, error));
    TRY(read_measure(reader, fields, &figure->measure, &figure->average, error));
    figure->is_not_run |= !figure->measure.metric;
    TRY(read_scope(reader, fields, &figure->scope, error));
    TRY(yaml_integer(yaml_get(fields, "same_queries"), "same_queries", 1, INT64_MAX,
                     &figure->same_queries, error));
    if (!figure->measure.metric) {
        const yaml_node *tolerance = yaml_get(fields, "tolerance");
        figure->tolerance = tolerance ? tolerance->text : NULL;
        return yaml_text(node, "a figure", &figure->printed, error);
    }
    if (uses_baseline(&figure->measure)) {
        TRY(read_labels(reader, baseline, figure, &figure->baselines, error));
    }
    TRY(read_printed(node, figure, error));
    return read_figure_tolerance(reader, yaml_get(fields, "tolerance"), figure, error);
}

/* Lays the fields of a row or a column over `*fields`. Those of `where` are laid one by one. */
static gb_status add_fields(memory_arena *arena, const yaml_node *added, const yaml_node *other,
                            const yaml_node **fields, gb_error *error) {
    for (const char *const *key = (const char *[]){FIGURE_FIELDS, NULL}; *key; key++) {
        const yaml_node *value = yaml_get(added, *key);
        if (value && strcmp(*key, "where") == 0) {
            TRY(yaml_check_kind(value, "where", YAML_MAPPING, error));
            const yaml_node *all = yaml_get(*fields, "where");
            for (size_t i = 0; i < value->count; i++) {
                all = yaml_with(arena, all, value->keys[i]->text, value->items[i]);
            }
            value = all;
        } else if (value && yaml_get(other, *key)) {
            return fail_at(error, value->where,
                           "both a row and a column give '%s'; keep it in one of them", *key);
        }
        *fields = value ? yaml_with(arena, *fields, *key, value) : *fields;
    }
    return GB_OK;
}

/* Without a title, it is called by what sets it apart. */
static gb_status read_heading(memory_arena *arena, const yaml_node *node,
                              published_heading *heading, gb_error *error) {
    g_autoptr(GString) title = g_string_new(NULL);
    const yaml_node *where = yaml_get(node, "where");
    for (size_t i = 0; where && where->kind == YAML_MAPPING && i < where->count; i++) {
        g_autofree char *value = yaml_to_line(where->items[i]);
        g_string_append_printf(title, " %s", where->items[i]->text ? where->items[i]->text : value);
    }
    for (const char *const *key = (const char *[]){"algorithm", "metric", "statistic", NULL}; *key;
         key++) {
        const yaml_node *value = yaml_get(node, *key);
        if (value && value->text) {
            g_string_append_printf(title, " %s", value->text);
        }
    }
    heading->title = arena_format(arena, "%s", title->str + MIN(title->len, 1));
    TRY(yaml_text(yaml_get(node, "title"), "title", &heading->title, error));
    return yaml_text(yaml_get(node, "group"), "group", &heading->group, error);
}

static gb_status read_row(const claim_reader *reader, const yaml_node *table, size_t row,
                          published_table *published, gb_error *error) {
    static const char *const keys[] = {"title", "group", "figures", FIGURE_FIELDS, NULL};
    memory_arena *arena = reader->set->arena;
    const yaml_node *node = yaml_get(table, "rows")->items[row];
    const yaml_node *figures = NULL;
    TRY(yaml_check_keys(node, "a published row", keys, error));
    TRY(read_heading(arena, node, &published->rows[row], error));
    TRY(yaml_require(node, "figures", &figures, error));
    if (yaml_count(figures) != published->column_count) {
        return fail_at(error, figures->where,
                       "the table has %zu columns, but this row has %zu figures; write ~ for an "
                       "empty cell, and no commas within a number",
                       published->column_count, yaml_count(figures));
    }
    for (size_t i = 0; i < published->column_count; i++) {
        const yaml_node *column = yaml_get(table, "columns")->items[i];
        const yaml_node *fields = NULL;
        TRY(add_fields(arena, table, NULL, &fields, error));
        TRY(add_fields(arena, column, NULL, &fields, error));
        TRY(add_fields(arena, node, column, &fields, error));
        TRY(read_figure(reader, fields, yaml_item(figures, i), published_at(published, row, i),
                        error));
    }
    return GB_OK;
}

static gb_status read_grid(const claim_reader *outer, const yaml_node *node,
                           published_table *published, gb_error *error) {
    bool is_short = !yaml_get(node, "columns");
    TRY(is_short ? expand_short_table(outer, &node, error) : GB_OK);
    static const char *const keys[] = {"title", "group", FIGURE_FIELDS, NULL};
    const claim_reader reader = {outer->set, outer->contents, yaml_get(node, "not_run")};
    memory_arena *arena = reader.set->arena;
    const yaml_node *columns = yaml_get(node, "columns");
    const yaml_node *rows = yaml_get(node, "rows");
    TRY(yaml_check_kind(columns, "columns", YAML_LIST, error));
    if (columns->count == 0 || rows->count == 0) {
        return fail_at(error, columns->count ? rows->where : columns->where,
                       "a published table needs at least one column and one row");
    }
    if (yaml_get(node, "by") && !is_short) {
        return fail_at(error, yaml_get(node, "by")->where,
                       "'by' has no use beside 'columns'; give each row or column its 'where'");
    }
    enum { MOST_FIGURES = 10000 };
    if (rows->count * columns->count > MOST_FIGURES) {
        return fail_at(error, rows->where, "the table has more than %d figures", MOST_FIGURES);
    }
    published->row_count = rows->count;
    published->column_count = columns->count;
    published->rows = arena_allocate(arena, rows->count, sizeof *published->rows);
    published->columns = arena_allocate(arena, columns->count, sizeof *published->columns);
    published->figures =
        arena_allocate(arena, rows->count * columns->count, sizeof *published->figures);
    for (size_t i = 0; i < columns->count; i++) {
        TRY(yaml_check_keys(columns->items[i], "a published column", keys, error));
        TRY(read_heading(arena, columns->items[i], &published->columns[i], error));
    }
    for (size_t i = 0; i < rows->count; i++) {
        TRY(read_row(&reader, node, i, published, error));
    }
    return GB_OK;
}

static gb_status read_table(const claim_reader *reader, const yaml_node *node, gb_error *error) {
    static const char *const keys[] = {"name",    "title",   "source",      "rows", "by",
                                       "columns", "not_run", FIGURE_FIELDS, NULL};

    published_table added = {0};
    const yaml_node *rows = NULL;
    TRY(yaml_check_keys(node, "published", keys, error));
    TRY(yaml_text(yaml_get(node, "name"), "name", &added.name, error));
    TRY(yaml_text(yaml_get(node, "title"), "title", &added.title, error));
    TRY(yaml_text(yaml_get(node, "source"), "source", &added.source, error));
    TRY(yaml_require(node, "rows", &rows, error));
    TRY(yaml_check_kind(rows, "rows", YAML_LIST, error));
    for (guint i = 0; added.name && i < reader->set->published->len; i++) {
        if (g_strcmp0(g_array_index(reader->set->published, published_table, i).name, added.name) ==
            0) {
            return fail_at(error, yaml_get(node, "name")->where,
                           "two published tables have the name '%s'", added.name);
        }
    }
    TRY(read_grid(reader, node, &added, error));
    g_array_append_val(reader->set->published, added);
    return GB_OK;
}

gb_status read_published(const claim_reader *reader, const yaml_node *node, gb_error *error) {
    for (size_t i = 0; i < yaml_count(node); i++) {
        TRY(read_table(reader, yaml_item(node, i), error));
    }
    return GB_OK;
}
