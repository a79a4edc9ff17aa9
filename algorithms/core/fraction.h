/* Decimals as exact fractions. */
#ifndef GRIDBENCH_CORE_FRACTION_H
#define GRIDBENCH_CORE_FRACTION_H

#include <gridbench/option.h>

#include <math.h>

typedef struct gb_fraction {
    int64_t numerator, denominator;
} gb_fraction;

static inline int64_t gb_common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* A positive number, rounded to six decimals, in lowest terms. */
static inline gb_fraction gb_fraction_of(double number) {
    int64_t millionths = llround(number * 1e6);
    int64_t divisor = gb_common_divisor(millionths, 1000000);
    return (gb_fraction){millionths / divisor, 1000000 / divisor};
}

static inline bool gb_has_six_decimals(double number) {
    return round(number * 1e6) / 1e6 == number;
}

/* Refuses a number in an option that gb_fraction_of would round. */
static inline gb_status gb_accepts_fraction(const gb_config *config, const char *option,
                                            gb_error *error) {
    if (gb_has_six_decimals(gb_config_number(config, option))) {
        return GB_OK;
    }
    return gb_fail(error, GB_BAD_INPUT, "%s: %s %s has more than six decimals; round it",
                   gb_config_descriptor(config)->name, option, gb_config_text(config, option));
}

#endif
