/* The table of distances that `landmarks` and `compressed_landmarks` share. */
#ifndef GRIDBENCH_HEURISTICS_LANDMARKS_H
#define GRIDBENCH_HEURISTICS_LANDMARKS_H

#include "embedding.h"

#define GB_PLACEMENT_OPTION                                                           \
    {                                                                                 \
        "placement", GB_OPTION_CHOICE,                                                \
            "each as far as possible from the earlier ones, or anywhere", "farthest", \
            .choices = "farthest|random"                                              \
    }

gb_embedding_recipe gb_landmarks_recipe(const gb_grid *grid);

#endif
