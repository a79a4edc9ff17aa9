/* Metrics that users define, such as saved = max(0, 1 - expanded / baseline.expanded). */
#ifndef HARNESS_EXPERIMENT_FORMULA_H
#define HARNESS_EXPERIMENT_FORMULA_H

#include "base/yaml.h"
#include "store/metrics.h"

typedef struct formula_input {
    const metric_info *metric;
    bool of_baseline;
} formula_input;

typedef struct formula {
    metric_info metric;
    bool of_map_means; /* its inputs are a map's means, and it has one value for each map */
    bool needs_baseline, is_timed;
    size_t input_count;
    formula_input *inputs;
    double *values; /* of the inputs; fill them in before formula_evaluate */
    void *parser;
} formula;

/* Adds a metric to the catalog, in front of an earlier definition of that name. */
gb_status formula_define(catalog *contents, const char *name, const char *text, gb_error *error);

/* Defines those under `define` in an experiment's YAML. */
gb_status formulas_read(catalog *contents, const yaml_node *root, gb_error *error);

/* NaN if an input is unknown, or the result is no finite number. */
double formula_evaluate(const formula *self);

/* These three take NULL too. */
static inline bool metric_needs_baseline(const metric_info *metric) {
    return metric && metric->formula && metric->formula->needs_baseline;
}

static inline bool metric_is_of_map_means(const metric_info *metric) {
    return metric && metric->formula && metric->formula->of_map_means;
}

static inline bool metric_is_timed(const metric_info *metric) {
    return metric &&
           (metric->formula ? metric->formula->is_timed : metric->quantity == QUANTITY_TIME);
}

#endif
