/* The one query that `solve` is asked, from a map and flags, or from an experiment. */
#ifndef HARNESS_SOLVE_REQUEST_H
#define HARNESS_SOLVE_REQUEST_H

#include "experiment/stored.h"
#include "measure/instance.h"

/* As on the command line. Lists end with NULL, and anything but `source` may be NULL. */
typedef struct solve_arguments {
    const char *source; /* a map, a scenario, an experiment or a results file */
    const char *from, *to, *query, *problem, *variant;
    bool in_metres;
    stored_options stored;
    const char *const *specs, *const *labels;
    const char *const *plugins, *const *settings; /* not with an experiment, which has its own */
} solve_arguments;

typedef struct solve_request {
    experiment *source;
    problem *task;
    problem_query query; /* its index is -1 if it is none of an experiment's */
    GArray *algorithms;  /* of algorithm */
} solve_request;

/* Fills a zeroed request, which is cleared afterwards even if this fails. */
gb_status solve_request_read(const solve_arguments *arguments, solve_request *request,
                             gb_error *error);
void solve_request_clear(solve_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(solve_request, solve_request_clear)

#endif
