#include "journey/stage.h"

#include "process/instructions.h"

#include <math.h>

static const int64_t warm_up_ns = 50000000;

static gb_status equip(stage *self, gb_error *error) {
    const problem *task = self->task;
    TRY(measure_grid_create(self->source, task, &self->terrain, &self->grid, error));
    TRY(referee_create(&self->terrain, task->movement, task->cost_model, &self->judge, error));
    TRY(subject_create(self->source, task, self->config, self->grid, &self->search, error));
    self->prepared = subject_preparation(self->search);
    self->bound = gb_search_bound(self->config, self->grid);
    return GB_OK;
}

gb_status stage_create(const experiment *source, const problem *task, const gb_config *config,
                       uint8_t *letters, stage **created, gb_error *error) {
    stage *self = g_new0(stage, 1);
    self->source = source;
    self->task = task;
    self->config = config;
    self->terrain = task->terrain;
    self->terrain.letters = letters;
    self->edits = g_array_new(FALSE, FALSE, sizeof(edit));
    gb_status status = equip(self, error);
    if (status != GB_OK) {
        stage_destroy(self);
        return status;
    }
    *created = self;
    return GB_OK;
}

void stage_destroy(stage *self) {
    if (self) {
        subject_destroy(self->search);
        referee_destroy(self->judge);
        gb_grid_destroy(self->grid);
        g_array_unref(self->edits);
        g_free(self->terrain.letters);
        g_free(self);
    }
}

preparation stage_preparation(const stage *self) {
    preparation prepared = self->prepared;
    if (self->search) {
        int64_t peak = subject_preparation(self->search).allocated_bytes;
        prepared.allocated_bytes = MAX(prepared.allocated_bytes, peak);
    }
    return prepared;
}

bool stage_has_precomputed_heuristic(const stage *self) {
    const gb_config *heuristic = gb_config_heuristic_at(self->config, "heuristic", 0);
    return heuristic && ((const gb_heuristic *)gb_config_descriptor(heuristic))->create;
}

bool stage_write(stage *self, gb_cell cell, uint8_t letter) {
    edit made = {cell, self->terrain.letters[cell], letter};
    if (made.before == made.after) {
        return false;
    }
    self->terrain.letters[cell] = letter;
    g_array_append_val(self->edits, made);
    return true;
}

static int by_cell(const void *first, const void *second) {
    gb_cell a = ((const edit *)first)->cell;
    gb_cell b = ((const edit *)second)->cell;
    return (a > b) - (a < b);
}

/* Each cell once, and none that has changed back. */
static GArray *untold_cells(const stage *self) {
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
            edits[i].before != self->terrain.letters[edits[i].cell]) {
            g_array_append_val(cells, edits[i].cell);
        }
    }
    return cells;
}

gb_status stage_tell(stage *self, update *told, gb_error *error) {
    g_autoptr(GArray) changed = untold_cells(self);
    const gb_cell *cells = (const gb_cell *)changed->data;
    self->told = self->edits->len;
    *told = (update){.cells = changed->len};
    if (changed->len == 0) {
        return GB_OK;
    }
    if (gb_grid_update(self->grid, cells, changed->len, error) != GB_OK) {
        return locate(error, self->task->where);
    }
    if (!self->search) {
        return GB_OK;
    }
    instructions_prepare();
    instructions_toggle();
    gb_status status = subject_update(self->search, cells, changed->len, &told->time_ns, error);
    instructions_toggle();
    int64_t instructions = instructions_take();
    told->instructions = MAX(instructions, 0);
    return status == GB_NO_MEMORY ? GB_OK : status; /* the next answer is `memory_limit` */
}

void stage_keep_edits(stage *self) {
    g_array_set_size(self->edits, 0);
    self->told = 0;
}

gb_status stage_rewind(stage *self, gb_error *error) {
    for (guint i = self->edits->len; i-- > 0;) {
        edit undone = g_array_index(self->edits, edit, i);
        stage_write(self, undone.cell, undone.before);
    }
    if (self->edits->len && stage_has_precomputed_heuristic(self)) {
        self->prepared = stage_preparation(self);
        g_clear_pointer(&self->search, subject_destroy);
    }
    update told;
    TRY(stage_tell(self, &told, error));
    stage_keep_edits(self);
    if (self->search) {
        return GB_OK;
    }
    return subject_create(self->source, self->task, self->config, self->grid, &self->search, error);
}

void stage_warm_up(stage *self, gb_point start, gb_point goal) {
    query_limits limits = self->source->limits;
    limits.time_ns = limits.time_ns ? MIN(limits.time_ns, warm_up_ns) : warm_up_ns;
    subject_find(self->search, gb_query_between(start, goal), &limits);
}

measurement stage_find(stage *self, gb_query query, const query_limits *limits, walk *answer) {
    measurement measured = subject_find(self->search, query, limits);
    *answer = measurement_walk(&measured, self->judge, query, self->grid->unit);
    return measured;
}

gb_status stage_settle(stage *self, gb_point start, gb_point goal, const problem_query *query,
                       judgement *judged, gb_error *error) {
    question asked = {.start = start, .goal = goal, .verify = (verify_mode)self->source->verify};
    if (query && !isnan(query->published)) {
        asked.has_published = true;
        asked.published = query->published;
        asked.tolerance = query->tolerance;
    }
    best_answer best = {0};
    best_answer_add(&best, &judged->answer);
    return referee_settle(self->judge, &asked, best, &judged->settled, error);
}

char *stage_check(const stage *self, judgement *judged) {
    judged->verdict = referee_check(&judged->answer, self->bound, &judged->settled);
    return check_is_finding(judged->verdict)
               ? referee_explain(&judged->answer, self->bound, &judged->settled)
               : NULL;
}
