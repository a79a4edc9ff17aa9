/* Sharing out numbered tasks between the caller and a pool of threads. */
#ifndef HARNESS_PROCESS_THREADS_H
#define HARNESS_PROCESS_THREADS_H

#include <glib.h>
#include <gridbench/context.h>

/* The pool must not cross a fork. Free it with g_thread_pool_free. */
GThreadPool *helpers_create(unsigned count);

/* As gb_run_tasks, with the caller as worker 0. Called from inside a task, it does all the work
 * itself. */
void helpers_run(GThreadPool *helpers, size_t count, gb_task *task, void *user);

#endif
