/* One query, asked again through the trial service. */
#include "view/content.h"

#include "journey/sensor.h"
#include "report/picture_canvas.h"
#include "solve/answers.h"
#include "store/privacy.h"

static size_t cell_count(const problem *task) {
    return (size_t)task->terrain.width * (size_t)task->terrain.height;
}

/* With `spec`, that search takes the place of the request's algorithm. */
static gb_status read_request(const results *file, replay_request request, const char *spec,
                              solve_request *read, gb_error *error) {
    const catalog *contents = results_catalog(file);
    row_key key = request.key;
    bool exists = (guint)key.problem < contents->problems->len &&
                  (guint)key.algorithm < contents->algorithms->len;
    const results *part = exists ? results_part_with(file, key.problem, key.algorithm) : NULL;
    if (!part) {
        gb_fail(error, GB_BAD_INPUT, "this algorithm was not run on this problem");
        return GB_BAD_INPUT;
    }
    g_autofree char *query = g_strdup_printf("%d", key.query);
    const char *names[] = {spec ? spec : catalog_algorithm(contents, key.algorithm)->label, NULL};
    return solve_request_read(
        &(solve_arguments){.source = results_path(part),
                           .problem = catalog_problem(contents, key.problem)->name,
                           .variant = catalog_problem(contents, key.problem)->variant,
                           .query = query,
                           .from = request.from,
                           .to = request.to,
                           .stored = request.stored,
                           .specs = spec ? names : NULL,
                           .labels = spec ? NULL : names},
        read, error);
}

static void set_items(packet *out, const char *name, const char *type, const GArray *items) {
    size_t size = (size_t)items->len * g_array_get_element_size((GArray *)items);
    packet_set(out, name, packet_array(out, type, items->data, size));
}

static void append_floats(GByteArray *bytes, const double *values, size_t count) {
    guint at = bytes->len;
    float *floats = (float *)(g_byte_array_set_size(bytes, at + count * sizeof(float))->data + at);
    for (size_t i = 0; i < count; i++) {
        floats[i] = (float)values[i];
    }
}

/* Follows the distances to the goal downhill. */
static void append_best_path(const instance *map, gb_point at, const double *left,
                             GByteArray *bytes) {
    for (double here = left[gb_grid_cell(map->grid, at)]; isfinite(here);) {
        append_floats(bytes, (double[]){at.x, at.y}, 2);
        gb_point next = at;
        double best = INFINITY;
        for (int i = 0; i < 9; i++) {
            gb_point to = {at.x + i % 3 - 1, at.y + i / 3 - 1};
            double rest =
                gb_grid_contains(map->grid, to) ? left[gb_grid_cell(map->grid, to)] : here;
            double whole = rest < here ? referee_move_cost(map->judge, at, to) + rest : INFINITY;
            next = whole < best ? to : next;
            best = fmin(best, whole);
        }
        at = next;
        here = isfinite(best) ? left[gb_grid_cell(map->grid, at)] : INFINITY;
    }
}

/* Floats: each cell's cost, distance from the start and distance to the goal, then the path. This
 * runs in a child, since the cost model may be foreign code. */
static gb_status survey(const service_definition *definition, const instance *map,
                        GByteArray *bytes, gb_error *error) {
    const problem_query *query = definition->user;
    size_t cells = cell_count(map->task);
    g_autofree double *values = g_new(double, cells);
    instance_watch(map);
    ground prices = ground_survey(&map->terrain, map->grid);
    for (gb_cell cell = 0; cell < cells; cell++) {
        values[cell] = ground_cost(&prices, cell);
    }
    append_floats(bytes, values, cells);
    if (!gb_is_any_angle(map->task->movement) && !map->task->journey) {
        TRY(referee_field(map->judge, query->start, FIELD_FROM_POINT, values, error));
        append_floats(bytes, values, cells);
        TRY(referee_field(map->judge, query->goal, FIELD_TO_POINT, values, error));
        append_floats(bytes, values, cells);
        append_best_path(map, query->start, values, bytes);
    }
    return GB_OK;
}

