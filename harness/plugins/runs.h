/* Paths that are given by the ends of straight and diagonal runs. */
#ifndef HARNESS_PLUGINS_RUNS_H
#define HARNESS_PLUGINS_RUNS_H

#include <gridbench/search.h>

/* Appends the cells from the path's end to `to`. A segment that is no run on the map is kept as a
 * leap, for the referee to find. False when memory is short. */
bool path_extend(gb_path *path, const gb_grid *grid, gb_point to);

#endif
