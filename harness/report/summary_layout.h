/* Arranges a summary's rows in the lines and column groups of a table. */
#ifndef HARNESS_REPORT_SUMMARY_LAYOUT_H
#define HARNESS_REPORT_SUMMARY_LAYOUT_H

#include "analysis/summary.h"

typedef enum layout_shape {
    LAYOUT_LONG,         /* a line for each row, and one group */
    LAYOUT_BY_KEY,       /* a group for each value of the last key */
    LAYOUT_BY_ALGORITHM, /* a group for each algorithm */
} layout_shape;

typedef struct layout_line {
    const summary_row *first; /* its keys name the line */
    const char *label;        /* NULL where lines have no algorithm */
    size_t section;
    const summary_row **cells; /* by group; NULL where it has nothing */
} layout_line;

typedef struct summary_layout {
    layout_shape shape;
    size_t key_count; /* the summary's first keys name the lines */
    bool has_labels;
    GPtrArray *groups; /* their headings; one NULL in the long shape */
    GArray *lines;
    GPtrArray *families;
} summary_layout;

/* `rows` are some of the summary's, in its order. Without `has_labels`, the first algorithm of each
 * section stands for all. */
summary_layout summary_layout_make(const summary *source, const GPtrArray *rows, layout_shape shape,
                                   bool has_labels);
void summary_layout_clear(summary_layout *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(summary_layout, summary_layout_clear)

#endif
