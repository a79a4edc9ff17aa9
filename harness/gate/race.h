/* Times two racers against each other, in rounds, until each algorithm has a verdict.
 *
 * Every round starts both afresh. Two processes of one program can differ by several percent for
 * as long as they live, through where their memory happens to lie, so a pair of processes is one
 * sample however long it runs. Within a round they take turns on one core, in blocks of about a
 * millisecond and in random order, and each query counts with the least of its three times. The
 * mean of all calls is tested too, in long rounds. */
#ifndef HARNESS_GATE_RACE_H
#define HARNESS_GATE_RACE_H

#include "analysis/regression_race.h"
#include "gate/outcome.h"
#include "gate/series.h"

typedef struct race_request {
    const char *experiment_path;
    const char *experiment_folder; /* within a side that is a folder; NULL for that of the path */
    race_side sides[SIDE_COUNT];
    int64_t budget_ns;            /* 0 for the default */
    const char *const *overrides; /* see thresholds_read */
} race_request;

/* A long round asks one prepared search this often. */
enum { LONG_SERIES_CALLS = 300 };

/* Sums over the series of the round that is under way. */
typedef struct entry_round {
    bool is_long, had_long_series;
    double logarithms; /* of the ratios */
    size_t series_count, timed_calls;
    double old_ns, new_ns;
} entry_round;

typedef struct race_entry {
    char *label;
    race_test test;
    mean_test mean;
    char *failure; /* how the new racer crashed, hung or answered worse; or NULL */
    size_t rounds;
    size_t timed_calls;            /* behind `mean` */
    size_t queries, left_out, cut; /* as in a series_times */
    size_t most_calls;             /* in one series */
    GHashTable *sampled;           /* a set of query_times */
    entry_round round;
} race_entry;

gate_verdict entry_verdict(const race_entry *entry);

typedef struct race_result {
    GPtrArray *names, *variants; /* of the problems; NULL for one that was not loaded */
    GArray *entries;             /* one for each algorithm */
    int64_t elapsed_ns;
    bool abandoned; /* after a failure, before every algorithm had a verdict */
} race_result;

/* `text` is NULL for the default. */
gb_status race_budget_read(const char *text, int64_t *budget_ns, gb_error *error);

gb_status race_run(const race_request *request, race_result **result, gb_error *error);
void race_result_destroy(race_result *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(race_result, race_result_destroy)

gate_outcome *race_outcome(const race_result *result, bool strict);

#endif
