/* Runs an entry of the Grid-based Path Planning Competition's dynamic track as a search. */
#ifndef HARNESS_PLUGINS_GPPC_DYNAMIC_H
#define HARNESS_PLUGINS_GPPC_DYNAMIC_H

#include <gridbench/registry.h>

/* `library` is a handle from dlopen. */
bool gppc_is_entry(void *library);

/* The search is named after `path`: libMy-Entry.so gives my_entry. */
gb_status gppc_add_entry(gb_registry *registry, void *library, const char *path, gb_error *error);

#endif
