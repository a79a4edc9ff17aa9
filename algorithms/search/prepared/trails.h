/* The runs of every arc of a hierarchy over a grid, so that no query unpacks a shortcut. */
#ifndef ALGORITHMS_SEARCH_PREPARED_TRAILS_H
#define ALGORITHMS_SEARCH_PREPARED_TRAILS_H

#include "hierarchy.h"
#include "runs.h"

/* An arc's runs climb, from runs[ends[arc + 1]] to before runs[ends[arc]]. The owner releases both
 * arrays, after a failure too. */
typedef struct gb_trails {
    uint32_t *ends;
    gb_run *runs;
} gb_trails;

/* Each edge of the graph is a dogleg between `points`, which are by rank. False when memory is
 * short. */
bool gb_trails_build(gb_trails *trails, const gb_hierarchy *hierarchy, const gb_point *points,
                     const gb_grid *grid);

bool gb_trails_transfer(gb_trails *trails, const gb_hierarchy *hierarchy, gb_archive *archive);

static inline const gb_run *gb_trail(const gb_trails *trails, uint32_t arc) {
    return trails->runs + trails->ends[arc + 1];
}

static inline size_t gb_trail_length(const gb_trails *trails, uint32_t arc) {
    return trails->ends[arc] - trails->ends[arc + 1];
}

#endif
