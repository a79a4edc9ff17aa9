/* A running program that answers each line of JSON with one. It is held by a supervised child,
 * whose watchdog ends a program that hangs. */
#ifndef HARNESS_PLUGINS_CONVERSATION_H
#define HARNESS_PLUGINS_CONVERSATION_H

#include "base/errors.h"

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct conversation conversation;

/* `name` comes before each line of the program's log, and outlives the conversation. Without a
 * name the log is not shown. */
gb_status conversation_start(const char *name, const char *const *command, const char *folder,
                             conversation **started, gb_error *error);

/* A reply that is longer than 1 MiB by more than this is a flood. */
void conversation_allow(conversation *self, size_t more_reply_bytes);

/* Closes the program's input, and kills it if it does not take the hint. */
void conversation_end(conversation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(conversation, conversation_end)

/* The next request, with its `op` and its number, for the caller to fill in and release. */
json_t *conversation_request(conversation *self, const char *op);

/* The caller releases `*reply`. After GB_BAD_INPUT, which is a reply with an error, the program can
 * be asked again; after GB_ENVIRONMENT it cannot. The message follows the program's name: "exited
 * with status 1". */
gb_status conversation_ask(conversation *self, const json_t *request, json_t **reply,
                           gb_error *error);

typedef struct round_trip {
    int64_t time_ns;   /* from the request's first byte to the reply's last */
    int64_t queued_ns; /* the part of it in which either side waited for a core */
    size_t reply_bytes;
} round_trip;

/* Of the last request. */
round_trip conversation_round_trip(const conversation *self);

/* GB_ENVIRONMENT, with a message that gives `flaw` and quotes the last reply. */
gb_status conversation_reject(const conversation *self, const char *flaw, gb_error *error);

#endif
