/* The children of the trial service, and the problem that they hold. No other file starts a process
 * that runs a trial. */
#include "trial/service_state.h"

#include "plugins/plugins.h"
#include "process/instructions.h"
#include "process/machine.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MANY_PROBLEMS = 500,
    FEW_QUERIES = 100,
    SMALL_MAP_CELLS = 128 * 128,

    /* What a child needs beside the search: stack, pages of the parent's that it writes to, and
     * the unused ends of huge pages. */
    OWN_BYTES = 32 << 20,
    OWN_MAP_CELL_BYTES = 128, /* for a map, grid and referee that it does not inherit */
    CALLGRIND_BYTES = 256 << 20
};

service *service_create(const service_definition *definition) {
    service *self = g_new0(service, 1);
    self->definition = *definition;
    self->is_foreign = definition->search && config_is_foreign(definition->search->config);
    self->details = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)row_batch_destroy);
    self->message = g_byte_array_new();

    size_t queries = MAX(definition->most_queries, 1);
    board *shared = &self->shared;
    shared->repetitions = (size_t)MAX(definition->repetitions, 1);
    size_t attempts = queries * shared->repetitions;
    self->shared_size = sizeof(board_state) + queries * sizeof(problem_query) +
                        attempts * (sizeof(attempt) + sizeof(bool));
    shared->state = shared_create(self->shared_size);
    madvise(shared->state, self->shared_size, MADV_DONTFORK); /* out of other plugins' reach */
    shared->queries = (problem_query *)(shared->state + 1);
    shared->attempts = (attempt *)(shared->queries + queries);
    shared->done = (bool *)(shared->attempts + attempts);
    return self;
}

void service_leave_room(const service *self, child *who) {
    if (who->held_bytes) {
        self->definition.room->children--;
        self->definition.room->held_bytes -= who->held_bytes;
        who->held_bytes = 0;
    }
}

void service_stop_child(service *self, child *who) {
    service_report *report = &self->shared.state->report;
    if (report->process_bytes >= 0 && !who->is_reused) {
        report->process_bytes = MAX(report->process_bytes, who->guard.family_bytes);
    }
    process_stop(&who->guard.child);
    service_leave_room(self, who);
    *who = (child){0};
}

void service_send(service *self, const child *who, const child_request *request, const void *rest,
                  size_t size) {
    g_byte_array_set_size(self->message, 0);
    g_byte_array_append(self->message, (const guint8 *)request, sizeof *request);
    g_byte_array_append(self->message, rest, (guint)size);
    message_send(who->guard.child.channel, self->message->data, self->message->len);
}

row_batch *service_new_details(service *self, size_t index) {
    row_batch *details = row_batch_create();
    g_hash_table_insert(self->details, GSIZE_TO_POINTER(index), details);
    return details;
}

ending service_await(service *self, child *who) {
    ending end = {0};
    while (watchdog_receive(&who->guard, self->message, &end.cause)) {
        int64_t kind = 0;
        memcpy(&kind, self->message->data, sizeof kind);
        g_byte_array_remove_range(self->message, 0, sizeof kind);
        if (kind == REPLY_FINISHED) {
            end.finished = true;
            return end;
        }
        if (kind == REPLY_FAILED) {
            memcpy(&end.error, self->message->data, sizeof end.error);
            end.cause.outcome = end.error.status == GB_NO_MEMORY ? GB_MEMORY_LIMIT : GB_CRASHED;
            g_snprintf(end.cause.reason, sizeof end.cause.reason, "failed with '%s'",
                       end.error.message);
            break;
        }
        row_batch_unpack(service_new_details(self, (size_t)kind), self->message->data,
                         self->message->len);
    }
    service_stop_child(self, who);
    return end;
}

/* Has the search cleaned up, for REQUEST_UNLOAD or REQUEST_END. */
static void clean_up(service *self, child *who, request_kind kind) {
    service_send(self, who, &(child_request){.kind = kind}, NULL, 0);
    ending end = service_await(self, who);
    if (!end.finished && !end.cause.from_outside && self->definition.search &&
        !self->definition.is_silent) {
        warning("%s %s while cleaning up after %s; its rows stand", self->definition.search->label,
                end.cause.reason, self->loaded.task ? self->loaded.task->name : "its last problem");
    }
}

