#include "plugins/loader.h"

#include "base/clock.h"
#include "process/deadline.h"
#include "process/instructions.h"
#include "process/supervise.h"

#include <string.h>

void loader_init(plugin_loader *self) {
    self->arena = arena_create();
    self->code = g_array_new(FALSE, FALSE, sizeof(code_file));
    self->data = g_array_new(FALSE, FALSE, sizeof(data_pattern));
}

void loader_clear(plugin_loader *self) {
    g_clear_pointer(&self->arena, arena_destroy);
    g_clear_pointer(&self->code, g_array_unref);
    g_clear_pointer(&self->data, g_array_unref);
}

void loader_add_code(plugin_loader *self, const char *path, const char *kind) {
    code_file file = {arena_format(self->arena, "%s", path), kind};
    g_array_append_val(self->code, file);
}

static gb_status check_placeholders(const plugin_loader *self, size_t first,
                                    const yaml_node *pattern, gb_error *error) {
    for (const char *at = strchr(pattern->text, '{'); at; at = strchr(at + 1, '{')) {
        g_autofree char *name = g_strndup(at + 1, strcspn(at + 1, "}"));
        bool known = false;
        for (size_t i = first; i < gb_registry_count(self->registry); i++) {
            known = known || gb_option_find(gb_registry_at(self->registry, i), name, NULL);
        }
        if (!known) {
            return fail_at(error, pattern->where,
                           "the data file '%s' names '%s', which is no option", pattern->text,
                           name);
        }
    }
    return GB_OK;
}

gb_status loader_add_data(plugin_loader *self, size_t first, const yaml_node *patterns,
                          gb_error *error) {
    for (size_t i = 0; i < yaml_count(patterns); i++) {
        data_pattern data = {yaml_item(patterns, i), first, gb_registry_count(self->registry)};
        const char *text = NULL;
        TRY(yaml_text(data.pattern, "files", &text, error));
        TRY(check_placeholders(self, first, data.pattern, error));
        g_array_append_val(self->data, data);
    }
    return GB_OK;
}

typedef struct probe {
    probe_body *body;
    const void *user;
    int64_t limit_ns;
    GString *answer;
} probe;

static gb_status probe_in_child(void *user, int channel, gb_error *error) {
    const probe *job = user;
    deadline_set(0, job->limit_ns ? clock_ns() + job->limit_ns : 0);
    g_autoptr(GString) answer = g_string_new(NULL);
    TRY(job->body(job->user, answer, error));
    message_send(channel, answer->str, answer->len);
    return GB_OK;
}

static void keep_answer(void *user, const GByteArray *message) {
    const probe *job = user;
    if (job->answer) {
        g_string_append_len(job->answer, (const char *)message->data, message->len);
    }
}

gb_status loader_probe(const plugin_loader *self, probe_body *body, const void *user,
                       GString *answer, gb_error *error) {
    int64_t slowdown = instructions_slowdown();
    probe asked = {body, user, MIN(self->limit_ns, INT64_MAX / 4 / slowdown) * slowdown, answer};
    supervised job = {.work = probe_in_child, .receive = keep_answer, .user = &asked};
    gb_status status = supervise(&job, "the plugin", error);
    if (!job.died) {
        return status;
    }
    if (job.cause.outcome == GB_TIME_LIMIT) {
        return gb_fail(error, GB_BAD_INPUT,
                       "the plugin was still loading after %g s and was killed; if it needs "
                       "longer, raise `preparation` in the experiment's `limits`",
                       (double)asked.limit_ns / 1e9);
    }
    return gb_fail(error, job.cause.from_outside ? GB_ENVIRONMENT : GB_BAD_INPUT,
                   "the plugin %s while it was being loaded", job.cause.reason);
}
