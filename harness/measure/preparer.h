/* The threads, the display and the cache that a search gets for its preparation, and the clocks
 * that time it. */
#ifndef HARNESS_MEASURE_PREPARER_H
#define HARNESS_MEASURE_PREPARER_H

#include "measure/instance.h"
#include "plugins/adapter_report.h"
#include "process/memory.h"
#include "process/threads.h"

typedef struct effort {
    int64_t wall_ns, cpu_ns;
} effort;

/* It must not be moved. */
typedef struct preparer {
    adapter_report report; /* first, since adapters find it at the context's `user` */
    gb_context context;    /* for the planner */
    int64_t threads;       /* the most that worked on its tables, here or when they were cached */
    int64_t load_ns;       /* spent on loading them; -1 if none came from the cache */
    bool built_disturbed;

    const experiment *source;
    const char *name;
    const search_memory *memory;
    GThreadPool *helpers; /* NULL for one thread */
    effort credit;
} preparer;

/* All arguments outlive it. */
void preparer_init(preparer *self, const instance *map, const gb_config *config,
                   const search_memory *memory);
void preparer_clear(preparer *self);

/* The clocks run as if there were no cache: they stand still while it is in use, and are put
 * forward by what the tables took when they were built. */
int64_t preparer_clock_ns(const preparer *self);
int64_t preparer_cpu_ns(const preparer *self);

/* -1 if a process that it started is still running, since that one's share is unknown. */
int64_t preparer_cpu_since(const preparer *self, int64_t start);

#endif
