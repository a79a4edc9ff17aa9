#include "run/worker.h"

#include "base/clock.h"
#include "process/deadline.h"
#include "run/scoring.h"

#include <sched.h>
#include <string.h>

enum {
    FIRST_PORTION = 64,
    MOST_ROWS_IN_PORTION = 32768,

    /* A pass is long against the cost of changing algorithms, and short against the drift of a
     * machine's speed. A round of all passes is short enough to be saved every few seconds. */
    LONGEST_PASS_NS = 100000000,
    SHORTEST_SHARE_NS = 5000000,
    ROUND_NS = 1000000000,
    LONGEST_UNSENT_NS = 1500000000,
    /* Noise from other work changes within milliseconds, and a run that is one round long cannot
     * average it out. So a run with repetitions begins with brief passes, which grow with it. */
    BRIEF_PASS_NS = 1000000,
    LEAST_BRIEF_PORTION = 32,
    LEAST_ROUNDS = 16,

    OVERRUN = 2 /* how much longer than planned a pass may get before the round is cut short */
};

typedef struct worker {
    const worker_orders *orders;
    int channel;
    row_batch *batch;
    GByteArray *message;
    int64_t pass_ns; /* as planned, for one repetition */
    size_t most_queries;
    size_t queries_done; /* on all problems */
    service_room room;
    int64_t startup_ns; /* that has been sent */

    portion posed;
    size_t sent; /* of its queries */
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

/* The first repetition has a pass of its own, and the others share one with their block. */
static int32_t end_of_pass(int32_t first, int32_t repetitions) {
    int32_t end = first + 1;
    while (first > 0 && end < repetitions &&
           repetition_block(end, repetitions) == repetition_block(first, repetitions)) {
        end++;
    }
    return end;
}

/* Every algorithm makes one pass, then every algorithm the next, each time with another one first.
 * The first repetition may lower `request->end`; answers beyond it wait for the next round. */
static gb_status run_round(worker *self, pass_request *request, gb_error *error) {
    const experiment *source = self->orders->source;
    request->end_repetition = 0;
    for (size_t turn = 0; request->end_repetition < source->repetitions; turn++) {
        request->first_repetition = request->end_repetition;
        request->end_repetition = end_of_pass(request->first_repetition, source->repetitions);
        request->budget_ns = turn == 0 ? OVERRUN * self->pass_ns : 0;
        request->core = self->orders->workers == 1 ? sched_getcpu() + 1 : 0;
        for (size_t i = 0; i < source->algorithm_count; i++) {
            TRY(service_pass(self->posed.services[(turn + i) % source->algorithm_count], request,
                             error));
        }
    }
    return GB_OK;
}

static int64_t take_startup_ns(worker *self) {
    int64_t before = self->startup_ns;
    self->startup_ns = 0;
    for (size_t i = 0; i < self->orders->source->algorithm_count; i++) {
        self->startup_ns += service_findings(self->posed.services[i]).startup_ns;
    }
    return self->startup_ns - before;
}

/* Judges and sends the portion's queries up to the position `until`. */
static gb_status send_rows(worker *self, size_t until, gb_error *error) {
    int64_t began = clock_ns();
    while (self->sent < until) {
        size_t end = until;
        receipt note;
        row_batch_clear(self->batch);
        TRY(score_queries(&self->posed, self->sent, &end, self->batch, &note, error));
        deadline_clear();
        note.startup_ns = take_startup_ns(self);
        g_byte_array_append(self->batch->note, (const guint8 *)&note, sizeof note);
        const char *conditions = self->orders->conditions;
        g_byte_array_append(self->batch->note, (const guint8 *)conditions, strlen(conditions) + 1);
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
        if (!service_has_answered(self->posed.services[i], position)) {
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
    while (until < self->posed.queries.count && all_have_answered(self, until)) {
        until++;
    }
    gb_error ignored = {0};
    send_rows(self, until, &ignored);
    deadline_clear();
}

static gb_status run_portion(worker *self, gb_error *error) {
    const span *taken = &self->posed.queries;
    g_autofree problem_query *queries = g_new(problem_query, taken->count);
    for (size_t position = 0; position < taken->count; position++) {
        queries[position] = self->posed.task->queries[span_place(taken, position)];
    }
    for (size_t i = 0; i < self->orders->source->algorithm_count; i++) {
        service_pose(self->posed.services[i], queries, taken->count);
    }
    self->sent = 0;
    self->sent_at = clock_ns();
    self->scoring_ns = 0;
    while (self->sent < taken->count) {
        pass_request round = {.first = self->sent, .end = taken->count, .warms_up = true};
        TRY(run_round(self, &round, error));
        TRY(send_rows(self, round.end, error));
    }
    return GB_OK;
}

/* As many queries as the slowest algorithm is expected to answer in a pass. */
static size_t next_portion_size(const worker *self) {
    const experiment *source = self->orders->source;
    double growth = (double)ROUND_NS / (double)(self->scoring_ns + 1);
    for (size_t i = 0; i < source->algorithm_count; i++) {
        int64_t busy_ns = service_findings(self->posed.services[i]).busy_ns + 1;
        growth = MIN(growth, (double)self->pass_ns * source->repetitions / (double)busy_ns);
    }
    double count = (double)self->posed.queries.count;
    size_t size = (size_t)(count * MIN(growth, 4)) + 1;
    size_t brief = (size_t)(count * growth * BRIEF_PASS_NS / (double)self->pass_ns);
    brief = MAX(brief, MAX(self->queries_done / LEAST_ROUNDS, LEAST_BRIEF_PORTION));
    return source->repetitions > 1 ? MIN(size, brief) : size;
}

static gb_status run_portions(worker *self, size_t index, gb_error *error) {
    size_t wanted = FIRST_PORTION;
    while (schedule_take(self->orders->work, index, MIN(wanted, self->most_queries),
                         &self->posed.queries)) {
        TRY(run_portion(self, error));
        self->queries_done += self->posed.queries.count;
        wanted = next_portion_size(self);
    }
    return GB_OK;
}

/* The first of the `upcoming` problems. */
static gb_status run_problem(worker *self, const span *upcoming, size_t count, gb_error *error) {
    const experiment *source = self->orders->source;
    size_t index = upcoming->problem;
    const fault *broken = self->orders->surveyed->problems[index].broken;
    g_autoptr(problem) task = NULL;
    g_autoptr(instance) map = NULL;
    TRY(survey_load(self->orders->surveyed, index, &task, error));
    TRY(broken ? GB_OK : instance_open(source, task, NULL, &map, error));
    deadline_clear();
    self->posed.task = task;
    self->posed.map = map;
    service_problem next = {.task = task,
                            .map = map,
                            .broken = broken,
                            .takes_any_child = is_one_of_many_small(source, task),
                            .number = index,
                            .upcoming = upcoming};
    for (size_t i = 0; i < source->algorithm_count; i++) {
        next.upcoming_count = MIN(count, service_lookahead(&source->algorithms[i]));
        service_load(self->posed.services[i], &next);
    }
    gb_status status = run_portions(self, index, error);
    self->sent = self->posed.queries.count; /* even after an error, nothing more is sent */
    for (size_t i = 0; i < source->algorithm_count; i++) {
        service_unload(self->posed.services[i]);
    }
    return status;
}

static gb_status run_problems(worker *self, gb_error *error) {
    const experiment *source = self->orders->source;
    size_t lookahead = 1;
    for (size_t i = 0; i < source->algorithm_count; i++) {
        lookahead = MAX(lookahead, service_lookahead(&source->algorithms[i]));
    }
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(span));
    while (schedule_choose(self->orders->work, lookahead, g_array_set_size(chosen, 0))) {
        for (guint i = 0; i < chosen->len; i++) {
            const span *next = &g_array_index(chosen, span, i);
            if (schedule_has_left(self->orders->work, next->problem)) {
                TRY(run_problem(self, next, chosen->len - i, error));
                deadline_clear();
            }
        }
    }
    return GB_OK;
}

static gb_status load_again(void *user, size_t number, const void *bytes, size_t size,
                            problem **made, gb_error *error) {
    (void)bytes, (void)size;
    const worker *self = user;
    return survey_load(self->orders->surveyed, number, made, error);
}

/* Only a new child shows how much memory a map takes, so a verdict on that asks for one. */
static bool judges_process_bytes(const experiment *source) {
    const yaml_node *verdicts[] = {source->thresholds, source->claims, source->published,
                                   yaml_get(source->root, "define")};
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts) && !found; i++) {
        g_autofree char *text = verdicts[i] ? yaml_to_line(verdicts[i]) : NULL;
        found = text && g_regex_match_simple("\\bprocess", text, G_REGEX_CASELESS, 0);
    }
    return found;
}

