#include "trial/anytime_rows.h"

#include "trial/answer.h"

#include <math.h>

static char *explain(int32_t solution, const walk *walked, double bound, const truth *settled) {
    g_autofree char *cause = referee_explain(walked, bound, settled);
    return g_strdup_printf("in solution %d, %s", solution, cause);
}

void anytime_add_details(const GArray *solutions, int64_t earlier_ns, row_batch *details) {
    for (guint i = 0; i < solutions->len; i++) {
        const timed_solution *each = &g_array_index(solutions, timed_solution, i);
        bool is_legal = walk_is_legal_path(&each->walked);
        solution_row row = {.solution = (int32_t)i,
                            .check = is_legal ? CHECK_UNCHECKED : CHECK_INVALID_PATH,
                            .cost = each->walked.cost,
                            .optimal_cost = NAN,
                            .bound = each->reported->bound,
                            .expanded = MAX(each->reported->expanded, -1),
                            .time_ns = earlier_ns + each->time_ns};
        row_batch_add(details, ROWS_SOLUTIONS, &row);
        if (!is_legal && details->rows[ROWS_FAILURES]->len == 0) {
            g_autofree char *reason =
                explain(row.solution, &each->walked, row.bound, &(truth){.optimum = NAN});
            details_add_reason(details, reason);
        }
    }
}

check anytime_judge(GArray *rows, guint first, const truth *settled, char **reason) {
    check finding = CHECK_OK;
    for (guint i = first; i < rows->len; i++) {
        solution_row *row = &g_array_index(rows, solution_row, i);
        walk walked = walk_without_path(GB_SOLVED);
        walked.cost = row->cost;
        row->optimal_cost = isfinite(settled->optimum) ? settled->optimum : NAN;
        if (row->check == CHECK_UNCHECKED) {
            row->check = referee_check(&walked, row->bound, settled);
        }
        if (finding == CHECK_OK && row->check == CHECK_BOUND_EXCEEDED) {
            *reason = explain(row->solution, &walked, row->bound, settled);
        }
        finding = finding == CHECK_OK ? (check)row->check : finding;
    }
    return finding;
}
