/* A program at work on one grid: what its searches and its heuristics have in common. */
#ifndef HARNESS_PLUGINS_PROGRAM_SESSION_H
#define HARNESS_PLUGINS_PROGRAM_SESSION_H

#include "plugins/adapter_report.h"
#include "plugins/program_process.h"

typedef struct program_session {
    const program *source;
    const gb_grid *grid;
    gb_allocator *allocator;
    adapter_report *report;
    program_process *process;
    json_t *preparation; /* the fields of the request */
    json_t *prepared;    /* its reply */
    size_t charged_bytes;

    bool has_ends;
    gb_point last_ends[2]; /* of a search's last query */
} program_session;

/* A descriptor's `accepts`. */
gb_status session_accepts(const gb_grid *grid, const gb_config *config, gb_error *error);

/* Takes a process of the program, and has it prepare. */
gb_status session_open(const gb_setup *setup, program_session **opened, gb_error *error);
void session_close(program_session *self);

/* Tells the program that cells have changed. */
void session_update(program_session *self, const gb_cell *cells, size_t count);

/* Returns the reply, or NULL if it is an error, which goes to the report. A program that is beyond
 * asking again ends this process, as a plugin's crash would. */
json_t *session_ask(program_session *self, const json_t *request);

/* Ends this process over the last reply. `flaw` follows "gave a reply". */
_Noreturn void session_reject(program_session *self, const char *flaw);

/* A number in the last reply that cannot be negative; -1 if it is absent or null. */
int64_t session_amount(program_session *self, const json_t *value, const char *name);

#endif
