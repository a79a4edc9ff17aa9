/* What fuzzing found, for a terminal, a bug report or a CI job. */
#pragma once

#include "fuzz/fuzz.h"
#include "gate/outcome.h"

/* `folder` has the faults' files. */
void fault_report_append(GString *out, const fuzz_result *result, const char *folder,
                         bool markdown);

/* The same as one test of a JUnit suite. */
void fault_report_add_test(gate_outcome *suite, const fuzz_result *result, const char *folder);
