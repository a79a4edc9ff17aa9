#include "analysis/reproduction.h"

static void clear_fit(void *cleared) {
    g_free(((setting_fit *)cleared)->setting);
}

void reproduction_destroy(reproduction *self) {
    if (self) {
        g_ptr_array_unref(self->summaries);
        g_array_unref(self->figure_of);
        g_array_unref(self->fits);
        g_free(self->outcomes);
        g_free(self);
    }
}

/* A condition on an option leaves alone what lacks that option, so that it can pick an algorithm's
 * setting and keep its baseline. */
static bool meets_options(const catalog *contents, filter *filters, size_t count,
                          const char *label) {
    int32_t index = catalog_find_algorithm(contents, label);
    for (size_t i = 0; i < count; i++) {
        filters[i].value =
            filters[i].key.kind == KEY_ALGORITHM_SETTING
                ? catalog_setting(contents->algorithm_settings, index, filters[i].key.name)
                : NULL;
    }
    return filters_pass(filters, count);
}

/* A summary for each baseline, with a row for each variant and algorithm. */
static gb_status add_summaries(reproduction *self, const catalog *contents, size_t place,
                               gb_error *error) {
    const published_figure *figure = &self->published->figures[place];
    const claim_scope *scope = &figure->scope;
    g_autofree filter *filters = g_new(filter, scope->where_count + 1);
    g_autoptr(GArray) where = g_array_new(false, false, sizeof(condition));
    for (size_t i = 0; i < scope->where_count; i++) {
        filters[i].wanted = scope->where[i];
        TRY(group_key_find(contents, scope->where[i].key, &filters[i].key, error));
        g_array_append_vals(where, &scope->where[i], filters[i].key.kind != KEY_ALGORITHM_SETTING);
    }
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (const char *const *label = figure->algorithms; *label; label++) {
        if (meets_options(contents, filters, scope->where_count, *label)) {
            g_ptr_array_add(labels, (void *)*label);
        }
    }
    g_ptr_array_add(labels, NULL);
    g_autoptr(GPtrArray) by = swept_problem_settings(contents);
    g_ptr_array_add(by, NULL);
    measure wanted = figure->measure;
    wanted.interval = measure_has_interval(&wanted) || statistic_is_extreme(wanted.statistic);
    summary_request request = {.measures = &wanted,
                               .measure_count = 1,
                               .algorithms = (const char *const *)labels->pdata,
                               .by = (const char *const *)by->pdata,
                               .average = figure->average,
                               .where = (condition *)(void *)where->data,
                               .where_count = where->len,
                               .with_bounds = figure->tolerance != NULL};
    for (size_t i = 0; figure->baselines ? figure->baselines[i] != NULL : i == 0; i++) {
        request.baseline = figure->baselines ? figure->baselines[i] : NULL;
        if (!request.baseline ||
            meets_options(contents, filters, scope->where_count, request.baseline)) {
            summary *added = NULL;
            TRY(summary_create(contents, &request, &added, error));
            g_ptr_array_add(self->summaries, added);
            g_array_append_val(self->figure_of, place);
        }
    }
    return GB_OK;
}

gb_status reproduction_create(const catalog *contents, const published_table *published,
                              reproduction **result, gb_error *error) {
    size_t count = published->row_count * published->column_count;
    g_autoptr(reproduction) self = g_new(reproduction, 1);
    *self =
        (reproduction){.published = published,
                       .summaries = g_ptr_array_new_with_free_func((GDestroyNotify)summary_destroy),
                       .figure_of = g_array_new(false, false, sizeof(size_t)),
                       .outcomes = g_new0(figure_outcome, count),
                       .fits = g_array_new(false, false, sizeof(setting_fit))};
    g_array_set_clear_func(self->fits, clear_fit);
    for (size_t i = 0; i < count; i++) {
        if (published->figures[i].printed && !published->figures[i].is_not_run) {
            TRY(add_summaries(self, contents, i, error));
        }
    }
    *result = g_steal_pointer(&self);
    return GB_OK;
}

static claim_verdict judge(const published_figure *figure, const figure_outcome *outcome) {
    if (!outcome->row) {
        return (claim_verdict){CLAIM_UNDECIDED,
                               outcome->verdict.reason ? outcome->verdict.reason : "not run"};
    }
    if (figure->unjudged) {
        return (claim_verdict){CLAIM_UNDECIDED, figure->unjudged};
    }
    const measure *meant = &figure->measure;
    measurement measured = *outcome->row->measurements;
    if (outcome->is_exact) {
        measured.possible.low = measured.possible.high = measured.possible.value;
    } else if (!measure_has_interval(meant) && !statistic_is_extreme(meant->statistic)) {
        return (claim_verdict){CLAIM_UNDECIDED, "it has no interval, and needs the same queries"};
    }
    summary_row row = *outcome->row;
    row.measurements = &measured;
    claim judged = {.measure = *meant, .average = figure->average, .range = figure->range};
    claim_verdict verdict = claim_judge(&judged, outcome->source->contents, &row);
    if (verdict.outcome == CLAIM_UNDECIDED && !verdict.reason) {
        verdict.reason = "the interval reaches beyond the tolerance";
    }
    return verdict;
}

gb_status reproduction_finish(reproduction *self, gb_error *error) {
    const published_table *published = self->published;
    TRY(reproduction_fit(self, error));
    for (size_t i = 0; i < published->row_count * published->column_count; i++) {
        const published_figure *figure = &published->figures[i];
        figure_outcome *outcome = &self->outcomes[i];
        const measure *meant = &figure->measure;
        outcome->is_exact =
            outcome->row && !meant->metric->varies && !measure_is_timed(meant) &&
            (meant->metric->of_map || (int64_t)outcome->row->queries == figure->same_queries);
        if (figure->tolerance) {
            outcome->verdict = judge(figure, outcome);
        }
    }
    return GB_OK;
}
