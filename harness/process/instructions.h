/* Counting the instructions of a query, by running the whole program under Callgrind. */
#ifndef HARNESS_PROCESS_INSTRUCTIONS_H
#define HARNESS_PROCESS_INSTRUCTIONS_H

#include "base/errors.h"

/* Replaces this process by `gridbench ARGUMENTS` under Callgrind, unless it is that already.
 * `arguments` ends with NULL. */
gb_status instructions_enter(const char *const *arguments, gb_error *error);

/* Whether this process runs under Callgrind, where times mean nothing. */
bool instructions_counted(void);

/* How much longer than usual anything may take in this process. */
int64_t instructions_slowdown(void);

/* Switches counting on or off. It costs a few instructions where nothing is counted. */
void instructions_toggle(void);

/* Call it before the first toggle of a process. */
void instructions_prepare(void);

/* The instructions counted since the last call; -1 if they are not being counted. */
int64_t instructions_take(void);

/* Adds what the last instructions_take counted to this process's profile, function by function.
 * Call it for each count that goes into a result. */
void instructions_keep(void);

/* Gives each function of the profile with its own instructions, and empties the profile. */
typedef void function_visitor(void *user, const char *name, int64_t instructions);
void instructions_profile(function_visitor *visit, void *user);

#endif
