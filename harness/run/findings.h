/* The crashes and wrong answers of a finished run. */
#ifndef HARNESS_RUN_FINDINGS_H
#define HARNESS_RUN_FINDINGS_H

#include "experiment/experiment.h"

/* Prints on stderr each algorithm's first fault of each kind, with the command that repeats it.
 * A fault of foreign code is tried again, to find the earlier queries that it needs.
 * GB_FINDING if a search crashed or gave a wrong answer; one that was killed at a limit is none. */
gb_status findings_report(const experiment *source, const char *results_path, gb_error *error);

#endif
