/* Queries on a map that stays as it is, and that all algorithms share. */
#include "trial/kind.h"

#include "trial/anytime_rows.h"

static gb_status open_fixed(trial *self, const instance *map, gb_error *error) {
    TRY(timed_search_create(map, self->config, &self->search, error));
    return trial_attach(self, map, self->search, error);
}

static void close_fixed(trial *self) {
    timed_search_destroy(self->search);
}

/* The room that earlier queries left behind must not be what takes this one over the limit. */
static gb_status ask_fixed(trial *self, const problem_query *query, trial_answer *answer,
                           row_batch *details, gb_error *error) {
    bool burdened = self->map->task->limits.memory_bytes && timed_search_has_grown(self->search);
    trial_find_path(self, query, NULL, answer);
    if (burdened && answer->walked.outcome == GB_MEMORY_LIMIT) {
        timed_search_drop(self->search);
        TRY(timed_search_prepare(self->search, error));
        trial_find_path(self, query, NULL, answer);
    }
    anytime_add_details(self->last.solutions, 0, details);
    return GB_OK;
}

const trial_kind fixed_map_kind = {.size = sizeof(trial),
                                   .open = open_fixed,
                                   .close = close_fixed,
                                   .ask = ask_fixed,
                                   .record = trial_record_path};
