/* What fuzzing found, for a terminal, a bug report or a CI job. */
#ifndef HARNESS_FUZZ_FAULT_REPORT_H
#define HARNESS_FUZZ_FAULT_REPORT_H

#include "fuzz/fuzz.h"
#include "gate/outcome.h"

/* `folder` has the faults' files. */
void fault_report_append(GString *out, const fuzz_result *result, const char *folder,
                         bool markdown);

/* The same as one test of a JUnit suite. */
void fault_report_add_test(gate_outcome *suite, const fuzz_result *result, const char *folder);

#endif
