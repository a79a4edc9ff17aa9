#include "analysis/sample.h"
#include "report/claims.h"
#include "report/summary_rows.h"

#include <math.h>

/* A claim in one of its groups. */
typedef struct verdict_line {
    const claim *judged;
    const summary_row *row;
    char *group;
    claim_verdict verdict;
} verdict_line;

static void clear_line(void *line) {
    g_free(((verdict_line *)line)->group);
}

static char *group_text(const summary *source, const summary_row *row) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; row->keys && i < source->key_count; i++) {
        g_string_append(text, text->len > 0 ? ", " : "");
        if (source->keys[i].kind >= KEY_BUCKET) {
            g_string_append_printf(text, "%s=", source->keys[i].name);
        }
        g_string_append(text, row->keys[i]);
    }
    return g_string_free(text, false);
}

static void add_lines(GArray *lines, const claim *judged, const summary *source) {
    static measurement nothing = {.estimate = {NAN, NAN, NAN}};
    static const summary_row no_queries = {.measurements = &nothing};
    for (size_t i = 0; i < MAX(source->row_count, 1); i++) {
        const summary_row *row = source->row_count > 0 ? &source->rows[i] : &no_queries;
        verdict_line line = {judged, row, group_text(source, row),
                             claim_judge(judged, source->contents, row)};
        line.verdict.reason = row == &no_queries ? "no query matches" : line.verdict.reason;
        g_array_append_val(lines, line);
    }
}

static bool is_incomplete(const verdict_line *line) {
    return summary_row_is_incomplete(line->row) || line->row->baseline_is_incomplete ||
           line->row->measurements->bounds.gaps.lacking > 0;
}

static void add_range(table *out, quantity kind, const claimed_range *range) {
    g_autofree char *minimum = quantity_text(kind, fmax(range->minimum, 0));
    g_autofree char *maximum = quantity_text(kind, range->maximum);
    if (isnan(range->minimum)) {
        table_add_text(out, NULL);
    } else if (isfinite(range->minimum) && isfinite(range->maximum)) {
        g_autofree char *both = range_text(kind, fmax(range->minimum, 0), range->maximum);
        table_add_text(out, range->minimum == range->maximum ? maximum : both);
    } else if (isfinite(range->minimum)) {
        table_add_printf(out, "%s %s", range->above ? "above" : "at least", minimum);
    } else {
        table_add_printf(out, "%s %s", range->below ? "below" : "at most", maximum);
    }
}

typedef struct verdict_columns {
    bool groups, counts;
} verdict_columns;

static void add_line_for_people(table *out, const verdict_line *line, verdict_columns shown) {
    quantity kind = measure_quantity(&line->judged->measure);
    const measurement *measured = line->row->measurements;
    estimate found = measured->estimate;
    g_autofree char *value = quantity_text(kind, found.value);
    g_autofree char *interval = isnan(found.low) ? NULL : range_text(kind, found.low, found.high);
    table_add_text(out, claim_outcome_names[line->verdict.outcome]);
    table_add_printf(out, "%s%s", line->judged->text,
                     is_incomplete(line) ? " " INCOMPLETE_MARK : "");
    if (shown.groups) {
        table_add_text(out, line->group);
    }
    add_range(out, kind, &line->judged->range);
    if (line->judged->measure.statistic.kind == STATISTIC_MEAN) {
        table_add_text(out, value);
    } else {
        g_autofree char *statistic_text = statistic_name(line->judged->measure.statistic);
        table_add_printf(out, "%s %s", statistic_text, value);
    }
    table_add_text(out, line->verdict.reason ? line->verdict.reason : interval);
    if (shown.counts) {
        table_add_printf(
            out, "%zu %s", measured->count,
            counted_name(&line->judged->measure, line->judged->average, measured->count));
    }
}

static void add_columns_for_people(table *out, verdict_columns shown) {
    table_add_column(out, (table_column){.key = "Verdict"});
    table_add_column(out, (table_column){.key = "Claim", .prose = true});
    if (shown.groups) {
        table_add_column(out, (table_column){.key = "Group"});
    }
    table_add_column(out, (table_column){.key = "Claimed", .figures = true});
    table_add_column(out, (table_column){.key = "Measured", .figures = true});
    table_add_column(out, (table_column){.key = "95% interval", .figures = true});
    if (shown.counts) {
        table_add_column(out, (table_column){.key = "Measured on", .figures = true});
    }
}

