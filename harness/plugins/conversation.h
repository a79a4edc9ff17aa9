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
 * name the log is not shown. A reply of more than `longest_reply` bytes is a flood. */
gb_status conversation_start(const char *name, const char *const *command, const char *folder,
                             size_t longest_reply, conversation **started, gb_error *error);

/* Closes the program's input, and kills it if it does not take the hint. */
void conversation_end(conversation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(conversation, conversation_end)

/* The caller releases `*reply`. After GB_BAD_INPUT, which is a reply with an error, the program can
 * be asked again; after GB_ENVIRONMENT it cannot. The message follows the program's name: "exited
 * with status 1". */
gb_status conversation_ask(conversation *self, const json_t *request, json_t **reply,
                           gb_error *error);

/* From the last request's first byte to its reply's last. */
int64_t conversation_round_trip_ns(const conversation *self);

/* GB_ENVIRONMENT, with a message that gives `flaw` and quotes the last reply. */
gb_status conversation_reject(const conversation *self, const char *flaw, gb_error *error);

#endif
