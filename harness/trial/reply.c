/* What the trial service has found, as rows. */
#include "trial/service.h"

#include "process/instructions.h"

preparation_row report_preparation_row(const service_report *report, int64_t goal_ns) {
    const preparation *figures = &report->figures;
    preparation_row row = *(const preparation_row *)row_blank(ROWS_PREPARATIONS);
    if (figures->prepare_ns >= 0) {
        row.depends_on_earlier = report->depends_on_earlier;
    }
    if (figures->prepare_ns >= 0 && !report->time_is_unknown) {
        row.prepare_ns = figures->prepare_ns + goal_ns;
        row.goal_prepare_ns = goal_ns;
        row.prepare_disturbed = instructions_counted() ? -1 : report->preparation_disturbed;
        row.prepare_cpu_ns = figures->cpu_ns;
    }
    row.prepare_bytes = figures->prepare_bytes;
    row.allocated_bytes = figures->allocated_bytes;
    row.bound = report->bound;
    row.process_bytes = report->process_bytes;
    row.heuristic_bytes = figures->heuristic_bytes;
    row.prepare_threads = figures->threads;
    row.cache_load_ns = figures->cache_load_ns;
    return row;
}

void service_reply_clear(service_reply *self) {
    g_clear_pointer(&self->rows, row_batch_destroy);
    recording_clear(&self->shown);
}

const run_row *reply_row(const service_reply *self) {
    return &g_array_index(self->rows->rows[ROWS_RUNS], run_row, 0);
}

const char *reply_reason(const service_reply *self) {
    const GArray *failures = self->rows->rows[ROWS_FAILURES];
    return failures->len > 0 ? g_array_index(failures, failure_row, 0).reason : NULL;
}
