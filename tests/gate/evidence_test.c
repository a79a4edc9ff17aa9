/* Properties of verdicts on damaged files: what the whole data refutes is never let pass. */
#include "analysis/verdicts.h"
#include "gate/compare.h"
#include "support/program.h"
#include "support/worked_results.h"

#include <math.h>

SCRATCH_SUITE(evidence);

enum { MAPS = 6, QUERIES = 3, ALGORITHMS = 2, CALLS = 2, CELLS = MAPS * QUERIES * ALGORITHMS };

typedef enum damage_kind {
    DAMAGE_NONE,
    DAMAGE_CUT_BY_LIMIT, /* the worst place for it: the queries that cost most */
    DAMAGE_CUT_FILE,
    DAMAGE_DROP_ROWS,
    DAMAGE_DROP_QUERIES,
    DAMAGE_BLANK_CELLS,
    DAMAGE_BLANK_COLUMNS,
    DAMAGE_KIND_COUNT
} damage_kind;

/* What each algorithm spends on each query. One cell, `heavy`, stands out. */
typedef struct whole_data {
    int64_t costs[CELLS];
    int32_t heavy;
    int32_t heavy_call; /* the repetition in which it does, or -1 for all */
} whole_data;

static whole_data make_data(gb_random *random) {
    whole_data made = {.heavy = (int32_t)gb_random_below(random, CELLS),
                       .heavy_call = (int32_t)gb_random_below(random, CALLS + 1) - 1};
    for (size_t i = 0; i < CELLS; i++) {
        made.costs[i] = 100 + (int64_t)gb_random_below(random, 50);
    }
    return made;
}

/* False if the row is dropped. Damage always meets the heavy cell, and others by chance. */
static bool damage_row(run_row *row, damage_kind kind, bool is_heavy, bool by_chance) {
    bool is_hit = is_heavy || by_chance;
    if (kind == DAMAGE_CUT_BY_LIMIT && row->counters.expanded > 145) {
        row->status = GB_EXPANSION_LIMIT;
        row->counters.expanded = row->time_ns = row->instructions = 145;
        row->cost = NAN;
    }
    if (kind == DAMAGE_BLANK_COLUMNS || (kind == DAMAGE_BLANK_CELLS && is_hit)) {
        row->counters.expanded = row->time_ns = row->instructions = -1;
    }
    return kind != DAMAGE_DROP_ROWS || !is_hit;
}

static results *write_data(const char *path, const whole_data *data, int64_t heavy_factor,
                           damage_kind kind, gb_random *random) {
    worked_results file = worked_begin((const char *[]){"a", "b", NULL});
    file.contents->repetitions = CALLS;
    file.contents->partial = kind == DAMAGE_CUT_FILE;
    for (int32_t map = 0; map < MAPS; map++) {
        const char *name = kept(g_strdup_printf("map%d", map));
        worked_problem(&file, name, name, "");
        /* Files of the first release do not say. */
        g_array_index(file.contents->problems, problem_entry, map).queries =
            kind == DAMAGE_DROP_QUERIES ? QUERIES : -1;
    }
    GArray *rows = file.batch->rows[ROWS_RUNS];
    for (int32_t i = 0; i < CELLS * CALLS; i++) {
        int32_t cell = i / CALLS;
        int32_t query = cell / ALGORITHMS;
        int32_t heavy_query = data->heavy / ALGORITHMS;
        bool is_heavy =
            cell == data->heavy && (data->heavy_call < 0 || data->heavy_call == i % CALLS);
        row_key key = {query / QUERIES, query % QUERIES, cell % ALGORITHMS, i % CALLS};
        run_row *row = worked_solved(&file, key, data->costs[cell]);
        row->goal.x = key.query;
        row->instructions = row->time_ns = data->costs[cell] * (is_heavy ? heavy_factor : 1);
        row->counters.expanded = data->heavy_call < 0 ? row->time_ns : data->costs[cell];
        bool is_gone = (kind == DAMAGE_CUT_FILE && query >= MAX(heavy_query, 1)) ||
                       (kind == DAMAGE_DROP_QUERIES && query == heavy_query);
        if (!damage_row(row, kind, is_heavy, gb_random_below(random, 40) == 0) || is_gone) {
            g_array_set_size(rows, rows->len - 1);
        }
    }
    worked_finish(&file, path, "");
    results *opened = NULL;
    cr_assert_eq(results_open_quietly(path, &opened, &(gb_error){0}), GB_OK);
    return opened;
}

static gate_verdict gate(const results *old, const results *new, const char *allowed) {
    const char *overrides[] = {"expanded=off", "instructions=off", allowed, NULL};
    g_autoptr(comparison) compared = NULL;
    gb_error error = {0};
    if (comparison_create(&(comparison_request){old, new, overrides, 1}, &compared, &error)) {
        assert_contains(error.message, "nothing in common");
        return GATE_UNDECIDED;
    }
    g_autoptr(gate_outcome) outcome = comparison_outcome(compared, false);
    return gate_outcome_verdict(outcome);
}

