/* The runs of every arc of a hierarchy over a grid, so that no query unpacks a shortcut. */
#ifndef ALGORITHMS_SEARCH_PREPARED_TRAILS_H
#define ALGORITHMS_SEARCH_PREPARED_TRAILS_H

#include "hierarchy.h"
#include "runs.h"

/* Gives each arc a `trail` in place of its `via`: where its runs, which climb, end in `*runs`. They
 * begin where those of the next arc end. Each edge of the graph is a dogleg between `points`, which
 * are by rank. False when memory is short. The caller releases `*runs` in either case. */
bool gb_trails_build(gb_run **runs, gb_hierarchy *hierarchy, const gb_point *points,
                     const gb_grid *grid);

static inline const gb_run *gb_trail(const gb_run *runs, const gb_arc *arc) {
    return runs + arc[1].trail;
}

static inline size_t gb_trail_length(const gb_arc *arc) {
    return arc[0].trail - arc[1].trail;
}

static inline size_t gb_trails_length(const gb_hierarchy *hierarchy) {
    return hierarchy->arcs[0].trail;
}

#endif
