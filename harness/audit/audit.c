/* Sets the audit of one problem up: which heuristics, and toward which goals. */
#include "audit/audit_state.h"

#include "measure/limits.h"
#include "plugins/program.h"

#include <string.h>

static bool is_stored(const gb_config *config) {
    bool found = config && strcmp(gb_config_descriptor(config)->name, "stored") == 0;
    gb_heuristic_use part;
    for (size_t i = 0; !found && gb_config_heuristics(config, i, &part); i++) {
        found = is_stored(part.config);
    }
    return found;
}

/* Of audited: each distinct heuristic of the algorithms. */
static GArray *collect_heuristics(const instance *map) {
    GArray *found = g_array_new(FALSE, FALSE, sizeof(audited));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < map->source->algorithm_count; i++) {
        gb_heuristic_use use;
        for (size_t j = 0; gb_config_heuristics(map->source->algorithms[i].config, j, &use); j++) {
            audited added = {use.config,
                             use.config ? gb_config_descriptor(use.config)
                                        : &gb_default_heuristic(map->grid)->info,
                             .is_ranking = use.role == GB_ROLE_RANKING};
            audited_name(&added);
            if (g_hash_table_add(seen, (void *)added.label)) {
                g_array_append_val(found, added);
            }
        }
    }
    return found;
}

void auditor_attend(const auditor *self, const candidate *heuristic) {
    if (heuristic) {
        limit_begin_preparation(self->map->source);
    } else {
        instance_watch(self->map);
    }
    self->request.activity->estimating = false;
    g_strlcpy(self->request.activity->label, heuristic ? heuristic->report->label : "",
              sizeof self->request.activity->label);
}

static gb_status allocate_field(const auditor *self, double **field, gb_error *error) {
    *field = g_try_new(double, self->map->grid->cell_count);
    return *field ? GB_OK : gb_fail(error, GB_NO_MEMORY, "no memory to audit a map of this size");
}

/* A* with it, as its main heuristic. */
static gb_config *astar_with(const experiment *source, const gb_config *heuristic) {
    gb_config *astar =
        gb_config_create(gb_registry_find(source->registry, GB_SEARCH, "astar", NULL));
    gb_heuristic_use use;
    if (heuristic && gb_config_heuristics(astar, 0, &use)) {
        gb_config_set_heuristic(astar, use.option->name, gb_config_copy(heuristic), NULL);
    }
    return astar;
}

static gb_status prepare(auditor *self, candidate *heuristic, audited *report, gb_error *error) {
    const instance *map = self->map;
    heuristic->report = report;
    heuristic->astar = astar_with(map->source, report->config);
    heuristic->is_stored = is_stored(report->config);
    heuristic->work = gb_heuristic_work(report->config, map->grid);
    report->sees_start = heuristic->work == GB_WORK_PER_QUERY;
    heuristic->ratios = g_array_new(FALSE, FALSE, sizeof(double));
    search_memory_init(&heuristic->memory, (size_t)map->task->limits.memory_bytes);
    preparer_init(&heuristic->means, map, heuristic->astar, &heuristic->memory);
    TRY(allocate_field(self, &heuristic->estimates, error));
    TRY(allocate_field(self, &heuristic->earlier_estimates, error));

    gb_setup setup = {.grid = map->grid,
                      .context = &heuristic->means.context,
                      .config = report->config,
                      .allocator = &heuristic->memory.allocator,
                      .seed = map->task->seed,
                      .is_ranking = report->is_ranking};
    auditor_attend(self, heuristic);
    int64_t start = preparer_clock_ns(&heuristic->means);
    TRY(gb_estimator_create(&setup, &heuristic->estimator, error));
    if (!heuristic->is_stored) {
        bool hidden = heuristic->means.report.hides_memory;
        note(heuristic, MEASURE_PREPARE_NS, (double)(preparer_clock_ns(&heuristic->means) - start));
        note(heuristic, MEASURE_PREPARE_BYTES,
             hidden ? NAN : (double)heuristic->memory.allocator.live);
    }
    auditor_attend(self, NULL);

    unsigned promises = heuristic->estimator->promises;
    report->findings[PROPERTY_VALID].promised = true;
    report->findings[PROPERTY_ADMISSIBLE].promised = promises & GB_ADMISSIBLE;
    report->findings[PROPERTY_ZERO_AT_GOAL].promised = promises & GB_ADMISSIBLE;
    report->findings[PROPERTY_CONSISTENT].promised = promises & GB_CONSISTENT;
    report->findings[PROPERTY_TRIANGLE].promised = promises & GB_TRIANGLE;
    return GB_OK;
}

