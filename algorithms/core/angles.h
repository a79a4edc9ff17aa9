/* The any-angle rule in the core: the grid of corners, and who is refused. */
#ifndef GRIDBENCH_CORE_ANGLES_H
#define GRIDBENCH_CORE_ANGLES_H

#include <gridbench/search.h>

/* Fills `moves`, by cell. */
void gb_find_corner_moves(const gb_grid *grid, uint8_t *moves);

/* These refuse, with the reason, what is wrong for the grid's rule. */
gb_status gb_search_fits_angles(const gb_search *search, const gb_config *config,
                                const gb_grid *grid, gb_error *error);
gb_status gb_heuristic_fits_angles(const gb_heuristic *heuristic, const gb_grid *grid,
                                   gb_error *error);

#endif
