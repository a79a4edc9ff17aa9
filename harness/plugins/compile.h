/* Turns a plugin's source into a shared library in the user's cache. */
#ifndef HARNESS_PLUGINS_COMPILE_H
#define HARNESS_PLUGINS_COMPILE_H

#include "base/errors.h"

bool plugin_is_source(const char *path);

/* Where compiled plugins and entries are kept. The caller frees it with g_free. */
char *plugin_cache_folder(void);
gb_status plugin_cache_create(gb_error *error);

/* The caller frees `*library` with g_free. */
gb_status plugin_compile(const char *path, char **library, gb_error *error);

#endif
