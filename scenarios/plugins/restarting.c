/* An anytime search on the frontier: weighted A* from scratch, with the weights 3, 2.5, ... 1. */
#include <gridbench/gridbench.h>

typedef struct search {
    const gb_setup *setup;
    gb_frontier *frontier;
    gb_cost halves; /* the weight, times 2 */
} search;

static gb_cost priority(void *state, gb_cell cell, gb_cost g, gb_cost h) {
    (void)cell;
    return 2 * g + ((search *)state)->halves * h;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    search *self = state;
    gb_cell goal = gb_grid_cell(self->setup->grid, query->goal);
    for (self->halves = 6; self->halves >= 2; self->halves--) {
        result->path.count = 0;
        const gb_frontier_node *first =
            gb_frontier_start(self->frontier, query, result, priority, self);
        while (first && first->cell != goal) {
            first = gb_frontier_expand(self->frontier);
        }
        gb_outcome outcome = gb_frontier_finish(self->frontier, goal);
        if (outcome != GB_SOLVED) {
            return outcome; /* at a limit, the best path that was reported is kept */
        }
        if (!gb_report_solution(query, result, (double)self->halves / 2)) {
            return GB_MEMORY_LIMIT;
        }
    }
    return GB_SOLVED;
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
    gb_status status = gb_frontier_create(setup, 0, &self->frontier, error);
    if (status != GB_OK) {
        destroy(self);
    }
    return status;
}

static const gb_option options[] = {GB_HEURISTIC_OPTION, {0}};

static const gb_search descriptor = {
    .info = GB_SEARCH_INFO("restarting", "weighted A* again and again, with less weight", options),
    .family = GB_FAMILY_ANYTIME,
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ALL,
    .needs = GB_ADMISSIBLE | GB_CONSISTENT, /* the bounds hold without reopening only then */
    .find = find,
    .create = create,
    .destroy = destroy,
};

GB_PLUGIN(&descriptor.info);
