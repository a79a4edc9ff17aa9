/* A timed pass over some queries, in a child of the trial service. */
#include "trial/board.h"

#include "base/clock.h"
#include "process/instructions.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

enum {
    WARM_UP_NS = 2000000,
    SHORT_QUERY_NS = 2000, /* beside which a look at the clock is not free */
    SHORT_QUERIES_A_LOOK = 16,
    STRETCH_ATTEMPTS = 1024,
    CACHE_LINE = 64,
    STRETCH_NS = 50000000, /* of attempts that are disturbed or not together */
    /* Cold caches do not show in a query that takes longer than this. */
    LONG_QUERY_NS = 20000000,
    LONGEST_REPEATED_NS = 1000000000 /* only to see whether foreign code remembers a query */
};

/* An answer from the warm-up, which counts after all if the search remembered the query. */
typedef struct first_answer {
    trial_answer answer;
    row_batch *details;
} first_answer;

typedef struct pass {
    service_child *child;
    const board *shared;
    const pass_request *request;
    pid_t id;
    row_batch *details;

    first_answer firsts[WARM_UP_QUERIES]; /* by position, from request->first */
    size_t first_count;

    time_mark stretch_start;
    size_t stretch[STRETCH_ATTEMPTS], stretch_count; /* the attempts since then */
} pass;

/* The cores of a machine differ in speed from moment to moment, and a process tends to stay on its
 * own. So the algorithms that are compared begin on the same one, and are then free to move. */
