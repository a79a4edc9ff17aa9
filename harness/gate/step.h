/* The gate's judgement of one commit against an earlier one. */
#ifndef HARNESS_GATE_STEP_H
#define HARNESS_GATE_STEP_H

#include "gate/revision.h"

typedef struct history_step {
    revision *from, *to;
    gate_verdict verdict;
    double size;            /* the largest factor by which a figure got worse */
    gate_outcome *evidence; /* only its findings and notes are filled in */
    GArray *changes;        /* gate_finding: for each algorithm, every figure that moved */
    bool awaits_race;

    /* The history fills these in. */
    guint between;                 /* commits that lie between the two */
    const revision *first_between; /* or NULL */
    bool is_gradual;               /* no smaller step between them is a regression */
    const revision *merged_by;     /* the merge that brought `to` into the range, or NULL */
    const revision *culprit;       /* of a merge: the worst regression that it brought, or NULL */
} history_step;

/* Both commits have been measured. It races them unless `compare` has found a regression. */
gb_status step_judge(const repository *source, revision *from, revision *to, history_step **step,
                     gb_error *error);

/* Races them if that is still to do, so that a report can show all that changed. */
gb_status step_complete(const repository *source, history_step *step, gb_error *error);

void step_destroy(history_step *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(history_step, step_destroy)

#endif
