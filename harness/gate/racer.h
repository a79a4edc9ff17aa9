/* One side of a race: a gridbench program, or this one with a plugin or a checkout, in a process of
 * its own. */
#ifndef HARNESS_GATE_RACER_H
#define HARNESS_GATE_RACER_H

#include "process/process.h"

typedef enum reply_kind { REPLY_OK, REPLY_ERROR, REPLY_DIED, REPLY_SILENT } reply_kind;

typedef struct race_side {
    const char *path;
    const char *directory; /* that it starts in, or NULL; with one, give absolute paths */
} race_side;

typedef struct racer {
    const char *path;      /* as the user gave it */
    const char *directory; /* that it starts in, or NULL */
    GPtrArray *command;
    process child;
    guint64 version; /* of the protocol */
    GString *unread;

    /* The last reply. */
    reply_kind kind;
    GString *reply; /* what followed "ok " */
    gb_error error; /* of any other kind */
    int64_t waited_ns;
} racer;

/* A side is a folder, a plugin, or else a program, here or on the PATH. A folder stands in for the
 * current one: the experiment's paths are taken from `experiment_folder` within it, which is by
 * default the folder in `experiment_path`. Clear the racer even after a failure. */
gb_status racer_init(racer *self, race_side side, const char *experiment_path,
                     const char *experiment_folder, gb_error *error);
void racer_clear(racer *self);

/* Starts a fresh process in place of any other, and agrees on the protocol. */
gb_status racer_start(racer *self, gb_error *error);

/* A racer that is silent for `patience_ns` is stopped. */
void racer_ask(racer *self, const char *request, int64_t patience_ns);

#endif
