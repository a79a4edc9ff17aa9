/* The files from which a program reads a grid. */
#ifndef HARNESS_PLUGINS_MAP_FILES_H
#define HARNESS_PLUGINS_MAP_FILES_H

#include "base/errors.h"

#include <gridbench/grid.h>
#include <jansson.h>

/* Writes them into `folder`, and gives `request` their paths. */
gb_status map_files_write(const gb_grid *grid, const char *folder, json_t *request,
                          gb_error *error);

/* Rewrites the parts that these cells have changed. */
gb_status map_files_update(const gb_grid *grid, const char *folder, const gb_cell *cells,
                           size_t count, gb_error *error);

#endif
