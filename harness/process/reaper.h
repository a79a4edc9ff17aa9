/* A reaper stands between a parent and its child, and runs none of the child's code. Whatever the
 * child starts stays below the reaper, even a daemon, so the reaper can end it all. */
#ifndef HARNESS_PROCESS_REAPER_H
#define HARNESS_PROCESS_REAPER_H

#include <sys/types.h>

/* Like fork, but the parent gets the reaper's id. When the child or the parent ends, the reaper
 * kills everything below it and removes its drafts. It then ends in the way that the child did.
 * Of `child_end`, a descriptor, it keeps no copy. */
pid_t reaper_fork(int child_end);

/* Has the reaper do that now, and returns the child's wait status. */
int reaper_stop(pid_t reaper);

/* For a process that runs foreign code itself: it ends all that is below it when it exits. */
void reaper_stand_in(void);

#endif
