/* Wilcoxon's signed-rank test, and Holm's correction. */
#ifndef HARNESS_ANALYSIS_SIGNED_RANK_H
#define HARNESS_ANALYSIS_SIGNED_RANK_H

#include <glib.h>

/* Two-sided. Zeros are dropped, and ties share their rank. Spoils `differences`, of double. */
double signed_rank_p_value(GArray *differences);

/* Corrects p-values in place for their number. A NaN is no test. */
void holm_correct(double *p_values, size_t count);

#endif
