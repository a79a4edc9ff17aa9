#include "analysis/regression_figures.h"

#include "analysis/bounds.h"

#include <math.h>

/* Equal paths, summed in another order, differ by far less. */
static const double rounding = 1e-10;

/* A change by this factor is shown even if it does not gate. */
static const double large_factor = 2;

/* A preparation is timed once, and may start a program whose files are not yet in memory. */
static const double large_preparation_factor = 5;

enum { MOST_PROBLEMS_APART = 10000 };

/* What being descheduled once may add to something that is timed only once. */
static const double one_delay_ns = 20e6;

/* A measured value, and the least that it may truly be: a disturbed time is only an upper bound. */
typedef struct known_value {
    double value, least;
} known_value;

typedef struct query_place {
    int32_t problem, query;
    double shift; /* new - old */
} query_place;

typedef struct total {
    known_value sums[SIDE_COUNT];
    query_place risen, fallen; /* the most */
} total;

/* All calls of one side. `least` is NULL until one is disturbed. */
typedef struct call_list {
    GArray *values, *least;
} call_list;

/* One figure of one algorithm. */
typedef struct figure_state {
    total all;
    call_list calls[SIDE_COUNT]; /* for a statistic */
    size_t given;                /* pairs in which both have it from the search */
    size_t lacking[SIDE_COUNT];  /* pairs in which only this side lacks it */
    size_t both_lack;            /* solved ones */
    query_place first_lack;
    bool was_cut; /* a value came from a problem that a limit cut short */
} figure_state;

/* One algorithm on one problem of the new file. */
typedef struct problem_state {
    int64_t key;
    int32_t label;
    total instructions;
    bool was_cut;
} problem_state;

struct figure_judge {
    comparison *result;
    GPtrArray *metrics[ROW_KIND_COUNT];
    guint *slots;         /* by figure: its metric's place in `metrics` */
    figure_state *states; /* by label, then by figure */
    GHashTable *problems;
    guint instructions; /* a figure */
};

figure_judge *figure_judge_create(comparison *result) {
    figure_judge *self = g_new0(figure_judge, 1);
    self->result = result;
    self->slots = g_new(guint, result->figures->len);
    self->states = g_new0(figure_state, result->algorithm_count * result->figures->len);
    self->problems = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    self->instructions = comparison_find_figure(result, "instructions");
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        self->metrics[kind] = g_ptr_array_new();
    }
    for (guint i = 0; i < result->figures->len; i++) {
        const metric_info *metric = comparison_figure(result, i)->metric;
        GPtrArray *list = self->metrics[metric->source];
        if (!g_ptr_array_find(list, metric, &self->slots[i])) {
            self->slots[i] = list->len;
            g_ptr_array_add(list, (void *)metric);
        }
    }
    return self;
}

void figure_judge_destroy(figure_judge *self) {
    for (size_t i = 0; i < self->result->algorithm_count * self->result->figures->len; i++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            g_clear_pointer(&self->states[i].calls[side].values, g_array_unref);
            g_clear_pointer(&self->states[i].calls[side].least, g_array_unref);
        }
    }
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        g_ptr_array_unref(self->metrics[kind]);
    }
    g_hash_table_unref(self->problems);
    g_free(self->states);
    g_free(self->slots);
    g_free(self);
}

const GPtrArray *figure_judge_metrics(const figure_judge *self, row_kind kind) {
    return self->metrics[kind];
}

static problem_state *problem_of(figure_judge *self, const matched_pair *pair) {
    int64_t key = (int64_t)pair->label * INT32_MAX + pair->rows[SIDE_NEW]->problem;
    problem_state *found = g_hash_table_lookup(self->problems, &key);
    if (!found) {
        found = g_new(problem_state, 1);
        *found = (problem_state){.key = key, .label = pair->label};
        g_hash_table_insert(self->problems, &found->key, found);
    }
    return found;
}

