#include "gate/race.h"

#include "base/clock.h"
#include "base/paths.h"
#include "gate/protocol.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* For one algorithm in one round, over both sides and all problems. */
static const int64_t algorithm_ns = 60000000;

static const int64_t default_budget_ns = 15000000000;

/* For reading the experiment the first time, which may compile its plugins. */
static const int64_t opening_ns = 600000000000;

/* A round visits at least this many problems, and enough that the first look has seen them all. */
enum { LEAST_PROBLEMS = 8 };

/* An algorithm is given up when so many queries in a row have given no time. */
enum { HOPELESS_QUERIES = 30 };

typedef struct race {
    const race_request *request;
    racer_pair racers;
    GArray *entries;
    GPtrArray *names, *variants; /* as in a race_result */
    size_t problem_count, next_problem;
    int64_t budget_ns;
    int64_t start; /* of the budget */

    /* Their compilers and collectors work beside them, and spoil all three times of some queries.
     */
    bool has_programs;
    const yaml_node *thresholds;
} race;

static race_entry *entry_at(const race *self, size_t index) {
    return &g_array_index(self->entries, race_entry, index);
}

static gate_verdict timed_verdict(const race_entry *entry) {
    gate_verdict of_mean = mean_test_verdict(&entry->mean);
    return of_mean == GATE_PASS ? entry->test.verdict : MAX(of_mean, entry->test.verdict);
}

gate_verdict entry_verdict(const race_entry *entry) {
    bool lacks_times = entry->cut > 0 || entry->left_out > entry->queries / 2;
    return lacks_times ? MAX(timed_verdict(entry), GATE_UNDECIDED) : timed_verdict(entry);
}

static bool is_running(const race_entry *entry) {
    bool is_hopeless = entry->queries >= HOPELESS_QUERIES && entry->left_out == entry->queries;
    return !is_hopeless && timed_verdict(entry) == GATE_UNDECIDED &&
           isfinite(entry->test.least_effect);
}

/* Children inherit it. Cores differ in their speed and in their neighbours. */
static void stay_on_this_core(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(MAX(sched_getcpu(), 0), &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) {
        warning("cannot keep the race on one core, so it will be noisier");
    }
}

/* Asks what has nothing to do with a search, so that both must give one answer. NULL if not. */
static const char *ask_agreed(race *self, const char *verb, int64_t number) {
    racer_pair *racers = &self->racers;
    if (!racers_ask(racers, "%s %" PRId64, verb, number)) {
        if (racers->state == RACERS_NEW_FAILED) {
            racers->state =
                racers->sides[SIDE_NEW].kind == REPLY_SILENT ? RACERS_LATE : RACERS_BROKEN;
        }
        return NULL;
    }
    const char *old = racers->sides[SIDE_OLD].reply->str;
    const char *new = racers->sides[SIDE_NEW].reply->str;
    if (strcmp(old, new) != 0) {
        fail_at(&racers->error, (location){.file = self->request->experiment_path},
                "the two sides read the experiment differently ('%s' and '%s'); give explicit "
                "labels, and maps and queries from files",
                old, new);
        racers->state = RACERS_BROKEN;
        return NULL;
    }
    return old;
}

static gb_status create_entries(race *self, size_t count, gb_error *error) {
    const char *path = self->request->experiment_path;
    size_t raced = 0;
    for (const char *label;
         self->entries->len < count && (label = ask_agreed(self, "label", self->entries->len));) {
        threshold_sources sources = {self->thresholds, self->request->overrides};
        double allowed = 0;
        TRY(race_threshold_read(sources, label, &allowed, error));
        race_entry added = {.label = g_strdup(label), .mean.least_effect = allowed};
        added.sampled = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
        g_array_append_val(self->entries, added);
        raced += isfinite(added.mean.least_effect) != 0;
    }
    for (guint i = 0; i < self->entries->len; i++) {
        entry_at(self, i)->test = race_test_start(entry_at(self, i)->mean.least_effect, raced);
    }
    if (raced == 0 && self->racers.state == RACERS_OPEN) {
        return fail_at(error, (location){.file = path},
                       "the race threshold of every algorithm is off");
    }
    return GB_OK;
}

static gb_status start_round(race *self, gb_error *error) {
    uint64_t first = gb_random_below(&self->racers.random, SIDE_COUNT);
    for (uint64_t turn = 0; turn < SIDE_COUNT; turn++) {
        TRY(racer_start(&self->racers.sides[first ^ turn], error));
    }
    /* One query must not use up the budget. */
    const char *counts = ask_agreed(self, "open", MAX(self->budget_ns / 100, 1));
    if (counts && self->problem_count == 0) {
        char *rest = NULL;
        self->problem_count = strtoull(counts, &rest, 10);
        g_ptr_array_set_size(self->names, (int)self->problem_count);
        g_ptr_array_set_size(self->variants, (int)self->problem_count);
        TRY(create_entries(self, strtoull(rest, NULL, 10), error));
        self->start = clock_ns();
        self->racers.deadline = self->start + self->budget_ns;
    }
    if (self->problem_count == 0 && self->racers.state != RACERS_BROKEN) {
        return fail_at(error, (location){.file = self->request->experiment_path},
                       "a side hung while reading it, or found no problem in it");
    }
    return GB_OK;
}

