#include "run/vetting.h"

#include "measure/instance.h"
#include "measure/limits.h"
#include "process/machine.h"

#include <gridbench/planner.h>
#include <stdio.h>

enum { MOST_PRICED_CELLS = 1 << 16 };

/* In shared memory, so that a child can fill it in and another go on where one crashed. */
typedef struct examination {
    _Atomic int64_t kill_at;
    const experiment *source;
    const problem *task;
    bool has_grid;
    vetting result;
    gb_error error;
    size_t algorithm; /* the next to be asked */
    unsigned promises[];
} examination;

static gb_status ask_algorithms(examination *self, const gb_grid *grid) {
    const problem *task = self->task;
    for (; self->algorithm < self->source->algorithm_count; self->algorithm++) {
        const algorithm *entry = &self->source->algorithms[self->algorithm];
        limit_begin_preparation(self->source);
        gb_error refusal = {0};
        if (gb_search_accepts(entry->config, grid, &refusal) != GB_OK) {
            return fail_at(&self->error, entry->where, "'%s' cannot run on %s%s%s: %s",
                           entry->label, task->name, task->variant[0] ? " with " : "",
                           task->variant, refusal.message);
        }
        self->promises[self->algorithm] = gb_search_promises(entry->config, grid);
        self->result.has_goal_work |= gb_search_work(entry->config, grid) != GB_WORK_ONCE;
    }
    return GB_OK;
}

/* A uniform grid is made without asking for a single price. The referee will ask, so a plugin that
 * fails at that is found out here, where it is watched. */
static void try_prices(const instance *map) {
    const gb_grid *grid = map->grid;
    for (gb_cell cell = 0; cell < MIN(grid->cell_count, MOST_PRICED_CELLS); cell++) {
        for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
            gb_cell next = gb_grid_neighbour(grid, cell, gb_take_direction(&moves));
            referee_move_cost(map->judge, gb_grid_point(grid, cell), gb_grid_point(grid, next));
        }
    }
}

static void examine(examination *self) {
    instance *map = NULL;
    self->has_grid = false;
    if (instance_open(self->source, self->task, NULL, &map, &self->error) == GB_OK) {
        const gb_grid *grid = map->grid;
        if (self->source->plugin_count > 0 && grid->uniform) {
            try_prices(map);
        }
        self->has_grid = true;
        self->result = (vetting){.straight_step = grid->length[GB_NORTH],
                                 .diagonal_step = grid->length[GB_NORTH_EAST],
                                 .quanta = grid->quanta};
        ask_algorithms(self, grid);
        instance_close(map);
    }
    deadline_clear();
}

static void examine_in_child(void *user, int channel) {
    examination *self = user;
    deadline_show(&self->kill_at);
    examine(self);
    fflush(stdout);
    message_send(channel, NULL, 0);
}

static gb_status examine_apart(examination *self, gb_error *error) {
    g_autoptr(GByteArray) message = g_byte_array_new();
    watchdog guard = {.kill_at = &self->kill_at, .allowed_bytes = machine_allowed_bytes()};
    do {
        self->kill_at = 0;
        TRY(watchdog_start(&guard, examine_in_child, self, error));
        fault found;
        bool finished = watchdog_receive(&guard, message, &found);
        process_stop(&guard.child);
        if (finished) {
            break;
        }
        if (found.from_outside) {
            return gb_fail(error, GB_ENVIRONMENT, "the check of %s was killed; is memory short?",
                           self->task->name);
        }
        if (!self->has_grid) {
            self->result = (vetting){-1, -1, -1, .broken = true, .cause = found};
            g_snprintf(self->result.cause.reason, sizeof found.reason, "%s, in the cost model %s",
                       found.reason, gb_config_descriptor(self->task->cost_model)->name);
            break;
        }
    } while (++self->algorithm < self->source->algorithm_count);
    return GB_OK;
}

gb_status vet_problem(const experiment *source, const problem *task, vetting *result,
                      unsigned *promises, gb_error *error) {
    size_t size = sizeof(examination) + source->algorithm_count * sizeof(unsigned);
    examination *self = shared_create(size);
    self->source = source;
    self->task = task;
    for (size_t i = 0; i < source->algorithm_count; i++) {
        self->promises[i] = ~0U;
    }
    gb_status status = GB_OK;
    if (source->plugin_count > 0) {
        status = examine_apart(self, error);
    } else {
        examine(self);
    }
    if (status == GB_OK && self->error.status != GB_OK) {
        *error = self->error;
        status = error->status;
    }
    *result = self->result;
    memcpy(promises, self->promises, source->algorithm_count * sizeof(unsigned));
    shared_destroy(self, size);
    return status;
}
