#include "analysis/summary.h"

#include "analysis/grouping.h"
#include "analysis/sample.h"
#include "base/files.h"

#include <math.h>

/* One algorithm's running totals in one group. */
typedef struct tally {
    summary_row row;
    sample *samples;        /* by measure */
    bounded_sample *bounds; /* likewise, or NULL */
} tally;

typedef struct query_group {
    GHashTable *map_numbers, *query_numbers; /* for unit_number */
    GHashTable *maps, *variants;
    int32_t problem; /* of its last query */
    uint16_t map;    /* the number of that problem's map */
    tally *tallies;  /* by summary_state.algorithms */
} query_group;

typedef struct summary_state {
    grouping *grouping;
    measure *measures;
    size_t measure_count;
    size_t *slots, optimal_slot; /* of the cursor, by measure */
    bool has_intervals, with_bounds;
    int32_t *algorithms; /* those that are taken in */
    size_t algorithm_count;
    GArray *groups; /* of query_group */
} summary_state;

gb_status summary_create(const catalog *contents, const summary_request *request, summary **result,
                         gb_error *error) {
    int32_t baseline = -1;
    if (request->baseline) {
        TRY(algorithm_find(contents, request->baseline, &baseline, error));
    }
    bool has_intervals = false;
    for (size_t i = 0; i < request->measure_count; i++) {
        has_intervals |= request->measures[i].interval;
        if (request->measures[i].kind != MEASURE_VALUE && baseline < 0) {
            return gb_fail(error, GB_BAD_INPUT, "a ratio needs a baseline; add --baseline LABEL");
        }
    }
    grouping *groups = NULL;
    TRY(grouping_create(contents, request, &groups, error));

    summary_state *state = g_new(summary_state, 1);
    *state = (summary_state){
        .grouping = groups,
        .measures = g_memdup2(request->measures, request->measure_count * sizeof(measure)),
        .measure_count = request->measure_count,
        .slots = g_new(size_t, request->measure_count),
        .has_intervals = has_intervals,
        .with_bounds = request->with_bounds,
        .algorithms = g_new(int32_t, contents->algorithms->len),
        .groups = g_array_new(false, false, sizeof(query_group))};
    for (int32_t algorithm = 0; algorithm < (int32_t)contents->algorithms->len; algorithm++) {
        if (grouping_takes_algorithm(groups, algorithm)) {
            state->algorithms[state->algorithm_count++] = algorithm;
        }
    }
    *result = g_new(summary, 1);
    **result = (summary){.contents = contents, .baseline = baseline, .state = state};
    (*result)->keys = grouping_keys(groups, &(*result)->key_count);
    return GB_OK;
}

static void add_group(summary_state *state) {
    query_group group = {.map_numbers = g_hash_table_new(NULL, NULL),
                         .query_numbers = g_hash_table_new(NULL, NULL),
                         .maps = g_hash_table_new(g_int64_hash, g_int64_equal),
                         .variants = g_hash_table_new(g_str_hash, g_str_equal),
                         .problem = -1,
                         .tallies = g_new0(tally, state->algorithm_count)};
    for (size_t i = 0; i < state->algorithm_count; i++) {
        sample *samples = g_new0(sample, state->measure_count);
        bounded_sample *bounds =
            g_new(bounded_sample, state->with_bounds ? state->measure_count : 0);
        for (size_t m = 0; m < state->measure_count; m++) {
            const measure *each = &state->measures[m];
            samples[m] = (sample){.wanted = each->statistic,
                                  .with_interval = each->interval,
                                  .is_share = each->kind == MEASURE_VALUE && each->metric->is_share,
                                  .is_paired = each->kind != MEASURE_VALUE};
            if (bounds) {
                bounds[m] = (bounded_sample){.least = samples[m], .most = samples[m]};
            }
        }
        group.tallies[i] =
            (tally){.row.algorithm = state->algorithms[i], .samples = samples, .bounds = bounds};
    }
    g_array_append_val(state->groups, group);
}

static void clear_group(const summary_state *state, query_group *group) {
    for (size_t i = 0; i < state->algorithm_count; i++) {
        for (size_t m = 0; m < state->measure_count; m++) {
            sample_clear(&group->tallies[i].samples[m]);
            if (state->with_bounds) {
                bounded_sample_clear(&group->tallies[i].bounds[m]);
            }
        }
        g_free(group->tallies[i].bounds);
        g_free(group->tallies[i].samples);
    }
    g_free(group->tallies);
    g_hash_table_unref(group->map_numbers);
    g_hash_table_unref(group->query_numbers);
    g_hash_table_unref(group->maps);
    g_hash_table_unref(group->variants);
}

