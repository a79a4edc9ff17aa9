#include "audit/output.h"
#include "base/inputs.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "experiment/stored.h"
#include "process/machine.h"
#include "trial/service.h"

#include <stdio.h>
#include <string.h>

enum { FORMAT_TEXT, FORMAT_JSON };

/* Up to this many problems get a report each. */
enum { MOST_SHOWN_APART = 3 };

/* The problems of one variant on which the heuristics promise the same. */
typedef struct pool {
    const char *variant;
    audit *sum;
} pool;

typedef struct job {
    char *format_name, *goals, *picture_path, *problem_name;
    int format, queries;
    audit_request request;
    const experiment *source;
    service *asked;

    GArray *pools;
    size_t goal_count, broken;
    figure *picture;
} job;

static gb_status load(void *user, size_t number, const void *bytes, size_t size, problem **task,
                      gb_error *error) {
    (void)bytes, (void)size;
    TRY(problem_load(((const job *)user)->source, number, task, error));
    problem_apply_patches(*task, 0, audit_last_query(*task)->patches_before,
                          (*task)->terrain.letters, NULL);
    return GB_OK;
}

static gb_status audit_in_child(const service_definition *definition, const instance *map,
                                GByteArray *bytes, gb_error *error) {
    (void)definition;
    audit_request request = *(const audit_request *)bytes->data;
    return audit_conduct(&request, map, bytes, error);
}

static gb_status blame(const job *self, const problem *task, const fault *cause, gb_error *error) {
    const audit_activity *last = self->request.activity;
    if (cause->from_outside || !*last->label) {
        return gb_fail(error, cause->from_outside ? GB_ENVIRONMENT : GB_FINDING,
                       "on %s, the audit or its cost model %s", task->name, cause->reason);
    }
    g_autofree char *cells = g_strdup_printf(", while estimating from %d,%d to %d,%d", last->from.x,
                                             last->from.y, last->goal.x, last->goal.y);
    return gb_fail(error, GB_FINDING, "on %s, the heuristic %s %s%s", task->name, last->label,
                   cause->reason, last->estimating ? cells : "");
}

static void add_to_pool(job *self, const audit *result, const char *variant) {
    pool own = {g_intern_string(variant), NULL};
    for (guint i = 0; i < self->pools->len && self->source->problem_count > MOST_SHOWN_APART; i++) {
        pool each = g_array_index(self->pools, pool, i);
        if (each.variant == own.variant && audit_can_pool(each.sum, result)) {
            audit_pool(each.sum, result);
            return;
        }
    }
    own.sum = g_memdup2(result, audit_size(result->count));
    g_array_append_val(self->pools, own);
}

static void print_json(const char *before, json_t *value) {
    fputs(before, stdout);
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    json_decref(value);
}

static gb_status audit_problem(job *self, size_t index, gb_error *error) {
    g_autoptr(problem) task = NULL;
    TRY(load(self, index, NULL, 0, &task, error));
    if (self->problem_name && strcmp(self->problem_name, task->name) != 0) {
        return GB_OK;
    }
    warnings_print(task->warnings);
    self->request.with_errors = self->picture_path && self->broken == 0;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)&self->request, sizeof self->request);
    fault died;
    service_load(self->asked,
                 &(service_problem){.task = task,
                                    .number = index,
                                    .takes_any_child = is_one_of_many_small(self->source, task)});
    gb_status status = service_call(self->asked, audit_in_child, bytes, &died, error);
    service_unload(self->asked);
    if (status != GB_OK || died.outcome != GB_SOLVED) {
        return status != GB_OK ? status : blame(self, task, &died, error);
    }

    audit *result = (audit *)bytes->data;
    audit_name(result, self->source, task);
    self->broken += audit_broken_promises(result);
    self->goal_count += result->goal_count;
    /* One problem at a time, since those of a large stack would not fit in memory together. */
    if (self->format == FORMAT_JSON) {
        print_json(self->pools->len ? ",\n" : "{\"problems\": [\n",
                   audit_to_json(result, task, task->variant));
        fflush(stdout);
    }
    add_to_pool(self, result, task->variant);
    if (self->request.with_errors && result->goal_count > 0 &&
        (self->broken > 0 || !self->picture)) {
        g_clear_pointer(&self->picture, figure_destroy);
        self->picture = audit_picture(result, task);
    }
    return GB_OK;
}

