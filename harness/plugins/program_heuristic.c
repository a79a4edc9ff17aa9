/* A program as a heuristic. It is asked once for each goal, or for each query if it sees the start,
 * and a search then reads a table. */
#include "plugins/map_files.h"
#include "plugins/npy.h"
#include "plugins/program_batch.h"
#include "plugins/program_messages.h"
#include "plugins/program_session.h"

#include <gridbench/estimate_table.h>

typedef struct estimates {
    double *block, *by_cell; /* the block has a spare row at either end */
    size_t width;
    gb_cost *table; /* the same in the grid's integers; NULL where no search could take it */
    const gb_setup *setup;

    /* One of the two. */
    program_session *session;
    program_process *batches;

    bool outdated;
} estimates;

/* No estimate outlives a change of the map, so the library destroys the heuristic and creates it
 * anew. The program, which may take long to prepare, is told of the change and waits here. */
typedef struct waiting_session {
    program_session *session;
    const gb_config *config;
    uint64_t fingerprint;
} waiting_session;

static GSList *waiting;

static double estimate(void *state, gb_point from, gb_point to) {
    (void)to;
    const estimates *self = state;
    const double *place = self->by_cell + (size_t)from.y * self->width + (size_t)from.x;
    /* A search that generates this cell is likely to ask for its neighbours later. */
    __builtin_prefetch(place - self->width);
    __builtin_prefetch(place + self->width);
    return *place;
}

/* Rounds as gb_estimate would. With a value that it would have to deal with, the offer is refused.
 */
static void offer_table(const estimates *self) {
    gb_estimator *own = self->setup->heuristic;
    double unit = own->unit;
    double ceiling = own->ceiling;
    for (gb_cell cell = 0, count = self->setup->grid->cell_count; cell < count; cell++) {
        double steps = self->by_cell[cell];
        double above = steps * unit + 0.5;
        self->table[cell] = steps >= 0 && steps <= ceiling ? (gb_cost)above : -1;
    }
    gb_estimator_offer_table(own, self->table);
}

static gb_status ask_session(const estimates *self, gb_point start, gb_point goal) {
    program_session *session = self->session;
    g_autoptr(json_t) request = conversation_request(session->process->talk, "estimate");
    if (session->source->sees_start) {
        json_object_set_new(request, "start", point_json(start));
    }
    json_object_set_new(request, "goal", point_json(goal));
    g_autofree char *file = program_process_name_file(session->process, request);
    g_autoptr(json_t) reply = session_ask(session, request);
    session->report->waited = true;
    if (!reply) {
        return GB_BAD_INPUT;
    }
    gb_error error;
    g_auto(estimate_file) written = {0};
    gb_status status = estimate_file_open(&written, file, session->grid, 1, &error);
    if (status == GB_ENVIRONMENT) {
        program_process_give_up(session->process, &error);
    }
    if (status == GB_OK) {
        estimate_file_read(&written, 0, self->by_cell);
    } else {
        adapter_report_failure(session->report, session->source->name, error.message);
    }
    return status;
}

static gb_status prepare_query(void *state, gb_point start, gb_point goal) {
    estimates *self = state;
    TRY(self->session ? ask_session(self, start, goal)
                      : batch_estimate(&self->batches, self->setup, start, goal, self->by_cell));
    if (self->table) {
        offer_table(self);
    }
    return GB_OK;
}

static gb_status prepare_goal(void *state, gb_point goal) {
    return prepare_query(state, goal, goal);
}

static bool survives(void *state, const gb_cell *cells, size_t count) {
    estimates *self = state;
    if (self->session) {
        session_update(self->session, cells, count);
        self->outdated = true;
    }
    return false;
}

static void destroy(void *state) {
    estimates *self = state;
    gb_release(self->setup->allocator, self->block);
    gb_release(self->setup->allocator, self->table);
    if (self->outdated) {
        waiting_session left = {self->session, self->setup->config,
                                map_fingerprint(self->setup->grid)};
        waiting = g_slist_prepend(waiting, g_memdup2(&left, sizeof left));
    } else {
        g_clear_pointer(&self->session, session_close);
    }
    g_clear_pointer(&self->batches, program_process_release);
    g_free(self);
}

static gb_status resume_or_open(const gb_setup *setup, program_session **session, gb_error *error) {
    for (GSList *each = waiting; each; each = each->next) {
        const waiting_session *left = each->data;
        if (left->config == setup->config && left->session->grid == setup->grid &&
            left->session->allocator == setup->allocator &&
            left->fingerprint == map_fingerprint(setup->grid)) {
            *session = left->session;
            g_free(each->data);
            waiting = g_slist_delete_link(waiting, each);
            return GB_OK;
        }
    }
    return session_open(setup, session, error);
}

static gb_status set_up(estimates *self, gb_error *error) {
    const gb_setup *setup = self->setup;
    size_t cells = setup->grid->cell_count;
    TRY(program_of(setup->config)->batch ? batch_open(setup, &self->batches, error)
                                         : resume_or_open(setup, &self->session, error));
    bool has_table = setup->grid->uniform && !setup->is_ranking;
    self->block = gb_allocate(setup->allocator, cells + 2 * self->width, sizeof *self->block);
    self->table = has_table ? gb_allocate(setup->allocator, cells, sizeof *self->table) : NULL;
    if (!self->block || (has_table && !self->table)) {
        return gb_fail(error, GB_NO_MEMORY, "no memory for its estimates");
    }
    self->by_cell = self->block + self->width;
    return GB_OK;
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    estimates *self = g_new(estimates, 1);
    *self = (estimates){.setup = setup, .width = (size_t)setup->grid->width};
    gb_status status = set_up(self, error);
    if (status == GB_OK) {
        *state = self;
    } else {
        destroy(self);
    }
    return status;
}

bool is_program_heuristic(const gb_config *config) {
    return ((const gb_heuristic *)gb_config_descriptor(config))->create == create;
}

gb_heuristic program_heuristic(const program *source) {
    return (gb_heuristic){.info = GB_HEURISTIC_INFO(source->name, source->summary, source->options),
                          .promises = source->promises,
                          .estimate = estimate,
                          .create = create,
                          .destroy = destroy,
                          .prepare_goal = source->sees_start ? NULL : prepare_goal,
                          .prepare_query = source->sees_start ? prepare_query : NULL,
                          .survives = survives,
                          .accepts = session_accepts};
}
