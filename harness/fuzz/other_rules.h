/* The rules that a search may follow in place of the experiment's: other moves, other prices. */
#ifndef HARNESS_FUZZ_OTHER_RULES_H
#define HARNESS_FUZZ_OTHER_RULES_H

#include "fuzz/ground.h"
#include "measure/instance.h"

/* Four moves, or eight with one of 6 costs and 3 corner rules; each under one of 4 cost models. */
enum { OTHER_RULE_COUNT = (1 + 6 * 3) * 4 };

/* Those that all answers so far have fitted. */
typedef struct rule_set {
    bool fits[OTHER_RULE_COUNT];
} rule_set;

/* All that could be told from the ground's own. None for journeys or any-angle movement. */
rule_set other_rules_of(const ground *made_of);

bool rule_set_is_empty(const rule_set *self);

/* Removes those under which this answer breaks a promise. It may run a foreign cost model. */
gb_status rule_set_narrow(rule_set *self, const instance *map, const problem_query *query,
                          const walk *answer, gb_waypoints path, double bound, gb_error *error);

/* The lines of YAML for the one that differs least from the ground's. The caller frees them. */
char *rule_set_nearest(const rule_set *self, const ground *made_of);

/* One of `movement` and `cost_model` in these rules, as YAML. The caller frees it. */
char *rule_value(const entry_variant *rules, const char *key);

#endif
