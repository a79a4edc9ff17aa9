/* The one registry of searches, heuristics and cost models, built in or loaded. */
#ifndef GRIDBENCH_REGISTRY_H
#define GRIDBENCH_REGISTRY_H

#include <gridbench/search.h>

GB_BEGIN_C

typedef struct gb_registry gb_registry;

/* Holds the built-ins. NULL when memory is short. */
gb_registry *gb_registry_create(void);
void gb_registry_destroy(gb_registry *registry);

/* Checks the ABI version, the required functions, the option table and that the name is free.
 * Keeps a copy; strings and the option table are not copied. */
gb_status gb_registry_add(gb_registry *registry, const gb_descriptor *descriptor, gb_error *error);

/* Descriptors last as long as the registry. Cast one to the type that its `kind` names. */
size_t gb_registry_count(const gb_registry *registry);
const gb_descriptor *gb_registry_at(const gb_registry *registry, size_t index);

/* NULL, with a suggestion in `error`, when there is none. */
const gb_descriptor *gb_registry_find(const gb_registry *registry, gb_kind kind, const char *name,
                                      gb_error *error);

/* "search", "heuristic" or "cost model". */
const char *gb_kind_name(gb_kind kind);

/* A plugin names its descriptors once: GB_PLUGIN(&mine.info, &other.info); */
#ifdef __cplusplus
#define GB_PLUGIN_LINKAGE extern "C" __attribute__((visibility("default")))
#else
#define GB_PLUGIN_LINKAGE __attribute__((visibility("default")))
#endif
#define GB_PLUGIN(...) \
    GB_PLUGIN_LINKAGE const gb_descriptor *const gb_plugin[] = {__VA_ARGS__, NULL}

/* And the data that it reads, for results to record: GB_PLUGIN_FILES("*.table", "{weights}");
 * Paths are relative to the experiment, and may hold wildcards and an option's name in braces. */
#define GB_PLUGIN_FILES(...) \
    GB_PLUGIN_LINKAGE const char *const gb_plugin_files[] = {__VA_ARGS__, NULL}

GB_END_C

#endif
