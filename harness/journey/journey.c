#include "journey/journey.h"

#include "journey/sensor.h"
#include "process/instructions.h"

#include <math.h>

/* One move of the route that the agent follows. */
typedef struct leg {
    gb_point to;
    double cost; /* when it was planned */
} leg;

/* A journey under way. */
typedef struct navigation {
    replanner *known;
    gb_point goal;
    query_limits limits;
    journey_log *log;
    GArray *route; /* of legs; the last comes first */
    bool stopped;  /* by a limit or an illegal plan */
} navigation;

static journey_log *journey_create(gb_point start) {
    journey_log *self = g_new0(journey_log, 1);
    self->plans = g_array_new(FALSE, FALSE, sizeof(plan));
    self->stood = g_array_new(FALSE, FALSE, sizeof(gb_point));
    self->first_path = g_array_new(FALSE, FALSE, sizeof(gb_point));
    self->edits = g_array_new(FALSE, FALSE, sizeof(edit));
    self->end.position = start;
    self->instructions = -1;
    instructions_clear_profile();
    g_array_append_val(self->stood, start);
    return self;
}

void journey_destroy(journey_log *self) {
    if (self) {
        g_array_unref(self->plans);
        g_array_unref(self->stood);
        g_array_unref(self->first_path);
        g_array_unref(self->edits);
        g_free(self->reason);
        g_free(self);
    }
}

/* What the limits leave for the next plan. Returns GB_SOLVED, or the limit that is used up. */
static gb_outcome limits_left(const navigation *self, int64_t update_ns, query_limits *left) {
    *left = self->limits;
    if (left->expansions) {
        left->expansions -= MAX(self->log->expanded, 0);
        if (left->expansions <= 0) {
            return GB_EXPANSION_LIMIT;
        }
    }
    if (left->time_ns) {
        left->time_ns -= (self->log->time_ns + update_ns) / instructions_slowdown();
        if (left->time_ns <= 0) {
            return GB_TIME_LIMIT;
        }
    }
    return GB_SOLVED;
}

static void adopt_route(navigation *self, const gb_path *path) {
    for (size_t i = path->count - 1; i > 0; i--) {
        leg next = {path->points[i], referee_move_cost(self->known->map->judge, path->points[i - 1],
                                                       path->points[i])};
        g_array_append_val(self->route, next);
    }
    if (self->log->plans->len == 0) {
        g_array_append_vals(self->log->first_path, path->points, (guint)path->count);
    }
}

static void search(navigation *self, const query_limits *left, plan *made) {
    walk *answer = &made->judged.answer;
    gb_query query = gb_query_between(made->made_at.position, self->goal);
    query.replan = self->log->plans->len > 0;
    timed_result measured = timed_search_find(self->known->search, query, left);
    *answer = measured.walked;
    instructions_keep(COUNTED_QUERY);
    if (made->told.instructions > 0) {
        instructions_keep(COUNTED_UPDATE);
    }
    if (!query.replan || made->told.cells) {
        instructions_keep(COUNTED_GOAL);
        made->told.instructions += measured.goal_instructions;
    }
    if (!query.replan) {
        self->log->goal_ns = measured.goal_ns;
    } else if (made->told.cells) {
        made->told.time_ns += measured.goal_ns; /* done again because of the change */
    }
    made->time_ns = measured.time_ns;
    if (measured.result->outcome != GB_BLOCKED_ENDPOINT) {
        made->is_counted = true;
        made->counters = measured.result->counters;
        made->declared = measured.declared;
    }
    if (measured.instructions >= 0) {
        self->log->instructions =
            counter_sum(self->log->instructions, measured.instructions + made->told.instructions);
    }
    if (answer->outcome == GB_SOLVED && answer->steps >= 0) {
        adopt_route(self, &measured.result->path);
    } else {
        self->stopped = answer->outcome != GB_NO_PATH && answer->outcome != GB_BLOCKED_ENDPOINT;
    }
}

