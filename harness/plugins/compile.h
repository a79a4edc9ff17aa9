/* Turns a plugin's source into a shared library in the user's cache. */
#ifndef HARNESS_PLUGINS_COMPILE_H
#define HARNESS_PLUGINS_COMPILE_H

#include "base/errors.h"

bool plugin_is_source(const char *path);

/* The caller frees `*library` with g_free. */
gb_status plugin_compile(const char *path, char **library, gb_error *error);

#endif
