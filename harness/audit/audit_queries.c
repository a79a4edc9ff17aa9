/* What a heuristic does to A*: the nodes that it costs, and the longer paths that it causes. */
#include "audit/audit_state.h"

#include <math.h>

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

static gb_status start_astar(auditor *self, const candidate *heuristic, timed_search **astar,
                             gb_error *error) {
    auditor_attend(self, heuristic);
    return timed_search_create(self->map, heuristic->astar, astar, error);
}

static const gb_result *find(auditor *self, const candidate *heuristic, timed_search *astar,
                             gb_point start, gb_point goal) {
    auditor_attend(self, heuristic);
    const gb_result *result = timed_search_find(astar, gb_query_between(start, goal), NULL).result;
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
static gb_status count_necessary(auditor *self, const problem_query *query, GPtrArray *usable,
                                 gb_error *error) {
    TRY(referee_field(self->map->judge, query->start, FIELD_FROM_POINT, self->distances, error));
    double optimum = self->distances[gb_grid_cell(self->map->grid, query->goal)];
    if (isinf(optimum) || optimum == 0) {
        return GB_OK;
    }
    g_ptr_array_add(usable, (void *)query);
    for (size_t i = 0; i < self->result->count; i++) {
        candidate *heuristic = &self->candidates[i];
        TRY(auditor_estimate(self, heuristic, query->goal, error));
        heuristic->report->must_expand += (double)count_below(self, heuristic, optimum);
    }
    return GB_OK;
}

static gb_status count_expanded(auditor *self, candidate *heuristic, const GPtrArray *queries,
                                gb_error *error) {
    g_autoptr(timed_search) astar = NULL;
    TRY(start_astar(self, heuristic, &astar, error));
    double expanded = 0;
    double factors = 0;
    for (guint i = 0; i < queries->len && !isnan(expanded); i++) {
        const problem_query *query = queries->pdata[i];
        const gb_result *result = find(self, heuristic, astar, query->start, query->goal);
        if (result->outcome == GB_SOLVED) {
            double nodes = (double)result->counters.expanded;
            expanded += nodes;
            factors += branching_factor(nodes, (double)result->path.count - 1);
        } else {
            /* A mean without the queries that met a limit would flatter the heuristic. */
            expanded = factors = NAN;
        }
    }
    double count = queries->len > 0 ? (double)queries->len : NAN;
    heuristic->report->must_expand /= count;
    heuristic->report->expanded = expanded / count;
    heuristic->report->branching_factor = factors / count;
    return GB_OK;
}

gb_status audit_queries(auditor *self, gb_error *error) {
    const problem *task = self->request.task;
    /* Only the queries since the last patch are asked on the map as it is now. */
    const problem_query *first = task->queries;
    while (first->patches_before != audit_last_query(task)->patches_before) {
        first++;
    }
    size_t count = task->query_count - (size_t)(first - task->queries);
    size_t wanted = MIN(count, self->request.queries);
    g_autofree size_t *chosen = auditor_sample(self, count, wanted);
    g_autoptr(GPtrArray) usable = g_ptr_array_new();
    for (size_t i = 0; i < wanted; i++) {
        TRY(count_necessary(self, &first[chosen[i]], usable, error));
    }
    self->result->query_count = usable->len;
    for (size_t i = 0; i < self->result->count; i++) {
        TRY(count_expanded(self, &self->candidates[i], usable, error));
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
    timed_search *astar;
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
        const gb_result *result = find(self, state->heuristic, state->astar, start, goal);
        double cost =
            referee_walk(self->map->judge, start, goal, result, self->map->grid->unit).cost;
        state->work += result->counters.expanded;
        longer->tried++;
        if (cost_exceeds(cost, optimum) &&
            (!longer->found || cost / optimum > longer->cost / longer->optimum)) {
            *longer = (longer_path){longer->tried, true, start, goal, cost, optimum};
        }
    }
    return GB_OK;
}

/* An estimate that is too high at one cell shows best between that cell's neighbours, and one that
 * is a little too high everywhere shows on long paths. So both kinds of query are tried. */
gb_status audit_longer_path(auditor *self, candidate *heuristic, gb_error *error) {
    const violation *worst = audited_worst(heuristic->report);
    if (!worst) {
        return GB_OK;
    }
    size_t passable = self->result->passable_cells;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(gb_point));
    g_autofree size_t *distant = auditor_sample(self, passable, DISTANT_STARTS);
    append_nearby(self, worst->cell, NEARBY, starts);
    for (size_t i = 0; i < MIN(passable, DISTANT_STARTS); i++) {
        g_array_append_val(starts, self->passable[distant[i]]);
    }
    g_autoptr(GArray) goals = g_array_new(FALSE, FALSE, sizeof(gb_point));
    g_array_append_val(goals, worst->goal);
    append_nearby(self, worst->cell, 1, goals);
    g_array_append_vals(goals, self->goals, (guint)self->result->goal_count);

    g_autoptr(timed_search) astar = NULL;
    TRY(start_astar(self, heuristic, &astar, error));
    hunt state = {heuristic, astar, starts, 0};
    const longer_path *longer = &heuristic->report->longer;
    for (guint i = 0; i < goals->len && !longer->found && state.work < LONGER_PATH_WORK; i++) {
        TRY(try_goal(self, &state, g_array_index(goals, gb_point, i), error));
    }
    return GB_OK;
}
