/* Sweeps, as an odometer. A reader runs once per combination and asks for each value with
 * sweep_pick, so what one choice leaves open (the options of a heuristic) can be swept in turn.
 *
 *     do { read(...); } while (sweep_next(sweep));
 */
#ifndef HARNESS_EXPERIMENT_SWEEP_H
#define HARNESS_EXPERIMENT_SWEEP_H

#include "experiment/experiment.h"

typedef struct sweep sweep;

/* The arena gets the strings of the settings. */
sweep *sweep_create(memory_arena *arena);
void sweep_destroy(sweep *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sweep, sweep_destroy)

/* If `*node` is a list, replaces it by the item of this combination, and records it as the setting
 * `key`. `*node` may be NULL. */
gb_status sweep_pick(sweep *self, const char *key, const yaml_node **node, gb_error *error);

/* Picks the value of every key for which `sweeps`, if given, is true. Settings are named by
 * `prefix` and the key. Anything but a mapping is left as it is. */
gb_status sweep_pick_all(sweep *self, const char *prefix, bool (*sweeps)(const char *key),
                         const yaml_node **mapping, gb_error *error);

/* Gives the setting `key`, if it is swept, a better text than its YAML. */
void sweep_describe(sweep *self, const char *key, const char *value);

/* A copy, in the arena, of this combination's settings. */
const setting *sweep_settings(const sweep *self, size_t *count);

/* After a combination has been read: there are at least this many in all. */
double sweep_least_size(const sweep *self);

/* Moves on, with the last pick changing fastest. False after the last combination. */
bool sweep_next(sweep *self);

#endif
