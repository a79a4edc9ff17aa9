/* The workers of a run, and the loop that puts their rows into the journal. */
#ifndef HARNESS_RUN_POOL_H
#define HARNESS_RUN_POOL_H

#include "run/tally.h"
#include "run/worker.h"
#include "store/journal.h"

/* Returns when all is done, on an error, or on SIGINT or SIGTERM, whose number is then in
 * `*stopped_by`. By then no worker is left, and the journal is durable. */
gb_status pool_run(worker_orders *orders, journal *log, tally *count, int *stopped_by,
                   gb_error *error);

#endif
