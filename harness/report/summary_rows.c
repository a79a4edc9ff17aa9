#include "report/summary_rows.h"

#include "analysis/sample.h"

void add_naming_columns(table *out, const summary *source) {
    for (size_t i = 0; i < source->key_count; i++) {
        g_autofree char *title = g_strdup(source->keys[i].name);
        title[0] = g_ascii_toupper(title[0]);
        table_add_column(
            out, (table_column){.key = source->keys[i].name, .title = title, .names_row = true});
    }
    table_add_column(out,
                     (table_column){.key = "algorithm", .title = "Algorithm", .names_row = true});
}

void add_naming_cells(table *out, const summary *source, const summary_row *row,
                      const summary_row *previous, table_format format) {
    bool incomplete = summary_row_is_incomplete(row);
    if (previous &&
        (previous->section != row->section ||
         (source->key_count == 0 && summary_row_is_incomplete(previous) != incomplete))) {
        table_add_section(out);
    }
    table_add_row(out);
    if (incomplete) {
        table_set_row_apart(out);
    }
    for (size_t i = 0; i < source->key_count; i++) {
        if (source->keys[i].kind == KEY_BUCKET && source->keys[i].bin_width == 0 &&
            row->keys[i][0]) {
            table_add_integer(out, g_ascii_strtoll(row->keys[i], NULL, 10));
        } else {
            table_add_text(out, row->keys[i]);
        }
    }
    table_add_printf(out, "%s%s", catalog_algorithm(source->contents, row->algorithm)->label,
                     incomplete && format_is_for_people(format) ? " " INCOMPLETE_MARK : "");
}

table_column measure_column(const measure *shown, const char *key, const char *title) {
    int better = shown->metric->better * (shown->kind == MEASURE_SPEEDUP ? -1 : 1);
    table_column column = {.key = key, .title = title, .quantity = measure_quantity(shown)};
    /* Most rows tie on a share or an excess, and marking them all would say nothing. */
    if (better != 0 && column.quantity != QUANTITY_FRACTION) {
        column.best = better < 0 ? BEST_LOWEST : BEST_HIGHEST;
    }
    return column;
}

void add_measurement(table *out, const measure *shown, const measurement *measured) {
    if (shown->interval) {
        table_add_estimate(out, measured->estimate);
    } else {
        table_add_number(out, measured->estimate.value);
    }
}

static void note_unanswered(table *out, const char *label, const summary_row *total) {
    static const char *const causes[ANSWER_KIND_COUNT] = {[ANSWER_MISSING] = "not run",
                                                          [ANSWER_TIME_LIMIT] = "time limit",
                                                          [ANSWER_EXPANSION_LIMIT] =
                                                              "expansion limit",
                                                          [ANSWER_MEMORY_LIMIT] = "memory limit",
                                                          [ANSWER_CRASHED] = "crashed",
                                                          [ANSWER_WRONG] = "wrong answer"};
    g_autoptr(GString) list = g_string_new(NULL);
    size_t unexplained = total->unanswered;
    for (answer_kind kind = 0; kind < ANSWER_KIND_COUNT; kind++) {
        if (causes[kind] && total->answers[kind] > 0) {
            g_string_append_printf(list, ", %s: %zu", causes[kind], total->answers[kind]);
            unexplained -= total->answers[kind];
        }
    }
    if (unexplained > 0) {
        g_string_append_printf(list, ", no path where another found one: %zu", unexplained);
    }
    table_add_note(out,
                   INCOMPLETE_MARK " %s did not answer %zu of %zu queries (%s). Its figures leave "
                                   "them out.",
                   label, total->unanswered, total->queries, list->str + strlen(", "));
}

void add_coverage_notes(table *out, const summary *source, const GPtrArray *rows) {
    int32_t algorithm_count = (int32_t)source->contents->algorithms->len;
    summary_row *totals = g_new0(summary_row, algorithm_count);
    bool pools_variants = false;
    for (size_t i = 0; i < rows->len; i++) {
        const summary_row *row = rows->pdata[i];
        summary_row *total = &totals[row->algorithm];
        total->queries += row->queries;
        total->unanswered += row->unanswered;
        for (answer_kind kind = 0; kind < ANSWER_KIND_COUNT; kind++) {
            total->answers[kind] += row->answers[kind];
        }
        pools_variants |= row->variants > 1;
    }
    size_t without_path = 0;
    size_t blocked = 0;
    for (int32_t algorithm = 0; algorithm < algorithm_count; algorithm++) {
        const summary_row *total = &totals[algorithm];
        without_path =
            MAX(without_path, total->queries - total->unanswered - total->answers[ANSWER_SOLVED]);
        blocked = MAX(blocked, total->answers[ANSWER_BLOCKED_ENDPOINT]);
        if (summary_row_is_incomplete(total)) {
            note_unanswered(out, catalog_algorithm(source->contents, algorithm)->label, total);
        }
    }
    g_free(totals);
    if (without_path > 0) {
        table_add_note(out, "%zu %s no path, and %s left out.", without_path,
                       without_path == 1 ? "query has" : "queries have",
                       without_path == 1 ? "is" : "are");
    }
    if (blocked > 0) {
        table_add_note(
            out,
            "In %zu %s, the start or the goal is on an obstacle or within a robot's radius of one.",
            blocked, blocked == 1 ? "query" : "queries");
    }
    if (pools_variants) {
        table_add_note(out, "Rows pool several variants; group by variant to part them.");
    }
}
