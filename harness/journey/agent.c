#include "journey/agent.h"

#include "journey/sensor.h"

gb_status agent_create(const experiment *source, const problem *task, const gb_config *config,
                       agent **created, gb_error *error) {
    g_autoptr(agent) self = g_new0(agent, 1);
    self->outside = world_create(task);
    TRY(replanner_create(source, task, config, sensor_prior_map(task), &self->known, error));
    if (task->journey->replay) {
        self->pilot_config =
            gb_config_create(gb_registry_find(source->registry, GB_SEARCH, "astar", error));
        if (!self->pilot_config) {
            return gb_fail(error, GB_NO_MEMORY, "no memory for the search that leads a replay");
        }
        TRY(replanner_create(source, task, self->pilot_config, sensor_prior_map(task), &self->pilot,
                             error));
    }
    *created = g_steal_pointer(&self);
    return GB_OK;
}

void agent_destroy(agent *self) {
    if (self) {
        journey_destroy(self->last);
        journey_destroy(self->model);
        replanner_destroy(self->pilot);
        gb_config_destroy(self->pilot_config);
        replanner_destroy(self->known);
        world_destroy(self->outside);
        g_free(self);
    }
}

static gb_status replay(agent *self, const problem_query *query, journey_log **made,
                        gb_error *error) {
    if (!self->model) {
        TRY(journey_walk(self->pilot, self->outside, query, (query_limits){0}, &self->model,
                         error));
    }
    if (journey_last_plan(self->model)->judged.answer.outcome == GB_MEMORY_LIMIT) {
        return fail_at(error, self->known->map->task->where,
                       "the A* that leads the replay does not fit in `limits: memory`; raise it");
    }
    return journey_replay(self->known, self->model, query->goal, self->known->map->task->limits,
                          made, error);
}

static bool same_query(const problem_query *a, const problem_query *b) {
    return a->index == b->index && a->start.x == b->start.x && a->start.y == b->start.y &&
           a->goal.x == b->goal.x && a->goal.y == b->goal.y;
}

gb_status agent_travel(agent *self, const problem_query *query, gb_error *error) {
    if (!same_query(query, &self->query)) {
        g_clear_pointer(&self->last, journey_destroy);
        g_clear_pointer(&self->model, journey_destroy);
        self->query = *query;
    }
    g_autoptr(journey_log) earlier = g_steal_pointer(&self->last);
    replanner *known = self->known;
    if (self->pilot) {
        TRY(replay(self, query, &self->last, error));
    } else {
        TRY(journey_walk(known, self->outside, query, known->map->task->limits, &self->last,
                         error));
    }
    return journey_judge(self->last, known, query->goal, earlier, error);
}
