/* A forked child that exchanges messages with its parent and never outlives it. Nothing that it
 * starts outlives the child. */
#ifndef HARNESS_PROCESS_PROCESS_H
#define HARNESS_PROCESS_PROCESS_H

#include "base/errors.h"

#include <glib.h>
#include <sys/types.h>

typedef struct process {
    pid_t id; /* of its reaper; 0 when it is not running */
    int channel;
} process;

/* The child ends when `body` returns. It leaves Ctrl-C and SIGTERM to its parent, runs none of the
 * parent's exit handlers, and its standard output goes to standard error. */
typedef void process_body(void *user, int channel);
gb_status process_start(process *child, process_body *body, void *user, gb_error *error);

/* Kills the child unless it has ended. Returns its wait status, or 0 if it was not running. */
int process_stop(process *child);

/* "was ended by SIGSEGV (Segmentation fault)" or "exited with status 1". Free it with g_free. */
char *process_explain(int wait_status);

/* Both wait for the whole message, and are false once the other side has gone. */
bool message_send(int channel, const void *bytes, size_t size);
bool message_receive(int channel, GByteArray *bytes);

/* Zeroed memory that children forked later share with this process. Aborts like g_malloc. */
void *shared_create(size_t size);
void shared_destroy(void *block, size_t size);

#endif
