/* What the readers of an experiment's parts share. */
#ifndef HARNESS_EXPERIMENT_READER_H
#define HARNESS_EXPERIMENT_READER_H

#include "experiment/estimates.h"
#include "experiment/sweep.h"
#include "plugins/loader.h"

enum { MOST_VARIANTS = 10000, MOST_VARIANTS_IN_ALL = 100000 }; /* of one entry, and of all */

struct experiment_storage {
    GPtrArray *configs;
    GHashTable *letter_tables; /* a set of GBytes, each a letter_costs */
    stack_store *stacks;
    stored_estimates *estimates;
    bool may_lack_problems;
    size_t variant_count;
    size_t option_bytes; /* roughly, of all configs */
};

/* Lists of keys, which end with NULL. */
extern const char *const experiment_keys[];
extern const char *const entry_keys[];
extern const char *const movement_keys[];

/* An experiment with only its defaults and the built-ins. */
experiment *experiment_create(const char *name, const char *folder);
gb_status experiment_read(experiment *self, const yaml_node *root, gb_error *error);

/* Adds the root's `plugins` and `programs` to the registry. The caller clears `loader`. */
gb_status read_foreign_code(experiment *self, plugin_loader *loader, gb_error *error);

/* Lists their code, and the data that the configurations read so far will use. */
gb_status list_foreign_files(experiment *self, const plugin_loader *loader, gb_error *error);

/* A name, or a mapping with a name and options, as one combination of a sweep gives it. */
typedef struct configured {
    const gb_config *config; /* belongs to the experiment */
    const yaml_node *node;   /* without sweeps or label */
    const char *text;        /* "landmarks(count=8)" */
} configured;

/* Settings are named by `prefix` and the option. The key `label` is left to the caller. */
gb_status read_config(experiment *self, sweep *swept, const char *prefix, gb_kind kind,
                      const yaml_node *node, configured *result, gb_error *error);

/* The same for a mapping of options only. */
gb_status read_options(experiment *self, sweep *swept, const char *prefix,
                       const gb_descriptor *descriptor, const yaml_node *node, configured *result,
                       gb_error *error);

/* The `label` of `node` with its placeholders filled in, or else `read->text`. */
gb_status fill_label(experiment *self, const yaml_node *node, const configured *read,
                     const char **label, gb_error *error);

gb_status place_counters(experiment *self, algorithm *owner, gb_error *error);
gb_status read_algorithms(experiment *self, const yaml_node *list, const algorithm **algorithms,
                          size_t *count, gb_error *error);

/* Checks the root's `limits`, and gives the experiment the loosest of them. */
gb_status read_limits(experiment *self, const yaml_node *node, gb_error *error);

/* One combination of them, without the limit of a preparation. */
gb_status read_query_limits(const yaml_node *node, sweep *swept, query_limits *limits,
                            gb_error *error);

/* Every combination of an entry's sweeps. `generated` is its generator's mapping, or NULL. */
gb_status read_variants(experiment *self, const yaml_node *entry, const yaml_node *generated,
                        const entry_variant **variants, size_t *count, gb_error *error);

/* The `tags` of an entry. The experiment's algorithms are already read. */
gb_status read_tags(experiment *self, entry_settings *entry, gb_error *error);

/* That no tag has the name of a swept setting. */
gb_status check_tags(const entry_settings *entry, const entry_variant *variant, gb_error *error);

/* Names each map_source after its file, with as much of the path as tells it from the others. */
void tell_maps_apart(memory_arena *arena, const GPtrArray *sources);

gb_status read_problems(experiment *self, const yaml_node *list, gb_error *error);

/* Finds mistakes in `claims`, `published`, `define` and `thresholds`. It comes last. */
gb_status claims_check(const experiment *checked, gb_error *error);

#endif
