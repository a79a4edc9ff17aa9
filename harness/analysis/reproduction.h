/* Measures the figures of a published table, and judges them. Where the experiment sweeps a setting
 * that the table leaves open, they are measured under each value, and the best fit is kept. */
#ifndef HARNESS_ANALYSIS_REPRODUCTION_H
#define HARNESS_ANALYSIS_REPRODUCTION_H

#include "analysis/verdicts.h"
#include "experiment/published.h"

typedef struct figure_outcome {
    const summary *source;
    const summary_row *row; /* with one measurement; NULL if it was not run */
    bool is_exact;          /* it is the paper's own sample, and has no use for an interval */
    claim_verdict verdict;  /* if it has a tolerance */
} figure_outcome;

typedef struct setting_fit {
    char *setting;   /* such as "diagonal_cost=1.5, tie_break=high_g" */
    size_t compared; /* figures */
    double miss;     /* their mean distance from the published ones, as a share of those */
    size_t number;   /* among all settings */
} setting_fit;

typedef struct reproduction {
    const published_table *published;
    GPtrArray *summaries;     /* to be filled before reproduction_finish */
    GArray *figure_of;        /* size_t, by summary */
    figure_outcome *outcomes; /* by figure */
    GArray *fits;             /* of setting_fit, the best first; empty if nothing is left open */
} reproduction;

gb_status reproduction_create(const catalog *contents, const published_table *published,
                              reproduction **result, gb_error *error);
gb_status reproduction_finish(reproduction *self, gb_error *error);
void reproduction_destroy(reproduction *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reproduction, reproduction_destroy)

/* In reproduction_fit.c: fills in `fits`, and each outcome's source and row. */
gb_status reproduction_fit(reproduction *self, gb_error *error);

#endif
