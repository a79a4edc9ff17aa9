/* A search on a map of its own, which can be edited. */
#ifndef HARNESS_MEASURE_REPLANNER_H
#define HARNESS_MEASURE_REPLANNER_H

#include "measure/timed_search.h"

/* Others may read its fields. */
typedef struct replanner {
    const gb_config *config;
    instance *map;
    timed_search *search;
    GArray *edits;          /* all that led to the map, in order */
    size_t told;            /* how many of them the grid and the search know of */
    bool has_shown_patches; /* to a search that awaits an update for them */
} replanner;

/* Takes `letters`, which are the map to begin with, from GLib's allocator. */
gb_status replanner_create(const experiment *source, const problem *task, const gb_config *config,
                           uint8_t *letters, replanner **created, gb_error *error);
void replanner_destroy(replanner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(replanner, replanner_destroy)

/* Whether one of the search's heuristics has tables, which depend on the maps that it has seen. */
bool replanner_has_precomputed_heuristic(const replanner *self);

/* Returns whether the letter is new. The referee sees it at once, the search at replanner_tell. */
bool replanner_write(replanner *self, gb_cell cell, uint8_t letter);

/* The same for the problem's patches from `first` up to `end`. */
void replanner_apply_patches(replanner *self, size_t first, size_t end);

typedef struct update {
    int64_t cells;   /* that differ from what the search was last told */
    int64_t time_ns; /* the search's own; the grid serves every search alike and is not timed */
    int64_t instructions; /* the same; 0 unless they are being counted */
} update;

gb_status replanner_tell(replanner *self, update *told, gb_error *error);

/* Makes the edits permanent. All of them have been told. */
void replanner_keep_edits(replanner *self);

/* Undoes the edits, so that what follows does not depend on them. */
gb_status replanner_rewind(replanner *self, gb_error *error);

/* A short query whose answer is thrown away. */
void replanner_warm_up(replanner *self, gb_point start, gb_point goal);

#endif
