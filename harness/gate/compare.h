/* A comparison of two results files, put into words. */
#ifndef HARNESS_GATE_COMPARE_H
#define HARNESS_GATE_COMPARE_H

#include "gate/outcome.h"

enum { DEFAULT_WORST = 5 };

/* The comparison outlives the outcome. */
gate_outcome *comparison_outcome(const comparison *compared, bool strict);

/* Notes the large changes of what does not gate. `place` is such as " at abc123", or "". */
void note_large_changes(gate_outcome *out, const comparison *compared, const char *place);

#endif
