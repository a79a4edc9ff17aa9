/* A variant's rules as text, by which two results files can tell whether they had the same. */
#ifndef HARNESS_EXPERIMENT_RULES_H
#define HARNESS_EXPERIMENT_RULES_H

#include "experiment/recipe.h"

#define DEFAULT_OCCUPANCY_COST 2

/* By gb_corner_cutting, ending with NULL. */
extern const char *const corner_cutting_names[];

/* The caller frees it with g_free. */
char *rules_describe(const entry_variant *variant);

/* Whether they are the rules that the lengths in scenario files assume. */
bool rules_are_standard(const entry_variant *variant);

#endif
