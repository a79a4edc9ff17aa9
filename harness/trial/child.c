/* A child of the trial service: it holds a problem and a prepared search, and answers requests. */
#include "trial/board.h"

#include "base/clock.h"
#include "plugins/plugins.h"
#include "process/deadline.h"
#include "process/instructions.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_PRICED_CELLS = 1 << 16 };

/* A problem that the child made itself. */
typedef struct held_problem {
    size_t number;
    problem *task; /* NULL if it is inherited */
    instance *map;
} held_problem;

typedef struct server {
    service_child *child;
    GQueue held;      /* the loaded problem, and those that a batch has been told of */
    GArray *upcoming; /* spans that no batch has been told of */
    int64_t first_setup_ns;
    GByteArray *reply;
} server;

void child_reply(const service_child *self, int64_t kind, const void *bytes, size_t size) {
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)&kind, sizeof kind);
    g_byte_array_append(message, bytes, (guint)size);
    deadline_clear(); /* the service may be busy for long */
    fflush(stdout);   /* a plugin's */
    message_send(self->channel, message->data, message->len);
}

/* What a process has once taken it may keep, so only its first problem shows what it needs. */
void child_note_memory(const service_child *self) {
    if (self->is_first_problem && !self->holds_other_problems && !instructions_counted()) {
        int64_t *peak = &self->shared.state->report.process_bytes;
        int64_t grown = usage_memory_since(self->unprepared);
        *peak = MAX(*peak, grown);
    }
}

/* A uniform grid is made without asking for a single price. The referee will ask, so a plugin that
 * fails at that is found out here, where no search gets the blame. */
static void try_prices(const instance *map) {
    const gb_grid *grid = map->grid;
    for (gb_cell cell = 0; cell < MIN(grid->cell_count, MOST_PRICED_CELLS); cell++) {
        for (unsigned moves = gb_grid_moves(grid, cell); moves;) {
            gb_cell next = gb_grid_neighbour(grid, cell, gb_take_direction(&moves));
            referee_move_cost(map->judge, gb_grid_point(grid, cell), gb_grid_point(grid, next));
        }
    }
}

/* `task` is NULL for a problem that has to be made. */
static gb_status hold(server *self, size_t number, const problem *task, const void *bytes,
                      size_t size, gb_error *error) {
    const service_definition *definition = self->child->definition;
    held_problem *added = g_new0(held_problem, 1);
    added->number = number;
    g_queue_push_tail(&self->held, added);
    if (!task) {
        TRY(definition->make_problem(definition->user, number, bytes, size, &added->task, error));
    }
    TRY(instance_open(definition->source, task ? task : added->task, NULL, &added->map, error));
    if (added->map->has_foreign_prices && added->map->grid->uniform) {
        try_prices(added->map);
    }
    deadline_clear();
    return GB_OK;
}

static void release(void *item) {
    held_problem *held = item;
    instance_close(held->map);
    problem_destroy(held->task);
    g_free(held);
}

static gb_status load(server *self, const service_problem *next, gb_error *error) {
    self->child->shared.state->stage = STAGE_LOADING;
    self->child->last_ns = 0;
    g_array_set_size(self->upcoming, 0);
    const held_problem *held = NULL;
    while ((held = g_queue_peek_head(&self->held)) && held->number != next->number) {
        release(g_queue_pop_head(&self->held));
    }
    if (!held) {
        g_array_append_vals(self->upcoming, next->upcoming, (guint)next->upcoming_count);
        TRY(next->map ? GB_OK
                      : hold(self, next->number, next->task, next->bytes, next->size, error));
        held = g_queue_peek_head(&self->held);
    }
    self->child->map = held ? held->map : next->map;
    return GB_OK;
}

static void unload(server *self) {
    service_child *child = self->child;
    if (child->opened) {
        child_note_memory(child);
    }
    g_clear_pointer(&child->opened, trial_close);
    const held_problem *held = g_queue_peek_head(&self->held);
    if (held && held->map == child->map) {
        release(g_queue_pop_head(&self->held));
    }
    child->map = NULL;
    child->is_first_problem = false;
    child->shared.state->has_programs = usage_has_children();
}

