/* The files from which a program reads a grid. */
#ifndef HARNESS_PLUGINS_MAP_FILES_H
#define HARNESS_PLUGINS_MAP_FILES_H

#include "base/errors.h"

#include <gridbench/grid.h>
#include <jansson.h>

/* The cost that a program is told for a cell; 0 if it is blocked. Where the price of a move follows
 * from the cell that it enters, this is that rate, and else the terrain's cost. */
double map_cell_cost(const gb_grid *grid, gb_point at);

/* Equal for grids whose cells and moves are. */
uint64_t map_fingerprint(const gb_grid *grid);

/* Writes them into `folder`, and gives `request` their paths. */
gb_status map_files_write(const gb_grid *grid, const char *folder, json_t *request,
                          gb_error *error);

/* The same as arrays with a plane for each grid. All have one size, and all or none are uniform. */
gb_status map_files_write_stack(const gb_grid *const *grids, size_t count, const char *folder,
                                json_t *request, gb_error *error);

/* What one grid adds to the files of a stack. */
size_t map_files_bytes(const gb_grid *grid);

/* Rewrites the parts that these cells have changed. */
gb_status map_files_update(const gb_grid *grid, const char *folder, const gb_cell *cells,
                           size_t count, gb_error *error);

#endif
