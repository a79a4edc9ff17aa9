#include "measure/replanner.h"

#include "process/instructions.h"

static const int64_t warm_up_ns = 50000000;

gb_status replanner_create(const experiment *source, const problem *task, const gb_config *config,
                           uint8_t *letters, replanner **created, gb_error *error) {
    g_autoptr(replanner) self = g_new0(replanner, 1);
    self->config = config;
    self->edits = g_array_new(FALSE, FALSE, sizeof(edit));
    TRY(instance_open(source, task, letters, &self->map, error));
    TRY(timed_search_create(self->map, config, &self->search, error));
    *created = g_steal_pointer(&self);
    return GB_OK;
}

void replanner_destroy(replanner *self) {
    if (self) {
        timed_search_destroy(self->search);
        instance_close(self->map);
        g_array_unref(self->edits);
        g_free(self);
    }
}

bool replanner_has_precomputed_heuristic(const replanner *self) {
    gb_heuristic_use use;
    for (size_t i = 0; gb_config_heuristics(self->config, i, &use); i++) {
        if (use.config && ((const gb_heuristic *)gb_config_descriptor(use.config))->create) {
            return true;
        }
    }
    return false;
}

bool replanner_write(replanner *self, gb_cell cell, uint8_t letter) {
    edit made = {cell, self->map->terrain.letters[cell], letter};
    if (made.before == made.after) {
        return false;
    }
    self->map->terrain.letters[cell] = letter;
    g_array_append_val(self->edits, made);
    return true;
}

void replanner_apply_patches(replanner *self, size_t first, size_t end) {
    const problem *task = self->map->task;
    problem_apply_patches(task, first, end, self->map->terrain.letters, self->edits);
    for (size_t i = first; i < end; i++) {
        self->has_shown_patches = timed_search_show_patch(self->search, &task->patches[i]);
    }
}

static int by_cell(const void *first, const void *second) {
    gb_cell a = ((const edit *)first)->cell;
    gb_cell b = ((const edit *)second)->cell;
    return (a > b) - (a < b);
}

/* Each cell once, and none that has changed back. */
static GArray *untold_cells(const replanner *self) {
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(gb_cell));
    if (self->told == self->edits->len) {
        return cells;
    }
    g_autoptr(GArray) untold = g_array_new(FALSE, FALSE, sizeof(edit));
    g_array_append_vals(untold, &g_array_index(self->edits, edit, self->told),
                        self->edits->len - (guint)self->told);
    g_array_sort(untold, by_cell); /* stable, so a cell's first edit has the letter last told */
    const edit *edits = (const edit *)untold->data;
    for (guint i = 0; i < untold->len; i++) {
        if ((i == 0 || edits[i].cell != edits[i - 1].cell) &&
            edits[i].before != self->map->terrain.letters[edits[i].cell]) {
            g_array_append_val(cells, edits[i].cell);
        }
    }
    return cells;
}

/* Returns the cells that have changed, or NULL on a failure. */
static GArray *update_grid(replanner *self, gb_error *error) {
    g_autoptr(GArray) changed = untold_cells(self);
    self->told = self->edits->len;
    if (changed->len > 0 && gb_grid_update(self->map->grid, (const gb_cell *)changed->data,
                                           changed->len, error) != GB_OK) {
        locate(error, self->map->task->where);
        return NULL;
    }
    return g_steal_pointer(&changed);
}

gb_status replanner_tell(replanner *self, update *told, gb_error *error) {
    g_autoptr(GArray) changed = update_grid(self, error);
    if (!changed) {
        return error->status;
    }
    *told = (update){.cells = changed->len};
    if (changed->len == 0 && !self->has_shown_patches) {
        return GB_OK;
    }
    self->has_shown_patches = false;
    instructions_prepare();
    instructions_toggle();
    gb_status status = timed_search_update(self->search, (const gb_cell *)changed->data,
                                           changed->len, &told->time_ns, error);
    instructions_toggle();
    int64_t instructions = instructions_take(COUNTED_UPDATE);
    told->instructions = MAX(instructions, 0);
    return status == GB_NO_MEMORY ? GB_OK : status; /* the next answer is `memory_limit` */
}

void replanner_keep_edits(replanner *self) {
    g_array_set_size(self->edits, 0);
    self->told = 0;
}

gb_status replanner_rewind(replanner *self, gb_error *error) {
    for (guint i = self->edits->len; i-- > 0;) {
        edit undone = g_array_index(self->edits, edit, i);
        replanner_write(self, undone.cell, undone.before);
    }
    if (self->edits->len && replanner_has_precomputed_heuristic(self)) {
        timed_search_drop(self->search);
        g_autoptr(GArray) changed = update_grid(self, error);
        TRY(changed ? timed_search_prepare(self->search, error) : error->status);
    } else {
        update told;
        TRY(replanner_tell(self, &told, error));
    }
    replanner_keep_edits(self);
    return GB_OK;
}

void replanner_warm_up(replanner *self, gb_point start, gb_point goal) {
    query_limits limits = self->map->task->limits;
    limits.time_ns = limits.time_ns ? MIN(limits.time_ns, warm_up_ns) : warm_up_ns;
    timed_search_find(self->search, gb_query_between(start, goal), &limits);
}
