/* Questions to git. */
#ifndef HARNESS_BASE_GIT_H
#define HARNESS_BASE_GIT_H

#include "base/errors.h"

#include <glib.h>

/* Commits are shown by this many digits. */
enum { SHORT_COMMIT = 10 };

/* This process's environment without what points git at one repository, as a hook's does. The
 * caller frees it with g_strfreev. */
char **git_environment(void);

/* Runs git in `folder`. `answer`, which may be NULL, gets what it printed, without the last line
 * end; the caller frees that with g_free. An error holds git's own message. */
gb_status git_run(const char *folder, char **answer, gb_error *error, ...) G_GNUC_NULL_TERMINATED;

/* The same where a failure is an answer too: it gives NULL. */
char *git_ask(const char *folder, ...) G_GNUC_NULL_TERMINATED;

/* The commit that is checked out where the file or folder lies, with "-dirty" if a tracked file has
 * changed. NULL outside a repository, and without git. The caller frees it with g_free. */
char *git_commit_at(const char *path);

/* What git_commit_at gave, shortened. The caller frees it with g_free. */
char *commit_shorten(const char *commit);

#endif
