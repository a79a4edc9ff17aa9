#include "run/runner.h"

#include "base/clock.h"
#include "trial/trial.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_RETRIES = 2 };

static size_t board_size(const runner *self) {
    return sizeof(board) + self->attempt_count * (sizeof(attempt) + sizeof(bool));
}

void runner_init(runner *self, size_t most_queries) {
    self->attempt_count = most_queries * (size_t)self->source->repetitions;
    self->details = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)row_batch_destroy);
    self->shared = shared_create(board_size(self));
    madvise(self->shared, board_size(self), MADV_DONTFORK); /* out of other plugins' reach */
    self->done = (bool *)(self->shared->attempts + self->attempt_count);
    self->shared->bound = NAN;
    self->shared->process_bytes = -1;
    self->shared->figures = PREPARATION_UNKNOWN;
    self->guard = (watchdog){.kill_at = &self->shared->kill_at,
                             .allowed_bytes = trial_allowed_bytes(self->task)};
}

void runner_rest(runner *self) {
    if (!self->guard.child.id) {
        return;
    }
    g_autoptr(GByteArray) message = g_byte_array_new();
    fault found;
    message_send(self->guard.child.channel, NULL, 0);
    if (!watchdog_receive(&self->guard, message, &found) && !found.from_outside) {
        warning("%s %s while cleaning up after %s; its rows stand",
                self->source->algorithms[self->algorithm].label, found.reason, self->task->name);
    }
    process_stop(&self->guard.child);
}

void runner_finish(runner *self) {
    runner_rest(self);
    shared_destroy(self->shared, board_size(self));
    g_hash_table_unref(self->details);
}

void runner_begin_claim(runner *self, const span *claim) {
    memset(self->done, 0, claim->count * (size_t)self->source->repetitions * sizeof(bool));
    self->shared->busy_ns = 0;
    g_hash_table_remove_all(self->details);
}

bool runner_has_answered(const runner *self, size_t position) {
    size_t repetitions = (size_t)self->source->repetitions;
    for (size_t index = position * repetitions; index < (position + 1) * repetitions; index++) {
        const attempt *made = &self->shared->attempts[index];
        bool done = self->done[index];
        atomic_thread_fence(memory_order_acquire);
        if (!done || (made->has_details && !runner_details(self, index))) {
            return false;
        }
    }
    return true;
}

const row_batch *runner_details(const runner *self, size_t index) {
    return self->shared->attempts[index].has_details
               ? g_hash_table_lookup(self->details, GSIZE_TO_POINTER(index))
               : NULL;
}

static row_batch *new_details(runner *self, size_t index) {
    row_batch *details = row_batch_create();
    g_hash_table_insert(self->details, GSIZE_TO_POINTER(index), details);
    return details;
}

static void serve(void *user, int channel) {
    runner *self = user;
    pass_serve(self->map, self->source->algorithms[self->algorithm].config, self->shared,
               self->done, channel);
}

static gb_status start(runner *self, gb_error *error) {
    self->shared->prepared = false;
    self->shared->kill_at = 0;
    madvise(self->shared, board_size(self), MADV_DOFORK);
    gb_status status = watchdog_start(&self->guard, serve, self, error);
    madvise(self->shared, board_size(self), MADV_DONTFORK);
    return status;
}

/* False, with the process stopped, if the pass ended in a fault. */
static bool exchange(runner *self, const pass_request *request, fault *found) {
    g_autoptr(GByteArray) message = g_byte_array_new();
    message_send(self->guard.child.channel, request, sizeof *request);
    while (watchdog_receive(&self->guard, message, found)) {
        int64_t kind = 0;
        memcpy(&kind, message->data, sizeof kind);
        const guint8 *rest = message->data + sizeof kind;
        if (kind == PASS_FINISHED) {
            return true;
        }
        if (kind == PASS_FAILED) {
            memcpy(found, rest, sizeof *found);
            process_stop(&self->guard.child);
            return false;
        }
        row_batch_unpack(new_details(self, (size_t)kind), rest, message->len - sizeof kind);
    }
    return false;
}

static void blame(runner *self, size_t index, const fault *found) {
    self->shared->attempts[index] =
        (attempt){.has_details = true, .answer = answer_missing(found->outcome)};
    self->done[index] = true;
    g_autofree char *reason =
        g_strconcat(self->disqualified ? "its preparation " : "it ", found->reason, NULL);
    details_add_reason(new_details(self, index), reason);
}

/* The indices of the attempts that a request asks for and that are not done, in its order. */
static GArray *pending_attempts(const runner *self, const pass_request *request) {
    GArray *pending = g_array_new(FALSE, FALSE, sizeof(size_t));
    size_t repetitions = (size_t)self->source->repetitions;
    for (int32_t repetition = request->first_repetition; repetition < request->end_repetition;
         repetition++) {
        for (size_t position = request->first; position < request->end; position++) {
            size_t index = position * repetitions + (size_t)repetition;
            if (!self->done[index]) {
                g_array_append_val(pending, index);
            }
        }
    }
    return pending;
}

static void record_fault(runner *self, const fault *found) {
    size_t current = self->shared->current;
    if (!self->shared->prepared) {
        self->disqualified = true;
        self->disqualification = *found;
    } else if (current < self->attempt_count && !self->done[current]) {
        blame(self, current, found);
    }
}

/* One request to the process. A pass that somebody else stopped or killed says nothing about the
 * search, and is made again. */
static gb_status try_pass(runner *self, const pass_request *request, const GArray *pending,
                          gb_error *error) {
    for (int retries = 0;; retries++) {
        if (!self->guard.child.id) {
            TRY(start(self, error));
        }
        bool last_try = retries == MOST_RETRIES;
        self->guard.ends_after_stop = !last_try;
        watchdog_forget_stops(&self->guard);
        self->shared->current = g_array_index(pending, size_t, 0);
        fault found = {0};
        bool finished = exchange(self, request, &found);
        bool stopped = watchdog_saw_stop(&self->guard);
        self->guard.ends_after_stop = false;
        if (stopped && last_try) {
            warning("%s was suspended again and again on %s, so some of its times are too long",
                    self->source->algorithms[self->algorithm].label, self->task->name);
        }
        if (!(stopped || found.from_outside) || last_try) {
            if (!finished) {
                record_fault(self, &found);
            }
            return GB_OK;
        }
        process_stop(&self->guard.child);
        for (guint i = 0; i < pending->len; i++) {
            self->done[g_array_index(pending, size_t, i)] = false;
        }
    }
}

gb_status runner_pass(runner *self, pass_request *request, gb_error *error) {
    int64_t began = clock_ns();
    for (bool again = false;; again = true) {
        g_autoptr(GArray) pending = pending_attempts(self, request);
        for (guint i = 0; self->disqualified && i < pending->len; i++) {
            blame(self, g_array_index(pending, size_t, i), &self->disqualification);
        }
        if (pending->len == 0 || self->disqualified) {
            return GB_OK;
        }
        size_t reached = g_array_index(pending, size_t, 0) / (size_t)self->source->repetitions;
        if (again && request->budget_ns && reached > request->first &&
            clock_ns() - began > request->budget_ns) {
            request->end = reached;
            return GB_OK;
        }
        TRY(try_pass(self, request, pending, error));
    }
}
