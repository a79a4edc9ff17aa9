/* What Linux says that a process, with all that it has started, uses of memory and of the CPU. */
#ifndef HARNESS_PROCESS_USAGE_H
#define HARNESS_PROCESS_USAGE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

void usage_each_descendant(pid_t id, void (*visit)(pid_t id, void *user), void *user);

/* A process's resident memory without files and shared blocks; 0 if it has gone. It includes what
 * a plugin takes from malloc, which no allocator of ours sees. */
int64_t usage_private_bytes(pid_t id);

/* The sum of that over its descendants, and their number. */
typedef struct family_usage {
    int64_t bytes, processes;
} family_usage;

family_usage usage_below(pid_t id);

/* What this process holds from malloc, touched or not. */
int64_t usage_heap_bytes(void);

/* This process's memory at the moment from which growth is counted. */
typedef struct memory_mark {
    int64_t resident_bytes, mapped_bytes;
} memory_mark;

memory_mark usage_mark_memory(void);

/* The peaks of this process and its descendants since then; -1 if Linux does not say. */
int64_t usage_memory_since(memory_mark mark);

/* Whether a process that this one started has not been collected yet. */
bool usage_has_children(void);

/* The clocks of this thread, and those of every thread of this process and its descendants. */
typedef struct time_mark {
    int64_t wall_ns, own_cpu_ns;
    int64_t sleeps; /* how often this thread has given up its core */
    bool may_wait;
    int64_t all_cpu_ns, all_queued_ns;
} time_mark;

/* It is much cheaper for work that never waits for a thread, a program or a file. */
time_mark usage_mark_time(bool may_wait);

/* Whether this thread lost so much time to other work that its wall-clock times are wrong. */
bool usage_was_disturbed(time_mark since);

#endif
