/* What small maps are made of: one set of rules, and the kinds of cell that occur under it. */
#ifndef HARNESS_FUZZ_GROUND_H
#define HARNESS_FUZZ_GROUND_H

#include "experiment/recipe.h"

enum { GROUND_MOST_LETTERS = 8, GROUND_OBSTACLE = '@' };

typedef enum ground_changes { GROUND_FIXED, GROUND_PATCHED, GROUND_JOURNEYS } ground_changes;

/* A kind of passable cell. It has a letter that can be printed, even if the user's map has none. */
typedef struct ground_letter {
    uint8_t letter, original;
    double cost;
    size_t cell; /* of the sample, which has its values of the layers */
} ground_letter;

typedef struct ground {
    entry_variant rules; /* without smoothing and journey */
    problem model;       /* for problem_make_like */
    ground_changes changes;
    ground_letter letters[GROUND_MOST_LETTERS]; /* the first is the cheapest: plain ground */
    size_t letter_count;
    problem *sample; /* one of the user's, with its patches applied; or NULL */
} ground;

/* Takes the problem. */
ground *ground_of_problem(problem *sample);
void ground_destroy(void *item);

/* Some for each entry of `problems` and each of its rules; without problems, one for each rule. */
gb_status grounds_of_experiment(const experiment *source, GPtrArray *grounds, gb_error *error);

/* The letter that is most like a cell of the sample. */
uint8_t ground_letter_at(const ground *self, size_t cell);

/* Of a letter in one of the sample's layers. An obstacle has that of plain ground. */
double ground_layer_value(const ground *self, size_t layer, uint8_t letter);

static inline size_t ground_layer_count(const ground *self) {
    return self->sample ? self->sample->terrain.layer_count : 0;
}

#endif
