#include "solve/output.h"

#include "report/json_values.h"
#include "store/columns.h"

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

static json_t *value_json(const stored_column *column, const void *row) {
    switch (column->type) {
    case STORED_STATUS:
        return json_string(status_names[stored_integer(column, row)]);
    case STORED_CHECK:
        return json_string(check_names[stored_integer(column, row)]);
    case STORED_REAL:
        return number_json(stored_number(column, row));
    default:
        break;
    }
    int64_t value = stored_integer(column, row);
    return column->metric.is_share && value >= 0 ? json_boolean(value) : count(value);
}

/* Adds a row's columns but its key, and each length also in metres on a map that has a frame. */
static json_t *add_row(json_t *object, const problem *task, row_kind kind, const void *row) {
    const stored_table *table = &row_tables[kind];
    for (size_t i = table->key_count; i < table->column_count; i++) {
        const stored_column *column = &table->columns[i];
        json_object_set_new(object, column->name, value_json(column, row));
        if (task->frame.resolution > 0 && column->type == STORED_REAL &&
            g_strcmp0(column->metric.unit, "cells") == 0) {
            g_autofree char *metre_key = g_strconcat(column->name, "_m", NULL);
            json_object_set_new(object, metre_key,
                                number_json(stored_number(column, row) * task->frame.resolution));
        }
    }
    return object;
}

static json_t *cell_list(const gb_point *cells, size_t cell_count) {
    json_t *list = json_array();
    for (size_t i = 0; i < cell_count; i++) {
        json_array_append_new(list, cell_json(cells[i]));
    }
    return list;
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

static void add_curve(json_t *object, const problem *task, gb_curve curve) {
    add_places(object, task, "waypoints", cell_list(curve.waypoints, curve.waypoint_count));
    json_t *points = json_array();
    for (size_t i = 0; i < curve.count; i++) {
        json_array_append_new(points, json_pack("[ff]", curve.points[i].x, curve.points[i].y));
    }
    add_places(object, task, "curve", points);
}

static json_t *describe_counters(const solve_answer *answer) {
    const gb_counter *counters = gb_search_counters(answer->search->config);
    json_t *object = json_object();
    for (size_t i = 0; counters[i].name; i++) {
        if (gb_search_counts(answer->search->config, &counters[i])) {
            json_object_set_new(object, counters[i].name,
                                count(answer->reply.answer.declared.values[i]));
        }
    }
    return object;
}

static json_t *describe_answer(const problem *task, const solve_answer *answer) {
    const service_reply *reply = &answer->reply;
    json_t *object =
        json_pack("{so so so}", "algorithm", text_json(answer->search->label), "spec",
                  text_json(answer->search->spec), "reason", text_json(reply_reason(reply)));
    add_row(object, task, ROWS_RUNS, reply_row(reply));
    add_row(object, task, ROWS_PREPARATIONS, &answer->prepared);
    json_object_set_new(object, "counters", describe_counters(answer));
    add_places(object, task, "path", path_list(recording_path(&reply->shown)));

    const GArray *solutions = reply->rows->rows[ROWS_SOLUTIONS];
    if (solutions->len > 0) {
        json_t *list = json_array();
        for (guint i = 0; i < solutions->len; i++) {
            json_array_append_new(list, add_row(json_object(), task, ROWS_SOLUTIONS,
                                                &g_array_index(solutions, solution_row, i)));
        }
        json_object_set_new(object, "solutions", list);
    }
    const void *smoothed = answer_first_row(answer, ROWS_SMOOTHINGS);
    if (smoothed) {
        json_t *smoothing = add_row(json_object(), task, ROWS_SMOOTHINGS, smoothed);
        add_curve(smoothing, task, recording_curve(&reply->shown));
        json_object_set_new(object, "smoothing", smoothing);
    }
    const void *journey = answer_first_row(answer, ROWS_JOURNEYS);
    if (journey) {
        json_object_set_new(object, "journey",
                            add_row(json_object(), task, ROWS_JOURNEYS, journey));
    }
    return object;
}

void solve_print_json(const solve_request *request, const GArray *answers) {
    const problem *task = request->task;
    const problem_query *query = &request->query;
    json_t *root = json_pack("{so so so si si}", "problem", text_json(task->name), "variant",
                             text_json(task->variant), "query", count(query->index), "width",
                             task->terrain.width, "height", task->terrain.height);
    json_object_set_new(root, "start", cell_json(query->start));
    json_object_set_new(root, "goal", cell_json(query->goal));
    json_object_set_new(root, "optimal_cost", number_json(solve_optimum(answers)));
    json_t *results = json_array();
    for (guint i = 0; i < answers->len; i++) {
        json_array_append_new(results,
                              describe_answer(task, &g_array_index(answers, solve_answer, i)));
    }
    json_object_set_new(root, "results", results);
    json_dumpf(root, stdout, JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(root);
}
