/* The gate over the commits of a range. */
#ifndef HARNESS_GATE_HISTORY_H
#define HARNESS_GATE_HISTORY_H

#include "gate/step.h"

typedef struct history {
    repository source;
    GPtrArray *revisions; /* those of the range, the oldest first, and then those inside merges */
    guint range_count;
    GPtrArray *steps; /* history_step: the worst verdict first, and of it the largest step */
} history;

/* Measures and judges what the folder does not hold yet. */
gb_status history_create(const revision_request *request, history **created, gb_error *error);
void history_destroy(history *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(history, history_destroy)

/* Draws the trend into the folder, and prints the steps. GB_FINDING if the gate fails. */
gb_status history_report(const history *self);

/* Compares and races only the two ends, which need not be related. Prints both reports, and keeps
 * them in the folder, which is emptied first. GB_FINDING if the gate fails. */
gb_status gate_pair(const revision_request *request, gb_error *error);

#endif
