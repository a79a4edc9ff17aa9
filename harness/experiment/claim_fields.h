/* The fields that `claims:` and `published:` have in common. As in yaml.h, each reader accepts a
 * NULL node and then leaves its output alone. */
#ifndef HARNESS_EXPERIMENT_CLAIM_FIELDS_H
#define HARNESS_EXPERIMENT_CLAIM_FIELDS_H

#include "experiment/claims.h"

typedef struct claim_reader {
    claim_set *set;
    const catalog *contents;
    const yaml_node *not_run; /* values that `where` may name though nothing has them, or NULL */
} claim_reader;

claim_set *claim_set_create(void);
gb_status claim_set_read(claim_set *self, const catalog *contents, const yaml_node *root,
                         gb_error *error);

gb_status read_label(const claim_reader *reader, const yaml_node *node, const char **label,
                     gb_error *error);
static inline bool uses_baseline(const measure *meant) {
    return measure_needs_baseline(meant) || measure_is_count(meant);
}

/* From `metric`, `statistic` and `average`. The metric is NULL if it is listed as not run. */
gb_status read_measure(const claim_reader *reader, const yaml_node *fields, measure *result,
                       average_unit *average, gb_error *error);
gb_status read_statistic(const yaml_node *node, statistic *result, gb_error *error);

/* Reads the keys `where` and `by` of a mapping. */
gb_status read_scope(const claim_reader *reader, const yaml_node *mapping, claim_scope *scope,
                     gb_error *error);

/* A number such as 0.5, 50%, 1/2 or 3x; a time or a size with its unit. */
gb_status read_amount(const yaml_node *node, const char *what, quantity kind, double *amount,
                      gb_error *error);

/* A percentage is a share of the value, unless the value is a percentage itself: 5% with a
 * tolerance of 2% is 3% to 7%. Anything else is an amount. */
gb_status read_tolerance(const yaml_node *node, quantity kind, double value, claimed_range *range,
                         gb_error *error);

bool is_listed_as_not_run(const claim_reader *reader, const char *name);

#endif