static void run_series(race *self, race_entry *entry, series_subject subject, int64_t duration_ns) {
    entry_round *round = &entry->round;
    series_length length = {.duration_ns = duration_ns};
    if (round->is_long && !round->had_long_series) {
        length.calls = LONG_SERIES_CALLS;
        length.longest_ns = self->budget_ns / 4 / MAX(self->entries->len, 4);
    }
    subject.queries = entry->sampled;
    series_times sums = series_run(&self->racers, subject, length);
    entry->queries += sums.queries;
    entry->left_out += sums.left_out;
    entry->cut += sums.cut;
    entry->most_calls = MAX(entry->most_calls, sums.calls);
    if (sums.queries > sums.left_out) {
        round->had_long_series = round->is_long;
        round->logarithms += log(self->has_programs ? sums.median_ratio
                                                    : (double)sums.least_ns[SIDE_NEW] /
                                                          (double)sums.least_ns[SIDE_OLD]);
        round->series_count++;
        round->timed_calls += sums.timed_calls;
        round->old_ns += (double)sums.all_ns[SIDE_OLD];
        round->new_ns += (double)sums.all_ns[SIDE_NEW];
    }
}

/* What is slow to start is also slow to settle, as a JIT compiler is. It runs untimed for twice as
 * long as the two preparations took, as far as the budget allows. */
static int64_t settling_time(const race *self, size_t visits) {
    const racer *sides = self->racers.sides;
    int64_t running = 0;
    for (guint i = 0; i < self->entries->len; i++) {
        running += is_running(entry_at(self, i));
    }
    int64_t affordable_ns = self->budget_ns / 40 / MAX(running, 1) / (int64_t)visits;
    return MIN(2 * (sides[SIDE_OLD].waited_ns + sides[SIDE_NEW].waited_ns), affordable_ns);
}

static void time_prepared(race *self, race_entry *entry, series_subject subject, size_t visits) {
    int64_t series_ns = algorithm_ns / (int64_t)visits;
    if (self->has_programs) {
        int64_t settling_ns = settling_time(self, visits);
        series_run(&self->racers, subject, (series_length){.duration_ns = settling_ns});
        series_ns = MAX(series_ns, settling_ns / 2);
    }
    run_series(self, entry, subject, series_ns);
}

/* Of the loaded problem. A side of an earlier release cannot tell its variant. */
static void learn_name(race *self, guint problem, const char *name) {
    racer *teller = &self->racers.sides[SIDE_NEW];
    bool can_tell = teller->version > RACE_OLDEST_PROTOCOL;
    if (can_tell) {
        racer_ask(teller, "variant", opening_ns);
    }
    self->names->pdata[problem] = g_strdup(name);
    self->variants->pdata[problem] =
        g_strdup(can_tell && teller->kind == REPLY_OK ? teller->reply->str : "");
}

static void visit_problem(race *self, size_t visits) {
    racer_pair *racers = &self->racers;
    guint problem = (guint)(self->next_problem++ % self->problem_count);
    const char *loaded = ask_agreed(self, "load", problem);
    g_auto(GStrv) words = g_strsplit(loaded ? loaded : "", " ", 3);
    size_t query_count = g_strv_length(words) == 3 ? strtoull(words[0], NULL, 10) : 0;
    if (query_count > 0 && !self->names->pdata[problem]) {
        learn_name(self, problem, words[2]);
    }
    for (guint i = 0; query_count > 0 && racers->state == RACERS_OPEN && i < self->entries->len;
         i++) {
        race_entry *entry = entry_at(self, i);
        if (!is_running(entry)) {
            continue;
        }
        if (racers_ask(racers, "prepare %u", i)) {
            time_prepared(self, entry, (series_subject){problem, query_count, NULL}, visits);
        }
        if (racers->state == RACERS_NEW_FAILED) {
            entry->failure = g_strdup_printf("the new side failed on %s, where the old did not: %s",
                                             words[2], racers->error.message);
            entry->test.verdict = GATE_REGRESSION;
        }
    }
}

/* After the first, long rounds are spent only on a mean that stands in the way of a pass. */
static entry_round begin_round(const race_entry *entry) {
    return (entry_round){.is_long =
                             entry->mean.long_rounds == 0 || entry->test.verdict <= GATE_PASS};
}

