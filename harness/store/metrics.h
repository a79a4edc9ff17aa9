/* The metrics that tables, plots, claims and thresholds can name: the columns that are declared as
 * such (store/columns.c), those that are computed from them, and a file's declared counters. */
#ifndef HARNESS_STORE_METRICS_H
#define HARNESS_STORE_METRICS_H

#include "store/columns.h"

/* Of const metric_info: the built-in ones, then the counters and defined metrics of `contents`,
 * which may be NULL. The caller unrefs it. They last as long as their catalog. */
GPtrArray *metrics_list(const catalog *contents);

/* A name as users write it: in any letter case, and with or without a last _ns or _bytes. An
 * unknown one gets a suggestion. */
gb_status metric_find(const catalog *contents, const char *name, const metric_info **metric,
                      gb_error *error);

/* A built-in metric by its exact name, which must exist. It searches, so keep it out of loops. */
const metric_info *metric_named(const char *name);

static inline bool metric_is(const metric_info *metric, const char *name) {
    return g_str_equal(metric->name, name);
}

/* Reads one metric from the rows of one file. */
typedef struct metric_reader {
    const metric_info *metric;
    const catalog *contents;
    const stored_column *column; /* NULL if it is computed, or the file has no such counter */
} metric_reader;

/* `metric` may be another file's: counters are found by name. */
metric_reader metric_reader_for(const catalog *contents, const metric_info *metric);

/* `row` is of the metric's source. NaN when the value is unknown. */
double metric_read(const metric_reader *reader, const void *row);

#endif
