#include "report/published.h"

#include "report/claims.h"
#include "report/summary_notes.h"

#include <math.h>

static const char *const verdict_marks[CLAIM_OUTCOME_COUNT] = {"✓", "✗", "?"};

static size_t figure_count(const reproduction *done) {
    return done->published->row_count * done->published->column_count;
}

static double measured_value(const figure_outcome *outcome) {
    return outcome->row ? outcome->row->measurements->estimate.value : NAN;
}

void count_verdicts(const reproduction *done, size_t counts[CLAIM_OUTCOME_COUNT]) {
    for (size_t i = 0; i < figure_count(done); i++) {
        counts[done->outcomes[i].verdict.outcome] += done->published->figures[i].tolerance ? 1 : 0;
    }
}

/* With the digits of the published figure, where that is a plain number and has enough. A ratio
 * is written as in other tables, unless the paper gives two decimals or a percentage. */
static char *in_notation_of(const published_figure *figure, double value) {
    const char *printed = figure->printed;
    size_t whole = strspn(printed, "0123456789");
    int decimals = printed[whole] == '.' ? (int)strspn(printed + whole + 1, "0123456789") : 0;
    const char *suffix = printed + strspn(printed, "0123456789.");
    suffix += strspn(suffix, " ");
    double scaled = suffix[0] == '%' ? 100 * value : value;
    bool is_plain = whole > 0 && g_strv_contains((const char *[]){"", "%", "x", NULL}, suffix);
    bool is_ratio = figure->quantity == QUANTITY_RATIO && suffix[0] != '%';
    if (!is_plain || (is_ratio && decimals < 2) ||
        (value != 0 && fabs(scaled) * pow(10, decimals) < 10)) {
        return quantity_text(figure->quantity, value);
    }
    return g_strdup_printf("%.*f%s", decimals, scaled, is_ratio ? "x" : suffix);
}

static void add_measured_cell(table *out, const published_figure *figure,
                              const figure_outcome *outcome) {
    if (!figure->printed) {
        table_add_text(out, NULL);
        return;
    }
    if (isnan(measured_value(outcome))) {
        table_add_text(out, outcome->source ? "unknown" : "not run");
        return;
    }
    g_autofree char *text = in_notation_of(figure, measured_value(outcome));
    table_add_text(out, text);
    if (figure->tolerance) {
        table_mark_cell(out, verdict_marks[outcome->verdict.outcome]);
        table_style_cell(out, claim_outcome_names[outcome->verdict.outcome]);
    }
    if (summary_row_is_incomplete(outcome->row) || outcome->row->baseline_is_incomplete) {
        table_mark_cell(out, INCOMPLETE_MARK);
    }
    if (is_from_other_run(&figure->measure, outcome->row)) {
        table_mark_cell(out, OTHER_RUN_MARK);
    }
}

static bool shows_interval(const figure_outcome *outcome) {
    return outcome->row && !outcome->is_exact && !isnan(outcome->row->measurements->estimate.low);
}

static void add_interval_cell(table *out, const published_figure *figure,
                              const figure_outcome *outcome) {
    if (!shows_interval(outcome)) {
        table_add_text(out, NULL);
        return;
    }
    estimate found = outcome->row->measurements->estimate;
    g_autofree char *low = in_notation_of(figure, found.low);
    g_autofree char *high = in_notation_of(figure, found.high);
    table_add_printf(out, "%s to %s", low, high);
}

static void start_line(table *out, bool has_groups, const char *group, const char *title,
                       const char *kind) {
    table_add_row(out);
    if (has_groups) {
        table_add_text(out, group);
    }
    table_add_text(out, title);
    table_add_text(out, kind);
}

static void add_row(table *out, const reproduction *done, size_t row, bool has_groups,
                    bool with_intervals) {
    const published_table *published = done->published;
    const published_heading *heading = &published->rows[row];
    const published_figure *figures = published_at(published, row, 0);
    const figure_outcome *outcomes = &done->outcomes[row * published->column_count];
    bool continues = row > 0 && heading->group && g_strcmp0(heading->group, heading[-1].group) == 0;
    if (!continues) {
        table_add_section(out);
    }
    start_line(out, has_groups, continues ? NULL : heading->group, heading->title, "published");
    for (size_t i = 0; i < published->column_count; i++) {
        table_add_text(out, figures[i].printed);
    }
    start_line(out, has_groups, NULL, NULL, "measured");
    bool has_intervals = false;
    for (size_t i = 0; i < published->column_count; i++) {
        add_measured_cell(out, &figures[i], &outcomes[i]);
        has_intervals |= with_intervals && shows_interval(&outcomes[i]);
    }
    if (has_intervals) {
        start_line(out, has_groups, NULL, NULL, "95% interval");
    }
    for (size_t i = 0; has_intervals && i < published->column_count; i++) {
        add_interval_cell(out, &figures[i], &outcomes[i]);
    }
}

