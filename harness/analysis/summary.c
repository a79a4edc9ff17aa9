#include "analysis/summary.h"

#include "analysis/grouping.h"
#include "base/files.h"

#include <math.h>
#include <stdlib.h>

/* One algorithm's running totals in one group. */
typedef struct tally {
    summary_row row;
    gauge *gauges; /* by measure */
} tally;

typedef struct query_group {
    GHashTable *map_numbers, *query_numbers; /* for unit_number */
    GHashTable *contents, *variants;         /* sets of the maps' hashes, and of names */
    GHashTable *map_places;                  /* from a map's name and hash to its place + 1 */
    GArray *map_units;                       /* uint16_t: by place, its number */
    int32_t problem;                         /* of its last query */
    size_t map;                              /* the place of that problem's map */
    tally *tallies;                          /* by summary_state.algorithms */
} query_group;

static const size_t NO_SLOT = SIZE_MAX;

typedef struct summary_state {
    grouping *grouping;
    measure *measures;
    size_t measure_count;
    measure_slots *slots; /* by measure */
    size_t optimal_slot, time_slot;
    size_t disturbed_slot, prepare_disturbed_slot;
    size_t round_trip_slot; /* NO_SLOT where there is no such metric */
    bool has_intervals, with_bounds, per_map;
    reading *readings;   /* room for one measure of each algorithm */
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
        if (measure_needs_baseline(&request->measures[i]) && baseline < 0) {
            return gb_fail(error, GB_BAD_INPUT, "%s needs a baseline; add --baseline LABEL",
                           measure_is_ratio(&request->measures[i]) ? "a ratio" : "payoff");
        }
    }
    grouping *groups = NULL;
    TRY(grouping_create(contents, request, &groups, error));

    summary_state *state = g_new(summary_state, 1);
    *state = (summary_state){
        .grouping = groups,
        .measures = g_memdup2(request->measures, request->measure_count * sizeof(measure)),
        .measure_count = request->measure_count,
        .slots = g_new(measure_slots, request->measure_count),
        .per_map = request->per_map,
        .readings = g_new(reading, contents->algorithms->len),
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
                         .contents = g_hash_table_new(g_int64_hash, g_int64_equal),
                         .variants = g_hash_table_new(g_str_hash, g_str_equal),
                         .map_places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .map_units = g_array_new(false, false, sizeof(uint16_t)),
                         .problem = -1,
                         .tallies = g_new0(tally, state->algorithm_count)};
    for (size_t i = 0; i < state->algorithm_count; i++) {
        gauge *gauges = g_new(gauge, state->measure_count);
        for (size_t m = 0; m < state->measure_count; m++) {
            gauges[m] = gauge_make(&state->measures[m]);
        }
        group.tallies[i] = (tally){.row.algorithm = state->algorithms[i], .gauges = gauges};
    }
    g_array_append_val(state->groups, group);
}

