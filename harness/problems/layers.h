/* The `layers` key: named numbers per cell, for cost models to read. */
#ifndef HARNESS_PROBLEMS_LAYERS_H
#define HARNESS_PROBLEMS_LAYERS_H

#include "problems/input.h"

/* Adds to the terrain the layers of `node`, which may be NULL. They belong to the arena. Appends an
 * input_file to `inputs` for each file. */
gb_status layers_load(memory_arena *arena, const yaml_node *node, const char *folder,
                      gb_terrain *terrain, GArray *inputs, gb_error *error);

#endif
