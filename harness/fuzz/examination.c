#include "fuzz/examination.h"

#include "measure/limits.h"
#include "plugins/plugins.h"

#include <math.h>

const char *const fault_names[FAULT_KIND_COUNT] = {
    [PATH_WRONG_START] = "wrong_start",
    [PATH_WRONG_GOAL] = "wrong_goal",
    [PATH_BLOCKED_CELL] = "blocked_cell",
    [PATH_NOT_A_MOVE] = "not_a_move",
    [PATH_CUT_CORNER] = "cut_corner",
    [PATH_FALSE_COST] = "false_cost",
    [PATH_SQUEEZED] = "squeezed",
    [PATH_OFF_THE_MAP] = "off_the_map",
    [FAULT_INVALID_PATH] = "invalid_path",
    [FAULT_LONGER_PATH] = "longer_path",
    [FAULT_MISSED_PATH] = "missed_path",
    [FAULT_BAD_ESTIMATE] = "bad_estimate",
    [FAULT_START_IS_GOAL] = "start_is_goal",
    [FAULT_CRASH] = "crash",
    [FAULT_HANG] = "hang",
    [FAULT_INADMISSIBLE] = "inadmissible",
    [FAULT_INCONSISTENT] = "inconsistent",
};

sighting *examination_note(examination *self, fault_kind kind) {
    self->faults |= FAULT_BIT(kind);
    if (self->first.kind || !(self->wanted & FAULT_BIT(kind))) {
        return NULL;
    }
    self->first = (sighting){.kind = kind, .moment = -1, .path.cost = NAN};
    return &self->first;
}

/* 0 for none. */
static fault_kind kind_of(const run_row *row, const walk *walked, const problem_query *query) {
    if (row->status == GB_CRASHED) {
        return FAULT_CRASH;
    }
    if (!check_is_finding(row->check)) {
        return row->status == GB_TIME_LIMIT && walked->steps < 0 ? FAULT_HANG : 0;
    }
    if (query->start.x == query->goal.x && query->start.y == query->goal.y) {
        return FAULT_START_IS_GOAL;
    }
    switch (row->check) {
    case CHECK_BOUND_EXCEEDED:
        return FAULT_LONGER_PATH;
    case CHECK_MISSED_PATH:
        return FAULT_MISSED_PATH;
    case CHECK_BAD_ESTIMATE:
        return FAULT_BAD_ESTIMATE;
    default:
        return walked->fault == PATH_SOUND ? FAULT_INVALID_PATH : (fault_kind)walked->fault;
    }
}

static void describe(sighting *seen, const problem_query *query, const row_batch *rows,
                     gb_waypoints path) {
    const GArray *failures = rows->rows[ROWS_FAILURES];
    const GArray *plans = rows->rows[ROWS_REPLANS];
    seen->query = seen->moment = (int32_t)query->index;
    seen->ends = (case_query){query->start, query->goal};
    for (guint i = 0; i < plans->len; i++) {
        const replan_row *plan = &g_array_index(plans, replan_row, i);
        seen->moment = plan->step;
        seen->ends.start = plan->position;
        if (check_is_finding(plan->check)) {
            break;
        }
    }
    g_strlcpy(seen->reason,
              failures->len ? g_array_index(failures, failure_row, 0).reason
                            : "it did not answer within its time limit",
              sizeof seen->reason);
    seen->path.cost = plans->len ? NAN : g_array_index(rows->rows[ROWS_RUNS], run_row, 0).cost;
    seen->path.count = MIN(path.count, SIGHTING_MOST_POINTS);
    for (size_t i = 0; i < seen->path.count; i++) {
        seen->path.points[i] = path.points[i];
    }
}

