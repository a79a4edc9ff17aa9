/* A search on a copy of a map that can be edited, with a referee on the same copy. */
#ifndef HARNESS_JOURNEY_STAGE_H
#define HARNESS_JOURNEY_STAGE_H

#include "referee/referee.h"
#include "trial/measure.h"

typedef struct edit {
    gb_cell cell;
    uint8_t before, after;
} edit;

/* Others may read its fields. */
typedef struct stage {
    const experiment *source;
    const problem *task;
    const gb_config *config;

    gb_terrain terrain;
    GArray *edits; /* all that led to it, in order */
    size_t told;   /* how many of them the grid and the search know of */

    gb_grid *grid;
    subject *search;
    preparation prepared; /* of the first `search`, with the peak of them all */
    referee *judge;
    double bound;
} stage;

/* Takes `letters`, which are the map to begin with, from GLib's allocator. */
gb_status stage_create(const experiment *source, const problem *task, const gb_config *config,
                       uint8_t *letters, stage **created, gb_error *error);
void stage_destroy(stage *self);

preparation stage_preparation(const stage *self);

/* Whether the search's heuristic has tables, which depend on the maps that it has seen. */
bool stage_has_precomputed_heuristic(const stage *self);

/* Returns whether the letter is new. The referee sees it at once, the search at stage_tell. */
bool stage_write(stage *self, gb_cell cell, uint8_t letter);

typedef struct update {
    int64_t cells;   /* that differ from what the search was last told */
    int64_t time_ns; /* the search's own; the grid serves every search alike and is not timed */
    int64_t instructions; /* the same; 0 unless they are being counted */
} update;

gb_status stage_tell(stage *self, update *told, gb_error *error);

/* Makes the edits permanent. All of them have been told. */
void stage_keep_edits(stage *self);

/* Undoes the edits, so that what follows does not depend on them. */
gb_status stage_rewind(stage *self, gb_error *error);

/* A short query whose answer is thrown away. */
void stage_warm_up(stage *self, gb_point start, gb_point goal);

/* Times a query, and has the referee walk its path. A path that comes too late counts as none. */
measurement stage_find(stage *self, gb_query query, const query_limits *limits, walk *answer);

/* The optimum on the map as it is now. `query` gives the published length, or is NULL. */
gb_status stage_settle(stage *self, gb_point start, gb_point goal, const problem_query *query,
                       judgement *judged, gb_error *error);

/* Gives a settled answer its verdict. For a finding it returns the reason, which the caller frees
 * with g_free, and otherwise NULL. */
char *stage_check(const stage *self, judgement *judged);

#endif
