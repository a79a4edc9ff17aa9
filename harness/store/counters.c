#include "store/counters.h"

#include "store/metrics.h"

#include <string.h>

static const char *const fold_names[] = {[GB_FOLD_SUM] = "sum", [GB_FOLD_MAX] = "max"};
static const char *const better_names[] = {[GB_LOWER_IS_BETTER] = "lower",
                                           [GB_HIGHER_IS_BETTER] = "higher",
                                           [GB_NEITHER_IS_BETTER] = "neither"};

bool counter_name_is_taken(const char *name) {
    static const char *const words[] = {"variant",    "map",        "family",  "queries", "solved",
                                        "longer",     "unanswered", "maps",    "race",    "speedup",
                                        "algorithms", "payoff",     "average", NULL};
    static const char *const endings[] = {"_ratio", "_speedup", "_saving", "_wins", "_losses"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (g_str_has_suffix(name, endings[i])) {
            return true;
        }
    }
    const metric_info *metric = NULL;
    return g_strv_contains(words, name) || stored_column_find(&row_tables[ROWS_RUNS], name) ||
           metric_find(NULL, name, &metric, NULL) == GB_OK;
}

/* "los_checks" is "Los checks", and "table_bytes" is "Table", since its figures carry the unit. */
static void describe(catalog *contents, metric_info *metric) {
    g_autofree char *title = g_strdelimit(g_strdup(metric->name), "_", ' ');
    bool is_time = g_str_has_suffix(metric->name, "_ns");
    if (is_time || g_str_has_suffix(metric->name, "_bytes")) {
        metric->quantity = is_time ? QUANTITY_TIME : QUANTITY_BYTES;
        *strrchr(title, ' ') = '\0';
    }
    title[0] = g_ascii_toupper(title[0]);
    metric->title = catalog_keep(contents, title[0] ? title : metric->name);
    metric->varies = is_time;
}

stored_column counter_column_at(size_t place, gb_fold fold) {
    return (stored_column){.type = STORED_INTEGER,
                           .offset = offsetof(run_row, declared) + place * sizeof(int64_t),
                           .size = sizeof(int64_t),
                           .fold = fold == GB_FOLD_MAX ? FOLD_MAX : FOLD_SUM};
}

static void add_column(catalog *contents, const counter_entry *entry) {
    gb_fold fold = g_str_equal(entry->fold, fold_names[GB_FOLD_MAX]) ? GB_FOLD_MAX : GB_FOLD_SUM;
    stored_column column = counter_column_at(contents->counter_columns->len, fold);
    column.name = entry->name;
    column.metric =
        (metric_info){METRIC(RUNS, entry->name, NULL, NUMBER, NEITHER), .is_declared = true};
    if (g_str_equal(entry->better, better_names[GB_LOWER_IS_BETTER])) {
        column.metric.better = BETTER_LOWER;
    } else if (g_str_equal(entry->better, better_names[GB_HIGHER_IS_BETTER])) {
        column.metric.better = BETTER_HIGHER;
    }
    describe(contents, &column.metric);
    g_ptr_array_add(contents->counter_columns, g_memdup2(&column, sizeof column));
}

void catalog_add_counter(catalog *contents, const gb_counter *counter) {
    counter_entry entry = {.name = catalog_keep(contents, counter->name),
                           .summary = catalog_keep(contents, counter->summary),
                           .fold = fold_names[counter->fold],
                           .better = better_names[counter->better]};
    g_array_append_val(contents->counters, entry);
    add_column(contents, &entry);
}

bool catalog_restore_counters(catalog *contents) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < contents->counters->len; i++) {
        const counter_entry *entry = &g_array_index(contents->counters, counter_entry, i);
        if (i == MOST_COUNTERS || !g_regex_match_simple("\\A[a-z0-9_]+\\z", entry->name, 0, 0) ||
            !g_hash_table_add(names, (void *)entry->name)) {
            return false;
        }
        add_column(contents, entry);
    }
    return true;
}

GArray *catalog_columns(const catalog *contents, row_kind kind) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(stored_column));
    g_array_append_vals(columns, row_tables[kind].columns, row_tables[kind].column_count);
    for (size_t i = 0; kind == ROWS_RUNS && i < contents->counters->len; i++) {
        g_array_append_vals(columns, counter_column(contents, i), 1);
    }
    return columns;
}
