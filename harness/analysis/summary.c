#include "analysis/summary.h"

#include "analysis/grouping.h"
#include "analysis/signed_rank.h"

#include <math.h>

/* One algorithm's running totals in one group. */
typedef struct tally {
    summary_row row;
    gauge *gauges; /* by measure */
} tally;

/* A map, or when seeds are averaged, a map under one seed. */
typedef struct group_map {
    reading_origin origin;
    size_t pool; /* what it is averaged in: its own place, or its seed's */
} group_map;

typedef struct query_group {
    GHashTable *map_numbers, *query_numbers; /* for unit_number */
    GHashTable *contents, *variants;         /* sets of the maps' hashes, and of names */
    GHashTable *map_places, *seed_places;    /* from a name to its place + 1 */
    GArray *maps;                            /* of group_map */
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
    size_t disturbed_slot, prepare_disturbed_slot, dependent_slot;
    size_t round_trip_slot; /* NO_SLOT where there is no such metric */
    bool has_intervals, with_bounds;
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
        g_autofree char *key = measure_key(&request->measures[i]);
        TRY(check_baseline(measure_needs_baseline(&request->measures[i]) ? key : NULL, baseline,
                           error));
    }
    if (request->average == AVERAGE_SEEDS && !has_seeds(contents)) {
        return gb_fail(error, GB_BAD_INPUT,
                       "these results have one seed; run the experiment with several, as in 'seed: "
                       "[1, 2, 3]'");
    }
    grouping *groups = NULL;
    TRY(grouping_create(contents, request, &groups, error));

    summary_state *state = g_new(summary_state, 1);
    *state = (summary_state){
        .grouping = groups,
        .measures = g_memdup2(request->measures, request->measure_count * sizeof(measure)),
        .measure_count = request->measure_count,
        .slots = g_new(measure_slots, request->measure_count),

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
    **result = (summary){
        .contents = contents, .baseline = baseline, .average = request->average, .state = state};
    (*result)->keys = grouping_keys(groups, &(*result)->key_count);
    return GB_OK;
}

static void add_group(summary_state *state) {
    query_group group = {.map_numbers = g_hash_table_new(NULL, NULL),
                         .query_numbers = g_hash_table_new(NULL, NULL),
                         .contents = g_hash_table_new(g_int64_hash, g_int64_equal),
                         .variants = g_hash_table_new(g_str_hash, g_str_equal),
                         .map_places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .seed_places =
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .maps = g_array_new(false, false, sizeof(group_map)),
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
    g_hash_table_unref(group->seed_places);
    g_array_unref(group->maps);
}

static bool is_answered(const query_record *query, int32_t algorithm) {
    answer_kind kind = query->answers[algorithm].kind;
    return kind == ANSWER_SOLVED || (answer_denies_path(kind) && !query->has_path);
}

static bool is_disturbed(const summary_state *state, const query_answer *answer) {
    const GArray *marks = answer->calls[state->disturbed_slot];
    for (guint i = 0; answer->is_whole && i < marks->len; i++) {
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
    row->broken += answer->is_whole && answer->kind != ANSWER_SOLVED ? 1 : 0;
    row->kept += answer->has_path && !answer->is_whole ? 1 : 0;
    row->baseline_is_incomplete |= self->baseline >= 0 && !is_answered(query, self->baseline);
    row->longer += answer->values[state->optimal_slot] < 1 ? 1 : 0;
    if (state->round_trip_slot != NO_SLOT) {
        double round_trip = answer->values[state->round_trip_slot];
        row->timing.own_clock += answer->values[state->time_slot] < round_trip;
        row->timing.round_trip += answer->values[state->time_slot] >= round_trip;
    }
    row->depends_on_earlier |= answer->values[state->dependent_slot] > 0;
    row->timing.disturbed += is_disturbed(state, answer);
    row->timing.baseline_disturbed |=
        self->baseline >= 0 && is_disturbed(state, &query->answers[self->baseline]);
    row->timing.prepare_disturbed += answer->values[state->prepare_disturbed_slot] > 0;
}

/* What a query is the first of in its group. Each includes those before it. */
typedef enum beginning { BEGINS_NOTHING, BEGINS_PROBLEM, BEGINS_MAP } beginning;

static size_t place_of(GHashTable *places, const char *name) {
    if (!g_hash_table_contains(places, name)) {
        g_hash_table_insert(places, g_strdup(name),
                            GSIZE_TO_POINTER(g_hash_table_size(places) + 1));
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(places, name)) - 1;
}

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
        row->timing.one_process |= part && results_catalog(part)->separate_processes != 1;
    }
    const char *seed = catalog_setting(self->contents->problem_settings, problem, "seed");
    size_t seed_place = seed ? place_of(group->seed_places, seed) : 0;
    bool by_seed = self->average == AVERAGE_SEEDS;
    g_autofree char *name = g_strdup_printf("%" G_GUINT64_FORMAT " %zu %s", entry->map_hash,
                                            by_seed ? seed_place : 0, entry->map);
    group->map = place_of(group->map_places, name);
    if (group->map < group->maps->len) {
        return BEGINS_PROBLEM;
    }
    group_map added = {
        {.numbers.map = unit_number(group->map_numbers, entry->map_hash), .map = entry->map_hash},
        by_seed ? seed_place : group->map};
    g_array_append_val(group->maps, added);
    return BEGINS_MAP;
}

