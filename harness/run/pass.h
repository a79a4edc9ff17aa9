/* What happens in the process of one algorithm on one problem: it prepares, and then makes passes
 * over the queries that its worker names. */
#ifndef HARNESS_RUN_PASS_H
#define HARNESS_RUN_PASS_H

#include "process/watchdog.h"
#include "referee/referee.h"
#include "run/schedule.h"
#include "trial/trial.h"

/* One query, one algorithm, one repetition. */
typedef struct attempt {
    bool has_details; /* they are sent as a message */
    trial_answer answer;
} attempt;

enum { WARM_UP_QUERIES = 64 };

/* Memory shared with the worker, which so keeps every attempt that was done before a crash. */
typedef struct board {
    _Atomic int64_t kill_at;
    double bound;
    bool prepared;
    preparation figures;
    int64_t process_bytes; /* the most that any of its processes has grown; -1 if unknown */
    bool preparation_disturbed;
    bool restarts_cheaply;

    /* The rising places of the last queries that it answered, to warm up on. */
    size_t answered[2 * WARM_UP_QUERIES], answered_count;

    int64_t busy_ns;    /* in passes, without preparation and warm-up */
    size_t current;     /* the attempt that a crash is blamed on */
    attempt attempts[]; /* by position in the claim, then by repetition */
} board;

/* Asks for the attempts at some positions of a claim that are not done yet. */
typedef struct pass_request {
    span claim;
    size_t first, end;
    int32_t first_repetition, end_repetition;
    int64_t budget_ns; /* after which no further query is begun; 0 for no limit */
} pass_request;

/* A reply begins with one of these as an int64_t, or with an attempt's index, which is followed by
 * the packed details of that attempt. */
enum {
    PASS_FINISHED = -1,
    PASS_FAILED = -2 /* followed by a `fault` */
};

/* Answers requests until an empty one arrives. `done` is shared too, with a flag for each attempt.
 */
void pass_serve(const instance *map, const gb_config *config, board *shared, bool *done,
                int channel);

#endif
