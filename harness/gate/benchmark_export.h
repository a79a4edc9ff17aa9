/* A results file as github-action-benchmark's `customSmallerIsBetter` JSON. */
#ifndef HARNESS_GATE_BENCHMARK_EXPORT_H
#define HARNESS_GATE_BENCHMARK_EXPORT_H

#include "store/results.h"

#include <stdio.h>

/* One entry for each algorithm, variant and metric: the mean over the solved queries. One more
 * counts the unanswered ones. Refuses a partial file. */
gb_status export_benchmarks(const results *file, FILE *out, gb_error *error);

#endif
