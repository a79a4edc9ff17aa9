/* Declarations of programs: the entries of `programs`, and what a Python file says of itself. */
#ifndef HARNESS_PLUGINS_DECLARATION_H
#define HARNESS_PLUGINS_DECLARATION_H

#include "plugins/loader.h"

extern const char *const program_keys[];

/* Adds an entry of `programs` to the registry. A GPPC entry is built, unless the cache has it. */
gb_status program_declare(plugin_loader *loader, const yaml_node *entry, gb_error *error);

/* The same for an entry that has no `command` or `gppc` of its own. */
gb_status program_declare_as(plugin_loader *loader, const yaml_node *entry,
                             const char *const *command, gb_error *error);

#endif
