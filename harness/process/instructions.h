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

/* The kinds of work that make up an answer. */
typedef enum counted_work {
    COUNTED_GOAL,
    COUNTED_UPDATE,
    COUNTED_QUERY,
    COUNTED_WORK_COUNT
} counted_work;

/* The instructions counted since the last call; -1 if they are not being counted. */
int64_t instructions_take(counted_work work);

/* Adds the last count of this kind to the profile, function by function. Call it for each count
 * that goes into an answer. */
void instructions_keep(counted_work work);

/* Gives each function of the profile with its own instructions. */
typedef void function_visitor(void *user, const char *name, int64_t instructions);
void instructions_profile(function_visitor *visit, void *user);
void instructions_clear_profile(void);

#endif