void figure_judge_leave_out(figure_judge *self, const matched_pair *pair) {
    problem_of(self, pair)->was_cut = true;
}

static known_value read_call(const figure_judge *self, guint figure, const matched_row *row,
                             uint32_t call) {
    const metric_info *metric = comparison_figure(self->result, figure)->metric;
    size_t count = self->metrics[metric->source]->len;
    const double *values = row->values + call * (count + 1);
    double value = values[self->slots[figure]];
    return (known_value){value,
                         metric->quantity == QUANTITY_TIME && values[count] != 0 ? 0 : value};
}

/* What varies counts with the mean of its calls, so that a stall in one of them is paid for, and
 * anything else with the worst. NaN if any call lacks it. */
static known_value fold_calls(const figure_judge *self, guint figure, const matched_row *row) {
    if (!row) {
        return (known_value){NAN, NAN};
    }
    const metric_info *metric = comparison_figure(self->result, figure)->metric;
    known_value folded = read_call(self, figure, row, 0);
    for (uint32_t call = 1; call < row->calls; call++) {
        known_value next = read_call(self, figure, row, call);
        bool is_worse =
            metric->better == BETTER_HIGHER ? next.value < folded.value : next.value > folded.value;
        if (metric->varies) {
            folded = (known_value){folded.value + next.value, folded.least + next.least};
        } else if (is_worse || isnan(next.value)) {
            folded = next;
        }
    }
    double count = metric->varies ? row->calls : 1;
    return (known_value){folded.value / count, folded.least / count};
}

double figure_judge_mean(const figure_judge *self, guint figure, const matched_row *row) {
    return fold_calls(self, figure, row).value;
}

static void keep_calls(const figure_judge *self, guint figure, const matched_row *row,
                       call_list *list) {
    list->values = list->values ? list->values : g_array_new(FALSE, FALSE, sizeof(double));
    for (uint32_t call = 0; call < row->calls; call++) {
        known_value next = read_call(self, figure, row, call);
        if (next.least < next.value && !list->least) {
            list->least = g_array_copy(list->values);
        }
        g_array_append_val(list->values, next.value);
        if (list->least) {
            g_array_append_val(list->least, next.least);
        }
    }
}

static void add_to_total(total *sum, const matched_row *new, const known_value *readings) {
    for (int side = 0; side < SIDE_COUNT; side++) {
        sum->sums[side].value += readings[side].value;
        sum->sums[side].least += readings[side].least;
    }
    query_place here = {new->problem, new->query,
                        readings[SIDE_NEW].value - readings[SIDE_OLD].value};
    sum->risen = here.shift > sum->risen.shift ? here : sum->risen;
    sum->fallen = here.shift < sum->fallen.shift ? here : sum->fallen;
}

/* Smaller differences come and go between equal runs. */
static double resolution_of(const metric_info *metric) {
    if (metric_is(metric, "process_bytes")) {
        return 256 * 1024;
    }
    return metric->source == ROWS_PREPARATIONS && metric->quantity == QUANTITY_TIME ? 1e6 : 0;
}

static bool exceeds(const metric_info *metric, double value, double base, double allowed) {
    return value > base * (1 + allowed + rounding) && value - base > resolution_of(metric);
}

/* Fills in the verdict, the doubt and the two values. */
static void judge_readings(const metric_info *metric, const known_value *readings, double allowed,
                           change *found) {
    bool is_reversed = metric->better == BETTER_HIGHER;
    known_value base = readings[is_reversed ? SIDE_NEW : SIDE_OLD];
    known_value judged = readings[is_reversed ? SIDE_OLD : SIDE_NEW];
    found->before = readings[SIDE_OLD].value;
    found->after = readings[SIDE_NEW].value;
    found->verdict = GATE_PASS;
    if (isinf(allowed)) {
        return;
    }
    if (exceeds(metric, judged.least, base.value, allowed)) {
        found->verdict = GATE_REGRESSION;
    } else if (exceeds(metric, judged.value, base.least, allowed)) {
        found->verdict = GATE_UNDECIDED;
        found->doubt = DOUBT_DISTURBED;
    } else if (exceeds(metric, base.least, judged.value, allowed)) {
        found->verdict = GATE_IMPROVEMENT;
    }
}