static void fill_for_people(table *out, const GArray *lines) {
    const verdict_line *first = &g_array_index(lines, verdict_line, 0);
    const verdict_line *end = first + lines->len;
    size_t count = first->row->measurements->count;
    verdict_columns shown = {0};
    bool has_incomplete = false;
    bool lacks_samples = false;
    bool lacks_repetitions = false;
    bool was_disturbed = false;
    bool has_mean = false;
    for (const verdict_line *line = first; line < end; line++) {
        shown.groups |= line->group[0] != '\0';
        shown.counts |=
            line->row->measurements->count != count ||
            !g_str_equal(counted_name(&line->judged->measure, line->judged->average, 0),
                         counted_name(&first->judged->measure, first->judged->average, 0));
        has_incomplete |= is_incomplete(line);
        was_disturbed |= line->row->measurements->bounds.gaps.disturbed > 0;
        lacks_repetitions |= line->verdict.reason == too_few_repetitions;
        lacks_samples |= line->verdict.reason == too_few_samples;
        has_mean |= line->judged->measure.statistic.kind == STATISTIC_MEAN &&
                    !line->judged->measure.metric->is_share;
    }
    add_columns_for_people(out, shown);
    for (const verdict_line *line = first; line < end; line++) {
        table_add_row(out);
        add_line_for_people(out, line, shown);
    }
    if (!shown.counts) {
        table_add_note(out, "Judged on %zu %s.", count,
                       counted_name(&first->judged->measure, first->judged->average, count));
    }
    if (has_mean) {
        table_add_note(
            out, "Where no statistic is named, a claim is about the mean, not about every query.");
    }
    if (has_incomplete) {
        table_add_note(out, INCOMPLETE_MARK
                       " Some queries failed or lack the value. The measured figure "
                       "leaves out those without one. The verdict does not: "
                       "one that met a limit is a lower bound, and any other "
                       "could be anything.");
    }
    if (was_disturbed) {
        table_add_note(out, "Other work took the core during some queries. Their times count only "
                            "as upper bounds; run again on an idle machine.");
    }
    if (lacks_repetitions) {
        table_add_note(out, REPETITIONS_NOTE);
    }
    if (lacks_samples) {
        table_add_note(out,
                       "A mean needs %d maps, or %d queries on one map ('by: map'). A "
                       "percentile needs more.",
                       LEAST_UNITS, LEAST_UNITS);
    }
}

static void fill_for_programs(table *out, const GArray *lines) {
    static const char *const keys[] = {"verdict",    "claim",     "group",      "metric",
                                       "statistic",  "algorithm", "divided_by", "minimum",
                                       "maximum",    "measured",  "queries",    "units",
                                       "incomplete", "reason",    "counted",    "disturbed"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        table_add_column(out, (table_column){.key = keys[i]});
    }
    for (size_t i = 0; i < lines->len; i++) {
        const verdict_line *line = &g_array_index(lines, verdict_line, i);
        const measurement *measured = line->row->measurements;
        g_autofree char *statistic_text = statistic_name(line->judged->measure.statistic);
        table_add_row(out);
        table_add_text(out, claim_outcome_names[line->verdict.outcome]);
        table_add_text(out, line->judged->text);
        table_add_text(out, line->group);
        table_add_text(out, line->judged->measure.metric->name);
        table_add_text(out, statistic_text);
        table_add_text(out, line->judged->algorithm);
        table_add_text(out, line->judged->baseline);
        table_add_number(out, line->judged->range.minimum);
        table_add_number(out, line->judged->range.maximum);
        table_add_estimate(out, measured->estimate);
        table_add_integer(out, (int64_t)measured->count);
        table_add_integer(out, (int64_t)measured->units);
        table_add_integer(out, is_incomplete(line));
        table_add_text(out, line->verdict.reason);
        table_add_text(out, counted_name(&line->judged->measure, line->judged->average, 0));
        table_add_integer(out, (int64_t)measured->bounds.gaps.disturbed);
    }
}

char *verdict_counts_text(const size_t counts[CLAIM_OUTCOME_COUNT]) {
    size_t holding = counts[CLAIM_HOLDS];
    size_t failing = counts[CLAIM_FAILS];
    return g_strdup_printf("%zu hold%s, %zu fail%s, %zu undecided", holding,
                           holding == 1 ? "s" : "", failing, failing == 1 ? "s" : "",
                           counts[CLAIM_UNDECIDED]);
}

table *verdict_table(const GArray *claims, summary *const *sources, table_format format,
                     size_t counts[CLAIM_OUTCOME_COUNT]) {
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(verdict_line));
    g_array_set_clear_func(lines, clear_line);
    for (size_t i = 0; i < claims->len; i++) {
        add_lines(lines, &g_array_index(claims, claim, i), sources[i]);
    }
    for (size_t i = 0; i < lines->len; i++) {
        counts[g_array_index(lines, verdict_line, i).verdict.outcome]++;
    }
    g_autofree char *tally = verdict_counts_text(counts);
    g_autofree char *title = g_strconcat("Claims: ", tally, NULL);
    table *out = table_create(title);
    if (format_is_for_people(format)) {
        fill_for_people(out, lines);
    } else {
        fill_for_programs(out, lines);
    }
    return out;
}
