/* One piece of work that may run foreign code, done in a watched child. */
#ifndef HARNESS_PROCESS_SUPERVISE_H
#define HARNESS_PROCESS_SUPERVISE_H

#include "process/watchdog.h"

typedef struct supervised {
    /* In the child, under the deadlines that it sets. It may send messages. */
    gb_status (*work)(void *user, int channel, gb_error *error);
    /* In the parent, for each of them; may be NULL. */
    void (*receive)(void *user, const GByteArray *message);
    void *user;

    bool died; /* before the work was done */
    fault cause;
} supervised;

/* Returns what the work does. If the child dies, the error says so, and the caller may know better
 * whom to blame: it is GB_FINDING unless the child was killed from outside. `subject` names the
 * work, as in "the audit". */
gb_status supervise(supervised *job, const char *subject, gb_error *error);

#endif
