/* Plain statistics. Intervals are in sample.h. */
#ifndef HARNESS_ANALYSIS_STATISTICS_H
#define HARNESS_ANALYSIS_STATISTICS_H

#include "base/quantity.h"
#include "experiment/statistic.h"

#include <gridbench/base.h>

/* Interpolates linearly, as NumPy does by default. Reorders `values`, of which none is NaN.
 * NaN if there are none. */
double statistics_quantile(double *values, size_t count, double fraction);

/* The probability that Student's t stays below a value, and the reverse. */
double student_probability(double t, double degrees);
double student_quantile(double probability, double degrees);

#endif
