#include "report/trace.h"

#include "base/files.h"

/* Posthoc draws each event with the shapes of `views.main`, and its lines follow `pId`. */
static const char opening[] =
    "{\"version\":\"1.4.0\",\n"
    "\"views\":{\"main\":[{\"$\":\"rect\",\"x\":\"${{ $.x }}\",\"y\":\"${{ $.y }}\","
    "\"width\":\"${{ $.width }}\",\"height\":1,\"fill\":\"${{ $.fill }}\"}]},\n"
    "\"pivot\":{\"x\":\"${{ $.x + 0.5 }}\",\"y\":\"${{ $.y + 0.5 }}\",\"scale\":1},\n"
    "\"events\":[";

typedef struct event_style {
    const char *type, *fill;
    bool backward;
} event_style;

/* The two sides of a search may each have a node for one cell, so their ids differ. */
static const char *id_prefix(event_style style) {
    return style.backward ? "b" : "";
}

/* Leaves the event's object open. */
static void open_event(GString *out, event_style style, gb_point point, int32_t width) {
    g_string_append_printf(out,
                           ",\n{\"type\":\"%s\",\"id\":\"%s%d,%d\",\"x\":%d,\"y\":%d,\"width\":%d,"
                           "\"fill\":\"%s\"%s",
                           style.type, id_prefix(style), point.x, point.y, point.x, point.y, width,
                           style.fill, style.backward ? ",\"side\":\"backward\"" : "");
}

static void close_event(GString *out, event_style style, gb_point point, gb_point parent) {
    if (point.x != parent.x || point.y != parent.y) {
        g_string_append_printf(out, ",\"pId\":\"%s%d,%d\"", id_prefix(style), parent.x, parent.y);
    }
    g_string_append_c(out, '}');
}

static void append_cell(GString *out, event_style style, gb_point point, gb_point parent) {
    open_event(out, style, point, 1);
    close_event(out, style, point, parent);
}

static void append_step(trace *self, const gb_event *event) {
    static const event_style styles[] = {
        [GB_EVENT_GENERATE] = {"generate", .fill = "#F5B940"},
        [GB_EVENT_IMPROVE] = {"update", .fill = "#E69F00"},
        [GB_EVENT_EXPAND] = {"expanding", .fill = "#41B6C4"},
        [GB_EVENT_GENERATE_BACKWARD] = {"generate", "#F4A6C8", true},
        [GB_EVENT_IMPROVE_BACKWARD] = {"update", "#E57FB0", true},
        [GB_EVENT_EXPAND_BACKWARD] = {"expanding", "#B066C0", true},
    };
    double g = gb_cost_in_steps(self->grid, event->g);
    double h = gb_cost_in_steps(self->grid, event->h);
    open_event(self->events, styles[event->type], event->point, 1);
    g_string_append_printf(self->events, ",\"g\":%.10g,\"h\":%.10g,\"f\":%.10g", g, h, g + h);
    close_event(self->events, styles[event->type], event->point, event->parent);
}

static uint32_t order_of(trace *self, gb_event_type type) {
    if (type == GB_EVENT_EXPAND) {
        return ++self->expansions;
    }
    return type == GB_EVENT_EXPAND_BACKWARD ? ++self->expansions | PICTURE_BACKWARD : PICTURE_OPEN;
}

void trace_record(void *user, const gb_event *event) {
    trace *self = user;
    if (!gb_grid_contains(self->grid, event->point) ||
        (unsigned)event->type > GB_EVENT_EXPAND_BACKWARD) {
        return;
    }
    if (self->order) {
        uint32_t *place = &self->order[gb_grid_cell(self->grid, event->point)];
        if (*place == 0 || *place == PICTURE_OPEN) {
            *place = order_of(self, event->type);
        }
    }
    if (self->event_count++ < TRACE_MAX_EVENTS && self->events) {
        append_step(self, event);
    }
}

/* An event for each run of blocked cells, so that the trace needs no map beside it. */
static void append_obstacles(GString *out, const gb_grid *grid) {
    const event_style obstacle = {"obstacle", .fill = "#404040"};
    size_t count = 0;
    for (int32_t y = 0; y < grid->height && count < TRACE_MAX_EVENTS; y++) {
        for (int32_t x = 0; x < grid->width; x++) {
            gb_point first = {x, y};
            while (x < grid->width && !gb_grid_passable(grid, (gb_point){x, y})) {
                x++;
            }
            if (x > first.x) {
                open_event(out, obstacle, first, x - first.x);
                close_event(out, obstacle, first, first);
                count++;
            }
        }
    }
}

gb_status trace_save(const trace *self, const gb_query *query, const gb_path *path,
                     const char *file, gb_error *error) {
    g_autoptr(GString) out = g_string_new(opening);
    append_obstacles(out, self->grid);
    append_cell(out, (event_style){"source", .fill = "#009E73"}, query->start, query->start);
    append_cell(out, (event_style){"destination", .fill = "#CC0066"}, query->goal, query->goal);
    g_string_erase(out, sizeof opening - 1, 1); /* the comma before the first event */
    g_string_append_len(out, self->events->str, (gssize)self->events->len);
    for (size_t i = 0; i < path->count; i++) {
        append_cell(out, (event_style){"solution", .fill = "#D55E00"}, path->points[i],
                    path->points[i > 0 ? i - 1 : 0]);
    }
    g_string_append(out, "\n]}\n");
    if (self->event_count > TRACE_MAX_EVENTS) {
        warning("the trace holds the first %d of %zu steps", TRACE_MAX_EVENTS, self->event_count);
    }
    return file_replace(file, out->str, out->len, error);
}