static void end_round(race_entry *entry) {
    const entry_round *round = &entry->round;
    if (round->series_count == 0) {
        return;
    }
    entry->rounds++;
    entry->timed_calls += round->timed_calls;
    mean_test_add(&entry->mean, round->old_ns, round->new_ns, round->is_long);
    if (entry->test.verdict == GATE_UNDECIDED) {
        race_test_add(&entry->test, exp(round->logarithms / (double)round->series_count));
    }
}

static gb_status run_round(race *self, gb_error *error) {
    TRY(start_round(self, error));
    for (guint i = 0; i < self->entries->len; i++) {
        entry_at(self, i)->round = begin_round(entry_at(self, i));
    }
    size_t share = (self->problem_count + RACE_LEAST_ROUNDS - 1) / RACE_LEAST_ROUNDS;
    size_t visits = MAX(share, MIN(self->problem_count, LEAST_PROBLEMS));
    for (size_t i = 0; i < visits && self->racers.state == RACERS_OPEN; i++) {
        visit_problem(self, visits);
    }
    for (guint i = 0; i < self->entries->len && self->racers.state == RACERS_OPEN; i++) {
        end_round(entry_at(self, i));
    }
    if (self->racers.state == RACERS_BROKEN) {
        *error = self->racers.error;
        return error->status;
    }
    return GB_OK;
}

static bool any_running(const race *self) {
    for (guint i = 0; i < self->entries->len; i++) {
        if (is_running(entry_at(self, i))) {
            return true;
        }
    }
    return false;
}

static gb_status run_rounds(race *self, gb_error *error) {
    const race_request *request = self->request;
    for (int side = 0; side < SIDE_COUNT; side++) {
        TRY(racer_init(&self->racers.sides[side], request->sides[side], request->experiment_path,
                       request->experiment_folder, error));
    }
    do {
        TRY(run_round(self, error));
    } while (self->racers.state == RACERS_OPEN && any_running(self));
    for (guint i = 0; i < self->entries->len; i++) {
        race_test_finish(&entry_at(self, i)->test);
    }
    return GB_OK;
}

static void entry_clear(void *entry) {
    g_free(((race_entry *)entry)->label);
    g_free(((race_entry *)entry)->failure);
    g_hash_table_unref(((race_entry *)entry)->sampled);
}

gb_status race_budget_read(const char *text, int64_t *budget_ns, gb_error *error) {
    g_autoptr(memory_arena) arena = arena_create();
    *budget_ns = 0;
    return yaml_duration(text ? yaml_new_scalar(arena, text, (location){0}) : NULL, "--budget",
                         budget_ns, error);
}

static bool runs_programs(const race_request *request, const yaml_node *root) {
    bool found = yaml_count(yaml_get(root, "programs")) > 0 ||
                 path_has_ending(request->sides[SIDE_NEW].path, ".py");
    const yaml_node *plugins = yaml_get(root, "plugins");
    for (size_t i = 0; i < yaml_count(plugins); i++) {
        const char *name = yaml_item(plugins, i)->text;
        found |= name && path_has_ending(name, ".py");
    }
    return found;
}

gb_status race_run(const race_request *request, race_result **result, gb_error *error) {
    g_autoptr(memory_arena) arena = arena_create();
    const yaml_node *root = NULL;
    TRY(yaml_parse_file(arena, request->experiment_path, &root, error));
    g_autoptr(race_result) made = g_new0(race_result, 1);
    made->names = g_ptr_array_new_with_free_func(g_free);
    made->variants = g_ptr_array_new_with_free_func(g_free);
    made->entries = g_array_new(FALSE, FALSE, sizeof(race_entry));
    g_array_set_clear_func(made->entries, entry_clear);
    int64_t now = clock_ns();
    /* Not the experiment's seed: a second race is meant to be a second opinion. */
    race self = {.request = request,
                 .racers = {.random = {(uint64_t)now}, .deadline = now + opening_ns},
                 .entries = made->entries,
                 .names = made->names,
                 .variants = made->variants};
    self.has_programs = runs_programs(request, root);
    self.thresholds = yaml_get(root, "thresholds");
    self.budget_ns =
        request->budget_ns ? request->budget_ns : default_budget_ns * (self.has_programs ? 4 : 1);
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    stay_on_this_core();
    gb_status status = run_rounds(&self, error);
    sched_setaffinity(0, sizeof cores, &cores);
    racer_clear(&self.racers.sides[SIDE_OLD]);
    racer_clear(&self.racers.sides[SIDE_NEW]);
    TRY(status);
    made->elapsed_ns = clock_ns() - self.start;
    made->abandoned = self.racers.state == RACERS_NEW_FAILED;
    *result = g_steal_pointer(&made);
    return GB_OK;
}

void race_result_destroy(race_result *self) {
    if (self) {
        g_array_unref(self->entries);
        g_ptr_array_unref(self->names);
        g_ptr_array_unref(self->variants);
        g_free(self);
    }
}
