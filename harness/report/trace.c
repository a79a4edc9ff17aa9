#include "report/trace.h"

#include "base/files.h"

#include <string.h>

/* Posthoc draws each event with the shapes of `views.main`, and its lines follow `pId`. */
#define OPENING(left, top, pivot_x, pivot_y)                                                   \
    "{\"version\":\"1.4.0\",\n"                                                                \
    "\"views\":{\"main\":[{\"$\":\"rect\",\"x\":\"${{ " left " }}\",\"y\":\"${{ " top " }}\"," \
    "\"width\":\"${{ $.width }}\",\"height\":1,\"fill\":\"${{ $.fill }}\"}]},\n"               \
    "\"pivot\":{\"x\":\"${{ " pivot_x " }}\",\"y\":\"${{ " pivot_y " }}\",\"scale\":1},\n"     \
    "\"events\":["

static const char on_cells[] = OPENING("$.x", "$.y", "$.x + 0.5", "$.y + 0.5");
static const char on_corners[] = OPENING("$.type == 'obstacle' ? $.x : $.x - 0.5",
                                         "$.type == 'obstacle' ? $.y : $.y - 0.5", "$.x", "$.y");

typedef struct event_style {
    const char *type, *fill;
    bool backward;
} event_style;

/* The two sides of a search may each have a node for one cell, so their ids differ. Posthoc would
 * otherwise follow the start's backward parent, and draw the path there and back. */
static const char *id_prefix(event_style style) {
    return style.backward ? "b" : "";
}

static gb_waypoint place_of(gb_point point) {
    return (gb_waypoint){point.x, point.y};
}

/* A whole number is printed as one, which is much faster. */
static void append_place(GString *out, gb_waypoint place, const char *between) {
    if (place.x == rint(place.x) && place.y == rint(place.y) &&
        fabs(place.x) + fabs(place.y) < INT32_MAX) {
        g_string_append_printf(out, "%d%s%d", (int)place.x, between, (int)place.y);
    } else {
        g_string_append_printf(out, "%.10g%s%.10g", place.x, between, place.y);
    }
}

/* Leaves the event's object open. */
static void open_event(GString *out, event_style style, gb_waypoint place, int32_t width) {
    g_string_append_printf(out, ",\n{\"type\":\"%s\",\"id\":\"%s", style.type, id_prefix(style));
    append_place(out, place, ",");
    g_string_append(out, "\",\"x\":");
    append_place(out, place, ",\"y\":");
    g_string_append_printf(out, ",\"width\":%d,\"fill\":\"%s\"%s", width, style.fill,
                           style.backward ? ",\"side\":\"backward\"" : "");
}

static void close_event(GString *out, event_style style, gb_waypoint place, gb_waypoint parent) {
    if (place.x != parent.x || place.y != parent.y) {
        g_string_append_printf(out, ",\"pId\":\"%s", id_prefix(style));
        append_place(out, parent, ",");
        g_string_append_c(out, '"');
    }
    g_string_append_c(out, '}');
}

static void append_node(GString *out, event_style style, gb_waypoint place, gb_waypoint parent) {
    open_event(out, style, place, 1);
    close_event(out, style, place, parent);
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
    event_style style = styles[event->type];
    style.backward |= self->from_goal;
    open_event(self->events, style, place_of(event->point), 1);
    g_string_append_printf(self->events, ",\"g\":%.10g,\"h\":%.10g,\"f\":%.10g", g, h, g + h);
    close_event(self->events, style, place_of(event->point), place_of(event->parent));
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
    if (self->event_count == 0) {
        gb_cell first = gb_grid_cell(self->grid, event->point);
        self->from_goal = event->type <= GB_EVENT_EXPAND &&
                          first == gb_grid_cell(self->grid, self->query->goal) &&
                          first != gb_grid_cell(self->grid, self->query->start);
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
            int32_t first = x;
            while (x < grid->width && !gb_grid_passable(grid, (gb_point){x, y})) {
                x++;
            }
            if (x > first) {
                open_event(out, obstacle, (gb_waypoint){first, y}, x - first);
                g_string_append_c(out, '}');
                count++;
            }
        }
    }
}

gb_status trace_save(const trace *self, const gb_query *query, gb_waypoints path, const char *file,
                     gb_error *error) {
    const char *opening = gb_is_any_angle(self->grid->movement) ? on_corners : on_cells;
    gb_waypoint start = place_of(query->start);
    gb_waypoint goal = place_of(query->goal);
    g_autoptr(GString) out = g_string_new(opening);
    append_obstacles(out, self->grid);
    append_node(out, (event_style){"source", .fill = "#009E73"}, start, start);
    append_node(out, (event_style){"destination", .fill = "#CC0066"}, goal, goal);
    g_string_erase(out, (gssize)strlen(opening), 1); /* the comma before the first event */
    g_string_append_len(out, self->events->str, (gssize)self->events->len);
    for (size_t i = 0; i < path.count && isfinite(path.points[i].x + path.points[i].y); i++) {
        append_node(out, (event_style){"solution", .fill = "#D55E00"}, path.points[i],
                    path.points[i > 0 ? i - 1 : 0]);
    }
    g_string_append(out, "\n]}\n");
    if (self->event_count > TRACE_MAX_EVENTS) {
        warning("the trace holds the first %d of %zu steps", TRACE_MAX_EVENTS, self->event_count);
    }
    g_autofree char *name = g_path_get_basename(file);
    if (!strstr(name, ".trace.")) {
        warning("Posthoc opens only a file with .trace. in its name, such as astar.trace.json");
    }
    return file_replace(file, out->str, out->len, error);
}
