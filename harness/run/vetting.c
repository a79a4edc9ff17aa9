#include "run/vetting.h"

#include "measure/limits.h"
#include "trial/service.h"

#include <math.h>
#include <string.h>

/* In shared memory, so that a child can fill it in and another go on where one crashed. */
struct vetter {
    const experiment *source;
    service *asked;
    vetting result;
    size_t algorithm; /* the next to be asked */
    weak_heuristic weak[];
};

static size_t vetter_size(const experiment *source) {
    return sizeof(vetter) + source->algorithm_count * sizeof(weak_heuristic);
}

static gb_status load_again(void *user, size_t number, const void *bytes, size_t size,
                            problem **made, gb_error *error) {
    (void)bytes, (void)size;
    return problem_load(((const vetter *)user)->source, number, made, error);
}

vetter *vetter_create(const experiment *source) {
    vetter *self = shared_create(vetter_size(source));
    self->source = source;
    self->asked = service_create(
        &(service_definition){.source = source, .make_problem = load_again, .user = self});
    return self;
}

void vetter_destroy(vetter *self) {
    service_destroy(self->asked);
    shared_destroy(self, vetter_size(self->source));
}

static weak_heuristic find_weak_heuristic(const gb_config *search, const gb_grid *grid) {
    weak_heuristic weakest = {.is_admissible = true};
    gb_heuristic_use use;
    for (size_t i = 0; weakest.is_admissible && gb_config_heuristics(search, i, &use); i++) {
        unsigned lacks = ~gb_heuristic_promises(use.config, grid);
        bool harms = (lacks & GB_ADMISSIBLE) ||
                     ((lacks & GB_CONSISTENT) && isinf(gb_search_bound(search, grid)));
        if (use.config && use.role != GB_ROLE_RANKING && harms) {
            weakest = (weak_heuristic){use.config, !(lacks & GB_ADMISSIBLE)};
        }
    }
    return weakest;
}

static gb_status examine(vetter *self, const instance *map, gb_error *error) {
    const problem *task = map->task;
    const gb_grid *grid = map->grid;
    self->result = (vetting){.straight_step = grid->length[GB_NORTH],
                             .diagonal_step = grid->length[GB_NORTH_EAST],
                             .quanta = grid->quanta};
    for (; self->algorithm < self->source->algorithm_count; self->algorithm++) {
        const algorithm *entry = &self->source->algorithms[self->algorithm];
        limit_begin_preparation(self->source);
        gb_error refusal = {0};
        if (gb_search_accepts(entry->config, grid, &refusal) != GB_OK) {
            return fail_at(error, entry->where, "'%s' cannot run on %s%s%s: %s", entry->label,
                           task->name, task->variant[0] ? " with " : "", task->variant,
                           refusal.message);
        }
        self->weak[self->algorithm] = find_weak_heuristic(entry->config, grid);
    }
    return GB_OK;
}

static gb_status examine_in_child(const service_definition *definition, const instance *map,
                                  GByteArray *bytes, gb_error *error) {
    (void)bytes;
    return examine(definition->user, map, error);
}

static gb_status examine_apart(vetter *self, const problem *task, gb_error *error) {
    g_autoptr(GByteArray) nothing = g_byte_array_new();
    fault died;
    do {
        TRY(service_call(self->asked, examine_in_child, nothing, &died, error));
        if (died.from_outside) {
            return gb_fail(error, GB_ENVIRONMENT, "the check of %s was killed; is memory short?",
                           task->name);
        }
        if (service_findings(self->asked).cost_model_failed) {
            self->result = (vetting){-1, -1, -1, .broken = true, .cause = died};
            break;
        }
    } while (died.outcome != GB_SOLVED && ++self->algorithm < self->source->algorithm_count);
    return GB_OK;
}

gb_status vet_problem(vetter *self, size_t index, const problem *task, vetting *result,
                      gb_error *error) {
    const experiment *source = self->source;
    self->algorithm = 0;
    memset(self->weak, 0, source->algorithm_count * sizeof *self->weak);
    gb_status status = GB_OK;
    if (source->plugin_count > 0) {
        service_load(self->asked,
                     &(service_problem){.task = task,
                                        .takes_any_child = is_one_of_many_small(source, task),
                                        .number = index});
        status = examine_apart(self, task, error);
        service_unload(self->asked);
    } else {
        g_autoptr(instance) map = NULL;
        TRY(instance_open(source, task, NULL, &map, error));
        status = examine(self, map, error);
    }
    *result = self->result;
    return status;
}

weak_heuristic vetter_weak_heuristic(const vetter *self, size_t index) {
    return self->weak[index];
}
