#include "solve/solution.h"

#include "process/memory.h"
#include "process/watchdog.h"
#include "solve/attempt.h"
#include "trial/measure.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gb_grid, gb_grid_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(referee, referee_destroy)

gb_path solution_path(const solution *answer) {
    const GByteArray *path = answer->parts[PART_PATH];
    return (gb_path){.points = (gb_point *)path->data, .count = path->len / sizeof(gb_point)};
}

gb_curve solution_curve(const solution *answer) {
    const GByteArray *waypoints = answer->parts[PART_WAYPOINTS];
    const GByteArray *curve = answer->parts[PART_CURVE];
    return (gb_curve){(const gb_point *)waypoints->data, waypoints->len / sizeof(gb_point),
                      (const gb_position *)curve->data, curve->len / sizeof(gb_position)};
}

static void solution_clear(void *item) {
    for (size_t part = 0; part < PART_COUNT; part++) {
        g_byte_array_unref(((solution *)item)->parts[part]);
    }
}

/* The search's limit, and room for what watching it takes. */
static int64_t allowed_bytes(const attempt *work) {
    const int64_t own_bytes = work->watched.trace_file ? 768 << 20 : 32 << 20;
    int64_t order_bytes = work->watched.order ? (int64_t)work->grid->cell_count * 4 : 0;
    int64_t limit = work->request->source->limits.memory_bytes;
    return limit ? limit + own_bytes + order_bytes : machine_allowed_bytes();
}

static void give_no_answer(solution_figures *figures, gb_outcome outcome, const char *reason) {
    figures->row.status = (uint8_t)outcome;
    figures->row.check = CHECK_UNCHECKED;
    figures->walked = walk_without_path(outcome);
    g_strlcpy(figures->reason, reason, sizeof figures->reason);
}

static gb_status run_apart(attempt *work, solution *answer, gb_error *error) {
    watchdog guard = {.kill_at = &work->kill_at, .allowed_bytes = allowed_bytes(work)};
    TRY(watchdog_start(&guard, attempt_run, work, error));
    fault found = {0};
    bool finished = true;
    for (size_t part = 0; part < PART_COUNT && finished; part++) {
        finished = watchdog_receive(&guard, answer->parts[part], &found);
    }
    process_stop(&guard.child);
    answer->figures = work->figures;
    if (!finished) {
        g_autofree char *reason =
            g_strconcat("it ", found.reason, work->measured ? " while it was watched" : "", NULL);
        give_no_answer(&answer->figures, found.outcome, reason);
    } else if (work->error.status == GB_NO_MEMORY) {
        give_no_answer(&answer->figures, GB_MEMORY_LIMIT, "its preparation met the memory limit");
    } else if (work->error.status != GB_OK) {
        *error = work->error;
        return error->status;
    }
    return GB_OK;
}

static gb_status add_solution(const attempt *common, const algorithm *search, GArray *solutions,
                              gb_error *error) {
    solution answer = {.search = search};
    for (size_t part = 0; part < PART_COUNT; part++) {
        answer.parts[part] = g_byte_array_new();
    }
    attempt *work = shared_create(sizeof *work);
    work->request = common->request;
    work->config = search->config;
    work->grid = common->grid;
    work->judge = common->judge;
    work->watched = common->watched;
    work->figures = (solution_figures){.row = run_row_blank((row_key){0}),
                                       .bound = gb_search_bound(search->config, common->grid),
                                       .prepare_ns = -1};
    gb_status status = run_apart(work, &answer, error);
    shared_destroy(work, sizeof *work);
    g_array_append_val(solutions, answer);
    return status;
}

static void give_verdict(solution_figures *figures, const truth *settled) {
    run_row *row = &figures->row;
    row->check = (uint8_t)referee_check(&figures->walked, figures->bound, settled);
    row->cost = figures->walked.cost;
    row->length = figures->walked.length;
    row->steps = figures->walked.steps;
    row->optimal_cost = isfinite(settled->optimum) ? settled->optimum : NAN;
    if (check_is_finding(row->check)) {
        g_autofree char *reason = referee_explain(&figures->walked, figures->bound, settled);
        g_strlcpy(figures->reason, reason, sizeof figures->reason);
    } else if (figures->has_curve && !figures->smoothing.verdict.valid) {
        row->check = CHECK_INVALID_PATH;
        g_strlcpy(figures->reason, "the smoothed curve touches an obstacle",
                  sizeof figures->reason);
    }
}

/* One query is cheap, so the referee finds the optimum itself unless it is told not to. */
static gb_status judge_all(const solve_request *request, referee *judge, GArray *solutions,
                           gb_error *error) {
    const problem_query *query = &request->query;
    best_answer best = {0};
    for (guint i = 0; i < solutions->len; i++) {
        best_answer_add(&best, &g_array_index(solutions, solution, i).figures.walked);
    }
    bool only_paths = request->source->verify == VERIFY_PATH;
    question asked = {.start = query->start,
                      .goal = query->goal,
                      .verify = only_paths ? VERIFY_PATH : VERIFY_EXACT,
                      .has_published = !isnan(query->published),
                      .published = query->published,
                      .tolerance = query->tolerance};
    truth settled;
    TRY(referee_settle(judge, &asked, best, &settled, error));
    if (settled.published_wrong) {
        warning("the scenario's length, %s, does not fit this map", query->published_text);
    }
    for (guint i = 0; i < solutions->len; i++) {
        give_verdict(&g_array_index(solutions, solution, i).figures, &settled);
    }
    return GB_OK;
}

gb_status solutions_find(solve_request *request, watching watched, GArray **solutions,
                         gb_error *error) {
    problem *task = request->task;
    const algorithm *algorithms = (const algorithm *)request->algorithms->data;
    g_autoptr(gb_grid) grid = NULL;
    g_autoptr(referee) judge = NULL;
    TRY(measure_grid_create(request->source, task, &task->terrain, &grid, error));
    TRY(referee_create(&task->terrain, task->movement, task->cost_model, &judge, error));
    for (guint i = 0; i < request->algorithms->len; i++) {
        TRY(gb_search_accepts(algorithms[i].config, grid, error));
    }
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(solution));
    g_array_set_clear_func(found, solution_clear);
    attempt common = {.request = request, .grid = grid, .judge = judge, .watched = watched};
    for (guint i = 0; i < request->algorithms->len; i++) {
        TRY(add_solution(&common, &algorithms[i], found, error));
    }
    for (size_t i = 0; i < request->query.patches_before; i++) {
        problem_patch_apply(&task->patches[i], &task->terrain, NULL);
    }
    if (!task->journey) {
        TRY(judge_all(request, judge, found, error));
    }
    *solutions = g_steal_pointer(&found);
    return GB_OK;
}