/* The same query under several variants is one unit. */
static uint64_t query_identity(const query_record *query) {
    struct {
        gb_point start, goal;
        int32_t index;
    } identity = {query->start, query->goal, query->index};
    return hash_bytes(&identity, sizeof identity);
}

static bool is_answered(const query_record *query, int32_t algorithm) {
    answer_kind kind = query->answers[algorithm].kind;
    return kind == ANSWER_SOLVED || (answer_denies_path(kind) && !query->has_path);
}

static void add_calls(sample *values, sample_origin origin, const GArray *calls) {
    size_t known = 0;
    for (guint i = 0; i < calls->len; i++) {
        if (!isnan(g_array_index(calls, double, i))) {
            sample_add(values, origin, g_array_index(calls, double, i), 1);
            values->further_calls += known++ > 0;
        }
    }
}

static void add_answer(const summary *self, tally *totals, const query_record *query,
                       sample_origin origin, bool starts_problem) {
    const query_answer *answer = &query->answers[totals->row.algorithm];
    totals->row.queries++;
    totals->row.answers[answer->kind]++;
    totals->row.unanswered += is_answered(query, totals->row.algorithm) ? 0 : 1;
    totals->row.baseline_is_incomplete |=
        self->baseline >= 0 && !is_answered(query, self->baseline);
    totals->row.longer += answer->values[self->state->optimal_slot] < 1 ? 1 : 0;
    for (size_t m = 0; m < self->state->measure_count; m++) {
        const measure *wanted = &self->state->measures[m];
        size_t slot = self->state->slots[m];
        double own = answer->values[slot];
        if (!starts_problem && wanted->metric->source == ROWS_PREPARATIONS) {
            continue;
        }
        if (totals->bounds) {
            bounded_query part = {self->contents,        query,          wanted, slot,
                                  totals->row.algorithm, self->baseline, origin};
            bounded_sample_add(&totals->bounds[m], &part);
        }
        if (isnan(own)) {
            continue;
        }
        if (measure_sees_every_call(wanted)) {
            add_calls(&totals->samples[m], origin, answer->calls[slot]);
            continue;
        }
        double other =
            wanted->kind == MEASURE_VALUE ? 1 : query->answers[self->baseline].values[slot];
        if (!isnan(other)) {
            bool inverted = wanted->kind == MEASURE_SPEEDUP;
            sample_add(&totals->samples[m], origin, inverted ? other : own, inverted ? own : other);
        }
    }
}

static void add_query(summary *self, const query_record *query) {
    summary_state *state = self->state;
    int32_t place = grouping_place(state->grouping, query);
    if (place < 0) {
        return;
    }
    if (place == (int32_t)state->groups->len) {
        add_group(state);
    }
    query_group *group = &g_array_index(state->groups, query_group, place);
    bool starts_problem = group->problem != query->problem;
    if (starts_problem) {
        const problem_entry *entry = catalog_problem(self->contents, query->problem);
        group->problem = query->problem;
        group->map = unit_number(group->map_numbers, entry->map_hash);
        g_hash_table_add(group->maps, (void *)&entry->map_hash);
        g_hash_table_add(group->variants, (void *)entry->variant);
    }
    sample_origin origin = {.map = group->map};
    if (state->has_intervals) {
        origin.query = unit_number(group->query_numbers, query_identity(query));
    }
    for (size_t i = 0; i < state->algorithm_count; i++) {
        add_answer(self, &group->tallies[i], query, origin, starts_problem);
    }
}

static measurement finish_sample(const summary *self, const tally *totals, size_t m) {
    const sample *values = &totals->samples[m];
    /* One seed for all, so that a figure has the same interval in every table that shows it. */
    uint64_t seed = gb_seed_derive(self->contents->seed, "bootstrap", 0);
    measurement found = {.estimate = sample_estimate(values, seed),
                         .count = values->total.count - values->further_calls,
                         .left_out = values->left_out,
                         .units = sample_unit_count(values)};
    if (totals->bounds) {
        found.bounds = bounded_sample_finish(&totals->bounds[m], seed);
    }
    return found;
}

static summary_row finish_row(const summary *self, int32_t place, const tally *totals) {
    const summary_state *state = self->state;
    const query_group *group = &g_array_index(state->groups, query_group, place);
    summary_row row = totals->row;
    row.keys = grouping_values(state->grouping, place, row.algorithm);
    row.maps = g_hash_table_size(group->maps);
    row.variants = g_hash_table_size(group->variants);
    row.measurements = g_new(measurement, state->measure_count);
    for (size_t m = 0; m < state->measure_count; m++) {
        row.measurements[m] = finish_sample(self, totals, m);
    }
    return row;
}

