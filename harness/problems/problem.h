/* One problem in one variant, loaded: a map, its rules and its queries. */
#ifndef HARNESS_PROBLEMS_PROBLEM_H
#define HARNESS_PROBLEMS_PROBLEM_H

#include "problems/input.h"
#include "problems/journey_spec.h"

/* One value of a sweep: weight = 1.5, heuristic.count = 8, density = 0.2, cost_model = mean. */
typedef struct setting {
    const char *key, *value;
} setting;

typedef struct problem_query {
    int64_t index;        /* in its source */
    gb_point start, goal; /* on the map, but perhaps blocked */
    int32_t bucket; /* -1 if the source gives none: it is then the optimum / 4, rounded down */

    char published_text[24]; /* as printed in the scenario; empty when there is none */

    /* INFINITY where the scenario says that there is no path. NAN where it says nothing, or where
     * this problem's rules are not the ones that it assumes. */
    double published;
    double tolerance; /* how far the optimum may lie from `published` */

    size_t patches_before; /* how many of the problem's patches, from the first, precede it */
} problem_query;

/* Overwrites a rectangle, which lies within the map. */
typedef struct problem_patch {
    gb_point corner; /* top left */
    int32_t width, height;
    const uint8_t *letters; /* row by row */
} problem_patch;

/* Where a map lies in the world. */
typedef struct metric_frame {
    double resolution;              /* metres per cell; 0 if the map has no frame */
    double origin_x, origin_y, yaw; /* of the map's bottom-left corner; metres and radians */
} metric_frame;

typedef struct metric_point {
    double x, y;
} metric_point;

/* Per query. 0 stands for no limit. */
typedef struct query_limits {
    int64_t time_ns, expansions, memory_bytes;
    int64_t preparation_ns; /* for one algorithm on one map */
} query_limits;

/* It owns its terrain, queries and patches, and borrows the rest from its experiment. */
typedef struct problem {
    const char *name, *map_name, *family;
    const char *variant; /* "connectivity=4, density=0.2", or "" */
    const setting *swept;
    size_t swept_count;
    const setting *tags; /* the user's, and the `index` of a map in a stack */
    size_t tag_count;
    location where; /* of its entry */

    /* For its searches and journeys. It follows from the experiment's seed and the bare map, and
     * never from a name or a path. So variants that share a map share it too. */
    uint64_t seed;

    gb_terrain terrain; /* a journey may write to it, and sets `may_appear` for that */
    gb_movement movement;
    const gb_config *cost_model;   /* never NULL */
    const gb_config *smoothing;    /* NULL for none */
    const journey_spec *journey;   /* NULL for none; already applied to the terrain */
    const yaml_node *journey_node; /* from which that was read */
    query_limits limits;
    metric_frame frame;
    bool in_metres; /* `units: metres`: the user gives points in metres, and wants lengths so */

    problem_query *queries; /* at least one, by rising index */
    size_t query_count;

    /* Of a dynamic scenario, in the order in which they happen. The terrain is loaded as it is
     * before the first, with `may_appear` set. */
    bool dynamic;
    const problem_patch *patches;
    size_t patch_count;

    /* Of the size, letters, layers and patches, however the files were saved. */
    uint64_t content_hash;

    /* Movement, terrain costs and cost model as one line of YAML: equal rules give equal text. */
    const char *rules;

    const input_file *inputs;
    size_t input_count;

    GPtrArray *warnings; /* strings: what was doubtful in its files, or was put right */

    const struct entry_variant *made_under; /* see experiment/recipe.h */
    memory_arena *arena;
} problem;

void problem_destroy(problem *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(problem, problem_destroy)

/* Prints those of some problems' warnings that this process has not printed yet. */
void warnings_print(const GPtrArray *warnings);

/* How many of its queries have an end on this letter, where that is blocked. */
size_t problem_ends_blocked_by(const problem *self, uint8_t letter);

/* What blocks a cell, as in "on an obstacle". NULL for a cell that is open. */
const char *blocked_letter_text(uint8_t letter);
const char *blocked_cell_text(const gb_terrain *terrain, gb_point cell);

static inline bool problem_changes(const problem *task) {
    return task->journey || task->dynamic;
}

/* Makes it dynamic. The patches last as long as the problem. */
void problem_set_patches(problem *self, const problem_patch *patches, size_t count);

/* Of the size and the letters; and of those with the cells' own costs, layers and patches. */
uint64_t problem_hash_letters(const problem *self);
uint64_t problem_hash_content(const problem *self);

/* A cell whose letter has changed. */
typedef struct edit {
    gb_cell cell;
    uint8_t before, after;
} edit;

/* Writes the patches from `first` up to `end` into a map of the problem's size. Appends what
 * changed to `edits`, which may be NULL. */
void problem_apply_patches(const problem *self, size_t first, size_t end, uint8_t *letters,
                           GArray *edits);

/* A copy of the map as it is at this query. Free it with g_free. */
uint8_t *problem_letters_at(const problem *self, const problem_query *query);

/* Reads the keys `resolution` and `origin` of a mapping, as far as it has them. */
gb_status frame_read(const yaml_node *mapping, metric_frame *frame, gb_error *error);

/* `x` and `y` count cells from the map's top-left corner, so a cell's centre ends in .5. */
metric_point frame_to_metres(const metric_frame *frame, int32_t map_height, double x, double y);

/* The cell that holds a point. False if the point is off the map. */
bool frame_to_cell(const metric_frame *frame, const gb_terrain *terrain, metric_point point,
                   gb_point *cell);

/* The cell of a point in metres, or in whole cells. Refuses one that is off the map. */
gb_status problem_place_point(const problem *self, metric_point point, bool in_metres,
                              location where, gb_point *cell, gb_error *error);

/* Reads [x, y] in the problem's units, and checks that it is on the map. */
gb_status problem_read_point(const problem *self, const yaml_node *node, const char *what,
                             gb_point *cell, gb_error *error);

#endif
