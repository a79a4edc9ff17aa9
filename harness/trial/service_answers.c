/* Getting answers from the service's children: which child is asked, and which answer a fault is
 * laid on. */
#include "trial/service_state.h"

#include "base/clock.h"
#include "process/instructions.h"
#include "process/machine.h"

#include <math.h>
#include <string.h>

enum {
    MOST_RETRIES = 2,

    /* A longer preparation is not paid for again only to give a repetition a child of its own. */
    LONG_SETUP_NS = 250000000,
    /* A child that is ready this soon stays between passes only while there is ample room. */
    QUICK_SETUP_NS = 50000000,
    AMPLE_BYTES = 256 << 20,
    EMPTY_CHILD_BYTES = 1 << 20,
    MOST_KEPT_CHILDREN = 200
};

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
    details_add_reason(service_new_details(self, index), reason);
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
    state->answered_count = 0; /* warming up on one of them may be what caused it */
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
        TRY(service_make_ready(self, who, error));
        bool last_try = retries == MOST_RETRIES;
        bool was_reused = who->is_reused;
        who->guard.ends_after_stop = !last_try;
        int stops = who->guard.stops_before = watchdog_stops();
        self->shared.state->current = g_array_index(pending, size_t, 0);
        service_send(self, who, request, NULL, 0);
        ending end = service_await(self, who);
        bool stopped = watchdog_stops() != stops;
        who->guard.ends_after_stop = false;
        if (stopped && last_try) {
            warning("%s was suspended again and again on %s, so some of its times are too long",
                    self->definition.search->label, self->loaded.task->name);
        }
        bool was_burdened = was_reused && end.cause.outcome == GB_MEMORY_LIMIT;
        if (!(stopped || end.cause.from_outside || was_burdened) || last_try) {
            TRY(service_explain_loading(self, &end, error));
            if (!(*finished = end.finished)) {
                record_fault(self, request, &end);
            }
            return GB_OK;
        }
        service_stop_child(self, who);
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
    return state->report.figures.prepare_ns < QUICK_SETUP_NS && !state->has_programs &&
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

/* Counts of instructions do not differ between processes, and only one that is asked often shows a
 * rare stall. */
static child *child_for(service *self, int32_t repetition) {
    child *own = &self->children[repetition_block(repetition, (int32_t)self->shared.repetitions)];
    bool is_affordable = !instructions_counted() && self->shared.state->setup_ns < LONG_SETUP_NS &&
                         (restarts_cheaply(self) || has_room_for_child(self));
    return own->is_loaded || is_affordable ? own : self->children;
}

gb_status service_pass(service *self, pass_request *request, gb_error *error) {
    child *who = child_for(self, request->first_repetition);
    child_request sent = {.kind = REQUEST_PASS, .pass = *request};
    bool finished = false;
    service_leave_room(self, who);
    TRY(get_answers(self, who, &sent, &finished, error));
    request->end = sent.pass.end;
    service_room *room = self->definition.room;
    if (!has_room_for_child(self)) {
        service_end_child(self, who);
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