/* Tells the search what is new, and asks it for a route from where the agent stands. */
static gb_status make_plan(navigation *self, gb_error *error) {
    journey_log *log = self->log;
    plan made = {.made_at = log->end, .edit_count = self->known->edits->len};
    made.counters = gb_counters_unknown();
    TRY(replanner_tell(self->known, &made.told, error));
    g_array_set_size(self->route, 0);
    query_limits left;
    gb_outcome used_up = limits_left(self, made.told.time_ns, &left);
    if (used_up == GB_SOLVED) {
        search(self, &left, &made);
    } else {
        made.judged.answer = walk_without_path(used_up);
        self->stopped = true;
    }
    made.time_ns += made.told.time_ns;
    log->time_ns += made.time_ns;
    log->expanded = counter_sum(log->plans->len ? log->expanded : -1, made.counters.expanded);
    g_array_append_val(log->plans, made);
    return GB_OK;
}

/* Whether a move of the route has become illegal, dearer or cheaper. */
static bool route_is_affected(const navigation *self) {
    gb_point from = self->log->end.position;
    for (guint i = self->route->len; i-- > 0;) {
        leg next = g_array_index(self->route, leg, i);
        if (referee_move_cost(self->known->map->judge, from, next.to) != next.cost) {
            return true;
        }
        from = next.to;
    }
    return false;
}

static void move(navigation *self) {
    odometer *now = &self->log->end;
    leg next = g_array_index(self->route, leg, self->route->len - 1);
    g_array_set_size(self->route, self->route->len - 1);
    bool diagonal = next.to.x != now->position.x && next.to.y != now->position.y;
    now->distance += diagonal ? GB_SQRT2 : 1;
    now->cost += next.cost;
    now->moves++;
    now->position = next.to;
    g_array_append_val(self->log->stood, next.to);
}

static bool has_arrived(const navigation *self) {
    return !self->stopped && self->route->len == 0 &&
           journey_last_plan(self->log)->judged.answer.outcome == GB_SOLVED;
}

/* This ends: the world changes for a bounded number of steps, after which the agent's map can only
 * be corrected once per cell, and between two corrections the agent follows one finite route. */
static gb_status travel(navigation *self, world *outside, gb_error *error) {
    odometer *now = &self->log->end;
    bool always = self->known->map->task->journey->replan == REPLAN_ON_CHANGE;
    sensor_look(outside, now->position, true, self->known);
    TRY(make_plan(self, error));
    int64_t waited = 0;
    while (!self->stopped && !has_arrived(self)) {
        if (self->route->len) {
            move(self);
            waited = 0;
        } else if (!world_worth_waiting(outside, waited++)) {
            break;
        }
        now->step++;
        if (has_arrived(self)) {
            break;
        }
        world_advance(outside, now->position);
        if (sensor_look(outside, now->position, false, self->known) &&
            (always || self->route->len == 0 || route_is_affected(self))) {
            TRY(make_plan(self, error));
        }
    }
    self->log->arrived = has_arrived(self);
    return GB_OK;
}

/* Foreign code must not meet a query before it is timed, since it might remember the answer. */
static gb_status begin_anew(replanner *known, gb_point start, gb_point goal, gb_error *error) {
    TRY(replanner_rewind(known, error));
    if (!config_is_foreign(known->config)) {
        replanner_warm_up(known, start, goal);
    }
    return GB_OK;
}

gb_status journey_walk(replanner *known, world *outside, const problem_query *query,
                       query_limits limits, journey_log **walked, gb_error *error) {
    TRY(begin_anew(known, query->start, query->goal, error));
    journey_log *log = *walked = journey_create(query->start);
    g_autoptr(GArray) route = g_array_new(FALSE, FALSE, sizeof(leg));
    navigation self = {known, query->goal, limits, log, route, false};

    /* Neither the variant nor the algorithm enters the seed, so that their journeys pair up. */
    uint64_t seed = known->map->task->seed;
    world_begin(outside, gb_seed_derive(seed, "changes", (uint64_t)query->index), query->start,
                query->goal);
    TRY(travel(&self, outside, error));
    g_array_append_vals(log->edits, known->edits->data, known->edits->len);
    return GB_OK;
}

