/* Map letters: what they cost, and rectangles of them. */
#ifndef HARNESS_PROBLEMS_LETTERS_H
#define HARNESS_PROBLEMS_LETTERS_H

#include "problems/input.h"

/* Users write printable ASCII. The bytes above it are given out here. */
enum {
    LETTER_FREE = '.',
    LETTER_BLOCKED = '@',
    LETTER_WATER = 'W',
    LETTER_UNKNOWN = '?',
    LETTER_OCCUPANCY = 128, /* plus an image's value from 1 to 99 */
    LETTER_NEAR_WALL = 230, /* plus a level below NEAR_WALL_LEVELS */
    LETTER_INFLATED = 255,
    NEAR_WALL_LEVELS = 20
};

typedef struct letter_costs {
    double costs[256]; /* 0 blocks */
    bool known[256];
} letter_costs;

/* Moving AI's: . G S cost 1, and @ O T W block. */
letter_costs letter_costs_default(void);

/* The same cells, on which every passable letter costs 1. */
gb_terrain terrain_without_weights(const gb_terrain *terrain);

/* Adds the `LETTER COST` lines of a warthog cost file. `path` outlives `input`. */
gb_status cost_file_read(const char *path, letter_costs *table, input_file *input, gb_error *error);

/* A scalar that is one printable letter. */
gb_status letter_read(const yaml_node *node, uint8_t *letter, gb_error *error);

/* `free`, `blocked`, which is 0, or a positive number. `what` is its key. */
gb_status letter_cost_read(const yaml_node *node, const char *what, double *cost, gb_error *error);

/* Whoever asks for one frees `letters` with g_free, after a failure too. */
typedef struct letter_grid {
    int32_t width, height;
    uint8_t *letters;
} letter_grid;

static inline size_t letter_grid_size(const letter_grid *grid) {
    return (size_t)grid->width * (size_t)grid->height;
}

/* Fills a new grid with one letter. The size is within the limits. */
gb_status letter_grid_create(int32_t width, int32_t height, uint8_t letter, letter_grid *grid,
                             gb_error *error);

/* That a size is within the limits. */
gb_status map_check_size(uint64_t width, uint64_t height, location where, gb_error *error);

/* GB_NO_MEMORY, with a message that gives the size. */
gb_status fail_map_memory(int32_t width, int32_t height, gb_error *error);

/* The letters of a map that have no value, so that one message can name them all. */
typedef struct unknown_letters {
    bool seen[256];
    size_t count;
    location first;
} unknown_letters;

/* That a row has `width` letters. `where` is the place of its first. */
gb_status letter_row_check(const char *row, size_t length, int32_t width, const bool known[256],
                           unknown_letters *unknown, location where, gb_error *error);

/* That there are none. `table_key` names the mapping that would make them known. */
gb_status unknown_letters_check(const unknown_letters *unknown, const char *table_key,
                                gb_error *error);

/* Reads `rows`: a list of strings, or one string of several lines. */
gb_status letter_grid_from_rows(const yaml_node *rows, const bool known[256], const char *table_key,
                                letter_grid *grid, gb_error *error);

#endif
