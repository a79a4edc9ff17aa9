#include "run/pass.h"

#include "base/clock.h"
#include "process/deadline.h"
#include "process/instructions.h"
#include "process/usage.h"

#include <stdio.h>
#include <string.h>

enum {
    WARM_UP_NS = 2000000,
    SHORT_QUERY_NS = 2000, /* beside which a look at the clock is not free */
    SHORT_QUERIES_A_LOOK = 16,
    STRETCH_ATTEMPTS = 1024,
    CACHE_LINE = 64,
    CHEAP_START_NS = 50000000,
    STRETCH_NS = 50000000, /* of attempts that are disturbed or not together */
    /* Cold caches do not show in a query that takes longer than this. */
    LONG_QUERY_NS = 20000000
};

typedef struct trial_server {
    const instance *map;
    const gb_config *config;
    board *shared;
    bool *done;
    int channel;

    trial *opened;
    row_batch *details;
    int64_t last_ns;
    memory_mark unprepared;

    bool may_wait;
    time_mark stretch_start;
    size_t stretch[STRETCH_ATTEMPTS], stretch_count; /* the attempts since then */
} trial_server;

static void reply(const trial_server *self, int64_t kind, const void *bytes, size_t size) {
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)&kind, sizeof kind);
    g_byte_array_append(message, bytes, (guint)size);
    deadline_clear(); /* the worker may be busy for long */
    fflush(stdout);   /* a plugin's */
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

static void note_memory(const trial_server *self) {
    memory_growth growth = usage_memory_since(self->unprepared);
    if (!instructions_counted()) {
        self->shared->process_bytes = MAX(self->shared->process_bytes, growth.bytes);
    }
    /* A program would lose what its compiler has learnt, and a changing map its place. */
    self->shared->restarts_cheaply = !growth.has_descendants && !problem_changes(self->map->task) &&
                                     self->shared->figures.prepare_ns < CHEAP_START_NS;
}

static gb_status prepare(trial_server *self, gb_error *error) {
    self->unprepared = usage_mark_memory();
    self->shared->bound = timed_search_bound(self->map, self->config);
    time_mark start = usage_mark_time(true);
    TRY(trial_open(self->map, self->config, &self->opened, error));
    self->shared->preparation_disturbed =
        usage_was_disturbed(start) || trial_preparation(self->opened).built_disturbed;
    note_figures(self);
    note_memory(self);
    self->shared->prepared = true;
    return GB_OK;
}

static size_t attempt_index(const trial_server *self, size_t position, int32_t repetition) {
    return position * (size_t)self->map->source->repetitions + (size_t)repetition;
}

static void remember_answered(board *shared, size_t place) {
    size_t *answered = shared->answered;
    if (shared->answered_count == G_N_ELEMENTS(shared->answered)) {
        memcpy(answered, answered + WARM_UP_QUERIES, WARM_UP_QUERIES * sizeof *answered);
        shared->answered_count = WARM_UP_QUERIES;
    }
    if (shared->answered_count == 0 || answered[shared->answered_count - 1] < place) {
        answered[shared->answered_count++] = place;
    }
}

/* Other algorithms have had the caches since the last pass. Earlier queries refill them without
 * teaching the branch predictor the ones to be timed; only the first round has to use those. */
static void warm_up(trial_server *self, const pass_request *request) {
    board *shared = self->shared;
    size_t first_place = span_place(&request->claim, request->first);
    while (shared->answered_count > 0 &&
           shared->answered[shared->answered_count - 1] >= first_place) {
        shared->answered_count--;
    }
    if (problem_changes(self->map->task) || self->last_ns > LONG_QUERY_NS ||
        instructions_counted()) {
        return;
    }
    const problem_query *queries = self->map->task->queries;
    int64_t end = clock_ns() + WARM_UP_NS;
    size_t oldest = shared->answered_count - MIN(shared->answered_count, WARM_UP_QUERIES);
    for (size_t i = shared->answered_count; i > oldest && clock_ns() < end; i--) {
        trial_warm_up(self->opened, &queries[shared->answered[i - 1]]);
    }
    size_t own_end =
        shared->answered_count ? 0 : MIN(request->end, request->first + WARM_UP_QUERIES);
    for (size_t position = request->first; position < own_end && clock_ns() < end; position++) {
        size_t index = attempt_index(self, position, request->first_repetition);
        if (!self->done[index]) {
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

/* Says of each attempt since the last call whether it had its core to itself. */
static void end_stretch(trial_server *self) {
    bool disturbed = self->stretch_count > 0 && usage_was_disturbed(self->stretch_start);
    for (size_t i = 0; i < self->stretch_count && !instructions_counted(); i++) {
        self->shared->attempts[self->stretch[i]].answer.disturbed =
            disturbed ? DISTURBED : UNDISTURBED;
    }
    self->stretch_count = 0;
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
    self->stretch[self->stretch_count++] = index;
    bool worth_a_look =
        self->last_ns > SHORT_QUERY_NS || self->stretch_count % SHORT_QUERIES_A_LOOK == 0;
    bool is_long = worth_a_look && clock_ns() - self->stretch_start.wall_ns > STRETCH_NS;
    if (is_long || self->stretch_count == STRETCH_ATTEMPTS) {
        end_stretch(self);
        if (is_long) {
            note_memory(self);
        }
        self->stretch_start = usage_mark_time(self->may_wait);
    }
    atomic_thread_fence(memory_order_release); /* the worker may be looking */
    self->done[index] = true;
    remember_answered(self->shared, place);
    return GB_OK;
}

/* The attempts of a pass lie far apart, where the processor does not foresee them. */
static void fetch_attempt(const attempt *slot) {
    for (size_t offset = 0; offset < sizeof *slot; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)slot + offset, 1);
    }
}

static gb_status make_pass(trial_server *self, const pass_request *request, gb_error *error) {
    warm_up(self, request);
    self->stretch_start = usage_mark_time(self->may_wait);
    int64_t start = clock_ns();
    for (int32_t repetition = request->first_repetition; repetition < request->end_repetition;
         repetition++) {
        for (size_t position = request->first; position < request->end; position++) {
            size_t index = attempt_index(self, position, repetition);
            if (self->done[index]) {
                continue;
            }
            if (position + 1 < request->end) {
                fetch_attempt(
                    &self->shared->attempts[attempt_index(self, position + 1, repetition)]);
            }
            self->shared->current = index;
            TRY(make_attempt(self, span_place(&request->claim, position), index, error));
            if (request->budget_ns && clock_ns() - start > request->budget_ns) {
                break;
            }
        }
    }
    self->shared->busy_ns += clock_ns() - start;
    end_stretch(self);
    if (request->first_repetition == 0 ||
        request->end_repetition == self->map->source->repetitions) {
        note_memory(self);
    }
    return GB_OK;
}

void pass_serve(const instance *map, const gb_config *config, board *shared, bool *done,
                int channel) {
    trial_server self = {.map = map,
                         .config = config,
                         .shared = shared,
                         .done = done,
                         .channel = channel,
                         .may_wait = config_is_foreign(config) || problem_changes(map->task),
                         .details = row_batch_create()};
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
    reply(&self, PASS_FINISHED, NULL, 0);
}
