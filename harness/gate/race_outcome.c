/* The result of a race, put into words. */
#include "gate/race.h"

#include <math.h>

enum { WORST_QUERIES = 3 };

static double mean_ratio(const race_entry *entry) {
    return entry->mean.old_ns > 0 ? entry->mean.new_ns / entry->mean.old_ns : NAN;
}

static const char *describe_unsettled(gate_outcome *out, const race_test *test) {
    if (test->suspected > 0) {
        return gate_text(out,
                         "it seemed %.1f%% slower, but the budget ended before a second "
                         "measurement could tell; raise --budget",
                         100 * (test->suspected - 1));
    }
    if (test->count < RACE_LEAST_ROUNDS) {
        return gate_text(out,
                         "too few rounds: the budget allowed %zu of the %d that are needed to see "
                         "an effect of any size; raise --budget, or race fewer or shorter queries",
                         test->count, RACE_LEAST_ROUNDS);
    }
    return gate_text(out,
                     "too noisy to tell %+.1f%% from the threshold of %g%%; the smallest "
                     "slowdown that it could have seen is %.1f%%; raise --budget",
                     100 * (race_test_ratio(test).value - 1), 100 * test->least_effect,
                     100 * race_test_detectable(test));
}

static const char *describe_undecided(gate_outcome *out, const race_result *result,
                                      const race_entry *entry) {
    if (result->abandoned) {
        return "the race ended at another algorithm's failure";
    }
    if (entry->left_out > entry->queries / 2) {
        return gate_text(out,
                         "%zu of %zu sampled queries were cut short, so their times say nothing",
                         entry->left_out, entry->queries);
    }
    if (entry->cut > 0) {
        return gate_text(out,
                         "only the new side met the time limit on %zu of %zu sampled queries, so "
                         "it may be far slower than it seems; raise --budget or the limit",
                         entry->cut, entry->queries);
    }
    if (entry->test.verdict == GATE_UNDECIDED) {
        return describe_unsettled(out, &entry->test);
    }
    return gate_text(out,
                     "its usual calls are not slower, but the mean of all calls changed by "
                     "%+.1f%%, and the budget ended before stalls could be told from noise; raise "
                     "--budget",
                     100 * (mean_ratio(entry) - 1));
}

static const char *describe_entry(gate_outcome *out, const race_result *result,
                                  const race_entry *entry) {
    const race_test *test = &entry->test;
    double percent = 100 * (race_test_ratio(test).value - 1);
    if (entry->failure) {
        return gate_text(out, "%s", entry->failure);
    }
    if (test->verdict == GATE_REGRESSION) {
        return gate_text(out, "%.1f%% slower, and %.1f%% when measured again (threshold %g%%)",
                         100 * (test->suspected - 1), percent, 100 * test->least_effect);
    }
    switch (entry_verdict(entry)) {
    case GATE_REGRESSION:
        return gate_text(out,
                         "it stalls: its usual calls changed by %+.1f%%, but the mean of all calls "
                         "by %+.1f%%, and by more than the threshold of %g%% in %d rounds running",
                         percent, 100 * (mean_ratio(entry) - 1), 100 * test->least_effect,
                         MEAN_TEST_STREAK);
    case GATE_UNDECIDED:
        return describe_undecided(out, result, entry);
    default:
        return gate_text(out, "the time changed by %+.1f%%", percent);
    }
}

static double rise_ns(const query_times *query) {
    return (query->least_ns[SIDE_NEW] - query->least_ns[SIDE_OLD]) / (double)query->draws;
}

static int compare_rises(const void *first, const void *second) {
    double lead = rise_ns(first) - rise_ns(second);
    return (lead < 0) - (lead > 0);
}

static void add_query(gate_outcome *out, const race_result *result, const char *label,
                      const query_times *query) {
    double draws = (double)query->draws;
    g_autofree char *before = quantity_text(QUANTITY_TIME, query->least_ns[SIDE_OLD] / draws);
    g_autofree char *after = quantity_text(QUANTITY_TIME, query->least_ns[SIDE_NEW] / draws);
    const char *path =
        isnan(query->length) ? "" : gate_text(out, ", for a path of length %.0f", query->length);
    gate_finding found = {
        .verdict = GATE_REGRESSION,
        .algorithm = label,
        .problem = gate_text(out, "%s", (const char *)result->names->pdata[query->problem]),
        .variant = gate_text(out, "%s", (const char *)result->variants->pdata[query->problem]),
        .query = query->index,
        .reason = gate_text(out, "the time rose from %s to %s%s", before, after, path)};
    g_array_append_val(out->findings, found);
}

