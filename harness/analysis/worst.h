/* The queries on which each algorithm does worst against the baseline. */
#ifndef HARNESS_ANALYSIS_WORST_H
#define HARNESS_ANALYSIS_WORST_H

#include "analysis/summary.h"

typedef struct worst_query {
    int32_t problem, query, algorithm;
    answer_kind kind;
    double own, baseline; /* `own` is NaN if the algorithm gave no answer, which is worst of all */
    double badness;
} worst_query;

/* Appends to `found` up to `count` for each algorithm of the request but its baseline, the worst
 * first. The metric of the request's first measure decides: by its ratio to the baseline's, or
 * where neither more nor less is better, by how far it lies above that. Without a baseline, 1
 * stands for its value. */
gb_status worst_queries(const results *file, const summary_request *request, size_t count,
                        GArray *found, gb_error *error);

#endif
