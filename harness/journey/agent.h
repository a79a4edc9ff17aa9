/* One search on one problem with a `journey`: walks its queries, or has them replayed to it. */
#ifndef HARNESS_JOURNEY_AGENT_H
#define HARNESS_JOURNEY_AGENT_H

#include "journey/journey.h"

typedef struct agent {
    world *outside; /* as the last journey left it */
    replanner *known;

    /* With `replay`, the agent follows a default A* that is neither limited nor measured. */
    gb_config *pilot_config;
    replanner *pilot;

    /* Of the last query, so that its repetitions spare the pilot and the referee their work. */
    problem_query query;
    journey_log *last, *model;
} agent;

/* All arguments outlive it. */
gb_status agent_create(const experiment *source, const problem *task, const gb_config *config,
                       agent **created, gb_error *error);
void agent_destroy(agent *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(agent, agent_destroy)

/* One journey, judged. It is `last` until the next. After a failure, only destroy the agent. */
gb_status agent_travel(agent *self, const problem_query *query, gb_error *error);

#endif
