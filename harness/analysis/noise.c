#include "analysis/noise.h"

#include "store/rows.h"

#include <math.h>

/* Without repetitions, each time is allowed this much, which makes a factor of 2 for a ratio. */
static const double assumed_reach = 0.49;

/* A query's time is the median of its calls, which one interrupted call does not move. So a call
 * counts as at most this factor away from it. */
static const double farthest_call = 2;

static double term_at(const noise *self, noise_term term, guint repetition) {
    double call = term.times ? g_array_index(term.times, double, repetition) : NAN;
    if (isnan(call)) {
        return term.value;
    }
    return self->is_formula ? call
                            : CLAMP(call, term.value / farthest_call, term.value * farthest_call);
}

void noise_add(noise *self, noise_term value, noise_term divisor) {
    /* The baseline, set against itself, has none. */
    if (value.times == divisor.times || isnan(value.value) || isnan(divisor.value)) {
        return;
    }
    guint count = (value.times ? value.times : divisor.times)->len;
    self->timed_terms = (value.times != NULL) + (divisor.times != NULL);
    self->is_unknown |= count < 2 || (self->repetitions > 0 && count != self->repetitions) ||
                        (divisor.times && divisor.times->len != count);
    self->repetitions = count;
    if (!self->is_unknown && !self->blocks) {
        self->blocks = g_new0(unit_sum, MOST_REPETITION_BLOCKS);
    }
    for (guint i = 0; !self->is_unknown && i < count; i++) {
        unit_sum *block = &self->blocks[repetition_block((int32_t)i, (int32_t)count)];
        block->values += term_at(self, value, i);
        block->divisors += term_at(self, divisor, i);
    }
}

void noise_clear(noise *self) {
    g_clear_pointer(&self->blocks, g_free);
}

typedef struct block_spread {
    double mean, error, degrees;
} block_spread;

static block_spread spread_of(const noise *self) {
    guint count = MIN(self->repetitions, MOST_REPETITION_BLOCKS);
    double mean = 0;
    double squares = 0;
    for (guint i = 0; i < count; i++) {
        double ratio = self->blocks[i].values / self->blocks[i].divisors;
        double distance = (self->is_formula ? ratio : log(ratio)) - mean;
        mean += distance / (i + 1);
        squares += distance * distance * i / (i + 1);
    }
    return (block_spread){mean, sqrt(squares / (count - 1) / count), count - 1};
}

noise_margin noise_margin_of(const noise *self) {
    if (self->timed_terms == 0) {
        return (noise_margin){0};
    }
    if (self->is_unknown) {
        double reach = self->is_formula ? INFINITY : assumed_reach * sqrt(self->timed_terms);
        return (noise_margin){reach, self->is_formula, .is_assumed = true};
    }
    block_spread spread = spread_of(self);
    /* Times that are all 0 have no logarithm, and no noise. */
    double reach = spread.error > 0 ? student_quantile(0.975, spread.degrees) * spread.error : 0;
    return (noise_margin){.reach = reach, .is_linear = self->is_formula};
}

estimate noise_widen(noise_margin margin, estimate found) {
    double value = found.value;
    if (margin.reach == 0 || isnan(found.low) || isinf(value)) {
        return found;
    }
    if (margin.is_linear) {
        return (estimate){value, value - hypot(value - found.low, margin.reach),
                          value + hypot(found.high - value, margin.reach)};
    }
    return value > 0 ? (estimate){value, value / exp(hypot(log(value / found.low), margin.reach)),
                                  value * exp(hypot(log(found.high / value), margin.reach))}
                     : found;
}

double noise_p_value(const noise *self) {
    if (self->timed_terms == 0 || self->is_unknown) {
        return NAN;
    }
    block_spread spread = spread_of(self);
    double t = fabs(spread.mean - (self->is_formula ? 1 : 0)) / spread.error;
    return isnan(t) ? 1 : 2 * student_probability(-t, spread.degrees);
}
