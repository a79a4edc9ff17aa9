#include "trial/trial.h"

#include "process/instructions.h"
#include "process/machine.h"
#include "trial/anytime_rows.h"
#include "trial/journey_answer.h"
#include "trial/patches.h"

enum {
    WARM_UP_EXPANSIONS = 20000,
    /* What a process needs beside the search: stack, pages of the parent's that it writes to, and
     * the unused ends of huge pages. */
    OWN_BYTES = 32 << 20,
    CHANGING_CELL_BYTES = 128, /* its own maps, grid and referee */
    CALLGRIND_BYTES = 256 << 20
};

struct trial {
    const instance *shared;

    /* It has one of these three. */
    timed_search *fixed;
    patch_replay patches;
    agent *journeys;

    gb_smoother *smoother; /* NULL without smoothing */
    const gb_result *result;
    gb_waypoints waypoints;
    const GArray *solutions;
    const gb_curve *curve;
};

static const replanner *own_map(const trial *self) {
    return self->journeys ? self->journeys->known : self->patches.known;
}

static const instance *map_of(const trial *self) {
    return self->fixed ? self->shared : own_map(self)->map;
}

static timed_search *search_of(const trial *self) {
    return self->fixed ? self->fixed : own_map(self)->search;
}

static gb_status create_smoother(trial *self, gb_error *error) {
    const problem *task = self->shared->task;
    g_clear_pointer(&self->smoother, gb_smoother_destroy);
    return task->smoothing ? gb_smoother_create(task->smoothing, map_of(self)->grid, NULL,
                                                &self->smoother, error)
                           : GB_OK;
}

gb_status trial_open(const instance *map, const gb_config *config, trial **opened,
                     gb_error *error) {
    g_autoptr(trial) self = g_new0(trial, 1);
    self->shared = map;
    if (map->task->journey) {
        TRY(agent_create(map->source, map->task, config, &self->journeys, error));
    } else if (map->task->dynamic) {
        TRY(patch_replay_begin(&self->patches, map->source, map->task, config, error));
    } else {
        TRY(timed_search_create(map, config, &self->fixed, error));
    }
    TRY(create_smoother(self, error));
    *opened = g_steal_pointer(&self);
    return GB_OK;
}

void trial_close(trial *self) {
    if (self) {
        gb_smoother_destroy(self->smoother);
        timed_search_destroy(self->fixed);
        replanner_destroy(self->patches.known);
        agent_destroy(self->journeys);
        g_free(self);
    }
}

preparation trial_preparation(const trial *self) {
    return timed_search_preparation(search_of(self));
}

static void find_path(trial *self, const problem_query *query, const query_limits *limits,
                      trial_answer *answer) {
    timed_result timed =
        timed_search_find(search_of(self), gb_query_between(query->start, query->goal), limits);
    *answer = (trial_answer){.walked = timed.walked,
                             .counters = timed.result->counters,
                             .declared = timed.declared,
                             .time_ns = timed.time_ns,
                             .instructions = timed.instructions,
                             .goal_ns = timed.goal_ns};
    self->result = timed.result;
    self->waypoints = timed.waypoints;
    self->solutions = timed.solutions;
    self->curve = NULL;
    if (self->smoother && walk_is_legal_path(&timed.walked)) {
        gb_outcome outcome = smoothing_measure(self->smoother, map_of(self), &timed.result->path,
                                               &self->curve, &answer->smoothed);
        answer->walked = outcome == GB_SOLVED ? answer->walked : walk_without_path(outcome);
    }
}

/* The room that earlier queries left behind must not be what takes this one over the limit. */
static gb_status ask_on_fixed_map(trial *self, const problem_query *query, trial_answer *answer,
                                  gb_error *error) {
    bool burdened = self->shared->task->limits.memory_bytes && timed_search_has_grown(self->fixed);
    find_path(self, query, NULL, answer);
    if (burdened && answer->walked.outcome == GB_MEMORY_LIMIT) {
        timed_search_drop(self->fixed);
        TRY(timed_search_prepare(self->fixed, error));
        find_path(self, query, NULL, answer);
    }
    return GB_OK;
}

static gb_status ask_after_patches(trial *self, const problem_query *query, trial_answer *answer,
                                   gb_error *error) {
    size_t passed = self->patches.passed;
    TRY(patch_replay_reach(&self->patches, query, error));
    if (self->patches.passed < passed) {
        TRY(create_smoother(self, error)); /* the map was made anew */
    }
    find_path(self, query, NULL, answer);
    answer->time_ns += self->patches.told.time_ns;
    answer->instructions += self->patches.told.instructions;
    answer->is_settled = true;
    best_answer best = {0};
    best_answer_add(&best, &answer->walked);
    return instance_settle(map_of(self), query, best, &answer->settled, error);
}

static gb_status ask_for_journey(trial *self, const problem_query *query, trial_answer *answer,
                                 row_batch *details, gb_error *error) {
    if (instructions_counted()) {
        /* A count must not depend on which journeys came before and left the search room enough. */
        TRY(agent_travel(self->journeys, query, error));
    }
    TRY(agent_travel(self->journeys, query, error));
    *answer = journey_answer(self->journeys->last, self->journeys->known->config, details);
    return GB_OK;
}

gb_status trial_ask(trial *self, const problem_query *query, trial_answer *answer,
                    row_batch *details, gb_error *error) {
    TRY(self->fixed      ? ask_on_fixed_map(self, query, answer, error)
        : self->journeys ? ask_for_journey(self, query, answer, details, error)
                         : ask_after_patches(self, query, answer, error));
    if (!self->journeys) {
        anytime_add_details(self->solutions, self->fixed ? 0 : self->patches.told.time_ns, details);
    }
    if (answer->walked.outcome == GB_CRASHED && details->rows[ROWS_FAILURES]->len == 0) {
        g_autofree char *reason = g_strconcat("it ", timed_search_failure(search_of(self)), NULL);
        details_add_reason(details, reason);
    }
    return GB_OK;
}

void trial_warm_up(trial *self, const problem_query *query) {
    query_limits limits = self->shared->task->limits;
    limits.expansions =
        limits.expansions ? MIN(limits.expansions, WARM_UP_EXPANSIONS) : WARM_UP_EXPANSIONS;
    trial_answer unused;
    find_path(self, query, &limits, &unused);
}

int64_t trial_allowed_bytes(const problem *task) {
    int64_t limit = task->limits.memory_bytes;
    if (!limit) {
        return machine_allowed_bytes();
    }
    int64_t cells = (int64_t)task->terrain.width * task->terrain.height;
    return limit + OWN_BYTES + (problem_changes(task) ? cells * CHANGING_CELL_BYTES : 0) +
           (instructions_counted() ? CALLGRIND_BYTES : 0);
}

gb_waypoint *trial_copy_path(const trial *self, size_t *count) {
    bool any_angle = gb_is_any_angle(self->shared->task->movement);
    return waypoints_of(self->result, any_angle ? self->waypoints : (gb_waypoints){0}, count);
}

const gb_curve *trial_last_curve(const trial *self) {
    return self->curve;
}

const agent *trial_agent(const trial *self) {
    return self->journeys;
}

const gb_result *trial_trace(trial *self, gb_query query) {
    timed_result timed = timed_search_find(search_of(self), query, NULL);
    self->result = timed.result;
    self->waypoints = timed.waypoints;
    return self->result;
}