gb_status journey_replay(replanner *known, const journey_log *model, gb_point goal,
                         query_limits limits, journey_log **replayed, gb_error *error) {
    gb_point start = g_array_index(model->stood, gb_point, 0);
    TRY(begin_anew(known, start, goal, error));
    journey_log *log = *replayed = journey_create(start);
    g_autoptr(GArray) route = g_array_new(FALSE, FALSE, sizeof(leg));
    navigation self = {known, goal, limits, log, route, false};

    size_t copied = 0;
    for (guint i = 0; i < model->plans->len && !self.stopped; i++) {
        for (; copied < journey_plan(model, i)->edit_count; copied++) {
            edit next = g_array_index(model->edits, edit, copied);
            replanner_write(known, next.cell, next.after);
        }
        log->end = journey_plan(model, i)->made_at;
        TRY(make_plan(&self, error));
    }
    if (!self.stopped) {
        log->end = model->end;
        log->arrived = model->arrived;
    }
    g_array_append_vals(log->stood, (const gb_point *)model->stood->data + 1,
                        (guint)log->end.moves);
    g_array_append_vals(log->edits, known->edits->data, known->edits->len);
    return GB_OK;
}

/* Only the letters go back and forth: the grid and the search stay as they are. */
static void show_edits(replanner *known, size_t *shown, size_t count) {
    const edit *edits = (const edit *)known->edits->data;
    for (; *shown > count; --*shown) {
        known->map->terrain.letters[edits[*shown - 1].cell] = edits[*shown - 1].before;
    }
    for (; *shown < count; ++*shown) {
        known->map->terrain.letters[edits[*shown].cell] = edits[*shown].after;
    }
}

/* How many edits, from the first, the two lists have in common. */
static size_t common_edits(const GArray *first, const GArray *second) {
    const edit *a = (const edit *)first->data;
    const edit *b = (const edit *)second->data;
    size_t count = 0;
    while (count < MIN(first->len, second->len) && a[count].cell == b[count].cell &&
           a[count].after == b[count].after) {
        count++;
    }
    return count;
}

/* The optimum of an earlier journey's plan, if that was from the same cell on the same map. */
static const truth *settled_before(const journey_log *earlier, size_t index, const plan *made,
                                   size_t edits_in_common) {
    if (!earlier || index >= earlier->plans->len) {
        return NULL;
    }
    const plan *twin = journey_plan(earlier, index);
    bool same = twin->edit_count == made->edit_count && made->edit_count <= edits_in_common &&
                twin->made_at.position.x == made->made_at.position.x &&
                twin->made_at.position.y == made->made_at.position.y;
    return same && !isnan(twin->judged.settled.optimum) ? &twin->judged.settled : NULL;
}

static gb_status settle_plan(plan *made, const instance *map, gb_point goal, gb_error *error) {
    problem_query query = {.start = made->made_at.position, .goal = goal, .published = NAN};
    best_answer best = {0};
    best_answer_add(&best, &made->judged.answer);
    return instance_settle(map, &query, best, &made->judged.settled, error);
}

static void check_plan(journey_log *self, double bound, guint index) {
    plan *made = &g_array_index(self->plans, plan, index);
    made->judged.verdict = referee_check(&made->judged.answer, bound, &made->judged.settled);
    if (made->judged.verdict != CHECK_OK && !check_is_finding(self->verdict)) {
        self->verdict = made->judged.verdict;
    }
    if (check_is_finding(made->judged.verdict) && !self->reason) {
        g_autofree char *reason =
            referee_explain(&made->judged.answer, bound, &made->judged.settled);
        gb_point from = made->made_at.position;
        self->reason = g_strdup_printf("plan %u, from %d,%d: %s", index, from.x, from.y, reason);
    }
}

gb_status journey_judge(journey_log *self, replanner *known, gb_point goal,
                        const journey_log *earlier, gb_error *error) {
    size_t edits_in_common = earlier ? common_edits(earlier->edits, self->edits) : 0;
    size_t shown = known->edits->len;
    double bound = timed_search_bound(known->map, known->config);
    gb_status status = GB_OK;
    for (guint i = 0; i < self->plans->len && status == GB_OK; i++) {
        plan *made = &g_array_index(self->plans, plan, i);
        const truth *settled = settled_before(earlier, i, made, edits_in_common);
        if (settled) {
            made->judged.settled = *settled;
        } else {
            show_edits(known, &shown, made->edit_count);
            status = settle_plan(made, known->map, goal, error);
        }
        check_plan(self, bound, i);
    }
    show_edits(known, &shown, known->edits->len);
    return status;
}
