/* A* on the simple subgoal graph. The start and the goal are joined to it for each query, unless a
 * dogleg leads from one to the other. It is optimal with an admissible heuristic. A change to the
 * map rebuilds the graph.
 *
 * Uras, Koenig and Hernandez, "Subgoal Graphs for Optimal Pathfinding in Eight-Neighbor Grids",
 * 2013. */
#include "../jump/jump_queue.h"
#include "runs.h"
#include "subgoal_graph.h"

static const gb_option options[] = {GB_HEURISTIC_OPTION, {0}};

enum { SUBGOALS, SUBGOAL_EDGES, GRID_EDGES };

static const gb_counter counters[] = {
    [SUBGOALS] = {"subgoals", "the nodes of the map's subgoal graph", .fold = GB_FOLD_MAX},
    [SUBGOAL_EDGES] = {"subgoal_edges", "its edges, once for each direction", .fold = GB_FOLD_MAX},
    [GRID_EDGES] = {"grid_edges", "the legal moves of the whole grid", GB_FOLD_MAX,
                    .better = GB_NEITHER_IS_BETTER},
    {0},
};

/* What a query knows of a subgoal. The start and the goal have the two keys after the last. */
typedef struct visit {
    gb_cost g;     /* infinite between queries */
    uint32_t node; /* while it is open */
    bool sees_goal;
} visit;

typedef struct subgoal_search {
    const gb_setup *setup;
    gb_subgoal_graph subgoals;
    int64_t grid_edges;
    gb_run_writer writer;
    gb_run *runs;

    visit *visits;
    uint32_t *near_start, *near_goal;
    gb_jump_queue queue;
    gb_jump_node *nodes;
    size_t node_count, node_room;

    const gb_query *query;
    gb_counters counters;
    int64_t open;
} subgoal_search;

static bool reserve_nodes(subgoal_search *self, size_t more) {
    if (self->node_count + more <= self->node_room) {
        return true;
    }
    size_t room = 2 * (self->node_count + more);
    gb_jump_node *nodes = room < UINT32_MAX
                              ? gb_resize(self->setup->allocator, self->nodes, room, sizeof *nodes)
                              : NULL;
    if (nodes) {
        self->nodes = nodes;
        self->node_room = room;
    }
    return nodes != NULL;
}

static void trace(const subgoal_search *self, gb_event_type type, uint32_t node) {
    if (self->query->trace) {
        const gb_jump_node *here = &self->nodes[node];
        gb_event event = {type, gb_jump_point(here->jump),
                          gb_jump_point(self->nodes[here->parent].jump), here->g,
                          here->f - here->g};
        self->query->trace(self->query->trace_user, &event);
    }
}

/* `g` is less than the key has had. */
static inline void generate(subgoal_search *self, uint32_t key, gb_point point, gb_cost g,
                            uint32_t parent) {
    visit *there = &self->visits[key];
    uint32_t node = (uint32_t)self->node_count++;
    uint32_t replaced = there->node;
    self->nodes[replaced].g = GB_COST_INFINITE;
    self->open += replaced == 0;
    self->counters.reopened += replaced == 0 && there->g != GB_COST_INFINITE;
    there->g = g;
    there->node = node;
    gb_cost h = gb_estimate(self->setup->heuristic, point, self->query->goal);
    self->nodes[node] = (gb_jump_node){g + h, g, gb_jump_to(key, 0, point), parent, 0};
    gb_jump_queue_push(&self->queue, self->nodes, node);
    trace(self, replaced ? GB_EVENT_IMPROVE : GB_EVENT_GENERATE, node);
}

static void offer(subgoal_search *self, uint32_t node, uint32_t key, gb_point point) {
    const gb_jump_node *from = &self->nodes[node];
    gb_cost g = from->g + gb_dogleg_cost(self->setup->grid, gb_jump_point(from->jump), point);
    if (g < self->visits[key].g) {
        generate(self, key, point, g, node);
    }
}