size_t *auditor_sample(auditor *self, size_t count, size_t wanted) {
    size_t *chosen = g_new0(size_t, MIN(count, wanted) + 1);
    for (size_t i = 0; i < count; i++) {
        size_t place = gb_random_below(&self->random, i + 1);
        if (i < wanted) {
            chosen[i] = chosen[place];
        }
        if (place < wanted) {
            chosen[place] = i;
        }
    }
    return chosen;
}

/* Only the queries since the last patch are asked on the map as it is now. */
static void choose_queries(auditor *self) {
    const problem *task = self->map->task;
    g_autoptr(GArray) usable = g_array_new(FALSE, FALSE, sizeof(target));
    for (const problem_query *each = task->queries; each <= audit_last_query(task); each++) {
        if (each->patches_before == audit_last_query(task)->patches_before &&
            gb_grid_passable(self->map->grid, each->start) &&
            gb_grid_passable(self->map->grid, each->goal)) {
            g_array_append_val(usable, ((target){each->start, each->goal}));
        }
    }
    size_t wanted = MAX(self->request.queries, MAX(self->request.goals, AUDIT_DEFAULT_GOALS));
    g_autofree size_t *chosen = auditor_sample(self, usable->len, wanted);
    for (size_t i = 0; i < MIN(usable->len, wanted); i++) {
        g_array_append_val(self->queries, g_array_index(usable, target, chosen[i]));
    }
}

static void take_goals_of_queries(auditor *self, bool by_start) {
    size_t wanted = self->request.goals ? self->request.goals : AUDIT_DEFAULT_GOALS;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->queries->len && self->targets->len < wanted; i++) {
        target next = g_array_index(self->queries, target, i);
        if (g_hash_table_add(seen, GUINT_TO_POINTER(gb_grid_cell(self->map->grid, next.goal))) ||
            by_start) {
            g_array_append_val(self->targets, next);
        }
    }
}

static bool asks_a_program(const gb_config *heuristic) {
    bool found = heuristic && is_program_heuristic(heuristic);
    gb_heuristic_use use;
    for (size_t i = 0; !found && gb_config_heuristics(heuristic, i, &use); i++) {
        found = asks_a_program(use.config);
    }
    return found;
}

static void sample_goals(auditor *self) {
    size_t count = self->result->passable_cells;
    bool is_quick = count <= AUDIT_SMALL_MAP && self->map->source->problem_count == 1;
    for (size_t i = 0; i < self->result->count; i++) {
        is_quick &= !asks_a_program(self->result->heuristics[i].config);
    }
    size_t usual = is_quick ? count : AUDIT_DEFAULT_GOALS;
    size_t wanted = MIN(count, self->request.goals ? self->request.goals : usual);
    g_autofree size_t *chosen = auditor_sample(self, count, wanted);
    for (size_t i = 0; i < wanted; i++) {
        target next = {self->passable[chosen[(i + 1) % wanted]], self->passable[chosen[i]]};
        g_array_append_val(self->targets, next);
    }
}

static void choose_goals(auditor *self) {
    GArray *passable = g_array_new(FALSE, FALSE, sizeof(gb_point));
    for (gb_cell cell = 0; cell < self->map->grid->cell_count; cell++) {
        gb_point at = gb_grid_point(self->map->grid, cell);
        if (gb_grid_passable(self->map->grid, at)) {
            g_array_append_val(passable, at);
        }
    }
    self->result->passable_cells = passable->len;
    self->passable = (gb_point *)g_array_free(passable, FALSE);

    bool has_stored = false;
    bool by_start = false;
    for (size_t i = 0; i < self->result->count; i++) {
        has_stored |= self->candidates[i].is_stored;
        by_start |= self->result->heuristics[i].sees_start;
    }
    bool are_many = self->map->source->problem_count > AUDIT_FEW_PROBLEMS;
    self->result->has_query_goals = has_stored || (!self->request.goals && (by_start || are_many));
    choose_queries(self);
    if (self->result->has_query_goals) {
        take_goals_of_queries(self, by_start);
    } else {
        sample_goals(self);
    }
    self->result->goal_count = self->targets->len;
}

