/* What a search or a heuristic can ask of its caller while it is created: threads, a display of
 * progress and a cache. Each function also works where the caller offers none of them. */
#ifndef GRIDBENCH_PREPARATION_H
#define GRIDBENCH_PREPARATION_H

#include <gridbench/heuristic.h>

GB_BEGIN_C

unsigned gb_worker_count(const gb_setup *setup);

/* Calls `task` once for each index below `count`, in any order, and returns when all are done. */
void gb_run_tasks(const gb_setup *setup, size_t count, gb_task *task, void *user);

/* Says how far a stage, such as "labels", has come. It is cheap, but not for use inside a task. */
void gb_report_progress(const gb_setup *setup, const char *stage, uint64_t done, uint64_t total);

/* Tables on their way into a cache or out of it. */
typedef struct gb_archive {
    bool loading;
    gb_allocator *allocator;
    bool (*move)(void *user, void *bytes, size_t size);
    void *user;
} gb_archive;

/* Saves these bytes, or loads into them. */
bool gb_archive_bytes(gb_archive *archive, void *bytes, size_t size);

/* The same for an array, which loading first takes from the allocator. `pointer` is the address of
 * the pointer to it, and the array is the state's to release even after a failure. */
bool gb_archive_array(gb_archive *archive, void *pointer, size_t count, size_t size);

/* Tables that follow from the grid, the options, the seed and the code. */
typedef struct gb_tables {
    gb_status (*build)(void *state, gb_error *error);

    /* Passes all that `build` made through the archive, in the same order in both directions.
     * False as soon as a call fails. */
    bool (*transfer)(void *state, gb_archive *archive);

    bool ignores_seed; /* so runs with different seeds share them */

    /* Whatever else they depend on, such as the bytes of a file that an option names. It also
     * tells apart several sets of tables of one algorithm. */
    const void *input;
    size_t input_size;
} gb_tables;

/* Loads the tables into `state` if the cache has them, and otherwise builds and saves them. */
gb_status gb_prepare_tables(const gb_setup *setup, const gb_tables *tables, void *state,
                            gb_error *error);

GB_END_C

#endif
