#include "measure/instance.h"

#include "process/instructions.h"

#include <gridbench/planner.h>
#include <math.h>

static gb_status create_grid(instance *self, gb_error *error) {
    gb_grid_definition definition = gb_grid_definition_default(&self->terrain);
    definition.movement = self->task->movement;
    definition.cost_model = self->task->cost_model;
    for (size_t i = 0; i < self->source->algorithm_count; i++) {
        double headroom = gb_search_headroom(self->source->algorithms[i].config);
        definition.headroom = MAX(definition.headroom, headroom);
    }
    if (gb_grid_create(&definition, &self->grid, error) != GB_OK) {
        return locate(error, self->task->where);
    }
    return GB_OK;
}

gb_status instance_open(const experiment *source, const problem *task, uint8_t *letters,
                        instance **opened, gb_error *error) {
    g_autoptr(instance) self = g_new(instance, 1);
    *self = (instance){.source = source, .task = task, .terrain = task->terrain};
    self->terrain.letters = letters ? letters : task->terrain.letters;
    self->context = (gb_context){
        .size = sizeof(gb_context), .map_name = task->map_name, .folder = source->folder};
    TRY(create_grid(self, error));
    TRY(referee_create(&self->terrain, task->movement, task->cost_model, &self->judge, error));
    if (source->cold && !instructions_counted()) {
        self->cold = chiller_create();
    }
    *opened = g_steal_pointer(&self);
    return GB_OK;
}

void instance_close(instance *self) {
    if (!self) {
        return;
    }
    chiller_destroy(&self->cold);
    referee_destroy(self->judge);
    gb_grid_destroy(self->grid);
    if (self->terrain.letters != self->task->terrain.letters) {
        g_free(self->terrain.letters);
    }
    g_free(self);
}

gb_status instance_settle(const instance *self, const problem_query *query, best_answer best,
                          truth *settled, gb_error *error) {
    question asked = {.start = query->start,
                      .goal = query->goal,
                      .verify = self->source->verify,
                      .has_published = !isnan(query->published),
                      .published = query->published,
                      .tolerance = query->tolerance};
    return referee_settle(self->judge, &asked, best, settled, error);
}

uint64_t instance_seed(const experiment *source, const problem *task) {
    return gb_seed_derive(source->seed, task->name, 0);
}
