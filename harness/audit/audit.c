/* Sets an audit up: which heuristics, and toward which goals. */
#include "audit/audit_state.h"

#include "measure/limits.h"

#include <math.h>
#include <string.h>

typedef enum notation { AS_SPEC, AS_LABEL } notation;

static void append_config(GString *out, const gb_config *config, notation style);

static void append_values(GString *out, const gb_config *config, const gb_option *option,
                          notation style) {
    g_string_append(out, option->is_list ? "[" : "");
    for (size_t i = 0; i < gb_config_count(config, option->name); i++) {
        g_string_append(out, i > 0 ? ", " : "");
        if (option->type == GB_OPTION_HEURISTIC) {
            append_config(out, gb_config_heuristic_at(config, option->name, i), style);
        } else {
            yaml_node value = {YAML_SCALAR, .text = gb_config_text_at(config, option->name, i)};
            g_autofree char *quoted = yaml_to_line(&value);
            g_string_append(out, quoted);
        }
    }
    g_string_append(out, option->is_list ? "]" : "");
}

static void append_config(GString *out, const gb_config *config, notation style) {
    const gb_descriptor *descriptor = gb_config_descriptor(config);
    g_autoptr(GString) options = g_string_new(NULL);
    for (const gb_option *option = descriptor->options; option && option->name; option++) {
        if (gb_config_is_set(config, option->name)) {
            g_string_append_printf(options, "%s%s%s", options->len > 0 ? ", " : "", option->name,
                                   style == AS_SPEC ? ": " : "=");
            append_values(options, config, option, style);
        }
    }
    if (options->len == 0) {
        g_string_append(out, descriptor->name);
    } else {
        g_string_append_printf(out, style == AS_SPEC ? "{name: %s, %s}" : "%s(%s)",
                               descriptor->name, options->str);
    }
}

static char *config_text(const gb_config *config, notation style) {
    GString *text = g_string_new(NULL);
    append_config(text, config, style);
    return g_string_free(text, FALSE);
}

/* NULL for a search that takes no heuristic. */
static gb_config *heuristic_of(const gb_config *search, const gb_grid *grid) {
    const gb_option *option = gb_option_find(gb_config_descriptor(search), "heuristic", NULL);
    if (!option || option->type != GB_OPTION_HEURISTIC) {
        return NULL;
    }
    const gb_config *chosen = gb_config_heuristic_at(search, "heuristic", 0);
    return chosen ? gb_config_copy(chosen) : gb_config_create(&gb_default_heuristic(grid)->info);
}

