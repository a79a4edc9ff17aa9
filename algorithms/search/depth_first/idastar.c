/* IDA*: depth-first searches that cut off where f exceeds a threshold, which rises until the goal
 * is within it. Optimal with an admissible heuristic.
 *
 * R. E. Korf, "Depth-first iterative-deepening: an optimal admissible tree search", 1985.
 *
 * A grid has exponentially many paths to each cell, so a transposition table cuts off all but the
 * best (Reinefeld and Marsland, 1994). With `growth`, a threshold may overshoot the optimum; the
 * last iteration then goes on as branch and bound until no cheaper path can exist. */
#include "idastar_memory.h"

#include <gridbench/search.h>

typedef struct idastar {
    const gb_setup *setup;
    double growth;
    path_stack stack;
    transposition_table table;
} idastar;

/* One depth-first search. */
typedef struct iteration {
    const gb_query *query;
    gb_result *result;
    gb_cost floor;         /* no path is cheaper */
    gb_cost threshold;     /* the largest f that is followed */
    gb_cost least_cut_off; /* the least f above the threshold */
    bool found;
    gb_outcome outcome; /* once visit() has returned false */
} iteration;

static bool stop(iteration *pass, gb_outcome outcome) {
    pass->outcome = outcome;
    return false;
}

/* Whether the cell is on the path, or is reached as well by another one. An equal g from an earlier
 * iteration does not count: it is this very path, which now may go further. */
static inline bool is_duplicate(const idastar *self, gb_cell cell, gb_cost g) {
    const transposition *entry = table_find(&self->table, cell);
    if (entry) {
        return g > entry->g || (g == entry->g && entry->iteration == self->table.iteration);
    }
    return !self->table.holds_all && stack_holds(&self->stack, cell);
}

/* Keeps the path to the goal, and looks only for cheaper ones from now on. */
static bool reach_goal(const idastar *self, iteration *pass, gb_cost g) {
    gb_path *path = &pass->result->path;
    if (!gb_path_reserve(path, (size_t)self->stack.depth + 1)) {
        return stop(pass, GB_MEMORY_LIMIT);
    }
    for (path->count = 0; path->count < self->stack.depth; path->count++) {
        path->points[path->count] = self->stack.frames[path->count].point;
    }
    path->points[path->count++] = pass->query->goal;
    pass->result->cost = g;
    pass->found = true;
    pass->threshold = g - 1;
    return g > pass->floor || stop(pass, GB_SOLVED);
}

static void trace(const idastar *self, const gb_query *query, gb_event event) {
    event.parent =
        self->stack.depth ? self->stack.frames[self->stack.depth - 1].point : event.point;
    query->trace(query->trace_user, &event);
}

/* Generates a node, and steps onto it if it is within the threshold. False ends the search. */
static inline bool visit(idastar *self, iteration *pass, gb_cell cell, gb_point point, gb_cost g) {
    const gb_query *query = pass->query;
    gb_counters *counters = &pass->result->counters;
    gb_cost h = gb_estimate(self->setup->heuristic, point, query->goal);
    counters->generated++;
    if (query->trace) {
        trace(self, query, (gb_event){GB_EVENT_GENERATE, point, point, g, h});
    }
    if (g + h > pass->threshold) {
        pass->least_cut_off = g + h < pass->least_cut_off ? g + h : pass->least_cut_off;
        return true;
    }
    if (self->stack.depth >= counters->peak_open) {
        counters->peak_open = (int64_t)self->stack.depth + 1;
    }
    if (point.x == query->goal.x && point.y == query->goal.y) {
        return reach_goal(self, pass, g);
    }
    if (gb_limit_reached(query, counters->expanded)) {
        return stop(pass, gb_limit_outcome(query, counters->expanded));
    }
    counters->expanded++;
    if (query->trace) {
        trace(self, query, (gb_event){GB_EVENT_EXPAND, point, point, g, h});
    }
    table_store(&self->table, cell, g);
    frame next = {g, cell, point, gb_grid_moves(self->setup->grid, cell), 0};
    return stack_push(&self->stack, next, self->setup->allocator) || stop(pass, GB_MEMORY_LIMIT);
}

