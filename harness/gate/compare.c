#include "gate/compare.h"

#include "referee/referee.h"
#include "report/solve_command.h"

#include <math.h>

/* What is exact is shown in full, since a change by 1 may be the regression. */
static const char *number_text(gate_outcome *out, const metric_info *metric, double value) {
    if (metric->quantity == QUANTITY_TIME || metric_is(metric, "process_bytes")) {
        return gate_keep(out, quantity_text(metric->quantity, value));
    }
    bool is_count = metric->quantity == QUANTITY_NUMBER || metric->quantity == QUANTITY_BYTES;
    return gate_text(out, is_count && value >= 100 ? "%.0f" : "%.10g", value);
}

static const char *describe_shift(gate_outcome *out, const metric_info *metric, double before,
                                  double after) {
    return gate_text(out, "%s from %s to %s",
                     after > before   ? "rose"
                     : after < before ? "fell"
                                      : "went",
                     number_text(out, metric, before), number_text(out, metric, after));
}

static const char *total_name(gate_outcome *out, const metric_info *metric) {
    if (metric_is(metric, "instructions")) {
        return "the problem's instructions";
    }
    return gate_text(out, "%s of all %s", metric_is(metric, "time_ns") ? "the time" : metric->name,
                     metric->source == ROWS_RUNS ? "queries" : "problems");
}

static const char *describe_number(gate_outcome *out, const comparison *compared,
                                   const change *found) {
    static const char *const doubts[] = {
        [DOUBT_NONE] = "",
        [DOUBT_DISTURBED] = "; other work disturbed the times, which could decide it either way",
        [DOUBT_CUT_SHORT] = "; it covers queries that were cut short",
        [DOUBT_ONE_DELAY] = "; one delay of the machine could explain that",
    };
    const gated_figure *figure = comparison_figure(compared, found->figure);
    double allowed = compared->algorithms[found->label].figures[found->figure].allowed;
    bool is_total = found->kind == CHANGE_TOTAL;
    double percent = 100 * (found->after / found->before - 1);
    const char *share =
        found->before > 0 ? gate_text(out, percent < 999 ? "%+.3g%%, " : "%+.0f%%, ", percent) : "";
    const char *most = found->query >= 0 ? ", most on this query" : ", most on this one";
    return gate_text(
        out, "%s %s (%sthreshold %g%%)%s%s",
        is_total ? total_name(out, figure->metric) : gate_keep(out, gated_figure_name(figure)),
        describe_shift(out, figure->metric, found->before, found->after), share, 100 * allowed,
        is_total && found->problem >= 0 ? most : "", doubts[found->doubt]);
}

static const char *describe_time_limit(gate_outcome *out, const comparison *compared,
                                       const change *found) {
    const char *went = gate_text(out, "the status went from %s to time_limit",
                                 status_names[found->status[SIDE_OLD]]);
    if (isnan(found->before)) {
        return gate_text(out, "%s, and there is no old time to judge that by", went);
    }
    double limit_ns = (double)catalog_time_limit_ns(results_catalog(compared->new), found->problem);
    return gate_text(out, "%s; the old time of %s was %s a tenth of the limit of %s", went,
                     gate_keep(out, quantity_text(QUANTITY_TIME, found->before)),
                     found->verdict == GATE_REGRESSION ? "under" : "not under",
                     gate_keep(out, quantity_text(QUANTITY_TIME, limit_ns)));
}

static const char *describe_lack(gate_outcome *out, const comparison *compared,
                                 const change *found) {
    const metric_info *metric = comparison_figure(compared, found->figure)->metric;
    const char *advice = metric_is(metric, "instructions") ? "; run both with --instructions" : "";
    if (!isnan(found->before) || !isnan(found->after)) {
        return gate_text(out, "%s has no %s%s",
                         results_path(isnan(found->after) ? compared->new : compared->old),
                         metric->name, advice);
    }
    bool has_some = compared->algorithms[found->label].figures[found->figure].count > 0;
    return gate_text(out, "%s has a threshold, but %s%s", metric->name,
                     has_some ? "some rows lack it in both files" : "neither file has any", advice);
}

