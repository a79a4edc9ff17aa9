/* A baseline is a results file that can be committed: it names no host and no folder above the
 * current one. */
#ifndef HARNESS_GATE_BASELINE_H
#define HARNESS_GATE_BASELINE_H

#include "store/results.h"

/* Refuses a file that is partial or empty, or that has a crash or a wrong answer. */
gb_status baseline_check(const results *file, gb_error *error);

/* Creates the folder of `target` if needed. */
gb_status baseline_write(results *file, const char *target, gb_error *error);

#endif
