/* A program as a heuristic. It is asked once for each goal, and a search then reads a table. */
#include "plugins/npy.h"
#include "plugins/program_session.h"
#include "plugins/remarks.h"

#include <glib/gstdio.h>
#include <gridbench/estimate_table.h>

#define NOT_A_NUMBER INT64_MIN

/* The array arrives as doubles, and is turned into the grid's integers where it lies. */
typedef union entry {
    double steps;
    gb_cost cost;
} entry;

typedef struct estimates {
    entry *block, *by_cell; /* the block has a spare row at either end */
    size_t width;
    gb_estimator *own;
    program_session *session;
    bool outdated;
} estimates;

static gb_cost exact(void *state, gb_point from, gb_point to) {
    const estimates *self = state;
    const entry *place = self->by_cell + (size_t)from.y * self->width + (size_t)from.x;
    /* A search that generates this cell is likely to ask for its neighbours later. */
    __builtin_prefetch(place - self->width);
    __builtin_prefetch(place + self->width);
    gb_cost cost = place->cost;
    return G_LIKELY(cost != NOT_A_NUMBER) ? cost
                                          : gb_estimate_out_of_range(self->own, NAN, from, to);
}

/* As gb_estimate would at every call. What is no estimate stays none, for it to report. */
static gb_cost to_cost(const gb_estimator *own, double steps) {
    if (steps >= 0 && steps <= own->ceiling) {
        double above = steps * own->unit + 0.5;
        return (gb_cost)above;
    }
    if (steps > 0) {
        return isinf(steps) ? GB_COST_INFINITE : own->cost_ceiling;
    }
    return isnan(steps) ? NOT_A_NUMBER : (gb_cost)floor(fmax(steps, -own->ceiling) * own->unit);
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
        reply ? npy_read(file, grid->width, grid->height, &self->by_cell->steps, &error)
              : GB_BAD_INPUT;
    g_unlink(file);
    for (gb_cell cell = 0; status == GB_OK && cell < grid->cell_count; cell++) {
        self->by_cell[cell].cost = to_cost(self->own, self->by_cell[cell].steps);
    }
    if (status == GB_OK) {
        gb_estimator_offer_table(self->own, &self->by_cell->cost);
    }
    remarks_open()->waited = true;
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
    gb_release(self->session->allocator, self->block);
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
    size_t width = (size_t)setup->grid->width;
    entry *block =
        gb_allocate(setup->allocator, setup->grid->cell_count + 2 * width, sizeof *block);
    if (!block) {
        session_close(session);
        return gb_fail(error, GB_NO_MEMORY, "no memory for its estimates");
    }
    estimates self = {.block = block,
                      .by_cell = block + width,
                      .width = width,
                      .own = setup->heuristic,
                      .session = session};
    *state = g_memdup2(&self, sizeof self);
    return GB_OK;
}

gb_heuristic program_heuristic(const program *source) {
    return (gb_heuristic){.info = GB_HEURISTIC_INFO(source->name, source->summary, source->options),
                          .promises = source->promises,
                          .exact = exact,
                          .create = create,
                          .destroy = destroy,
                          .prepare_goal = prepare_goal,
                          .survives = survives,
                          .accepts = session_accepts};
}