static void clear_group(const summary_state *state, query_group *group) {
    for (size_t i = 0; i < state->algorithm_count; i++) {
        for (size_t m = 0; m < state->measure_count; m++) {
            gauge_clear(&group->tallies[i].gauges[m]);
        }
        g_free(group->tallies[i].gauges);
    }
    g_free(group->tallies);
    g_hash_table_unref(group->map_numbers);
    g_hash_table_unref(group->query_numbers);
    g_hash_table_unref(group->contents);
    g_hash_table_unref(group->variants);
    g_hash_table_unref(group->map_places);
    g_array_unref(group->map_units);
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

static bool is_disturbed(const summary_state *state, const query_answer *answer) {
    const GArray *marks = answer->calls[state->disturbed_slot];
    for (guint i = 0; answer->kind == ANSWER_SOLVED && i < marks->len; i++) {
        if (g_array_index(marks, double, i) > 0) {
            return true;
        }
    }
    return false;
}

static void count_answer(const summary *self, summary_row *row, const query_record *query) {
    const summary_state *state = self->state;
    const query_answer *answer = &query->answers[row->algorithm];
    row->queries++;
    row->answers[answer->kind]++;
    row->unanswered += is_answered(query, row->algorithm) ? 0 : 1;
    row->kept += answer->has_path && answer->kind != ANSWER_SOLVED ? 1 : 0;
    row->baseline_is_incomplete |= self->baseline >= 0 && !is_answered(query, self->baseline);
    row->longer += answer->values[state->optimal_slot] < 1 ? 1 : 0;
    if (state->round_trip_slot != NO_SLOT) {
        double round_trip = answer->values[state->round_trip_slot];
        row->timing.own_clock += answer->values[state->time_slot] < round_trip;
        row->timing.round_trip += answer->values[state->time_slot] >= round_trip;
    }
    row->timing.disturbed += is_disturbed(state, answer);
    row->timing.baseline_disturbed |=
        self->baseline >= 0 && is_disturbed(state, &query->answers[self->baseline]);
    row->timing.prepare_disturbed += answer->values[state->prepare_disturbed_slot] > 0;
}

/* What a query is the first of in its group. Each includes those before it. */
typedef enum beginning { BEGINS_NOTHING, BEGINS_PROBLEM, BEGINS_MAP } beginning;

static beginning enter_problem(const summary *self, query_group *group, int32_t problem) {
    const problem_entry *entry = catalog_problem(self->contents, problem);
    group->problem = problem;
    g_hash_table_add(group->contents, (void *)&entry->map_hash);
    g_hash_table_add(group->variants, (void *)entry->variant);
    const results *baseline = results_part_with(self->file, problem, self->baseline);
    for (size_t i = 0; i < self->state->algorithm_count; i++) {
        summary_row *row = &group->tallies[i].row;
        const results *part = results_part_with(self->file, problem, row->algorithm);
        row->timing.later_file |= part && part != results_part(self->file, 0);
        row->timing.across_files |= part && baseline && part != baseline;
    }
    g_autofree char *name =
        g_strdup_printf("%" G_GUINT64_FORMAT " %s", entry->map_hash, entry->map);
    size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(group->map_places, name));
    group->map = known ? known - 1 : group->map_units->len;
    if (known) {
        return BEGINS_PROBLEM;
    }
    uint16_t unit = unit_number(group->map_numbers, entry->map_hash);
    g_array_append_val(group->map_units, unit);
    g_hash_table_insert(group->map_places, g_steal_pointer(&name),
                        GSIZE_TO_POINTER(group->map + 1));
    return BEGINS_MAP;
}

static beginning counts_at(const metric_info *metric) {
    if (metric->of_map) {
        return BEGINS_MAP;
    }
    return metric->source == ROWS_PREPARATIONS ? BEGINS_PROBLEM : BEGINS_NOTHING;
}

/* Gives the state's readings to each algorithm's gauge of one measure. */
static void add_readings(const summary *self, query_group *group, size_t m, sample_origin origin) {
    const summary_state *state = self->state;
    if (measure_is_count(&state->measures[m]) && self->baseline < 0) {
        readings_set_against_rivals(&state->measures[m], state->readings, state->algorithm_count);
    }
    for (size_t i = 0; i < state->algorithm_count; i++) {
        gauge_add(&group->tallies[i].gauges[m], origin, state->readings[i]);
    }
}

