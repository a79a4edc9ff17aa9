/* The parts of requests to a program. The caller owns what these return. */
#ifndef HARNESS_PLUGINS_PROGRAM_MESSAGES_H
#define HARNESS_PLUGINS_PROGRAM_MESSAGES_H

#include <gridbench/grid.h>
#include <jansson.h>

json_t *point_json(gb_point point);
json_t *movement_json(gb_movement movement);

/* Without a fraction if it has none, so that a typed language can read it as an integer. */
json_t *number_json(double number);

/* `config` is a program's. */
json_t *options_json(const gb_config *config);

/* All about a map but its cells. `name` may be NULL. */
json_t *map_json(const gb_grid *grid, const char *name, uint64_t seed);

#endif