/* On which problems, lengths and queries a slowdown lies. */
static void add_places(gate_outcome *out, const race_result *result, const race_entry *entry,
                       const char *label) {
    g_autoptr(GList) queries = g_list_sort(g_hash_table_get_keys(entry->sampled), compare_rises);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < result->names->len; i++) {
        const char *name = result->names->pdata[i];
        g_ptr_array_add(
            names, name ? (void *)gate_problem_text(out, name, result->variants->pdata[i]) : NULL);
    }
    breakdown parts = {0};
    for (const GList *each = queries; each; each = each->next) {
        const query_times *query = each->data;
        breakdown_add(&parts, query->problem, query->length, query->least_ns[SIDE_OLD],
                      query->least_ns[SIDE_NEW]);
    }
    gate_add_breakdown(out, label, "time", &parts, names);
    breakdown_clear(&parts);
    const GList *each = queries;
    for (int i = 0; i < WORST_QUERIES && each && rise_ns(each->data) > 0; i++, each = each->next) {
        if (((const query_times *)each->data)->index >= 0) {
            add_query(out, result, label, each->data);
        }
    }
}

static void add_entry(gate_outcome *out, const race_result *result, const race_entry *entry) {
    const race_test *test = &entry->test;
    gate_verdict verdict = entry_verdict(entry);
    const char *label = gate_text(out, "%s", entry->label);
    table_add_row(out->rows);
    table_add_text(out->rows, entry->label);
    table_add_text(out->rows, gate_verdict_names[verdict]);
    table_add_estimate(out->rows, race_test_ratio(test));
    table_add_number(out->rows, test->least_effect);
    table_add_number(out->rows, race_test_detectable(test));
    table_add_integer(out->rows, (int64_t)entry->rounds);
    table_add_number(out->rows, mean_ratio(entry));
    table_add_number(out->rows, entry->mean.old_ns / (double)entry->timed_calls);
    table_add_number(out->rows, entry->mean.new_ns / (double)entry->timed_calls);

    gate_case added = {label, verdict, describe_entry(out, result, entry)};
    g_array_append_val(out->cases, added);
    if (verdict != GATE_PASS) {
        gate_finding found = {.verdict = verdict, .algorithm = label, .reason = added.message};
        g_array_append_val(out->findings, found);
        if (test->verdict == GATE_REGRESSION && !entry->failure) {
            add_places(out, result, entry, label);
        }
    } else if (entry->most_calls < LONG_SERIES_CALLS) {
        gate_note(out,
                  "The budget let %s answer at most %zu calls in a row, so a rarer stall could be "
                  "missed.",
                  entry->label, entry->most_calls);
    }
}

gate_outcome *race_outcome(const race_result *result, bool strict) {
    static const char all_calls[] = "Mean of all calls";
    static const table_column columns[] = {
        {.key = "algorithm", .title = "Algorithm", .names_row = true},
        {.key = "verdict", .title = "Verdict"},
        {.key = "time_ratio", .title = "Time, new / old", .quantity = QUANTITY_RATIO},
        {.key = "threshold", .title = "Threshold", .quantity = QUANTITY_FRACTION},
        {.key = "detectable", .title = "Detectable", .quantity = QUANTITY_FRACTION},
        {.key = "rounds", .title = "Rounds"},
        {.key = "mean_ratio", .title = "Ratio", .group = all_calls, .quantity = QUANTITY_RATIO},
        {.key = "old_time_ns", .title = "Old", .group = all_calls, .quantity = QUANTITY_TIME},
        {.key = "new_time_ns",
         .title = "New",
         .group = all_calls,
         .attached = true,
         .quantity = QUANTITY_TIME},
    };
    gate_outcome *out = gate_outcome_create("race", strict);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        table_add_column(out->rows, columns[i]);
    }
    size_t counts[GATE_VERDICT_COUNT] = {0};
    size_t left_out = 0;
    for (guint i = 0; i < result->entries->len; i++) {
        const race_entry *entry = &g_array_index(result->entries, race_entry, i);
        if (isfinite(entry->test.least_effect)) {
            add_entry(out, result, entry);
            counts[entry_verdict(entry)]++;
            left_out += entry->left_out;
        }
    }
    gate_sort_findings(out);
    if (left_out > 0) {
        gate_note(out,
                  "Sampled queries that were left out, since a limit or a failure cut them short: "
                  "%zu. The time limit is at most a hundredth of --budget.",
                  left_out);
    }
    out->summary =
        gate_text(out, "%zu worse, %zu undecided, %zu faster, %zu unchanged; %.1f s.",
                  counts[GATE_REGRESSION], counts[GATE_UNDECIDED], counts[GATE_IMPROVEMENT],
                  counts[GATE_PASS], (double)result->elapsed_ns / 1e9);
    return out;
}
