#include "analysis/gauge.h"

#include "analysis/signed_rank.h"

#include <math.h>

/* Equal costs that were summed in another order differ by less than this share. */
static const double rounding = 1e-12;

measure_slots measure_want(const measure *wanted, query_cursor *cursor, int32_t baseline) {
    measure_slots slots = {.metric = query_cursor_want(cursor, wanted->metric, baseline)};
    slots.inputs = query_cursor_inputs(cursor, slots.metric);
    if (wanted->per) {
        slots.per = query_cursor_want(cursor, wanted->per, baseline);
    }
    if (wanted->kind == MEASURE_PAYOFF) {
        slots.prepare = query_cursor_want_named(cursor, "prepare_ns");
        slots.goal_prepare = query_cursor_want_named(cursor, "goal_prepare_ns");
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
    return (gauge){.wanted = wanted,
                   .values = values,
                   .noise.is_formula =
                       wanted->metric->formula || (wanted->per && wanted->per->formula),
                   .bounds = {.least = values, .most = values}};
}

void gauge_clear(gauge *self) {
    sample_clear(&self->values);
    bounded_sample_clear(&self->bounds);
    noise_clear(&self->noise);
    g_clear_pointer(&self->pools, g_array_unref);
    g_clear_pointer(&self->inputs, g_array_unref);
    g_clear_pointer(&self->differences, g_array_unref);
}

typedef struct difference {
    uint64_t map, query;
    double amount;
} difference;

static void keep_difference(gauge *self, reading_origin origin, reading read) {
    double amount = read.own - read.other;
    difference added = {origin.map, origin.query,
                        fabs(amount) > rounding * fabs(read.other) ? amount : 0};
    if (!self->differences) {
        self->differences = g_array_new(false, false, sizeof(difference));
    }
    g_array_append_val(self->differences, added);
}

void gauge_add(gauge *self, reading_origin origin, reading read) {
    if (isnan(read.own) || isnan(read.other)) {
        return;
    }
    if (measure_is_count(self->wanted)) {
        double ahead = lead(self->wanted, read.own, read.other);
        ahead = self->wanted->kind == MEASURE_WINS ? ahead : -ahead;
        read = (reading){ahead > rounding * fabs(read.other), 1};
    } else if (self->wanted->kind == MEASURE_SPEEDUP) {
        read = (reading){read.other, read.own};
    } else if (self->wanted->kind == MEASURE_P_VALUE) {
        keep_difference(self, origin, read);
    }
    sample_add(&self->values, origin.numbers, read.own, read.other);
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

static noise_term term_of(const metric_info *metric, const query_answer *answer, size_t slot) {
    return (noise_term){answer->values[slot], metric_is_timed(metric) ? answer->calls[slot] : NULL};
}

void gauge_add_noise(gauge *self, const measure_slots *slots, const query_answer *answer,
                     const query_answer *baseline) {
    const measure *wanted = self->wanted;
    noise_term own = term_of(wanted->metric, answer, slots->metric);
    noise_term other = {1, NULL};
    if (wanted->per) {
        other = term_of(wanted->per, answer, slots->per);
    } else if (wanted->kind != MEASURE_VALUE && baseline) {
        other = term_of(wanted->metric, baseline, slots->metric);
    }
    bool is_inverted = wanted->kind == MEASURE_SPEEDUP;
    noise_add(&self->noise, is_inverted ? other : own, is_inverted ? own : other);
}

static void add_to_sums(GArray **sums, size_t place, reading read) {
    if (!isnan(read.own) && !isnan(read.other)) {
        unit_sums_add(sums, place, (unit_sum){read.own, read.other, 1});
    }
}

static reading mean_of_sums(const GArray *sums, size_t place) {
    unit_sum sum = sums && place < sums->len ? g_array_index(sums, unit_sum, place) : (unit_sum){0};
    double count = sum.count > 0 ? (double)sum.count : NAN;
    return (reading){sum.values / count, sum.divisors / count};
}

void gauge_add_to_pool(gauge *self, size_t pool, reading read) {
    add_to_sums(&self->pools, pool, read);
}

reading gauge_pool_mean(const gauge *self, size_t pool) {
    return mean_of_sums(self->pools, pool);
}

void gauge_add_inputs(gauge *self, size_t map, const measure_slots *slots,
                      const query_answer *answer, const query_answer *baseline) {
    const formula *defined = self->wanted->metric->formula;
    const query_answer *sides[] = {answer, baseline};
    for (size_t side = 0; side < 2 && sides[side]; side++) {
        for (size_t i = 0; i < defined->input_count; i++) {
            add_to_sums(&self->inputs, (2 * map + side) * defined->input_count + i,
                        (reading){sides[side]->values[slots->inputs[i]], 1});
        }
    }
    /* The formula is not worked out for each repetition. */
    self->noise.timed_terms = defined->is_timed;
    self->noise.is_unknown = true;
}

static double evaluate_on_map(const gauge *self, size_t map, bool for_baseline) {
    const formula *defined = self->wanted->metric->formula;
    for (size_t i = 0; i < defined->input_count; i++) {
        size_t side = for_baseline || defined->inputs[i].of_baseline;
        defined->values[i] =
            mean_of_sums(self->inputs, (2 * map + side) * defined->input_count + i).own;
    }
    return formula_evaluate(defined);
}

reading gauge_read_map(const gauge *self, size_t map, bool has_baseline) {
    bool is_paired = has_baseline && self->wanted->kind != MEASURE_VALUE;
    return (reading){evaluate_on_map(self, map, false),
                     is_paired ? evaluate_on_map(self, map, true) : 1};
}

static int compare_differences(const void *first, const void *second, void *by_map) {
    uint64_t a = by_map ? ((const difference *)first)->map : ((const difference *)first)->query;
    uint64_t b = by_map ? ((const difference *)second)->map : ((const difference *)second)->query;
    return (a > b) - (a < b);
}

/* Over the mean difference of each unit. Times must also differ from block to block, since what
 * slows one process slows all its queries. */
static double p_value(const gauge *self) {
    if (!self->differences) {
        return NAN;
    }
    void *by_map = GINT_TO_POINTER(self->values.several_maps);
    g_array_sort_with_data(self->differences, compare_differences, by_map);
    const difference *all = (difference *)(void *)self->differences->data;
    g_autoptr(GArray) means = g_array_new(false, false, sizeof(double));
    for (size_t first = 0, end = 0; first < self->differences->len; first = end) {
        double sum = 0;
        for (; end < self->differences->len &&
               compare_differences(all + first, all + end, by_map) == 0;
             end++) {
            sum += all[end].amount;
        }
        g_array_append_vals(means, &(double){sum / (double)(end - first)}, 1);
    }
    double of_units = signed_rank_p_value(means);
    double of_blocks = measure_is_timed(self->wanted) ? noise_p_value(&self->noise) : 0;
    return isnan(of_blocks) ? NAN : fmax(of_units, of_blocks);
}

/* `total` holds the extra time for preparing, and the time that is saved on the queries. */
static double payoff(unit_sum total) {
    if (total.divisors > 0) {
        return ceil(fmax(total.values, 0) / total.divisors);
    }
    return total.divisors == 0 && total.values == 0 ? NAN : INFINITY;
}

static estimate gauge_estimate(const gauge *self, noise_margin margin, uint64_t seed) {
    unit_sum total = self->values.total;
    if (measure_is_count(self->wanted)) {
        return (estimate){total.count > 0 ? total.values : NAN, NAN, NAN};
    }
    if (self->wanted->kind == MEASURE_PAYOFF) {
        return (estimate){payoff(total), NAN, NAN};
    }
    if (self->wanted->kind == MEASURE_P_VALUE) {
        return (estimate){p_value(self), NAN, NAN};
    }
    estimate found = noise_widen(margin, sample_estimate(&self->values, seed));
    if (self->wanted->kind == MEASURE_SAVING && !statistic_is_spread(self->wanted->statistic)) {
        return (estimate){1 - found.value, 1 - found.high, 1 - found.low};
    }
    return found;
}

measurement gauge_finish(const gauge *self, uint64_t seed) {
    noise_margin margin = noise_margin_of(&self->noise);
    estimate found = gauge_estimate(self, margin, seed);
    return (measurement){.estimate = margin.is_assumed ? (estimate){found.value, NAN, NAN} : found,
                         .possible = found,
                         .noise = margin,
                         .count = self->values.total.count - self->values.further_calls,
                         .unknown = self->unknown,
                         .left_out = self->values.left_out,
                         .units = sample_unit_count(&self->values),
                         .bounds = bounded_sample_finish(&self->bounds, margin, seed)};
}
