#include "measure/instance.h"

#include "measure/limits.h"

#include <gridbench/planner.h>
#include <math.h>

/* Far more than the referee needs for a cell, beyond the limit of a preparation. */
enum { PRICING_NS_A_CELL = 10000 };

bool descriptor_is_built_in(const gb_descriptor *descriptor) {
    static gb_registry *built_in;
    built_in = built_in ? built_in : built_in_registry();
    return built_in && gb_registry_find(built_in, descriptor->kind, descriptor->name, NULL);
}

bool config_is_foreign(const gb_config *config) {
    bool foreign = !descriptor_is_built_in(gb_config_descriptor(config));
    gb_heuristic_use use;
    for (size_t i = 0; !foreign && gb_config_heuristics(config, i, &use); i++) {
        foreign = use.config && config_is_foreign(use.config);
    }
    return foreign;
}

static void limit_pricing(const instance *self) {
    int64_t cells = (int64_t)self->terrain.width * self->terrain.height;
    int64_t limit_ns = self->source->limits.preparation_ns;
    limit_begin_work(limit_ns ? MIN(limit_ns, INT64_MAX / 2) + cells * PRICING_NS_A_CELL : 0);
}

void instance_watch(const instance *self) {
    if (self->has_foreign_prices) {
        limit_pricing(self);
    } else {
        deadline_clear();
    }
}

static gb_status blame_headroom(const instance *self, const algorithm *entry, gb_error *error) {
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (const gb_option *option = gb_config_descriptor(entry->config)->options;
         option && option->name; option++) {
        if (option->type == GB_OPTION_NUMBER && gb_config_is_set(entry->config, option->name)) {
            g_string_append_printf(numbers, "%s %s %s", numbers->len ? " and" : " with",
                                   option->name, gb_config_text(entry->config, option->name));
        }
    }
    return fail_at(
        error, entry->where,
        "%s%s multiplies costs by %.3g, which is too much for exact 64-bit arithmetic on "
        "%s; use smaller numbers or fewer decimals",
        gb_config_descriptor(entry->config)->name, numbers->str, gb_search_headroom(entry->config),
        self->task->name);
}

static gb_status create_grid(instance *self, gb_error *error) {
    gb_grid_definition definition = gb_grid_definition_default(&self->terrain);
    definition.movement = self->task->movement;
    definition.cost_model = self->task->cost_model;
    gb_grid_definition roomy = definition;
    const algorithm *neediest = NULL;
    for (size_t i = 0; i < self->source->algorithm_count; i++) {
        double headroom = gb_search_headroom(self->source->algorithms[i].config);
        if (headroom > roomy.headroom) {
            roomy.headroom = headroom;
            neediest = &self->source->algorithms[i];
        }
    }
    if (gb_grid_create(&roomy, &self->grid, error) == GB_OK) {
        return GB_OK;
    }
    if (neediest && error->status == GB_BAD_INPUT &&
        gb_grid_create(&definition, &self->grid, error) == GB_OK) {
        return blame_headroom(self, neediest, error);
    }
    return locate(error, self->task->where);
}

gb_status instance_open(const experiment *source, const problem *task, uint8_t *letters,
                        instance **opened, gb_error *error) {
    g_autoptr(instance) self = g_new(instance, 1);
    *self = (instance){.source = source, .task = task, .terrain = task->terrain};
    self->terrain.letters = letters ? letters : task->terrain.letters;
    self->context = (gb_context){.map_name = task->map_name, .folder = source->folder};
    self->has_foreign_prices = config_is_foreign(task->cost_model);
    limit_pricing(self); /* the searches are asked for their headroom too */
    TRY(create_grid(self, error));
    TRY(referee_create(&self->terrain, task->movement, task->cost_model, &self->judge, error));
    instance_watch(self);
    *opened = g_steal_pointer(&self);
    return GB_OK;
}

void instance_close(instance *self) {
    if (!self) {
        return;
    }
    instance_watch(self);
    referee_destroy(self->judge);
    gb_grid_destroy(self->grid);
    deadline_clear();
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
    instance_watch(self);
    return referee_settle(self->judge, &asked, best, settled, error);
}
