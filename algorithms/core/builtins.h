#ifndef GRIDBENCH_CORE_BUILTINS_H
#define GRIDBENCH_CORE_BUILTINS_H

#include <gridbench/search.h>

/* Everything that a new registry holds, ending with NULL. */
extern const gb_descriptor *const gb_builtins[];

/* The defaults, which the core needs by name. */
extern const gb_heuristic gb_euclidean, gb_manhattan, gb_octile;
extern const gb_cost_model gb_enter;

#endif
