#include "analysis/query_cost.h"

bool has_goal_work(const results *file) {
    g_autoptr(row_cursor) cursor = results_rows(file, ROWS_PREPARATIONS);
    for (const preparation_row *row; (row = row_cursor_next(cursor));) {
        if (row->goal_prepare_ns > 0) {
            return true;
        }
    }
    return false;
}

const metric_info *query_cost_metric(const results *file) {
    bool has_totals = has_goal_work(file);
    for (size_t part = 0; results_part(file, part); part++) {
        g_autoptr(row_cursor) cursor = results_rows(results_part(file, part), ROWS_RUNS);
        const run_row *row = row_cursor_next(cursor);
        while (row && row->status != GB_SOLVED) {
            row = row_cursor_next(cursor);
        }
        if (row && row->instructions >= 0) {
            return metric_named("instructions");
        }
        has_totals &= !row || row->total_time_ns >= 0;
    }
    return metric_named(has_totals ? "total_time_ns" : "time_ns");
}
