/* Which queries and algorithms a summary takes in, and the group that each query belongs to. */
#ifndef HARNESS_ANALYSIS_GROUPING_H
#define HARNESS_ANALYSIS_GROUPING_H

#include "analysis/summary.h"

/* Fails if the baseline is -1, unless `needing`, the name of what needs it, is NULL. */
gb_status check_baseline(const char *needing, int32_t baseline, gb_error *error);

typedef struct grouping grouping;

gb_status grouping_create(const catalog *contents, const summary_request *request,
                          grouping **result, gb_error *error);
void grouping_destroy(grouping *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(grouping, grouping_destroy)

/* Before the first query is placed. */
void grouping_want(grouping *self, query_cursor *cursor);

/* They last as long as the grouping. */
group_key *grouping_keys(const grouping *self, size_t *count);

bool grouping_takes_algorithm(const grouping *self, int32_t algorithm);

/* Groups are numbered from 0 as they appear. -1 for a query that is left out. */
int32_t grouping_place(grouping *self, const query_record *query);

/* The value of each key, lasting as long as the grouping. The caller frees the array. */
const char **grouping_values(const grouping *self, int32_t group, int32_t algorithm);

#endif