/* False ends the search. */
static bool search_depth_first(idastar *self, iteration *pass) {
    const gb_grid *grid = self->setup->grid;
    self->table.iteration++;
    bool going = visit(self, pass, gb_grid_cell(grid, pass->query->start), pass->query->start, 0);
    while (self->stack.depth) {
        frame *top = &self->stack.frames[self->stack.depth - 1];
        if (!going || !top->untried) {
            stack_pop(&self->stack);
            continue;
        }
        unsigned direction = gb_take_direction(&top->untried);
        gb_cell cell = gb_grid_neighbour(grid, top->cell, direction);
        gb_cost g = top->g + gb_move_cost(grid, top->cell, direction);
        if (!is_duplicate(self, cell, g)) {
            gb_point point = {top->point.x + gb_direction_x(direction),
                              top->point.y + gb_direction_y(direction)};
            going = visit(self, pass, cell, point, g);
        }
    }
    return going;
}

static gb_cost next_threshold(const idastar *self, const iteration *pass) {
    if (self->growth == 1) {
        return pass->least_cut_off;
    }
    gb_cost grown = (gb_cost)((double)pass->threshold * self->growth);
    return grown > pass->least_cut_off ? grown : pass->least_cut_off;
}

static gb_outcome deepen(idastar *self, const gb_query *query, gb_result *result) {
    iteration pass = {.query = query, .result = result};
    pass.floor = pass.threshold = gb_estimate(self->setup->heuristic, query->start, query->goal);
    for (;;) {
        pass.least_cut_off = GB_COST_INFINITE;
        if (!search_depth_first(self, &pass)) {
            return pass.outcome;
        }
        if (pass.found) {
            return GB_SOLVED;
        }
        if (pass.least_cut_off == GB_COST_INFINITE) {
            return GB_NO_PATH; /* nothing was cut off, so every reachable cell was seen */
        }
        pass.floor = pass.least_cut_off;
        pass.threshold = next_threshold(self, &pass);
    }
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    idastar *self = state;
    result->counters = (gb_counters){0};
    table_begin_query(&self->table);
    gb_outcome outcome = deepen(self, query, result);
    if (outcome != GB_SOLVED) {
        result->path.count = 0; /* a path of an unfinished iteration is not known to be optimal */
        result->cost = -1;
    }
    result->counters.memory_bytes = result->counters.peak_open * (int64_t)STACK_BYTES_PER_FRAME +
                                    self->table.used * (int64_t)sizeof(transposition);
    return outcome;
}

static void destroy(void *state) {
    idastar *self = state;
    gb_allocator *allocator = self->setup->allocator;
    gb_release(allocator, self->stack.frames);
    gb_release(allocator, self->stack.chains);
    gb_release(allocator, self->table.entries);
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    idastar *self = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return gb_fail(error, GB_NO_MEMORY, "no memory for idastar");
    }
    self->setup = setup;
    self->growth = gb_config_number(setup->config, "growth");
    transposition_table *table = &self->table;
    table->size = (uint32_t)gb_config_integer(setup->config, "table");
    table->holds_all = table->size >= setup->grid->cell_count;
    if (table->holds_all) {
        table->size = setup->grid->cell_count;
    }
    if (table->size) {
        table->entries = gb_allocate(setup->allocator, table->size, sizeof *table->entries);
        if (!table->entries) {
            destroy(self);
            return gb_fail(error, GB_NO_MEMORY, "no memory for idastar's table; lower `table`");
        }
    }
    *state = self;
    return GB_OK;
}

/* Nothing outlives a query, so there is nothing to repair. */
static gb_status update(void *state, const gb_cell *cells, size_t count) {
    (void)state;
    (void)cells;
    (void)count;
    return GB_OK;
}

static const gb_option options[] = {
    GB_HEURISTIC_OPTION,
    {.name = "table",
     .type = GB_OPTION_INTEGER,
     .summary = "the most entries, of 16 bytes, in the transposition table; 0 is classic IDA*, "
                "whose memory grows only with the path",
     .default_value = "1048576",
     .maximum = (double)GB_MAX_CELLS},
    {.name = "growth",
     .type = GB_OPTION_NUMBER,
     .summary = "each threshold is at least this multiple of the last; paths stay optimal",
     .default_value = "1",
     .minimum = 1,
     .maximum = 2},
    {0}};

const gb_search gb_idastar = {
    .info = GB_SEARCH_INFO("idastar", "iterative-deepening A*, with a bounded transposition table",
                           options),
    .family = GB_FAMILY_DEPTH_FIRST,
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ALL,
    .find = find,
    .create = create,
    .destroy = destroy,
    .update = update,
};