typedef struct row_order {
    size_t key_count;
    GHashTable *appearances; /* from a key's value to its turn */
} row_order;

/* Numbers go by size, and before names. Names keep the experiment's order. */
static int compare_keys(const summary_row *first, const summary_row *second,
                        const row_order *order) {
    for (size_t i = 0; i < order->key_count; i++) {
        double a = group_key_order(first->keys[i]);
        double b = group_key_order(second->keys[i]);
        if (a != b) {
            return a < b ? -1 : 1;
        }
        int turns = GPOINTER_TO_INT(g_hash_table_lookup(order->appearances, first->keys[i])) -
                    GPOINTER_TO_INT(g_hash_table_lookup(order->appearances, second->keys[i]));
        if (turns != 0) {
            return turns;
        }
    }
    return 0;
}

static int compare_rows(const void *first, const void *second, void *order) {
    int by_keys = compare_keys(first, second, order);
    return by_keys ? by_keys : summary_row_is_incomplete(first) - summary_row_is_incomplete(second);
}

static void sort_rows(summary *self) {
    g_autoptr(GHashTable) appearances = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < self->row_count; i++) {
        const char **keys = self->rows[i].keys;
        g_assert(keys);
        for (const char **value = keys; *value; value++) {
            if (!g_hash_table_contains(appearances, *value)) {
                g_hash_table_insert(appearances, (void *)*value,
                                    GINT_TO_POINTER(g_hash_table_size(appearances)));
            }
        }
    }
    row_order order = {self->key_count, appearances};
    /* GLib's sort is stable, which keeps the algorithms in their order. */
    g_qsort_with_data(self->rows, (int)self->row_count, sizeof(summary_row), compare_rows, &order);
    for (size_t i = 1; i < self->row_count; i++) {
        bool differs = compare_keys(&self->rows[i - 1], &self->rows[i], &order) != 0;
        self->rows[i].section = self->rows[i - 1].section + (differs ? 1 : 0);
    }
}

static void finish(summary *self) {
    const summary_state *state = self->state;
    self->rows = g_new0(summary_row, state->groups->len * state->algorithm_count + 1);
    for (int32_t place = 0; place < (int32_t)state->groups->len; place++) {
        const query_group *group = &g_array_index(state->groups, query_group, place);
        for (size_t i = 0; i < state->algorithm_count; i++) {
            self->rows[self->row_count++] = finish_row(self, place, &group->tallies[i]);
        }
    }
    sort_rows(self);
}

gb_status summaries_fill(const results *file, summary *const *summaries, size_t count,
                         gb_error *error) {
    g_autoptr(query_cursor) cursor = query_cursor_create(file);
    for (size_t i = 0; i < count; i++) {
        summary_state *state = summaries[i]->state;
        state->optimal_slot = query_cursor_want(cursor, metric_named("optimal"));
        for (size_t m = 0; m < state->measure_count; m++) {
            state->slots[m] = query_cursor_want(cursor, state->measures[m].metric);
        }
    }
    for (const query_record *query; count > 0 && (query = query_cursor_next(cursor));) {
        for (size_t i = 0; i < count; i++) {
            add_query(summaries[i], query);
        }
    }
    TRY(query_cursor_status(cursor, error));
    for (size_t i = 0; i < count; i++) {
        finish(summaries[i]);
    }
    return GB_OK;
}

gb_status summary_compute(const results *file, const summary_request *request, summary **result,
                          gb_error *error) {
    g_autoptr(summary) self = NULL;
    TRY(summary_create(results_catalog(file), request, &self, error));
    g_assert(self);
    TRY(summaries_fill(file, &self, 1, error));
    *result = g_steal_pointer(&self);
    return GB_OK;
}

void summary_destroy(summary *self) {
    if (!self) {
        return;
    }
    summary_state *state = self->state;
    for (size_t i = 0; i < self->row_count; i++) {
        g_free(self->rows[i].keys);
        g_free(self->rows[i].measurements);
    }
    for (size_t i = 0; i < state->groups->len; i++) {
        clear_group(state, &g_array_index(state->groups, query_group, i));
    }
    g_array_unref(state->groups);
    g_free(state->algorithms);
    g_free(state->measures);
    g_free(state->slots);
    grouping_destroy(state->grouping);
    g_free(state);
    g_free(self->rows);
    g_free(self);
}