static void measure_query(const summary *self, query_group *group, size_t m,
                          const query_record *query, sample_origin origin) {
    const summary_state *state = self->state;
    const measure *wanted = &state->measures[m];
    size_t slot = state->slots[m].metric;
    bool by_call = measure_sees_every_call(wanted);
    const query_answer *baseline = self->baseline >= 0 ? &query->answers[self->baseline] : NULL;
    for (size_t i = 0; i < state->algorithm_count; i++) {
        const query_answer *answer = &query->answers[state->algorithms[i]];
        gauge *measuring = &group->tallies[i].gauges[m];
        state->readings[i] = measure_read(wanted, &state->slots[m], answer, baseline);
        measuring->unknown += answer->kind == ANSWER_SOLVED && isnan(answer->values[slot]);
        if (state->with_bounds) {
            size_t marks = wanted->metric->source == ROWS_PREPARATIONS
                               ? state->prepare_disturbed_slot
                               : state->disturbed_slot;
            bounded_query part = {self->contents,       query,          wanted, slot, marks,
                                  state->algorithms[i], self->baseline, origin};
            bounded_sample_add(&measuring->bounds, &part);
        }
        if (state->per_map) {
            gauge_add_to_map(measuring, group->map, state->readings[i]);
        } else if (by_call && !isnan(answer->values[slot])) {
            gauge_add_calls(measuring, origin, answer->calls[slot]);
        }
    }
    if (!state->per_map && !by_call) {
        add_readings(self, group, m, origin);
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
    beginning begins = group->problem == query->problem
                           ? BEGINS_NOTHING
                           : enter_problem(self, group, query->problem);
    sample_origin origin = {.map = g_array_index(group->map_units, uint16_t, group->map)};
    if (state->has_intervals) {
        origin.query = unit_number(group->query_numbers, query_identity(query));
    }
    for (size_t i = 0; i < state->algorithm_count; i++) {
        count_answer(self, &group->tallies[i].row, query);
    }
    for (size_t m = 0; m < state->measure_count; m++) {
        const measure *wanted = &state->measures[m];
        if (begins >= counts_at(wanted->metric) ||
            (wanted->per && begins >= counts_at(wanted->per))) {
            measure_query(self, group, m, query, origin);
        }
    }
}

static void add_map_means(const summary *self, query_group *group) {
    const summary_state *state = self->state;
    for (size_t map = 0; map < group->map_units->len; map++) {
        sample_origin origin = {.map = g_array_index(group->map_units, uint16_t, map)};
        for (size_t m = 0; m < state->measure_count; m++) {
            for (size_t i = 0; i < state->algorithm_count; i++) {
                state->readings[i] = gauge_map_mean(&group->tallies[i].gauges[m], map);
            }
            add_readings(self, group, m, origin);
        }
    }
}

static summary_row finish_row(const summary *self, int32_t place, const tally *totals) {
    const summary_state *state = self->state;
    const query_group *group = &g_array_index(state->groups, query_group, place);
    /* One seed for all, so that a figure has the same interval in every table that shows it. */
    uint64_t seed = gb_seed_derive(self->contents->seed, "bootstrap", 0);
    summary_row row = totals->row;
    row.keys = grouping_values(state->grouping, place, row.algorithm);
    row.maps = g_hash_table_size(group->contents);
    row.map_copies = group->map_units->len - row.maps;
    row.variants = g_hash_table_size(group->variants);
    row.measurements = g_new(measurement, state->measure_count);
    for (size_t m = 0; m < state->measure_count; m++) {
        row.measurements[m] = gauge_finish(&totals->gauges[m], seed);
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
    const summary_row *a = first;
    const summary_row *b = second;
    int sign = compare_keys(a, b, order);
    sign = sign ? sign : summary_row_is_incomplete(a) - summary_row_is_incomplete(b);
    return sign ? sign : a->algorithm - b->algorithm;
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
    qsort_r(self->rows, self->row_count, sizeof(summary_row), compare_rows, &order);
    for (size_t i = 1; i < self->row_count; i++) {
        bool differs = compare_keys(&self->rows[i - 1], &self->rows[i], &order) != 0;
        self->rows[i].section = self->rows[i - 1].section + (differs ? 1 : 0);
    }
}

static void finish(summary *self) {
    const summary_state *state = self->state;
    self->rows = g_new0(summary_row, state->groups->len * state->algorithm_count + 1);
    for (int32_t place = 0; place < (int32_t)state->groups->len; place++) {
        query_group *group = &g_array_index(state->groups, query_group, place);
        if (state->per_map) {
            add_map_means(self, group);
        }
        for (size_t i = 0; i < state->algorithm_count; i++) {
            self->rows[self->row_count++] = finish_row(self, place, &group->tallies[i]);
        }
    }
    sort_rows(self);
}

static size_t want_if_known(const summary *self, query_cursor *cursor, const char *name) {
    const metric_info *metric = NULL;
    return metric_find(self->contents, name, &metric, NULL) == GB_OK
               ? query_cursor_want(cursor, metric)
               : NO_SLOT;
}

static void want_metrics(const summary *self, query_cursor *cursor) {
    summary_state *state = self->state;
    state->optimal_slot = query_cursor_want(cursor, metric_named("optimal"));
    state->time_slot = query_cursor_want(cursor, metric_named("time_ns"));
    state->round_trip_slot = want_if_known(self, cursor, "round_trip_ns");
    state->disturbed_slot = query_cursor_want(cursor, metric_named("disturbed"));
    state->prepare_disturbed_slot = query_cursor_want(cursor, metric_named("prepare_disturbed"));
    for (size_t m = 0; m < state->measure_count; m++) {
        state->slots[m] = measure_want(&state->measures[m], cursor);
    }
}

gb_status summaries_fill(const results *file, summary *const *summaries, size_t count,
                         gb_error *error) {
    g_autoptr(query_cursor) cursor = query_cursor_create(file);
    for (size_t i = 0; i < count; i++) {
        summaries[i]->file = file;
        want_metrics(summaries[i], cursor);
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
    g_free(state->readings);
    grouping_destroy(state->grouping);
    g_free(state);
    g_free(self->rows);
    g_free(self);
}
