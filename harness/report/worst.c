#include "report/worst.h"

#include "analysis/grouping.h"
#include "analysis/worst.h"
#include "report/solve_command.h"
#include "report/summary_notes.h"
#include "report/summary_rows.h"

#include <math.h>

static void add_columns(table *out, const metric_info *metric, const char *baseline) {
    g_autofree char *key = g_strconcat("baseline_", metric->name, NULL);
    table_column value = {.key = metric->name,
                          .title = metric->title,
                          .quantity = metric->quantity,
                          .figures = true,
                          .peers = 1};
    table_add_column(out, (table_column){.key = "algorithm", .title = "Algorithm"});
    table_add_column(out, (table_column){.key = "problem", .title = "Problem"});
    table_add_column(out, (table_column){.key = "query", .title = "Query"});
    table_add_column(out, value);
    value.key = key;
    value.title = baseline;
    table_add_column(out, value);
    table_add_column(out,
                     (table_column){.key = "ratio", .title = "Ratio", .quantity = QUANTITY_RATIO});
    table_add_column(out, (table_column){.key = "command", .title = "To draw it", .code = true});
}

static bool is_marked(const worst_query *each) {
    return each->kind == ANSWER_WRONG && !isnan(each->own);
}

static void add_query(table *out, const results *file, const worst_query *each, int32_t baseline) {
    const catalog *contents = results_catalog(file);
    const problem_entry *entry = catalog_problem(contents, each->problem);
    const char *label = catalog_algorithm(contents, each->algorithm)->label;
    const results *part = results_part_with(file, each->problem, each->algorithm);
    bool has_baseline = part == results_part_with(file, each->problem, baseline);
    const char *beside = has_baseline ? catalog_algorithm(contents, baseline)->label : NULL;
    g_autofree char *command = solve_command(&(solve_reference){.file = results_path(part),
                                                                .problem = entry->name,
                                                                .variant = entry->variant,
                                                                .query = each->query,
                                                                .label = label,
                                                                .beside = beside});
    table_add_row(out);
    table_add_text(out, label);
    table_add_printf(out, "%s%s%s", entry->name, entry->variant[0] ? ", " : "", entry->variant);
    table_add_integer(out, each->query);
    if (isnan(each->own)) {
        table_add_text(out, answer_names[each->kind]);
    } else {
        table_add_number(out, each->own);
    }
    if (is_marked(each)) {
        table_mark_cell(out, INCOMPLETE_MARK);
    }
    table_add_number(out, each->baseline);
    table_add_number(out, each->baseline > 0 ? each->own / each->baseline : NAN);
    table_add_printf(out, "%s --draw worst-%zu.png", command, table_row_count(out));
}

gb_status worst_print(const results *file, const summary_options *options, const measure *deciding,
                      size_t count, gb_error *error) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(worst_query));
    TRY(options->baseline ? GB_OK : check_baseline("--worst", -1, error));
    summary_request request = summary_request_of(options, deciding, 1);
    TRY(worst_queries(file, &request, count, found, error));
    if (found->len == 0) {
        return gb_fail(error, GB_BAD_INPUT,
                       "no chosen query has %s for both %s and another algorithm",
                       deciding->metric->name, options->baseline);
    }
    bool has_direction = deciding->metric->better != BETTER_NEITHER;
    g_autofree char *title = g_strdup_printf(
        "The queries where %s is %s %s", deciding->metric->name,
        has_direction ? "worst against" : "furthest above that of", options->baseline);
    g_autoptr(table) out = table_create(title);
    add_columns(out, deciding->metric, options->baseline);
    int32_t baseline = -1;
    TRY(algorithm_find(results_catalog(file), options->baseline, &baseline, error));
    bool has_marks = false;
    for (guint i = 0; i < found->len; i++) {
        const worst_query *each = &g_array_index(found, worst_query, i);
        if (i > 0 && each->algorithm != each[-1].algorithm) {
            table_add_section(out);
        }
        add_query(out, file, each, baseline);
        has_marks |= is_marked(each);
    }
    if (has_marks) {
        table_add_caveat(out, INCOMPLETE_MARK, "The answer failed its check.");
    }
    table_print(out, options->format);
    return GB_OK;
}