static bool expand(subgoal_search *self, uint32_t node) {
    const gb_subgoal_graph *subgoals = &self->subgoals;
    const gb_graph *graph = &subgoals->graph;
    uint32_t key = gb_jump_key(self->nodes[node].jump);
    if (key == graph->node_count) {
        gb_cell start = gb_grid_cell(subgoals->grid, self->query->start);
        uint32_t count = gb_subgoals_around(subgoals, start, self->near_start);
        bool fits = reserve_nodes(self, count);
        for (uint32_t i = 0; fits && i < count; i++) {
            offer(self, node, self->near_start[i], subgoals->points[self->near_start[i]]);
        }
        return fits;
    }
    uint32_t end = graph->first[key + 1];
    if (!reserve_nodes(self, end - graph->first[key] + 1)) {
        return false;
    }
    gb_cost g = self->nodes[node].g;
    for (uint32_t edge = graph->first[key]; edge < end; edge++) {
        uint32_t next = graph->targets[edge];
        if (g + graph->costs[edge] < self->visits[next].g) {
            generate(self, next, subgoals->points[next], g + graph->costs[edge], node);
        }
    }
    if (self->visits[key].sees_goal) {
        offer(self, node, graph->node_count + 1, self->query->goal);
    }
    return true;
}

static void write_dogleg(subgoal_search *self, gb_path *path, gb_point to) {
    size_t count = gb_dogleg_runs(path->points[path->count - 1], to, self->runs);
    gb_write_runs(&self->writer, path, self->runs, count, false);
}

static gb_outcome write_path(subgoal_search *self, uint32_t goal, gb_result *result) {
    gb_jump_node *nodes = self->nodes;
    result->cost = nodes[goal].g;
    if (!gb_begin_runs(&result->path, self->query->start,
                       gb_most_moves(self->setup->grid, result->cost))) {
        return GB_MEMORY_LIMIT;
    }
    uint32_t node = goal;
    for (; nodes[node].parent != node; node = nodes[node].parent) {
        nodes[nodes[node].parent].next = node;
    }
    while (node != goal) {
        node = nodes[node].next;
        write_dogleg(self, &result->path, gb_jump_point(nodes[node].jump));
    }
    return GB_SOLVED;
}

static gb_outcome search(subgoal_search *self, gb_result *result) {
    const gb_query *query = self->query;
    uint32_t start_key = self->subgoals.graph.node_count;
    gb_jump_queue_start(&self->queue,
                        gb_estimate(self->setup->heuristic, query->start, query->goal),
                        self->setup->grid->cheapest[GB_NORTH]);
    generate(self, start_key, query->start, 0, 1);
    self->counters.peak_open = 1;
    for (uint32_t node; (node = gb_jump_queue_pop(&self->queue, self->nodes)) != 0;) {
        uint32_t key = gb_jump_key(self->nodes[node].jump);
        if (self->nodes[node].g == GB_COST_INFINITE) {
            continue;
        }
        if (key == start_key + 1) {
            return write_path(self, node, result);
        }
        if (gb_limit_reached(query, self->counters.expanded)) {
            return gb_limit_outcome(query, self->counters.expanded);
        }
        self->visits[key].node = 0;
        self->open--;
        self->counters.expanded++;
        trace(self, GB_EVENT_EXPAND, node);
        if (!expand(self, node)) {
            return GB_MEMORY_LIMIT;
        }
        if (self->open > self->counters.peak_open) {
            self->counters.peak_open = self->open;
        }
    }
    return GB_NO_PATH;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    subgoal_search *self = state;
    const gb_grid *grid = self->setup->grid;
    const gb_graph *graph = &self->subgoals.graph;
    gb_report_counter(query, SUBGOALS, graph->node_count);
    gb_report_counter(query, SUBGOAL_EDGES, graph->first[graph->node_count]);
    gb_report_counter(query, GRID_EDGES, self->grid_edges);
    result->counters = self->counters = (gb_counters){0};
    if (gb_dogleg_is_open(grid, query->start, query->goal)) {
        result->cost = gb_dogleg_cost(grid, query->start, query->goal);
        if (!gb_begin_runs(&result->path, query->start, gb_most_moves(grid, result->cost))) {
            return GB_MEMORY_LIMIT;
        }
        write_dogleg(self, &result->path, query->goal);
        return GB_SOLVED;
    }

    self->query = query;
    self->open = 0;
    uint32_t near_goal =
        gb_subgoals_around(&self->subgoals, gb_grid_cell(grid, query->goal), self->near_goal);
    for (uint32_t i = 0; i < near_goal; i++) {
        self->visits[self->near_goal[i]].sees_goal = true;
    }
    gb_outcome outcome = search(self, result);
    for (uint32_t i = 0; i < near_goal; i++) {
        self->visits[self->near_goal[i]].sees_goal = false;
    }
    for (size_t node = 1; node < self->node_count; node++) {
        self->visits[gb_jump_key(self->nodes[node].jump)] = (visit){.g = GB_COST_INFINITE};
    }
    gb_jump_queue_clear(&self->queue);
    result->counters = self->counters;
    result->counters.generated = (int64_t)self->node_count - 1;
    result->counters.memory_bytes =
        result->counters.generated * (int64_t)(sizeof(gb_jump_node) + sizeof(visit));
    self->node_count = 1;
    return outcome;
}

