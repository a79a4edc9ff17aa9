#include "solve/solution.h"

#include "process/deadline.h"
#include "process/supervise.h"
#include "solve/job.h"
#include "trial/trial.h"

#include <math.h>

gb_waypoints solution_path(const solution *answer) {
    const GByteArray *path = answer->parts[PART_PATH];
    return (gb_waypoints){(const gb_waypoint *)path->data, path->len / sizeof(gb_waypoint)};
}

gb_curve solution_curve(const solution *answer) {
    const GByteArray *waypoints = answer->parts[PART_WAYPOINTS];
    const GByteArray *curve = answer->parts[PART_CURVE];
    return (gb_curve){(const gb_point *)waypoints->data, waypoints->len / sizeof(gb_point),
                      (const gb_position *)curve->data, curve->len / sizeof(gb_position)};
}

const solution_row *solution_anytime_rows(const solution *answer, size_t *count) {
    const GByteArray *rows = answer->parts[PART_ANYTIME];
    *count = rows->len / sizeof(solution_row);
    return (const solution_row *)rows->data;
}

static void solution_clear(void *item) {
    for (size_t part = 0; part < PART_COUNT; part++) {
        g_byte_array_unref(((solution *)item)->parts[part]);
    }
}

/* The trial's limit, and room for what watching it takes. */
static int64_t allowed_bytes(const solve_job *job) {
    const instance *map = job->request->map;
    int64_t trace_bytes = job->watched.trace_file ? 768 << 20 : 0;
    int64_t order_bytes = job->watched.order ? (int64_t)map->grid->cell_count * 4 : 0;
    return trial_allowed_bytes(map->task) + trace_bytes + order_bytes;
}

static void give_no_answer(solve_job *job, solution *found, gb_outcome outcome,
                           const char *reason) {
    job->answer = answer_missing(outcome);
    g_autoptr(row_batch) details = row_batch_create();
    details_add_reason(details, reason);
    row_batch_pack(details, g_byte_array_set_size(found->parts[PART_DETAILS], 0));
}

static gb_status run_apart(solve_job *job, solution *found, gb_error *error) {
    watchdog guard = {.kill_at = &job->kill_at, .allowed_bytes = allowed_bytes(job)};
    TRY(watchdog_start(&guard, solve_job_run, job, error));
    fault cause = {0};
    bool finished = true;
    for (size_t part = 0; part < PART_COUNT && finished; part++) {
        finished = watchdog_receive(&guard, found->parts[part], &cause);
    }
    process_stop(&guard.child);
    if (!finished) {
        g_autofree char *reason =
            g_strconcat("it ", cause.reason, job->measured ? " while it was watched" : "", NULL);
        give_no_answer(job, found, cause.outcome, reason);
    } else if (job->error.status == GB_NO_MEMORY) {
        give_no_answer(job, found, GB_MEMORY_LIMIT, "its preparation met the memory limit");
    } else if (job->error.status != GB_OK) {
        *error = job->error;
        return error->status;
    }
    return GB_OK;
}

/* Fills a job's outcome, and the parts of a solution. */
static gb_status run_job(solve_job *job, solution *found, gb_error *error) {
    solve_job *shared = shared_create(sizeof *shared);
    memcpy(shared, job, sizeof *job);
    gb_status status = run_apart(shared, found, error);
    memcpy(job, shared, sizeof *job);
    shared_destroy(shared, sizeof *shared);
    return status;
}

static void give_figures(solution *found, const solve_job *job, truth settled) {
    g_autoptr(row_batch) details = row_batch_create();
    g_autoptr(row_batch) rows = row_batch_create();
    row_batch_unpack(details, found->parts[PART_DETAILS]->data, found->parts[PART_DETAILS]->len);
    answered_query asked = {.query = &job->request->query,
                            .search = found->search,
                            .bound = job->bound,
                            .settled = settled};
    solution_figures *figures = &found->figures;
    *figures = (solution_figures){.row = *answer_add_rows(&job->answer, details, &asked, rows),
                                  .prepare_ns = job->prepare_ns,
                                  .has_journey = job->answer.is_journey,
                                  .has_curve = job->answer.smoothed.waypoints > 0,
                                  .smoothing = job->answer.smoothed};
    const GArray *reported = rows->rows[ROWS_SOLUTIONS];
    g_byte_array_append(found->parts[PART_ANYTIME], (const guint8 *)reported->data,
                        reported->len * sizeof(solution_row));
    if (figures->has_journey) {
        figures->journey = g_array_index(rows->rows[ROWS_JOURNEYS], journey_row, 0);
    }
    if (rows->rows[ROWS_FAILURES]->len > 0) {
        g_strlcpy(figures->reason, g_array_index(rows->rows[ROWS_FAILURES], failure_row, 0).reason,
                  sizeof figures->reason);
    }
}

