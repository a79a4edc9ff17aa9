/* The time limit of whatever this process is measuring. It raises a flag for a search that
 * cooperates, and shows the deadline to a watchdog for one that does not. */
#ifndef HARNESS_PROCESS_DEADLINE_H
#define HARNESS_PROCESS_DEADLINE_H

#include <stdatomic.h>
#include <stdint.h>

/* Times are those of clock_ns; 0 stands for never. Returns the flag that is raised at
 * `interrupt_at`. A run of short queries makes one system call per time limit, not per query. */
const volatile int *deadline_set(int64_t interrupt_at, int64_t kill_at);
void deadline_clear(void);

/* From now on `kill_at` is written here, where another process can see it. */
void deadline_show(_Atomic int64_t *kill_at);

#endif
