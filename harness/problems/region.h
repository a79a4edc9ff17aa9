/* The largest set of passable cells that straight moves connect. Every movement rule can reach all
 * of it, so queries drawn from it have a path, and are the same in a sweep of the movement. */
#ifndef HARNESS_PROBLEMS_REGION_H
#define HARNESS_PROBLEMS_REGION_H

#include "base/errors.h"

#include <glib.h>
#include <gridbench/terrain.h>

/* A bit per cell, with a clear bit after each row and a clear row above and below. */
typedef struct region {
    size_t size; /* in cells; 0 if nothing is passable */
    int32_t height;
    size_t stride, word_count;
    uint64_t *bits;
    uint32_t *ranks; /* by word: how many bits are set before it */
} region;

gb_status region_find(const gb_terrain *terrain, region *largest, gb_error *error);

/* A zeroed region may be cleared. */
void region_clear(region *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(region, region_clear)

/* Counts its cells row by row; `rank` is below the size. */
gb_point region_cell(const region *self, size_t rank);

/* Its cells nearest to the map's top-left and bottom-right corners. It is not empty. */
void region_corners(const region *self, gb_point *top_left, gb_point *bottom_right);

#endif
