#include "trial/recording.h"

#include <string.h>

static const guint item_sizes[RECORDING_PARTS] = {
    [PART_PATH] = sizeof(gb_waypoint),    [PART_WAYPOINTS] = sizeof(gb_point),
    [PART_CURVE] = sizeof(gb_position),   [PART_ORDER] = sizeof(uint32_t),
    [PART_STEPS] = sizeof(search_step),   [PART_WALK] = sizeof(gb_point),
    [PART_FIRST_PLAN] = sizeof(gb_point), [PART_LAST_MAP] = sizeof(uint8_t),
    [PART_EDITS] = sizeof(edit),          [PART_PLANS] = sizeof(plan_moment)};

void recording_init(recording *self) {
    *self = (recording){0};
    for (size_t part = 0; part < RECORDING_PARTS; part++) {
        self->parts[part] = g_array_new(FALSE, TRUE, item_sizes[part]);
    }
}

void recording_clear(recording *self) {
    for (size_t part = 0; part < RECORDING_PARTS; part++) {
        g_clear_pointer(&self->parts[part], g_array_unref);
    }
}

gb_waypoints recording_path(const recording *self) {
    const GArray *path = self->parts[PART_PATH];
    return (gb_waypoints){(const gb_waypoint *)path->data, path->len};
}

gb_curve recording_curve(const recording *self) {
    const GArray *waypoints = self->parts[PART_WAYPOINTS];
    const GArray *curve = self->parts[PART_CURVE];
    return (gb_curve){(const gb_point *)waypoints->data, waypoints->len,
                      (const gb_position *)curve->data, curve->len};
}

void recording_pack(const recording *self, GByteArray *bytes) {
    g_byte_array_append(bytes, (const guint8 *)&self->traced, sizeof self->traced);
    for (size_t part = 0; part < RECORDING_PARTS; part++) {
        const GArray *items = self->parts[part];
        g_byte_array_append(bytes, (const guint8 *)&items->len, sizeof items->len);
        g_byte_array_append(bytes, (const guint8 *)items->data, items->len * item_sizes[part]);
    }
}

void recording_unpack(recording *self, const guint8 *bytes) {
    memcpy(&self->traced, bytes, sizeof self->traced);
    bytes += sizeof self->traced;
    for (size_t part = 0; part < RECORDING_PARTS; part++) {
        guint count = 0;
        memcpy(&count, bytes, sizeof count);
        g_array_append_vals(self->parts[part], bytes + sizeof count, count);
        bytes += sizeof count + (size_t)count * item_sizes[part];
    }
}

recorder recorder_begin(const gb_grid *grid, const gb_query *query, recording_request wanted,
                        recording *made) {
    made->traced = (trace_summary){0};
    g_array_set_size(made->parts[PART_STEPS], 0);
    g_array_set_size(made->parts[PART_ORDER], 0);
    g_array_set_size(made->parts[PART_ORDER], wanted.order ? grid->cell_count : 0);
    return (recorder){.grid = grid, .query = query, .wanted = wanted, .made = made};
}

static uint32_t order_of(recorder *self, gb_event_type type) {
    if (type == GB_EVENT_EXPAND) {
        return ++self->expansions;
    }
    return type == GB_EVENT_EXPAND_BACKWARD ? ++self->expansions | ORDER_BACKWARD : ORDER_OPEN;
}

void recorder_add(void *user, const gb_event *event) {
    recorder *self = user;
    const gb_grid *grid = self->grid;
    if (!gb_grid_contains(grid, event->point) || (unsigned)event->type > GB_EVENT_EXPAND_BACKWARD) {
        return;
    }
    gb_cell cell = gb_grid_cell(grid, event->point);
    trace_summary *traced = &self->made->traced;
    if (traced->steps == 0) {
        traced->from_goal = event->type <= GB_EVENT_EXPAND &&
                            cell == gb_grid_cell(grid, self->query->goal) &&
                            cell != gb_grid_cell(grid, self->query->start);
    }
    if (self->wanted.order) {
        uint32_t *place = &g_array_index(self->made->parts[PART_ORDER], uint32_t, cell);
        if (*place == 0 || *place == ORDER_OPEN) {
            *place = order_of(self, event->type);
        }
    }
    if ((size_t)traced->steps++ < self->wanted.most_steps) {
        search_step step = {event->type, event->point, event->parent,
                            gb_cost_in_steps(grid, event->g), gb_cost_in_steps(grid, event->h)};
        g_array_append_val(self->made->parts[PART_STEPS], step);
    }
}

void recorder_end(const recorder *self, gb_outcome outcome) {
    self->made->traced.outcome = outcome;
    if (self->made->traced.steps == 0) {
        g_array_set_size(self->made->parts[PART_ORDER], 0);
    }
}
