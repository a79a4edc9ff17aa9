#include "analysis/sample.h"

#include "analysis/bootstrap.h"

#include <math.h>

uint16_t unit_number(GHashTable *numbers, uint64_t identity) {
    gb_random mixer = {identity};
    uint64_t mixed = gb_random_next(&mixer);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, GSIZE_TO_POINTER(mixed)));
    if (number > 0) {
        return (uint16_t)(number - 1);
    }
    number = g_hash_table_size(numbers);
    if (number == MOST_UNITS) {
        return (uint16_t)(mixed % MOST_UNITS);
    }
    g_hash_table_insert(numbers, GSIZE_TO_POINTER(mixed), GSIZE_TO_POINTER(number + 1));
    return (uint16_t)number;
}

void sample_clear(sample *self) {
    g_clear_pointer(&self->by_map, g_array_unref);
    g_clear_pointer(&self->by_query, g_array_unref);
    g_clear_pointer(&self->values, g_array_unref);
    g_clear_pointer(&self->origins, g_array_unref);
}

void unit_sums_add(GArray **units, size_t number, unit_sum added) {
    if (!*units) {
        *units = g_array_new(false, true, sizeof(unit_sum));
    }
    if (number >= (*units)->len) {
        g_array_set_size(*units, number + 1);
    }
    unit_sum *unit = &g_array_index(*units, unit_sum, number);
    unit->values += added.values;
    unit->divisors += added.divisors;
    unit->count += added.count;
}

static void keep_value(sample *self, sample_origin origin, double value) {
    if (!self->values) {
        self->values = g_array_new(false, false, sizeof(double));
        self->origins = g_array_new(false, false, sizeof(sample_origin));
    }
    g_array_append_val(self->values, value);
    if (self->with_interval) {
        g_array_append_val(self->origins, origin);
    }
}

void sample_add(sample *self, sample_origin origin, double value, double divisor) {
    statistic_kind kind = self->wanted.kind;
    unit_sum added = {value, divisor, 1};
    if (kind != STATISTIC_MEAN && kind != STATISTIC_SUM) {
        /* A query whose start is its goal costs both algorithms 0, and has no ratio. */
        double ratio = value / divisor;
        added = (unit_sum){kind == STATISTIC_GEOMETRIC_MEAN ? log(ratio) : ratio, 1, 1};
        if (!isfinite(added.values)) {
            self->left_out++;
            return;
        }
    }
    if (self->total.count == 0) {
        self->first_map = origin.map;
        self->least = INFINITY;
        self->greatest = -INFINITY;
    }
    self->several_maps |= origin.map != self->first_map;
    if (statistic_is_spread(self->wanted) && self->total.count > 0) {
        double count = (double)self->total.count;
        double distance = added.values - self->total.values / count;
        self->squares += distance * distance * count / (count + 1);
    }
    self->total.values += added.values;
    self->total.divisors += added.divisors;
    self->total.count++;
    self->least = fmin(self->least, added.values / added.divisors);
    self->greatest = fmax(self->greatest, added.values / added.divisors);
    if (kind == STATISTIC_QUANTILE || kind == STATISTIC_INTERQUARTILE_RANGE) {
        keep_value(self, origin, added.values);
    }
    if (self->with_interval) {
        unit_sums_add(&self->by_map, origin.map, added);
        if (!self->several_maps) {
            unit_sums_add(&self->by_query, origin.query, added);
        }
    }
}

/* The units that have values, without gaps. */
typedef struct unit_list {
    size_t count;
    unit_sum sums[MOST_UNITS];
    uint16_t places[MOST_UNITS]; /* by a unit's number */
} unit_list;

static void list_units(const sample *self, unit_list *units) {
    const GArray *numbered = self->several_maps ? self->by_map : self->by_query;
    units->count = 0;
    for (size_t i = 0; numbered && i < numbered->len; i++) {
        if (g_array_index(numbered, unit_sum, i).count > 0) {
            units->places[i] = (uint16_t)units->count;
            units->sums[units->count++] = g_array_index(numbered, unit_sum, i);
        }
    }
}

size_t sample_unit_count(const sample *self) {
    unit_list units;
    list_units(self, &units);
    return units.count;
}

size_t least_units(statistic wanted) {
    if (wanted.kind != STATISTIC_QUANTILE) {
        return LEAST_UNITS;
    }
    double tail = fmin(wanted.fraction, 1 - wanted.fraction);
    /* With fewer, all of them lie on one side of the quantile more than 2.5% of the time. */
    return (size_t)fmin(ceil(log(0.025) / log1p(-tail)), UINT32_MAX);
}

/* Turns each unit's sum into the number of its values below `quantile`. Ties count in such a part
 * that the total is the quantile's fraction. */
