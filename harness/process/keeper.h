/* A keeper stands between a parent and its child, and runs none of the child's code. Whatever the
 * child starts stays below the keeper, even a daemon, so the keeper can end it all. */
#ifndef HARNESS_PROCESS_KEEPER_H
#define HARNESS_PROCESS_KEEPER_H

#include <sys/types.h>

/* Like fork, but the parent gets the keeper's id. When the child or the parent ends, the keeper
 * kills everything below it and removes its drafts. It then ends in the way that the child did.
 * Of `child_end`, a descriptor, it keeps no copy. */
pid_t keeper_fork(int child_end);

/* Has the keeper do that now, and returns the child's wait status. */
int keeper_stop(pid_t keeper);

/* For a process that runs foreign code itself: it ends all that is below it when it exits. */
void keeper_stand_in(void);

#endif
