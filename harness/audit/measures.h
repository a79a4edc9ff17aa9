/* The numbers that an audit gives for a heuristic. Text and JSON are printed from their table. */
#ifndef HARNESS_AUDIT_MEASURES_H
#define HARNESS_AUDIT_MEASURES_H

#include "base/quantity.h"

#include <math.h>

typedef enum measure {
    MEASURE_MEAN_RATIO,
    MEASURE_LOWEST_RATIO,
    MEASURE_P5_RATIO,
    MEASURE_P25_RATIO,
    MEASURE_MEDIAN_RATIO,
    MEASURE_P75_RATIO,
    MEASURE_P95_RATIO,
    MEASURE_HIGHEST_RATIO,
    MEASURE_AGREEMENT,
    MEASURE_NEGATIVE,
    MEASURE_MUST_EXPAND,
    MEASURE_EXPANDED,
    MEASURE_BRANCHING,
    MEASURE_CALL_NS,
    MEASURE_GOAL_NS,
    MEASURE_PREPARE_NS,
    MEASURE_PREPARE_BYTES,
    MEASURE_COUNT
} measure;

typedef struct measure_declaration {
    const char *group, *key; /* in JSON; the group may be NULL */
    const char *title;       /* NULL leaves it out of the text */
    quantity quantity;
    enum { BY_MEAN, BY_LOWEST, BY_HIGHEST } pooled;
    double quantile; /* of the ratios, or 0 */
} measure_declaration;

static const measure_declaration audit_measures[MEASURE_COUNT] = {
    [MEASURE_MEAN_RATIO] = {"ratio", "mean", .title = "mean h/h*"},
    [MEASURE_LOWEST_RATIO] = {"ratio", "min", .pooled = BY_LOWEST},
    [MEASURE_P5_RATIO] = {"ratio", "p5", "5%", .quantile = 0.05},
    [MEASURE_P25_RATIO] = {"ratio", "p25", .quantile = 0.25},
    [MEASURE_MEDIAN_RATIO] = {"ratio", "median", "median", .quantile = 0.5},
    [MEASURE_P75_RATIO] = {"ratio", "p75", .quantile = 0.75},
    [MEASURE_P95_RATIO] = {"ratio", "p95", "95%", .quantile = 0.95},
    [MEASURE_HIGHEST_RATIO] = {"ratio", "max", .pooled = BY_HIGHEST},
    [MEASURE_AGREEMENT] = {.key = "agreement", "agreement", QUANTITY_FRACTION},
    [MEASURE_NEGATIVE] = {.key = "negative", "negative", QUANTITY_FRACTION},
    [MEASURE_MUST_EXPAND] = {.key = "must_expand", "must expand"},
    [MEASURE_EXPANDED] = {.key = "expanded", "A* expanded"},
    [MEASURE_BRANCHING] = {.key = "branching_factor", "branching"},
    /* The first goals also pay for the pages of the array, so the fastest sweep counts. */
    [MEASURE_CALL_NS] = {.key = "call_ns", "per call", QUANTITY_TIME, BY_LOWEST},
    [MEASURE_GOAL_NS] = {.key = "goal_ns", "per goal", QUANTITY_TIME},
    [MEASURE_PREPARE_NS] = {.key = "prepare_ns", "preparation", QUANTITY_TIME},
    [MEASURE_PREPARE_BYTES] = {.key = "prepare_bytes", "memory", QUANTITY_BYTES},
};

/* The sum or the extreme of `count` values. One that is NaN makes a mean unknown. */
typedef struct tally {
    double value, count;
} tally;

static inline void tally_add(tally *measures, measure which, tally more) {
    tally *own = &measures[which];
    if (audit_measures[which].pooled == BY_MEAN) {
        own->value += more.value;
    } else if (more.count > 0 &&
               (own->count == 0 ||
                (more.value < own->value) == (audit_measures[which].pooled == BY_LOWEST))) {
        own->value = more.value;
    }
    own->count += more.count;
}

/* NaN where there was nothing to measure. */
static inline double tally_result(const tally *measures, measure which) {
    tally own = measures[which];
    return own.count == 0 ? NAN
                          : own.value / (audit_measures[which].pooled == BY_MEAN ? own.count : 1);
}

#endif
