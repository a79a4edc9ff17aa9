/* The two racers of a race, always asked the same thing, and one series of queries: an
 * algorithm on a problem. */
#ifndef HARNESS_GATE_SERIES_H
#define HARNESS_GATE_SERIES_H

#include "analysis/regression_match.h"
#include "gate/racer.h"

typedef enum racers_state {
    RACERS_OPEN,
    RACERS_LATE,       /* the budget is spent */
    RACERS_NEW_FAILED, /* where the old racer did not */
    RACERS_BROKEN      /* the race itself is at fault */
} racers_state;

typedef struct racer_pair {
    racer sides[SIDE_COUNT];
    gb_random random;
    int64_t deadline;
    racers_state state;
    gb_error error; /* of the last two states */
} racer_pair;

/* Asks both, in random order. False, with the state set, unless both said "ok". */
bool racers_ask(racer_pair *self, const char *format, ...) GB_PRINTF(2, 3);

/* A series lasts `duration_ns`, and then goes on for `calls` unless `longest_ns` comes first. */
typedef struct series_length {
    int64_t duration_ns, longest_ns;
    size_t calls;
} series_length;

/* The times are those of the queries that were not left out. */
typedef struct series_times {
    int64_t least_ns[SIDE_COUNT]; /* each query with the least of its times */
    int64_t all_ns[SIDE_COUNT];   /* every call */
    size_t calls, timed_calls;    /* of each side */
    double median_ratio;          /* of the blocks' least times, new over old */
    size_t queries;
    size_t left_out; /* queries that the two sides did not both work on to the end or the limit */
    size_t cut;      /* queries on which only the new side met the time limit, and every time */
} series_times;

/* The least times of one query, summed over the blocks that drew it. */
typedef struct query_times {
    int64_t key; /* of the problem and the query's place in it */
    guint problem;
    int64_t index; /* in its source; -1 if neither side tells it */
    double length; /* of its path, or NaN */
    size_t draws;
    double least_ns[SIDE_COUNT];
} query_times;

typedef struct series_subject {
    guint problem; /* the loaded one */
    size_t query_count;
    GHashTable *queries; /* a set of query_times that the series adds to, or NULL */
} series_subject;

/* Times random queries of the loaded problem with the prepared algorithm. It means nothing unless
 * the state is still open. */
series_times series_run(racer_pair *self, series_subject subject, series_length length);

#endif
