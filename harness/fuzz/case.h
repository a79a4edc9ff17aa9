/* A case: one small map, and what a search that is prepared for it is asked. */
#ifndef HARNESS_FUZZ_CASE_H
#define HARNESS_FUZZ_CASE_H

#include "fuzz/ground.h"

#include <jansson.h>

enum { CASE_MOST_SIDE = 72, CASE_MOST_QUERIES = 32, CASE_MOST_CHANGES = 32 };

typedef struct case_query {
    gb_point start, goal;
} case_query;

typedef struct case_change {
    int32_t moment; /* the query that it precedes, or the step of each journey that it follows */
    gb_point at;
    uint8_t letter;
} case_change;

/* It can be copied, and sent to a process that was forked after its ground was made. */
typedef struct fuzz_case {
    const ground *made_of;
    int32_t width, height, query_count, change_count;
    case_query queries[CASE_MOST_QUERIES];
    case_change changes[CASE_MOST_CHANGES];          /* by rising moment */
    uint8_t letters[CASE_MOST_SIDE][CASE_MOST_SIDE]; /* [y][x] */
} fuzz_case;

/* The same arguments give the same case. */
void case_generate(const ground *made_of, uint64_t seed, uint64_t number, fuzz_case *made);

gb_status case_problem(const fuzz_case *self, problem **made, gb_error *error);

/* One query, on the map as it is at that moment. */
fuzz_case case_still(const fuzz_case *self, int32_t moment, case_query query);

/* As an entry of `problems`, without its movement and cost model. The caller releases it. */
json_t *case_json(const fuzz_case *self);

#endif