const violation *audited_worst(const audited *report) {
    if (report->findings[PROPERTY_ADMISSIBLE].violations > 0) {
        return &report->findings[PROPERTY_ADMISSIBLE].worst;
    }
    const finding *consistency = &report->findings[PROPERTY_CONSISTENT];
    return finding_is_broken(consistency) ? &consistency->worst : NULL;
}

/* A heuristic's worst one. Others are drawn toward that of the first that has one, since pictures
 * compare best toward one goal. */
static target target_to_draw(const auditor *self, const candidate *own) {
    for (size_t i = 0; !audited_worst(own->report) && i < self->result->count; i++) {
        own = &self->candidates[i];
    }
    const violation *worst = audited_worst(own->report);
    return worst ? (target){worst->start, worst->goal} : g_array_index(self->targets, target, 0);
}

static gb_status map_errors(auditor *self, candidate *heuristic, double *errors, gb_error *error) {
    target drawn = target_to_draw(self, heuristic);
    audited counted_already = *heuristic->report;
    TRY(referee_field(self->map->judge, drawn.goal, FIELD_TO_POINT, errors, error));
    TRY(auditor_estimate(self, heuristic, drawn, error));
    *heuristic->report = counted_already;
    heuristic->report->error_goal = drawn.goal;
    for (gb_cell cell = 0; cell < self->map->grid->cell_count; cell++) {
        double gap = isinf(errors[cell]) ? NAN : errors[cell] - heuristic->estimates[cell];
        errors[cell] = fabs(gap) <= REFEREE_ROUNDING * errors[cell] ? 0 : gap;
    }
    return GB_OK;
}

static gb_status conduct(auditor *self, gb_error *error) {
    audit *result = self->result;
    TRY(allocate_field(self, &self->distances, error));
    for (size_t i = 0; i < result->count; i++) {
        TRY(prepare(self, &self->candidates[i], &result->heuristics[i], error));
    }
    choose_goals(self);
    TRY(audit_goals(self, error));
    TRY(audit_queries(self, error));
    for (size_t i = 0; i < result->count; i++) {
        TRY(audit_longer_path(self, &self->candidates[i], error));
        if (self->request.with_errors && result->goal_count > 0) {
            double *errors = audit_errors(result) + i * self->map->grid->cell_count;
            TRY(map_errors(self, &self->candidates[i], errors, error));
        }
    }
    return GB_OK;
}

static void auditor_clear(auditor *self) {
    for (size_t i = 0; i < self->result->count && self->candidates[i].report; i++) {
        candidate *heuristic = &self->candidates[i];
        auditor_attend(self, heuristic);
        timed_search_destroy(heuristic->search);
        gb_estimator_destroy(heuristic->estimator);
        preparer_clear(&heuristic->means);
        gb_config_destroy(heuristic->astar);
        g_free(heuristic->estimates);
        g_free(heuristic->earlier_estimates);
        g_array_unref(heuristic->ratios);
    }
    auditor_attend(self, NULL);
    g_free(self->candidates);
    g_free(self->passable);
    g_array_unref(self->queries);
    g_array_unref(self->targets);
    g_free(self->distances);
}

gb_status audit_conduct(const audit_request *request, const instance *map, GByteArray *result,
                        gb_error *error) {
    g_autoptr(GArray) found = collect_heuristics(map);
    if (found->len == 0) {
        return fail_at(error, map->source->algorithms[0].where,
                       "no algorithm has a heuristic; add one, as in {name: astar, heuristic: "
                       "octile}");
    }
    size_t fields = request->with_errors ? found->len : 0;
    size_t size = audit_size(found->len) + fields * map->grid->cell_count * sizeof(double);
    if (size > G_MAXINT) {
        return fail_at(error, map->task->where, "the map is too large to draw");
    }
    audit *made = memset(g_byte_array_set_size(result, (guint)size)->data, 0, size);
    *made = (audit){.problem_count = 1, .count = found->len};
    memcpy(made->heuristics, found->data, found->len * sizeof(audited));
    auditor self = {.request = *request,
                    .result = made,
                    .map = map,
                    .random = {gb_seed_derive(map->task->seed, "audit", 0)},
                    .candidates = g_new0(candidate, found->len),
                    .queries = g_array_new(FALSE, FALSE, sizeof(target)),
                    .targets = g_array_new(FALSE, FALSE, sizeof(target))};
    gb_status status = conduct(&self, error);
    auditor_clear(&self);
    return status == GB_OK ? GB_OK : locate(error, map->task->where);
}
