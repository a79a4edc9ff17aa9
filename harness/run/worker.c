#include "run/worker.h"

#include "base/clock.h"
#include "process/deadline.h"
#include "process/machine.h"
#include "run/scoring.h"

#include <string.h>

enum {
    FIRST_CLAIM = 64,
    MOST_ROWS_IN_CLAIM = 32768,
    MOST_PASSES = 100, /* of one algorithm over a claim; further repetitions share a pass */
    MOST_PROCESSES = 200,
    PROCESS_BYTES = 1 << 20, /* of one that holds nothing */
    AMPLE_BYTES = 256 << 20,

    /* A pass is long against the cost of changing algorithms, and short against the drift of a
     * machine's speed. A round of all passes is short enough to be saved every few seconds. */
    LONGEST_PASS_NS = 100000000,
    SHORTEST_SHARE_NS = 5000000,
    ROUND_NS = 1000000000,
    LONGEST_UNSENT_NS = 1500000000,
    OVERRUN = 2 /* how much longer than planned a pass may get before the round is cut short */
};

typedef struct worker {
    const worker_orders *orders;
    int channel;
    row_batch *batch;
    GByteArray *message;
    int64_t pass_ns; /* as planned */

    /* Of the problem at hand. */
    runner *runners;
    size_t processes;   /* that are kept between passes */
    int64_t held_bytes; /* by those */

    /* Of the claim at hand. */
    span claim;
    size_t sent; /* queries */
    int64_t sent_at, scoring_ns;
} worker;

static int64_t planned_pass_ns(const experiment *source) {
    int64_t share = MAX(ROUND_NS / (int64_t)source->algorithm_count, SHORTEST_SHARE_NS);
    return CLAMP(share / source->repetitions, 1, LONGEST_PASS_NS);
}

static void begin_message(worker *self, worker_message kind) {
    g_byte_array_set_size(self->message, 1);
    self->message->data[0] = (guint8)kind;
}

static int64_t held_bytes(const runner *who) {
    return MAX(who->shared->process_bytes, who->shared->figures.prepare_bytes) + PROCESS_BYTES;
}

/* A search stays in memory between its passes as far as it fits, and one that is quickly prepared
 * anew only while there is ample room. */
static gb_status make_pass(worker *self, runner *who, pass_request *request, gb_error *error) {
    if (who->guard.child.id) {
        self->processes--;
        self->held_bytes -= held_bytes(who);
    }
    TRY(runner_pass(who, request, error));
    int64_t bytes = held_bytes(who);
    int64_t budget = machine_memory_bytes() / 2;
    budget = who->shared->restarts_cheaply ? MIN(budget, AMPLE_BYTES) : budget;
    int64_t room = budget / self->orders->workers - self->held_bytes;
    if (self->processes == MOST_PROCESSES || (self->processes > 0 && bytes > room)) {
        runner_rest(who);
    }
    if (who->guard.child.id) {
        self->processes++;
        self->held_bytes += bytes;
    }
    return GB_OK;
}

/* Every algorithm makes one pass, then every algorithm the next, each time with another one first.
 * The first repetition may lower `request->end`; attempts beyond it wait for the next round. */
static gb_status run_round(worker *self, pass_request *request, gb_error *error) {
    const experiment *source = self->orders->source;
    int32_t repetitions_in_pass = (source->repetitions - 1) / MOST_PASSES + 1;
    request->end_repetition = 0;
    for (size_t turn = 0; request->end_repetition < source->repetitions; turn++) {
        int32_t left = source->repetitions - request->end_repetition;
        request->first_repetition = request->end_repetition;
        request->end_repetition += turn == 0 ? 1 : MIN(repetitions_in_pass, left);
        request->budget_ns = turn == 0 ? OVERRUN * self->pass_ns : 0;
        for (size_t i = 0; i < source->algorithm_count; i++) {
            TRY(make_pass(self, &self->runners[(turn + i) % source->algorithm_count], request,
                          error));
        }
    }
    return GB_OK;
}

/* Judges and sends the claim's queries up to the position `until`. */
static gb_status send_rows(worker *self, size_t until, gb_error *error) {
    int64_t began = clock_ns();
    while (self->sent < until) {
        size_t end = until;
        row_batch_clear(self->batch);
        TRY(score_queries(self->runners, &self->claim, self->sent, &end, self->batch, error));
        deadline_clear();
        const char *sitting = self->orders->sitting;
        g_byte_array_append(self->batch->note, (const guint8 *)sitting, strlen(sitting) + 1);
        begin_message(self, WORKER_ROWS);
        row_batch_pack(self->batch, self->message);
        /* Waiting for the answer keeps the storing of rows out of the next query's time. */
        if (!message_send(self->channel, self->message->data, self->message->len) ||
            !message_receive(self->channel, self->message)) {
            return fail_errno(error, NULL, "hand over a worker's rows");
        }
        self->sent = end;
    }
    self->sent_at = clock_ns();
    self->scoring_ns += self->sent_at - began;
    return GB_OK;
}

