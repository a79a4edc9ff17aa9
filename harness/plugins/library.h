/* Plugins that are shared libraries, or C or C++ sources of one. */
#ifndef HARNESS_PLUGINS_LIBRARY_H
#define HARNESS_PLUGINS_LIBRARY_H

#include "plugins/loader.h"

/* The code stays loaded until the process ends, so forked workers have it too. */
gb_status library_load(plugin_loader *loader, const char *path, gb_error *error);

#endif
