/* The referee's shortest any-angle path. Private to referee/. */
#ifndef HARNESS_REFEREE_CORNERS_H
#define HARNESS_REFEREE_CORNERS_H

#include "referee/moves.h"

/* What each corner sees is kept from one search to the next, so the map must not change. */
typedef struct corner_search corner_search;

corner_search *corner_search_create(const rules *game);
void corner_search_destroy(corner_search *search);

/* The length in cells between two passable cells' corners; INFINITY if there is no path. False when
 * memory is short. */
bool corner_search_optimum(corner_search *search, gb_point start, gb_point goal, double *optimum);

#endif
