/* What a heuristic can tell its estimator, so that searches need not call it. */
#ifndef GRIDBENCH_CORE_ESTIMATOR_H
#define GRIDBENCH_CORE_ESTIMATOR_H

#include <gridbench/heuristic.h>

/* For a heuristic's `create`, on its `setup->heuristic`: every estimate equals this formula. */
void gb_estimator_offer_formula(gb_estimator *estimator, gb_formula formula);

#endif
