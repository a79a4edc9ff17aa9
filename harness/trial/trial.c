#include "trial/kind.h"

#include "process/instructions.h"

enum { WARM_UP_EXPANSIONS = 20000 };

const trial_kind *trial_kind_of(const problem *task) {
    return task->journey ? &journey_kind : task->dynamic ? &patched_map_kind : &fixed_map_kind;
}

gb_status trial_attach(trial *self, const instance *map, timed_search *search, gb_error *error) {
    self->map = map;
    self->search = search;
    const gb_config *smoothing = map->task->smoothing;
    g_clear_pointer(&self->smoother, gb_smoother_destroy);
    return smoothing ? gb_smoother_create(smoothing, map->grid, NULL, &self->smoother, error)
                     : GB_OK;
}

gb_status trial_open(const instance *map, const gb_config *config, trial **opened,
                     gb_error *error) {
    const trial_kind *kind = trial_kind_of(map->task);
    g_autoptr(trial) self = g_malloc0(kind->size);
    self->kind = kind;
    self->config = config;
    TRY(kind->open(self, map, error));
    *opened = g_steal_pointer(&self);
    return GB_OK;
}

void trial_close(trial *self) {
    if (self) {
        gb_smoother_destroy(self->smoother);
        self->kind->close(self);
        g_free(self);
    }
}

preparation trial_preparation(const trial *self) {
    return timed_search_preparation(self->search);
}

void trial_find_path(trial *self, const problem_query *query, const query_limits *limits,
                     trial_answer *answer) {
    self->last =
        timed_search_find(self->search, gb_query_between(query->start, query->goal), limits);
    const timed_result *timed = &self->last;
    *answer = (trial_answer){.walked = timed->walked,
                             .counters = timed->result->counters,
                             .declared = timed->declared,
                             .time_ns = timed->time_ns,
                             .instructions = timed->instructions + timed->goal_instructions,
                             .goal_ns = timed->goal_ns,
                             .start_estimate = timed->start_estimate};
    instructions_clear_profile();
    instructions_keep(COUNTED_GOAL);
    instructions_keep(COUNTED_QUERY);
    self->curve = NULL;
    if (self->smoother && walk_is_legal_path(&timed->walked)) {
        gb_outcome outcome = smoothing_measure(self->smoother, self->map, &timed->result->path,
                                               &self->curve, &answer->smoothed);
        answer->walked = outcome == GB_SOLVED ? answer->walked : walk_without_path(outcome);
    }
}

static void add_function(void *details, const char *name, int64_t instructions) {
    const GArray *rows = ((row_batch *)details)->rows[ROWS_FUNCTIONS];
    function_row row = {.function = (int32_t)rows->len, .instructions = instructions};
    g_strlcpy(row.name, name, sizeof row.name);
    row_batch_add(details, ROWS_FUNCTIONS, &row);
}

gb_status trial_ask(trial *self, const problem_query *query, trial_answer *answer,
                    row_batch *details, gb_error *error) {
    TRY(self->kind->ask(self, query, answer, details, error));
    instructions_profile(add_function, details);
    if (answer->walked.outcome == GB_CRASHED && details->rows[ROWS_FAILURES]->len == 0) {
        g_autofree char *reason = g_strconcat("it ", timed_search_failure(self->search), NULL);
        details_add_reason(details, reason);
    }
    return GB_OK;
}

void trial_warm_up(trial *self, const problem_query *query) {
    query_limits limits = self->map->task->limits;
    limits.expansions =
        limits.expansions ? MIN(limits.expansions, WARM_UP_EXPANSIONS) : WARM_UP_EXPANSIONS;
    trial_answer unused;
    trial_find_path(self, query, &limits, &unused);
}

gb_status trial_record(trial *self, const problem_query *query, recording_request wanted,
                       recording *made, gb_error *error) {
    return self->kind->record(self, query, wanted, made, error);
}

/* Whether the search did the same work as in the measured answer. */
static bool trace_again(trial *self, const problem_query *asked, recording_request wanted,
                        recording *made, int64_t expanded) {
    gb_query query = gb_query_between(asked->start, asked->goal);
    recorder steps = recorder_begin(self->map->grid, &query, wanted, made);
    query.trace = recorder_add;
    query.trace_user = &steps;
    const gb_result *result = timed_search_find(self->search, query, NULL).result;
    recorder_end(&steps, result->outcome);
    return result->outcome >= GB_TIME_LIMIT || result->counters.expanded == expanded;
}

/* The steps come from a second search, so that tracing costs the measured one no time. */
gb_status trial_record_path(trial *self, const problem_query *query, recording_request wanted,
                            recording *made, gb_error *error) {
    const timed_result *last = &self->last;
    if (last->walked.outcome == GB_SOLVED || last->walked.steps >= 0) {
        bool any_angle = gb_is_any_angle(self->map->task->movement);
        size_t count = 0;
        g_autofree gb_waypoint *path =
            waypoints_of(last->result, any_angle ? last->waypoints : (gb_waypoints){0}, &count);
        g_array_append_vals(made->parts[PART_PATH], path, (guint)count);
    }
    if (self->curve) {
        g_array_append_vals(made->parts[PART_WAYPOINTS], self->curve->waypoints,
                            (guint)self->curve->waypoint_count);
        g_array_append_vals(made->parts[PART_CURVE], self->curve->points,
                            (guint)self->curve->count);
    }
    int64_t expanded = last->result->counters.expanded;
    bool traces = wanted.order || wanted.most_steps > 0;
    if (traces && !trace_again(self, query, wanted, made, expanded)) {
        timed_search_drop(self->search); /* it remembered the query */
        TRY(timed_search_prepare(self->search, error));
        trace_again(self, query, wanted, made, expanded);
    }
    return GB_OK;
}
