/* All that the page can show. `view` makes each piece when it is asked for, and `report` puts the
 * same pieces into one file. */
#ifndef HARNESS_VIEW_CONTENT_H
#define HARNESS_VIEW_CONTENT_H

#include "experiment/stored.h"
#include "report/summary.h"
#include "view/packet.h"

/* An array of results: one for files that can be joined, or else one for each file, as for an old
 * and a new run of one experiment. */
gb_status sources_open(const char *const *paths, GPtrArray **sources, gb_error *error);

static inline bool metric_is_of_queries(const metric_info *metric) {
    return metric->source != ROWS_PREPARATIONS && !metric->of_map &&
           !metric_is_of_map_means(metric);
}

/* What is wrong with an answer, or else how it ended. */
static inline const char *outcome_name(const run_row *row) {
    bool is_wrong = run_row_is_finding(row) && row->status != GB_CRASHED;
    return is_wrong ? check_names[row->check] : status_names[row->status];
}

/* Their algorithms, problems, metrics and keys. */
void content_sources(const GPtrArray *sources, packet *out);

void content_summary(const summary_tables *tables, const summary_options *options, packet *out);
gb_status content_failures(const results *file, packet *out, gb_error *error);

typedef struct queries_request {
    const char *metric;
    const summary_options *options; /* for its algorithms, groups and conditions */

    /* Above 1, only about one query in so many is taken, and those with a wrong answer. */
    uint32_t one_in;
} queries_request;

/* One metric of each query, as the summary takes it in. */
gb_status content_queries(const results *file, queries_request request, packet *out,
                          gb_error *error);

typedef struct replay_request {
    row_key key;           /* its repetition is not used */
    const char *from, *to; /* other ends for the query, or NULL */
    stored_options stored;
    size_t most_steps;
} replay_request;

/* A query's map, true distances and best path; and one algorithm's search on it. */
gb_status content_ground(const results *file, replay_request request, packet *out, gb_error *error);
gb_status content_replay(const results *file, replay_request request, packet *out, gb_error *error);

#endif