static void count_below(const sample *self, double quantile, unit_list *units) {
    const double *values = (const double *)(void *)self->values->data;
    double ties[MOST_UNITS] = {0};
    double all_ties = 0;
    double lacking = self->wanted.fraction * (double)self->total.count;
    for (size_t i = 0; i < units->count; i++) {
        units->sums[i].values = 0;
    }
    for (size_t i = 0; i < self->total.count; i++) {
        sample_origin origin = g_array_index(self->origins, sample_origin, i);
        size_t place = units->places[self->several_maps ? origin.map : origin.query];
        units->sums[place].values += values[i] < quantile;
        lacking -= values[i] < quantile;
        ties[place] += values[i] == quantile;
        all_ties += values[i] == quantile;
    }
    for (size_t i = 0; all_ties > 0 && i < units->count; i++) {
        units->sums[i].values += ties[i] * CLAMP(lacking / all_ties, 0, 1);
    }
}

/* Woodruff's method: the interval of the share of values below the quantile, read back as values.
 */
static estimate estimate_quantile(const sample *self, unit_list *units, uint64_t seed) {
    size_t count = self->total.count;
    g_autofree double *copy = g_memdup2(self->values->data, count * sizeof(double));
    estimate result = {statistics_quantile(copy, count, self->wanted.fraction), NAN, NAN};
    if (units->count < MIN(least_units(self->wanted), MOST_UNITS) ||
        count < least_units(self->wanted)) {
        return result;
    }
    estimate share = {.value = self->wanted.fraction};
    count_below(self, result.value, units);
    bootstrap_mean(units->sums, units->count, SCALE_LINEAR, seed, &share);
    result.low = statistics_quantile(copy, count, CLAMP(share.low, 0, share.value));
    result.high = statistics_quantile(copy, count, CLAMP(share.high, share.value, 1));
    return result;
}

/* A paired ratio is a weighted mean of the single queries' ratios, and so lies among them. The
 * bootstrap does not know that, and goes far beyond them when one of few maps outweighs the rest.
 */
static void keep_among_queries(const sample *self, estimate *result) {
    const size_t enough = least_units((statistic){STATISTIC_QUANTILE, 0.95});
    if (self->is_paired && self->total.count >= enough) {
        result->low = fmin(fmax(result->low, self->least), result->value);
        result->high = fmax(fmin(result->high, self->greatest), result->value);
    }
}

static double spread_of(const sample *self) {
    size_t count = self->total.count;
    if (self->wanted.kind == STATISTIC_INTERQUARTILE_RANGE) {
        g_autofree double *copy = g_memdup2(self->values->data, count * sizeof(double));
        return statistics_quantile(copy, count, 0.75) - statistics_quantile(copy, count, 0.25);
    }
    double variance = count > 1 ? self->squares / (double)(count - 1) : NAN;
    return sqrt(self->wanted.kind == STATISTIC_DEVIATION ? variance : variance / (double)count);
}

estimate sample_estimate(const sample *self, uint64_t seed) {
    statistic_kind kind = self->wanted.kind;
    if (self->total.count == 0 || self->total.divisors == 0) {
        return (estimate){NAN, NAN, NAN};
    }
    if (statistic_is_extreme(self->wanted)) {
        return (estimate){kind == STATISTIC_MINIMUM ? self->least : self->greatest, NAN, NAN};
    }
    double count = (double)self->total.count;
    if (statistic_is_spread(self->wanted)) {
        return (estimate){spread_of(self), NAN, NAN};
    }
    unit_list units;
    list_units(self, &units);
    if (kind == STATISTIC_QUANTILE) {
        return estimate_quantile(self, &units, seed);
    }
    estimate result = {self->total.values / self->total.divisors, NAN, NAN};
    if (units.count >= LEAST_UNITS) {
        bootstrap_scale scale = self->is_share ? SCALE_LOGIT : SCALE_LOGARITHM;
        bootstrap_mean(units.sums, units.count,
                       kind == STATISTIC_GEOMETRIC_MEAN ? SCALE_LINEAR : scale, seed, &result);
        keep_among_queries(self, &result);
    }
    if (self->is_share && result.low == result.high && (result.value == 0 || result.value == 1)) {
        /* No resample can hold an exception, so this is Clopper and Pearson's exact bound. */
        double bound = pow(0.025, 1 / (double)units.count);
        result.low = result.value == 1 ? bound : 0;
        result.high = result.value == 1 ? 1 : 1 - bound;
    }
    if (kind == STATISTIC_GEOMETRIC_MEAN) {
        return (estimate){exp(result.value), exp(result.low), exp(result.high)};
    }
    if (kind == STATISTIC_SUM && !self->is_paired) {
        return (estimate){self->total.values, result.low * count, result.high * count};
    }
    return result;
}
