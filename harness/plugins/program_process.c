#include "plugins/program_process.h"

#include "base/clock.h"
#include "base/drafts.h"
#include "plugins/plugins.h"
#include "plugins/program_batch.h"
#include "plugins/program_messages.h"
#include "process/watchdog.h"

static GSList *kept;
static int64_t startup_ns;

static program_process *take_kept(const program *source, const json_t *options) {
    for (GSList *each = kept; each; each = each->next) {
        program_process *found = each->data;
        if (found->source == source && json_equal(found->options, options)) {
            kept = g_slist_delete_link(kept, each);
            return found;
        }
    }
    return NULL;
}

static gb_status start(program_process *self, const char *folder, gb_error *error) {
    TRY(draft_folder_create(&self->folder, error));
    if (!g_utf8_validate(self->folder, -1, NULL)) {
        return gb_fail(error, GB_ENVIRONMENT, "needs a TMPDIR whose path is UTF-8");
    }
    const char *log_name = self->source->is_gppc ? NULL : self->source->name;
    return conversation_start(log_name, self->source->command, folder, &self->talk, error);
}

gb_status program_process_take(const gb_setup *setup, program_process **taken, gb_error *error) {
    const program *source = program_of(setup->config);
    g_autoptr(json_t) options = options_json(setup->config);
    *taken = take_kept(source, options);
    if (*taken) {
        return GB_OK;
    }
    program_process *self = g_new(program_process, 1);
    *self = (program_process){
        .source = source, .options = g_steal_pointer(&options), .started_ns = clock_ns()};
    gb_status status = start(self, setup->context->folder, error);
    if (status != GB_OK) {
        program_process_end(self);
        return status;
    }
    *taken = self;
    return GB_OK;
}

void program_process_is_ready(program_process *self, bool allows_reuse) {
    if (self->started_ns && !allows_reuse && !self->source->is_gppc) {
        startup_ns += clock_ns() - self->started_ns;
    }
    self->started_ns = 0;
    self->allows_reuse = allows_reuse;
}

int64_t programs_startup_ns(void) {
    return startup_ns;
}

void program_process_release(program_process *self) {
    if (self->allows_reuse) {
        kept = g_slist_prepend(kept, self);
    } else {
        program_process_end(self);
    }
}

void program_process_end(program_process *self) {
    conversation_end(self->talk);
    if (self->folder) {
        draft_remove(self->folder);
        g_free(self->folder);
    }
    batch_cache_destroy(self->batches);
    json_decref(self->options);
    g_free(self);
}

void programs_end_kept(void) {
    while (kept) {
        program_process_end(kept->data);
        kept = g_slist_delete_link(kept, kept);
    }
}

_Noreturn void program_process_give_up(program_process *self, const gb_error *error) {
    g_autofree char *reason = g_strdup_printf("failed: %s %s", self->source->name, error->message);
    program_process_end(self);
    watchdog_give_up(reason);
}

char *program_process_name_file(const program_process *self, json_t *request) {
    char *path = g_strdup_printf("%s/estimates-%" JSON_INTEGER_FORMAT ".npy", self->folder,
                                 json_integer_value(json_object_get(request, "request")));
    json_object_set_new(request, "file", json_string(path));
    return path;
}
