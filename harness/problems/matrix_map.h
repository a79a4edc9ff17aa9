/* A matrix as a map: what `terrain` says of its numbers, and the letters that stand for them. */
#ifndef HARNESS_PROBLEMS_MATRIX_MAP_H
#define HARNESS_PROBLEMS_MATRIX_MAP_H

#include "problems/letters.h"
#include "problems/matrix.h"

typedef struct value_cost {
    double value, cost;
} value_cost;

typedef enum other_rule { OTHER_REFUSED, OTHER_FIXED, OTHER_OWN_COST } other_rule;

/* The numbers from 0 to 9 are the letters of their digits, and are not here. */
typedef struct value_costs {
    const value_cost *named; /* by rising value, and nan last */
    size_t count;
    other_rule other; /* for every number that is not named */
    double other_cost;
} value_costs;

/* The letter of a number from 0 to 9, and else 0. */
static inline uint8_t value_digit(double value) {
    return value >= 0 && value <= 9 && value == (int)value ? (uint8_t)('0' + (int)value) : 0;
}

/* Negative, zero or positive; nan equals itself, and comes last. */
int value_compare(double one, double other);

/* Reads the mapping `terrain`, which may be NULL, into both. `named` belongs to the arena. */
gb_status terrain_read(memory_arena *arena, const yaml_node *node, letter_costs *letters,
                       value_costs *values, gb_error *error);

/* They append ": COST", and ", KEY: COST" for each rule. */
void cost_describe(double cost, GString *text);
void value_costs_describe(const value_costs *values, GString *text);

/* Whoever asks for one frees `grid.letters` and `cell_costs` with g_free, after a failure too. */
typedef struct matrix_map {
    letter_grid grid;
    double costs[256];
    uint64_t values_hash; /* of the numbers that its letters stand for; 0 if all are digits */

    /* As `own_costs` and its letter in a gb_terrain. The cheapest cells are plain free ones. */
    double *cell_costs;
    uint8_t cell_cost_letter;
} matrix_map;

/* The path outlives `input`. */
gb_status matrix_map_load(const matrix_source *source, const letter_costs *letters,
                          const value_costs *values, matrix_map *map, input_file *input,
                          gb_error *error);

#endif