static bool all_have_answered(const worker *self, size_t position) {
    for (size_t i = 0; i < self->orders->source->algorithm_count; i++) {
        if (!runner_has_answered(&self->runners[i], position)) {
            return false;
        }
    }
    return true;
}

/* One long query must not keep the finished ones before it from being saved. A failure here comes
 * up again at the end of the round. */
static void send_overdue_rows(void *user) {
    worker *self = user;
    if (clock_ns() - self->sent_at < LONGEST_UNSENT_NS) {
        return;
    }
    size_t until = self->sent;
    while (until < self->claim.count && all_have_answered(self, until)) {
        until++;
    }
    gb_error ignored = {0};
    send_rows(self, until, &ignored);
    deadline_clear();
}

static gb_status run_claim(worker *self, const span *claim, gb_error *error) {
    for (size_t i = 0; i < self->orders->source->algorithm_count; i++) {
        runner_begin_claim(&self->runners[i], claim);
    }
    self->claim = *claim;
    self->sent = 0;
    self->sent_at = clock_ns();
    self->scoring_ns = 0;
    while (self->sent < claim->count) {
        pass_request round = {.claim = *claim, .first = self->sent, .end = claim->count};
        TRY(run_round(self, &round, error));
        TRY(send_rows(self, round.end, error));
    }
    return GB_OK;
}

/* As many queries as the slowest algorithm is expected to answer in a pass. */
static size_t next_claim_size(const worker *self, size_t last_size) {
    const experiment *source = self->orders->source;
    double growth = (double)ROUND_NS / (double)(self->scoring_ns + 1);
    for (size_t i = 0; i < source->algorithm_count; i++) {
        double pass_ns = (double)(self->runners[i].shared->busy_ns + 1) / source->repetitions;
        growth = MIN(growth, (double)self->pass_ns / pass_ns);
    }
    return (size_t)((double)last_size * MIN(growth, 4)) + 1;
}

static gb_status run_claims(worker *self, size_t problem_index, size_t most, gb_error *error) {
    span claim;
    size_t wanted = FIRST_CLAIM;
    while (schedule_claim(self->orders->work, problem_index, MIN(wanted, most), &claim)) {
        TRY(run_claim(self, &claim, error));
        wanted = next_claim_size(self, claim.count);
    }
    return GB_OK;
}

/* `map` is NULL where the cost model is broken. */
static gb_status run_trials(worker *self, size_t index, const problem *task, const instance *map,
                            gb_error *error) {
    const experiment *source = self->orders->source;
    const fault *broken = self->orders->surveyed->problems[index].broken;
    size_t count = source->algorithm_count;
    size_t rows_in_query = count * (size_t)source->repetitions;
    size_t most = CLAMP(MOST_ROWS_IN_CLAIM / rows_in_query, 1, task->query_count);
    self->runners = g_new(runner, count);
    self->processes = 0;
    self->held_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        self->runners[i] =
            (runner){.source = source, .task = task, .map = map, .algorithm = (int32_t)i};
        runner_init(&self->runners[i], most);
        self->runners[i].guard.while_waiting = send_overdue_rows;
        self->runners[i].guard.user = self;
        if (broken) {
            self->runners[i].disqualified = true;
            self->runners[i].disqualification = *broken;
        }
    }
    gb_status status = run_claims(self, index, most, error);
    self->sent = self->claim.count; /* even after an error: the boards are about to go */
    for (size_t i = 0; i < count; i++) {
        runner_finish(&self->runners[i]);
    }
    g_clear_pointer(&self->runners, g_free);
    return status;
}

static gb_status run_problem(worker *self, size_t index, gb_error *error) {
    g_autoptr(problem) task = NULL;
    TRY(survey_load(self->orders->surveyed, index, &task, error));
    g_autoptr(instance) map = NULL;
    if (!self->orders->surveyed->problems[index].broken) {
        TRY(instance_open(self->orders->source, task, NULL, &map, error));
    }
    deadline_clear();
    return run_trials(self, index, task, map, error);
}

void worker_run(void *orders, int channel) {
    worker self = {.orders = orders,
                   .channel = channel,
                   .batch = row_batch_create(),
                   .message = g_byte_array_new()};
    deadline_show(self.orders->kill_at);
    self.pass_ns = planned_pass_ns(self.orders->source);
    gb_error error = {0};
    gb_status status = GB_OK;
    size_t index = 0;
    while (status == GB_OK && schedule_choose(self.orders->work, &index)) {
        status = run_problem(&self, index, &error);
        deadline_clear();
    }
    begin_message(&self, status == GB_OK ? WORKER_DONE : WORKER_ERROR);
    g_byte_array_append(self.message, (const guint8 *)&error, sizeof error);
    message_send(channel, self.message->data, self.message->len);
    g_byte_array_unref(self.message);
    row_batch_destroy(self.batch);
}
