#include "plugins/program_session.h"

#include "plugins/map_files.h"
#include "plugins/remarks.h"
#include "process/instructions.h"
#include "process/watchdog.h"

#include <math.h>

enum { REPLY_BYTES = 1 << 20, REPLY_BYTES_PER_CELL = 64 };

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

json_t *point_json(gb_point point) {
    return json_pack("[ii]", point.x, point.y);
}

static json_t *number_json(double number) {
    bool whole = number == floor(number) && fabs(number) < 0x1p53;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *option_json(const gb_config *config, const gb_option *option) {
    const char *text = gb_config_text(config, option->name);
    if (option->type == GB_OPTION_NUMBER) {
        return number_json(gb_config_number(config, option->name));
    }
    if (option->type == GB_OPTION_FLAG) {
        return json_boolean(gb_config_flag(config, option->name));
    }
    g_autoptr(json_t) spelled =
        option->default_value ? NULL : json_loads(text, JSON_DECODE_ANY, NULL);
    return json_is_number(spelled) || json_is_boolean(spelled) ? json_incref(spelled)
                                                               : json_string(text);
}

static json_t *options_json(const gb_config *config) {
    json_t *options = json_object();
    for (const gb_option *option = program_of(config)->options; option->name; option++) {
        if (gb_config_count(config, option->name) > 0) {
            json_object_set_new(options, option->name, option_json(config, option));
        }
    }
    return options;
}

static json_t *movement_json(gb_movement movement) {
    static const char *const corners[] = {
        [GB_CUT_NEVER] = "never", [GB_CUT_ONE_BLOCKED] = "one_blocked", [GB_CUT_ALWAYS] = "always"};
    bool any_angle = gb_is_any_angle(movement);
    return json_pack("{si sf ss sb}", "connectivity", any_angle ? 8 : movement.connectivity,
                     "diagonal_cost", movement.diagonal_cost, "corner_cutting",
                     corners[movement.corner_cutting], "any_angle", any_angle);
}

static json_t *preparation_json(const gb_setup *setup) {
    const gb_grid *grid = setup->grid;
    /* Every language can seed its generator with 31 bits. */
    int seed = (int)(setup->seed & INT32_MAX);
    return json_pack("{ss si ss? si si so sf sf sb so si}", "op", "prepare", "protocol",
                     PROGRAM_PROTOCOL, "map", setup->context->map_name, "width", grid->width,
                     "height", grid->height, "movement", movement_json(grid->movement),
                     "cheapest_straight", grid->cheapest_straight, "cheapest_diagonal",
                     grid->cheapest_diagonal, "changing", grid->changing, "options",
                     options_json(setup->config), "seed", seed);
}

static _Noreturn void give_up(program_session *self, const gb_error *error) {
    g_autofree char *reason = g_strdup_printf("failed: %s %s", self->source->name, error->message);
    session_close(self);
    watchdog_give_up(reason);
}

_Noreturn void session_reject(program_session *self, const char *flaw) {
    gb_error error;
    conversation_reject(self->talk, flaw, &error);
    give_up(self, &error);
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

json_t *session_ask(program_session *self, json_t *request) {
    json_t *reply = NULL;
    gb_error error;
    gb_status status = conversation_ask(self->talk, request, &reply, &error);
    json_decref(request);
    if (status == GB_ENVIRONMENT) {
        give_up(self, &error);
    }
    if (status != GB_OK) {
        remarks *said = remarks_open();
        g_snprintf(said->failure, sizeof said->failure, "failed: %s %s", self->source->name,
                   error.message);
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
    g_clear_pointer(&self->prepared, json_decref);
    TRY(conversation_ask(self->talk, self->preparation, &self->prepared, error));
    int64_t bytes = session_amount(self, json_object_get(self->prepared, "bytes"), "bytes");
    charge(self, bytes);
    remarks_open()->hides_memory |= bytes < 0;
    return GB_OK;
}

static gb_status start(program_session *self, const char *folder, gb_error *error) {
    TRY(draft_folder_create(&self->folder, error));
    TRY(map_files_write(self->grid, self->folder, self->preparation, error));
    size_t longest_reply = REPLY_BYTES + (size_t)self->grid->cell_count * REPLY_BYTES_PER_CELL;
    const char *log_name = self->source->is_gppc ? NULL : self->source->name;
    TRY(conversation_start(log_name, self->source->command, folder, longest_reply, &self->talk,
                           error));
    return prepare(self, error);
}

gb_status session_open(const gb_setup *setup, program_session **opened, gb_error *error) {
    program_session *self = g_new(program_session, 1);
    *self = (program_session){.source = program_of(setup->config),
                              .config = setup->config,
                              .grid = setup->grid,
                              .allocator = setup->allocator,
                              .preparation = preparation_json(setup)};
    gb_status status = start(self, setup->context->folder, error);
    if (status != GB_OK) {
        session_close(self);
        return status;
    }
    *opened = self;
    return GB_OK;
}

void session_close(program_session *self) {
    conversation_end(self->talk);
    if (self->folder) {
        draft_remove(self->folder);
        g_free(self->folder);
    }
    charge(self, 0);
    json_decref(self->preparation);
    json_decref(self->prepared);
    g_free(self);
}

static gb_status tell_changes(program_session *self, const gb_cell *cells, size_t count,
                              gb_error *error) {
    TRY(map_files_update(self->grid, self->folder, cells, count, error));
    if (!json_is_true(json_object_get(self->prepared, "updates"))) {
        return prepare(self, error);
    }
    json_t *changes = json_array();
    for (size_t i = 0; i < count; i++) {
        gb_point at = gb_grid_point(self->grid, cells[i]);
        double cost = gb_terrain_cost(self->grid->terrain, at.x, at.y);
        json_array_append_new(changes, json_pack("[iio]", at.x, at.y, number_json(cost)));
    }
    g_autoptr(json_t) request = json_pack("{ss so}", "op", "update", "cells", changes);
    g_autoptr(json_t) reply = NULL;
    return conversation_ask(self->talk, request, &reply, error);
}

void session_update(program_session *self, const gb_cell *cells, size_t count) {
    gb_error error;
    if (tell_changes(self, cells, count, &error) != GB_OK) {
        give_up(self, &error);
    }
}
