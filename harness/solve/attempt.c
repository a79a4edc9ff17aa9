#include "solve/attempt.h"

#include "journey/journey.h"
#include "process/deadline.h"
#include "process/process.h"
#include "report/trace.h"
#include "trial/smoothing.h"

#include <stdio.h>

/* What goes to the parent. The child ends right afterwards, and frees nothing. */
typedef struct parcel {
    const void *bytes;
    size_t size;
} parcel;

static gb_status walk_journey(attempt *self, gb_error *error) {
    const solve_request *request = self->request;
    g_autoptr(traveller) agent = NULL;
    TRY(traveller_create(request->source, request->task, self->config, &agent, error));
    problem_query query = request->query;
    query.index = MAX(query.index, 0);
    g_autoptr(row_batch) batch = row_batch_create();
    traveller_notes notes = {0};
    TRY(traveller_run(agent, &query, (row_key){.query = (int32_t)query.index}, batch, &notes,
                      error));
    solution_figures *figures = &self->figures;
    figures->row = g_array_index(batch->rows[ROWS_RUNS], run_row, 0);
    figures->prepare_ns = traveller_preparation(agent).prepare_ns + notes.goal_ns;
    figures->has_journey = batch->rows[ROWS_JOURNEYS]->len > 0;
    if (figures->has_journey) {
        figures->journey = g_array_index(batch->rows[ROWS_JOURNEYS], journey_row, 0);
    }
    if (batch->rows[ROWS_FAILURES]->len > 0) {
        g_strlcpy(figures->reason, g_array_index(batch->rows[ROWS_FAILURES], failure_row, 0).reason,
                  sizeof figures->reason);
    }
    self->measured = true;
    return GB_OK;
}

/* As in a run, the search is prepared on the map of a dynamic scenario's first query, and is told
 * of the later patches query by query. */
static gb_status prepare(attempt *self, subject **search, gb_error *error) {
    problem *task = self->request->task;
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(gb_cell));
    size_t applied = 0;
    for (size_t i = 0; i == 0 || applied < self->request->query.patches_before; i++) {
        g_array_set_size(changed, 0);
        for (; applied < task->queries[i].patches_before; applied++) {
            problem_patch_apply(&task->patches[applied], &task->terrain, changed);
        }
        const gb_cell *cells = (const gb_cell *)changed->data;
        if (changed->len > 0) {
            TRY(gb_grid_update(self->grid, cells, changed->len, error));
        }
        int64_t time_ns = 0;
        if (i == 0) {
            TRY(subject_create(self->request->source, task, self->config, self->grid, search,
                               error));
        } else if (changed->len > 0) {
            TRY(subject_update(*search, cells, changed->len, &time_ns, error));
        }
    }
    return GB_OK;
}

static parcel copy_of(const void *items, size_t count, size_t size) {
    return (parcel){g_memdup2(items, count * size), count * size};
}

static gb_status smooth(attempt *self, const gb_path *path, parcel *parts, gb_error *error) {
    const problem *task = self->request->task;
    gb_smoother *smoother = NULL;
    TRY(gb_smoother_create(task->smoothing, self->grid, NULL, &smoother, error));
    const gb_curve *curve =
        smoothing_measure(smoother, &task->terrain, path, &self->figures.smoothing);
    if (curve) {
        self->figures.has_curve = true;
        parts[PART_WAYPOINTS] = copy_of(curve->waypoints, curve->waypoint_count, sizeof(gb_point));
        parts[PART_CURVE] = copy_of(curve->points, curve->count, sizeof(gb_position));
    }
    gb_smoother_destroy(smoother);
    return curve ? GB_OK : gb_fail(error, GB_ENVIRONMENT, "out of memory while smoothing");
}

static gb_status watch(attempt *self, subject *search, gb_query query, parcel *order,
                       gb_error *error) {
    const char *file = self->watched.trace_file;
    g_autoptr(GString) events = file ? g_string_new(NULL) : NULL;
    size_t size = self->watched.order ? self->grid->cell_count * sizeof(uint32_t) : 0;
    trace steps = {.grid = self->grid, .order = g_malloc0(size), .events = events};
    query.trace = trace_record;
    query.trace_user = &steps;
    const gb_result *result = subject_find(search, query, NULL).result;
    if (result->outcome != self->figures.row.status) {
        warning("the search ended with %s while it was watched, so only a part is shown",
                status_names[result->outcome]);
    }
    if (steps.event_count == 0 && result->outcome == GB_SOLVED && result->path.count > 1) {
        warning("the search does not call query->trace, so only its path is shown");
    }
    *order = (parcel){steps.order, steps.event_count > 0 ? size : 0};
    return file ? trace_save(&steps, &query, &result->path, file, error) : GB_OK;
}

static gb_status find_path(attempt *self, parcel *parts, gb_error *error) {
    const solve_request *request = self->request;
    g_autoptr(subject) search = NULL;
    TRY(prepare(self, &search, error));
    gb_query query = gb_query_between(request->query.start, request->query.goal);
    measurement measured = subject_find(search, query, NULL);
    if (measured.result->outcome <= GB_BLOCKED_ENDPOINT) {
        /* That was the warm-up. */
        measured = subject_find(search, query, NULL);
    }
    const gb_result *result = measured.result;
    solution_figures *figures = &self->figures;
    figures->walked = measurement_walk(&measured, self->judge, query, self->grid->unit);
    figures->row.status = (uint8_t)figures->walked.outcome;
    figures->row.counters = result->counters;
    figures->row.time_ns = measured.time_ns;
    figures->prepare_ns = subject_preparation(search).prepare_ns + measured.goal_ns;
    if (figures->walked.outcome == GB_SOLVED) {
        parts[PART_PATH] = copy_of(result->path.points, result->path.count, sizeof(gb_point));
        if (request->task->smoothing && figures->walked.fault == PATH_SOUND) {
            TRY(smooth(self, &result->path, parts, error));
        }
    }
    self->measured = true;
    bool is_watched = self->watched.order || self->watched.trace_file;
    return is_watched ? watch(self, search, query, &parts[PART_ORDER], error) : GB_OK;
}

void attempt_run(void *user, int channel) {
    attempt *self = user;
    deadline_show(&self->kill_at);
    parcel parts[PART_COUNT] = {{0}};
    gb_error error = {0};
    gb_status status =
        self->request->task->journey ? walk_journey(self, &error) : find_path(self, parts, &error);
    if (status != GB_OK) {
        self->error = error;
        self->error.status = status;
    }
    fflush(stdout);
    for (size_t part = 0; part < PART_COUNT; part++) {
        message_send(channel, parts[part].bytes, parts[part].size);
    }
}
