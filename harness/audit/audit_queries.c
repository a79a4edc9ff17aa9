/* What a heuristic does to A*: the nodes that it costs, and the longer paths that it causes. */
#include "audit/audit_state.h"

/* The search for a longer path ends once it has visited about this many cells. */
enum { LONGER_PATH_WORK = 20 * 1000 * 1000, DISTANT_STARTS = 64, NEARBY = 2 };

/* The b for which a tree with b + b^2 + ... + b^depth nodes is as large as the search. */
static double branching_factor(double expanded, double depth) {
    double low = 0;
    double high = expanded + 1;
    for (int round = 0; round < 80; round++) {
        double b = (low + high) / 2;
        double nodes = b == 1 ? depth : b * expm1(depth * log(b)) / (b - 1);
        *(nodes < expanded ? &low : &high) = b;
    }
    return high;
}

static const gb_result *find(auditor *self, const candidate *heuristic, gb_point start,
                             gb_point goal) {
    auditor_attend(self, heuristic);
    const gb_result *result =
        timed_search_find(heuristic->search, gb_query_between(start, goal), NULL).result;
    auditor_attend(self, NULL);
    return result;
}

/* With the true distances from the start. */
static size_t count_below(const auditor *self, const candidate *heuristic, double optimum) {
    size_t count = 0;
    for (size_t i = 0; i < self->result->passable_cells; i++) {
        gb_cell cell = gb_grid_cell(self->map->grid, self->passable[i]);
        double h = isnan(heuristic->estimates[cell]) ? 0 : heuristic->estimates[cell];
        count += cost_exceeds(optimum, self->distances[cell] + h);
    }
    return count;
}

/* Appends the query to `usable` if it has a path of at least one move. */
static gb_status count_necessary(auditor *self, const target *query, GArray *usable,
                                 gb_error *error) {
    TRY(referee_field(self->map->judge, query->start, FIELD_FROM_POINT, self->distances, error));
    double optimum = self->distances[gb_grid_cell(self->map->grid, query->goal)];
    if (isinf(optimum) || optimum == 0) {
        return GB_OK;
    }
    g_array_append_val(usable, *query);
    for (size_t i = 0; i < self->result->count; i++) {
        candidate *heuristic = &self->candidates[i];
        if (!heuristic->report->is_ranking) {
            TRY(auditor_estimate(self, heuristic, *query, error));
            note(heuristic, MEASURE_MUST_EXPAND, (double)count_below(self, heuristic, optimum));
        }
    }
    return GB_OK;
}

static gb_status count_expanded(auditor *self, candidate *heuristic, const GArray *queries,
                                gb_error *error) {
    auditor_attend(self, heuristic);
    TRY(timed_search_create(self->map, heuristic->astar, &heuristic->search, error));
    bool solved = true;
    for (guint i = 0; i < queries->len && solved; i++) {
        target query = g_array_index(queries, target, i);
        const gb_result *result = find(self, heuristic, query.start, query.goal);
        /* A mean without the queries that met a limit would flatter the heuristic. */
        solved = result->outcome == GB_SOLVED;
        double nodes = solved ? (double)result->counters.expanded : NAN;
        note(heuristic, MEASURE_EXPANDED, nodes);
        note(heuristic, MEASURE_BRANCHING,
             solved ? branching_factor(nodes, (double)result->path.count - 1) : NAN);
    }
    return GB_OK;
}

gb_status audit_queries(auditor *self, gb_error *error) {
    g_autoptr(GArray) usable = g_array_new(FALSE, FALSE, sizeof(target));
    for (size_t i = 0; i < MIN(self->queries->len, self->request.queries); i++) {
        TRY(count_necessary(self, &g_array_index(self->queries, target, i), usable, error));
    }
    self->result->query_count = usable->len;
    for (size_t i = 0; i < self->result->count; i++) {
        if (!self->result->heuristics[i].is_ranking) {
            TRY(count_expanded(self, &self->candidates[i], usable, error));
        }
    }
    return GB_OK;
}

static void append_nearby(const auditor *self, gb_point centre, int32_t reach, GArray *points) {
    for (gb_point at = {0, centre.y - reach}; at.y <= centre.y + reach; at.y++) {
        for (at.x = centre.x - reach; at.x <= centre.x + reach; at.x++) {
            if (gb_grid_passable(self->map->grid, at)) {
                g_array_append_val(points, at);
            }
        }
    }
}

typedef struct hunt {
    candidate *heuristic;
    GArray *starts;
    int64_t work;
} hunt;

static gb_status try_goal(auditor *self, hunt *state, gb_point goal, gb_error *error) {
    longer_path *longer = &state->heuristic->report->longer;
    TRY(referee_field(self->map->judge, goal, FIELD_TO_POINT, self->distances, error));
    state->work += (int64_t)self->result->passable_cells;
    for (guint i = 0; i < state->starts->len; i++) {
        gb_point start = g_array_index(state->starts, gb_point, i);
        double optimum = self->distances[gb_grid_cell(self->map->grid, start)];
        if (isinf(optimum)) {
            continue;
        }
        const gb_result *result = find(self, state->heuristic, start, goal);
        double cost =
            referee_walk(self->map->judge, start, goal, result, self->map->grid->unit).cost;
        state->work += result->counters.expanded;
        longer->tried++;
        if (cost_exceeds(cost, optimum) &&
            (!longer->found || cost / optimum > longer->cost / longer->optimum)) {
            *longer = (longer_path){longer->tried, true, start, goal, cost, optimum, NULL};
        }
    }
    return GB_OK;
}

/* An estimate that is too high at one cell shows best between that cell's neighbours, and one that
 * is a little too high everywhere shows on long paths. So both kinds of query are tried. */
gb_status audit_longer_path(auditor *self, candidate *heuristic, gb_error *error) {
    const violation *worst = audited_worst(heuristic->report);
    if (!worst || heuristic->report->is_ranking) {
        return GB_OK;
    }
    size_t passable = self->result->passable_cells;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(gb_point));
    g_autofree size_t *distant = auditor_sample(self, passable, DISTANT_STARTS);
    if (heuristic->report->sees_start) {
        g_array_append_val(starts, worst->start); /* any other has estimates of its own */
    } else {
        append_nearby(self, worst->cell, NEARBY, starts);
        for (size_t i = 0; i < MIN(passable, DISTANT_STARTS); i++) {
            g_array_append_val(starts, self->passable[distant[i]]);
        }
    }
    g_autoptr(GArray) goals = g_array_new(FALSE, FALSE, sizeof(gb_point));
    g_array_append_val(goals, worst->goal);
    if (!self->result->has_query_goals) {
        append_nearby(self, worst->cell, 1, goals);
        for (guint i = 0; i < self->targets->len; i++) {
            g_array_append_val(goals, g_array_index(self->targets, target, i).goal);
        }
    }

    hunt state = {heuristic, starts, 0};
    const longer_path *longer = &heuristic->report->longer;
    for (guint i = 0; i < goals->len && !longer->found && state.work < LONGER_PATH_WORK; i++) {
        TRY(try_goal(self, &state, g_array_index(goals, gb_point, i), error));
    }
    return GB_OK;
}
