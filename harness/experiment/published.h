/* A published table: a grid of figures, each of which says how it is to be measured. */
#ifndef HARNESS_EXPERIMENT_PUBLISHED_H
#define HARNESS_EXPERIMENT_PUBLISHED_H

#include "experiment/claims.h"

typedef struct published_figure {
    const char *printed; /* NULL for an empty cell */
    double value;        /* NaN for an empty cell, and for most words */
    bool is_word;        /* a share that was given as one, such as "nearly" */
    quantity quantity;

    /* Labels, ending with NULL. There are several where a swept option is left open. */
    const char *const *algorithms, *const *baselines;
    bool is_not_run; /* the results lack one of them, or the metric, which is then NULL */
    measure measure;
    average_unit average;
    claim_scope scope;
    int64_t same_queries; /* how many the paper used, if they are these very ones; else 0 */

    const char *tolerance; /* as written, or NULL */
    claimed_range range;
    const char *unjudged; /* why it can get no verdict though it has a tolerance, or NULL */
} published_figure;

typedef struct published_heading {
    const char *title;
    const char *group; /* or NULL */
} published_heading;

typedef struct published_table {
    const char *name, *title, *source; /* each may be NULL */
    published_heading *rows, *columns;
    size_t row_count, column_count;
    published_figure *figures; /* row by row */

} published_table;

static inline published_figure *published_at(const published_table *self, size_t row,
                                             size_t column) {
    return &self->figures[row * self->column_count + column];
}

#endif
