/* Picks each algorithm's best swept setting on some queries, to be reported on the others. A
 * setting that is picked and reported on the same queries looks better than it is. */
#ifndef HARNESS_ANALYSIS_CHOICE_H
#define HARNESS_ANALYSIS_CHOICE_H

#include "analysis/summary.h"

typedef struct setting_choice {
    GPtrArray *labels;   /* the algorithms that are left; it ends with NULL */
    GArray *where;       /* of condition: the request's, without the queries that were chosen on */
    GHashTable *queries; /* the query_identity of those */
    char *explanation;   /* a sentence */
} setting_choice;

/* The request's one measure decides. Clear the choice even after a failure. */
gb_status choose_settings(const results *file, const summary_request *request, condition on,
                          setting_choice *choice, gb_error *error);
void setting_choice_clear(setting_choice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setting_choice, setting_choice_clear)

#endif
