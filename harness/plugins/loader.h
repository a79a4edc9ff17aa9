/* What the loaders of libraries, Python files, programs and GPPC entries share. */
#ifndef HARNESS_PLUGINS_LOADER_H
#define HARNESS_PLUGINS_LOADER_H

#include "base/yaml.h"

#include <gridbench/registry.h>

/* A file of code that results depend on. */
typedef struct code_file {
    const char *path; /* can be opened from the current folder */
    const char *kind;
} code_file;

/* Data that the registry's entries from `first` to before `end` read. */
typedef struct data_pattern {
    const yaml_node *pattern; /* relative to the experiment; it may hold wildcards and {OPTION} */
    size_t first, end;
} data_pattern;

typedef struct plugin_loader {
    gb_registry *registry;
    const char *folder;          /* the experiment's */
    const yaml_node *algorithms; /* the experiment's, or NULL */
    int64_t limit_ns;            /* for a plugin's code to load; 0 for none */

    /* What has been loaded. The arena owns what these point to. */
    memory_arena *arena;
    GArray *code; /* of code_file */
    GArray *data; /* of data_pattern */
} plugin_loader;

/* Fill in the first group of fields before. */
void loader_init(plugin_loader *self);
void loader_clear(plugin_loader *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(plugin_loader, loader_clear)

void loader_add_code(plugin_loader *self, const char *path, const char *kind);

/* `patterns` belong to the registry's entries from `first` on. */
gb_status loader_add_data(plugin_loader *self, size_t first, const yaml_node *patterns,
                          gb_error *error);

/* Calls `body` in a supervised child, under the loader's limit. `answer` gets what it appends to
 * its own. A child that exits, crashes or hangs is an error. */
typedef gb_status probe_body(const void *user, GString *answer, gb_error *error);
gb_status loader_probe(const plugin_loader *self, probe_body *body, const void *user,
                       GString *answer, gb_error *error);

#endif
