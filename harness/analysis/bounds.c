#include "analysis/bounds.h"

#include <math.h>

/* They stand for 0 and infinity, so that a gap keeps its rank in a quantile and has a ratio. */
static const double tiny = 1e-100;
static const double huge = 1e100;

typedef struct value_range {
    double least, most;
} value_range;

bool measure_sees_every_call(const measure *self) {
    statistic wanted = self->statistic;
    bool is_percentile = wanted.kind == STATISTIC_QUANTILE && wanted.fraction != 0.5;
    return self->kind == MEASURE_VALUE && !self->per && self->metric->source != ROWS_PREPARATIONS &&
           (statistic_is_extreme(wanted) || (is_percentile && self->metric->varies));
}

static bool is_cut(answer_kind kind) {
    return kind == ANSWER_TIME_LIMIT || kind == ANSWER_EXPANSION_LIMIT ||
           kind == ANSWER_MEMORY_LIMIT;
}

static bool has_no_path(const bounded_query *part) {
    bool is_denied = false;
    for (guint i = 0; !part->query->has_path && i < part->contents->algorithms->len; i++) {
        is_denied |= answer_denies_path(part->query->answers[i].kind);
    }
    return is_denied;
}

/* Whether the query would count in the figure if all had gone well. */
static bool applies(const bounded_query *part) {
    const metric_info *metric = part->wanted->metric;
    const problem_entry *entry = catalog_problem(part->contents, part->query->problem);
    const query_answer *answer = &part->query->answers[part->algorithm];
    if (metric->source == ROWS_PREPARATIONS) {
        return true;
    }
    bool is_other_problem = (metric->source == ROWS_JOURNEYS && !entry->journey[0] &&
                             answer->calls[part->slot]->len == 0) ||
                            (metric->source == ROWS_SMOOTHINGS && answer->is_whole &&
                             answer->calls[part->slot]->len == 0) ||
                            (entry->resolution <= 0 && metric_is(metric, "length_m"));
    return !is_other_problem && (metric->without_path || !has_no_path(part));
}

/* Work and memory only grow while a search runs. What describes a path is not known at all. */
static bool grows(const metric_info *metric) {
    return metric->source != ROWS_SMOOTHINGS && metric->quantity != QUANTITY_LENGTH &&
           metric->quantity != QUANTITY_FRACTION;
}

static size_t call_count(const bounded_query *part, const query_answer *answer) {
    const metric_info *metric = part->wanted->metric;
    size_t stored = answer->calls[part->slot]->len;
    bool has_repetitions = metric->varies && metric->source != ROWS_PREPARATIONS;
    return MAX(stored, has_repetitions ? (size_t)MAX(part->contents->repetitions, 1) : 1);
}

static bool is_disturbed(const bounded_query *part, const query_answer *answer, size_t call) {
    const GArray *marks = answer->calls[part->disturbed_slot];
    return part->wanted->metric->quantity == QUANTITY_TIME && call < marks->len &&
           g_array_index(marks, double, call) > 0;
}

static value_range call_range(const bounded_query *part, const query_answer *answer, size_t call) {
    const metric_info *metric = part->wanted->metric;
    const GArray *calls = answer->calls[part->slot];
    double value = call < calls->len ? g_array_index(calls, double, call) : NAN;
    bool is_whole = answer_gives(answer, metric) || metric->source == ROWS_PREPARATIONS;
    value_range unknown = {tiny, metric->is_share ? 1 : huge};
    if (isnan(value)) {
        return unknown;
    }
    double least = is_disturbed(part, answer, call) ? tiny : value;
    if (is_whole) {
        return (value_range){least, value};
    }
    return is_cut(answer->kind) && grows(metric) ? (value_range){fmax(least, tiny), huge} : unknown;
}