Test(evidence, no_damage_turns_a_regression_into_a_pass) {
    static const char *const thresholds[] = {"expanded=5%", "instructions=5%", "time=5%",
                                             "time:max=5%", "instructions:p99=5%"};
    gb_random random = {12};
    size_t refuted = 0;
    for (int trial = 0; trial < 8 * (DAMAGE_KIND_COUNT - 1); trial++) {
        whole_data data = make_data(&random);
        damage_kind kind = 1 + trial % (DAMAGE_KIND_COUNT - 1);
        g_autoptr(results) old = write_data("old.h5", &data, 1, DAMAGE_NONE, &random);
        g_autoptr(results) new = write_data("new.h5", &data, 50, DAMAGE_NONE, &random);
        g_autoptr(results) hurt_old = write_data("hurt_old.h5", &data, 1, kind, &random);
        g_autoptr(results) hurt_new = write_data("hurt_new.h5", &data, 50, kind, &random);
        for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
            cr_assert_eq(gate(old, old, thresholds[i]), GATE_PASS);
            if (gate(old, new, thresholds[i]) != GATE_REGRESSION) {
                continue;
            }
            refuted++;
            cr_assert_gt(gate(old, hurt_new, thresholds[i]), GATE_PASS, "trial %d", trial);
            /* A baseline that met a limit sets no bar. */
            if (kind != DAMAGE_CUT_BY_LIMIT) {
                cr_assert_gt(gate(hurt_old, new, thresholds[i]), GATE_PASS, "trial %d", trial);
                cr_assert_gt(gate(hurt_old, hurt_new, thresholds[i]), GATE_PASS, "trial %d", trial);
            }
        }
    }
    cr_assert_geq(refuted, 180);
}

static claim_outcome judge(const results *file, const claim *judged, double *value) {
    g_autoptr(summary) figures = NULL;
    gb_error error = {0};
    cr_assert_eq(claim_summary_create(results_catalog(file), judged, &figures, &error), GB_OK);
    cr_assert_eq(summaries_fill(file, &figures, 1, &error), GB_OK);
    *value = figures->rows[0].measurements->estimate.value;
    return claim_judge(judged, results_catalog(file), figures->rows).outcome;
}

/* Each claim just misses the whole data's figure, from below or from above. */
Test(evidence, no_damage_makes_a_false_claim_hold) {
    static const char *const metrics[] = {"expanded", "instructions", "time_ns"};
    static const statistic statistics[] = {{STATISTIC_MEAN, 0},
                                           {STATISTIC_GEOMETRIC_MEAN, 0},
                                           {STATISTIC_QUANTILE, 0.5},
                                           {STATISTIC_MAXIMUM, 0}};
    gb_random random = {13};
    size_t failed = 0;
    for (int trial = 0; trial < 60; trial++) {
        whole_data data = make_data(&random);
        damage_kind kind = 1 + trial % (DAMAGE_KIND_COUNT - 1);
        g_autoptr(results) whole = write_data("whole.h5", &data, 50, DAMAGE_NONE, &random);
        g_autoptr(results) hurt = write_data("hurt.h5", &data, 50, kind, &random);
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(statistics); i++) {
            claim judged = {
                .measure = {.metric = metric_named(metrics[gb_random_below(&random, 3)]),
                            .statistic = statistics[i / 2]},
                .algorithm = data.heavy % ALGORITHMS ? "b" : "a",
                .range = {-INFINITY, INFINITY, .value = NAN}};
            if (gb_random_below(&random, 2)) {
                judged.measure.kind = MEASURE_RATIO;
                judged.baseline = data.heavy % ALGORITHMS ? "a" : "b";
            }
            double actual = 0;
            double seen = 0;
            judge(whole, &judged, &actual);
            *(i % 2 ? &judged.range.maximum : &judged.range.minimum) =
                actual * (i % 2 ? 0.99 : 1.01);
            claim_outcome outcome = judge(hurt, &judged, &seen);
            cr_assert_neq(outcome, CLAIM_HOLDS, "trial %d, claim %zu: %g is %g", trial, i, actual,
                          seen);
            failed += outcome == CLAIM_FAILS;
        }
    }
    cr_assert_gt(failed, 0);
}

static void count_pair(void *user, const matched_pair *pair) {
    size_t *counts = user;
    const matched_row *old = pair->rows[SIDE_OLD];
    const matched_row *new = pair->rows[SIDE_NEW];
    cr_assert(!old || !new || old->values[0] == new->values[0]);
    counts[(old != NULL) + 2 * (new != NULL)]++;
}

/* Each pair of ends comes twice. The old file has ends 0 to 99, and the new one 109 down to 10. */
Test(evidence, rows_are_paired_in_any_order_however_little_memory_there_is) {
    results *files[SIDE_COUNT] = {NULL};
    for (int side = 0; side < SIDE_COUNT; side++) {
        worked_results file = worked_begin((const char *[]){"a", NULL});
        worked_problem(&file, "map", "map", "");
        for (int32_t query = 0; query < 200; query++) {
            int32_t end = side == SIDE_OLD ? query % 100 : 109 - query % 100;
            worked_solved(&file, (row_key){0, query, 0, 0}, 2 * end + query / 100)->goal.x = end;
        }
        worked_finish(&file, side ? "new.h5" : "old.h5", "");
        cr_assert_eq(results_open(side ? "new.h5" : "old.h5", &files[side], NULL), GB_OK);
    }
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    g_ptr_array_add(metrics, (void *)metric_named("expanded"));
    for (size_t most_bytes = 0; most_bytes < 100000; most_bytes = 10 * most_bytes + 100) {
        g_autoptr(matching) matches = NULL;
        size_t counts[4] = {0};
        match_request request = {ROWS_RUNS, metrics, most_bytes, count_pair, counts};
        cr_assert_eq(matching_create(files[0], files[1], &matches, NULL), GB_OK);
        cr_assert_eq(matching_walk(matches, &request, NULL), GB_OK);
        cr_assert(counts[1] == 20 && counts[2] == 20 && counts[3] == 180);
    }
    results_close(files[0]);
    results_close(files[1]);
}
