#include "run/survey.h"

#include "problems/letters.h"
#include "run/provenance.h"

#include <string.h>

typedef struct surveyor {
    survey *result;
    shard part;
    size_t queries_before;
    GHashTable *listed_inputs;
    vetter *checks;
} surveyor;

static uint64_t problem_hash(const problem *task) {
    uint64_t hash = task->content_hash;
    for (size_t i = 0; i < task->input_count; i++) {
        hash = gb_seed_derive(hash, task->inputs[i].kind, task->inputs[i].hash);
    }
    return hash;
}

static const char *scenario_path(const problem *task) {
    for (size_t i = 0; i < task->input_count; i++) {
        if (strcmp(task->inputs[i].kind, "scenario") == 0) {
            return task->inputs[i].path;
        }
    }
    return NULL;
}

static char *heuristic_warning(const algorithm *entry, const problem *task, weak_heuristic weak) {
    if (!weak.config) {
        return NULL;
    }
    bool admissible = weak.is_admissible;
    return g_strdup_printf("'%s': %s does not promise to be %s on %s%s%s, so %s", entry->label,
                           gb_config_descriptor(weak.config)->name,
                           admissible ? "consistent" : "admissible", task->name,
                           task->variant[0] ? " with " : "", task->variant,
                           admissible ? "paths are optimal only if nodes are reopened"
                                      : "paths may be longer than the search would guarantee");
}

static void *copy_text(const void *text, void *unused) {
    (void)unused;
    return g_strdup(text);
}

static gb_status survey_problem(surveyor *self, size_t index, gb_error *error) {
    survey *result = self->result;
    const experiment *source = result->source;
    g_autoptr(problem) task = NULL;
    TRY(problem_load(source, index, &task, error));
    vetting vetted;
    TRY(vet_problem(self->checks, index, task, &vetted, error));
    for (size_t i = 0; i < source->algorithm_count; i++) {
        if (!result->warnings[i]) {
            result->warnings[i] = heuristic_warning(&source->algorithms[i], task,
                                                    vetter_weak_heuristic(self->checks, i));
        }
    }

    provenance_add_problem(result->contents, source, task, &vetted);
    provenance_add_inputs(result->contents, task->inputs, task->input_count, self->listed_inputs);
    const char *scenario = scenario_path(task);
    result->problems[index] = (surveyed_problem){
        .hash = problem_hash(task),
        .scenario = scenario ? catalog_keep(result->contents, scenario) : NULL,
        .ends_on_water = problem_ends_blocked_by(task, LETTER_WATER),
        .broken = vetted.broken ? g_memdup2(&vetted.cause, sizeof vetted.cause) : NULL};

    g_ptr_array_extend(result->problem_warnings, task->warnings, copy_text, NULL);

    span mine = shard_span(self->part, index, self->queries_before, task->query_count);
    result->spans[index] = mine;
    self->queries_before += task->query_count;
    for (size_t position = 0; position < mine.count; position++) {
        workload_add_query(&result->total, &task->queries[span_place(&mine, position)]);
    }
    if (source->problem_count == 1) {
        result->only = g_steal_pointer(&task);
    }
    return GB_OK;
}

gb_status survey_create(const experiment *source, shard part, survey **created, gb_error *error) {
    survey *result = g_new0(survey, 1);
    result->source = source;
    result->contents = provenance_describe(source);
    result->problems = g_new0(surveyed_problem, source->problem_count);
    result->spans = g_new0(span, source->problem_count);
    result->warnings = g_new0(char *, source->algorithm_count);
    result->problem_warnings = g_ptr_array_new_with_free_func(g_free);
    surveyor self = {.result = result,
                     .part = part,
                     .listed_inputs = g_hash_table_new(g_str_hash, g_str_equal),
                     .checks = vetter_create(source)};
    provenance_add_inputs(result->contents, source->plugins, source->plugin_count,
                          self.listed_inputs);
    gb_status status = GB_OK;
    for (size_t i = 0; status == GB_OK && i < source->problem_count; i++) {
        status = survey_problem(&self, i, error);
    }
    vetter_destroy(self.checks);
    g_hash_table_unref(self.listed_inputs);
    if (status == GB_OK) {
        *created = result;
    } else {
        survey_destroy(result);
    }
    return status;
}

void survey_destroy(survey *self) {
    for (size_t i = 0; i < self->source->problem_count; i++) {
        g_free(self->problems[i].broken);
    }
    for (size_t i = 0; i < self->source->algorithm_count; i++) {
        g_free(self->warnings[i]);
    }
    g_free(self->warnings);
    g_ptr_array_unref(self->problem_warnings);
    g_clear_pointer(&self->only, problem_destroy);
    catalog_destroy(self->contents);
    g_free(self->problems);
    g_free(self->spans);
    g_free(self);
}

void survey_warn(const survey *self) {
    warnings_print(self->problem_warnings);
    for (size_t i = 0; i < self->source->algorithm_count; i++) {
        if (self->warnings[i]) {
            warning("%s", self->warnings[i]);
        }
    }
}

gb_status survey_load(survey *self, size_t index, problem **task, gb_error *error) {
    if (self->only) {
        *task = g_steal_pointer(&self->only);
        return GB_OK;
    }
    g_autoptr(problem) loaded = NULL;
    TRY(problem_load(self->source, index, &loaded, error));
    if (problem_hash(loaded) != self->problems[index].hash) {
        return fail_at(error, loaded->where,
                       "a file of %s changed during the run; put it back and use --resume",
                       loaded->name);
    }
    *task = g_steal_pointer(&loaded);
    return GB_OK;
}