/* Tells a heuristic that works in batches of the queries to come, and makes their problems. */
static gb_status announce_upcoming(server *self, gb_error *error) {
    const service_definition *definition = self->child->definition;
    size_t batch = config_batch_size(definition->search->config);
    if (batch == 0 || self->upcoming->len == 0) {
        return GB_OK;
    }
    g_autoptr(GArray) queries = g_array_new(FALSE, FALSE, sizeof(upcoming_query));
    const instance *map = self->child->map;
    size_t cells = 0;
    for (guint i = 0; i < self->upcoming->len; i++) {
        const span *next = &g_array_index(self->upcoming, span, i);
        cells += map->grid->cell_count;
        if (i > 0) {
            if (!definition->make_problem || queries->len >= batch || cells > MOST_CELLS_AHEAD) {
                break;
            }
            TRY(hold(self, next->problem, NULL, NULL, 0, error));
            map = ((const held_problem *)g_queue_peek_tail(&self->held))->map;
            self->child->holds_other_problems = true;
        }
        for (size_t position = 0; position < next->count; position++) {
            const problem_query *query = &map->task->queries[span_place(next, position)];
            upcoming_query added = {map->grid, map->task->map_name, map->task->seed, query->start,
                                    query->goal};
            g_array_append_val(queries, added);
        }
    }
    g_array_set_size(self->upcoming, 0);
    programs_announce(definition->search->config, (const upcoming_query *)queries->data,
                      queries->len);
    return GB_OK;
}

/* Which ends of a query its heuristics' work depends on. */
static void note_goal_work(service_report *report, const gb_config *config, const gb_grid *grid) {
    const gb_search *search = (const gb_search *)gb_config_descriptor(config);
    bool backward = search->runs_backward && search->runs_backward(config);
    bool per_query = gb_search_work(config, grid) == GB_WORK_PER_QUERY;
    report->works_per_start = per_query || backward;
    report->works_per_goal = per_query || !backward;
}

/* Several children may prepare one problem, and the shortest time counts. */
static void note_preparation(server *self, bool disturbed, int64_t setup_ns) {
    board_state *state = self->child->shared.state;
    service_report *report = &state->report;
    preparation figures = trial_preparation(self->child->opened);
    if (report->figures.prepare_ns < 0 || figures.prepare_ns < report->figures.prepare_ns) {
        figures.allocated_bytes = MAX(figures.allocated_bytes, report->figures.allocated_bytes);
        report->figures = figures;
        report->preparation_disturbed = disturbed || figures.built_disturbed;
    }
    if (disturbed && figures.cpu_ns >= 0) {
        setup_ns = MIN(setup_ns, figures.cpu_ns);
    }
    /* A program that is reused paid for its start on the first problem. */
    self->first_setup_ns = self->child->is_first_problem ? setup_ns : self->first_setup_ns;
    state->has_programs = usage_has_children();
    state->setup_ns = MAX(setup_ns, state->has_programs ? self->first_setup_ns : 0);
}

static gb_status prepare(server *self, gb_error *error) {
    service_child *child = self->child;
    board_state *state = child->shared.state;
    if (!child->opened) {
        const gb_config *config = child->definition->search->config;
        TRY(announce_upcoming(self, error));
        state->stage = STAGE_PREPARING;
        child->is_foreign = config_is_foreign(config);
        child->may_wait = child->is_foreign || trial_kind_of(child->map->task)->changes_map;
        if (child->is_first_problem) {
            child->unprepared = usage_mark_memory();
        }
        state->report.bound = timed_search_bound(child->map, config);
        note_goal_work(&state->report, config, child->map->grid);
        const preparation_options *means = &child->definition->source->preparing;
        time_mark start = usage_mark_time(child->may_wait || means->threads > 1 || means->cache);
        int64_t startup_ns = programs_startup_ns();
        TRY(trial_open(child->map, config, &child->opened, error));
        state->report.startup_ns += programs_startup_ns() - startup_ns;
        note_preparation(self, usage_was_disturbed(start), clock_ns() - start.wall_ns);
        child_note_memory(child);
    }
    state->stage = STAGE_ANSWERING;
    return GB_OK;
}