/* It says how far the queries got, and not what they need. */
static void doubt_cut_short(change *found) {
    found->doubt = DOUBT_CUT_SHORT;
    found->verdict = found->verdict > GATE_PASS ? GATE_UNDECIDED : GATE_PASS;
}

/* Times and instructions are judged in total, and statistics over all calls. */
static bool is_judged_singly(const gated_figure *figure) {
    const metric_info *metric = figure->metric;
    return !figure->has_statistic && (!metric->varies || metric->quantity == QUANTITY_BYTES);
}

static void note_lack(figure_state *state, const matched_pair *pair, const known_value *readings) {
    const matched_row *new = pair->rows[SIDE_NEW];
    bool in_old = !isnan(readings[SIDE_OLD].value);
    if (!in_old && isnan(readings[SIDE_NEW].value)) {
        state->both_lack += !new || new->query < 0 || new->status == GB_SOLVED;
        return;
    }
    if (state->lacking[SIDE_OLD] + state->lacking[SIDE_NEW] == 0) {
        state->first_lack = (query_place){new ? new->problem : -1, new ? new->query : -1, 0};
    }
    state->lacking[in_old ? SIDE_NEW : SIDE_OLD]++;
}

static void add_figure(figure_judge *self, guint place, const matched_pair *pair, change *worst) {
    const gated_figure *figure = comparison_figure(self->result, place);
    figure_state *state = &self->states[(size_t)pair->label * self->result->figures->len + place];
    compared_figure *shown = &self->result->algorithms[pair->label].figures[place];
    known_value readings[] = {fold_calls(self, place, pair->rows[SIDE_OLD]),
                              fold_calls(self, place, pair->rows[SIDE_NEW])};
    if (isnan(readings[SIDE_OLD].value) || isnan(readings[SIDE_NEW].value)) {
        note_lack(state, pair, readings);
        return;
    }
    shown->count++;
    /* A query with a blocked end gets counts of 0 without asking the search. */
    state->given += figure->metric->source != ROWS_RUNS ||
                    pair->rows[SIDE_NEW]->status != GB_BLOCKED_ENDPOINT ||
                    readings[SIDE_NEW].value != 0;
    add_to_total(&state->all, pair->rows[SIDE_NEW], readings);
    if (isfinite(shown->allowed) && !figure->has_statistic) {
        const matched_row *new = pair->rows[SIDE_NEW];
        bool has_few = results_catalog(self->result->new)->problems->len <= MOST_PROBLEMS_APART;
        breakdown_add(&shown->parts, has_few ? (guint) new->problem : 0, new->length,
                      readings[SIDE_OLD].value, readings[SIDE_NEW].value);
    }
    if (place == self->instructions) {
        compared_queries_add(&self->result->algorithms[pair->label].counted, pair);
        add_to_total(&problem_of(self, pair)->instructions, pair->rows[SIDE_NEW], readings);
    }
    for (int side = 0; figure->has_statistic && side < SIDE_COUNT; side++) {
        keep_calls(self, place, pair->rows[side], &state->calls[side]);
    }
    bool was_cut = figure->metric->source == ROWS_PREPARATIONS &&
                   metric_covers_queries(figure->metric) && problem_of(self, pair)->was_cut;
    state->was_cut |= was_cut;
    if (readings[SIDE_OLD].value == readings[SIDE_NEW].value || !is_judged_singly(figure)) {
        return;
    }
    change found = *worst;
    found.kind = CHANGE_METRIC;
    found.figure = place;
    found.doubt = DOUBT_NONE;
    judge_readings(figure->metric, readings, shown->allowed, &found);
    if (was_cut) {
        doubt_cut_short(&found);
    }
    /* Any regression outweighs any improvement, and of two alike the earlier is reported. */
    if (found.verdict != GATE_PASS &&
        (worst->verdict == GATE_PASS || found.verdict > worst->verdict)) {
        *worst = found;
    }
}

