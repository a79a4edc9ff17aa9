#include "fuzz/fuzz.h"

#include "base/clock.h"
#include "fuzz/fault_files.h"

#include <math.h>

/* One case may shrink to a dead end where another goes further, so several are tried. */
enum {
    EFFORT_A_KIND = 4000,
    LEAST_REPLAY_NS = 1000000000,
    LEAST_MAPS = 50, /* so that a slow start or a busy machine does not end in an empty pass */
    USERS_SHARE = 10 /* of the budget, where a built-in gets 1 */
};

typedef struct campaign {
    const GPtrArray *grounds;
    const fuzz_options *options;
    examiner *judge;
    fuzz_result *result;
    uint64_t cases;
    int64_t budget_ns;
} campaign;

static void make_case(const campaign *self, uint64_t number, fuzz_case *made) {
    case_generate(self->grounds->pdata[number % self->grounds->len], self->options->seed, number,
                  made);
}

/* Whether `run` will show it. */
static gb_status try_alone(const campaign *self, faulty_case *found, bool *recurs,
                           gb_error *error) {
    examination result = {.wanted = FAULT_BIT(found->seen.kind)};
    TRY(examine(self->judge, &found->asked, EXAMINE_AS_RUN, &result, error));
    *recurs = result.first.kind;
    found->seen = *recurs ? result.first : found->seen;
    return GB_OK;
}

static gb_status shrink_and_keep(const campaign *self, faulty_case original, gb_error *error) {
    found_fault *kept = &self->result->faults[original.seen.kind];
    bool is_first = !kept->smallest.seen.kind;
    faulty_case found = original;
    TRY(shrink(self->judge, EXAMINE_QUICKLY, &found, &kept->effort, error));
    if (!is_first && !case_is_smaller(&found.asked, &kept->smallest.asked)) {
        return GB_OK;
    }
    bool recurs = false;
    TRY(try_alone(self, &found, &recurs, error));
    if (!recurs && found.seen.kind == FAULT_HANG) {
        /* The search is slow, and the shrunk case only outlasts the examiner's patience. */
        found = original;
        kept->effort = EFFORT_A_KIND;
        TRY(try_alone(self, &found, &recurs, error));
    } else if (!recurs) {
        /* The shrinking may have leant on what earlier maps left in the process. */
        TRY(try_alone(self, &original, &recurs, error));
        TRY(recurs ? shrink(self->judge, EXAMINE_AFRESH, &original, &kept->effort, error) : GB_OK);
        found = recurs ? original : found;
    }
    if (is_first || recurs > kept->recurs ||
        (recurs == kept->recurs && case_is_smaller(&found.asked, &kept->smallest.asked))) {
        kept->smallest = found;
        kept->recurs = recurs;
    }
    return GB_OK;
}

/* The kinds of which this case is worth shrinking. */
static uint32_t wanted_kinds(const campaign *self, const fuzz_case *asked) {
    uint32_t wanted = 0;
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        const found_fault *kept = &self->result->faults[kind];
        if (kept->effort < EFFORT_A_KIND || case_is_smaller(asked, &kept->smallest.asked)) {
            wanted |= FAULT_BIT(kind);
        }
    }
    return wanted;
}