static gb_status describe_ground(const results *file, replay_request request, packet *out,
                                 gb_error *error) {
    const catalog *contents = results_catalog(file);
    bool any_angle = (guint)request.key.problem < contents->problems->len &&
                     catalog_problem(contents, request.key.problem)->connectivity == GB_ANY_ANGLE;
    g_auto(solve_request) read = {0};
    TRY(read_request(file, request, any_angle ? "anya" : "astar", &read, error));
    problem *task = read.task;
    problem_apply_patches(task, 0, read.query.patches_before, task->terrain.letters, NULL);
    size_t plane = cell_count(task) * sizeof(float);
    g_autoptr(service) surveyor = service_create(&(service_definition){
        .source = read.source, .user = &read.query, .spare_bytes = 32 * (int64_t)plane});
    service_load(surveyor, &(service_problem){.task = task});
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    fault died;
    TRY(service_call(surveyor, survey, bytes, &died, error));
    if (died.outcome != GB_SOLVED) {
        return gb_fail(error, GB_FINDING, "the cost model failed: %s", died.reason);
    }
    const char *names[] = {"costs", "fromStart", "toGoal", "best"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        size_t at = MIN(i * plane, bytes->len);
        size_t size = i < 3 ? MIN(plane, bytes->len - at) : bytes->len - at;
        packet_set(out, names[i], packet_array(out, "Float32", bytes->data + at, size));
    }
    json_object_update_new(out->root,
                           json_pack("{si si so so sb}", "width", task->terrain.width, "height",
                                     task->terrain.height, "start", cell_json(read.query.start),
                                     "goal", cell_json(read.query.goal), "anyAngle", any_angle));
    g_autoptr(GArray) exact = NULL;
    if (any_angle && solve_ask_all(&read, NULL, (recording_request){0}, &exact, error) == GB_OK) {
        set_items(out, "best", "Float64",
                  g_array_index(exact, solve_answer, 0).reply.shown.parts[PART_PATH]);
    }
    return GB_OK;
}

static void add_steps(const problem *task, const GArray *steps, packet *out) {
    const search_step *step = (const search_step *)steps->data;
    uint32_t *events = packet_room(out, "events", "Uint32", steps->len * sizeof *events);
    for (guint i = 0; i < steps->len; i++) {
        uint32_t cell = (uint32_t)step[i].point.y * task->terrain.width + step[i].point.x;
        events[i] = cell << 3U | step[i].type;
    }
    float *costs = packet_room(out, "g", "Float32", steps->len * sizeof *costs);
    for (guint i = 0; i < steps->len; i++) {
        costs[i] = (float)step[i].g;
    }
    costs = packet_room(out, "h", "Float32", steps->len * sizeof *costs);
    for (guint i = 0; i < steps->len; i++) {
        costs[i] = (float)step[i].h;
    }
}

/* The agent's map as costs: at the start, and after each edit. */
static void add_journey(const solve_request *read, GArray *const *parts, packet *out) {
    gb_terrain known = read->task->terrain;
    g_autofree uint8_t *letters = known.letters = sensor_prior_map(read->task);
    float *prior = packet_room(out, "prior", "Float32", cell_count(read->task) * sizeof *prior);
    for (size_t cell = 0; cell < cell_count(read->task); cell++) {
        prior[cell] = (float)gb_terrain_cell_cost(&known, cell);
    }
    double(*edits)[2] =
        packet_room(out, "edits", "Float64", parts[PART_EDITS]->len * sizeof *edits);
    for (guint i = 0; i < parts[PART_EDITS]->len; i++) {
        edit made = g_array_index(parts[PART_EDITS], edit, i);
        letters[made.cell] = made.after;
        edits[i][0] = made.cell;
        edits[i][1] = gb_terrain_cell_cost(&known, made.cell);
    }
    set_items(out, "plans", "BigInt64", parts[PART_PLANS]);
    set_items(out, "walk", "Int32", parts[PART_WALK]);
    set_items(out, "firstPlan", "Int32", parts[PART_FIRST_PLAN]);
}

