/* A progress bar with the time left, drawn on stderr when that is a terminal. */
#ifndef HARNESS_RUN_PROGRESS_H
#define HARNESS_RUN_PROGRESS_H

#include "experiment/experiment.h"

/* An amount of work. Scenarios are sorted by length, so a count alone would promise too much. */
typedef struct workload {
    int64_t queries;
    double effort; /* a guess, in no unit */
} workload;

void workload_add_query(workload *sum, const problem_query *query);
void workload_add(workload *sum, workload more);

typedef struct progress {
    workload total;
    workload resumed; /* done before this run began */
    int64_t began, drawn;
    bool visible;
    const notice *preparing; /* shown in place of the time left; may be NULL */
} progress;

progress progress_begin(workload total, workload resumed);

/* Cheap to call often. */
void progress_draw(progress *self, workload done);
void progress_erase(const progress *self);

/* The line for a terminal of `columns` columns. The caller frees it with g_free. */
char *progress_line(const progress *self, workload done, int64_t elapsed_ns, int columns);

#endif