static beginning counts_at(const metric_info *metric) {
    if (metric->of_map) {
        return BEGINS_MAP;
    }
    return metric->source == ROWS_PREPARATIONS ? BEGINS_PROBLEM : BEGINS_NOTHING;
}

/* Gives the state's readings to each algorithm's gauge of one measure. */
static void add_readings(const summary *self, query_group *group, size_t m, reading_origin origin) {
    const summary_state *state = self->state;
    if (measure_is_count(&state->measures[m]) && self->baseline < 0) {
        readings_set_against_rivals(&state->measures[m], state->readings, state->algorithm_count);
    }
    for (size_t i = 0; i < state->algorithm_count; i++) {
        gauge_add(&group->tallies[i].gauges[m], origin, state->readings[i]);
    }
}

/* The same, or to the map's pool where those are averaged. */
static void take_readings(const summary *self, query_group *group, size_t m, group_map source) {
    for (size_t i = 0; self->average != AVERAGE_QUERIES && i < self->state->algorithm_count; i++) {
        gauge_add_to_pool(&group->tallies[i].gauges[m], source.pool, self->state->readings[i]);
    }
    if (self->average == AVERAGE_QUERIES) {
        add_readings(self, group, m, source.origin);
    }
}

static void measure_query(const summary *self, query_group *group, size_t m,
                          const query_record *query, group_map source) {
    const summary_state *state = self->state;
    const measure *wanted = &state->measures[m];
    size_t slot = state->slots[m].metric;
    bool by_call = measure_sees_every_call(wanted) && self->average == AVERAGE_QUERIES;
    bool by_map = metric_is_of_map_means(wanted->metric);
    const query_answer *baseline = self->baseline >= 0 ? &query->answers[self->baseline] : NULL;
    for (size_t i = 0; i < state->algorithm_count; i++) {
        const query_answer *answer = &query->answers[state->algorithms[i]];
        gauge *measuring = &group->tallies[i].gauges[m];
        if (by_map) {
            gauge_add_inputs(measuring, group->map, &state->slots[m], answer, baseline);
            continue;
        }
        gauge_add_noise(measuring, &state->slots[m], answer, baseline);
        state->readings[i] = measure_read(wanted, &state->slots[m], answer, baseline);
        measuring->unknown += answer->is_whole && isnan(answer->values[slot]);
        if (state->with_bounds && measure_has_bounds(wanted, self->average)) {
            size_t marks = wanted->metric->source == ROWS_PREPARATIONS
                               ? state->prepare_disturbed_slot
                               : state->disturbed_slot;
            bounded_query part = {self->contents, query,
                                  wanted,         slot,
                                  marks,          state->algorithms[i],
                                  self->baseline, source.origin.numbers};
            bounded_sample_add(&measuring->bounds, &part);
        }
        if (by_call && !isnan(answer->values[slot])) {
            gauge_add_calls(measuring, source.origin.numbers, answer->calls[slot]);
        }
    }
    if (!by_call && !by_map) {
        take_readings(self, group, m, source);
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
    group_map source = g_array_index(group->maps, group_map, group->map);
    source.origin.query = query_unit(query);
    if (state->has_intervals) {
        source.origin.numbers.query = unit_number(group->query_numbers, source.origin.query);
    }
    for (size_t i = 0; i < state->algorithm_count; i++) {
        count_answer(self, &group->tallies[i].row, query);
    }
    for (size_t m = 0; m < state->measure_count; m++) {
        const measure *wanted = &state->measures[m];
        if (begins >= counts_at(wanted->metric) ||
            (wanted->per && begins >= counts_at(wanted->per))) {
            measure_query(self, group, m, query, source);
        }
    }
}

static void add_means(const summary *self, query_group *group, size_t m) {
    const summary_state *state = self->state;
    const group_map *maps = (group_map *)(void *)group->maps->data;
    for (size_t map = 0;
         metric_is_of_map_means(state->measures[m].metric) && map < group->maps->len; map++) {
        for (size_t i = 0; i < state->algorithm_count; i++) {
            gauge *measuring = &group->tallies[i].gauges[m];
            state->readings[i] = gauge_read_map(measuring, map, self->baseline >= 0);
            measuring->unknown += isnan(state->readings[i].own) != 0;
        }
        take_readings(self, group, m, maps[map]);
    }
    const size_t pools[] = {
        [AVERAGE_MAPS] = group->maps->len, [AVERAGE_SEEDS] = g_hash_table_size(group->seed_places)};
    for (size_t pool = 0; pool < pools[self->average]; pool++) {
        for (size_t i = 0; i < state->algorithm_count; i++) {
            state->readings[i] = gauge_pool_mean(&group->tallies[i].gauges[m], pool);
        }
        reading_origin of_seed = {.numbers.map = pool % MOST_UNITS, .map = pool};
        add_readings(self, group, m, self->average == AVERAGE_MAPS ? maps[pool].origin : of_seed);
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
    row.map_copies = self->average == AVERAGE_SEEDS ? 0 : group->maps->len - row.maps;
    row.seeds = g_hash_table_size(group->seed_places);
    row.variants = g_hash_table_size(group->variants);
    row.measurements = g_new(measurement, state->measure_count);
    for (size_t m = 0; m < state->measure_count; m++) {
        totals->gauges[m].noise.is_unknown |=
            row.timing.one_process ||
            (row.timing.across_files && measure_needs_baseline(&state->measures[m]));
        row.measurements[m] = gauge_finish(&totals->gauges[m], seed);
    }
    return row;
}

/* `rows` are those of one group. The baseline is not tested against itself. */
static void correct_p_values(const summary *self, summary_row *rows, size_t m) {
    size_t count = self->state->algorithm_count;
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        values[i] =
            rows[i].algorithm == self->baseline ? NAN : rows[i].measurements[m].estimate.value;
    }
    holm_correct(values, count);
    for (size_t i = 0; i < count; i++) {
        rows[i].measurements[m].estimate.value = values[i];
        rows[i].measurements[m].possible = (estimate){values[i], values[i], values[i]};
    }
}

static void finish(summary *self) {
    const summary_state *state = self->state;
    self->rows = g_new0(summary_row, state->groups->len * state->algorithm_count + 1);
    for (int32_t place = 0; place < (int32_t)state->groups->len; place++) {
        query_group *group = &g_array_index(state->groups, query_group, place);
        summary_row *rows = &self->rows[self->row_count];
        for (size_t m = 0; m < state->measure_count; m++) {
            add_means(self, group, m);
        }
        for (size_t i = 0; i < state->algorithm_count; i++) {
            self->rows[self->row_count++] = finish_row(self, place, &group->tallies[i]);
        }
        for (size_t m = 0; m < state->measure_count; m++) {
            if (state->measures[m].kind == MEASURE_P_VALUE) {
                correct_p_values(self, rows, m);
            }
        }
    }
    summary_sort(self);
}

static size_t want_if_known(const summary *self, query_cursor *cursor, const char *name) {
    const metric_info *metric = NULL;
    return metric_find(self->contents, name, &metric, NULL) == GB_OK
               ? query_cursor_want(cursor, metric, -1)
               : NO_SLOT;
}

static void want_metrics(const summary *self, query_cursor *cursor) {
    summary_state *state = self->state;
    grouping_want(state->grouping, cursor);
    state->dependent_slot = query_cursor_want_named(cursor, "depends_on_earlier");
    state->optimal_slot = query_cursor_want_named(cursor, "optimal");
    state->time_slot = query_cursor_want_named(cursor, "time_ns");
    state->round_trip_slot = want_if_known(self, cursor, "round_trip_ns");
    state->disturbed_slot = query_cursor_want_named(cursor, "disturbed");
    state->prepare_disturbed_slot = query_cursor_want_named(cursor, "prepare_disturbed");
    for (size_t m = 0; m < state->measure_count; m++) {
        state->slots[m] = measure_want(&state->measures[m], cursor, self->baseline);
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