static const char *describe_check(gate_outcome *out, const change *found) {
    const uint8_t *checks = found->check;
    if (found->status[SIDE_NEW] == GB_EXPANSION_LIMIT && !check_is_finding(checks[SIDE_OLD]) &&
        !check_is_finding(checks[SIDE_NEW])) {
        return checks[SIDE_NEW] == CHECK_OK ? "it has a path in hand at the limit, and had none"
                                            : "it had a path in hand at the limit, and has none";
    }
    return gate_text(out, "the check went from %s to %s", check_name(checks[SIDE_OLD]),
                     check_name(checks[SIDE_NEW]));
}

static const char *describe_change(gate_outcome *out, const comparison *compared,
                                   const change *found) {
    switch (found->kind) {
    case CHANGE_STATUS:
        return gate_text(out, "the status went from %s to %s",
                         status_names[found->status[SIDE_OLD]],
                         status_names[found->status[SIDE_NEW]]);
    case CHANGE_CHECK:
        return describe_check(out, found);
    case CHANGE_TIME_LIMIT:
        return describe_time_limit(out, compared, found);
    case CHANGE_NEW_FAILURE:
        return gate_text(out, "the row is new, and its answer is %s",
                         found->status[SIDE_NEW] == GB_CRASHED
                             ? "a crash"
                             : gate_text(out, "wrong: %s", check_name(found->check[SIDE_NEW])));
    case CHANGE_MISSING:
        return gate_text(out, "the row is missing from %s", results_path(compared->new));
    case CHANGE_NO_EVIDENCE:
        return "no query has a right answer in both files, so nothing could be compared";
    case CHANGE_UNCOUNTED:
        return describe_lack(out, compared, found);
    case CHANGE_UNLIKE_BUILDS:
        return gate_text(out, "instructions cannot be judged, since %s", compared->unlike_builds);
    default:
        return describe_number(out, compared, found);
    }
}

static void add_finding(gate_outcome *out, const comparison *compared, const change *found) {
    gate_finding added = {.verdict = found->verdict,
                          .algorithm = compared->algorithms[found->label].label,
                          .query = found->query,
                          .reason = describe_change(out, compared, found)};
    if (found->problem >= 0) {
        const results *file = found->kind == CHANGE_MISSING ? compared->old : compared->new;
        const problem_entry *entry = catalog_problem(results_catalog(file), found->problem);
        g_autofree char *command = solve_command(&(solve_reference){.file = results_path(file),
                                                                    .problem = entry->name,
                                                                    .variant = entry->variant,
                                                                    .query = found->query,
                                                                    .label = added.algorithm});
        added.problem = gate_text(out, "%s", entry->name);
        added.variant = entry->variant;
        added.command = found->query >= 0 ? gate_text(out, "%s", command) : NULL;
    }
    g_array_append_val(out->findings, added);
}

/* Where the figure of an algorithm's worst regression rose. */
static void add_places(gate_outcome *out, const comparison *compared, int32_t label) {
    const algorithm_comparison *entry = &compared->algorithms[label];
    for (guint i = 0; i < compared->changes->len; i++) {
        const change *found = &g_array_index(compared->changes, change, i);
        if (found->label != label || found->verdict != GATE_REGRESSION ||
            found->kind < CHANGE_METRIC) {
            continue;
        }
        const breakdown *parts = &entry->figures[found->figure].parts;
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (guint each = 0; parts->problems && each < parts->problems->len; each++) {
            const problem_entry *named =
                catalog_problem(results_catalog(compared->new), (int32_t)each);
            g_ptr_array_add(names, (void *)gate_problem_text(out, named->name, named->variant));
        }
        gate_add_breakdown(
            out, entry->label,
            gate_keep(out, gated_figure_name(comparison_figure(compared, found->figure))), parts,
            names);
        return;
    }
}

/* Those that account for a hundredth of all that grew. */
static void add_functions(gate_outcome *out, const comparison *compared,
                          const algorithm_comparison *entry) {
    const function_change *all = (const function_change *)(void *)entry->functions->data;
    double queries = (double)entry->figures[comparison_find_figure(compared, "instructions")].count;
    double growth = 0;
    for (guint i = 0; i < entry->functions->len; i++) {
        growth += fmax(all[i].counts[SIDE_NEW] - all[i].counts[SIDE_OLD], 0);
    }
    for (guint i = 0; i < MIN(entry->functions->len, compared->worst); i++) {
        double before = all[i].counts[SIDE_OLD];
        double after = all[i].counts[SIDE_NEW];
        if (after - before > growth / 100) {
            gate_finding found = {
                .verdict = GATE_REGRESSION,
                .algorithm = entry->label,
                .reason =
                    gate_text(out, "the function %s rose from %.0f to %.0f instructions a query",
                              all[i].name, before / queries, after / queries)};
            g_array_append_val(out->findings, found);
        }
    }
}

