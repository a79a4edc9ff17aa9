/* What Linux says about the memory that a run may use. */
#ifndef HARNESS_PROCESS_MACHINE_H
#define HARNESS_PROCESS_MACHINE_H

#include <stdint.h>

/* The physical memory, or the limit of this process's container or batch job if that is lower. */
int64_t machine_memory_bytes(void);

/* What one process may take when the experiment sets no limit. */
static inline int64_t machine_allowed_bytes(void) {
    return machine_memory_bytes() / 4 * 3;
}

/* The lowest memory limit on a process, or INT64_MAX. `membership` is the text of its
 * /proc/PID/cgroup, and `root` the folder where the control groups are mounted. */
int64_t machine_group_limit(const char *membership, const char *root);

/* How many processes the kernel has killed for lack of memory since it was booted. */
int64_t machine_memory_kills(void);

/* Makes this process the first that the kernel kills for lack of memory. */
void machine_offer_as_victim(void);

#endif