void service_end_child(service *self, child *who) {
    if (who->guard.child.id) {
        clean_up(self, who, REQUEST_END);
        service_stop_child(self, who);
    }
}

void service_restart(service *self) {
    for (size_t i = 0; i < MOST_REPETITION_BLOCKS; i++) {
        service_end_child(self, &self->children[i]);
    }
    self->shared.state->answered_count = 0;
}

static bool is_small(const problem *task) {
    return (int64_t)task->terrain.width * task->terrain.height <= SMALL_MAP_CELLS;
}

/* The first child of each problem shows its `process_bytes`. Those of later repetitions need not be
 * new, and a small problem is made again sooner than a process. */
static bool may_be_reused(const service *self, const child *who, const service_problem *given) {
    return given->takes_any_child || self->shared.state->has_programs ||
           (who != self->children && !self->is_foreign && is_small(given->task) &&
            given->task->query_count <= FEW_QUERIES);
}

void service_unload(service *self) {
    const service_definition *definition = &self->definition;
    bool may_reuse = definition->make_problem && !instructions_counted() &&
                     !(definition->search && config_needs_own_process(definition->search->config));
    for (child *who = self->children; who < self->children + MOST_REPETITION_BLOCKS; who++) {
        if (!who->is_loaded) {
            continue;
        }
        if (may_reuse) {
            clean_up(self, who, REQUEST_UNLOAD);
            who->is_loaded = false;
            who->is_reused = who->guard.child.id != 0;
        }
        if (!may_reuse || !may_be_reused(self, who, &self->loaded)) {
            service_end_child(self, who);
        }
    }
    self->loaded = (service_problem){0};
}

size_t service_lookahead(const algorithm *search) {
    return MAX(config_batch_size(search->config), 1);
}

bool is_one_of_many_small(const experiment *source, const problem *task) {
    return source->problem_count > MANY_PROBLEMS && is_small(task);
}

void service_load(service *self, const service_problem *next) {
    service_unload(self);
    for (child *who = self->children; who < self->children + MOST_REPETITION_BLOCKS; who++) {
        if (!may_be_reused(self, who, next)) {
            service_end_child(self, who);
        }
    }
    self->loaded = *next;
    self->disqualified = next->broken;
    self->disqualification = next->broken ? *next->broken : (fault){0};
    board_state *state = self->shared.state;
    /* A process that remembers queries may answer from an earlier map, and then does so each time.
     */
    bool remembers = state->report.depends_on_earlier && self->children->guard.child.id != 0;
    state->report = (service_report){.bound = NAN,
                                     .depends_on_earlier = remembers,
                                     .figures = PREPARATION_UNKNOWN,
                                     .process_bytes = -1,
                                     .startup_ns = state->report.startup_ns};
    state->setup_ns = 0;
    state->answered_count = 0;
}

void service_destroy(service *self) {
    if (self) {
        service_restart(self);
        shared_destroy(self->shared.state, self->shared_size);
        g_hash_table_unref(self->details);
        g_byte_array_unref(self->message);
        g_free(self);
    }
}

service_report service_findings(const service *self) {
    service_report report = self->shared.state->report;
    report.time_is_unknown = self->definition.search && self->definition.search->time_is_unknown;
    /* A process that loaded its tables never reached the peak of building them. */
    report.process_bytes = report.figures.cache_load_ns < 0 ? report.process_bytes : -1;
    for (size_t i = 0; i < MOST_REPETITION_BLOCKS && report.process_bytes >= 0; i++) {
        const child *who = &self->children[i];
        report.process_bytes =
            MAX(report.process_bytes, who->is_reused ? 0 : who->guard.family_bytes);
    }
    return report;
}

double service_bound(const service *self) {
    return self->shared.state->report.bound;
}

