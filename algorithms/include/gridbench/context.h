/* What the caller of the library tells a search or a heuristic about its surroundings. */
#ifndef GRIDBENCH_CONTEXT_H
#define GRIDBENCH_CONTEXT_H

#include <gridbench/base.h>

GB_BEGIN_C

struct gb_setup;
struct gb_tables;

/* One piece of work. No two run at once with the same `worker`, which is below gb_worker_count and
 * so can pick scratch memory. A task must not allocate, nor let its result depend on `worker`. */
typedef void gb_task(void *user, size_t index, unsigned worker);

/* A caller fills in what it knows, as in (gb_context){.map_name = "den"}. The context and what it
 * points to outlive the planner or the estimator. */
typedef struct gb_context {
    const char *map_name; /* as in the `map` column of results; NULL if unknown */
    const char *folder;   /* the experiment's, which its paths are relative to; NULL if unknown */

    /* What stands behind the functions of preparation.h. Each may be NULL, and gets `user`. */
    void *user;
    unsigned worker_count; /* of run_tasks */
    void (*run_tasks)(void *user, size_t count, gb_task *task, void *task_user);
    void (*report_progress)(void *user, const char *stage, uint64_t done, uint64_t total);
    gb_status (*prepare_tables)(void *user, const struct gb_setup *setup,
                                const struct gb_tables *tables, void *state, gb_error *error);
} gb_context;

GB_END_C

#endif
