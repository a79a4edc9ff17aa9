#include "analysis/regression.h"

#include "analysis/regression_figures.h"
#include "referee/referee.h"

#include <math.h>
#include <string.h>

static const size_t most_waiting_bytes = (size_t)128 << 20U;

typedef struct judging {
    comparison *result;
    figure_judge *figures;
    guint time; /* a figure */
    size_t matched;
    bool has_unexpected_rows; /* the new file has more of a problem and algorithm than the old */
} judging;

static bool is_failure(uint8_t status, uint8_t checked) {
    return status == GB_CRASHED || check_is_finding(checked);
}

static bool is_new_fault(const change *found) {
    return found->kind < CHANGE_MISSING &&
           is_failure(found->status[SIDE_NEW], found->check[SIDE_NEW]);
}

/* Crashes and wrong answers, other statuses, missing rows, costs, totals and then the rest. */
static guint rank(const comparison *self, const change *found) {
    if (found->kind < CHANGE_MISSING) {
        return is_new_fault(found) ? 0 : 1;
    }
    if (found->kind < CHANGE_UNCOUNTED) {
        return 2;
    }
    if (metric_is(comparison_figure(self, found->figure)->metric, "cost")) {
        return 3;
    }
    return 4 + found->figure + (found->kind == CHANGE_METRIC ? self->figures->len : 0);
}

/* Of one figure, the change that costs most comes first, whatever share of the old value it is. */
static int compare_changes(const void *first, const void *second, void *owner) {
    const change *changes[] = {first, second};
    double keys[2][6];
    for (size_t i = 0; i < 2; i++) {
        const change *found = changes[i];
        double price = found->kind >= CHANGE_METRIC ? fabs(found->after - found->before) : 0;
        const double key[] = {-(double)found->verdict, rank(owner, found), -price, found->label,
                              found->problem,          found->query};
        memcpy(keys[i], key, sizeof key);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(keys[0]); i++) {
        if (keys[0][i] != keys[1][i]) {
            return keys[0][i] < keys[1][i] ? -1 : 1;
        }
    }
    return 0;
}

/* Past the worst, each algorithm still keeps its own, so that no failure goes unexplained. */
static void keep_worst(comparison *self) {
    g_array_sort_with_data(self->changes, compare_changes, self);
    g_autofree bool *is_explained = g_new0(bool, self->algorithm_count);
    size_t seen[GATE_VERDICT_COUNT] = {0};
    guint kept = 0;
    for (guint i = 0; i < self->changes->len; i++) {
        change found = g_array_index(self->changes, change, i);
        bool is_needed = self->worst > 0 && found.verdict > GATE_PASS && !is_explained[found.label];
        if (seen[found.verdict]++ < self->worst || is_needed) {
            g_array_index(self->changes, change, kept++) = found;
            is_explained[found.label] = true;
        }
    }
    g_array_set_size(self->changes, kept);
}

static bool has_other_method(const comparison *self) {
    return results_catalog(self->old)->method != results_catalog(self->new)->method;
}

static void record(comparison *self, change found) {
    if (found.verdict == GATE_PASS) {
        return;
    }
    if (found.verdict == GATE_REGRESSION && has_other_method(self) && !is_new_fault(&found)) {
        found.verdict = GATE_UNDECIDED;
        self->needs_new_baseline = true;
    }
    self->algorithms[found.label].changes[found.verdict]++;
    g_array_append_val(self->changes, found);
    if (self->changes->len > 2 * (GATE_VERDICT_COUNT * self->worst + self->algorithm_count)) {
        keep_worst(self);
    }
}

static change no_change(const matched_pair *pair) {
    const matched_row *shown = pair->rows[pair->rows[SIDE_NEW] ? SIDE_NEW : SIDE_OLD];
    change found = {.verdict = GATE_PASS,
                    .label = pair->label,
                    .problem = shown->problem,
                    .query = shown->query};
    for (int side = 0; side < SIDE_COUNT; side++) {
        found.status[side] = pair->rows[side] ? pair->rows[side]->status : 0;
        found.check[side] = pair->rows[side] ? pair->rows[side]->check : 0;
    }
    return found;
}