static void print_pools(const job *self, bool is_complete) {
    g_autoptr(GString) text = g_string_new(NULL);
    json_t *summaries = json_array();
    size_t broken = 0;
    for (guint i = 0; i < self->pools->len; i++) {
        pool each = g_array_index(self->pools, pool, i);
        if (each.sum->problem_count > 1) {
            g_autofree char *title = g_strdup_printf("%zu problems%s%s", each.sum->problem_count,
                                                     *each.variant ? " with " : "", each.variant);
            each.sum->title = g_intern_string(title);
            json_array_append_new(summaries, audit_to_json(each.sum, NULL, each.variant));
        }
        audit_append_text(each.sum, text);
        broken += audit_broken_promises(each.sum);
    }
    if (self->format == FORMAT_JSON) {
        print_json("],\n\"summaries\": ", summaries);
        printf(",\n\"seed\": %" G_GUINT64_FORMAT ", \"broken_promises\": %zu, \"complete\": %s}\n",
               self->source->seed, self->broken, is_complete ? "true" : "false");
        return;
    }
    json_decref(summaries);
    fputs(text->str, stdout);
    if (broken > 0) {
        printf("Broken promises: %zu.\n", broken);
    } else if (is_complete) {
        puts("Every heuristic kept its promises.");
    }
}

static gb_status audit_all(job *self, gb_error *error) {
    gb_status status = GB_OK;
    for (size_t i = 0; i < self->source->problem_count && status == GB_OK; i++) {
        status = audit_problem(self, i, error);
    }
    if (self->pools->len == 0) {
        size_t index = 0;
        return status != GB_OK ? status
                               : experiment_find_problem(self->source, self->problem_name, NULL, -1,
                                                         &index, error);
    }
    if (status == GB_OK && self->goal_count == 0) {
        status = gb_fail(error, GB_BAD_INPUT, "there is no passable goal to audit toward");
    }
    print_pools(self, status == GB_OK);
    if (status == GB_OK && self->picture) {
        status = figure_save(self->picture, self->picture_path, false, error);
    }
    return status == GB_OK && self->broken > 0 ? GB_FINDING : status;
}

static gb_status check_flags(job *self, gb_error *error) {
    static const char *const formats[] = {"text", "json"};
    TRY(arguments_choose("format", self->format_name, formats, 2, &self->format, error));
    guint64 goals = 0;
    if (self->goals && g_ascii_strcasecmp(self->goals, "all") == 0) {
        goals = GB_MAX_CELLS;
    } else if (self->goals &&
               !g_ascii_string_to_unsigned(self->goals, 10, 1, GB_MAX_CELLS, &goals, NULL)) {
        return gb_fail(error, GB_BAD_INPUT, "--goals takes a number from 1 up or 'all', not '%s'",
                       self->goals);
    }
    if (self->queries < 0) {
        return gb_fail(error, GB_BAD_INPUT, "--queries takes a number from 0 up");
    }
    self->request.goals = goals;
    self->request.queries = (size_t)self->queries;
    figure_format format;
    return self->picture_path ? figure_format_of(self->picture_path, &format, error) : GB_OK;
}

static gb_status start(job *self, const char *path, gb_error *error) {
    TRY(check_flags(self, error));
    g_autoptr(experiment) source = NULL;
    TRY(experiment_load(path, &source, error));
    if (self->picture_path) {
        experiment_protect_inputs(source);
        TRY(output_check(self->picture_path, error));
    }
    self->source = source;
    self->pools = g_array_new(FALSE, FALSE, sizeof(pool));
    self->request.activity = shared_create(sizeof(audit_activity));
    /* The memory limit is for each heuristic, and the child holds them all. */
    self->asked = service_create(&(service_definition){.source = source,
                                                       .make_problem = load,
                                                       .spare_bytes = machine_allowed_bytes(),
                                                       .user = self});
    gb_status status = audit_all(self, error);
    service_destroy(self->asked);
    shared_destroy(self->request.activity, sizeof(audit_activity));
    for (guint i = 0; i < self->pools->len; i++) {
        g_free(g_array_index(self->pools, pool, i).sum);
    }
    g_array_unref(self->pools);
    g_clear_pointer(&self->picture, figure_destroy);
    return status;
}

gb_status command_audit(int argc, const char **argv, gb_error *error) {
    job self = {.queries = AUDIT_DEFAULT_QUERIES};
    struct poptOption options[] = {
        {"format", 0, POPT_ARG_STRING, &self.format_name, 0, "text (the default) or json",
         "FORMAT"},
        {"goals", 0, POPT_ARG_STRING, &self.goals, 0,
         "goals to sample on each map, or 'all' (default: 32, or all for C code on one small map; "
         "with many "
         "maps, those of the queries)",
         "N"},
        {"queries", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &self.queries, 0,
         "how many queries of each problem to count expansions on", "N"},
        {"problem", 0, POPT_ARG_STRING, &self.problem_name, 0, "audit only this problem", "NAME"},
        {"draw", 0, POPT_ARG_STRING, &self.picture_path, 0,
         "draw a heat map of the error, as .png, .svg or .pdf", "FILE"},
        POPT_TABLEEND,
    };
    char **operands = NULL;
    command_syntax syntax = {"EXPERIMENT.yaml", 1, 1, options};
    TRY(arguments_parse(argc, argv, &syntax, &operands, error));
    return start(&self, operands[0], error);
}