static gb_status try_case(campaign *self, gb_error *error) {
    fuzz_result *total = self->result;
    int64_t began = clock_ns();
    fuzz_case asked;
    make_case(self, self->cases++, &asked);
    examination result = {.wanted = wanted_kinds(self, &asked)};
    TRY(examine(self->judge, &asked, EXAMINE_QUICKLY, &result, error));
    /* Making sure of a hang would take a whole budget. */
    bool is_first_hang = (result.faults & FAULT_BIT(FAULT_HANG)) && !total->faults[FAULT_HANG].maps;
    total->elapsed_ns += is_first_hang ? 0 : clock_ns() - began;
    if (result.refusal[0] && total->refused_maps++ == 0) {
        g_strlcpy(total->refusal, result.refusal, sizeof total->refusal);
    }
    total->maps += !result.refusal[0];
    total->answers += result.answers;
    total->starts_program |= result.starts_program;
    uint32_t unseen = 0;
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        if ((result.faults & FAULT_BIT(kind)) && total->faults[kind].maps++ == 0) {
            unseen |= FAULT_BIT(kind);
        }
    }
    while (result.first.kind) {
        unseen &= ~FAULT_BIT(result.first.kind);
        TRY(shrink_and_keep(self, (faulty_case){asked, result.first}, error));
        result = (examination){.wanted = unseen};
        TRY(unseen ? examine(self->judge, &asked, EXAMINE_QUICKLY, &result, error) : GB_OK);
    }
    /* One that was seen once, behind another and never again, still counts. */
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        if (unseen & FAULT_BIT(kind)) {
            total->faults[kind].smallest =
                (faulty_case){asked,
                              {(fault_kind)kind, .ends = asked.queries[0], .path.cost = NAN,
                               .reason = "this or a later query on this map showed it once"}};
        }
    }
    return GB_OK;
}

static bool goes_on(const campaign *self) {
    const fuzz_options *options = self->options;
    if (*options->interrupted) {
        return self->cases == 0;
    }
    return options->maps ? self->cases < (uint64_t)options->maps
                         : self->cases < MAX(self->grounds->len, LEAST_MAPS) ||
                               self->result->elapsed_ns < self->budget_ns;
}

/* Whether a kept fault is now more frequent, beyond doubt and by half. A new bug of its kind would
 * otherwise hide behind it. */
static bool has_grown(const found_fault *found, int64_t maps) {
    double now = (double)found->maps;
    double then = (double)found->known_faulty_maps;
    return (now - 3 * sqrt(now)) / (double)maps >
           1.5 * (then + 3 * sqrt(then) + 3) / (double)found->known_maps;
}

static gb_status look_for_rule(const campaign *self, gb_error *error) {
    rule_hint *hint = &self->result->hint;
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        const found_fault *found = &self->result->faults[kind];
        if (fault_is_new(found)) {
            *hint = hint->made_of ? *hint : rule_hint_begin(found->smallest.asked.made_of);
            hint->rules = kind < FAULT_CRASH && found->recurs ? hint->rules : (rule_set){0};
            TRY(rule_hint_try(hint, self->judge, &found->smallest.asked, error));
        }
    }
    int64_t until = clock_ns() + MAX(self->result->elapsed_ns / 2, LEAST_REPLAY_NS);
    for (uint64_t i = 0; i < self->cases && !rule_set_is_empty(&hint->rules) && clock_ns() < until;
         i++) {
        fuzz_case asked;
        make_case(self, i, &asked);
        TRY(rule_hint_try(hint, self->judge, &asked, error));
    }
    return GB_OK;
}

static int64_t share_of(const algorithm *search) {
    return config_is_foreign(search->config) ? USERS_SHARE : 1;
}

gb_status fuzz(const experiment *source, const algorithm *search, const GPtrArray *grounds,
               const fuzz_options *options, fuzz_result *result, gb_error *error) {
    g_autoptr(examiner) judge = examiner_create(source, search);
    int64_t shares = 0;
    for (size_t i = 0; i < source->algorithm_count; i++) {
        shares += share_of(&source->algorithms[i]);
    }
    campaign self = {grounds, options, judge,
                     result,  0,       options->budget_ns / MAX(shares, 1) * share_of(search)};
    result->search = search;
    TRY(options->known ? fault_files_read(options->known, result, error) : GB_OK);
    while (goes_on(&self)) {
        TRY(try_case(&self, error));
    }
    for (size_t kind = 1; kind < FAULT_KIND_COUNT; kind++) {
        found_fault *found = &result->faults[kind];
        found->is_known = found->known_maps > 0 && !has_grown(found, result->maps);
        if (fault_is_new(found)) {
            const sighting *seen = &found->smallest.seen;
            fuzz_case still = case_still(&found->smallest.asked, seen->moment, seen->ends);
            TRY(examiner_best_path(judge, &still, &found->best, error));
            result->new_faults++;
        }
    }
    return look_for_rule(&self, error);
}
