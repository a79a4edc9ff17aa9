/* Temporary folders for processes that may be killed at any moment. A folder is locked while its
 * maker lives, and whoever finds one unlocked removes it. */
#ifndef HARNESS_PLUGINS_SCRATCH_H
#define HARNESS_PLUGINS_SCRATCH_H

#include "base/errors.h"

typedef struct scratch {
    char *path; /* absolute; NULL when there is no folder */
    int lock;
} scratch;

gb_status scratch_create(scratch *folder, gb_error *error);
void scratch_remove(scratch *folder);

/* Has this process remove, as it exits, the folders of the children that it killed. */
void scratch_sweep_at_exit(void);

/* A folder with all that is in it. Links are not followed. */
void remove_tree(const char *path);

#endif
