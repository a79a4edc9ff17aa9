/* The functions in which the instructions of two results files were spent. */
#ifndef HARNESS_ANALYSIS_REGRESSION_FUNCTIONS_H
#define HARNESS_ANALYSIS_REGRESSION_FUNCTIONS_H

#include "analysis/regression_match.h"

/* Its own instructions, without those of the functions that it calls. */
typedef struct function_change {
    char name[FUNCTION_NAME_SIZE];
    double counts[SIDE_COUNT];
} function_change;

/* The queries of one algorithm that were compared. It starts as zeros. */
typedef struct compared_queries {
    GHashTable *calls[SIDE_COUNT]; /* from a problem and a query to how often it was asked */
} compared_queries;

void compared_queries_add(compared_queries *self, const matched_pair *pair);
void compared_queries_clear(compared_queries *self);

/* Gives the function_change of those queries, with the one that grew most first. It is empty unless
 * both files have functions. */
gb_status functions_compare(const results *const files[SIDE_COUNT], const char *label,
                            const compared_queries *queries, GArray **changes, gb_error *error);

#endif
