/* The page's tables. It gets them rendered, so that no figure is worked out or rounded twice. */
#include "view/content.h"

#include "report/solve_command.h"
#include "report/table_cells.h"
#include "store/privacy.h"

enum { MOST_FINDINGS = 50, MOST_LIMITS = 10 };

/* The keys and the plain values are for sorting and linking. */
static json_t *describe_table(const table *shown, const char *part) {
    g_autoptr(GString) html = g_string_new(NULL);
    table_render(shown, TABLE_HTML, html);
    json_t *columns = json_array();
    for (size_t i = 0; i < shown->columns->len; i++) {
        const table_column *column = table_column_at(shown, i);
        json_t *values = json_array();
        for (size_t row = 0; row < shown->rows->len; row++) {
            const table_cell *cell = table_cell_at(shown, row, i);
            json_array_append_new(values, cell->kind == CELL_EMPTY ? json_null()
                                          : cell->kind == CELL_TEXT
                                              ? text_json(cell->text)
                                              : number_json(cell->number.value));
        }
        g_autofree char *key = table_key(column, "");
        json_array_append_new(columns, json_pack("{so sb so}", "key", text_json(key), "namesRow",
                                                 column->names_row, "values", values));
    }
    return json_pack("{ss so so}", "part", part, "html", text_json(html->str), "columns", columns);
}

void content_summary(const summary_tables *tables, const summary_options *options, packet *out) {
    json_t *list = json_array();
    for (summary_part part = 0; part < PART_COUNT; part++) {
        for (guint i = 0; i < tables->parts[part]->len; i++) {
            json_array_append_new(
                list, describe_table(tables->parts[part]->pdata[i], summary_part_names[part]));
        }
    }
    json_t *verdicts = json_object();
    for (size_t i = 0; i < CLAIM_OUTCOME_COUNT; i++) {
        json_object_set_new(verdicts, claim_outcome_names[i],
                            json_integer((json_int_t)tables->verdicts[i]));
    }
    packet_set(out, "tables", list);
    packet_set(out, "verdicts", verdicts);
    packet_set(out, "baseline", text_json(options->baseline));
    json_t *labels = options->algorithms ? json_array() : json_null();
    for (const char *const *label = options->algorithms; label && *label; label++) {
        json_array_append_new(labels, text_json(*label));
    }
    packet_set(out, "algorithms", labels);
}

typedef struct failure_list {
    table *shown;
    json_t *places; /* of each row: its problem, query and algorithm */
    size_t count, most;
    row_key last;
} failure_list;

static failure_list failure_list_create(const char *title, size_t most) {
    table *shown = table_create(title);
    table_add_column(shown, (table_column){.key = "algorithm", .title = "Algorithm"});
    table_add_column(shown, (table_column){.key = "Outcome"});
    table_add_column(shown, (table_column){.key = "To repeat it", .code = true});
    return (failure_list){shown, json_array(), .most = most, .last = {.problem = -1}};
}

/* Rows are asked about in their order. The first releases stored reasons with their paths. */
static char *outcome_text(const results *file, row_cursor *reasons, const run_row *row) {
    const failure_row *failure = row_cursor_find(reasons, &row->key, 4);
    if (!failure) {
        return g_strdup(outcome_name(row));
    }
    g_autofree char *text = g_strdup_printf("%s: %.*s", outcome_name(row),
                                            (int)sizeof failure->reason, failure->reason);
    return private_text(results_catalog(file), text);
}

static void add_failure(const results *file, failure_list *list, row_cursor *reasons,
                        const run_row *row) {
    row_key key = row->key;
    key.repetition = 0;
    bool is_repetition = row_key_compare(&key, &list->last) == 0;
    list->last = key;
    if (is_repetition || list->count++ >= list->most) {
        return;
    }
    const problem_entry *entry = catalog_problem(results_catalog(file), key.problem);
    solve_reference reference = {
        .file = results_path(results_part_with(file, key.problem, key.algorithm)),
        .problem = entry->name,
        .variant = entry->variant,
        .query = key.query,
        .label = catalog_algorithm(results_catalog(file), key.algorithm)->label};
    g_autofree char *command = solve_command(&reference);
    g_autofree char *outcome = outcome_text(file, reasons, row);
    table_add_row(list->shown);
    table_add_text(list->shown, reference.label);
    table_add_text(list->shown, outcome);
    table_add_text(list->shown, command);
    json_array_append_new(list->places, json_pack("[iii]", key.problem, key.query, key.algorithm));
}

static json_t *finish_list(failure_list *list, const char *part) {
    if (list->count > list->most) {
        table_add_note(list->shown, "The first %zu of %zu. 'gridbench export' gives every row.",
                       list->most, list->count);
    }
    json_t *described = describe_table(list->shown, part);
    json_object_set_new(described, "places", list->places);
    json_object_set_new(described, "count", json_integer((json_int_t)list->count));
    table_destroy(list->shown);
    return described;
}

gb_status content_failures(const results *file, packet *out, gb_error *error) {
    g_autoptr(row_cursor) runs = results_rows(file, ROWS_RUNS);
    g_autoptr(row_cursor) failures = results_rows(file, ROWS_FAILURES);
    failure_list findings = failure_list_create("Crashes and wrong answers", MOST_FINDINGS);
    failure_list limits = failure_list_create("Queries that met a limit", MOST_LIMITS);
    for (const run_row *row; (row = row_cursor_next(runs));) {
        if (run_row_is_finding(row)) {
            add_failure(file, &findings, failures, row);
        } else if (row->status >= GB_TIME_LIMIT) {
            add_failure(file, &limits, failures, row);
        }
    }
    packet_set(
        out, "tables",
        json_pack("[oo]", finish_list(&findings, "failures"), finish_list(&limits, "limits")));
    TRY(row_cursor_status(runs, error));
    return row_cursor_status(failures, error);
}
