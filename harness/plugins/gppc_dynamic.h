/* Runs an entry of the Grid-based Path Planning Competition's dynamic track as a search. */
#ifndef HARNESS_PLUGINS_GPPC_DYNAMIC_H
#define HARNESS_PLUGINS_GPPC_DYNAMIC_H

#include "plugins/adapter_report.h"

#include <gridbench/registry.h>

/* `library` is a handle from dlopen. */
bool gppc_is_entry(void *library);

/* The search is named after `path`: libMy-Entry.so gives my_entry. */
gb_status gppc_add_entry(gb_registry *registry, void *library, const char *path, gb_error *error);

/* An entry gets a scenario's patches as they are, and not the cells that they changed. Show it each
 * one before the planner's update. `letters` outlives the planner. */
void gppc_show_patch(struct gppc_adapter *self, gb_point corner, int32_t width, int32_t height,
                     const uint8_t *letters);

/* In place of that update, where the patches changed nothing. False if none was shown. */
bool gppc_tell_patches(struct gppc_adapter *self);

#endif
