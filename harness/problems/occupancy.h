/* Images as maps, by the rules of Nav2's map server. */
#ifndef HARNESS_PROBLEMS_OCCUPANCY_H
#define HARNESS_PROBLEMS_OCCUPANCY_H

#include "problems/letters.h"
#include "problems/problem.h"

typedef enum occupancy_mode { MODE_TRINARY, MODE_SCALE, MODE_RAW } occupancy_mode;

typedef struct occupancy_map {
    const char *image; /* a path */
    occupancy_mode mode;
    bool negate;
    double free_threshold, occupied_threshold;
    metric_frame frame;
} occupancy_map;

/* A plain image: trinary, with the thresholds that ROS writes, and no frame. */
occupancy_map occupancy_map_default(const char *image);

/* Reads a mapping in an experiment, which needs only `image`. Strings belong to the arena. */
gb_status occupancy_map_read(memory_arena *arena, const yaml_node *node, const char *folder,
                             occupancy_map *map, gb_error *error);

/* Reads a ROS map's YAML file. `path` outlives `input`. Here and below, what is doubtful is added
 * to `warnings`, which frees its strings. */
gb_status occupancy_map_read_file(memory_arena *arena, const char *path, occupancy_map *map,
                                  input_file *input, GPtrArray *warnings, gb_error *error);

/* Refuses a plain image none of whose letters has a cost. */
gb_status occupancy_map_load(const occupancy_map *map, const double costs[256], letter_grid *grid,
                             input_file *input, GPtrArray *warnings, gb_error *error);

/* Prices the letters of values from 1 to 99, on the line from 1 at 0 to `full_cost` at 100. */
void occupancy_set_costs(double full_cost, double costs[256]);

#endif
