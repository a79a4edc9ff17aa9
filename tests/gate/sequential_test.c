/* The statistics of `race`, on simulated rounds. */
#include "analysis/regression_race.h"

#include <criterion/criterion.h>
#include <math.h>

static race_test simulate(gb_random *random, double ratio, double noise, size_t rounds) {
    race_test test = race_test_start(0.05, 3);
    while (test.verdict == GATE_UNDECIDED && test.rounds < rounds) {
        double radius = sqrt(-2 * log(1 - gb_random_fraction(random)));
        race_test_add(&test,
                      ratio * exp(noise * radius * cos(2 * G_PI * gb_random_fraction(random))));
    }
    race_test_finish(&test);
    return test;
}

static int count_of(gate_verdict verdict, double ratio, double noise) {
    gb_random random = {7};
    int count = 0;
    for (int trial = 0; trial < 500; trial++) {
        count += simulate(&random, ratio, noise, 60).verdict == verdict;
    }
    return count;
}

Test(sequential, equal_sides_raise_no_alarm_at_any_noise) {
    cr_assert_leq(count_of(GATE_REGRESSION, 1, 0.02) + count_of(GATE_REGRESSION, 1, 0.1) +
                      count_of(GATE_REGRESSION, 1, 0.4),
                  1);
    cr_assert_geq(count_of(GATE_PASS, 1, 0.02), 495);
}

Test(sequential, ten_percent_is_caught_and_hardly_ever_passed) {
    cr_assert_geq(count_of(GATE_REGRESSION, 1.1, 0.04), 490);
    cr_assert_leq(count_of(GATE_PASS, 1.1, 0.4), 10);
}

Test(sequential, a_certain_but_small_slowdown_passes) {
    cr_assert_eq(count_of(GATE_PASS, 1.03, 0.001), 500);
    cr_assert_eq(count_of(GATE_IMPROVEMENT, 0.9, 0.001), 500);
}

Test(sequential, a_slowdown_that_does_not_repeat_is_not_reported) {
    race_test test = race_test_start(0.05, 1);
    for (int round = 0; round < RACE_LEAST_ROUNDS; round++) {
        race_test_add(&test, 2);
    }
    race_test_finish(&test);
    cr_assert_eq(test.verdict, GATE_UNDECIDED);
    for (int round = 0; round < RACE_LEAST_ROUNDS; round++) {
        race_test_add(&test, 1);
    }
    cr_assert_eq(test.verdict, GATE_PASS);
}

/* The logarithms have mean 0 and standard error 0.1 x sqrt(0.5). Student's t with 4 degrees of
 * freedom is 2.7764 at 97.5%, 3.4954 at 98.75% and 0.9410 at 80%. */
Test(sequential, noise_is_undecided_with_the_effect_that_could_have_been_seen) {
    static const double quantiles[] = {2.7764, 3.4954};
    for (size_t comparisons = 1; comparisons <= 2; comparisons++) {
        race_test test = race_test_start(0.05, comparisons);
        for (int step = -2; step <= 2; step++) {
            race_test_add(&test, exp(0.1 * step));
        }
        double error = 0.1 * sqrt(0.5);
        double quantile = quantiles[comparisons - 1];
        cr_assert_eq(test.verdict, GATE_UNDECIDED);
        cr_assert_float_eq(race_test_ratio(&test).high, exp(quantile * error), 1e-4);
        cr_assert_float_eq(race_test_detectable(&test), expm1((quantile + 0.9410) * error), 1e-4);
    }
}

Test(sequential, too_few_rounds_give_no_interval) {
    race_test test = race_test_start(0.05, 1);
    race_test_add(&test, 0.7);
    race_test_add(&test, 1.4);
    race_test_finish(&test);
    cr_assert_eq(test.verdict, GATE_UNDECIDED);
    cr_assert(isnan(race_test_ratio(&test).high) && isnan(race_test_detectable(&test)));
}

Test(sequential, a_mean_passes_only_after_a_long_round_and_never_while_clearly_worse) {
    mean_test test = {.least_effect = 0.05};
    mean_test_add(&test, 100, 100, false);
    cr_assert_eq(mean_test_verdict(&test), GATE_UNDECIDED);
    mean_test_add(&test, 100, 100, true);
    cr_assert_eq(mean_test_verdict(&test), GATE_PASS);
    mean_test_add(&test, 100, 400, false);
    for (int round = 0; round < MEAN_TEST_STREAK; round++) {
        cr_assert_eq(mean_test_verdict(&test), GATE_UNDECIDED);
        mean_test_add(&test, 100, 106, true);
    }
    cr_assert_eq(mean_test_verdict(&test), GATE_REGRESSION);
}
