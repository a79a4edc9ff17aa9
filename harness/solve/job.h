/* The side of `solve` that runs a search, in a child process. */
#ifndef HARNESS_SOLVE_JOB_H
#define HARNESS_SOLVE_JOB_H

#include "solve/solution.h"

#include <stdatomic.h>

/* It lies in shared memory, so the figures outlive a child that dies. */
typedef struct solve_job {
    const solve_request *request;
    const gb_config *config;
    watching watched;

    _Atomic int64_t kill_at;
    bool measured; /* the next three are complete */
    trial_answer answer;
    double bound;
    int64_t prepare_ns;
    gb_error error;
} solve_job;

/* A process_body. It sends a message for each solution_part, in order. */
void solve_job_run(void *user, int channel);

#endif
