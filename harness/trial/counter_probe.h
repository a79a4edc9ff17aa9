/* The columns of a results file are fixed before its first row, but a program need not declare its
 * counters. One that does not is asked a query beforehand, and those in its reply are taken. */
#ifndef HARNESS_TRIAL_COUNTER_PROBE_H
#define HARNESS_TRIAL_COUNTER_PROBE_H

#include "experiment/experiment.h"

/* For each algorithm of the experiment, on its first problem. A crash is reported on stderr and
 * counted in `*crashes`. */
gb_status probe_counters(experiment *source, int *crashes, gb_error *error);

#endif
