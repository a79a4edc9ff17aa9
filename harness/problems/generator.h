/* Seeded maps. They use only integers and gb_random, so every platform makes the same ones. */
#ifndef HARNESS_PROBLEMS_GENERATOR_H
#define HARNESS_PROBLEMS_GENERATOR_H

#include "problems/letters.h"

typedef enum generator_kind {
    GENERATE_OPEN,
    GENERATE_RANDOM,
    GENERATE_MAZE,
    GENERATE_ROOMS,
    GENERATE_WAREHOUSE
} generator_kind;

typedef enum obstacle_shape { SHAPE_SQUARE, SHAPE_DISC, SHAPE_WALL } obstacle_shape;

typedef struct generator {
    generator_kind kind;
    const char *name;
    int32_t width, height, count;
    uint64_t seed;

    double density; /* random */
    obstacle_shape shape;
    int32_t obstacle_size;

    int32_t room, door; /* rooms; in a maze, both are the corridor's width */
    double loops;

    int32_t shelf_length, shelf_depth, aisle, margin; /* warehouse */
} generator;

/* Reads a mapping with the key `generate`, without sweeps. `seed` is used unless it has its own. */
gb_status generator_read(const yaml_node *node, uint64_t seed, generator *settings,
                         gb_error *error);

gb_status generator_make(const generator *settings, uint64_t index, letter_grid *map,
                         gb_error *error);

#endif
