/* Waiting for a child that runs a plugin's code, and stopping one that hangs or eats memory. */
#ifndef HARNESS_PROCESS_WATCHDOG_H
#define HARNESS_PROCESS_WATCHDOG_H

#include "process/process.h"

#include <gridbench/search.h>
#include <stdatomic.h>

/* Why a child gave no answer. */
typedef struct fault {
    gb_outcome outcome; /* GB_CRASHED, GB_TIME_LIMIT or GB_MEMORY_LIMIT */
    bool from_outside;  /* a stop, or a SIGKILL that was not ours */
    char reason[200];   /* a phrase that follows its subject: "exited with status 1" */
} fault;

typedef struct watchdog {
    const _Atomic int64_t *kill_at;    /* in shared memory; see deadline_show */
    int64_t allowed_bytes;             /* beyond those that it inherited */
    void (*while_waiting)(void *user); /* called a few times a second; may be NULL */
    void *user;
    bool ends_after_stop; /* once watchdog_stops is no longer `stops_before` */
    int stops_before;

    process child;
    process_body *body;
    void *body_user;
    int64_t inherited_bytes, memory_kills;
    /* The most growth that was seen while the child had processes of its own. Those may end before
     * the child can ask about them. */
    int64_t family_bytes;
    int64_t next_look;
} watchdog;

/* Starts the child. Fill in the first group of fields before. */
gb_status watchdog_start(watchdog *self, process_body *body, void *user, gb_error *error);

/* Waits for the child's next message. If none will come, it stops the child and says why. */
bool watchdog_receive(watchdog *self, GByteArray *message, fault *found);

/* Ends a supervised child as a crash would, with `reason` as the fault's. */
_Noreturn void watchdog_give_up(const char *reason);

/* How often this process has been stopped, as by Ctrl-Z, since its first child was started. The
 * clock runs on meanwhile, so times that span a stop are wrong. */
int watchdog_stops(void);

#endif
