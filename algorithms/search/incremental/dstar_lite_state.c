#include "dstar_lite_state.h"

#include <string.h>

static size_t spare_nodes(const gb_grid *grid) {
    return (size_t)grid->width + 1;
}

gb_status gb_dstar_lite_create(const gb_setup *setup, void **state, gb_error *error) {
    const gb_grid *grid = setup->grid;
    dstar_lite *self = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "no memory for its state");
    }
    self->grid = grid;
    self->heuristic = setup->heuristic;
    self->allocator = self->open.allocator = setup->allocator;
    self->tie_break = gb_config_choice(setup->config, "tie_break");
    node *nodes =
        gb_allocate(self->allocator, grid->cell_count + 2 * spare_nodes(grid), sizeof *nodes);
    self->nodes = nodes ? nodes + spare_nodes(grid) : NULL;
    self->open.places = gb_allocate(self->allocator, grid->cell_count, sizeof *self->open.places);
    if (!nodes || !self->open.places || !queue_reserve(&self->open)) {
        gb_dstar_lite_destroy(self);
        return gb_fail(error, GB_NO_MEMORY, "no memory for its nodes");
    }
    *state = self;
    return GB_OK;
}

void gb_dstar_lite_destroy(void *state) {
    dstar_lite *self = state;
    gb_release(self->allocator, self->changed);
    gb_release(self->allocator, self->open.entries);
    gb_release(self->allocator, self->open.places);
    gb_release(self->allocator, self->nodes ? self->nodes - spare_nodes(self->grid) : NULL);
    gb_release(self->allocator, self);
}

/* When the changes outnumber the map's cells or do not fit, the next query starts afresh. */
gb_status gb_dstar_lite_update(void *state, const gb_cell *cells, size_t count) {
    dstar_lite *self = state;
    size_t total = self->changed_count + count;
    self->repairable = self->repairable && total <= self->grid->cell_count;
    if (!self->repairable || count == 0) {
        return GB_OK;
    }
    if (total > self->changed_capacity) {
        gb_cell *grown = gb_resize(self->allocator, self->changed, 2 * total, sizeof *grown);
        if (!grown) {
            self->repairable = false;
            return GB_OK;
        }
        self->changed = grown;
        self->changed_capacity = 2 * total;
    }
    memcpy(self->changed + self->changed_count, cells, count * sizeof *cells);
    self->changed_count = total;
    return GB_OK;
}

void gb_dstar_lite_forget(dstar_lite *self) {
    if (++self->stamp == 0) {
        memset(self->nodes, 0, self->grid->cell_count * sizeof *self->nodes);
        self->stamp = 1;
    }
    queue_clear(&self->open);
    self->touched = 0;
}

void gb_dstar_lite_trace(const dstar_lite *self, gb_event_type type, gb_cell cell) {
    const node *s = &self->nodes[cell];
    gb_cell parent =
        s->successor == NO_SUCCESSOR ? cell : gb_grid_neighbour(self->grid, cell, s->successor);
    gb_event event = {type, gb_grid_point(self->grid, cell), gb_grid_point(self->grid, parent),
                      s->g < s->rhs ? s->g : s->rhs, 0};
    event.h = gb_estimate(self->heuristic, self->start, event.point);
    self->query->trace(self->query->trace_user, &event);
}