/* A search that was close to the limit may have met it only because the machine was slower. */
static void judge_time_limit(const judging *state, const matched_row *old, change *found) {
    int64_t tenth_ns =
        catalog_time_limit_ns(results_catalog(state->result->new), found->problem) / 10;
    found->kind = CHANGE_TIME_LIMIT;
    found->before = figure_judge_mean(state->figures, state->time, old);
    found->verdict = found->before < (double)tenth_ns ? GATE_REGRESSION : GATE_UNDECIDED;
}

/* Of a pair whose status or check differs. */
static void judge_answer(const judging *state, const matched_row *old, const matched_row *new,
                         change *found) {
    int check_worse = check_badness(new->check) - check_badness(old->check);
    int status_worse = status_badness(new->status) - status_badness(old->status);
    bool is_answer = status_badness(new->status) == 0;
    found->kind = CHANGE_STATUS;
    if (check_worse > 0 || (check_worse < 0 && status_worse <= 0)) {
        found->kind = CHANGE_CHECK;
        found->verdict = check_worse > 0 ? GATE_REGRESSION : GATE_IMPROVEMENT;
    } else if (new->status == GB_TIME_LIMIT && old->status != new->status &&status_worse >= 0) {
        judge_time_limit(state, old, found);
    } else if (status_worse > 0) {
        found->verdict = GATE_REGRESSION;
    } else if (status_worse < 0) {
        found->verdict = is_answer || old->status == GB_CRASHED ? GATE_IMPROVEMENT : GATE_PASS;
    } else if (old->status != new->status && is_answer) {
        found->verdict = new->status == GB_SOLVED ? GATE_IMPROVEMENT : GATE_REGRESSION;
    } else if (old->status == GB_EXPANSION_LIMIT && new->status == GB_EXPANSION_LIMIT &&
               !check_is_finding(new->check)) {
        found->kind = CHANGE_CHECK; /* only one has a path in hand */
        found->verdict = new->check == CHECK_OK ? GATE_IMPROVEMENT : GATE_REGRESSION;
    } else if (old->check == CHECK_OK && is_answer) {
        found->kind = CHANGE_CHECK;
        found->verdict = GATE_UNDECIDED;
    }
}

/* A path counts whatever was promised, unless the machine's speed decided which one was kept. */
static bool has_settled_path(const matched_row *row) {
    return row->has_path && (row->status == GB_SOLVED || row->status == GB_EXPANSION_LIMIT);
}

/* The figures of a row that was cut short, or is wrong, do not say what a right answer needs. */
static void judge_both(judging *state, const matched_pair *pair, change *found) {
    comparison *self = state->result;
    const matched_row *old = pair->rows[SIDE_OLD];
    const matched_row *new = pair->rows[SIDE_NEW];
    self->algorithms[pair->label].matched++;
    state->matched++;
    if (old->status != new->status || old->check != new->check) {
        judge_answer(state, old, new, found);
    }
    int failures = is_failure(old->status, old->check) + is_failure(new->status, new->check);
    if (failures == 0 && old->status == new->status && status_badness(new->status) == 0) {
        self->algorithms[pair->label].answered++;
        figure_judge_add(state->figures, ROWS_RUNS, pair, found);
        return;
    }
    figure_judge_leave_out(state->figures, pair);
    if (has_settled_path(old) && has_settled_path(new)) {
        figure_judge_add_path(state->figures, pair, found);
    }
    self->standing_failures += failures == 2;
    self->standing_limits +=
        failures == 0 && status_badness(old->status) > 0 && status_badness(new->status) > 0;
}

