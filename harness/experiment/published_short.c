/* The short form of a published table, whose rows are like {algorithm: astar, expanded: 2890}. */
#include "experiment/published_reader.h"

#include <math.h>

typedef struct short_table {
    const claim_reader *reader;
    memory_arena *arena;
    const yaml_node *node, *rows;
    const yaml_node *baseline; /* its row */
    GPtrArray *columns;
    GPtrArray *figures; /* for each row, an array of its figures */
} short_table;

static gb_status fail_needs_columns(const yaml_node *node, const char *what, gb_error *error) {
    return fail_at(error, node->where,
                   "'%s' needs a published table with 'columns'; without them, a row has only an "
                   "algorithm and metrics, and speed-ups follow from its times",
                   what);
}

static const yaml_node *with_text(const short_table *self, const yaml_node *mapping,
                                  const char *key, const char *text) {
    return yaml_with(self->arena, mapping, key,
                     yaml_new_scalar(self->arena, text, self->node->where));
}

static const yaml_node *list_of(const short_table *self, const GPtrArray *items) {
    return yaml_new_list(self->arena, (const yaml_node *const *)items->pdata, items->len,
                         self->node->where);
}

/* Adds the row's metrics that are new. */
static gb_status read_row(const short_table *self, const yaml_node *row, GPtrArray *metrics,
                          gb_error *error) {
    static const char *const of_grids[] = {"figures", "where", "title", "group", "metric", NULL};
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < row->count; i++) {
        const yaml_node *key = row->keys[i];
        measure named = {0};
        if (g_str_equal(key->text, "algorithm")) {
            continue;
        }
        if (!g_strv_contains(of_grids, key->text) &&
            measure_parse(self->reader->contents, key->text, (statistic){0}, &named, error) !=
                GB_OK) {
            return locate(error, key->where);
        }
        if (!named.metric || named.kind != MEASURE_VALUE || named.per || strchr(key->text, ':')) {
            return fail_needs_columns(key, key->text, error);
        }
        if (!g_hash_table_add(given, (void *)named.metric)) {
            return fail_at(error, key->where, "this row already gives %s", named.metric->name);
        }
        if (!g_ptr_array_find(metrics, named.metric, NULL)) {
            g_ptr_array_add(metrics, (void *)named.metric);
        }
    }
    return GB_OK;
}

static gb_status read_rows(short_table *self, GPtrArray *metrics, gb_error *error) {
    const char *baseline = NULL;
    TRY(read_label(self->reader, yaml_get(self->node, "baseline"), &baseline, error));
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t r = 0; r < self->rows->count; r++) {
        const yaml_node *row = self->rows->items[r];
        const yaml_node *label_node = NULL;
        const char *label = NULL;
        TRY(yaml_check_kind(row, "a published row", YAML_MAPPING, error));
        TRY(yaml_require(row, "algorithm", &label_node, error));
        TRY(read_label(self->reader, label_node, &label, error));
        if (!g_hash_table_add(labels, (void *)label)) {
            return fail_at(error, row->where, "'%s' already has a published row", label);
        }
        self->baseline = (baseline ? g_str_equal(baseline, label) : r == 0) ? row : self->baseline;
        TRY(read_row(self, row, metrics, error));
        g_ptr_array_add(self->figures, g_ptr_array_new());
    }
    if (metrics->len == 0) {
        return fail_at(error, self->rows->where,
                       "no figure is given; a row looks like {algorithm: astar, expanded: 2890}");
    }
    return self->baseline ? GB_OK
                          : fail_at(error, yaml_get(self->node, "baseline")->where,
                                    "the baseline '%s' has no published row", baseline);
}

/* NULL if the row has none. */
static const yaml_node *figure_in(const short_table *self, const yaml_node *row,
                                  const metric_info *metric) {
    for (size_t i = 0; i < row->count; i++) {
        const metric_info *named = NULL;
        if (metric_find(self->reader->contents, row->keys[i]->text, &named, NULL) == GB_OK &&
            named == metric) {
            return row->items[i];
        }
    }
    return NULL;
}

/* `figures` are by row, and NULL for an empty cell. */
static void add_column(const short_table *self, measure meant, bool is_judged,
                       const yaml_node **figures) {
    g_autofree char *title = measure_title(&meant);
    g_autofree char *name = measure_key(&meant);
    const yaml_node *column =
        with_text(self, with_text(self, NULL, "title", title), "metric", name);
    g_ptr_array_add(self->columns,
                    (void *)(is_judged ? column : with_text(self, column, "tolerance", "none")));
    for (size_t r = 0; r < self->rows->count; r++) {
        const yaml_node *figure =
            figures[r] ? figures[r] : yaml_new_scalar(self->arena, "~", self->node->where);
        g_ptr_array_add(self->figures->pdata[r], (void *)figure);
    }
}

