/* A program as a heuristic. It is asked once for each goal, and a search then reads a table. */
#include "plugins/npy.h"
#include "plugins/program_session.h"
#include "plugins/remarks.h"

#include <glib/gstdio.h>

typedef struct estimates {
    double *by_cell;
    size_t width;
    program_session *session;
    bool outdated;
} estimates;

static double estimate(void *state, gb_point from, gb_point to) {
    (void)to;
    const estimates *self = state;
    return self->by_cell[(size_t)from.y * self->width + (size_t)from.x];
}

static gb_status prepare_goal(void *state, gb_point goal) {
    estimates *self = state;
    const gb_grid *grid = self->session->grid;
    g_autofree char *file = g_build_filename(self->session->folder, "estimates.npy", NULL);
    json_t *request =
        json_pack("{ss so ss}", "op", "estimate", "goal", point_json(goal), "file", file);
    g_autoptr(json_t) reply = session_ask(self->session, request);
    gb_error error;
    gb_status status =
        reply ? npy_read(file, grid->width, grid->height, self->by_cell, &error) : GB_BAD_INPUT;
    g_unlink(file);
    if (reply && status != GB_OK) {
        remarks *said = remarks_open();
        g_snprintf(said->failure, sizeof said->failure, "failed: %s %s",
                   self->session->source->name, error.message);
    }
    return status;
}

/* No estimate outlives a change, so the library destroys the heuristic and creates it anew. The
 * program, which may take long to start, is told of the change and parked between the two. */
static bool survives(void *state, const gb_cell *cells, size_t count) {
    estimates *self = state;
    session_update(self->session, cells, count);
    self->outdated = true;
    return false;
}

static void destroy(void *state) {
    estimates *self = state;
    program *source = program_of(self->session->config);
    gb_release(self->session->allocator, self->by_cell);
    if (self->outdated && !source->parked) {
        source->parked = self->session;
    } else {
        session_close(self->session);
    }
    g_free(self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    program *source = program_of(setup->config);
    program_session *session = NULL;
    if (source->parked && source->parked->config == setup->config &&
        source->parked->allocator == setup->allocator) {
        session = g_steal_pointer(&source->parked);
    } else {
        TRY(session_open(setup, &session, error));
    }
    double *by_cell = gb_allocate(setup->allocator, setup->grid->cell_count, sizeof *by_cell);
    if (!by_cell) {
        session_close(session);
        return gb_fail(error, GB_NO_MEMORY, "no memory for its estimates");
    }
    estimates self = {.by_cell = by_cell, .width = (size_t)setup->grid->width, .session = session};
    *state = g_memdup2(&self, sizeof self);
    return GB_OK;
}

gb_heuristic program_heuristic(const program *source) {
    return (gb_heuristic){.info = GB_HEURISTIC_INFO(source->name, source->summary, source->options),
                          .promises = source->promises,
                          .estimate = estimate,
                          .create = create,
                          .destroy = destroy,
                          .prepare_goal = prepare_goal,
                          .survives = survives,
                          .accepts = session_accepts};
}
