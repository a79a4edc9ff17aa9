/* Threads that share out numbered tasks with their caller, and sleep in between. */
#ifndef HARNESS_PROCESS_THREADS_H
#define HARNESS_PROCESS_THREADS_H

#include <gridbench/context.h>

typedef struct thread_team thread_team;

/* `size` counts the caller, which is worker 0. The team is smaller if the system refuses threads.
 * It must not cross a fork. */
thread_team *thread_team_create(unsigned size);
void thread_team_destroy(thread_team *self);

unsigned thread_team_size(const thread_team *self);

/* As gb_run_tasks. Called from inside a task, it does all the work itself. */
void thread_team_run(thread_team *self, size_t count, gb_task *task, void *user);

#endif
