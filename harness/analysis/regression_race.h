/* The noisy gate: a sequential test of whether one algorithm has become slower.
 *
 * Each round gives one ratio of new time to old. At certain counts of rounds the test looks at
 * Student's interval for their mean logarithm. It passes once the interval lies below the least
 * effect. It suspects a regression once the interval lies above zero and the mean reaches the least
 * effect; it then forgets all rounds, and reports the regression only if fresh ones show it too. */
#ifndef HARNESS_ANALYSIS_REGRESSION_RACE_H
#define HARNESS_ANALYSIS_REGRESSION_RACE_H

#include "analysis/regression.h"
#include "base/quantity.h"

/* The rounds before the first look. */
enum { RACE_LEAST_ROUNDS = 5 };

typedef struct race_test {
    double least_effect; /* 0.05 for 5% */
    size_t comparisons;  /* tests that share the chance of a false alarm */
    gate_verdict verdict;
    double suspected; /* the ratio that is being measured again, or 0 */
    size_t rounds;    /* in all */

    /* Since the start, or since the suspicion. */
    size_t count, looks, last_look, next_look;
    double mean, squares; /* of the logarithms; Welford's sum of squared deviations */
} race_test;

race_test race_test_start(double least_effect, size_t comparisons);

/* Only while it is undecided. `ratio` is positive. */
void race_test_add(race_test *test, double ratio);

/* Takes a last look, when there is no time for more rounds. */
void race_test_finish(race_test *test);

/* The ratio, with the interval of the latest look if there are rounds enough for one. */
estimate race_test_ratio(const race_test *test);

/* The slowdown that a look would see four times in five at this noise; NaN with too few rounds. */
double race_test_detectable(const race_test *test);

/* The ratios above come from the least of several times, which drops a rare stall along with the
 * noise. This is a test of the mean of all calls. Noise in a mean is heavy-tailed, so it is a sign
 * test, on long rounds: those with enough calls in a row for a rare stall to show. */
typedef struct mean_test {
    double least_effect;
    double old_ns, new_ns; /* of every call so far */
    size_t long_rounds;
    size_t streak; /* of the latest long rounds, those that were slower by the least effect */
} mean_test;

/* Equal sides give such a streak at most once in 256 times, however noisy the machine is. */
enum { MEAN_TEST_STREAK = 8 };

/* Adds the times of all calls of one round. */
void mean_test_add(mean_test *test, double old_ns, double new_ns, bool is_long);

/* It passes if the latest long round was not slower, nor all calls together clearly so. */
gate_verdict mean_test_verdict(const mean_test *test);

#endif
