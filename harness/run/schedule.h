/* Which queries this run has to do, and who does them. The unit of work is a query with all its
 * algorithms and repetitions. Workers take portions of them through shared memory. */
#ifndef HARNESS_RUN_SCHEDULE_H
#define HARNESS_RUN_SCHEDULE_H

#include "trial/service.h"

/* The experiment's queries are dealt to the shards in turn, like cards. */
typedef struct shard {
    int32_t index, count;
} shard;

/* A shard's part of a problem, before which the experiment has `queries_before` queries. */
span shard_span(shard part, size_t index, size_t queries_before, size_t query_count);

typedef struct schedule schedule;

/* `spans` has one entry for each problem, and outlives the schedule. */
schedule *schedule_create(const span *spans, size_t problem_count, int workers);
void schedule_destroy(schedule *self);

/* Leaves out what an earlier run finished. Call it before the workers are started. */
void schedule_skip(schedule *self, const span *finished);

/* Appends the spans of up to `wanted` problems with queries left: some that nobody has begun, or
 * else the one with the most. False if there is none. */
bool schedule_choose(schedule *self, size_t wanted, GArray *spans);

bool schedule_has_left(const schedule *self, size_t index);

/* Takes up to `wanted` of its queries, always beyond those taken before. False if none is left. */
bool schedule_take(schedule *self, size_t index, size_t wanted, span *portion);

#endif