static void move_to_core(int core) {
    cpu_set_t allowed;
    if (core < 0 || core >= CPU_SETSIZE || sched_getcpu() == core ||
        sched_getaffinity(0, sizeof allowed, &allowed) != 0 || !CPU_ISSET(core, &allowed)) {
        return;
    }
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    sched_setaffinity(0, sizeof only, &only);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

static void remember_answered(board_state *state, const problem_query *query) {
    problem_query *answered = state->answered;
    if (state->answered_count == G_N_ELEMENTS(state->answered)) {
        memcpy(answered, answered + WARM_UP_QUERIES, WARM_UP_QUERIES * sizeof *answered);
        state->answered_count = WARM_UP_QUERIES;
    }
    if (state->answered_count == 0 || answered[state->answered_count - 1].index < query->index) {
        answered[state->answered_count++] = *query;
    }
}

/* Other algorithms have had the caches since the last pass. Earlier queries refill them without
 * teaching the branch predictor the ones to be timed. Returns whether there were any. */
static bool warm_up_on_earlier(const pass *self) {
    board_state *state = self->shared->state;
    int64_t first_index = self->shared->queries[self->request->first].index;
    while (state->answered_count > 0 &&
           state->answered[state->answered_count - 1].index >= first_index) {
        state->answered_count--;
    }
    int64_t end = clock_ns() + WARM_UP_NS;
    size_t oldest = state->answered_count - MIN(state->answered_count, WARM_UP_QUERIES);
    for (size_t i = state->answered_count; i > oldest && clock_ns() < end; i--) {
        trial_warm_up(self->child->opened, &state->answered[i - 1]);
    }
    return state->answered_count > 0;
}

static gb_status ask(pass *self, size_t position, trial_answer *answer, row_batch *details,
                     gb_error *error) {
    row_batch_clear(details);
    return trial_ask(self->child->opened, &self->shared->queries[position], answer, details, error);
}

static void take_first(pass *self, const first_answer *first, trial_answer *answer) {
    *answer = first->answer;
    g_autoptr(GByteArray) packed = g_byte_array_new();
    row_batch_pack(first->details, packed);
    row_batch_clear(self->details);
    row_batch_unpack(self->details, packed->data, packed->len);
}

/* Leaves the answer that counts in `answer` and self->details. */
static gb_status ask_again(pass *self, size_t position, const first_answer *first,
                           trial_answer *answer, gb_error *error) {
    TRY(ask(self, position, answer, self->details, error));
    answer->goal_ns = first->answer.goal_ns;
    if (self->child->is_foreign) {
        self->shared->state->report.depends_on_earlier |= answers_differ(&first->answer, answer);
        if (first_answer_stands(&first->answer, answer)) {
            take_first(self, first, answer);
        }
    }
    return GB_OK;
}

/* A fault may show only in the query after the one that caused it, as a second reply does. So a
 * pass that goes on after a fault warms up on just the next query, or each restart would cost a
 * row. */
static size_t own_warm_up_count(const pass *self) {
    const pass_request *request = self->request;
    size_t count = MIN(request->end - request->first, WARM_UP_QUERIES);
    size_t next = count;
    bool goes_on = false;
    for (size_t i = request->end - request->first; i-- > 0;) {
        size_t index = attempt_index(self->shared, request->first + i, request->first_repetition);
        goes_on |= self->shared->done[index];
        next = self->shared->done[index] ? next : i;
    }
    return goes_on && self->child->is_foreign ? MIN(count, next + 1) : count;
}

/* The first round on a map has only its own queries to warm up on. Foreign code might remember
 * them, so these answers are measured and kept, and the first query is at once asked again. */
static gb_status warm_up_on_own(pass *self, gb_error *error) {
    const pass_request *request = self->request;
    board_state *state = self->shared->state;
    size_t count = own_warm_up_count(self);
    int64_t end = clock_ns() + WARM_UP_NS;
    bool must_check = self->child->is_foreign;
    for (size_t i = 0; i < count && clock_ns() < end && !state->report.depends_on_earlier; i++) {
        size_t position = request->first + i;
        size_t index = attempt_index(self->shared, position, request->first_repetition);
        first_answer *first = &self->firsts[self->first_count++];
        first->details = NULL;
        if (self->shared->done[index]) {
            continue;
        }
        state->current = index;
        first->details = row_batch_create();
        TRY(ask(self, position, &first->answer, first->details, error));
        if (must_check && first->answer.time_ns < LONGEST_REPEATED_NS &&
            first->answer.walked.outcome == GB_SOLVED) {
            trial_answer again;
            must_check = false;
            TRY(ask(self, position, &again, self->details, error));
            state->report.depends_on_earlier |= answers_differ(&first->answer, &again);
            if (answers_differ(&first->answer, &again) &&
                !first_answer_stands(&first->answer, &again)) {
                first->answer = again;
                row_batch_clear(first->details);
            }
        }
    }
    return GB_OK;
}

static bool has_rows(const row_batch *batch) {
    guint count = 0;
    for (row_kind kind = 0; kind < ROW_KIND_COUNT; kind++) {
        count |= batch->rows[kind]->len;
    }
    return count > 0;
}

/* Says of each attempt since the last call whether it had its core to itself. */
static void end_stretch(pass *self) {
    bool disturbed = self->stretch_count > 0 && usage_was_disturbed(self->stretch_start);
    for (size_t i = 0; i < self->stretch_count && !instructions_counted(); i++) {
        self->shared->attempts[self->stretch[i]].answer.disturbed =
            disturbed ? DISTURBED : UNDISTURBED;
    }
    self->stretch_count = 0;
}

static void add_to_stretch(pass *self, size_t index) {
    self->stretch[self->stretch_count++] = index;
    bool worth_a_look =
        self->child->last_ns > SHORT_QUERY_NS || self->stretch_count % SHORT_QUERIES_A_LOOK == 0;
    bool is_long = worth_a_look && clock_ns() - self->stretch_start.wall_ns > STRETCH_NS;
    if (is_long || self->stretch_count == STRETCH_ATTEMPTS) {
        end_stretch(self);
        if (is_long) {
            child_note_memory(self->child);
        }
        self->stretch_start = usage_mark_time(self->child->may_wait);
    }
}

/* Journeys have no warm-up that would show whether foreign code remembers them, so the first is
 * made twice. */
static gb_status check_first_journey(pass *self, size_t position, const trial_answer *first,
                                     gb_error *error) {
    board_state *state = self->shared->state;
    if (!first->is_journey || !self->child->is_foreign || !self->request->warms_up ||
        state->answered_count > 0 || first->time_ns >= LONGEST_REPEATED_NS ||
        first->walked.outcome != GB_SOLVED || instructions_counted()) {
        return GB_OK;
    }
    trial_answer again;
    g_autoptr(row_batch) unused = row_batch_create();
    TRY(ask(self, position, &again, unused, error));
    state->report.depends_on_earlier |= answers_differ(first, &again);
    return GB_OK;
}

static gb_status find_answer(pass *self, size_t position, int32_t repetition, trial_answer *answer,
                             gb_error *error) {
    size_t offset = position - self->request->first;
    if (repetition != self->request->first_repetition || offset >= self->first_count ||
        !self->firsts[offset].details) {
        TRY(ask(self, position, answer, self->details, error));
        return check_first_journey(self, position, answer, error);
    }
    const first_answer *first = &self->firsts[offset];
    if (first->answer.time_ns > LONG_QUERY_NS || first->answer.walked.outcome == GB_CRASHED ||
        self->shared->state->report.depends_on_earlier) {
        take_first(self, first, answer);
        return GB_OK;
    }
    return ask_again(self, position, first, answer, error);
}

static gb_status make_attempt(pass *self, size_t position, int32_t repetition, gb_error *error) {
    board_state *state = self->shared->state;
    size_t index = state->current = attempt_index(self->shared, position, repetition);
    attempt *slot = &self->shared->attempts[index];
    TRY(find_answer(self, position, repetition, &slot->answer, error));
    self->child->last_ns = slot->answer.time_ns;
    slot->child = self->id;
    slot->has_details = has_rows(self->details);
    if (slot->has_details) {
        g_autoptr(GByteArray) packed = g_byte_array_new();
        row_batch_pack(self->details, packed);
        child_reply(self->child, (int64_t)index, packed->data, packed->len);
    }
    preparation now = trial_preparation(self->child->opened);
    int64_t *peak = &state->report.figures.allocated_bytes;
    *peak = MAX(*peak, now.allocated_bytes);
    add_to_stretch(self, index);
    atomic_thread_fence(memory_order_release); /* the service may be looking */
    self->shared->done[index] = true;
    remember_answered(state, &self->shared->queries[position]);
    return GB_OK;
}

/* The attempts of a pass lie far apart, where the processor does not foresee them. */
static void fetch_attempt(const attempt *slot) {
    for (size_t offset = 0; offset < sizeof *slot; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)slot + offset, 1);
    }
}

