/* What the two halves of the trial service share. Private to trial/. */
#ifndef HARNESS_TRIAL_SERVICE_STATE_H
#define HARNESS_TRIAL_SERVICE_STATE_H

#include "trial/board.h"

typedef struct child {
    watchdog guard;
    bool is_loaded;     /* with the service's present problem */
    bool is_reused;     /* it has served another */
    int64_t held_bytes; /* as counted in the room; 0 if it is not */
} child;

struct service {
    service_definition definition;
    bool is_foreign;
    board shared;
    size_t shared_size, posed;
    GHashTable *details; /* row_batch, by the index of an attempt that has some */
    GByteArray *message;
    child children[MOST_REPETITION_BLOCKS];

    service_problem loaded; /* its task is NULL if there is none */
    bool disqualified;      /* it could not be prepared, and every attempt gets this fault */
    fault disqualification;
};

/* How a request ended. Unless it finished, the child is gone. */
typedef struct ending {
    bool finished; /* the rest of the reply is then in the service's message */
    fault cause;
    gb_error error; /* that the child returned, if it did not die */
} ending;

void service_leave_room(const service *self, child *who);
void service_stop_child(service *self, child *who);
void service_send(service *self, const child *who, const child_request *request, const void *rest,
                  size_t size);
row_batch *service_new_details(service *self, size_t index);
ending service_await(service *self, child *who);
void service_end_child(service *self, child *who);

/* Sees to it that the child runs and has the problem. */
gb_status service_make_ready(service *self, child *who, gb_error *error);

/* A problem that cannot be made is the caller's error, and a death meanwhile the cost model's. */
gb_status service_explain_loading(service *self, ending *end, gb_error *error);

#endif
