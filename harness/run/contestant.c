#include "run/contestant.h"

#include "base/clock.h"
#include "journey/journey.h"
#include "process/instructions.h"
#include "process/machine.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MOST_RETRIES = 2,
    /* What the process needs beside the search: stack, pages of the parent's that it writes to,
     * and the unused ends of huge pages. */
    OWN_BYTES = 32 << 20,
    CHANGING_CELL_BYTES = 128, /* its own maps, grid and referee */
    CALLGRIND_BYTES = 256 << 20
};

static size_t board_size(const contestant *self) {
    return sizeof(board) + self->attempt_count * sizeof(attempt);
}

static int64_t allowed_bytes(const venue *place) {
    int64_t limit = place->source->limits.memory_bytes;
    if (!limit) {
        return machine_allowed_bytes();
    }
    const gb_terrain *terrain = &place->task->terrain;
    int64_t cells = (int64_t)terrain->width * terrain->height;
    return limit + OWN_BYTES + (problem_changes(place->task) ? cells * CHANGING_CELL_BYTES : 0) +
           (instructions_counted() ? CALLGRIND_BYTES : 0);
}

void contestant_init(contestant *self, const venue *place, int32_t algorithm_index,
                     size_t most_queries) {
    *self = (contestant){
        .place = place,
        .algorithm = algorithm_index,
        .attempt_count = most_queries * (size_t)place->source->repetitions,
        .reasons = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .rows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref)};
    self->shared = shared_create(board_size(self));
    madvise(self->shared, board_size(self), MADV_DONTFORK); /* out of other plugins' reach */
    self->shared->bound = NAN;
    self->shared->figures = (preparation){-1, -1, -1};
    self->guard =
        (watchdog){.kill_at = &self->shared->kill_at, .allowed_bytes = allowed_bytes(place)};
}

void contestant_rest(contestant *self) {
    if (!self->guard.child.id) {
        return;
    }
    g_autoptr(GByteArray) message = g_byte_array_new();
    fault found;
    message_send(self->guard.child.channel, NULL, 0);
    if (!watchdog_receive(&self->guard, message, &found) && !found.from_outside) {
        warning("%s %s while cleaning up after %s; its rows stand",
                self->place->source->algorithms[self->algorithm].label, found.reason,
                self->place->task->name);
    }
    process_stop(&self->guard.child);
}

void contestant_finish(contestant *self) {
    contestant_rest(self);
    shared_destroy(self->shared, board_size(self));
    g_hash_table_unref(self->reasons);
    g_hash_table_unref(self->rows);
}

void contestant_begin_claim(contestant *self, const span *claim) {
    size_t count = claim->count * (size_t)self->place->source->repetitions;
    for (size_t i = 0; i < count; i++) {
        self->shared->attempts[i].done = false;
    }
    self->shared->busy_ns = 0;
    g_hash_table_remove_all(self->reasons);
    g_hash_table_remove_all(self->rows);
}

bool contestant_has_answered(const contestant *self, size_t position) {
    size_t repetitions = (size_t)self->place->source->repetitions;
    for (size_t index = position * repetitions; index < (position + 1) * repetitions; index++) {
        bool rows_on_their_way = problem_changes(self->place->task) &&
                                 !g_hash_table_contains(self->rows, GSIZE_TO_POINTER(index)) &&
                                 !g_hash_table_contains(self->reasons, GSIZE_TO_POINTER(index));
        if (!self->shared->attempts[index].done || rows_on_their_way) {
            return false;
        }
    }
    atomic_thread_fence(memory_order_acquire);
    return true;
}

static void serve(void *user, int channel) {
    contestant *self = user;
    pass_serve(self->place, self->algorithm, self->shared, channel);
}

static gb_status start(contestant *self, gb_error *error) {
    self->shared->prepared = false;
    self->shared->kill_at = 0;
    madvise(self->shared, board_size(self), MADV_DOFORK);
    gb_status status = watchdog_start(&self->guard, serve, self, error);
    madvise(self->shared, board_size(self), MADV_DONTFORK);
    return status;
}

/* False, with the process stopped, if the pass ended in a fault. */
static bool exchange(contestant *self, const pass_request *request, fault *found) {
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
        g_hash_table_insert(self->rows, GSIZE_TO_POINTER(kind),
                            g_bytes_new(rest, message->len - sizeof kind));
    }
    return false;
}

static void blame(contestant *self, size_t index, const fault *found) {
    self->shared->attempts[index] = (attempt){.done = true,
                                              .answer = walk_without_path(found->outcome),
                                              .counters = {-1, -1, -1, -1, -1, -1},
                                              .time_ns = -1,
                                              .instructions = -1};
    g_hash_table_remove(self->rows, GSIZE_TO_POINTER(index));
    g_hash_table_insert(
        self->reasons, GSIZE_TO_POINTER(index),
        g_strconcat(self->disqualified ? "its preparation " : "it ", found->reason, NULL));
}

/* The indices of the attempts that a request asks for and that are not done, in its order. */
static GArray *pending_attempts(const contestant *self, const pass_request *request) {
    GArray *pending = g_array_new(FALSE, FALSE, sizeof(size_t));
    size_t repetitions = (size_t)self->place->source->repetitions;
    for (int32_t repetition = request->first_repetition; repetition < request->end_repetition;
         repetition++) {
        for (size_t position = request->first; position < request->end; position++) {
            size_t index = position * repetitions + (size_t)repetition;
            if (!self->shared->attempts[index].done) {
                g_array_append_val(pending, index);
            }
        }
    }
    return pending;
}

static void record_fault(contestant *self, const fault *found) {
    size_t current = self->shared->current;
    if (!self->shared->prepared) {
        self->disqualified = true;
        self->disqualification = *found;
    } else if (current < self->attempt_count && !self->shared->attempts[current].done) {
        blame(self, current, found);
    }
}

/* One request to the process. A pass that somebody else stopped or killed says nothing about the
 * search, and is made again. */
static gb_status try_pass(contestant *self, const pass_request *request, const GArray *pending,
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
                    self->place->source->algorithms[self->algorithm].label,
                    self->place->task->name);
        }
        if (!(stopped || found.from_outside) || last_try) {
            if (!finished) {
                record_fault(self, &found);
            }
            return GB_OK;
        }
        process_stop(&self->guard.child);
        for (guint i = 0; i < pending->len; i++) {
            self->shared->attempts[g_array_index(pending, size_t, i)].done = false;
        }
    }
}

gb_status contestant_pass(contestant *self, pass_request *request, gb_error *error) {
    int64_t began = clock_ns();
    for (bool again = false;; again = true) {
        g_autoptr(GArray) pending = pending_attempts(self, request);
        for (guint i = 0; self->disqualified && i < pending->len; i++) {
            blame(self, g_array_index(pending, size_t, i), &self->disqualification);
        }
        if (pending->len == 0 || self->disqualified) {
            return GB_OK;
        }
        size_t reached =
            g_array_index(pending, size_t, 0) / (size_t)self->place->source->repetitions;
        if (again && request->budget_ns && reached > request->first &&
            clock_ns() - began > request->budget_ns) {
            request->end = reached;
            return GB_OK;
        }
        TRY(try_pass(self, request, pending, error));
    }
}
