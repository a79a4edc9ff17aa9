#include "solve/job.h"

#include "process/deadline.h"
#include "process/process.h"
#include "report/trace.h"
#include "trial/trial.h"

#include <stdio.h>

/* What goes to the parent. The child ends right afterwards, and frees nothing. */
typedef struct parcel {
    const void *bytes;
    size_t size;
} parcel;

static parcel copy_of(const void *items, size_t count, size_t size) {
    return (parcel){g_memdup2(items, count * size), count * size};
}

static gb_status watch(solve_job *self, trial *opened, gb_query query, parcel *order,
                       gb_error *error) {
    const char *file = self->watched.trace_file;
    g_autoptr(GString) events = file ? g_string_new(NULL) : NULL;
    size_t size = self->watched.order ? self->request->map->grid->cell_count * sizeof(uint32_t) : 0;
    trace steps = {.grid = self->request->map->grid,
                   .query = &query,
                   .order = g_malloc0(size),
                   .events = events};
    query.trace = trace_record;
    query.trace_user = &steps;
    const gb_result *result = trial_trace(opened, query);
    if (result->outcome != self->answer.walked.outcome) {
        warning("the search ended with %s while it was watched, so only a part is shown",
                status_names[result->outcome]);
    }
    if (steps.event_count == 0 && result->outcome == GB_SOLVED && self->answer.walked.steps > 0) {
        warning("the search does not call query->trace, so only its path is shown");
    }
    *order = (parcel){steps.order, steps.event_count > 0 ? size : 0};
    size_t count = 0;
    g_autofree gb_waypoint *path = trial_copy_path(opened, &count);
    return file ? trace_save(&steps, &query, (gb_waypoints){path, count}, file, error) : GB_OK;
}

static void copy_path(const trial *opened, parcel *parts) {
    size_t count = 0;
    const gb_waypoint *path = trial_copy_path(opened, &count);
    const gb_curve *curve = trial_last_curve(opened);
    parts[PART_PATH] = (parcel){path, count * sizeof *path};
    if (curve) {
        parts[PART_WAYPOINTS] = copy_of(curve->waypoints, curve->waypoint_count, sizeof(gb_point));
        parts[PART_CURVE] = copy_of(curve->points, curve->count, sizeof(gb_position));
    }
}

static gb_status ask(solve_job *self, parcel *parts, gb_error *error) {
    const instance *map = self->request->map;
    problem_query query = self->request->query;
    query.index = MAX(query.index, 0);
    g_autoptr(trial) opened = NULL;
    g_autoptr(row_batch) details = row_batch_create();
    self->bound = timed_search_bound(map, self->config);
    TRY(trial_open(map, self->config, &opened, error));
    TRY(trial_ask(opened, &query, &self->answer, details, error));
    if (!problem_changes(map->task) && self->answer.walked.outcome <= GB_BLOCKED_ENDPOINT) {
        row_batch_clear(details); /* that was the warm-up */
        TRY(trial_ask(opened, &query, &self->answer, details, error));
    }
    self->prepare_ns = trial_preparation(opened).prepare_ns + self->answer.goal_ns;
    self->measured = true;

    g_autoptr(GByteArray) packed = g_byte_array_new();
    row_batch_pack(details, packed);
    parts[PART_DETAILS] = copy_of(packed->data, packed->len, 1);
    if (self->answer.is_journey) {
        return GB_OK;
    }
    if (self->answer.walked.outcome == GB_SOLVED || self->answer.walked.steps >= 0) {
        copy_path(opened, parts);
    }
    bool is_watched = self->watched.order || self->watched.trace_file;
    return is_watched ? watch(self, opened, gb_query_between(query.start, query.goal),
                              &parts[PART_ORDER], error)
                      : GB_OK;
}

void solve_job_run(void *user, int channel) {
    solve_job *self = user;
    deadline_show(&self->kill_at);
    parcel parts[PART_COUNT] = {{0}};
    gb_error error = {0};
    gb_status status = ask(self, parts, &error);
    if (status != GB_OK) {
        self->error = error;
        self->error.status = status;
    }
    deadline_clear();
    fflush(stdout);
    for (size_t part = 0; part < PART_COUNT; part++) {
        message_send(channel, parts[part].bytes, parts[part].size);
    }
}