static void judge_run(void *user, const matched_pair *pair) {
    judging *state = user;
    const matched_row *new = pair->rows[SIDE_NEW];
    change found = no_change(pair);
    if (!new) {
        found.verdict = GATE_REGRESSION;
        found.kind = CHANGE_MISSING;
    } else if (!pair->rows[SIDE_OLD]) {
        state->result->algorithms[pair->label].added++;
        state->has_unexpected_rows |= pair->has_counterpart;
        found.verdict = is_failure(new->status, new->check) ? GATE_REGRESSION : GATE_PASS;
        found.kind = CHANGE_NEW_FAILURE;
    } else {
        judge_both(state, pair, &found);
    }
    record(state->result, found);
}

static void judge_preparation(void *user, const matched_pair *pair) {
    judging *state = user;
    change found = no_change(pair);
    if (pair->has_counterpart) {
        figure_judge_add(state->figures, ROWS_PREPARATIONS, pair, &found);
        record(state->result, found);
    }
}

static char *describe_difference(const char *what, const char *before, const char *after) {
    if (strcmp(before, after) == 0) {
        return NULL;
    }
    return g_strdup_printf("the files differ in %s: '%s' and '%s'", what, before, after);
}

/* NULL if every shard of `other` ran the code that the first of `one` did. */
static char *machine_difference(const catalog *one, const catalog *other) {
    char *difference = NULL;
    for (int32_t i = 0; !difference && i < (int32_t)other->shards->len; i++) {
        const shard_entry *before = catalog_shard(one, 0);
        const shard_entry *after = catalog_shard(other, i);
        difference = describe_difference("the C library", before->c_library, after->c_library);
        if (!difference) {
            difference = describe_difference("the CPU-specific code path", before->code_path,
                                             after->code_path);
        }
    }
    return difference;
}

static char *build_difference(const catalog *old, const catalog *new) {
    char *reason = describe_difference("the compiler", old->compiler, new->compiler);
    reason = reason ? reason : describe_difference("the compiler's flags", old->flags, new->flags);
    reason = reason ? reason : machine_difference(old, new);
    return reason ? reason : machine_difference(old, old);
}

/* Adds it if it is new. */
static guint place_figure(comparison *self, gated_figure figure) {
    guint place = 0;
    while (place < self->figures->len &&
           !gated_figures_equal(comparison_figure(self, place), &figure)) {
        place++;
    }
    if (place == self->figures->len) {
        g_array_append_val(self->figures, figure);
    }
    return place;
}

guint comparison_find_figure(const comparison *self, const char *name) {
    guint place = 0;
    while (!metric_is(comparison_figure(self, place)->metric, name)) {
        place++;
    }
    return place;
}

/* What a search spends: what it counts, its time and its memory, and their tails. */
static void watch_figures(comparison *self) {
    static const char *const leading[] = {"cost", "expanded", "memory_bytes", "instructions",
                                          "time_ns"};
    for (size_t i = 0; i < G_N_ELEMENTS(leading); i++) {
        place_figure(self, (gated_figure){.metric = metric_named(leading[i])});
    }
    g_autoptr(GPtrArray) metrics = metrics_list(results_catalog(self->new));
    for (guint i = 0; i < metrics->len; i++) {
        const metric_info *metric = metrics->pdata[i];
        bool is_count = metric->is_declared || metric->quantity == QUANTITY_NUMBER;
        if ((metric->source == ROWS_RUNS && is_count && !metric->of_map) ||
            (metric->source == ROWS_PREPARATIONS && !metric->is_share)) {
            place_figure(self, (gated_figure){.metric = metric});
        }
    }
    place_figure(self, (gated_figure){metric_named("time_ns"), true, {STATISTIC_QUANTILE, 0.99}});
    place_figure(self, (gated_figure){metric_named("instructions"), true, {STATISTIC_MAXIMUM, 0}});
}

