/* Queries of a scenario whose map is patched between them. */
#include "trial/kind.h"

#include "measure/replanner.h"
#include "process/instructions.h"
#include "trial/anytime_rows.h"

typedef struct patched_trial {
    trial base;
    replanner *known; /* its edits are the patches just before the last query */
    size_t passed;    /* the queries whose patches it has */
    update told;      /* for the last of them */
} patched_trial;

/* Prepares the search on the map of the first query, as in the competition. */
static gb_status begin(patched_trial *self, const experiment *source, const problem *task,
                       gb_error *error) {
    g_clear_pointer(&self->base.smoother, gb_smoother_destroy);
    g_clear_pointer(&self->known, replanner_destroy);
    self->passed = 0;
    TRY(replanner_create(source, task, self->base.config,
                         problem_letters_at(task, &task->queries[0]), &self->known, error));
    return trial_attach(&self->base, self->known->map, self->known->search, error);
}

/* Applies the patches of the next query. */
static gb_status advance(patched_trial *self, gb_error *error) {
    replanner *known = self->known;
    const problem *task = known->map->task;
    replanner_keep_edits(known);
    replanner_apply_patches(known,
                            task->queries[self->passed ? self->passed - 1 : 0].patches_before,
                            task->queries[self->passed].patches_before);
    TRY(replanner_tell(known, &self->told, error));
    self->passed++;
    return GB_OK;
}

/* Leaves the map as it was at the query before `place`. Skipped patches are told query by query, so
 * that a heuristic is rebuilt at the same moments however a run is divided. */
static gb_status seek(patched_trial *self, size_t place, gb_error *error) {
    const problem *task = self->known->map->task;
    bool warm = self->passed == place && place > 0;
    if (self->passed == place + 1) {
        TRY(replanner_rewind(self->known, error));
        self->passed = place;
    } else if (self->passed > place) {
        TRY(begin(self, self->known->map->source, task, error));
    }
    while (self->passed < place) {
        TRY(advance(self, error));
    }
    if (!warm && (place > 0 || !config_is_foreign(self->base.config))) {
        /* It also takes the untimed changes off a search that puts its updates off. Foreign code
         * must not meet a query before it is timed, since it might remember the answer. */
        const problem_query *before = &task->queries[place ? place - 1 : 0];
        replanner_warm_up(self->known, before->start, before->goal);
    }
    return GB_OK;
}

/* A query that is not the scenario's own stands where the first one on its map does. */
static size_t place_of(const problem *task, const problem_query *query) {
    size_t low = 0;
    for (size_t high = task->query_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        const problem_query *other = &task->queries[middle];
        if (other->index < query->index || other->patches_before < query->patches_before) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Brings the map to where it is at `query`. */
static gb_status reach(patched_trial *self, const problem_query *query, gb_error *error) {
    size_t place = place_of(self->known->map->task, query);

    /* Going back would rebuild a precomputed heuristic on another map, and so change the counts.
     * Its repetitions share the time of the first update. */
    if (self->passed == place + 1 && replanner_has_precomputed_heuristic(self->known)) {
        return GB_OK;
    }
    TRY(seek(self, place, error));
    return advance(self, error);
}

static gb_status open_patched(trial *self, const instance *map, gb_error *error) {
    return begin((patched_trial *)self, map->source, map->task, error);
}

static void close_patched(trial *self) {
    replanner_destroy(((patched_trial *)self)->known);
}

static gb_status ask_patched(trial *base, const problem_query *query, trial_answer *answer,
                             row_batch *details, gb_error *error) {
    patched_trial *self = (patched_trial *)base;
    TRY(reach(self, query, error));
    trial_find_path(base, query, NULL, answer);
    answer->time_ns += answer->time_ns < 0 ? 0 : self->told.time_ns;
    answer->instructions += self->told.instructions;
    if (self->told.instructions > 0) {
        instructions_keep(COUNTED_UPDATE);
    }
    anytime_add_details(base->last.solutions, self->told.time_ns, details);
    return answer_settle(answer, base->map, query, error);
}

const trial_kind patched_map_kind = {.changes_map = true,
                                     .size = sizeof(patched_trial),
                                     .open = open_patched,
                                     .close = close_patched,
                                     .ask = ask_patched,
                                     .record = trial_record_path};
