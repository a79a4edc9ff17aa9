#include "analysis/regression_race.h"

#include "analysis/statistics.h"

#include <math.h>

/* The chance that any look of any test wrongly finds a slowdown significant, before the least
 * effect and the second measurement make a false alarm rarer still. */
static const double false_alarm_chance = 0.05;
static const double wanted_power = 0.8;

/* A mean that is this far past the threshold never passes. */
static const double clearly_worse = 1.2;

static void forget_rounds(race_test *test) {
    test->count = 0;
    test->looks = 0;
    test->next_look = RACE_LEAST_ROUNDS;
    test->mean = 0;
    test->squares = 0;
}

race_test race_test_start(double least_effect, size_t comparisons) {
    race_test test = {
        .least_effect = least_effect, .comparisons = comparisons, .verdict = GATE_UNDECIDED};
    forget_rounds(&test);
    return test;
}

static double standard_error(const race_test *test) {
    double count = (double)test->count;
    return sqrt(test->squares / (count - 1) / count);
}

/* Look k gets the share 1 / (k (k + 1)) of the chance: these add up to 1 however many there are. */
static double margin(const race_test *test) {
    if (test->count < RACE_LEAST_ROUNDS) {
        return NAN;
    }
    double look = (double)MAX(test->looks, 1);
    double chance = false_alarm_chance / (double)test->comparisons / (look * (look + 1));
    return student_quantile(1 - chance, (double)test->count - 1) * standard_error(test);
}

static void look(race_test *test) {
    test->looks++;
    test->next_look = test->count + test->count / 2;
    double least = log1p(test->least_effect);
    double width = margin(test);
    if (test->mean + width < least) {
        bool faster = test->mean + width < 0 && test->mean <= -least;
        test->verdict = faster ? GATE_IMPROVEMENT : GATE_PASS;
    } else if (test->mean - width > 0 && test->mean >= least) {
        if (test->suspected > 0) {
            test->verdict = GATE_REGRESSION;
        } else {
            test->suspected = exp(test->mean);
            forget_rounds(test);
        }
    }
}

void race_test_add(race_test *test, double ratio) {
    double value = log(ratio);
    double deviation = value - test->mean;
    test->rounds++;
    test->count++;
    test->mean += deviation / (double)test->count;
    test->squares += deviation * (value - test->mean);
    if (test->count == test->next_look) {
        test->last_look = test->count;
        look(test);
    }
}

void race_test_finish(race_test *test) {
    if (test->verdict == GATE_UNDECIDED && test->looks > 0 && test->count > test->last_look) {
        look(test);
    }
}

estimate race_test_ratio(const race_test *test) {
    if (test->count == 0) {
        return (estimate){test->suspected > 0 ? test->suspected : NAN, NAN, NAN};
    }
    double width = margin(test);
    return (estimate){exp(test->mean), exp(test->mean - width), exp(test->mean + width)};
}

double race_test_detectable(const race_test *test) {
    if (test->count < RACE_LEAST_ROUNDS) {
        return NAN;
    }
    double reserve = student_quantile(wanted_power, (double)test->count - 1) * standard_error(test);
    return expm1(fmax(margin(test), log1p(test->least_effect)) + reserve);
}

void mean_test_add(mean_test *test, double old_ns, double new_ns, bool is_long) {
    test->old_ns += old_ns;
    test->new_ns += new_ns;
    if (is_long) {
        test->long_rounds++;
        test->streak = new_ns >= old_ns * (1 + test->least_effect) ? test->streak + 1 : 0;
    }
}

gate_verdict mean_test_verdict(const mean_test *test) {
    if (test->streak >= MEAN_TEST_STREAK) {
        return GATE_REGRESSION;
    }
    bool is_worse = test->new_ns > test->old_ns * (1 + test->least_effect) * clearly_worse;
    return test->long_rounds == 0 || test->streak > 0 || is_worse ? GATE_UNDECIDED : GATE_PASS;
}