static gb_status ask_all(examination *self, const instance *map, trial *opened, double bound,
                         gb_error *error) {
    g_autoptr(row_batch) details = row_batch_create();
    g_autoptr(row_batch) rows = row_batch_create();
    const problem_query *end = map->task->queries + map->task->query_count;
    for (const problem_query *query = map->task->queries;
         query < end && !(self->faults & FAULT_BIT(FAULT_HANG)); query++) {
        trial_answer answer;
        row_batch_clear(details);
        row_batch_clear(rows);
        TRY(trial_ask(opened, query, &answer, details, error));
        TRY(answer.is_settled ? GB_OK : answer_settle(&answer, map, query, error));
        answered_query asked = {.query = query, .bound = bound};
        const run_row *row = answer_add_rows(&answer, details, &asked, rows);
        self->answers += row->check != CHECK_UNCHECKED && row->status != GB_BLOCKED_ENDPOINT;
        fault_kind kind = kind_of(row, &answer.walked, query);
        sighting *seen = kind ? examination_note(self, kind) : NULL;
        if (!seen && rule_set_is_empty(&self->rules)) {
            continue;
        }
        g_auto(recording) shown;
        recording_init(&shown);
        TRY(trial_record(opened, query, (recording_request){0}, &shown, error));
        if (seen) {
            describe(seen, query, rows, recording_path(&shown));
        }
        TRY(rule_set_narrow(&self->rules, map, query, &answer.walked, recording_path(&shown), bound,
                            error));
    }
    return GB_OK;
}

static gb_status examine_search(examination *self, const instance *map, const gb_config *search,
                                gb_error *error) {
    double bound = timed_search_bound(map, search);
    g_autoptr(trial) opened = NULL;
    TRY(trial_open(map, search, &opened, error));
    return ask_all(self, map, opened, bound, error);
}

gb_status examination_work(const service_definition *definition, const instance *map,
                           GByteArray *bytes, gb_error *error) {
    (void)error;
    examination *self = (examination *)bytes->data;
    const gb_config *search = definition->search->config;
    int64_t startup_ns = programs_startup_ns();
    gb_error cause = {0};
    limit_begin_preparation(map->source);
    if (gb_search_accepts(search, map->grid, &cause) != GB_OK) {
        g_strlcpy(self->refusal, cause.message, sizeof self->refusal);
        return GB_OK;
    }
    gb_status status =
        rule_set_is_empty(&self->rules) ? examine_promises(self, map, search, &cause) : GB_OK;
    status = status == GB_OK ? examine_search(self, map, search, &cause) : status;
    sighting *seen = status == GB_OK ? NULL : examination_note(self, FAULT_CRASH);
    if (seen) {
        seen->ends = (case_query){map->task->queries->start, map->task->queries->goal};
        g_snprintf(seen->reason, sizeof seen->reason, "its preparation failed: %s", cause.message);
    }
    self->starts_program = programs_startup_ns() > startup_ns;
    return GB_OK;
}

/* The neighbour through which the goal is nearest. */
static gb_point step_toward(const instance *map, const double *distances, gb_point from) {
    gb_point best = from;
    double least = INFINITY;
    for (int32_t around = 0; around < 9; around++) {
        gb_point to = {from.x + around % 3 - 1, from.y + around / 3 - 1};
        double cost = referee_move_cost(map->judge, from, to);
        cost += isfinite(cost) ? distances[gb_grid_cell(map->grid, to)] : 0;
        if (cost < least) {
            least = cost;
            best = to;
        }
    }
    return best;
}

gb_status best_path_work(const service_definition *definition, const instance *map,
                         GByteArray *bytes, gb_error *error) {
    (void)definition;
    shown_path *best = (shown_path *)bytes->data;
    gb_point at = map->task->queries->start;
    gb_point goal = map->task->queries->goal;
    instance_watch(map);
    TRY(referee_optimum(map->judge, at, goal, &best->cost, error));
    if (isinf(best->cost) || gb_is_any_angle(map->task->movement)) {
        return GB_OK;
    }
    g_autofree double *distances = g_new(double, map->grid->cell_count);
    TRY(referee_field(map->judge, goal, FIELD_TO_POINT, distances, error));
    for (bool arrived = false; !arrived && best->count < SIGHTING_MOST_POINTS;) {
        best->points[best->count++] = (gb_waypoint){at.x, at.y};
        arrived = at.x == goal.x && at.y == goal.y;
        at = step_toward(map, distances, at);
    }
    return GB_OK;
}
