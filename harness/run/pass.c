#include "run/pass.h"

#include "base/clock.h"
#include "process/deadline.h"
#include "process/instructions.h"

#include <stdio.h>

enum {
    WARM_UP_NS = 2000000,
    WARM_UP_QUERIES = 64,
    /* Cold caches do not show in a query that takes longer than this. */
    LONG_QUERY_NS = 20000000
};

typedef struct trial_server {
    const instance *map;
    const gb_config *config;
    board *shared;
    int channel;

    trial *opened;
    row_batch *details;
    GArray *answered; /* size_t: rising places of queries that it has answered */
    int64_t last_ns;
} trial_server;

static void reply(const trial_server *self, int64_t kind, const void *bytes, size_t size) {
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)&kind, sizeof kind);
    g_byte_array_append(message, bytes, (guint)size);
    fflush(stdout); /* a plugin's */
    message_send(self->channel, message->data, message->len);
}

static void reply_failure(const trial_server *self, const gb_error *error) {
    fault found = {.outcome = error->status == GB_NO_MEMORY ? GB_MEMORY_LIMIT : GB_CRASHED};
    g_snprintf(found.reason, sizeof found.reason, "failed with '%s'", error->message);
    reply(self, PASS_FAILED, &found, sizeof found);
}

static void note_figures(const trial_server *self) {
    preparation figures = trial_preparation(self->opened);
    /* The search may have been prepared anew since the last rows were sent. */
    figures.allocated_bytes = MAX(figures.allocated_bytes, self->shared->figures.allocated_bytes);
    self->shared->figures = figures;
}

static gb_status prepare(trial_server *self, gb_error *error) {
    self->shared->bound = timed_search_bound(self->map, self->config);
    TRY(trial_open(self->map, self->config, &self->opened, error));
    note_figures(self);
    self->shared->prepared = true;
    return GB_OK;
}

static size_t attempt_index(const trial_server *self, size_t position, int32_t repetition) {
    return position * (size_t)self->map->source->repetitions + (size_t)repetition;
}

/* Keeps the last few queries that come before `place`. */
static void trim_answered(GArray *answered, size_t place) {
    guint count = answered->len;
    while (count > 0 && g_array_index(answered, size_t, count - 1) >= place) {
        count--;
    }
    g_array_set_size(answered, count);
    if (count > WARM_UP_QUERIES) {
        g_array_remove_range(answered, 0, count - WARM_UP_QUERIES);
    }
}

/* Other algorithms have had the caches since the last pass. Earlier queries refill them without
 * teaching the branch predictor the ones to be timed; only a new process has to use those. */
static void warm_up(trial_server *self, const pass_request *request) {
    trim_answered(self->answered, span_place(&request->claim, request->first));
    if (problem_changes(self->map->task) || self->last_ns > LONG_QUERY_NS ||
        instructions_counted()) {
        return;
    }
    const problem_query *queries = self->map->task->queries;
    int64_t end = clock_ns() + WARM_UP_NS;
    for (guint i = self->answered->len; i > 0 && clock_ns() < end; i--) {
        trial_warm_up(self->opened, &queries[g_array_index(self->answered, size_t, i - 1)]);
    }
    size_t own_end = self->answered->len ? 0 : MIN(request->end, request->first + WARM_UP_QUERIES);
    for (size_t position = request->first; position < own_end && clock_ns() < end; position++) {
        size_t index = attempt_index(self, position, request->first_repetition);
        if (!self->shared->attempts[index].done) {
            self->shared->current = index;
            trial_warm_up(self->opened, &queries[span_place(&request->claim, position)]);
        }
    }
}

static bool has_rows(const row_batch *batch) {
    guint count = 0;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        count |= batch->rows[kind]->len;
    }
    return count > 0;
}

static gb_status make_attempt(trial_server *self, size_t place, size_t index, gb_error *error) {
    attempt *slot = &self->shared->attempts[index];
    TRY(trial_ask(self->opened, &self->map->task->queries[place], &slot->answer, self->details,
                  error));
    self->last_ns = slot->answer.time_ns;
    slot->has_details = has_rows(self->details);
    if (slot->has_details) {
        g_autoptr(GByteArray) packed = g_byte_array_new();
        row_batch_pack(self->details, packed);
        reply(self, (int64_t)index, packed->data, packed->len);
        row_batch_clear(self->details);
    }
    note_figures(self);
    atomic_thread_fence(memory_order_release); /* the worker may be looking */
    slot->done = true;

    GArray *answered = self->answered;
    if (answered->len == 0 || g_array_index(answered, size_t, answered->len - 1) < place) {
        g_array_append_val(answered, place);
    }
    return GB_OK;
}

static gb_status make_pass(trial_server *self, const pass_request *request, gb_error *error) {
    warm_up(self, request);
    int64_t start = clock_ns();
    for (int32_t repetition = request->first_repetition; repetition < request->end_repetition;
         repetition++) {
        for (size_t position = request->first; position < request->end; position++) {
            size_t index = attempt_index(self, position, repetition);
            if (self->shared->attempts[index].done) {
                continue;
            }
            self->shared->current = index;
            TRY(make_attempt(self, span_place(&request->claim, position), index, error));
            if (request->budget_ns && clock_ns() - start > request->budget_ns) {
                break;
            }
        }
    }
    self->shared->busy_ns += clock_ns() - start;
    return GB_OK;
}

void pass_serve(const instance *map, const gb_config *config, board *shared, int channel) {
    trial_server self = {.map = map,
                         .config = config,
                         .shared = shared,
                         .channel = channel,
                         .details = row_batch_create(),
                         .answered = g_array_new(FALSE, FALSE, sizeof(size_t))};
    deadline_show(&shared->kill_at);
    g_autoptr(GByteArray) message = g_byte_array_new();
    gb_error error = {0};
    while (message_receive(channel, message) && message->len == sizeof(pass_request)) {
        if ((!shared->prepared && prepare(&self, &error) != GB_OK) ||
            make_pass(&self, (const pass_request *)message->data, &error) != GB_OK) {
            reply_failure(&self, &error);
            break;
        }
        reply(&self, PASS_FINISHED, NULL, 0);
    }
    trial_close(self.opened);
    row_batch_destroy(self.details);
    g_array_unref(self.answered);
    reply(&self, PASS_FINISHED, NULL, 0);
}