/* A list in a note, with each item once. Takes ownership of the item. */
static void list_once(GPtrArray *items, char *item) {
    if (g_ptr_array_find_with_equal_func(items, item, g_str_equal, NULL)) {
        g_free(item);
    } else {
        g_ptr_array_add(items, item);
    }
}

static void note_list(table *out, GPtrArray *items, const char *before, const char *separator,
                      const char *after) {
    if (items->len > 0) {
        g_ptr_array_add(items, NULL);
        g_autofree char *list = g_strjoinv(separator, (char **)items->pdata);
        table_add_note(out, "%s%s%s", before, list, after);
    }
}

static char *average_text(const published_figure *figure, const summary_row *row) {
    const measure *meant = &figure->measure;
    g_autofree char *name = g_strdelimit(statistic_name(meant->statistic), "_", ' ');
    bool is_of_means =
        (measure_is_ratio(meant) || meant->per) && meant->statistic.kind == STATISTIC_MEAN;
    const char *kind = measure_is_count(meant) ? "count" : is_of_means ? "ratio of means" : name;
    size_t count = row->measurements->count;
    const char *unit = counted_name(meant, figure->average, count);
    return g_strdup_printf("%s over %zu %s%s", kind, count,
                           g_str_has_prefix(unit, "quer") ? "solved " : "", unit);
}

static void add_verdict_notes(table *out, const reproduction *done) {
    g_autoptr(GPtrArray) averages = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) tolerances = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < figure_count(done); i++) {
        const published_figure *figure = &done->published->figures[i];
        const figure_outcome *outcome = &done->outcomes[i];
        if (!isnan(measured_value(outcome))) {
            list_once(averages, average_text(figure, outcome->row));
        }
        if (figure->tolerance) {
            list_once(tolerances, g_strdup(figure->tolerance));
        }
        if (figure->tolerance && outcome->verdict.outcome == CLAIM_UNDECIDED) {
            list_once(reasons, g_strdup(outcome->verdict.reason));
        }
        if (outcome->row && figure->same_queries > 0 &&
            (int64_t)outcome->row->queries != figure->same_queries) {
            list_once(samples, g_strdup_printf("%zu in place of %" G_GINT64_FORMAT,
                                               outcome->row->queries, figure->same_queries));
        }
    }
    note_list(out, averages, "Measured: ", "; ", ".");
    note_list(out, tolerances, "✓ is within the tolerance of ", " or ", ", and ✗ is not.");
    note_list(out, reasons, "Undecided (?): ", "; ", ".");
    note_list(out, samples, "The queries are not the paper's (", ", ",
              "), so the intervals decide.");
}

/* From one row of each algorithm, and an incomplete one if it has any. */
static void add_gap_notes(table *out, const reproduction *done) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    const summary *source = NULL;
    bool has_times = false;
    bool other_run = false;
    for (size_t i = 0; i < figure_count(done); i++) {
        const figure_outcome *outcome = &done->outcomes[i];
        if (!outcome->row) {
            continue;
        }
        source = source && !outcome->row->baseline_is_incomplete ? source : outcome->source;
        has_times |= measure_is_timed(&done->published->figures[i].measure);
        other_run |= is_from_other_run(&done->published->figures[i].measure, outcome->row);
        guint place = 0;
        while (place < rows->len &&
               ((const summary_row *)rows->pdata[place])->algorithm != outcome->row->algorithm) {
            place++;
        }
        if (place == rows->len) {
            g_ptr_array_add(rows, (void *)outcome->row);
        } else if (summary_row_is_incomplete(outcome->row) ||
                   outcome->row->baseline_is_incomplete) {
            rows->pdata[place] = (void *)outcome->row;
        }
    }
    if (source) {
        add_coverage_notes(out, source, rows);
    }
    if (source && has_times) {
        add_timing_notes(out, source, rows, other_run);
    }
}

