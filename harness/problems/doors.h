/* Finding the doors of a map. Both functions return an array of `rectangle`. */
#ifndef HARNESS_PROBLEMS_DOORS_H
#define HARNESS_PROBLEMS_DOORS_H

#include "problems/journey_spec.h"

/* The rectangles that are drawn in these letters. */
GArray *doors_marked(const gb_terrain *terrain, const uint8_t *letters, size_t letter_count);

/* Straight gaps of at most `widest` cells in a wall, and the mouths of corridors that narrow. */
GArray *doors_in_gaps(const gb_terrain *terrain, int32_t widest);

#endif
