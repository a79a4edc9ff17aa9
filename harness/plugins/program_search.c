/* A program as a search. */
#include "plugins/program_messages.h"
#include "plugins/program_session.h"
#include "plugins/runs.h"

#include <gridbench/any_angle.h>
#include <math.h>
#include <string.h>

static void read_counters(program_session *self, const json_t *reply, const gb_query *query,
                          gb_result *result) {
    json_t *counters = json_object_get(reply, "counters");
    if (counters && !json_is_object(counters) && !json_is_null(counters)) {
        session_reject(self, "whose 'counters' is not an object");
    }
    for (void *at = json_object_iter(counters); at; at = json_object_iter_next(counters, at)) {
        const char *name = json_object_iter_key(at);
        int64_t value = session_amount(self, json_object_iter_value(at), name);
        int64_t *standard = standard_counter(&result->counters, name);
        if (standard) {
            *standard = value;
        } else if (value >= 0) {
            program_report_counter(self->source, query, name, value);
        }
    }
}

/* The most that the protocol adds to a search's time, for an interpreter on a core that was idle:
 * two wake-ups and a short request, and writing the reply. */
enum { PROTOCOL_NS = 150000, PROTOCOL_NS_PER_BYTE = 100 };

/* A program's own clock is believed only if it accounts for the round trip. One that says 0
 * is too coarse to have measured anything. That of a GPPC entry is
 * in our main.cpp. */
static void read_time(program_session *self, const json_t *reply, const gb_query *query) {
    round_trip trip = conversation_round_trip(self->process->talk);
    int64_t own = session_amount(self, json_object_get(reply, "time_ns"), "time_ns");
    int64_t protocol_ns = PROTOCOL_NS + PROTOCOL_NS_PER_BYTE * (int64_t)trip.reply_bytes;
    bool stands = own > 0 && own <= trip.time_ns &&
                  (self->source->is_gppc || trip.time_ns - trip.queued_ns - own <= protocol_ns);
    gb_report_counter(query, PROGRAM_ROUND_TRIP, trip.time_ns);
    self->report->timed = true;
    self->report->time_ns = stands ? own : trip.time_ns;
}

static bool is_at(const json_t *point, gb_point cell) {
    return json_number_value(json_array_get(point, 0)) == cell.x &&
           json_number_value(json_array_get(point, 1)) == cell.y;
}

/* A program that does not repeat a request's number gives itself away by a path between the ends
 * of the query before. Every later reply would be one behind, so it is started anew. */
static void check_fresh(program_session *self, const json_t *reply, const gb_query *query) {
    const json_t *points = json_object_get(reply, "path");
    size_t count = json_array_size(points);
    const gb_point ends[] = {query->start, query->goal};
    if (self->has_ends && count > 0 && !json_object_get(reply, "request") &&
        memcmp(ends, self->last_ends, sizeof ends) != 0 &&
        is_at(json_array_get(points, 0), self->last_ends[0]) &&
        is_at(json_array_get(points, count - 1), self->last_ends[1])) {
        session_reject(self, "that answers the query before");
    }
    memcpy(self->last_ends, ends, sizeof ends);
    self->has_ends = true;
}

static int32_t read_coordinate(program_session *self, const json_t *point, size_t axis) {
    const json_t *value = json_array_get(point, axis);
    double number = json_number_value(value);
    if (json_array_size(point) != 2 || !json_is_number(value) || number != floor(number) ||
        fabs(number) > INT32_MAX / 2) {
        session_reject(self, "whose path is not a list of [x, y] in whole numbers");
    }
    return (int32_t)number;
}

static bool add_cell(program_session *self, const json_t *point, gb_path *path) {
    gb_point to = {read_coordinate(self, point, 0), read_coordinate(self, point, 1)};
    return path_extend(path, self->grid, to);
}

static bool add_waypoint(program_session *self, const json_t *point, const gb_query *query) {
    const json_t *x = json_array_get(point, 0);
    const json_t *y = json_array_get(point, 1);
    if (json_array_size(point) != 2 || !json_is_number(x) || !json_is_number(y)) {
        session_reject(self, "whose path is not a list of [x, y]");
    }
    return gb_add_waypoint(query, json_number_value(x), json_number_value(y));
}

static gb_outcome read_path(program_session *self, const json_t *points, const gb_query *query,
                            gb_path *path) {
    if (json_is_null(points)) {
        return GB_NO_PATH;
    }
    if (!json_is_array(points)) {
        session_reject(self, "without a 'path' that is a list or null");
    }
    if (json_array_size(points) == 0) {
        if (query->start.x != query->goal.x || query->start.y != query->goal.y) {
            return GB_NO_PATH;
        }
        return gb_path_append(path, query->start) ? GB_SOLVED : GB_MEMORY_LIMIT;
    }
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        if (!(gb_is_any_angle(self->grid->movement) ? add_waypoint(self, point, query)
                                                    : add_cell(self, point, path))) {
            return GB_MEMORY_LIMIT;
        }
    }
    return GB_SOLVED;
}

static json_t *request_for(const program_session *self, const gb_query *query) {
    json_t *request = conversation_request(self->process->talk, "find");
    json_object_set_new(request, "start", point_json(query->start));
    json_object_set_new(request, "goal", point_json(query->goal));
    if (query->replan) {
        json_object_set_new(request, "replan", json_true());
    }
    if (query->max_expansions < INT64_MAX) {
        json_object_set_new(request, "max_expansions", json_integer(query->max_expansions));
    }
    return request;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    program_session *self = state;
    g_autoptr(json_t) request = request_for(self, query);
    g_autoptr(json_t) reply = session_ask(self, request);
    if (!reply) {
        return GB_CRASHED;
    }
    check_fresh(self, reply, query);
    read_time(self, reply, query);
    read_counters(self, self->prepared, query, result);
    read_counters(self, reply, query, result);
    if (json_is_true(json_object_get(reply, "stopped"))) {
        if (query->max_expansions == INT64_MAX) {
            session_reject(self, "that says 'stopped', though it had no max_expansions");
        }
        return GB_EXPANSION_LIMIT;
    }
    gb_outcome outcome = read_path(self, json_object_get(reply, "path"), query, &result->path);
    return result->counters.expanded > query->max_expansions ? GB_EXPANSION_LIMIT : outcome;
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    program_session *self = NULL;
    TRY(session_open(setup, &self, error));
    *state = self;
    return GB_OK;
}

static void destroy(void *state) {
    session_close(state);
}

static gb_status update(void *state, const gb_cell *cells, size_t count) {
    session_update(state, cells, count);
    return GB_OK;
}

static double bound(const gb_config *config, unsigned promises) {
    (void)promises;
    const program *source = program_of(config);
    return source->bound_option ? fmax(gb_config_number(config, source->bound_option), 1)
                                : source->bound;
}

bool is_program_search(const gb_config *config) {
    return ((const gb_search *)gb_config_descriptor(config))->find == find;
}

gb_search program_search(const program *source) {
    return (gb_search){.info = GB_SEARCH_INFO(source->name, source->summary, source->options),
                       .guarantee = source->bound == 1 ? GB_OPTIMAL
                                    : isfinite(source->bound) || source->bound_option
                                        ? GB_WITHIN_FACTOR
                                        : GB_NO_GUARANTEE,
                       .supports = source->is_gppc ? 0 : GB_SUPPORTS_ALL,
                       .find = find,
                       .create = create,
                       .destroy = destroy,
                       .update = source->is_gppc ? NULL : update,
                       .accepts = session_accepts,
                       .bound = bound,
                       .counters = source->counters,
                       .angles = source->angles};
}
