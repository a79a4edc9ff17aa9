#include "analysis/choice.h"

#include "analysis/families.h"
#include "analysis/grouping.h"
#include "base/errors.h"

#include <math.h>

/* The request's own conditions on the same key are for the queries that are reported. */
static gb_status summarise_training(const results *file, summary_request request, condition on,
                                    summary **result, gb_error *error) {
    const catalog *contents = results_catalog(file);
    group_key key;
    TRY(condition_check(contents, on, error));
    TRY(group_key_find(contents, on.key, &key, error));
    if (key.kind == KEY_ALGORITHM_SETTING) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--choose-on names queries, as in split=train, but %s is an option of the "
                       "algorithms",
                       key.name);
    }
    g_autoptr(GArray) where = g_array_new(false, false, sizeof(condition));
    g_array_append_val(where, on);
    for (size_t i = 0; i < request.where_count; i++) {
        group_key other;
        TRY(group_key_find(contents, request.where[i].key, &other, error));
        g_array_append_vals(where, &request.where[i], strcmp(other.name, key.name) != 0);
    }
    request.by = (const char *[]){"none", NULL};
    request.across = NULL;
    request.where = (condition *)(void *)where->data;
    request.where_count = where->len;
    return summary_compute(file, &request, result, error);
}

/* Figures that leave out hard queries flatter, so answering more comes first. */
static bool is_better(const summary_row *row, const summary_row *rival, int direction) {
    double value = row->measurements->estimate.value;
    double rivals = rival->measurements->estimate.value;
    if (row->unanswered != rival->unanswered) {
        return row->unanswered < rival->unanswered;
    }
    return direction * value > direction * rivals || (isnan(rivals) && !isnan(value));
}

static gb_status keep_best(const summary *training, const measure *deciding, GPtrArray *labels,
                           gb_error *error) {
    const catalog *contents = training->contents;
    const summary_row *end = training->rows + training->row_count;
    g_autofree bool *takes_part = g_new0(bool, contents->algorithms->len);
    for (const summary_row *row = training->rows; row < end; row++) {
        takes_part[row->algorithm] = true;
    }
    g_autoptr(GPtrArray) families = family_names(contents, takes_part, (family_rule){0});
    g_autoptr(GHashTable) best = g_hash_table_new(g_str_hash, g_str_equal);
    for (const summary_row *row = training->rows; row < end; row++) {
        const summary_row *rival = g_hash_table_lookup(best, families->pdata[row->algorithm]);
        if (!rival || is_better(row, rival, measure_direction(deciding))) {
            g_hash_table_insert(best, families->pdata[row->algorithm], (void *)row);
        }
    }
    for (const summary_row *row = training->rows; row < end; row++) {
        const char *family = families->pdata[row->algorithm];
        const summary_row *chosen = g_hash_table_lookup(best, family);
        if (chosen == row) {
            g_ptr_array_add(labels, (void *)catalog_algorithm(contents, row->algorithm)->label);
        } else if (isnan(chosen->measurements->estimate.value)) {
            return gb_fail(
                error, GB_BAD_INPUT,
                "--choose-on cannot choose a setting of %s: none has %s on those queries", family,
                deciding->metric->name);
        }
    }
    if (labels->len == training->row_count) {
        return gb_fail(error, GB_BAD_INPUT, "--choose-on has no choice: %s",
                       labels->len ? "no algorithm has an option that is swept"
                                   : "no query matches it");
    }
    return GB_OK;
}

/* Adds the queries that pass `where` to `seen`, if it `collects`. Counts them, and those in `seen`.
 */
static gb_status walk_queries(const results *file, summary_request scope, GHashTable *seen,
                              bool collects, size_t *all, size_t *known, gb_error *error) {
    g_autoptr(grouping) groups = NULL;
    TRY(grouping_create(results_catalog(file), &scope, &groups, error));
    g_autoptr(query_cursor) cursor = query_cursor_create(file);
    grouping_want(groups, cursor);
    *all = *known = 0;
    for (const query_record *query; (query = query_cursor_next(cursor));) {
        if (grouping_place(groups, query) >= 0) {
            void *identity = GSIZE_TO_POINTER(query_identity(results_catalog(file), query));
            *known += collects ? !g_hash_table_add(seen, identity)
                               : g_hash_table_contains(seen, identity);
            ++*all;
        }
    }

    return query_cursor_status(cursor, error);
}

/* A query that was chosen on is left out of the report under whatever name or tag it comes again.
 */
static gb_status leave_out_training(const results *file, const summary_request *request,
                                    condition on, setting_choice *choice, size_t *repeated,
                                    gb_error *error) {
    size_t count = 0;
    summary_request scope = {.baseline = request->baseline, .where = &on, .where_count = 1};
    TRY(walk_queries(file, scope, choice->queries, true, &count, repeated, error));
    on.excludes = !on.excludes;
    g_array_append_vals(choice->where, request->where, (guint)request->where_count);
    g_array_append_val(choice->where, on);
    scope.where = (condition *)(void *)choice->where->data;
    scope.where_count = choice->where->len;
    TRY(walk_queries(file, scope, choice->queries, false, &count, repeated, error));
    g_array_index(choice->where, condition, request->where_count).queries = choice->queries;
    if (count > 0 && *repeated == count) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--choose-on leaves nothing to report on: the other %zu queries are also "
                       "among those that it chose on; give the test problems other maps or queries",
                       count);
    }
    return GB_OK;
}

gb_status choose_settings(const results *file, const summary_request *request, condition on,
                          setting_choice *choice, gb_error *error) {
    *choice = (setting_choice){.labels = g_ptr_array_new(),
                               .queries = g_hash_table_new(NULL, NULL),
                               .where = g_array_new(false, false, sizeof(condition))};
    const measure *deciding = request->measures;
    g_autofree char *title = measure_title(deciding);
    title[0] = g_ascii_tolower(title[0]);
    if (measure_direction(deciding) == BETTER_NEITHER) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--choose-on goes by the first metric, and neither more nor less of '%s' is "
                       "better; put another first",
                       title);
    }
    g_autoptr(summary) training = NULL;
    TRY(summarise_training(file, *request, on, &training, error));
    g_assert(training);
    TRY(keep_best(training, deciding, choice->labels, error));
    g_ptr_array_add(choice->labels, NULL);
    size_t repeated = 0;
    TRY(leave_out_training(file, request, on, choice, &repeated, error));
    g_autofree char *also =
        g_strdup_printf(" So are %zu further queries that repeat them.", repeated);
    choice->explanation =
        g_strdup_printf("Each swept algorithm has the setting that was best in '%s' on the %zu "
                        "queries with %s%s=%s, which are left out here.%s",
                        title, training->rows->queries, on.key, on.excludes ? "!" : "", on.value,
                        repeated ? also : "");
    return GB_OK;
}

void setting_choice_clear(setting_choice *choice) {
    g_clear_pointer(&choice->labels, g_ptr_array_unref);
    g_clear_pointer(&choice->where, g_array_unref);
    g_clear_pointer(&choice->queries, g_hash_table_unref);
    g_clear_pointer(&choice->explanation, g_free);
}