static gb_status make_attempts(pass *self, gb_error *error) {
    const pass_request *request = self->request;
    const board *shared = self->shared;
    bool warms_up = request->warms_up && !trial_kind_of(self->child->map->task)->changes_map &&
                    self->child->last_ns <= LONG_QUERY_NS && !instructions_counted() &&
                    !shared->state->report.depends_on_earlier;
    bool is_warm = !warms_up || warm_up_on_earlier(self);
    self->stretch_start = usage_mark_time(self->child->may_wait);
    int64_t start = clock_ns();
    TRY(is_warm ? GB_OK : warm_up_on_own(self, error));
    for (int32_t repetition = request->first_repetition; repetition < request->end_repetition;
         repetition++) {
        for (size_t position = request->first; position < request->end; position++) {
            if (shared->done[attempt_index(shared, position, repetition)]) {
                continue;
            }
            if (position + 1 < request->end) {
                fetch_attempt(&shared->attempts[attempt_index(shared, position + 1, repetition)]);
            }
            TRY(make_attempt(self, position, repetition, error));
            if (request->budget_ns && position + 1 >= request->first + self->first_count &&
                clock_ns() - start > request->budget_ns) {
                break;
            }
        }
    }
    shared->state->report.busy_ns += clock_ns() - start;
    end_stretch(self);
    return GB_OK;
}

gb_status child_make_pass(service_child *self, const pass_request *request, gb_error *error) {
    move_to_core(request->core - 1);
    g_autoptr(row_batch) details = row_batch_create();
    pass made; /* its arrays are large, and filled as they are used */
    made.child = self;
    made.shared = &self->shared;
    made.request = request;
    made.id = getpid();
    made.details = details;
    made.first_count = made.stretch_count = 0;
    gb_status status = make_attempts(&made, error);
    for (size_t i = 0; i < made.first_count; i++) {
        g_clear_pointer(&made.firsts[i].details, row_batch_destroy);
    }
    return status;
}