static void set_thresholds(comparison *self, algorithm_comparison *entry, const GArray *list) {
    entry->figures = g_new0(compared_figure, self->figures->len);
    for (guint place = 0; place < self->figures->len; place++) {
        entry->figures[place].allowed = INFINITY;
    }
    for (guint i = 0; i < list->len; i++) {
        const threshold *each = &g_array_index(list, threshold, i);
        entry->figures[place_figure(self, each->figure)] =
            (compared_figure){.allowed = each->allowed, .origin = each->origin};
    }
}

static gb_status read_thresholds(comparison *self, const GPtrArray *labels,
                                 const char *const *overrides, gb_error *error) {
    const catalog *contents = results_catalog(self->new);
    const char *text = contents->experiment_text;
    g_autoptr(memory_arena) arena = arena_create();
    const yaml_node *root = NULL;
    if (text[0]) {
        TRY(yaml_parse(arena, text, strlen(text), results_path(self->new), &root, error));
    }
    threshold_sources sources = {yaml_get(root, "thresholds"), overrides};
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < labels->len; i++) {
        algorithm_comparison *entry = &self->algorithms[i];
        GArray *list = g_array_new(FALSE, FALSE, sizeof(threshold));
        g_ptr_array_add(lists, list);
        entry->label = labels->pdata[i];
        TRY(thresholds_read(contents, sources, entry->label, list, error));
        TRY(race_threshold_read(sources, entry->label, &entry->race_threshold, error));
        for (guint j = 0; j < list->len; j++) {
            place_figure(self, g_array_index(list, threshold, j).figure);
        }
    }
    for (guint i = 0; i < labels->len; i++) {
        set_thresholds(self, &self->algorithms[i], lists->pdata[i]);
    }
    return GB_OK;
}

/* Of the files that can add queries to an experiment whose text stays the same. */
static uint64_t scenarios_hash(const catalog *contents) {
    uint64_t sum = 0;
    for (guint i = 0; i < contents->inputs->len; i++) {
        const input_entry *input = &g_array_index(contents->inputs, input_entry, i);
        sum += strcmp(input->kind, "scenario") == 0 ? input->hash : 0;
    }
    return sum;
}

static void find_lacking_rows(const judging *state, const matching *matches) {
    comparison *self = state->result;
    const catalog *old = results_catalog(self->old);
    const catalog *new = results_catalog(self->new);
    bool same_queries = strcmp(old->experiment_text, new->experiment_text) == 0 &&
                        scenarios_hash(old) == scenarios_hash(new);
    self->lacks_rows[SIDE_OLD] = catalog_lacks_rows(old) || matching_has_holes(matches, SIDE_OLD) ||
                                 (same_queries && state->has_unexpected_rows);
    self->lacks_rows[SIDE_NEW] = catalog_lacks_rows(new) || matching_has_holes(matches, SIDE_NEW);
}

static void conclude(comparison *self, figure_judge *figures) {
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(change));
    figure_judge_finish(figures, changes);
    for (guint i = 0; i < changes->len; i++) {
        record(self, g_array_index(changes, change, i));
    }
    for (size_t i = 0; i < self->algorithm_count; i++) {
        algorithm_comparison *entry = &self->algorithms[i];
        const size_t *counts = entry->changes;
        bool is_new = entry->matched == 0 && entry->added > 0;
        size_t changed =
            counts[GATE_REGRESSION] + counts[GATE_UNDECIDED] + counts[GATE_IMPROVEMENT];
        if (entry->answered == 0 && changed == 0 && !is_new) {
            record(self, (change){.verdict = GATE_UNDECIDED,
                                  .kind = CHANGE_NO_EVIDENCE,
                                  .label = (int32_t)i,
                                  .problem = -1});
        }
        entry->verdict = counts[GATE_REGRESSION]    ? GATE_REGRESSION
                         : counts[GATE_UNDECIDED]   ? GATE_UNDECIDED
                         : counts[GATE_IMPROVEMENT] ? GATE_IMPROVEMENT
                                                    : GATE_PASS;
    }
    keep_worst(self);
}

