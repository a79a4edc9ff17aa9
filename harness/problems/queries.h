/* The keys `queries`, `every`, `sample` and `spread`. */
#ifndef HARNESS_PROBLEMS_QUERIES_H
#define HARNESS_PROBLEMS_QUERIES_H

#include "problems/problem.h"

/* In straight steps, as in the Moving AI scenarios. */
enum { BUCKET_WIDTH = 4 };

typedef enum query_kind {
    QUERIES_LISTED,
    QUERIES_FILE, /* see query_file.h */
    QUERIES_ENDS, /* see ends.h */
    QUERIES_CORNERS,
    QUERIES_RANDOM,
    QUERIES_BY_BUCKET
} query_kind;

typedef struct query_plan {
    query_kind kind;
    const yaml_node *node;
    int64_t count;   /* of random queries, or per bucket */
    int64_t buckets; /* 0 for as many as can be filled */
} query_plan;

gb_status query_plan_read(const yaml_node *node, query_plan *plan, gb_error *error);

/* Gives a problem whose terrain is complete its queries, unless they are in a file or are ends. The
 * changes among listed ones may write the `known` letters. */
gb_status queries_make(const query_plan *plan, const bool known[256], uint64_t seed,
                       problem *target, gb_error *error);

typedef struct query_selection {
    int64_t every, sample, spread; /* 1, 0 and 0 keep all */
} query_selection;

gb_status query_selection_read(const yaml_node *entry, query_selection *selection, gb_error *error);

/* Moves the chosen items, in order, to the front of their array, and returns their count. */
size_t queries_select(const query_selection *selection, uint64_t seed, void *items, size_t count,
                      size_t item_size);

#endif