/* Times are from another machine, so they are judged by their speed-ups, where there are any. */
static gb_status add_metric(const short_table *self, const metric_info *metric, gb_error *error) {
    const yaml_node **figures = arena_allocate(self->arena, self->rows->count, sizeof(void *));
    const yaml_node **speedups = arena_allocate(self->arena, self->rows->count, sizeof(void *));
    bool has_speedups = false;
    for (size_t r = 0; r < self->rows->count; r++) {
        figures[r] = figure_in(self, self->rows->items[r], metric);
        double own = NAN;
        double other = NAN;
        if (metric->quantity == QUANTITY_TIME && self->rows->items[r] != self->baseline) {
            TRY(read_amount(figures[r], metric->name, QUANTITY_TIME, &own, error));
            TRY(read_amount(figure_in(self, self->baseline, metric), metric->name, QUANTITY_TIME,
                            &other, error));
        }
        if (isfinite(other / own)) {
            const char *text =
                arena_format(self->arena, other < own ? "%.3gx" : "%.2fx", other / own);
            speedups[r] = yaml_new_scalar(self->arena, text, figures[r]->where);
            has_speedups = true;
        }
    }
    add_column(self, (measure){.metric = metric}, !has_speedups, figures);
    if (has_speedups) {
        add_column(self, (measure){.metric = metric, .kind = MEASURE_SPEEDUP}, true, speedups);
    }
    return GB_OK;
}

/* The start of a row for one problem: its `group` and `where` under the keys of `by`. */
static gb_status group_fields(const short_table *self, const char *const *by, int32_t place,
                              const yaml_node **fields, gb_error *error) {
    const yaml_node *where = NULL;
    g_autoptr(GString) group = g_string_new(NULL);
    for (; by && *by; by++) {
        group_key key = {.kind = KEY_ALGORITHM_SETTING};
        if (!group_key_is_none(*by)) {
            TRY(group_key_find_binned(self->reader->contents, *by, &key, error));
        }
        if (key.kind == KEY_BUCKET || key.kind == KEY_METRIC) {
            return fail_needs_columns(yaml_get(self->node, "by"), *by, error);
        }
        const char *value = key.kind == KEY_ALGORITHM_SETTING
                                ? ""
                                : group_key_value(self->reader->contents, key, place, 0);
        if (value[0]) {
            const char *bin = arena_keep(self->arena, group_key_bin(key, value));
            where = with_text(self, where, key.name, bin);
            g_string_append_printf(group, "%s%s", group->len > 0 ? ", " : "", bin);
        }
    }
    *fields =
        where ? with_text(self, yaml_with(self->arena, NULL, "where", where), "group", group->str)
              : NULL;
    return GB_OK;
}

/* With `by`, the rows are repeated for each group of the problems that `where` keeps. */
static gb_status list_rows(const short_table *self, GPtrArray *rows, gb_error *error) {
    const catalog *contents = self->reader->contents;
    claim_scope scope = {0};
    TRY(read_scope(self->reader, self->node, &scope, error));
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t place = 0; place < (scope.by ? (int32_t)contents->problems->len : 1); place++) {
        const yaml_node *fields = NULL;
        TRY(group_fields(self, scope.by, place, &fields, error));
        if ((scope.by && !problem_passes(contents, scope.where, scope.where_count, place)) ||
            !g_hash_table_add(groups, (void *)(fields ? yaml_get(fields, "group")->text : ""))) {
            continue;
        }
        for (size_t r = 0; r < self->rows->count; r++) {
            const yaml_node *label = yaml_get(self->rows->items[r], "algorithm");
            const yaml_node *row = yaml_with(self->arena, fields, "algorithm", label);
            row = yaml_with(self->arena, row, "title", label);
            g_ptr_array_add(rows, (void *)yaml_with(self->arena, row, "figures",
                                                    list_of(self, self->figures->pdata[r])));
        }
    }
    return GB_OK;
}

gb_status expand_short_table(const claim_reader *reader, const yaml_node **table, gb_error *error) {
    static const char *const of_grids[] = {"algorithm", "metric", "not_run", NULL};
    for (const char *const *key = of_grids; *key; key++) {
        if (yaml_get(*table, *key)) {
            return fail_needs_columns(yaml_get(*table, *key), *key, error);
        }
    }
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GPtrArray) figures =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    short_table self = {reader, reader->set->arena, *table, yaml_get(*table, "rows"), NULL, columns,
                        figures};
    TRY(read_rows(&self, metrics, error));
    g_assert(self.baseline);
    for (guint i = 0; i < metrics->len; i++) {
        TRY(add_metric(&self, metrics->pdata[i], error));
    }
    TRY(list_rows(&self, rows, error));
    *table = yaml_with(self.arena, *table, "baseline", yaml_get(self.baseline, "algorithm"));
    *table = yaml_with(self.arena, *table, "columns", list_of(&self, columns));
    *table = yaml_with(self.arena, *table, "rows", list_of(&self, rows));
    return GB_OK;
}