static bool has_regression(const comparison *self) {
    bool found = false;
    for (size_t i = 0; i < self->algorithm_count; i++) {
        found |= self->algorithms[i].verdict == GATE_REGRESSION;
    }
    return found;
}

static gb_status judge_all(comparison *self, matching *matches, gb_error *error) {
    g_autoptr(figure_judge) figures = figure_judge_create(self);
    judging state = {
        .result = self, .figures = figures, .time = comparison_find_figure(self, "time_ns")};
    match_request runs = {ROWS_RUNS, figure_judge_metrics(figures, ROWS_RUNS), most_waiting_bytes,
                          judge_run, &state};
    match_request preparations = {ROWS_PREPARATIONS,
                                  figure_judge_metrics(figures, ROWS_PREPARATIONS),
                                  most_waiting_bytes, judge_preparation, &state};
    TRY(matching_walk(matches, &runs, error));
    if (state.matched == 0) {
        return fail_at(error, (location){.file = results_path(self->new)},
                       "it has nothing in common with %s: no row has the same map, variant, "
                       "endpoints and label",
                       results_path(self->old));
    }
    TRY(matching_walk(matches, &preparations, error));
    find_lacking_rows(&state, matches);
    conclude(self, figures);
    if (self->needs_new_baseline && !has_regression(self)) {
        return fail_at(error, (location){.file = results_path(self->old)},
                       "cannot compare: its figures differ, but it was measured by a gridbench "
                       "that seeds or counts in another way; run the old code with this "
                       "gridbench, and record it anew with 'gridbench accept'");
    }
    const results *const files[] = {self->old, self->new};
    for (size_t i = 0; i < self->algorithm_count && !self->unlike_builds; i++) {
        algorithm_comparison *entry = &self->algorithms[i];
        if (entry->verdict == GATE_REGRESSION) {
            TRY(functions_compare(files, entry->label, &entry->counted, &entry->functions, error));
        }
    }
    return GB_OK;
}

static gb_status check_has_rows(const results *file, gb_error *error) {
    return results_row_count(file, ROWS_RUNS) > 0
               ? GB_OK
               : fail_at(error, (location){.file = results_path(file)},
                         "it has no rows, so the files have nothing in common to compare");
}

gb_status comparison_create(const comparison_request *request, comparison **created,
                            gb_error *error) {
    g_autoptr(matching) matches = NULL;
    TRY(matching_create(request->old, request->new, &matches, error));
    TRY(check_has_rows(request->old, error));
    TRY(check_has_rows(request->new, error));
    const GPtrArray *labels = matching_labels(matches);
    g_autoptr(comparison) self = g_new(comparison, 1);
    *self = (comparison){.old = request->old,
                         .new = request->new,
                         .figures = g_array_new(FALSE, FALSE, sizeof(gated_figure)),
                         .algorithms = g_new0(algorithm_comparison, labels->len),
                         .algorithm_count = labels->len,
                         .changes = g_array_new(FALSE, FALSE, sizeof(change)),
                         .worst = request->worst,
                         .unlike_builds = build_difference(results_catalog(request->old),
                                                           results_catalog(request->new))};
    watch_figures(self);
    TRY(read_thresholds(self, labels, request->overrides, error));
    TRY(judge_all(self, matches, error));
    *created = g_steal_pointer(&self);
    return GB_OK;
}

void comparison_destroy(comparison *self) {
    if (!self) {
        return;
    }
    for (size_t i = 0; i < self->algorithm_count; i++) {
        for (guint place = 0; self->algorithms[i].figures && place < self->figures->len; place++) {
            breakdown_clear(&self->algorithms[i].figures[place].parts);
        }
        g_free(self->algorithms[i].figures);
        compared_queries_clear(&self->algorithms[i].counted);
        g_clear_pointer(&self->algorithms[i].functions, g_array_unref);
    }
    g_array_unref(self->figures);
    g_array_unref(self->changes);
    g_free(self->algorithms);
    g_free(self->unlike_builds);
    g_free(self);
}
