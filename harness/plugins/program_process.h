/* A running program with its folder of files. One that allows reuse outlives the planner that it
 * served, and is handed to the next that has the same options. */
#ifndef HARNESS_PLUGINS_PROGRAM_PROCESS_H
#define HARNESS_PLUGINS_PROGRAM_PROCESS_H

#include "plugins/conversation.h"
#include "plugins/program.h"

typedef struct program_process {
    const program *source;
    json_t *options;
    char *folder; /* a draft */
    conversation *talk;
    bool allows_reuse;
    int64_t started_ns; /* 0 once it has answered its first request */

    struct batch_cache *batches; /* NULL until it is asked for a batch */
} program_process;

/* A kept process for this configuration of a program, or else a new one. */
gb_status program_process_take(const gb_setup *setup, program_process **taken, gb_error *error);

/* It has answered the request that prepares it, and has said whether it can do so again. */
void program_process_is_ready(program_process *self, bool allows_reuse);

/* Keeps it if it allows reuse, and else ends it. */
void program_process_release(program_process *self);
void program_process_end(program_process *self);

/* Ends it, and this process too, as a plugin's crash would. `error` is a conversation's. */
_Noreturn void program_process_give_up(program_process *self, const gb_error *error);

/* A path in its folder that no earlier request has had, so that nothing that was written for one
 * can be taken for the answer to `request`. It becomes the request's `file`. */
char *program_process_name_file(const program_process *self, json_t *request);

#endif
