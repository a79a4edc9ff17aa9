/* Loading plugins: shared libraries, C and C++ sources, and entries of the GPPC. */
#ifndef HARNESS_PLUGINS_PLUGINS_H
#define HARNESS_PLUGINS_PLUGINS_H

#include "base/errors.h"

#include <glib.h>
#include <gridbench/registry.h>

/* Adds what the file at `path` declares to `registry`. A .c, .cpp, .cc or .cxx file is compiled
 * first, unless the cache has it; the compiler's messages go to stderr as they are. The code stays
 * loaded until the process ends, so forked workers have it too.
 *
 * `hash`, which may be NULL, gets the file's file_hash. An error is located at `path`. */
gb_status plugin_load(gb_registry *registry, const char *path, uint64_t *hash, gb_error *error);

/* The paths of the user's own headers that a plugin, once loaded, was compiled from. None for a
 * shared library. The caller frees the array. */
GPtrArray *plugin_headers(const char *path);

#endif
