/* The gate over the commits of a range. */
#ifndef HARNESS_GATE_HISTORY_H
#define HARNESS_GATE_HISTORY_H

#include "gate/revision.h"

/* The gate's judgement of one commit against an earlier one. */
typedef struct history_step {
    guint from, to; /* places in history.revisions */
    gate_verdict verdict;
    gate_outcome *evidence; /* only its findings and notes are filled in */
} history_step;

typedef struct history {
    repository source;
    GPtrArray *revisions; /* the oldest first */
    GPtrArray *files;     /* the results of each; NULL where it was not measured */
    GArray *steps;        /* history_step, in the order of the commits */
    history_step whole;   /* from the first measured commit to the last, if that says more */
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
