/* How far a time may be off because of the process and the moment in which it was taken.
 *
 * Resampling queries cannot see that, since all of them share both. So the result is worked out
 * once from each block of repetitions, and the spread of those gives Student's interval. */
#ifndef HARNESS_ANALYSIS_NOISE_H
#define HARNESS_ANALYSIS_NOISE_H

#include "analysis/sample.h"

/* One query's numerator or divisor. */
typedef struct noise_term {
    double value;
    const GArray *times; /* by repetition; NULL if it does not come from a clock */
} noise_term;

/* Set the first two fields and zero the others. */
typedef struct noise {
    bool is_formula; /* its values may be 0 or negative, so they have no logarithm */
    bool is_unknown; /* the repetitions cannot show it */
    int timed_terms;
    guint repetitions;
    unit_sum *blocks;
} noise;

void noise_add(noise *self, noise_term value, noise_term divisor);
void noise_clear(noise *self);

typedef struct noise_margin {
    double reach; /* to each side, at 95%; of the logarithm, unless `is_linear` */
    bool is_linear;
    bool is_assumed; /* a generous allowance, good for a verdict but not to show as an interval */
} noise_margin;

noise_margin noise_margin_of(const noise *self);

/* Adds the margin to an interval, as an independent error. */
estimate noise_widen(noise_margin margin, estimate found);

/* Of Student's test that values and divisors are equal; NaN if the repetitions cannot tell. */
double noise_p_value(const noise *self);

#endif