void figure_judge_add(figure_judge *self, row_kind kind, const matched_pair *pair, change *found) {
    for (guint place = 0; place < self->result->figures->len; place++) {
        if (comparison_figure(self->result, place)->metric->source == kind) {
            add_figure(self, place, pair, found);
        }
    }
}

void figure_judge_add_path(figure_judge *self, const matched_pair *pair, change *found) {
    for (guint place = 0; place < self->result->figures->len; place++) {
        if (metric_describes_path(comparison_figure(self->result, place)->metric)) {
            add_figure(self, place, pair, found);
        }
    }
}

static change judge_total(const figure_judge *self, int32_t label, guint place, const total *sum) {
    const metric_info *metric = comparison_figure(self->result, place)->metric;
    double allowed = self->result->algorithms[label].figures[place].allowed;
    bool has_risen = sum->sums[SIDE_NEW].value > sum->sums[SIDE_OLD].value;
    query_place most = has_risen ? sum->risen : sum->fallen;
    change found = {.kind = CHANGE_TOTAL,
                    .label = label,
                    .problem = most.shift != 0 ? most.problem : -1,
                    .query = most.query,
                    .figure = place};
    judge_readings(metric, sum->sums, allowed, &found);
    if (found.verdict == GATE_REGRESSION && metric->source == ROWS_PREPARATIONS &&
        !exceeds(metric, found.after - fmin(most.shift, one_delay_ns), found.before, allowed)) {
        found.verdict = GATE_UNDECIDED;
        found.doubt = DOUBT_ONE_DELAY;
    }
    return found;
}

/* Reorders the values. */
static double statistic_of(statistic wanted, GArray *list) {
    double *values = (double *)(void *)list->data;
    if (wanted.kind == STATISTIC_QUANTILE) {
        return statistics_quantile(values, list->len, wanted.fraction);
    }
    sample all = {.wanted = wanted};
    for (guint i = 0; i < list->len; i++) {
        sample_add(&all, (sample_origin){0}, values[i], 1);
    }
    double found = sample_estimate(&all, 0).value;
    return isnan(found) ? 0 : found;
}

static change judge_statistic(const figure_judge *self, int32_t label, guint place,
                              const figure_state *state) {
    const gated_figure *figure = comparison_figure(self->result, place);
    known_value readings[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++) {
        const call_list *calls = &state->calls[side];
        double value = statistic_of(figure->statistic, calls->values);
        readings[side] = (known_value){
            value, calls->least ? statistic_of(figure->statistic, calls->least) : value};
    }
    change found = {.kind = CHANGE_STATISTIC, .label = label, .problem = -1, .figure = place};
    judge_readings(figure->metric, readings, self->result->algorithms[label].figures[place].allowed,
                   &found);
    if (state->was_cut) {
        doubt_cut_short(&found);
    }
    return found;
}

static bool any_algorithm_has(const figure_judge *self, guint place) {
    for (size_t i = 0; i < self->result->algorithm_count; i++) {
        if (self->states[i * self->result->figures->len + place].given > 0) {
            return true;
        }
    }
    return false;
}

/* A default asks nothing of a search that never gives the figure. Nor does a threshold for all ask
 * for a counter that only some declare. */
static bool lacks_figure(const figure_judge *self, int32_t label, guint place,
                         const figure_state *state) {
    const compared_figure *shown = &self->result->algorithms[label].figures[place];
    if (state->lacking[SIDE_OLD] + state->lacking[SIDE_NEW] > 0) {
        return true;
    }
    if (state->given > 0) {
        return state->both_lack > 0;
    }
    if (shown->origin == THRESHOLD_FOR_ALL &&
        comparison_figure(self->result, place)->metric->is_declared) {
        return !any_algorithm_has(self, place);
    }
    return shown->origin != THRESHOLD_DEFAULT;
}

