#include "report/trace.h"

#include "base/files.h"
#include "report/json_values.h"

#include <string.h>

typedef struct event_style {
    const char *type, *fill;
    bool backward;
} event_style;

/* Posthoc draws each event with the shapes of `views.main`, and its lines follow `pId`. */
static json_t *opening(bool on_corners) {
    const char *left = on_corners ? "${{ $.type == 'obstacle' ? $.x : $.x - 0.5 }}" : "${{ $.x }}";
    const char *top = on_corners ? "${{ $.type == 'obstacle' ? $.y : $.y - 0.5 }}" : "${{ $.y }}";
    return json_pack("{ss s{s[{ss ss ss ss si ss}]} s{ss ss si}}", "version", "1.4.0", "views",
                     "main", "$", "rect", "x", left, "y", top, "width", "${{ $.width }}", "height",
                     1, "fill", "${{ $.fill }}", "pivot", "x",
                     on_corners ? "${{ $.x }}" : "${{ $.x + 0.5 }}", "y",
                     on_corners ? "${{ $.y }}" : "${{ $.y + 0.5 }}", "scale", 1);
}

/* The two sides of a search may each have a node for one cell, so their ids differ. Posthoc would
 * otherwise follow the start's backward parent, and draw the path there and back. */
static json_t *node_id(event_style style, gb_waypoint place) {
    return json_sprintf("%s%.10g,%.10g", style.backward ? "b" : "", place.x, place.y);
}

static gb_waypoint place_of(gb_point point) {
    return (gb_waypoint){point.x, point.y};
}

static json_t *event_json(event_style style, gb_waypoint place, gb_waypoint parent, int32_t width) {
    bool is_root = place.x == parent.x && place.y == parent.y;
    return json_pack("{ss so so so si ss ss* so*}", "type", style.type, "id", node_id(style, place),
                     "x", coordinate_json(place.x), "y", coordinate_json(place.y), "width", width,
                     "fill", style.fill, "side", style.backward ? "backward" : NULL, "pId",
                     is_root ? NULL : node_id(style, parent));
}

static int append_text(const char *text, size_t size, void *out) {
    g_string_append_len(out, text, (gssize)size);
    return 0;
}

/* One at a time, since a million of them would take a gigabyte as a tree. Takes over `event`. */
static void append_event(GString *out, json_t *event) {
    g_string_append(out, out->str[out->len - 1] == '[' ? "\n" : ",\n");
    json_dump_callback(event, append_text, out, JSON_COMPACT | JSON_REAL_PRECISION(10));
    json_decref(event);
}

static void append_step(GString *out, const search_step *step, bool from_goal) {
    static const event_style styles[] = {
        [GB_EVENT_GENERATE] = {"generate", .fill = "#F5B940"},
        [GB_EVENT_IMPROVE] = {"update", .fill = "#E69F00"},
        [GB_EVENT_EXPAND] = {"expanding", .fill = "#41B6C4"},
        [GB_EVENT_GENERATE_BACKWARD] = {"generate", "#F4A6C8", true},
        [GB_EVENT_IMPROVE_BACKWARD] = {"update", "#E57FB0", true},
        [GB_EVENT_EXPAND_BACKWARD] = {"expanding", "#B066C0", true},
    };
    event_style style = styles[step->type];
    style.backward |= from_goal;
    json_t *event = event_json(style, place_of(step->point), place_of(step->parent), 1);
    json_object_set_new(event, "g", coordinate_json(step->g));
    json_object_set_new(event, "h", coordinate_json(step->h));
    json_object_set_new(event, "f", coordinate_json(step->g + step->h));
    append_event(out, event);
}

/* An event for each run of blocked cells, so that the trace needs no map beside it. */
static void append_obstacles(GString *out, const gb_terrain *terrain) {
    const event_style obstacle = {"obstacle", .fill = "#404040"};
    size_t count = 0;
    for (int32_t y = 0; y < terrain->height && count < TRACE_MAX_EVENTS; y++) {
        for (int32_t x = 0; x < terrain->width; x++) {
            gb_waypoint first = {x, y};
            while (x < terrain->width && !(gb_terrain_cost(terrain, x, y) > 0)) {
                x++;
            }
            if (x > first.x) {
                append_event(out, event_json(obstacle, first, first, x - (int32_t)first.x));
                count++;
            }
        }
    }
}

gb_status trace_save(const recording *shown, const problem *task, const problem_query *query,
                     const char *file, gb_error *error) {
    json_auto_t *heading = opening(gb_is_any_angle(task->movement));
    g_autoptr(GString) out = g_string_new("{");
    json_dump_callback(heading, append_text, out, JSON_COMPACT | JSON_EMBED);
    g_string_append(out, ",\n\"events\":[");
    append_obstacles(out, &task->terrain);
    gb_waypoint start = place_of(query->start);
    gb_waypoint goal = place_of(query->goal);
    append_event(out, event_json((event_style){"source", .fill = "#009E73"}, start, start, 1));
    append_event(out, event_json((event_style){"destination", .fill = "#CC0066"}, goal, goal, 1));
    const GArray *steps = shown->parts[PART_STEPS];
    for (guint i = 0; i < steps->len; i++) {
        append_step(out, &g_array_index(steps, search_step, i), shown->traced.from_goal);
    }
    gb_waypoints path = recording_path(shown);
    for (size_t i = 0; i < path.count && isfinite(path.points[i].x + path.points[i].y); i++) {
        append_event(out, event_json((event_style){"solution", .fill = "#D55E00"}, path.points[i],
                                     path.points[i > 0 ? i - 1 : 0], 1));
    }
    g_string_append(out, "\n]}\n");
    if (shown->traced.steps > steps->len) {
        warning("the trace holds the first %u of %" G_GINT64_FORMAT " steps", steps->len,
                shown->traced.steps);
    }
    g_autofree char *name = g_path_get_basename(file);
    if (!strstr(name, ".trace.")) {
        warning("Posthoc opens only a file with .trace. in its name, such as astar.trace.json");
    }
    return file_replace(file, out->str, out->len, error);
}
