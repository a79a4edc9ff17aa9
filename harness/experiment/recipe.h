/* What an experiment says about one problem: checked as far as is possible without its map. */
#ifndef HARNESS_EXPERIMENT_RECIPE_H
#define HARNESS_EXPERIMENT_RECIPE_H

#include "experiment/experiment.h"
#include "problems/ends.h"
#include "problems/generator.h"
#include "problems/inflate.h"
#include "problems/matrix_map.h"
#include "problems/queries.h"
#include "problems/query_file.h"
#include "problems/scenario.h"

/* One combination of an entry's sweeps. */
typedef struct entry_variant {
    const char *text;
    const setting *swept;
    size_t swept_count;

    uint64_t seed;
    const char *rules; /* as in a problem */
    gb_movement movement;
    const letter_costs *terrain;
    value_costs values;   /* what `terrain` says of a matrix */
    input_file cost_file; /* its path is NULL when there is none */
    const gb_config *cost_model, *smoothing;
    const yaml_node *journey; /* without sweeps */
    query_limits limits;
    robot_shape robot;
    double occupancy_cost;
    generator generator; /* of MAP_GENERATED */
} entry_variant;

typedef enum map_kind { MAP_FILE, MAP_ROWS, MAP_IMAGE, MAP_GENERATED, MAP_DYNAMIC } map_kind;

/* What the problems of one entry share. */
typedef struct entry_settings {
    const yaml_node *node;
    metric_frame frame; /* as far as the entry gives it */
    bool has_origin, in_metres;
    query_plan queries;
    const query_file *query_file; /* of QUERIES_FILE */
    query_selection selection;
    double min_length; /* of a scenario's queries, as published */
    int64_t longest;   /* how many of them to keep; 0 for all */
    const setting *tags;
    size_t tag_count;
} entry_settings;

/* A file that holds one map, or a stack of them. */
typedef struct map_source {
    const char *path;
    location named_at;
    const char *name;    /* m, or d1/m where another file is called m too */
    const stack *planes; /* NULL for a file that is read when its map is loaded */
    plane_range chosen;
} map_source;

/* An experiment may have a million of these. */
struct recipe {
    const char *name, *map_name, *family;
    const entry_settings *entry;
    const entry_variant *variant;

    map_kind kind;
    const yaml_node *map;   /* the value of `map`, if there is one */
    const map_source *file; /* NULL unless the map comes from one */
    uint64_t map_index;     /* among the maps of a generator or a stack */
    const ends_plan *ends;  /* of QUERIES_ENDS */

    const scenario *scenario; /* or NULL */
    const scenario_query *queries;
    size_t query_count;
};

static inline bool recipe_has_index(const recipe *made) {
    return made->file && made->file->planes && made->file->planes->has_index;
}

/* The first and the last step of making a problem. Between them it gets its names, its map, its
 * seed and its queries. */
problem *problem_begin(const entry_variant *variant);
gb_status problem_finish(problem *self, gb_error *error);

#endif
