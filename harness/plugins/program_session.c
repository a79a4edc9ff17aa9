#include "plugins/program_session.h"

#include "plugins/map_files.h"
#include "plugins/program_messages.h"
#include "process/instructions.h"

#include <math.h>

enum { REPLY_BYTES_PER_CELL = 64 };

gb_status session_accepts(const gb_grid *grid, const gb_config *config, gb_error *error) {
    (void)grid;
    if (instructions_counted()) {
        return gb_fail(error, GB_BAD_INPUT,
                       "%s runs in a process of its own, whose instructions cannot be counted; "
                       "leave out --instructions, and judge it by its counters or with `race`",
                       program_of(config)->name);
    }
    return GB_OK;
}

_Noreturn void session_reject(program_session *self, const char *flaw) {
    gb_error error;
    conversation_reject(self->process->talk, flaw, &error);
    program_process_give_up(self->process, &error);
}

int64_t session_amount(program_session *self, const json_t *value, const char *name) {
    if (!value || json_is_null(value)) {
        return -1;
    }
    double number = json_is_number(value) ? json_number_value(value) : -1;
    if (number < 0 || number >= 0x1p63) {
        char flaw[100];
        g_snprintf(flaw, sizeof flaw, "whose '%.40s' is not a number of 0 or more", name);
        session_reject(self, flaw);
    }
    return json_is_integer(value) ? json_integer_value(value) : llround(number);
}

json_t *session_ask(program_session *self, const json_t *request) {
    json_t *reply = NULL;
    gb_error error;
    gb_status status = conversation_ask(self->process->talk, request, &reply, &error);
    if (status == GB_ENVIRONMENT) {
        program_process_give_up(self->process, &error);
    }
    if (status != GB_OK) {
        adapter_report_failure(self->report, self->source->name, error.message);
    }
    return reply;
}

/* A program does not know our allocator, so what it says that it keeps is charged here. */
static void charge(program_session *self, int64_t bytes) {
    gb_allocator *allocator = self->allocator;
    allocator->live -= self->charged_bytes;
    self->charged_bytes = (size_t)MAX(bytes, 0);
    allocator->live += self->charged_bytes;
    allocator->peak = MAX(allocator->peak, allocator->live);
}

static gb_status prepare(program_session *self, gb_error *error) {
    conversation *talk = self->process->talk;
    g_autoptr(json_t) request = conversation_request(talk, "prepare");
    json_object_update(request, self->preparation);
    g_clear_pointer(&self->prepared, json_decref);
    TRY(conversation_ask(talk, request, &self->prepared, error));
    if (self->process->started_ns == 0 &&
        json_array_size(json_object_get(self->prepared, "path"))) {
        return conversation_reject(talk, "that answers the query before", error);
    }
    int64_t bytes = session_amount(self, json_object_get(self->prepared, "bytes"), "bytes");
    charge(self, bytes);
    self->report->hides_memory |= bytes < 0;
    program_process_is_ready(self->process, json_is_true(json_object_get(self->prepared, "reuse")));
    return GB_OK;
}

static gb_status start(program_session *self, const gb_setup *setup, gb_error *error) {
    TRY(program_process_take(setup, &self->process, error));
    self->process->allows_reuse = false; /* until it has prepared this map too */
    self->preparation = json_pack("{si}", "protocol", PROGRAM_PROTOCOL);
    json_object_update_new(self->preparation,
                           map_json(self->grid, setup->context->map_name, setup->seed));
    json_object_set(self->preparation, "options", self->process->options);
    TRY(map_files_write(self->grid, self->process->folder, self->preparation, error));
    conversation_allow(self->process->talk, (size_t)self->grid->cell_count * REPLY_BYTES_PER_CELL);
    return prepare(self, error);
}

gb_status session_open(const gb_setup *setup, program_session **opened, gb_error *error) {
    program_session *self = g_new(program_session, 1);
    *self = (program_session){.source = program_of(setup->config),
                              .grid = setup->grid,
                              .allocator = setup->allocator,
                              .report = adapter_report_of(setup)};
    gb_status status = start(self, setup, error);
    if (status != GB_OK) {
        session_close(self);
        return status;
    }
    *opened = self;
    return GB_OK;
}

void session_close(program_session *self) {
    g_clear_pointer(&self->process, program_process_release);
    charge(self, 0);
    json_decref(self->preparation);
    json_decref(self->prepared);
    g_free(self);
}

static gb_status tell_changes(program_session *self, const gb_cell *cells, size_t count,
                              gb_error *error) {
    TRY(map_files_update(self->grid, self->process->folder, cells, count, error));
    if (!json_is_true(json_object_get(self->prepared, "updates"))) {
        return prepare(self, error);
    }
    json_t *changes = json_array();
    for (size_t i = 0; i < count; i++) {
        gb_point at = gb_grid_point(self->grid, cells[i]);
        double cost = map_cell_cost(self->grid, at);
        json_array_append_new(changes, json_pack("[iio]", at.x, at.y, number_json(cost)));
    }
    g_autoptr(json_t) request = conversation_request(self->process->talk, "update");
    json_object_set_new(request, "cells", changes);
    g_autoptr(json_t) reply = NULL;
    return conversation_ask(self->process->talk, request, &reply, error);
}

void session_update(program_session *self, const gb_cell *cells, size_t count) {
    gb_error error;
    if (tell_changes(self, cells, count, &error) != GB_OK) {
        program_process_give_up(self->process, &error);
    }
}
