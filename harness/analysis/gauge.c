#include "analysis/gauge.h"

#include <math.h>

/* Equal costs that were summed in another order differ by less than this share. */
static const double rounding = 1e-12;

measure_slots measure_want(const measure *wanted, query_cursor *cursor) {
    measure_slots slots = {.metric = query_cursor_want(cursor, wanted->metric)};
    if (wanted->per) {
        slots.per = query_cursor_want(cursor, wanted->per);
    }
    if (wanted->kind == MEASURE_PAYOFF) {
        slots.prepare = query_cursor_want(cursor, metric_named("prepare_ns"));
        slots.goal_prepare = query_cursor_want(cursor, metric_named("goal_prepare_ns"));
    }
    return slots;
}

static double set_up_time(const measure_slots *slots, const query_answer *answer) {
    return answer->values[slots->prepare] - fmax(answer->values[slots->goal_prepare], 0);
}

reading measure_read(const measure *wanted, const measure_slots *slots, const query_answer *answer,
                     const query_answer *baseline) {
    double own = answer->values[slots->metric];
    if (wanted->kind == MEASURE_VALUE) {
        return (reading){own, wanted->per ? answer->values[slots->per] : 1};
    }
    if (!baseline) {
        return (reading){own, 1};
    }
    double other = baseline->values[slots->metric];
    if (wanted->kind == MEASURE_PAYOFF) {
        return (reading){set_up_time(slots, answer) - set_up_time(slots, baseline), other - own};
    }
    return (reading){own, other};
}

/* By how much the first is the better one. */
static double lead(const measure *wanted, double first, double second) {
    return wanted->metric->better == BETTER_HIGHER ? first - second : second - first;
}

void readings_set_against_rivals(const measure *wanted, reading *readings, size_t count) {
    double best = NAN;
    double second = NAN;
    for (size_t i = 0; i < count; i++) {
        double own = readings[i].own;
        if (isnan(best) || lead(wanted, own, best) > 0) {
            second = best;
            best = own;
        } else if (isnan(second) || lead(wanted, own, second) > 0) {
            second = own;
        }
    }
    for (size_t i = 0; i < count; i++) {
        readings[i].other = readings[i].own == best ? second : best;
    }
}

/* The greatest saving is 1 less the least ratio. */
static statistic mirrored(statistic wanted) {
    if (statistic_is_extreme(wanted)) {
        wanted.kind = wanted.kind == STATISTIC_MINIMUM ? STATISTIC_MAXIMUM : STATISTIC_MINIMUM;
    } else if (wanted.kind == STATISTIC_QUANTILE) {
        wanted.fraction = 1 - wanted.fraction;
    }
    return wanted;
}

gauge gauge_make(const measure *wanted) {
    bool is_paired = measure_is_ratio(wanted) || wanted->per;
    sample values = {.wanted = wanted->kind == MEASURE_SAVING ? mirrored(wanted->statistic)
                                                              : wanted->statistic,
                     .with_interval = wanted->interval,
                     .is_share = !is_paired && wanted->metric->is_share,
                     .is_paired = is_paired};
    return (gauge){.wanted = wanted, .values = values, .bounds = {.least = values, .most = values}};
}

void gauge_clear(gauge *self) {
    sample_clear(&self->values);
    bounded_sample_clear(&self->bounds);
    g_clear_pointer(&self->maps, g_array_unref);
}

void gauge_add(gauge *self, sample_origin origin, reading read) {
    if (isnan(read.own) || isnan(read.other)) {
        return;
    }
    if (measure_is_count(self->wanted)) {
        double ahead = lead(self->wanted, read.own, read.other);
        ahead = self->wanted->kind == MEASURE_WINS ? ahead : -ahead;
        read = (reading){ahead > rounding * fabs(read.other), 1};
    } else if (self->wanted->kind == MEASURE_SPEEDUP) {
        read = (reading){read.other, read.own};
    }
    sample_add(&self->values, origin, read.own, read.other);
}

void gauge_add_calls(gauge *self, sample_origin origin, const GArray *calls) {
    size_t known = 0;
    for (guint i = 0; i < calls->len; i++) {
        if (!isnan(g_array_index(calls, double, i))) {
            sample_add(&self->values, origin, g_array_index(calls, double, i), 1);
            self->values.further_calls += known++ > 0;
        }
    }
}

void gauge_add_to_map(gauge *self, size_t map, reading read) {
    if (isnan(read.own) || isnan(read.other)) {
        return;
    }
    if (!self->maps) {
        self->maps = g_array_new(false, true, sizeof(unit_sum));
    }
    g_array_set_size(self->maps, MAX(self->maps->len, (guint)map + 1));
    unit_sum *sum = &g_array_index(self->maps, unit_sum, map);
    *sum = (unit_sum){sum->values + read.own, sum->divisors + read.other, sum->count + 1};
}

reading gauge_map_mean(const gauge *self, size_t map) {
    const unit_sum *sum =
        self->maps && map < self->maps->len ? &g_array_index(self->maps, unit_sum, map) : NULL;
    if (!sum || sum->count == 0) {
        return (reading){NAN, NAN};
    }
    return (reading){sum->values / (double)sum->count, sum->divisors / (double)sum->count};
}

/* `total` holds the extra time for preparing, and the time that is saved on the queries. */
static double payoff(unit_sum total) {
    if (total.divisors > 0) {
        return ceil(fmax(total.values, 0) / total.divisors);
    }
    return total.divisors == 0 && total.values == 0 ? NAN : INFINITY;
}

static estimate gauge_estimate(const gauge *self, uint64_t seed) {
    unit_sum total = self->values.total;
    if (measure_is_count(self->wanted)) {
        return (estimate){total.count > 0 ? total.values : NAN, NAN, NAN};
    }
    if (self->wanted->kind == MEASURE_PAYOFF) {
        return (estimate){payoff(total), NAN, NAN};
    }
    estimate found = sample_estimate(&self->values, seed);
    if (self->wanted->kind == MEASURE_SAVING &&
        self->wanted->statistic.kind != STATISTIC_DEVIATION) {
        return (estimate){1 - found.value, 1 - found.high, 1 - found.low};
    }
    return found;
}

measurement gauge_finish(const gauge *self, uint64_t seed) {
    return (measurement){.estimate = gauge_estimate(self, seed),
                         .count = self->values.total.count - self->values.further_calls,
                         .unknown = self->unknown,
                         .left_out = self->values.left_out,
                         .units = sample_unit_count(&self->values),
                         .bounds = bounded_sample_finish(&self->bounds, seed)};
}
