/* The trial service's own side: it starts the children, and lays their faults on the right
 * answers. No other file starts a process that runs a trial. */
#include "trial/board.h"

#include "base/clock.h"
#include "plugins/plugins.h"
#include "process/instructions.h"
#include "process/machine.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MOST_RETRIES = 2,
    MANY_PROBLEMS = 500,
    SMALL_MAP_CELLS = 128 * 128,

    /* What a child needs beside the search: stack, pages of the parent's that it writes to, and
     * the unused ends of huge pages. */
    OWN_BYTES = 32 << 20,
    OWN_MAP_CELL_BYTES = 128, /* for a map, grid and referee that it does not inherit */
    CALLGRIND_BYTES = 256 << 20,

    /* A longer preparation is not paid for again only to give a repetition a child of its own. */
    LONG_SETUP_NS = 250000000,
    /* A child that is ready this soon stays between passes only while there is ample room. */
    QUICK_SETUP_NS = 50000000,
    AMPLE_BYTES = 256 << 20,
    EMPTY_CHILD_BYTES = 1 << 20,
    MOST_KEPT_CHILDREN = 200
};

typedef struct child {
    watchdog guard;
    bool is_loaded;     /* with the service's present problem */
    bool is_reused;     /* it has served another */
    int64_t held_bytes; /* as counted in the room; 0 if it is not */
} child;

struct service {
    service_definition definition;
    bool is_foreign;
    board shared;
    size_t shared_size, posed;
    GHashTable *details; /* row_batch, by the index of an attempt that has some */
    GByteArray *message;
    child children[MOST_REPETITION_BLOCKS];

    service_problem loaded; /* its task is NULL if there is none */
    bool disqualified;      /* it could not be prepared, and every attempt gets this fault */
    fault disqualification;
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

static void leave_room(const service *self, child *who) {
    if (who->held_bytes) {
        self->definition.room->children--;
        self->definition.room->held_bytes -= who->held_bytes;
        who->held_bytes = 0;
    }
}

static void stop(service *self, child *who) {
    service_report *report = &self->shared.state->report;
    if (report->process_bytes >= 0 && !who->is_reused) {
        report->process_bytes = MAX(report->process_bytes, who->guard.family_bytes);
    }
    process_stop(&who->guard.child);
    leave_room(self, who);
    *who = (child){0};
}

static void send_request(service *self, const child *who, const child_request *request,
                         const void *rest, size_t size) {
    g_byte_array_set_size(self->message, 0);
    g_byte_array_append(self->message, (const guint8 *)request, sizeof *request);
    g_byte_array_append(self->message, rest, (guint)size);
    message_send(who->guard.child.channel, self->message->data, self->message->len);
}

static row_batch *new_details(service *self, size_t index) {
    row_batch *details = row_batch_create();
    g_hash_table_insert(self->details, GSIZE_TO_POINTER(index), details);
    return details;
}

/* How a request ended. Unless it finished, the child is gone. */
typedef struct ending {
    bool finished; /* the rest of the reply is then in the service's message */
    fault cause;
    gb_error error; /* that the child returned, if it did not die */
} ending;

static ending await_reply(service *self, child *who) {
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
        row_batch_unpack(new_details(self, (size_t)kind), self->message->data, self->message->len);
    }
    stop(self, who);
    return end;
}

/* Has the search cleaned up, for REQUEST_UNLOAD or REQUEST_END. */
static void clean_up(service *self, child *who, request_kind kind) {
    send_request(self, who, &(child_request){.kind = kind}, NULL, 0);
    ending end = await_reply(self, who);
    if (!end.finished && !end.cause.from_outside && self->definition.search &&
        !self->definition.is_silent) {
        warning("%s %s while cleaning up after %s; its rows stand", self->definition.search->label,
                end.cause.reason, self->loaded.task ? self->loaded.task->name : "its last problem");
    }
}

static void end_child(service *self, child *who) {
    if (who->guard.child.id) {
        clean_up(self, who, REQUEST_END);
        stop(self, who);
    }
}

void service_restart(service *self) {
    for (size_t i = 0; i < MOST_REPETITION_BLOCKS; i++) {
        end_child(self, &self->children[i]);
    }
    self->shared.state->answered_count = 0;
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
        if (!may_reuse || !(self->loaded.takes_any_child || self->shared.state->has_programs)) {
            end_child(self, who);
        }
    }
    self->loaded = (service_problem){0};
}

size_t service_lookahead(const algorithm *search) {
    return MAX(config_batch_size(search->config), 1);
}

bool is_one_of_many_small(const experiment *source, const problem *task) {
    return source->problem_count > MANY_PROBLEMS &&
           (int64_t)task->terrain.width * task->terrain.height <= SMALL_MAP_CELLS;
}

