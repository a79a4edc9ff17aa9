/* The files that a problem or an experiment was made from. */
#ifndef HARNESS_PROBLEMS_INPUT_H
#define HARNESS_PROBLEMS_INPUT_H

#include "base/yaml.h"

#include <gridbench/terrain.h>

enum { EXPERIMENT_MAX_PROBLEMS = 1000000 };

/* A file that the results depend on. `path` can be opened from the current folder. */
typedef struct input_file {
    const char *path;
    const char *kind; /* "map", "scenario", "patch", "image", "costs", "plugin", "data"... */
    uint64_t hash;    /* as file_hash gives it */
} input_file;

#endif