/* Times also fall on a faster machine, so only their rise is worth a note, and only as far as no
 * disturbance explains it. */
static bool is_large(const gated_figure *figure, const compared_figure *shown,
                     const figure_state *state) {
    const metric_info *metric = figure->metric;
    if (metric->quantity != QUANTITY_TIME) {
        double most = fmax(shown->before, shown->after);
        double least = fmin(shown->before, shown->after);
        double count = metric->quantity == QUANTITY_BYTES ? (double)shown->count : 1;
        return most >= large_factor * least && most - least > count * resolution_of(metric);
    }
    GArray *undisturbed = state->calls[SIDE_NEW].least;
    double sure_ns = !figure->has_statistic ? state->all.sums[SIDE_NEW].least
                     : undisturbed          ? statistic_of(figure->statistic, undisturbed)
                                            : shown->after;
    if (metric->source == ROWS_PREPARATIONS) {
        return sure_ns - one_delay_ns >= large_preparation_factor * shown->before;
    }
    return sure_ns >= large_factor * shown->before &&
           sure_ns - shown->before >= (figure->has_statistic ? 1e5 : 1e6);
}

static void finish_figure(figure_judge *self, int32_t label, guint place, GArray *changes) {
    const gated_figure *figure = comparison_figure(self->result, place);
    const figure_state *state = &self->states[(size_t)label * self->result->figures->len + place];
    compared_figure *shown = &self->result->algorithms[label].figures[place];
    bool is_unlike = self->result->unlike_builds && metric_is(figure->metric, "instructions");
    if (shown->count > 0) {
        change found = figure->has_statistic ? judge_statistic(self, label, place, state)
                                             : judge_total(self, label, place, &state->all);
        shown->before = found.before;
        shown->after = found.after;
        shown->is_large = isinf(shown->allowed) && is_large(figure, shown, state);
        if (is_unlike && isfinite(shown->allowed)) {
            found.verdict = GATE_UNDECIDED;
            found.kind = CHANGE_UNLIKE_BUILDS;
            found.problem = -1;
            g_array_append_val(changes, found);
        } else if (!is_judged_singly(figure) && place != self->instructions) {
            g_array_append_val(changes, found);
        }
    }
    if (isfinite(shown->allowed) && lacks_figure(self, label, place, state)) {
        bool in_one = state->lacking[SIDE_OLD] + state->lacking[SIDE_NEW] > 0;
        bool in_old = state->lacking[SIDE_NEW] > 0;
        change found = {.verdict = GATE_UNDECIDED,
                        .kind = CHANGE_UNCOUNTED,
                        .label = label,
                        .problem = in_one ? state->first_lack.problem : -1,
                        .query = state->first_lack.query,
                        .figure = place,
                        .before = in_old ? 0 : NAN,
                        .after = in_one && !in_old ? 0 : NAN};
        g_array_append_val(changes, found);
    }
}

void figure_judge_finish(figure_judge *self, GArray *changes) {
    for (int32_t label = 0; label < (int32_t)self->result->algorithm_count; label++) {
        const algorithm_comparison *entry = &self->result->algorithms[label];
        for (guint place = 0; place < self->result->figures->len; place++) {
            if (entry->answered > 0 ||
                (entry->figures[place].count > 0 &&
                 metric_describes_path(comparison_figure(self->result, place)->metric))) {
                finish_figure(self, label, place, changes);
            }
        }
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, self->problems);
    for (void *value;
         !self->result->unlike_builds && g_hash_table_iter_next(&each, NULL, &value);) {
        const problem_state *state = value;
        change found = judge_total(self, state->label, self->instructions, &state->instructions);
        if (found.verdict != GATE_PASS) {
            g_array_append_val(changes, found);
        }
    }
}
