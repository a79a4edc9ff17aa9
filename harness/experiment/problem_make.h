/* Problems that are made from a map in memory. */
#ifndef HARNESS_EXPERIMENT_PROBLEM_MAKE_H
#define HARNESS_EXPERIMENT_PROBLEM_MAKE_H

#include "experiment/experiment.h"

/* All of it is copied. The queries' ends and the patches lie on the map. */
typedef struct problem_content {
    const char *name;
    int32_t width, height;
    const uint8_t *letters;
    const double *own_costs; /* as in a gb_terrain, for a problem like one that has them; or NULL */
    const gb_layer *layers;
    size_t layer_count;

    /* Only `start`, `goal` and `patches_before` are read. */
    const problem_query *queries;
    size_t query_count;

    const problem_patch *patches; /* any make the problem dynamic */
    size_t patch_count;
} problem_content;

/* Under the movement, terrain, cost model, smoothing, limits, seed and journey of another problem.
 * The same content, written into its experiment as `rows` and `queries`, loads as the same problem.
 * That experiment outlives the new problem, but the model need not. */
gb_status problem_make_like(const problem *model, const problem_content *content, problem **result,
                            gb_error *error);

#endif
