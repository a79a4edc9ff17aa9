#include "analysis/verdicts.h"

#include "analysis/sample.h"

#include <math.h>

const char *const claim_outcome_names[CLAIM_OUTCOME_COUNT] = {"holds", "fails", "undecided"};
const char too_few_samples[] = "too few samples";
const char too_few_repetitions[] = "too few repetitions";
const char queries_cut_short[] = "queries met a limit";
const char values_lacking[] = "values are lacking";
const char times_disturbed[] = "other work disturbed the times";
const char partial_results[] = "partial results";

/* Sums of equal costs differ by this share, so nearer values count as equal. */
static const double rounding = 1e-12;

gb_status claim_summary_create(const catalog *contents, const claim *judged, summary **result,
                               gb_error *error) {
    measure wanted = judged->measure;
    wanted.interval = measure_has_interval(&wanted) || statistic_is_extreme(wanted.statistic);
    summary_request request = {.measures = &wanted,
                               .measure_count = 1,
                               .baseline = judged->baseline,
                               .average = judged->average,
                               .algorithms = (const char *[]){judged->algorithm, NULL},
                               .by = judged->scope.by,
                               .where = judged->scope.where,
                               .where_count = judged->scope.where_count,
                               .with_bounds = true};
    return summary_create(contents, &request, result, error);
}

static bool is_about_share(const claim *judged) {
    return judged->measure.metric->is_share && judged->measure.kind == MEASURE_VALUE &&
           !judged->measure.per && judged->measure.statistic.kind == STATISTIC_MEAN;
}

/* What the truth may be. Some of that is known from however few queries: more of them could not
 * lower a maximum, raise a minimum, or undo a counterexample to "always" or "never". */
static estimate possible_values(const claim *judged, estimate possible, size_t units) {
    statistic_kind kind = judged->measure.statistic.kind;
    bool has_enough = units >= LEAST_UNITS;
    bool is_extreme = statistic_is_extreme(judged->measure.statistic);
    if (isnan(possible.low)) {
        possible.low =
            is_extreme && (has_enough || kind == STATISTIC_MAXIMUM) ? possible.value : -INFINITY;
        possible.high =
            is_extreme && (has_enough || kind == STATISTIC_MINIMUM) ? possible.value : INFINITY;
    }
    if (is_about_share(judged)) {
        possible.high = fmin(possible.high, possible.value < 1 ? 1 - 4 * rounding : 1);
        possible.low = fmax(possible.low, possible.value > 0 ? rounding : 0);
    }
    return possible;
}

/* The rest of a partial file could change anything that more queries can. */
static estimate possible_in_file(const claim *judged, const catalog *contents, estimate found,
                                 size_t units) {
    return catalog_lacks_rows(contents)
               ? possible_values(judged, (estimate){found.value, NAN, NAN}, 0)
               : possible_values(judged, found, units);
}

static const char *name_gap(evidence_gaps gaps) {
    if (gaps.cut > 0) {
        return queries_cut_short;
    }
    return gaps.lacking > 0 ? values_lacking : times_disturbed;
}

/* Likewise, whatever the values in the gaps of the evidence are. NULL if it has none. */
static const char *bound_values(const claim *judged, const catalog *contents,
                                const summary_row *row, estimate *possible) {
    const measurement *measured = row->measurements;
    const measurement_bounds *bounds = &measured->bounds;
    const char *gap = catalog_lacks_rows(contents) ? partial_results : NULL;
    *possible = possible_in_file(judged, contents, measured->possible, measured->units);
    if (evidence_has_gaps(bounds->gaps)) {
        possible->low =
            fmax(possible_in_file(judged, contents, bounds->least, bounds->units).low, 0);
        possible->high =
            fmin(possible_in_file(judged, contents, bounds->most, bounds->units).high, INFINITY);
        gap = gap ? gap : name_gap(bounds->gaps);
    }
    bool is_own_cut = summary_row_is_incomplete(row);
    bool is_lacking = is_own_cut || row->baseline_is_incomplete || measured->unknown > 0;
    bool is_disturbed = measure_is_timed(&judged->measure) &&
                        (row->timing.disturbed > 0 || row->timing.baseline_disturbed);
    if (!measure_has_bounds(&judged->measure, judged->average) && (is_lacking || is_disturbed)) {
        *possible = (estimate){possible->value, -INFINITY, INFINITY};
        gap = gap ? gap : (is_lacking ? values_lacking : times_disturbed);
    }
    if (metric_covers_queries(judged->measure.metric) &&
        (is_own_cut || row->baseline_is_incomplete)) {
        possible->low = row->baseline_is_incomplete ? 0 : possible->low;
        possible->high = is_own_cut ? INFINITY : possible->high;
        gap = gap ? gap : queries_cut_short;
    }
    return gap;
}

static bool reaches(double value, double bound, bool strictly) {
    if (isinf(bound)) {
        return true;
    }
    double slack = rounding * fabs(bound);
    return strictly ? value > bound + slack : value >= bound - slack;
}

/* "Always" and "never", and their opposites, are decided by whether there is an exception. */
static bool lacks_exception(const claim *judged, const measurement *measured) {
    const claimed_range *range = &judged->range;
    double value = measured->estimate.value;
    if (!is_about_share(judged) || measured->units < LEAST_UNITS) {
        return false;
    }
    if (value == 1) {
        return range->minimum == 1 || (range->below && range->maximum == 1);
    }
    return value == 0 && (range->maximum == 0 || (range->above && range->minimum == 0));
}

claim_verdict claim_judge(const claim *judged, const catalog *contents, const summary_row *row) {
    const measurement *measured = row->measurements;
    const claimed_range *range = &judged->range;
    if (isnan(measured->estimate.value) && measured->bounds.gaps.cut == 0) {
        return (claim_verdict){CLAIM_UNDECIDED, "nothing was measured"};
    }
    if (measure_quantity(&judged->measure) == QUANTITY_TIME && !isnan(range->value)) {
        return (claim_verdict){CLAIM_UNDECIDED, TIMES_NEED_RATIOS};
    }
    if (measure_is_timed(&judged->measure) && row->timing.across_files) {
        return (claim_verdict){CLAIM_UNDECIDED, "timed in different runs"};
    }
    estimate possible;
    const char *reason = bound_values(judged, contents, row, &possible);
    if (!reason && lacks_exception(judged, measured)) {
        possible.low = possible.high = possible.value;
        reason = "no exception";
    }
    if (!reaches(possible.high, range->minimum, range->above) ||
        !reaches(-possible.low, -range->maximum, range->below)) {
        return (claim_verdict){CLAIM_FAILS, reason};
    }
    if (reaches(possible.low, range->minimum, range->above) &&
        reaches(-possible.high, -range->maximum, range->below)) {
        return (claim_verdict){CLAIM_HOLDS, reason};
    }
    if (!reason && isnan(measured->estimate.low)) {
        reason = isnan(measured->possible.low) ? too_few_samples : too_few_repetitions;
    }
    return (claim_verdict){CLAIM_UNDECIDED, reason};
}