static int64_t allowed_bytes(const service *self, const child *who) {
    const problem *task = self->loaded.task;
    int64_t limit = task->limits.memory_bytes;
    if (!limit) {
        return machine_allowed_bytes();
    }
    int64_t maps = (who->is_reused || !self->loaded.map) + trial_kind_of(task)->changes_map;
    int64_t cells = maps * task->terrain.width * task->terrain.height;
    if (self->definition.search && config_batch_size(self->definition.search->config) > 0) {
        cells += MOST_CELLS_AHEAD;
    }
    return limit + OWN_BYTES + cells * OWN_MAP_CELL_BYTES + self->definition.spare_bytes +
           (instructions_counted() ? CALLGRIND_BYTES : 0);
}

static gb_status start(service *self, child *who, gb_error *error) {
    service_child orders = {.definition = &self->definition,
                            .shared = self->shared,
                            .inherited = self->loaded,
                            .repeats_another = who != self->children};
    who->guard = (watchdog){.kill_at = &self->shared.state->kill_at,
                            .while_waiting = self->definition.while_waiting,
                            .user = self->definition.user};
    madvise(self->shared.state, self->shared_size, MADV_DOFORK);
    gb_status status = watchdog_start(&who->guard, child_serve, &orders, error);
    madvise(self->shared.state, self->shared_size, MADV_DONTFORK);
    return status;
}

gb_status service_make_ready(service *self, child *who, gb_error *error) {
    const service_problem *loaded = &self->loaded;
    self->shared.state->kill_at = 0;
    self->shared.state->stage = who->is_loaded ? STAGE_ANSWERING : STAGE_LOADING;
    if (!who->guard.child.id) {
        TRY(start(self, who, error));
    } else if (!who->is_loaded) {
        g_autoptr(GByteArray) rest = g_byte_array_new();
        g_byte_array_append(rest, (const guint8 *)loaded->upcoming,
                            (guint)(loaded->upcoming_count * sizeof(span)));
        g_byte_array_append(rest, loaded->bytes, (guint)loaded->size);
        child_request request = {.kind = REQUEST_LOAD,
                                 .number = loaded->number,
                                 .upcoming_count = loaded->upcoming_count};
        service_send(self, who, &request, rest->data, rest->len);
    }
    who->is_loaded = true;
    who->guard.allowed_bytes = allowed_bytes(self, who);
    return GB_OK;
}

gb_status service_explain_loading(service *self, ending *end, gb_error *error) {
    if (end->finished || self->shared.state->stage != STAGE_LOADING) {
        return GB_OK;
    }
    if (end->error.status != GB_OK) {
        *error = end->error;
        return error->status;
    }
    const gb_config *model = self->loaded.task->cost_model;
    if (config_is_foreign(model)) {
        self->shared.state->report.cost_model_failed = true;
        g_autofree char *reason = g_strdup_printf("%s, in the cost model %s", end->cause.reason,
                                                  gb_config_descriptor(model)->name);
        g_strlcpy(end->cause.reason, reason, sizeof end->cause.reason);
    }
    return GB_OK;
}

/* One request to the first child, with no second try. Returns the child's own error too. */
static gb_status exchange(service *self, const child_request *request, const void *rest,
                          size_t size, fault *died, gb_error *error) {
    child *who = self->children;
    TRY(service_make_ready(self, who, error));
    service_send(self, who, request, rest, size);
    ending end = service_await(self, who);
    TRY(service_explain_loading(self, &end, error));
    if (end.error.status != GB_OK) {
        *error = end.error;
        return error->status;
    }
    *died = end.cause;
    return GB_OK;
}

gb_status service_prepare(service *self, gb_error *error) {
    fault died = {0};
    TRY(exchange(self, &(child_request){.kind = REQUEST_PREPARE}, NULL, 0, &died, error));
    return died.outcome == GB_SOLVED
               ? GB_OK
               : gb_fail(error, GB_FINDING, "its preparation %s", died.reason);
}

gb_status service_call(service *self, service_work *work, GByteArray *bytes, fault *died,
                       gb_error *error) {
    child_request request = {.kind = REQUEST_CALL, .work = work};
    TRY(exchange(self, &request, bytes->data, bytes->len, died, error));
    if (died->outcome == GB_SOLVED) {
        g_byte_array_append(g_byte_array_set_size(bytes, 0), self->message->data,
                            self->message->len);
    }
    return GB_OK;
}
