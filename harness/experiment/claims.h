/* An experiment's `published:` tables, its `claims:` and the metrics under `define:`. */
#ifndef HARNESS_EXPERIMENT_CLAIMS_H
#define HARNESS_EXPERIMENT_CLAIMS_H

#include "base/yaml.h"
#include "experiment/keys.h"
#include "experiment/measure.h"

/* The `where:` and `by:` of a claim . */
typedef struct claim_scope {
    const condition *where;
    size_t where_count;
    const char *const *by; /* as in a summary_request */
} claim_scope;

/* An end that is not set is infinite. */
typedef struct claimed_range {
    double minimum, maximum;
    bool above, below; /* the end itself is outside */
    double value;      /* NaN unless the range is a value with a tolerance */
} claimed_range;

typedef struct claim {
    const char *text;
    measure measure;
    average_unit average;
    const char *algorithm;
    const char *baseline; /* or NULL */
    claimed_range range;
    claim_scope scope;
} claim;

#define TIMES_NEED_RATIOS "times are judged as ratios"

typedef struct claim_set {
    GArray *published; /* of published_table */
    GArray *claims;
    memory_arena *arena;
} claim_set;

/* Defines the metrics of the catalog's experiment, and then those of the YAML file at `path`, which
 * may be NULL. It does nothing once the catalog has some. */
gb_status definitions_load(const catalog *contents, const char *path, gb_error *error);

/* Reads the three keys from that file, or if `path` is NULL from the catalog's experiment. */
gb_status claim_set_load(const catalog *contents, const char *path, claim_set **result,
                         gb_error *error);
void claim_set_destroy(claim_set *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(claim_set, claim_set_destroy)

#endif
