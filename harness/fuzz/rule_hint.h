/* Telling a fault from another rule. */
#ifndef HARNESS_FUZZ_RULE_HINT_H
#define HARNESS_FUZZ_RULE_HINT_H

#include "fuzz/examiner.h"

typedef struct rule_hint {
    const ground *made_of; /* whose rules the answers break */
    rule_set rules;
    int64_t answers;
} rule_hint;

rule_hint rule_hint_begin(const ground *made_of);

/* Has the case answered, if it has those rules, and keeps the other rules that its answers fit. */
gb_status rule_hint_try(rule_hint *self, examiner *judge, const fuzz_case *asked, gb_error *error);

/* Says so, or gives NULL if none fits. The caller frees both the sentence and the lines to paste.
 */
char *rule_hint_text(const rule_hint *self, char **lines);

/* After a run: prints on stderr the rule that each foreign search with wrong answers follows, if
 * those answers and its answers on some small maps all fit one. */
void rule_hints_print(const experiment *source, const char *results_path);

#endif