static gb_status out_of_memory(gb_error *error) {
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the subgoal graph");
}

static gb_status build(void *state, gb_error *error) {
    subgoal_search *self = state;
    return gb_subgoal_graph_build(&self->subgoals, self->setup, false) ? GB_OK
                                                                       : out_of_memory(error);
}

static bool transfer(void *state, gb_archive *archive) {
    subgoal_search *self = state;
    return gb_subgoal_graph_transfer(&self->subgoals, self->setup->grid, archive);
}

static bool make_ready(subgoal_search *self) {
    const gb_grid *grid = self->setup->grid;
    gb_allocator *allocator = self->setup->allocator;
    size_t count = self->subgoals.graph.node_count;
    self->runs = gb_allocate(allocator, gb_most_dogleg_runs(grid), sizeof *self->runs);
    self->visits = gb_allocate(allocator, count + 2, sizeof *self->visits);
    self->near_start = gb_allocate(allocator, 2 * count, sizeof *self->near_start);
    if (!self->runs || !self->visits || !self->near_start || !reserve_nodes(self, 2)) {
        return false;
    }
    self->near_goal = self->near_start + count;
    self->nodes[self->node_count++] = (gb_jump_node){.f = INT64_MAX, .g = GB_COST_INFINITE};
    for (size_t key = 0; key < count + 2; key++) {
        self->visits[key].g = GB_COST_INFINITE;
    }
    for (gb_cell cell = 0; cell < grid->cell_count; cell++) {
        self->grid_edges += __builtin_popcount(gb_grid_moves(grid, cell));
    }
    gb_run_writer_init(&self->writer);
    return true;
}

static void destroy(void *state) {
    subgoal_search *self = state;
    gb_allocator *allocator = self->setup->allocator;
    gb_subgoal_graph_destroy(&self->subgoals);
    gb_release(allocator, self->runs);
    gb_release(allocator, self->visits);
    gb_release(allocator, self->near_start);
    gb_release(allocator, self->nodes);
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    static const gb_tables tables = {build, transfer, .ignores_seed = true};
    subgoal_search *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return out_of_memory(error);
    }
    self->setup = setup;
    gb_status status = gb_prepare_tables(setup, &tables, self, error);
    if (status == GB_OK && !make_ready(self)) {
        status = out_of_memory(error);
    }
    if (status != GB_OK) {
        destroy(self);
    }
    return status;
}

const gb_search gb_subgoal = {
    .info = GB_SEARCH_INFO("subgoal", "A* on the simple subgoal graph", options),
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ANY_DIAGONAL_COST,
    .find = find,
    .create = create,
    .destroy = destroy,
    .accepts = gb_subgoals_accept,
    .counters = counters,
    .family = GB_FAMILY_PREPARED,
};
