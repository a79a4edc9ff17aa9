/* Makes a program of an entry for the classic track of the Grid-based Path Planning Competition. A
 * copy of its folder is built with scripts/gppc/main.cpp in place of its own. */
#ifndef HARNESS_PLUGINS_GPPC_CLASSIC_H
#define HARNESS_PLUGINS_GPPC_CLASSIC_H

#include "plugins/loader.h"

/* The competition's figures, which that main.cpp reports. */
extern const gb_counter gppc_counters[];

/* Builds the entry whose folder `node` names, unless the cache has it. The loader's arena
 * owns `*executable`. */
gb_status gppc_build(plugin_loader *loader, const yaml_node *node, const char **executable,
                     gb_error *error);

/* `path` did not load as a plugin. If it is an entry or a part of one, `error` is replaced by
 * advice on how to run that. */
void gppc_advise(const char *path, gb_error *error);

/* The start kits of the two tracks differ only in their points: the any-angle one has doubles. */
gb_angles gppc_track(const plugin_loader *loader, const char *folder);

#endif
