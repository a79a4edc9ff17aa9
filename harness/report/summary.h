/* The tables that sum up a results file. */
#ifndef HARNESS_REPORT_SUMMARY_H
#define HARNESS_REPORT_SUMMARY_H

#include "analysis/verdicts.h"
#include "report/table.h"

typedef enum summary_part {
    PART_SUMMARY,
    PART_JOURNEYS,
    PART_SMOOTHING,
    PART_PUBLISHED,
    PART_CLAIMS,
    PART_COUNT
} summary_part;

extern const char *const summary_part_names[PART_COUNT];

/* Which figures get their interval. */
typedef enum interval_choice {
    INTERVALS_OF_RATIOS,
    INTERVALS_OF_ALL,
    INTERVALS_OF_NONE
} interval_choice;

/* A zeroed one gives the default tables as text. Lists end with NULL, or are NULL. */
typedef struct summary_options {
    table_format format;
    interval_choice intervals;

    /* These shape the first three parts. Published figures and claims have their own. */
    const char *const *by;
    const char *wide; /* a key, or `algorithm`, whose values are groups of columns */
    const condition *where;
    size_t where_count;
    const char *const *algorithms; /* labels */
    const char *const *columns;    /* they replace the summary's, and the next two parts */
    const char *baseline;
    statistic statistic;
    average_unit average;
    const char *sort;   /* a heading as in CSV, with - in front for the highest first; or NULL */
    const char *choice; /* says how `algorithms` were chosen, or is NULL */

    const char *claims_path;    /* a file to take them from, in place of the experiment */
    const char *published_name; /* of the one published table to make, or NULL for all */
} summary_options;

static inline summary_request summary_request_of(const summary_options *options,
                                                 const measure *measures, size_t count) {
    return (summary_request){.measures = measures,
                             .measure_count = count,
                             .baseline = options->baseline,
                             .algorithms = options->algorithms,
                             .by = options->by,
                             .average = options->average,
                             .where = options->where,
                             .where_count = options->where_count};
}

typedef struct summary_tables {
    GPtrArray *parts[PART_COUNT]; /* of tables; only published ones may be several */
    size_t verdicts[CLAIM_OUTCOME_COUNT];
} summary_tables;

gb_status summary_tables_create(const results *file, const summary_options *options,
                                summary_tables *tables, gb_error *error);
void summary_tables_clear(summary_tables *tables);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(summary_tables, summary_tables_clear)

/* Prints one part, or with PART_COUNT every part that there is. */
void summary_tables_print(const summary_tables *tables, summary_part only, table_format format);

/* What --strict means: GB_FINDING if a claim fails. */
gb_status summary_tables_enforce(const summary_tables *tables, gb_error *error);

/* What a run ends with: the summaries, and how to see the rest. With `strict`, the verdicts too. */
gb_status summary_print(const char *path, bool strict, gb_error *error);

#endif
