#include "plugins/loader.h"

#include "base/clock.h"
#include "process/instructions.h"
#include "process/machine.h"
#include "process/watchdog.h"

#include <stdio.h>
#include <string.h>

void loader_init(plugin_loader *self) {
    self->arena = yaml_arena_create();
    self->code = g_array_new(FALSE, FALSE, sizeof(code_file));
    self->data = g_array_new(FALSE, FALSE, sizeof(data_pattern));
}

void loader_clear(plugin_loader *self) {
    g_clear_pointer(&self->arena, yaml_arena_destroy);
    g_clear_pointer(&self->code, g_array_unref);
    g_clear_pointer(&self->data, g_array_unref);
}

void loader_add_code(plugin_loader *self, const char *path, const char *kind) {
    code_file file = {yaml_format(self->arena, "%s", path), kind};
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
} probe;

/* The message is the error, and then the answer. */
static void probe_in_child(void *user, int channel) {
    const probe *job = user;
    g_autoptr(GString) answer = g_string_new(NULL);
    gb_error error = {0};
    error.status = job->body(job->user, answer, &error);
    g_string_prepend_len(answer, (const char *)&error, sizeof error);
    fflush(stdout);
    message_send(channel, answer->str, answer->len);
}

gb_status loader_probe(const plugin_loader *self, const char *subject, probe_body *body,
                       const void *user, GString *answer, gb_error *error) {
    int64_t slowdown = instructions_slowdown();
    int64_t limit_ns = MIN(self->limit_ns, INT64_MAX / 4 / slowdown) * slowdown;
    _Atomic int64_t kill_at = limit_ns ? clock_ns() + limit_ns : 0;
    watchdog guard = {.kill_at = &kill_at, .allowed_bytes = machine_allowed_bytes()};
    TRY(watchdog_start(&guard, probe_in_child, &(probe){body, user}, error));
    g_autoptr(GByteArray) message = g_byte_array_new();
    fault found;
    bool answered = watchdog_receive(&guard, message, &found);
    process_stop(&guard.child);
    if (!answered && found.outcome == GB_TIME_LIMIT) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s was still loading after %g s and was killed; if it needs longer, raise "
                       "`preparation` in the experiment's `limits`",
                       subject, (double)limit_ns / 1e9);
    }
    if (!answered) {
        return gb_fail(error, found.from_outside ? GB_ENVIRONMENT : GB_BAD_INPUT,
                       "%s %s while it was being loaded", subject, found.reason);
    }
    gb_error cause;
    memcpy(&cause, message->data, sizeof cause);
    if (cause.status != GB_OK) {
        *error = cause;
        return cause.status;
    }
    if (answer) {
        g_string_append_len(answer, (const char *)message->data + sizeof cause,
                            (gssize)(message->len - sizeof cause));
    }
    return GB_OK;
}
