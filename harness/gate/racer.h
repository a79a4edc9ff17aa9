/* One side of a race: a gridbench program, or this one with a plugin, in a process of its own. */
#ifndef HARNESS_GATE_RACER_H
#define HARNESS_GATE_RACER_H

#include "process/process.h"

typedef enum reply_kind { REPLY_OK, REPLY_ERROR, REPLY_DIED, REPLY_SILENT } reply_kind;

typedef struct racer {
    const char *path; /* as the user gave it */
    GPtrArray *command;
    process child;
    GString *unread;

    /* The last reply. */
    reply_kind kind;
    GString *reply; /* what followed "ok " */
    gb_error error; /* of any other kind */
    int64_t waited_ns;
} racer;

/* `path` is a plugin if its name ends like one, else a program, here or on the PATH. Clear the
 * racer even after a failure. */
gb_status racer_init(racer *self, const char *path, const char *experiment_path, gb_error *error);
void racer_clear(racer *self);

/* Starts a fresh process in place of any other, and agrees on the protocol. */
gb_status racer_start(racer *self, gb_error *error);

/* A racer that is silent for `patience_ns` is stopped. */
void racer_ask(racer *self, const char *request, int64_t patience_ns);

#endif
