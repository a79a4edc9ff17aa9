/* The columns of a summary's table: those that were asked for, or the default ones. */
#ifndef HARNESS_REPORT_SUMMARY_COLUMNS_H
#define HARNESS_REPORT_SUMMARY_COLUMNS_H

#include "report/summary.h"

typedef enum count_kind {
    COUNT_QUERIES,
    COUNT_SOLVED,
    COUNT_UNANSWERED,
    COUNT_LONGER,
    COUNT_MAPS,
    NOT_A_COUNT
} count_kind;

extern const table_column count_columns[NOT_A_COUNT];

/* NOT_A_COUNT for any other name. */
count_kind count_named(const char *name);

/* Without the @DECIMALS that it may end with. The caller frees it with g_free. */
char *column_name(const char *written);

/* People are shown a default column only when it has something to say. Programs always get it. */
typedef enum showing {
    ALWAYS,
    IF_MEASURED,
    IF_POSITIVE,
    IF_SIZEABLE,            /* a KiB or more */
    IF_UNLIKE_PREVIOUS,     /* the measure before it */
    IF_WELL_ABOVE_PREVIOUS, /* likewise */
    IF_FOR_PROGRAMS,
    WITH_BASELINE,
    OVER_SEEDS,
    IF_GOAL_WORK,
    WITH_BASELINE_IF_GOAL_WORK
} showing;

typedef struct summary_column {
    count_kind count;
    size_t measure; /* its place, if it is not a count */
    showing shown;
    int digits, spare; /* as in a table_column */
    bool unranked;     /* a time without the work for goals, which would flatter those who do it */
} summary_column;

/* Appends to `columns`, and their measures to `measures`. */
gb_status summary_columns_choose(const results *file, summary_part part,
                                 const summary_options *options, GArray *columns, GArray *measures,
                                 gb_error *error);

bool summary_column_is_shown(const summary_column *column, const summary *source,
                             table_format format);

#endif
