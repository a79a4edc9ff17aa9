#include "run/pass.h"

#include "base/clock.h"
#include "journey/journey.h"
#include "process/deadline.h"
#include "process/instructions.h"
#include "store/rows.h"

#include <stdio.h>

enum {
    WARM_UP_NS = 2000000,
    WARM_UP_QUERIES = 64,
    WARM_UP_EXPANSIONS = 20000,
    /* Cold caches do not show in a query that takes longer than this. */
    LONG_QUERY_NS = 20000000
};

typedef struct server {
    const venue *place;
    int32_t algorithm;
    board *shared;
    int channel;

    traveller *walker; /* on a map that changes; all below is for one that does not */
    subject *search;
    gb_smoother *smoother; /* NULL without smoothing */
    GArray *answered;      /* size_t: rising places of queries that it has answered */
    int64_t last_ns;
} server;

static void reply(const server *self, int64_t kind, const void *bytes, size_t size) {
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)&kind, sizeof kind);
    g_byte_array_append(message, bytes, (guint)size);
    fflush(stdout); /* a plugin's */
    message_send(self->channel, message->data, message->len);
}

static void reply_failure(const server *self, const gb_error *error) {
    fault found = {.outcome = error->status == GB_NO_MEMORY ? GB_MEMORY_LIMIT : GB_CRASHED};
    g_snprintf(found.reason, sizeof found.reason, "failed with '%s'", error->message);
    reply(self, PASS_FAILED, &found, sizeof found);
}

static void note_figures(const server *self) {
    preparation figures =
        self->walker ? traveller_preparation(self->walker) : subject_preparation(self->search);
    /* The search may have been prepared anew since the last rows were sent. */
    figures.allocated_bytes = MAX(figures.allocated_bytes, self->shared->figures.allocated_bytes);
    self->shared->figures = figures;
}

static gb_status create_subject(server *self, gb_error *error) {
    const venue *place = self->place;
    return subject_create(place->source, place->task,
                          place->source->algorithms[self->algorithm].config, place->grid,
                          &self->search, error);
}

static gb_status prepare(server *self, gb_error *error) {
    const venue *place = self->place;
    const gb_config *config = place->source->algorithms[self->algorithm].config;
    measure_watch_preparation(place->source);
    self->shared->bound = gb_search_bound(config, place->grid);
    deadline_clear();
    if (problem_changes(place->task)) {
        TRY(traveller_create(place->source, place->task, config, &self->walker, error));
    } else {
        TRY(create_subject(self, error));
    }
    if (place->task->smoothing) {
        TRY(gb_smoother_create(place->task->smoothing, place->grid, NULL, &self->smoother, error));
    }
    note_figures(self);
    self->shared->prepared = true;
    return GB_OK;
}

static attempt answer(server *self, const problem_query *query, const query_limits *limits) {
    gb_query asked = gb_query_between(query->start, query->goal);
    measurement timed = subject_find(self->search, asked, limits);
    attempt made = {
        .answer = measurement_walk(&timed, self->place->judge, asked, self->place->grid->unit),
        .counters = timed.result->counters,
        .time_ns = timed.time_ns,
        .instructions = timed.instructions,
        .goal_ns = timed.goal_ns};
    self->last_ns = timed.time_ns;
    bool has_path = made.answer.outcome == GB_SOLVED && made.answer.fault == PATH_SOUND;
    if (has_path && self->smoother &&
        !smoothing_measure(self->smoother, &self->place->task->terrain, &timed.result->path,
                           &made.smoothed)) {
        made.answer = walk_without_path(GB_MEMORY_LIMIT);
    }
    return made;
}

/* The room that earlier queries left behind must not be what takes this one over the limit. */
static gb_status answer_within_limit(server *self, const problem_query *query, attempt *made,
                                     gb_error *error) {
    bool burdened = self->place->source->limits.memory_bytes && subject_has_grown(self->search);
    *made = answer(self, query, NULL);
    if (burdened && made->answer.outcome == GB_MEMORY_LIMIT) {
        g_clear_pointer(&self->search, subject_destroy);
        TRY(create_subject(self, error));
        *made = answer(self, query, NULL);
    }
    return GB_OK;
}

static size_t attempt_index(const server *self, size_t position, int32_t repetition) {
    return position * (size_t)self->place->source->repetitions + (size_t)repetition;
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
static void warm_up(server *self, const pass_request *request) {
    trim_answered(self->answered, span_place(&request->claim, request->first));
    if (self->walker || self->last_ns > LONG_QUERY_NS || instructions_counted()) {
        return;
    }
    query_limits limits = self->place->source->limits;
    limits.expansions =
        limits.expansions ? MIN(limits.expansions, WARM_UP_EXPANSIONS) : WARM_UP_EXPANSIONS;
    const problem_query *queries = self->place->task->queries;
    int64_t end = clock_ns() + WARM_UP_NS;
    for (guint i = self->answered->len; i > 0 && clock_ns() < end; i--) {
        answer(self, &queries[g_array_index(self->answered, size_t, i - 1)], &limits);
    }
    size_t own_end = self->answered->len ? 0 : MIN(request->end, request->first + WARM_UP_QUERIES);
    for (size_t position = request->first; position < own_end && clock_ns() < end; position++) {
        size_t index = attempt_index(self, position, request->first_repetition);
        if (!self->shared->attempts[index].done) {
            self->shared->current = index;
            answer(self, &queries[span_place(&request->claim, position)], &limits);
        }
    }
}

static gb_status travel(const server *self, const problem_query *query, size_t index, attempt *made,
                        gb_error *error) {
    row_key key = {.problem = self->place->problem_index,
                   .query = (int32_t)query->index,
                   .algorithm = self->algorithm,
                   .repetition = (int32_t)(index % (size_t)self->place->source->repetitions)};
    g_autoptr(row_batch) rows = row_batch_create();
    traveller_notes notes = {0};
    TRY(traveller_run(self->walker, query, key, rows, &notes, error));
    *made = (attempt){.goal_ns = notes.goal_ns, .published_wrong = notes.published_wrong};
    g_autoptr(GByteArray) packed = g_byte_array_new();
    row_batch_pack(rows, packed);
    reply(self, (int64_t)index, packed->data, packed->len);
    return GB_OK;
}

static gb_status make_attempt(server *self, size_t place, size_t index, gb_error *error) {
    attempt *slot = &self->shared->attempts[index];
    const problem_query *query = &self->place->task->queries[place];
    if (self->walker) {
        TRY(travel(self, query, index, slot, error));
    } else {
        TRY(answer_within_limit(self, query, slot, error));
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

static gb_status make_pass(server *self, const pass_request *request, gb_error *error) {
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

void pass_serve(const venue *place, int32_t algorithm_index, board *shared, int channel) {
    server self = {.place = place,
                   .algorithm = algorithm_index,
                   .shared = shared,
                   .channel = channel,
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
    gb_smoother_destroy(self.smoother);
    g_clear_pointer(&self.walker, traveller_destroy);
    subject_destroy(self.search);
    g_array_unref(self.answered);
    reply(&self, PASS_FINISHED, NULL, 0);
}
