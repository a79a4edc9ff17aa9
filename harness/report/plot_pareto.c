/* One metric against another, with a line through each sweep and a disc under what nothing beats.
 */
#include "analysis/families.h"
#include "report/plot_kinds.h"

#include <math.h>

typedef struct trade_off {
    const summary_row *row;
    double setting; /* the one number that is swept, or NaN */
} trade_off;

static double only_swept_number(const catalog *contents, int32_t algorithm) {
    double found = NAN;
    size_t count = 0;
    for (guint i = 0; i < contents->algorithm_settings->len; i++) {
        const setting_entry *entry = &g_array_index(contents->algorithm_settings, setting_entry, i);
        double number = 0;
        if (entry->owner == algorithm && entry->swept && text_is_number(entry->value, &number)) {
            found = number;
            count++;
        }
    }
    return count == 1 ? found : NAN;
}

static int compare_trade_offs(const void *first, const void *second) {
    const trade_off *a = first;
    const trade_off *b = second;
    if (isnan(a->setting) || isnan(b->setting) || a->setting == b->setting) {
        int unknown = (isnan(a->setting) != 0) - (isnan(b->setting) != 0);
        return unknown ? unknown : a->row->algorithm - b->row->algorithm;
    }
    return a->setting < b->setting ? -1 : 1;
}

/* By how much the row is worse. Lower is better, unless the metric says otherwise. */
static double lag(const summary_row *row, const summary_row *rival, const measure *measures,
                  size_t m) {
    const double rounding = 1e-12; /* equal costs that were summed in another order */
    double value = row->measurements[m].estimate.value;
    double more = value - rival->measurements[m].estimate.value;
    more = fabs(more) <= rounding * fabs(value) ? 0 : more;
    return measure_direction(&measures[m]) == BETTER_HIGHER ? -more : more;
}

/* Figures that leave out hard queries flatter, so they neither reach the front nor shape it. */
static bool is_on_front(const GArray *all, const summary_row *row, const measure *measures,
                        size_t y) {
    for (guint i = 0; i < all->len; i++) {
        const summary_row *rival = g_array_index(all, trade_off, i).row;
        double across = lag(row, rival, measures, 0);
        double up = lag(row, rival, measures, y);
        if (rival->section == row->section && !summary_row_is_incomplete(rival) && across >= 0 &&
            up >= 0 && across + up > 0) {
            return false;
        }
    }
    return !summary_row_is_incomplete(row);
}

static void add_points(const plot_job *job, const summary *figures, const measure *measures,
                       const GArray *all, const GPtrArray *names) {
    chart_axis x_axis = plot_axis(job, measures[0].metric, false);
    for (guint i = 0; i < all->len; i++) {
        trade_off each = g_array_index(all, trade_off, i);
        const summary_row *row = each.row;
        const char *title = plot_title(job, figures->keys, row->keys, figures->key_count);
        const char *name = chart_keep(job->chart, g_strdup(names->pdata[row->algorithm]));
        size_t series =
            chart_series(job->chart, name, catalog_algorithm(job->contents, row->algorithm)->label);
        if (summary_row_is_incomplete(row)) {
            chart_set_incomplete(job->chart, series);
        }
        for (size_t y = 1; y <= job->metric_count; y++) {
            size_t panel =
                chart_panel(job->chart, title, x_axis, plot_axis(job, measures[y].metric, false));
            chart_add(job->chart,
                      (chart_point){panel,
                                    series,
                                    {row->measurements[0].estimate.value,
                                     row->measurements[y].estimate.value,
                                     is_on_front(all, row, measures, y), each.setting}});
        }
    }
}

gb_status plot_pareto(plot_job *job, gb_error *error) {
    const plot_request *request = job->request;
    g_autofree measure *measures = g_new0(measure, job->metric_count + 1);
    TRY(metric_find(job->contents, request->x ? request->x : "prepare_bytes", &measures[0].metric,
                    error));
    for (size_t m = 0; m <= job->metric_count; m++) {
        measures[m].metric = m > 0 ? job->metrics[m - 1] : measures[0].metric;
        measures[m].statistic = statistic_for(measures[m].metric, request->scope.statistic);
    }
    g_autoptr(summary) figures = NULL;
    TRY(plot_compute(job, job->files[0], request->scope.by, measures, job->metric_count + 1,
                     &figures, error));
    g_autofree bool *takes_part = g_new0(bool, job->contents->algorithms->len);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(trade_off));
    g_autoptr(GString) lacking = g_string_new(NULL);
    for (const summary_row *row = figures->rows; row < figures->rows + figures->row_count; row++) {
        const char *label = catalog_algorithm(job->contents, row->algorithm)->label;
        if (!plot_shows(job, label)) {
            continue;
        }
        if (!takes_part[row->algorithm] && (isnan(row->measurements[0].estimate.value) ||
                                            isnan(row->measurements[1].estimate.value))) {
            g_string_append_printf(lacking, ", %s", label);
        }
        takes_part[row->algorithm] = true;
        trade_off added = {row, only_swept_number(job->contents, row->algorithm)};
        g_array_append_val(all, added);
    }
    g_autoptr(GPtrArray) names =
        family_names(job->contents, takes_part, (family_rule){.numbers_only = true});
    /* The legend keeps the experiment's order. */
    for (int32_t i = 0; i < (int32_t)names->len; i++) {
        if (takes_part[i]) {
            chart_series(job->chart, chart_keep(job->chart, g_strdup(names->pdata[i])),
                         catalog_algorithm(job->contents, i)->label);
        }
    }
    g_array_sort(all, compare_trade_offs);
    add_points(job, figures, measures, all, names);
    plot_explain_statistic(job);
    chart_note(job->chart,
               "Grey discs mark the front: no other point is as good on both axes and better "
               "on one. A line joins a sweep, and numbers are its settings.");
    if (lacking->len > 0) {
        chart_note(job->chart, "Not measured, and left out: %s.", lacking->str + strlen(", "));
    }
    return GB_OK;
}
