#include "trial/patches.h"

gb_status patch_replay_begin(patch_replay *self, const experiment *source, const problem *task,
                             const gb_config *config, gb_error *error) {
    g_clear_pointer(&self->known, replanner_destroy);
    self->passed = 0;
    return replanner_create(source, task, config, problem_letters_at(task, &task->queries[0]),
                            &self->known, error);
}

/* Applies the patches of the next query. */
static gb_status advance(patch_replay *self, gb_error *error) {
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
static gb_status seek(patch_replay *self, size_t place, gb_error *error) {
    const problem *task = self->known->map->task;
    bool warm = self->passed == place && place > 0;
    if (self->passed == place + 1) {
        TRY(replanner_rewind(self->known, error));
        self->passed = place;
    } else if (self->passed > place) {
        TRY(patch_replay_begin(self, self->known->map->source, task, self->known->config, error));
    }
    while (self->passed < place) {
        TRY(advance(self, error));
    }
    if (!warm) {
        /* It also takes the untimed changes off a search that puts its updates off. */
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

gb_status patch_replay_reach(patch_replay *self, const problem_query *query, gb_error *error) {
    size_t place = place_of(self->known->map->task, query);

    /* Going back would rebuild a precomputed heuristic on another map, and so change the counts.
     * Its repetitions share the time of the first update. */
    if (self->passed == place + 1 && replanner_has_precomputed_heuristic(self->known)) {
        return GB_OK;
    }
    TRY(seek(self, place, error));
    return advance(self, error);
}