static char *describe_row(const run_row *row) {
    GString *text = g_string_new(outcome_name(row));
    if (row->counters.expanded >= 0) {
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " expanded", row->counters.expanded);
    }
    if (row->counters.generated >= 0) {
        g_string_append_printf(text, ", %" G_GINT64_FORMAT " generated", row->counters.generated);
    }
    if (isfinite(row->cost)) {
        g_string_append_printf(text, ", cost %.8g", row->cost);
    }
    return g_string_free(text, FALSE);
}

static gb_status hold_to_stored(const results *file, row_key key, const run_row *now,
                                gb_error *error) {
    g_autoptr(row_cursor) runs = results_rows(file, ROWS_RUNS);
    const run_row *row = row_cursor_find(runs, &key, 3);
    if (row) {
        g_autofree char *stored = describe_row(row);
        g_autofree char *replayed = describe_row(now);
        if (!g_str_equal(stored, replayed)) {
            warning("this replay differs from the stored row. Stored: %s. Now: %s", stored,
                    replayed);
        }
    }
    return row_cursor_status(runs, error);
}

static gb_status describe_replay(const results *file, replay_request request, packet *out,
                                 gb_error *error) {
    g_auto(solve_request) read = {0};
    TRY(read_request(file, request, NULL, &read, error));
    g_autoptr(GArray) answers = NULL;
    TRY(solve_ask_all(&read, NULL, (recording_request){.most_steps = request.most_steps}, &answers,
                      error));
    const service_reply *reply = &g_array_index(answers, solve_answer, 0).reply;
    const run_row *row = reply_row(reply);
    const walk *walked = &reply->answer.walked;
    GArray *const *parts = reply->shown.parts;
    bool has_bad_step = walked->fault != PATH_SOUND && walked->fault != PATH_FALSE_COST;
    g_autofree char *reason =
        reply_reason(reply) ? private_text(results_catalog(file), reply_reason(reply)) : NULL;
    json_object_update_new(
        out->root,
        json_pack("{ss sb so so so so so sb}", "outcome", outcome_name(row), "isFinding",
                  run_row_is_finding(row), "reason", text_json(reason), "expanded",
                  number_json(row->counters.expanded < 0 ? NAN : (double)row->counters.expanded),
                  "cost", number_json(row->cost), "optimum", number_json(row->optimal_cost),
                  "faultAt", has_bad_step ? cell_json(walked->fault_at) : json_null(), "fromGoal",
                  reply->shown.traced.from_goal));
    set_items(out, "path", "Float64", parts[PART_PATH]);
    set_items(out, "curve", "Float64", parts[PART_CURVE]);
    add_steps(read.task, parts[PART_STEPS], out);
    if (parts[PART_PLANS]->len > 0) {
        add_journey(&read, parts, out);
    }
    if (reply->shown.traced.steps > parts[PART_STEPS]->len) {
        warning("only the first %u of %" G_GINT64_FORMAT " events are shown",
                parts[PART_STEPS]->len, reply->shown.traced.steps);
    }
    return request.from ? GB_OK : hold_to_stored(file, request.key, row, error);
}

typedef gb_status description(const results *file, replay_request request, packet *out,
                              gb_error *error);

static void add_note(void *notes, const char *text) {
    json_array_append_new(notes, text_json(text));
}

/* What `solve` would warn of, such as a changed input, is shown on the page. */
static gb_status with_notes(description *describe, const results *file, replay_request request,
                            packet *out, gb_error *error) {
    json_t *notes = json_array();
    packet_set(out, "notes", notes);
    warnings_divert(add_note, notes);
    gb_status status = describe(file, request, out, error);
    warnings_divert(NULL, NULL);
    return status;
}

gb_status content_ground(const results *file, replay_request request, packet *out,
                         gb_error *error) {
    return with_notes(describe_ground, file, request, out, error);
}

gb_status content_replay(const results *file, replay_request request, packet *out,
                         gb_error *error) {
    return with_notes(describe_replay, file, request, out, error);
}
