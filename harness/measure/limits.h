/* The experiment's time limits, as deadlines of this process. Each lasts until deadline_clear. */
#ifndef HARNESS_MEASURE_LIMITS_H
#define HARNESS_MEASURE_LIMITS_H

#include "experiment/experiment.h"
#include "process/deadline.h"

/* A limit as it applies in this process, which may run under Callgrind. */
int64_t limit_applied_ns(int64_t limit_ns);

/* Returns the flag that asks a search to stop. One that goes on is killed a moment later. */
const volatile int *limit_begin_query(int64_t limit_ns);

/* From now on it is killed at once, for a caller that has no use for a late answer. */
void limit_forgo_grace(void);

/* For work that cannot be interrupted. */
void limit_begin_work(int64_t limit_ns);
void limit_begin_preparation(const experiment *source);

#endif
