/* A search for gridbench: A*, on the open list and the node store of the built-ins. Edit `priority`
 * and the stopping rule in `find`; gridbench compiles this file whenever it changes. */
#include <gridbench/gridbench.h>

typedef struct search {
    const gb_setup *setup;
    gb_frontier *frontier;
} search;

/* The lowest goes first. g and h are exact integers; setup->grid->unit of them are one step. */
static gb_cost priority(void *state, gb_cell cell, gb_cost g, gb_cost h) {
    (void)state;
    (void)cell;
    return g + h;
}

/* The frontier obeys the limits, and fills in the path, the counters and the trace. */
static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    search *self = state;
    gb_cell goal = gb_grid_cell(self->setup->grid, query->goal);
    const gb_frontier_node *first =
        gb_frontier_start(self->frontier, query, result, priority, self);
    while (first && first->cell != goal) {
        first = gb_frontier_expand(self->frontier);
    }
    return gb_frontier_finish(self->frontier, goal);
}

static void destroy(void *state) {
    search *self = state;
    gb_frontier_destroy(self->frontier);
    gb_release(self->setup->allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    search *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "out of memory");
    }
    self->setup = setup;
    gb_status status = gb_frontier_create(setup, GB_FRONTIER_REOPEN, &self->frontier, error);
    if (status != GB_OK) {
        destroy(self);
    }
    return status;
}

static const gb_option options[] = {GB_HEURISTIC_OPTION, {0}};

static const gb_search descriptor = {
    .info = GB_SEARCH_INFO("my_search", "a new search", options),
    .guarantee = GB_OPTIMAL, /* a longer path fails the run; GB_NO_GUARANTEE allows it */
    .supports = GB_SUPPORTS_ALL,
    .find = find,
    .create = create,
    .destroy = destroy,
};

GB_PLUGIN(&descriptor.info);
