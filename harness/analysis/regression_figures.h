/* The part of a comparison that holds figures to their thresholds. */
#ifndef HARNESS_ANALYSIS_REGRESSION_FIGURES_H
#define HARNESS_ANALYSIS_REGRESSION_FIGURES_H

#include "analysis/regression.h"

typedef struct figure_judge figure_judge;

/* The comparison has its figures and thresholds. */
figure_judge *figure_judge_create(comparison *result);
void figure_judge_destroy(figure_judge *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(figure_judge, figure_judge_destroy)

/* What the pairs of this kind must hold. */
const GPtrArray *figure_judge_metrics(const figure_judge *self, row_kind kind);

/* The mean over a row's calls. */
double figure_judge_mean(const figure_judge *self, guint figure, const matched_row *row);

/* For two runs that did the same job, or two preparations, of which one may be missing. Puts the
 * worst change into `found`, unless that holds a worse one. Runs come before preparations. */
void figure_judge_add(figure_judge *self, row_kind kind, const matched_pair *pair, change *found);

/* The same for only the figures of a run's path. */
void figure_judge_add_path(figure_judge *self, const matched_pair *pair, change *found);

/* For two runs that did not. */
void figure_judge_leave_out(figure_judge *self, const matched_pair *pair);

/* Judges the totals and the statistics, and appends their changes. */
void figure_judge_finish(figure_judge *self, GArray *changes);

#endif