/* Fills `ranges` with those of the calls, or with the one of the query. */
static void list_ranges(const bounded_query *part, int32_t algorithm, GArray *ranges,
                        evidence_gaps *gaps) {
    const query_answer *answer = &part->query->answers[algorithm];
    size_t count = call_count(part, answer);
    g_autofree double *least = g_new(double, 2 * count);
    double *most = least + count;
    bool has_gap = false;
    bool is_unknown = false; /* for another reason than a disturbance */
    for (size_t call = 0; call < count; call++) {
        value_range range = call_range(part, answer, call);
        least[call] = range.least;
        most[call] = range.most;
        has_gap |= range.least != range.most;
        is_unknown |=
            range.least != range.most && (range.most == huge || !is_disturbed(part, answer, call));
        gaps->disturbed |= is_disturbed(part, answer, call);
        if (measure_sees_every_call(part->wanted)) {
            g_array_append_val(ranges, range);
        }
    }
    if (!measure_sees_every_call(part->wanted)) {
        const metric_info *metric = part->wanted->metric;
        value_range range = {calls_fold(metric, least, count), calls_fold(metric, most, count)};
        has_gap = range.least != range.most;
        g_array_append_val(ranges, range);
    }
    gaps->cut |= has_gap && is_cut(answer->kind);
    gaps->lacking |= has_gap && is_unknown && !is_cut(answer->kind);
}

static void add_range(bounded_sample *self, sample_origin origin, value_range value,
                      value_range divisor) {
    sample_add(&self->least, origin, value.least <= tiny ? 0 : value.least, divisor.most);
    sample_add(&self->most, origin, value.most, divisor.least);
    self->has_no_floor |= value.least == tiny || divisor.most > sqrt(huge);
    self->has_no_ceiling |= value.most > sqrt(huge) || divisor.least == tiny;
}

void bounded_sample_add(bounded_sample *self, const bounded_query *part) {
    if (!applies(part)) {
        return;
    }
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(value_range));
    evidence_gaps gaps = {0};
    list_ranges(part, part->algorithm, ranges, &gaps);
    if (part->wanted->kind == MEASURE_VALUE) {
        for (guint i = 0; i < ranges->len; i++) {
            add_range(self, part->origin, g_array_index(ranges, value_range, i),
                      (value_range){1, 1});
        }
    } else {
        list_ranges(part, part->baseline, ranges, &gaps);
        bool is_inverted = part->wanted->kind == MEASURE_SPEEDUP;
        add_range(self, part->origin, g_array_index(ranges, value_range, is_inverted),
                  g_array_index(ranges, value_range, !is_inverted));
    }
    self->gaps.cut += gaps.cut;
    self->gaps.lacking += gaps.lacking;
    self->gaps.disturbed += gaps.disturbed;
}

static double without_stand_ins(double value) {
    if (value > sqrt(huge)) {
        return INFINITY;
    }
    return value < sqrt(tiny) ? 0 : value;
}

static estimate estimate_bound(const sample *values, noise_margin margin, uint64_t seed) {
    estimate found = noise_widen(margin, sample_estimate(values, seed));
    double value = without_stand_ins(found.value);
    if (isinf(value) || (value == 0 && found.value > 0)) {
        return (estimate){value, value, value};
    }
    return (estimate){value, without_stand_ins(found.low), without_stand_ins(found.high)};
}

measurement_bounds bounded_sample_finish(const bounded_sample *self, noise_margin margin,
                                         uint64_t seed) {
    measurement_bounds found = {.gaps = self->gaps,
                                .least = {0, 0, 0},
                                .most = {INFINITY, INFINITY, INFINITY},
                                .units = sample_unit_count(&self->most)};
    statistic_kind kind = self->least.wanted.kind;
    if (!evidence_has_gaps(self->gaps) || statistic_is_spread(self->least.wanted)) {
        return found;
    }
    /* A logarithm makes the stand-ins look ordinary. */
    if (kind != STATISTIC_GEOMETRIC_MEAN || !self->has_no_floor) {
        found.least = estimate_bound(&self->least, margin, seed);
    }
    if (kind != STATISTIC_GEOMETRIC_MEAN || !self->has_no_ceiling) {
        found.most = estimate_bound(&self->most, margin, seed);
    }
    return found;
}

void bounded_sample_clear(bounded_sample *self) {
    sample_clear(&self->least);
    sample_clear(&self->most);
}
