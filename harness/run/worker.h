/* A worker: it takes queries, has every algorithm answer them in turn, and sends the judged rows
 * to the process that keeps the journal. */
#ifndef HARNESS_RUN_WORKER_H
#define HARNESS_RUN_WORKER_H

#include "run/survey.h"

typedef struct worker_orders {
    const experiment *source;
    survey *surveyed;
    schedule *work;
    int workers;
    const char *conditions;   /* from provenance_conditions */
    _Atomic int64_t *kill_at; /* for deadline_show */
} worker_orders;

/* The first byte of a worker's message. */
typedef enum worker_message {
    /* Followed by a packed row_batch, whose note is a receipt and then the conditions. It is
     * answered by an empty message once the rows are in the journal. */
    WORKER_ROWS,
    WORKER_ERROR, /* followed by a gb_error */
    WORKER_DONE
} worker_message;

/* The body of a worker's process; `orders` is a worker_orders. */
void worker_run(void *orders, int channel);

#endif
