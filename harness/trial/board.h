/* What the trial service and its children share. Private to trial/. */
#ifndef HARNESS_TRIAL_BOARD_H
#define HARNESS_TRIAL_BOARD_H

#include "process/usage.h"
#include "trial/service.h"

/* One query in one repetition. */
typedef struct attempt {
    bool has_details; /* they are sent as a message */
    pid_t child;      /* that answered */
    trial_answer answer;
} attempt;

/* What a crash is blamed on. */
typedef enum child_stage { STAGE_LOADING, STAGE_PREPARING, STAGE_ANSWERING } child_stage;

enum {
    WARM_UP_QUERIES = 64,
    MOST_CELLS_AHEAD = 1 << 22 /* of the maps that a child holds for a batch */
};

typedef struct board_state {
    _Atomic int64_t kill_at;
    child_stage stage;
    size_t current; /* the attempt */

    service_report report;
    int64_t setup_ns;  /* the longest that one more child would take to be ready */
    bool has_programs; /* the child has started processes that still run */

    /* The last queries that were answered, by rising index, to warm up on. */
    size_t answered_count;
    problem_query answered[2 * WARM_UP_QUERIES];
} board_state;

/* It points into shared memory, so the service keeps every attempt that was made before a crash.
 * Only one of a service's children works at a time. */
typedef struct board {
    board_state *state;
    problem_query *queries; /* by position */
    attempt *attempts;      /* by position, then by repetition */
    bool *done;             /* likewise */
    size_t repetitions;
} board;

static inline size_t attempt_index(const board *self, size_t position, int32_t repetition) {
    return position * self->repetitions + (size_t)repetition;
}

/* Each but a load gets a reply. */
typedef enum request_kind {
    REQUEST_LOAD, /* followed by the upcoming spans, and then the problem's bytes */
    REQUEST_PREPARE,
    REQUEST_PASS,
    REQUEST_ASK,  /* the query at position 0; the reply has its packed recording */
    REQUEST_CALL, /* followed by the work's bytes, as is the reply */
    REQUEST_UNLOAD,
    REQUEST_END
} request_kind;

typedef struct child_request {
    request_kind kind;
    size_t number, upcoming_count;
    pass_request pass;
    ask_options asked;
    service_work *work; /* the child is a fork, so the address holds */
} child_request;

/* A reply begins with one of these as an int64_t. Before it may come messages that begin with an
 * attempt's index, which is followed by that attempt's packed details. */
enum {
    REPLY_FINISHED = -1,
    REPLY_FAILED = -2 /* followed by a gb_error */
};

/* The child's side. */
typedef struct service_child {
    const service_definition *definition;
    board shared;
    service_problem inherited;
    bool repeats_another; /* it serves a later block of repetitions */

    int channel;
    const instance *map;
    trial *opened;
    bool is_foreign, may_wait;
    bool is_first_problem;
    bool holds_other_problems; /* for a batch */
    memory_mark unprepared;
    int64_t last_ns; /* of the last query */
} service_child;

/* The body of a child's process. Fill in the first group of fields before. */
void child_serve(void *child, int channel);

void child_reply(const service_child *self, int64_t kind, const void *bytes, size_t size);
void child_note_memory(const service_child *self);

/* Makes the attempts that are not done yet, with the open trial. */
gb_status child_make_pass(service_child *self, const pass_request *request, gb_error *error);

#endif