static void add_fit_note(table *out, const GArray *fits) {
    enum { MOST_NAMED = 4 };
    const setting_fit *all = (setting_fit *)(void *)fits->data;
    if (all->compared == 0) {
        table_add_note(out, "No figure tells which of the swept settings fits; the first is %s.",
                       all->setting);
        return;
    }
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 1; i < MIN(fits->len, MOST_NAMED); i++) {
        g_autofree char *miss = quantity_text(QUANTITY_FRACTION, all[i].miss);
        g_string_append_printf(others, "; %s with %s%s", all[i].compared ? miss : "unknown",
                               all[i].setting,
                               all[i].compared < all->compared ? ", on fewer figures" : "");
    }
    bool is_tied = fits->len > 1 && all[1].compared == all->compared && all[1].miss == all->miss;
    g_autofree char *miss = quantity_text(QUANTITY_FRACTION, all->miss);
    table_add_note(out, "Of %u swept settings, %s fits best%s. Figures are off by %s on average%s.",
                   fits->len, all->setting, is_tied ? ", but not alone" : "", miss, others->str);
}

table *published_grid(const reproduction *done, const summary_options *options) {
    const published_table *published = done->published;
    size_t counts[CLAIM_OUTCOME_COUNT] = {0};
    count_verdicts(done, counts);
    g_autofree char *tally = verdict_counts_text(counts);
    bool is_judged = counts[CLAIM_HOLDS] + counts[CLAIM_FAILS] + counts[CLAIM_UNDECIDED] > 0;
    g_autofree char *title =
        g_strconcat(published->title ? published->title : "Published and measured",
                    is_judged ? ": " : "", is_judged ? tally : "", NULL);
    table *out = table_create(title);
    bool has_groups = false;
    for (size_t row = 0; row < published->row_count; row++) {
        has_groups |= published->rows[row].group != NULL;
    }
    for (int i = has_groups ? 3 : 2; i > 0; i--) {
        table_add_column(out, (table_column){.key = "", .names_row = true});
    }
    for (size_t i = 0; i < published->column_count; i++) {
        table_add_column(out, (table_column){.key = published->columns[i].title,
                                             .group = published->columns[i].group,
                                             .figures = true});
    }
    for (size_t row = 0; row < published->row_count; row++) {
        add_row(out, done, row, has_groups, options->intervals != INTERVALS_OF_NONE);
    }
    if (published->source) {
        table_add_note(out, "Source: %s", published->source);
    }
    if (done->fits->len > 0) {
        add_fit_note(out, done->fits);
    }
    add_verdict_notes(out, done);
    add_gap_notes(out, done);
    return out;
}

static void add_heading_cell(table *out, const published_heading *heading) {
    table_add_printf(out, "%s%s%s", heading->group ? heading->group : "",
                     heading->group ? ": " : "", heading->title);
}

static void add_listed_figure(table *out, const reproduction *done, size_t place) {
    const published_table *published = done->published;
    const published_figure *figure = &published->figures[place];
    const figure_outcome *outcome = &done->outcomes[place];
    const summary_row *row = outcome->row;
    const catalog *contents = row ? outcome->source->contents : NULL;
    int32_t baseline = row ? outcome->source->baseline : -1;
    g_autofree char *key = figure->measure.metric ? measure_key(&figure->measure) : NULL;
    estimate found = {measured_value(outcome), NAN, NAN};
    table_add_row(out);
    table_add_text(out, published->name);
    add_heading_cell(out, &published->rows[place / published->column_count]);
    add_heading_cell(out, &published->columns[place % published->column_count]);
    table_add_text(out, row ? catalog_algorithm(contents, row->algorithm)->label : NULL);
    table_add_text(out, baseline >= 0 ? catalog_algorithm(contents, baseline)->label : NULL);
    table_add_text(out, key);
    table_add_text(out, average_names[figure->average]);
    table_add_text(out, done->fits->len ? g_array_index(done->fits, setting_fit, 0).setting : NULL);
    table_add_number(out, figure->value);
    table_add_estimate(out, shows_interval(outcome) ? row->measurements->estimate : found);
    table_add_number(out, row ? (double)row->queries : NAN);
    table_add_number(out, row ? (double)row->unanswered : NAN);
    table_add_text(out, figure->tolerance ? claim_outcome_names[outcome->verdict.outcome] : NULL);
    table_add_text(out, figure->tolerance ? outcome->verdict.reason : NULL);
}

table *published_list(const GPtrArray *all) {
    static const char *const keys[] = {"table",   "row",        "column",  "algorithm", "baseline",
                                       "metric",  "average",    "setting", "published", "measured",
                                       "queries", "unanswered", "verdict", "reason"};
    table *out = table_create(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        table_add_column(out, (table_column){.key = keys[i]});
    }
    for (guint t = 0; t < all->len; t++) {
        const reproduction *done = all->pdata[t];
        for (size_t i = 0; i < figure_count(done); i++) {
            if (done->published->figures[i].printed) {
                add_listed_figure(out, done, i);
            }
        }
    }
    return out;
}
