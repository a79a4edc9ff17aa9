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

#endif
