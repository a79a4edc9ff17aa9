/* What the caller of the library tells a search or a heuristic about its surroundings. */
#ifndef GRIDBENCH_CONTEXT_H
#define GRIDBENCH_CONTEXT_H

#include <gridbench/base.h>

GB_BEGIN_C

/* Fields are only ever added at the end. The library reads `size` bytes and takes the rest for
 * zero, so a caller fills in what it knows: (gb_context){sizeof(gb_context), .map_name = "den"}.
 * The context and what it points to outlive the planner or the estimator. */
typedef struct gb_context {
    size_t size;
    const char *map_name; /* as in the `map` column of results; NULL if unknown */
    const char *folder;   /* the experiment's, which its paths are relative to; NULL if unknown */
} gb_context;

GB_END_C

#endif
