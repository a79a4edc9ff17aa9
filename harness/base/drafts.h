/* Files and folders that must not outlive the process that makes them, however it ends. */
#ifndef HARNESS_BASE_DRAFTS_H
#define HARNESS_BASE_DRAFTS_H

#include "base/errors.h"

#include <sys/types.h>

/* From now on a signal that ends the program first removes its drafts, and a limit on file sizes
 * fails like a full disk. Call it before any fork. */
void drafts_guard(void);

/* Removes this process's drafts, and lets the signal end it. A signal handler may call it. */
void drafts_end_by_signal(int signal_number);

/* Removes what a process that has ended left. */
void drafts_remove_of(pid_t owner);

/* A new folder under TMPDIR, by its absolute path, which is a draft. The caller frees `*path` with
 * g_free. */
gb_status draft_folder_create(char **path, gb_error *error);

/* A new file beside `target`, which is a draft. Returns its descriptor, or -1 with errno set. The
 * caller frees `*path` with g_free. */
int draft_file_create(const char *target, char **path);

/* Makes a draft of a file that exists. */
void draft_add(const char *path);

/* It is no draft any longer, as when it has been renamed. */
void draft_keep(const char *path);

/* With all that is in it; links are not followed. It need not be a draft. */
void draft_remove(const char *path);

#endif
