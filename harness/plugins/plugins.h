/* Loading plugins: shared libraries, C, C++ and Python sources, and entries of the GPPC's dynamic
 * track. plugins/declaration.h has programs. */
#ifndef HARNESS_PLUGINS_PLUGINS_H
#define HARNESS_PLUGINS_PLUGINS_H

#include "plugins/loader.h"

/* Whether its name makes it a plugin. Any other file is tried as a shared library. */
bool plugin_has_ending(const char *path);

/* Adds what the file at `path` declares to the registry. A .c, .cpp, .cc or .cxx file is compiled
 * first, unless the cache has it; the compiler's messages go to stderr as they are. An error is
 * located at `path`. */
gb_status plugin_load_with(plugin_loader *loader, const char *path, gb_error *error);

/* The same outside an experiment. `hash`, which may be NULL, gets the file's file_hash. */
gb_status plugin_load(gb_registry *registry, const char *path, uint64_t *hash, gb_error *error);

/* The paths of the user's own headers that a plugin, once loaded, was compiled from. None for a
 * shared library. The caller frees the array. */
GPtrArray *plugin_headers(const char *path);

/* Whether a search's code keeps its map in globals, so that a process can serve only one. */
bool config_needs_own_process(const gb_config *search);

/* The rest is for the process that creates planners. A program that allows reuse is kept when its
 * planner is destroyed, and serves the next. This ends those that are kept. */
void programs_end_kept(void);

/* What this process has spent on starting and preparing programs that do not allow reuse. */
int64_t programs_startup_ns(void);

/* The largest batch that one of a search's heuristics takes; 0 if none takes batches. */
size_t config_batch_size(const gb_config *search);

typedef struct upcoming_query {
    const gb_grid *grid;  /* the very one that the planner will get */
    const char *map_name; /* it lasts as long as the grid */
    uint64_t seed;
    gb_point start, goal;
} upcoming_query;

/* Says what `search` will be asked, in order, so that its heuristics can work in batches. The array
 * is copied, and replaces the last. A grid stays alive until its queries are done, or until the
 * next announcement, which may be empty. A query that is not announced is a batch of one. */
void programs_announce(const gb_config *search, const upcoming_query *queries, size_t count);

#endif
