/* The columns of a results file are fixed before its first row, but a program need not declare its
 * counters. One that does not is asked a query beforehand, and those in its reply are taken. */
#ifndef HARNESS_RUN_OVERHEAR_H
#define HARNESS_RUN_OVERHEAR_H

#include "experiment/experiment.h"

gb_status overhear_counters(experiment *source, gb_error *error);

#endif
