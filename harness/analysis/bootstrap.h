/* 95% intervals from resampling whole units. With few, skewed units the plain percentile bootstrap
 * is far too narrow, so this is the studentised one. */
#ifndef HARNESS_ANALYSIS_BOOTSTRAP_H
#define HARNESS_ANALYSIS_BOOTSTRAP_H

#include "analysis/sample.h"

/* On the right scale an interval cannot leave the range of its values, and is less skewed. */
typedef enum bootstrap_scale {
    SCALE_LINEAR,
    SCALE_LOGARITHM, /* for values that are not negative */
    SCALE_LOGIT      /* for values from 0 to 1 */
} bootstrap_scale;

/* Fills in the ends of `result`, whose value is the sum of the values over that of the divisors. */
void bootstrap_mean(const unit_sum *units, size_t count, bootstrap_scale scale, uint64_t seed,
                    estimate *result);

#endif
