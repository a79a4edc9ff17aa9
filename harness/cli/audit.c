/* The audit runs in a child, so that a heuristic that crashes, hangs or prints spoils nothing. */
#include "audit/output.h"
#include "base/inputs.h"
#include "cli/arguments.h"
#include "cli/commands.h"
#include "experiment/stored.h"
#include "process/supervise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_TEXT, FORMAT_JSON };

typedef struct shared {
    audit_activity activity;
    size_t broken;
} shared;

typedef struct job {
    char *format_name, *goals, *picture_path, *problem_name;
    int format, queries;
    audit_request request;
    shared *with_parent;

    int channel;
    json_t *problems;
    figure *picture;
    bool picture_shows_fault;
} job;

static gb_status audit_one(job *self, size_t index, gb_error *error) {
    g_autoptr(problem) task = NULL;
    TRY(problem_load(self->request.source, index, &task, error));
    if (self->problem_name && strcmp(self->problem_name, task->name) != 0) {
        return GB_OK;
    }
    warnings_print(task->warnings);
    problem_apply_patches(task, 0, audit_last_query(task)->patches_before, task->terrain.letters,
                          NULL);
    audit_request request = self->request;
    request.task = task;
    request.with_errors = self->picture_path && !self->picture_shows_fault;
    g_autoptr(audit) result = NULL;
    TRY(audit_create(&request, &result, error));

    size_t broken = audit_broken_promises(result);
    self->with_parent->broken += broken;
    json_array_append_new(self->problems, audit_to_json(&request, result));
    if (self->format == FORMAT_TEXT) {
        g_autoptr(GString) text = g_string_new(NULL);
        audit_append_text(&request, result, text);
        g_string_append_c(text, '\n');
        message_send(self->channel, text->str, text->len);
    }
    if (request.with_errors && (broken > 0 || !self->picture)) {
        g_clear_pointer(&self->picture, figure_destroy);
        self->picture = audit_picture(&request, result);
        self->picture_shows_fault = broken > 0;
    }
    return GB_OK;
}

static gb_status audit_all(job *self, gb_error *error) {
    for (size_t i = 0; i < self->request.source->problem_count; i++) {
        TRY(audit_one(self, i, error));
    }
    if (json_array_size(self->problems) == 0) {
        size_t index = 0;
        return experiment_find_problem(self->request.source, self->problem_name, NULL, -1, &index,
                                       error);
    }
    size_t broken = self->with_parent->broken;
    g_autoptr(GString) ending = g_string_new("Every heuristic kept its promises.\n");
    if (self->format == FORMAT_JSON) {
        json_auto_t *root =
            json_pack("{sIsIsO}", "seed", (json_int_t)self->request.source->seed, "broken_promises",
                      (json_int_t)broken, "problems", self->problems);
        g_autofree char *json = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
        g_string_printf(ending, "%s\n", json);
    } else if (broken > 0) {
        g_string_printf(ending, "Broken promises: %zu.\n", broken);
    }
    message_send(self->channel, ending->str, ending->len);
    return self->picture ? figure_save(self->picture, self->picture_path, false, error) : GB_OK;
}

/* Sends the output piece by piece. */
static gb_status audit_in_child(void *user, int channel, gb_error *error) {
    job *self = user;
    self->request.activity = &self->with_parent->activity;
    self->channel = channel;
    self->problems = json_array();
    return audit_all(self, error);
}

static void print_piece(void *user, const GByteArray *piece) {
    (void)user;
    fwrite(piece->data, 1, piece->len, stdout);
    fflush(stdout);
}

static gb_status blame(const audit_activity *last, const fault *cause, gb_error *error) {
    if (!last->estimating) {
        return gb_fail(error, GB_FINDING, "the heuristic %s %s", last->label, cause->reason);
    }
    return gb_fail(error, GB_FINDING, "the heuristic %s %s, while estimating from %d,%d to %d,%d",
                   last->label, cause->reason, last->from.x, last->from.y, last->goal.x,
                   last->goal.y);
}

static gb_status audit_apart(job *self, gb_error *error) {
    const shared *state = self->with_parent;
    supervised child = {.work = audit_in_child, .receive = print_piece, .user = self};
    gb_status status = supervise(&child, "the audit or its cost model", error);
    if (child.died && *state->activity.label && !child.cause.from_outside) {
        return blame(&state->activity, &child.cause, error);
    }
    return status == GB_OK && state->broken > 0 ? GB_FINDING : status;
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
    self->request.source = source;
    self->with_parent = shared_create(sizeof(shared));
    gb_status status = audit_apart(self, error);
    shared_destroy(self->with_parent, sizeof(shared));
    return status;
}

gb_status command_audit(int argc, const char **argv, gb_error *error) {
    job self = {.queries = AUDIT_DEFAULT_QUERIES};
    struct poptOption options[] = {
        {"format", 0, POPT_ARG_STRING, &self.format_name, 0, "text (the default) or json",
         "FORMAT"},
        {"goals", 0, POPT_ARG_STRING, &self.goals, 0,
         "goals to sample on each map, or 'all' (default: all on a small map, else 32)", "N"},
        {"queries", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &self.queries, 0,
         "queries to sample from each problem, for the counts of nodes", "N"},
        {"problem", 0, POPT_ARG_STRING, &self.problem_name, 0, "audit only this problem", "NAME"},
        {"draw", 0, POPT_ARG_STRING, &self.picture_path, 0,
         "draw a heat map of the error, as .png, .svg or .pdf", "FILE"},
        POPT_TABLEEND,
    };
    g_auto(GStrv) operands = NULL;
    command_syntax syntax = {"EXPERIMENT.yaml", 1, 1, options};
    gb_status status = arguments_parse(argc, argv, &syntax, &operands, error);
    if (status == GB_OK) {
        status = start(&self, operands[0], error);
    }
    free(self.format_name);
    free(self.goals);
    free(self.picture_path);
    free(self.problem_name);
    return status;
}
