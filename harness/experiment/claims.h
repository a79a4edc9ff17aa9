/* An experiment's `published:` figures and its `claims:`. */
#ifndef HARNESS_EXPERIMENT_CLAIMS_H
#define HARNESS_EXPERIMENT_CLAIMS_H

#include "experiment/experiment.h"
#include "experiment/keys.h"
#include "experiment/measure.h"

/* The `where:` and `by:` of a claim or of the published table. */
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
    const metric_info *metric;
    statistic statistic;
    const char *algorithm;
    const char *divided_by; /* or NULL */
    claimed_range range;
    claim_scope scope;
    bool is_published;    /* made from a published figure */
    const char *unjudged; /* why no measurement can decide it, or NULL */
} claim;

#define TIMES_NEED_RATIOS "times are judged as ratios"

/* Of its range and of what is measured for it. */
quantity claim_quantity(const claim *self);

typedef struct claim_set {
    GArray *published; /* of published_table */
    GArray *claims;    /* of claim: the published figures that have a tolerance, then `claims:` */
    memory_arena *arena;
} claim_set;

/* Reads both keys from the YAML file at `path`, or if that is NULL from the experiment that the
 * catalog holds. */
gb_status claim_set_load(const catalog *contents, const char *path, claim_set **result,
                         gb_error *error);
void claim_set_destroy(claim_set *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(claim_set, claim_set_destroy)

/* Checks both keys, and `thresholds:`, before a run. The experiment's algorithms and recipes are
 * already made. */
gb_status claims_check(const experiment *checked, gb_error *error);

#endif