static gb_status make_pass(server *self, const pass_request *request, gb_error *error) {
    TRY(prepare(self, error));
    TRY(child_make_pass(self->child, request, error));
    child_note_memory(self->child);
    return GB_OK;
}

static gb_status ask(server *self, const child_request *request, gb_error *error) {
    service_child *child = self->child;
    const problem_query *query = &child->shared.queries[0];
    trial_answer *answer = &child->shared.attempts[0].answer;
    pass_request once = request->pass;
    TRY(prepare(self, error));
    /* Foreign code is asked once, so that what is shown is the answer that counts. */
    once.warms_up = request->asked.warms_up && !child->is_foreign;
    child->shared.state->answered_count = 0;
    TRY(child_make_pass(child, &once, error));
    if (!answer->is_settled && !request->asked.is_unjudged) {
        TRY(answer_settle(answer, child->map, query, error));
    }
    g_auto(recording) shown;
    recording_init(&shown);
    TRY(trial_record(child->opened, query, request->asked.shown, &shown, error));
    recording_pack(&shown, self->reply);
    return GB_OK;
}

static gb_status serve(server *self, const child_request *request, const guint8 *rest, size_t size,
                       gb_error *error) {
    service_child *child = self->child;
    size_t spans_size = request->upcoming_count * sizeof(span);
    switch (request->kind) {
    case REQUEST_LOAD:
        return load(self,
                    &(service_problem){.number = request->number,
                                       .upcoming = (const span *)rest,
                                       .upcoming_count = request->upcoming_count,
                                       .bytes = rest + spans_size,
                                       .size = size - spans_size},
                    error);
    case REQUEST_PREPARE:
        return prepare(self, error);
    case REQUEST_PASS:
        return make_pass(self, &request->pass, error);
    case REQUEST_ASK:
        return ask(self, request, error);
    case REQUEST_CALL:
        child->shared.state->stage = STAGE_ANSWERING;
        g_byte_array_append(self->reply, rest, (guint)size);
        return request->work(child->definition, child->map, self->reply, error);
    case REQUEST_UNLOAD:
        unload(self);
        break;
    case REQUEST_END:
        unload(self);
        g_queue_clear_full(&self->held, release);
        programs_end_kept();
        break;
    }
    return GB_OK;
}

void child_serve(void *child, int channel) {
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_autoptr(GByteArray) reply = g_byte_array_new();
    g_autoptr(GArray) upcoming = g_array_new(FALSE, FALSE, sizeof(span));
    server self = {.child = child, .held = G_QUEUE_INIT, .upcoming = upcoming, .reply = reply};
    self.child->channel = channel;
    self.child->is_first_problem = true;
    deadline_show(&self.child->shared.state->kill_at);
    /* The first child's log and warnings would otherwise come again for each repetition. */
    if (self.child->definition->is_silent || self.child->repeats_another) {
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    }
    if (self.child->definition->is_silent) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    gb_error error = {0};
    gb_status status = load(&self, &self.child->inherited, &error);
    while (status == GB_OK && message_receive(channel, message)) {
        const child_request *request = (const child_request *)message->data;
        g_byte_array_set_size(reply, 0);
        status = serve(&self, request, message->data + sizeof *request,
                       message->len - sizeof *request, &error);
        if (status == GB_OK && request->kind != REQUEST_LOAD) {
            child_reply(self.child, REPLY_FINISHED, reply->data, reply->len);
        }
    }
    error.status = status;
    child_reply(self.child, REPLY_FAILED, &error, sizeof error);
    /* To end with a request unread would reset the connection, and lose the reply. */
    while (message_receive(channel, message)) {
    }
}
