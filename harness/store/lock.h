/* Opening a file that only one process may write at a time. */
#ifndef HARNESS_STORE_LOCK_H
#define HARNESS_STORE_LOCK_H

#include "base/errors.h"

typedef enum lock_owner {
    LOCK_OF_PROCESS, /* not inherited by a fork, but lost when any descriptor of the file closes */
    LOCK_OF_DESCRIPTOR /* the reverse */
} lock_owner;

/* Opens or creates `path`, a working file of the results file `target`, which messages name. */
gb_status open_locked(const char *path, const char *target, lock_owner owner, int *descriptor,
                      gb_error *error);

/* Makes the creation or renaming of `path` survive a power cut. */
void sync_folder_of(const char *path);

#endif
