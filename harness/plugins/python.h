/* A Python file as a plugin. The package in scripts/gridbench says which functions it declares, and
 * serves each of them as a program. */
#pragma once

#include "plugins/loader.h"

gb_status python_load(plugin_loader *loader, const char *path, gb_error *error);