static gb_status judge_all(const solve_request *request, const solve_job *jobs, GArray *solutions,
                           gb_error *error) {
    best_answer best = {0};
    for (guint i = 0; i < solutions->len; i++) {
        best_answer_add(&best, &jobs[i].answer.walked);
    }
    truth settled = {.optimum = NAN};
    if (!request->task->journey) {
        TRY(instance_settle(request->map, &request->query, best, &settled, error));
    }
    if (settled.published_wrong) {
        warning("the scenario's length, %s, does not fit this map", request->query.published_text);
    }
    for (guint i = 0; i < solutions->len; i++) {
        give_figures(&g_array_index(solutions, solution, i), &jobs[i], settled);
    }
    return GB_OK;
}

gb_status solve_open_map(solve_request *request, gb_error *error) {
    const problem *task = request->task;
    uint8_t *patched = task->dynamic ? problem_letters_at(task, &request->query) : NULL;
    return instance_open(request->source, task, patched, &request->map, error);
}

/* The solutions are found by a child, which holds the cost model, and cross over part by part. */
typedef struct handover {
    solve_request *request;
    watching watched;
    GArray *solutions;
    size_t received;
} handover;

static gb_status find_and_send(void *user, int channel, gb_error *error) {
    const handover *self = user;
    solve_request *request = self->request;
    GArray *found = self->solutions;
    TRY(solve_open_map(request, error));
    deadline_clear();
    g_autofree solve_job *jobs = g_new(solve_job, request->algorithms->len);
    for (guint i = 0; i < request->algorithms->len; i++) {
        solution *next = &g_array_index(found, solution, i);
        jobs[i] = (solve_job){.request = request,
                              .config = next->search->config,
                              .watched = self->watched,
                              .prepare_ns = -1};
        TRY(run_job(&jobs[i], next, error));
    }
    TRY(judge_all(request, jobs, found, error));
    deadline_clear();
    for (guint i = 0; i < found->len; i++) {
        const solution *next = &g_array_index(found, solution, i);
        for (size_t part = 0; part < PART_COUNT; part++) {
            message_send(channel, next->parts[part]->data, next->parts[part]->len);
        }
        message_send(channel, &next->figures, sizeof next->figures);
    }
    return GB_OK;
}

static void receive_part(void *user, const GByteArray *message) {
    handover *self = user;
    solution *next = &g_array_index(self->solutions, solution, self->received / (PART_COUNT + 1));
    size_t part = self->received++ % (PART_COUNT + 1);
    if (part < PART_COUNT) {
        g_byte_array_append(next->parts[part], message->data, message->len);
    } else {
        memcpy(&next->figures, message->data, sizeof next->figures);
    }
}

gb_status solve_supervise(const solve_request *request, supervised *child, gb_error *error) {
    const gb_config *model = request->task->cost_model;
    g_autofree char *named =
        g_strconcat("the cost model ", gb_config_descriptor(model)->name, NULL);
    return supervise(child, config_is_foreign(model) ? named : "solve", error);
}

gb_status solutions_find(solve_request *request, watching watched, GArray **solutions,
                         gb_error *error) {
    if (request->source->verify == VERIFY_AUTO && !request->task->journey) {
        request->source->verify = VERIFY_EXACT; /* one query is cheap */
    }
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(solution));
    g_array_set_clear_func(found, solution_clear);
    for (guint i = 0; i < request->algorithms->len; i++) {
        solution next = {.search = &g_array_index(request->algorithms, algorithm, i)};
        for (size_t part = 0; part < PART_COUNT; part++) {
            next.parts[part] = g_byte_array_new();
        }
        g_array_append_val(found, next);
    }
    handover crossing = {.request = request, .watched = watched, .solutions = found};
    supervised child = {.work = find_and_send, .receive = receive_part, .user = &crossing};
    TRY(solve_supervise(request, &child, error));
    problem *task = request->task;
    problem_apply_patches(task, 0, request->query.patches_before, task->terrain.letters, NULL);
    *solutions = g_steal_pointer(&found);
    return GB_OK;
}