void service_load(service *self, const service_problem *next) {
    service_unload(self);
    if (!next->takes_any_child && !self->shared.state->has_programs) {
        service_restart(self);
    }
    self->loaded = *next;
    self->disqualified = next->broken;
    self->disqualification = next->broken ? *next->broken : (fault){0};
    board_state *state = self->shared.state;
    state->report = (service_report){.bound = NAN,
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

/* Sees to it that the child runs and has the problem. */
static gb_status make_ready(service *self, child *who, gb_error *error) {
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
        send_request(self, who, &request, rest->data, rest->len);
    }
    who->is_loaded = true;
    who->guard.allowed_bytes = allowed_bytes(self, who);
    return GB_OK;
}

/* A problem that cannot be made is the caller's error, and a death meanwhile the cost model's. */
static gb_status explain_loading(service *self, ending *end, gb_error *error) {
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
    TRY(make_ready(self, who, error));
    send_request(self, who, request, rest, size);
    ending end = await_reply(self, who);
    TRY(explain_loading(self, &end, error));
    if (end.error.status != GB_OK) {
        *error = end.error;
        return error->status;
    }
    *died = end.cause;
    return GB_OK;
}

gb_status service_prepare(service *self, gb_error *error) {
    fault died;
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

void service_pose(service *self, const problem_query *queries, size_t count) {
    memcpy(self->shared.queries, queries, count * sizeof *queries);
    memset(self->shared.done, 0, count * self->shared.repetitions * sizeof(bool));
    self->posed = count;
    self->shared.state->report.busy_ns = 0;
    g_hash_table_remove_all(self->details);
}

static const row_batch *details_of(const service *self, size_t index) {
    return self->shared.attempts[index].has_details
               ? g_hash_table_lookup(self->details, GSIZE_TO_POINTER(index))
               : NULL;
}

bool service_has_answered(const service *self, size_t position) {
    for (int32_t repetition = 0; (size_t)repetition < self->shared.repetitions; repetition++) {
        size_t index = attempt_index(&self->shared, position, repetition);
        bool done = self->shared.done[index];
        atomic_thread_fence(memory_order_acquire);
        if (!done || (self->shared.attempts[index].has_details && !details_of(self, index))) {
            return false;
        }
    }
    return true;
}

/* A repetition must not profit from what its child remembers of an earlier one. */
const trial_answer *service_answer(service *self, size_t position, int32_t repetition,
                                   const row_batch **details) {
    size_t index = attempt_index(&self->shared, position, repetition);
    const attempt *attempts = self->shared.attempts;
    size_t first = index;
    if (repetition > 0 && attempts[index].child && self->is_foreign) {
        first = attempt_index(&self->shared, position, 0);
        while (attempts[first].child != attempts[index].child) {
            first++;
        }
    }
    if (first != index) {
        const trial_answer *again = &attempts[index].answer;
        self->shared.state->report.depends_on_earlier |=
            answers_differ(&attempts[first].answer, again);
        index = first_answer_stands(&attempts[first].answer, again) ? first : index;
    }
    *details = details_of(self, index);
    return &attempts[index].answer;
}

static void blame(service *self, size_t index, const fault *cause, const char *when) {
    self->shared.attempts[index] =
        (attempt){.has_details = true, .answer = answer_missing(cause->outcome)};
    self->shared.done[index] = true;
    g_autofree char *reason =
        g_strconcat(self->disqualified ? "its preparation " : "it ", cause->reason, when, NULL);
    details_add_reason(new_details(self, index), reason);
}

/* The indices of the attempts that a request asks for and that are not done, in its order. */
static GArray *pending_attempts(const service *self, const pass_request *request) {
    GArray *pending = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (int32_t repetition = request->first_repetition; repetition < request->end_repetition;
         repetition++) {
        for (size_t position = request->first; position < request->end; position++) {
            size_t index = attempt_index(&self->shared, position, repetition);
            if (!self->shared.done[index]) {
                g_array_append_val(pending, index);
            }
        }
    }
    return pending;
}

static void record_fault(service *self, const child_request *request, const ending *end) {
    board_state *state = self->shared.state;
    if (state->stage != STAGE_ANSWERING) {
        self->disqualified = true;
        self->disqualification = end->cause;
        state->report.refusal = end->error;
    } else if (state->current >= self->posed * self->shared.repetitions) {
        return; /* a plugin has overwritten it */
    } else if (!self->shared.done[state->current]) {
        blame(self, state->current, &end->cause, "");
    } else if (request->kind == REQUEST_ASK) {
        blame(self, state->current, &end->cause, " while it was watched");
    }
}

/* One request to a child. It is made again if somebody else stopped or killed the child, or if
 * memory ran out in one that may hold some from other problems: neither is this query's fault. */
static gb_status try_request(service *self, child *who, const child_request *request,
                             const GArray *pending, bool *finished, gb_error *error) {
    for (int retries = 0;; retries++) {
        TRY(make_ready(self, who, error));
        bool last_try = retries == MOST_RETRIES;
        bool was_reused = who->is_reused;
        who->guard.ends_after_stop = !last_try;
        int stops = who->guard.stops_before = watchdog_stops();
        self->shared.state->current = g_array_index(pending, size_t, 0);
        send_request(self, who, request, NULL, 0);
        ending end = await_reply(self, who);
        bool stopped = watchdog_stops() != stops;
        who->guard.ends_after_stop = false;
        if (stopped && last_try) {
            warning("%s was suspended again and again on %s, so some of its times are too long",
                    self->definition.search->label, self->loaded.task->name);
        }
        bool was_burdened = was_reused && end.cause.outcome == GB_MEMORY_LIMIT;
        if (!(stopped || end.cause.from_outside || was_burdened) || last_try) {
            TRY(explain_loading(self, &end, error));
            if (!(*finished = end.finished)) {
                record_fault(self, request, &end);
            }
            return GB_OK;
        }
        stop(self, who);
        for (guint i = 0; i < pending->len; i++) {
            self->shared.done[g_array_index(pending, size_t, i)] = false;
        }
    }
}

/* `*finished` is whether the last request to the child was. */
static gb_status get_answers(service *self, child *who, child_request *request, bool *finished,
                             gb_error *error) {
    pass_request *pass = &request->pass;
    int64_t began = clock_ns();
    for (bool again = false;; again = true) {
        g_autoptr(GArray) pending = pending_attempts(self, pass);
        for (guint i = 0; self->disqualified && i < pending->len; i++) {
            blame(self, g_array_index(pending, size_t, i), &self->disqualification, "");
        }
        if (pending->len == 0 || self->disqualified) {
            return GB_OK;
        }
        size_t reached = g_array_index(pending, size_t, 0) / self->shared.repetitions;
        if (again && pass->budget_ns && reached > pass->first &&
            clock_ns() - began > pass->budget_ns) {
            pass->end = reached;
            return GB_OK;
        }
        TRY(try_request(self, who, request, pending, finished, error));
    }
}

static int64_t child_bytes(const service *self) {
    const service_report *report = &self->shared.state->report;
    return MAX(MAX(report->process_bytes, report->figures.prepare_bytes), 0) + EMPTY_CHILD_BYTES;
}

static bool restarts_cheaply(const service *self) {
    const board_state *state = self->shared.state;
    /* A program would lose what its compiler has learnt, and a changing map its place. */
    return state->setup_ns < QUICK_SETUP_NS && !state->has_programs &&
           !state->report.depends_on_earlier && !trial_kind_of(self->loaded.task)->changes_map;
}

static bool has_room_for_child(const service *self) {
    const service_room *room = self->definition.room;
    int64_t budget = machine_memory_bytes() / 2;
    budget = restarts_cheaply(self) ? MIN(budget, AMPLE_BYTES) : budget;
    return !room || room->children == 0 ||
           (room->children < MOST_KEPT_CHILDREN &&
            room->held_bytes + child_bytes(self) <= budget / room->shares);
}

static child *child_for(service *self, int32_t repetition) {
    child *own = &self->children[repetition_block(repetition, (int32_t)self->shared.repetitions)];
    bool is_affordable = self->shared.state->setup_ns < LONG_SETUP_NS &&
                         (restarts_cheaply(self) || has_room_for_child(self));
    return own->is_loaded || is_affordable ? own : self->children;
}

gb_status service_pass(service *self, pass_request *request, gb_error *error) {
    child *who = child_for(self, request->first_repetition);
    child_request sent = {.kind = REQUEST_PASS, .pass = *request};
    bool finished = false;
    leave_room(self, who);
    TRY(get_answers(self, who, &sent, &finished, error));
    request->end = sent.pass.end;
    service_room *room = self->definition.room;
    if (!has_room_for_child(self)) {
        end_child(self, who);
    } else if (room && who->guard.child.id) {
        who->held_bytes = child_bytes(self);
        room->held_bytes += who->held_bytes;
        room->children++;
    }
    return GB_OK;
}

gb_status service_ask(service *self, const problem_query *query, ask_options options,
                      service_reply *reply, gb_error *error) {
    recording_init(&reply->shown);
    reply->rows = row_batch_create();
    service_pose(self, query, 1);
    child_request request = {
        .kind = REQUEST_ASK, .pass = {.end = 1, .end_repetition = 1}, .asked = options};
    bool finished = false;
    TRY(get_answers(self, self->children, &request, &finished, error));
    if (finished) {
        recording_unpack(&reply->shown, self->message->data);
    }
    const row_batch *details = NULL;
    reply->answer = *service_answer(self, 0, 0, &details);
    answered_query asked = {.query = query,
                            .search = self->definition.search,
                            .bound = self->shared.state->report.bound,
                            .settled = {.optimum = NAN}};
    answer_add_rows(&reply->answer, details, &asked, reply->rows);
    return GB_OK;
}
