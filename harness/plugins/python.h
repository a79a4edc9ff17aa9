/* A Python file as a plugin. The package in scripts/gridbench says which functions it declares, and
 * serves each of them as a program. */
#ifndef HARNESS_PLUGINS_PYTHON_H
#define HARNESS_PLUGINS_PYTHON_H

#include "plugins/loader.h"

gb_status python_load(plugin_loader *loader, const char *path, gb_error *error);

#endif