static void create_services(worker *self) {
    const experiment *source = self->orders->source;
    size_t rows_in_query = source->algorithm_count * (size_t)source->repetitions;
    self->most_queries = MAX(MOST_ROWS_IN_PORTION / rows_in_query, 1);
    service_definition definition = {.source = source,
                                     .make_problem =
                                         judges_process_bytes(source) ? NULL : load_again,
                                     .most_queries = self->most_queries,
                                     .repetitions = source->repetitions,
                                     .room = &self->room,
                                     .while_waiting = send_overdue_rows,
                                     .user = self};
    self->posed =
        (portion){.source = source, .services = g_new(service *, source->algorithm_count)};
    for (size_t i = 0; i < source->algorithm_count; i++) {
        definition.search = &source->algorithms[i];
        self->posed.services[i] = service_create(&definition);
    }
}

void worker_run(void *orders, int channel) {
    worker self = {.orders = orders,
                   .channel = channel,
                   .batch = row_batch_create(),
                   .message = g_byte_array_new()};
    deadline_show(self.orders->kill_at);
    self.pass_ns = planned_pass_ns(self.orders->source);
    self.room.shares = self.orders->workers;
    create_services(&self);
    gb_error error = {0};
    gb_status status = run_problems(&self, &error);
    deadline_clear();
    for (size_t i = 0; i < self.orders->source->algorithm_count; i++) {
        service_destroy(self.posed.services[i]);
    }
    begin_message(&self, status == GB_OK ? WORKER_DONE : WORKER_ERROR);
    g_byte_array_append(self.message, (const guint8 *)&error, sizeof error);
    message_send(channel, self.message->data, self.message->len);
    g_free(self.posed.services);
    g_byte_array_unref(self.message);
    row_batch_destroy(self.batch);
}
