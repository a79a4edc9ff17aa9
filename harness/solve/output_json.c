#include "solve/output.h"

#include "report/json_values.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>

static json_t *count(int64_t value) {
    return value < 0 ? json_null() : json_integer(value);
}

static json_t *metre_pair(const problem *task, double x, double y) {
    metric_point point = position_in_metres(task, x, y);
    return json_pack("[oo]", number_json(point.x), number_json(point.y));
}

static double coordinate_in(const json_t *place, size_t axis) {
    const json_t *value = json_array_get(place, axis);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Adds KEY in cells, and KEY_m on a map that has a frame. */
static void add_places(json_t *object, const problem *task, const char *key, json_t *places) {
    json_object_set_new(object, key, places);
    if (task->frame.resolution == 0) {
        return;
    }
    json_t *metres = json_array();
    for (size_t i = 0; i < json_array_size(places); i++) {
        const json_t *place = json_array_get(places, i);
        json_array_append_new(metres,
                              metre_pair(task, coordinate_in(place, 0), coordinate_in(place, 1)));
    }
    g_autofree char *metre_key = g_strconcat(key, "_m", NULL);
    json_object_set_new(object, metre_key, metres);
}

static void add_length(json_t *object, const problem *task, const char *key, double length) {
    json_object_set_new(object, key, number_json(length));
    if (task->frame.resolution > 0) {
        g_autofree char *metre_key = g_strconcat(key, "_m", NULL);
        json_object_set_new(object, metre_key, number_json(length * task->frame.resolution));
    }
}

static json_t *cell_list(const gb_point *cells, size_t cell_count) {
    json_t *list = json_array();
    for (size_t i = 0; i < cell_count; i++) {
        json_array_append_new(list, cell_json(cells[i]));
    }
    return list;
}

static json_t *coordinate_json(double value) {
    bool whole = value == floor(value) && fabs(value) <= INT32_MAX + 1.0;
    return whole ? json_integer((json_int_t)value) : number_json(value);
}

static json_t *path_list(gb_waypoints path) {
    json_t *list = json_array();
    for (size_t i = 0; i < path.count; i++) {
        const gb_waypoint *at = &path.points[i];
        json_array_append_new(list,
                              json_pack("[oo]", coordinate_json(at->x), coordinate_json(at->y)));
    }
    return list;
}

static json_t *describe_smoothing(const problem *task, const solution *answer) {
    const curve_verdict *shapes = &answer->figures.smoothing.verdict;
    json_t *object = json_pack("{so so so}", "turning_before", number_json(shapes->before.turning),
                               "turning_after", number_json(shapes->after.turning), "time_ns",
                               count(answer->figures.smoothing.time_ns));
    add_length(object, task, "length_before", shapes->before.length);
    add_length(object, task, "length_after", shapes->after.length);
    add_length(object, task, "clearance_before", shapes->before.clearance);
    add_length(object, task, "clearance_after", shapes->after.clearance);
    gb_curve curve = solution_curve(answer);
    add_places(object, task, "waypoints", cell_list(curve.waypoints, curve.waypoint_count));
    json_t *points = json_array();
    for (size_t i = 0; i < curve.count; i++) {
        json_array_append_new(points, json_pack("[ff]", curve.points[i].x, curve.points[i].y));
    }
    add_places(object, task, "curve", points);
    return object;
}

static json_t *describe_journey(const problem *task, const journey_row *journey) {
    json_t *object = json_pack("{sb si}", "arrived", journey->arrived, "replans", journey->replans);
    add_length(object, task, "distance", journey->distance);
    json_object_set_new(object, "cost", number_json(journey->cost));
    json_object_set_new(object, "steps", count(journey->steps));
    json_object_set_new(object, "expanded", count(journey->expanded));
    json_object_set_new(object, "time_ns", count(journey->time_ns));
    json_object_set_new(object, "slowest_replan_ns", count(journey->slowest_replan_ns));
    return object;
}

static json_t *describe_counters(const solution *answer) {
    const algorithm *search = answer->search;
    json_t *object = json_object();
    for (size_t i = 0; i < search->counter_count; i++) {
        json_object_set_new(object, search->counters[i].name,
                            count(answer->figures.row.declared[search->counters[i].shared]));
    }
    return object;
}

static void add_anytime(json_t *object, const solution *answer) {
    size_t row_count = 0;
    const solution_row *rows = solution_anytime_rows(answer, &row_count);
    if (row_count == 0) {
        return;
    }
    json_t *list = json_array();
    for (const solution_row *row = rows; row < rows + row_count; row++) {
        json_array_append_new(
            list, json_pack("{ss so so so so}", "check", check_names[row->check], "cost",
                            number_json(row->cost), "bound", number_json(row->bound), "expanded",
                            count(row->expanded), "time_ns", count(row->time_ns)));
    }
    json_object_set_new(object, "solutions", list);
}

static json_t *describe_answer(const problem *task, const solution *answer) {
    const solution_figures *figures = &answer->figures;
    const run_row *row = &figures->row;
    json_t *object = json_pack("{so so ss ss}", "algorithm", text_json(answer->search->label),
                               "spec", text_json(answer->search->spec), "status",
                               status_names[row->status], "check", check_names[row->check]);
    json_object_set_new(object, "reason",
                        figures->reason[0] ? text_json(figures->reason) : json_null());
    json_object_set_new(object, "cost", number_json(row->cost));
    add_length(object, task, "length", row->length);
    const struct {
        const char *key;
        int64_t value;
    } counts[] = {{"steps", row->steps},
                  {"expanded", row->counters.expanded},
                  {"generated", row->counters.generated},
                  {"reopened", row->counters.reopened},
                  {"scanned", row->counters.scanned},
                  {"peak_open", row->counters.peak_open},
                  {"memory_bytes", row->counters.memory_bytes},
                  {"time_ns", row->time_ns},
                  {"prepare_ns", figures->prepare_ns}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        json_object_set_new(object, counts[i].key, count(counts[i].value));
    }
    add_places(object, task, "path", path_list(solution_path(answer)));
    add_anytime(object, answer);
    if (figures->has_curve) {
        json_object_set_new(object, "smoothing", describe_smoothing(task, answer));
    }
    if (figures->has_journey) {
        json_object_set_new(object, "journey", describe_journey(task, &figures->journey));
    }
    json_object_set_new(object, "counters", describe_counters(answer));
    json_object_set_new(object, "turns", count(row->turns));
    json_object_set_new(object, "turning", number_json(row->turning));
    return object;
}

void solutions_print_json(const solve_request *request, const GArray *solutions) {
    const problem *task = request->task;
    const problem_query *query = &request->query;
    json_t *root = json_pack("{so so so si si}", "problem", text_json(task->name), "variant",
                             text_json(task->variant), "query", count(query->index), "width",
                             task->terrain.width, "height", task->terrain.height);
    json_object_set_new(root, "start", cell_json(query->start));
    json_object_set_new(root, "goal", cell_json(query->goal));
    json_object_set_new(
        root, "optimal_cost",
        number_json(g_array_index(solutions, solution, 0).figures.row.optimal_cost));
    json_t *answers = json_array();
    for (guint i = 0; i < solutions->len; i++) {
        json_array_append_new(answers,
                              describe_answer(task, &g_array_index(solutions, solution, i)));
    }
    json_object_set_new(root, "results", answers);
    json_dumpf(root, stdout, JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(root);
}