static const struct shown_total {
    const char *metric, *key;
    bool always;
} shown_totals[] = {
    {"cost", "cost_ratio", true},           {"expanded", "expanded_ratio", true},
    {"memory_bytes", "memory_ratio", true}, {"instructions", "instructions_ratio", false},
    {"time_ns", "time_ratio", false},
};

static bool has_figure(const comparison *compared, guint place) {
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        if (compared->algorithms[i].figures[place].count > 0) {
            return true;
        }
    }
    return false;
}

/* Gives the places of the figures that get columns. */
static GArray *add_columns(gate_outcome *out, const comparison *compared) {
    static const table_column counts[] = {
        {.key = "algorithm", .title = "Algorithm"}, {.key = "verdict", .title = "Verdict"},
        {.key = "matched", .title = "Matched"},     {.key = "added", .title = "New"},
        {.key = "regressions", .title = "Worse"},   {.key = "undecided", .title = "Undecided"},
        {.key = "improvements", .title = "Better"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        table_add_column(out->rows, counts[i]);
    }
    table_add_column(out->figures,
                     (table_column){.key = "algorithm", .title = "Algorithm", .names_row = true});
    GArray *places = g_array_new(FALSE, FALSE, sizeof(guint));
    for (size_t i = 0; i < G_N_ELEMENTS(shown_totals); i++) {
        guint place = comparison_find_figure(compared, shown_totals[i].metric);
        const metric_info *metric = comparison_figure(compared, place)->metric;
        if (!shown_totals[i].always && !has_figure(compared, place)) {
            continue;
        }
        g_array_append_val(places, place);
        table_add_column(out->rows, (table_column){.key = shown_totals[i].key,
                                                   .title = metric->title,
                                                   .quantity = QUANTITY_RATIO});
        for (int side = 0; side < SIDE_COUNT; side++) {
            table_add_column(
                out->figures,
                (table_column){.key = gate_text(out, "%s_%s", side ? "new" : "old", metric->name),
                               .title = side ? "New" : "Old",
                               .group = metric->title,
                               .quantity = metric->quantity,
                               .attached = side == SIDE_NEW});
        }
    }
    return places;
}

static void fill_tables(gate_outcome *out, const comparison *compared) {
    out->figures = table_create(NULL);
    g_autoptr(GArray) places = add_columns(out, compared);
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        const algorithm_comparison *entry = &compared->algorithms[i];
        table_add_row(out->rows);
        table_add_text(out->rows, entry->label);
        table_add_text(out->rows, gate_verdict_names[entry->verdict]);
        table_add_integer(out->rows, (int64_t)entry->matched);
        table_add_integer(out->rows, (int64_t)entry->added);
        table_add_integer(out->rows, (int64_t)entry->changes[GATE_REGRESSION]);
        table_add_integer(out->rows, (int64_t)entry->changes[GATE_UNDECIDED]);
        table_add_integer(out->rows, (int64_t)entry->changes[GATE_IMPROVEMENT]);
        table_add_row(out->figures);
        table_add_text(out->figures, entry->label);
        for (guint column = 0; column < places->len; column++) {
            const compared_figure *total = &entry->figures[g_array_index(places, guint, column)];
            double count = total->count > 0 ? (double)total->count : NAN;
            table_add_number(out->rows, total->before > 0 ? total->after / total->before : NAN);
            table_add_number(out->figures, total->before / count);
            table_add_number(out->figures, total->after / count);
        }
    }
}

static const char *describe_counts(gate_outcome *out, const algorithm_comparison *counts) {
    return gate_text(out, "%zu worse, %zu undecided, %zu better; %zu rows matched, %zu new",
                     counts->changes[GATE_REGRESSION], counts->changes[GATE_UNDECIDED],
                     counts->changes[GATE_IMPROVEMENT], counts->matched, counts->added);
}

