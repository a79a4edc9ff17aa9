#include "analysis/worst.h"

#include "analysis/grouping.h"
#include "base/errors.h"

#include <math.h>

static double badness(const worst_query *each, int better) {
    if (isnan(each->own)) {
        return INFINITY;
    }
    if (better == BETTER_NEITHER) {
        return each->own - each->baseline;
    }
    double ratio = better == BETTER_LOWER ? each->own / each->baseline : each->baseline / each->own;
    return isnan(ratio) ? 1 : fmin(ratio, DBL_MAX);
}

/* By algorithm, and then the worst first. Among equal ratios the greater difference is worse. */
static int compare_queries(const void *first, const void *second) {
    const worst_query *a = first;
    const worst_query *b = second;
    double lead = a->badness - b->badness;
    lead = lead == 0 ? fabs(a->own - a->baseline) - fabs(b->own - b->baseline) : lead;
    return a->algorithm != b->algorithm ? a->algorithm - b->algorithm : (lead < 0) - (lead > 0);
}

static void keep_worst(GArray *found, size_t count) {
    g_array_sort(found, compare_queries);
    worst_query *all = (worst_query *)(void *)found->data;
    guint kept = 0;
    for (guint i = 0; i < found->len; i++) {
        if (kept < count || all[kept - count].algorithm != all[i].algorithm) {
            all[kept++] = all[i];
        }
    }
    g_array_set_size(found, kept);
}

gb_status worst_queries(const results *file, const summary_request *request, size_t count,
                        GArray *found, gb_error *error) {
    const catalog *contents = results_catalog(file);
    const metric_info *metric = request->measures->metric;
    int32_t baseline = -1;
    TRY(request->baseline ? algorithm_find(contents, request->baseline, &baseline, error) : GB_OK);
    if (metric->source == ROWS_PREPARATIONS || metric_is_of_map_means(metric) ||
        request->measures->per) {
        return gb_fail(error, GB_BAD_INPUT,
                       "--worst needs one metric of single queries as the first of --columns, such "
                       "as expanded or cost");
    }
    g_autoptr(grouping) groups = NULL;
    TRY(grouping_create(contents, request, &groups, error));
    g_autoptr(query_cursor) cursor = query_cursor_create(file);
    grouping_want(groups, cursor);
    size_t slot = query_cursor_want(cursor, metric, baseline);
    for (const query_record *query; (query = query_cursor_next(cursor));) {
        double other = baseline < 0 ? 1 : query->answers[baseline].values[slot];
        bool counts = !isnan(other) && grouping_place(groups, query) >= 0;
        for (int32_t i = 0; counts && i < (int32_t)contents->algorithms->len; i++) {
            const query_answer *answer = &query->answers[i];
            worst_query added = {query->problem,       query->index, i, answer->kind,
                                 answer->values[slot], other,        0};
            added.badness = badness(&added, metric->better);
            if (i != baseline && (!isnan(added.own) || answer->kind > ANSWER_SOLVED) &&
                grouping_takes_algorithm(groups, i)) {
                g_array_append_val(found, added);
            }
        }
        if (found->len > 8 * count * contents->algorithms->len) {
            keep_worst(found, count);
        }
    }
    keep_worst(found, count);
    return query_cursor_status(cursor, error);
}