static gb_status collect_heuristics(auditor *self, gb_error *error) {
    const experiment *source = self->request.source;
    const gb_descriptor *astar = gb_registry_find(source->registry, GB_SEARCH, "astar", NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    self->result->heuristics = g_new0(audited, source->algorithm_count);
    self->candidates = g_new0(candidate, source->algorithm_count);
    for (size_t i = 0; i < source->algorithm_count; i++) {
        gb_config *config = heuristic_of(source->algorithms[i].config, self->map->grid);
        if (!config || !g_hash_table_add(seen, config_text(config, AS_SPEC))) {
            gb_config_destroy(config);
            continue;
        }
        candidate *added = &self->candidates[self->result->count];
        added->report = &self->result->heuristics[self->result->count++];
        added->report->label = config_text(config, AS_LABEL);
        added->report->spec = config_text(config, AS_SPEC);
        added->astar = gb_config_create(astar);
        TRY(gb_config_set_heuristic(added->astar, "heuristic", config, error));
    }
    if (self->result->count == 0) {
        return fail_at(error, source->algorithms[0].where,
                       "no algorithm has a heuristic; add one, as in {name: astar, heuristic: "
                       "octile}");
    }
    return GB_OK;
}

void auditor_attend(const auditor *self, const candidate *heuristic) {
    if (heuristic) {
        limit_begin_preparation(self->request.source);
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

static gb_status prepare(auditor *self, candidate *heuristic, gb_error *error) {
    audited *report = heuristic->report;
    report->exceeds = g_new0(bool, self->result->count);
    heuristic->ratios = g_array_new(FALSE, FALSE, sizeof(double));
    heuristic->lowest_ratio = heuristic->highest_ratio = NAN;
    TRY(allocate_field(self, &heuristic->estimates, error));
    TRY(allocate_field(self, &heuristic->earlier_estimates, error));

    search_memory_init(&heuristic->memory, (size_t)self->request.source->limits.memory_bytes);
    heuristic->context = self->map->context;
    heuristic->context.user = &heuristic->said;
    gb_setup setup = {.grid = self->map->grid,
                      .context = &heuristic->context,
                      .config = gb_config_heuristic_at(heuristic->astar, "heuristic", 0),
                      .allocator = &heuristic->memory.allocator,
                      .seed = self->request.task->seed};
    heuristic->prepares_goals =
        ((const gb_heuristic *)gb_config_descriptor(setup.config))->prepare_goal;
    auditor_attend(self, heuristic);
    int64_t start = search_clock_ns(&heuristic->memory);
    TRY(gb_estimator_create(&setup, &heuristic->estimator, error));
    report->prepare_ns = search_clock_ns(&heuristic->memory) - start;
    report->prepare_bytes =
        heuristic->said.hides_memory ? -1 : (int64_t)heuristic->memory.allocator.live;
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

static void choose_goals(auditor *self) {
    GArray *passable = g_array_new(FALSE, FALSE, sizeof(gb_point));
    for (gb_point at = {0, 0}; at.y < self->map->grid->height; at.y++) {
        for (at.x = 0; at.x < self->map->grid->width; at.x++) {
            if (gb_terrain_cost(&self->request.task->terrain, at.x, at.y) > 0) {
                g_array_append_val(passable, at);
            }
        }
    }
    size_t count = self->result->passable_cells = passable->len;
    self->passable = (gb_point *)g_array_free(passable, FALSE);

    size_t usual = count <= AUDIT_SMALL_MAP ? count : AUDIT_DEFAULT_GOALS;
    size_t wanted = MIN(count, self->request.goals ? self->request.goals : usual);
    g_autofree size_t *chosen = auditor_sample(self, count, wanted);
    self->result->goal_count = wanted;
    self->goals = g_new(gb_point, wanted);
    for (size_t i = 0; i < wanted; i++) {
        self->goals[i] = self->passable[chosen[i]];
    }
}

const violation *audited_worst(const audited *report) {
    if (report->findings[PROPERTY_ADMISSIBLE].violations > 0) {
        return &report->findings[PROPERTY_ADMISSIBLE].worst;
    }
    const finding *consistency = &report->findings[PROPERTY_CONSISTENT];
    return finding_is_broken(consistency) ? &consistency->worst : NULL;
}

/* Pictures compare best toward one goal: that of the first violation, if there is any. */
static gb_point common_goal(const auditor *self) {
    for (size_t i = 0; i < self->result->count; i++) {
        const violation *worst = audited_worst(&self->result->heuristics[i]);
        if (worst) {
            return worst->goal;
        }
    }
    return self->goals[0];
}

static gb_status map_errors(auditor *self, candidate *heuristic, gb_error *error) {
    audited *report = heuristic->report;
    const violation *worst = audited_worst(report);
    report->error_goal = worst ? worst->goal : common_goal(self);
    finding counted_already = report->findings[PROPERTY_VALID];
    TRY(allocate_field(self, &report->errors, error));
    TRY(referee_field(self->map->judge, report->error_goal, FIELD_TO_POINT, report->errors, error));
    TRY(auditor_estimate(self, heuristic, report->error_goal, error));
    report->findings[PROPERTY_VALID] = counted_already;
    for (gb_cell cell = 0; cell < self->map->grid->cell_count; cell++) {
        double distance = report->errors[cell];
        if (isinf(distance)) {
            report->errors[cell] = NAN;
            continue;
        }
        double gap = distance - heuristic->estimates[cell];
        report->errors[cell] = fabs(gap) <= REFEREE_ROUNDING * distance ? 0 : gap;
    }
    return GB_OK;
}

static gb_status conduct(auditor *self, gb_error *error) {
    const problem *task = self->request.task;
    TRY(instance_open(self->request.source, task, NULL, &self->map, error));
    TRY(allocate_field(self, &self->distances, error));
    TRY(collect_heuristics(self, error));
    choose_goals(self);
    if (self->result->goal_count == 0) {
        return fail_at(error, task->where, "the map has no passable cell to audit");
    }
    for (size_t i = 0; i < self->result->count; i++) {
        TRY(prepare(self, &self->candidates[i], error));
    }
    TRY(audit_goals(self, error));
    TRY(audit_queries(self, error));
    for (size_t i = 0; i < self->result->count; i++) {
        TRY(audit_longer_path(self, &self->candidates[i], error));
        if (self->request.with_errors) {
            TRY(map_errors(self, &self->candidates[i], error));
        }
    }
    return GB_OK;
}

static void auditor_clear(auditor *self) {
    for (size_t i = 0; i < self->result->count; i++) {
        candidate *heuristic = &self->candidates[i];
        auditor_attend(self, heuristic);
        gb_estimator_destroy(heuristic->estimator);
        gb_config_destroy(heuristic->astar);
        g_free(heuristic->estimates);
        g_free(heuristic->earlier_estimates);
        g_clear_pointer(&heuristic->ratios, g_array_unref);
    }
    deadline_clear();
    g_free(self->candidates);
    g_free(self->passable);
    g_free(self->goals);
    g_free(self->distances);
    instance_close(self->map);
}

gb_status audit_create(const audit_request *request, audit **result, gb_error *error) {
    uint64_t seed = gb_seed_derive(request->task->seed, "audit", 0);
    auditor self = {.request = *request, .result = g_new0(audit, 1), .random = {seed}};
    gb_status status = conduct(&self, error);
    auditor_clear(&self);
    if (status != GB_OK) {
        audit_destroy(self.result);
        return locate(error, request->task->where);
    }
    *result = self.result;
    return GB_OK;
}

void audit_destroy(audit *self) {
    if (!self) {
        return;
    }
    for (size_t i = 0; i < self->count; i++) {
        g_free(self->heuristics[i].label);
        g_free(self->heuristics[i].spec);
        g_free(self->heuristics[i].exceeds);
        g_free(self->heuristics[i].errors);
    }
    g_free(self->heuristics);
    g_free(self);
}

size_t audit_broken_promises(const audit *self) {
    size_t broken = 0;
    for (size_t i = 0; i < self->count; i++) {
        for (int promise = 0; promise < PROPERTY_COUNT; promise++) {
            broken += finding_is_broken(&self->heuristics[i].findings[promise]);
        }
    }
    return broken;
}

bool audit_dominates(const audit *self, size_t one, size_t other) {
    return self->heuristics[one].exceeds[other] && !self->heuristics[other].exceeds[one];
}