void note_large_changes(gate_outcome *out, const comparison *compared, const char *place) {
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        const algorithm_comparison *entry = &compared->algorithms[i];
        g_autoptr(GString) list = g_string_new(NULL);
        for (guint each = 0; each < compared->figures->len; each++) {
            const gated_figure *figure = comparison_figure(compared, each);
            const compared_figure *shown = &entry->figures[each];
            double count = figure->has_statistic ? 1 : (double)shown->count;
            if (shown->is_large) {
                quantity kind = figure->metric->quantity;
                g_string_append_printf(list, "%s%s %s from %s to %s", list->len ? "; " : "",
                                       gate_keep(out, gated_figure_name(figure)),
                                       shown->after > shown->before ? "rose" : "fell",
                                       gate_keep(out, quantity_text(kind, shown->before / count)),
                                       gate_keep(out, quantity_text(kind, shown->after / count)));
            }
        }
        if (list->len > 0) {
            gate_note(out, "Large changes of %s%s that have no threshold: %s.", entry->label, place,
                      list->str);
        }
    }
}

static bool gates(const comparison *compared, const algorithm_comparison *entry, const char *name) {
    const compared_figure *figure = &entry->figures[comparison_find_figure(compared, name)];
    return figure->count > 0 && isfinite(figure->allowed);
}

static void add_notes(gate_outcome *out, const comparison *compared) {
    note_large_changes(out, compared, "");
    bool times_gate = false;
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        const algorithm_comparison *entry = &compared->algorithms[i];
        times_gate = times_gate || gates(compared, entry, "time_ns");
        if (entry->answered > 0 && !gates(compared, entry, "expanded") &&
            !gates(compared, entry, "instructions") && !gates(compared, entry, "time_ns")) {
            gate_note(out, "No expansions, instructions or times of %s gate; race it.",
                      entry->label);
        }
    }
    table_add_note(out->rows, "Ratios are new / old, in total over the matched rows.%s",
                   times_gate ? "" : " Times are not judged; use 'race' for them.");
    table_add_note(out->figures, "Means over the queries that both files answered.");
    if (compared->standing_failures > 0) {
        gate_note(out, "Rows that crash or are wrong in %s, but had no right answer before: %zu.",
                  results_path(compared->new), compared->standing_failures);
    }
    if (compared->standing_limits > 0) {
        gate_note(
            out,
            "Rows that a limit cut short in both files, so that their counts say nothing: %zu.",
            compared->standing_limits);
    }
    if (compared->needs_new_baseline) {
        gate_note(out,
                  "%s was measured by a gridbench that seeds or counts in another way, so "
                  "only new wrong answers are regressions. Record it anew with 'gridbench accept'.",
                  results_path(compared->old));
    }
    const results *files[] = {compared->old, compared->new};
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (compared->lacks_rows[side]) {
            gate_set_incomplete(
                out, gate_text(out, "%s is partial, so not all of its experiment was compared.",
                               results_path(files[side])));
        }
    }
}

gate_outcome *comparison_outcome(const comparison *compared, bool strict) {
    gate_outcome *out = gate_outcome_create("compare", strict);
    gate_outcome_set_commits(out, results_catalog(compared->old)->code_commit,
                             results_catalog(compared->new)->code_commit);
    fill_tables(out, compared);
    algorithm_comparison all = {0};
    size_t changes = 0;
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        const algorithm_comparison *entry = &compared->algorithms[i];
        gate_case test = {entry->label, entry->verdict, describe_counts(out, entry)};
        g_array_append_val(out->cases, test);
        all.matched += entry->matched;
        all.added += entry->added;
        for (gate_verdict verdict = 0; verdict < GATE_VERDICT_COUNT; verdict++) {
            all.changes[verdict] += entry->changes[verdict];
            changes += entry->changes[verdict];
        }
    }
    out->summary = gate_text(out, "%s.", describe_counts(out, &all));
    for (guint i = 0; i < compared->changes->len; i++) {
        add_finding(out, compared, &g_array_index(compared->changes, change, i));
    }
    if (out->findings->len < changes) {
        gate_note(out,
                  "Changes that are not listed: %zu. 'gridbench compare --worst N' lists more.",
                  changes - out->findings->len);
    }
    for (size_t i = 0; i < compared->algorithm_count; i++) {
        add_places(out, compared, (int32_t)i);
        if (compared->algorithms[i].functions) {
            add_functions(out, compared, &compared->algorithms[i]);
        }
    }
    gate_sort_findings(out);
    add_notes(out, compared);
    return out;
}
