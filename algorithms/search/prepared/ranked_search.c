/* subgoal_ch and hub_labels: a contraction hierarchy, without and with hub labels. Both are
 * optimal. A change to the map rebuilds everything.
 *
 * On even ground its nodes are the subgoals, as in Uras and Koenig, "Understanding Subgoal Graphs
 * by Augmenting Contraction Hierarchies", 2018. They join the start and the goal to every subgoal
 * around them. Here the graph is the taut one, and each end is joined only to its entrances.
 *
 * On any other ground, hub_labels ranks all passable cells. hierarchy.h names the papers. */
#include "cell_graph.h"
#include "entrances.h"
#include "router.h"
#include "subgoal_graph.h"
#include "trails.h"

static const gb_option label_options[] = {
    {"bytes_per_cell", GB_OPTION_INTEGER,
     "the most that its labels may add to the hierarchy, per passable cell; a query climbs from "
     "the nodes that this or a memory limit leaves without a label",
     "448", .minimum = 0, .maximum = 1000000},
    {0},
};

enum { LABEL_ENTRIES };

static const gb_counter label_counters[] = {
    [LABEL_ENTRIES] = {"label_entries", .summary = "the entries of the labels that a query merged"},
    {0},
};

typedef struct ranked_search {
    const gb_setup *setup;
    const gb_grid *grid;
    bool has_labels, on_subgoals;

    gb_hierarchy hierarchy;
    gb_point *points; /* by rank */
    gb_run *trails;
    gb_entrances entrances; /* on subgoals */
    uint32_t *ranks;        /* by cell, for those that are nodes */

    gb_router router;
    gb_run_writer writer;
    gb_run *runs;    /* of one dogleg */
    uint32_t *lists; /* room for the entrances of two cells */
} ranked_search;

static void list_ends(ranked_search *self, unsigned side, gb_point from, const uint32_t *list) {
    for (uint32_t i = 0; i < list[0]; i++) {
        uint32_t rank = list[1 + i];
        if (self->hierarchy.labels) {
            __builtin_prefetch(&self->hierarchy.labels[rank]);
        }
        self->router.ends[side][i] =
            (gb_end){gb_dogleg_cost(self->grid, from, self->points[rank]), rank};
    }
    self->router.end_counts[side] = list[0];
}

/* The straight part comes first, since a scan tests many cells at once. */
static bool is_open(const ranked_search *self, gb_point from, gb_point to) {
    const gb_jump_board *board = &self->entrances.board;
    gb_dogleg way = gb_dogleg_between(from, to);
    size_t bit = gb_jump_bit(board, to, gb_direction_reverse(way.straight));
    for (int32_t left = way.straight_moves; left > 0;) {
        gb_scan scan = gb_jump_scan(board->stops, board->turns, bit);
        left -= (int32_t)scan.distance;
        bit += scan.distance;
        if (!scan.found && left >= 0) {
            return false;
        }
    }
    return gb_can_walk(self->grid, gb_grid_cell(self->grid, from), way.diagonal,
                       way.diagonal_moves);
}

/* Goes along the dogleg from one cell to another, or back along it. */
static void write_dogleg(ranked_search *self, gb_path *path, gb_point from, gb_point to,
                         bool back) {
    gb_write_runs(&self->writer, path, self->runs, gb_dogleg_runs(from, to, self->runs), back);
}

/* Starts to load the router's route, and makes room for the path. */
static inline bool begin_path(ranked_search *self, const gb_query *query, size_t leg_count,
                              gb_result *result) {
    for (size_t i = 0; i < leg_count; i++) {
        __builtin_prefetch(gb_trail(self->trails, &self->hierarchy.arcs[self->router.legs[i].arc]));
    }
    return gb_begin_runs(&result->path, query->start, gb_most_moves(self->grid, result->cost));
}

static inline void write_legs(ranked_search *self, size_t leg_count, gb_path *path) {
    const gb_leg *legs = self->router.legs;
    for (size_t i = 0; i < leg_count; i++) {
        const gb_arc *arc = &self->hierarchy.arcs[legs[i].arc];
        gb_write_runs(&self->writer, path, gb_trail(self->trails, arc), gb_trail_length(arc),
                      legs[i].to > legs[i].from);
    }
}

/* The path of two doglegs that meet at `first`, or that lead to the router's route. */
static gb_outcome write_path(ranked_search *self, const gb_query *query, gb_point first,
                             gb_point last, size_t leg_count, gb_result *result) {
    if (!begin_path(self, query, leg_count, result)) {
        return GB_MEMORY_LIMIT;
    }
    write_dogleg(self, &result->path, query->start, first, false);
    write_legs(self, leg_count, &result->path);
    write_dogleg(self, &result->path, query->goal, last, true);
    return GB_SOLVED;
}

static gb_outcome search(ranked_search *self, const gb_query *query, gb_result *result) {
    gb_router *router = &self->router;
    int64_t *scanned = &result->counters.scanned;
    const uint32_t *sources = gb_entrances_of(&self->entrances, query->start, self->lists, scanned);
    const uint32_t *targets = gb_entrances_of(
        &self->entrances, query->goal, self->lists + gb_most_entrance_words(self->grid), scanned);
    list_ends(self, GB_SOURCES, query->start, sources);
    list_ends(self, GB_TARGETS, query->goal, targets);
    gb_outcome outcome = gb_router_find(router, GB_COST_INFINITE, query, &result->counters);
    if (outcome != GB_SOLVED && outcome != GB_NO_PATH) {
        return outcome;
    }
    result->cost = outcome == GB_SOLVED ? router->cost : GB_COST_INFINITE;
    const gb_point *turn = NULL;
    for (uint32_t i = 1; i <= sources[0]; i++) {
        const gb_point *point = &self->points[sources[i]];
        gb_cost cost = gb_dogleg_cost(self->grid, query->start, *point) +
                       gb_dogleg_cost(self->grid, query->goal, *point);
        if (cost < result->cost && is_open(self, query->goal, *point)) {
            result->cost = cost;
            turn = point;
        }
    }
    if (turn) {
        return write_path(self, query, *turn, *turn, 0, result);
    }
    return outcome == GB_NO_PATH
               ? GB_NO_PATH
               : write_path(self, query, self->points[router->first], self->points[router->last],
                            router->leg_count, result);
}

static gb_outcome find_on_subgoals(ranked_search *self, const gb_query *query, gb_result *result) {
    gb_entrances_prefetch(&self->entrances, query->start);
    gb_entrances_prefetch(&self->entrances, query->goal);
    if (!is_open(self, query->start, query->goal)) {
        return search(self, query, result);
    }
    result->cost = gb_dogleg_cost(self->grid, query->start, query->goal);
    return write_path(self, query, query->goal, query->goal, 0, result);
}

static gb_outcome find_on_cells(ranked_search *self, const gb_query *query, gb_result *result) {
    gb_router *router = &self->router;
    router->ends[GB_SOURCES][0] = (gb_end){0, self->ranks[gb_grid_cell(self->grid, query->start)]};
    router->ends[GB_TARGETS][0] = (gb_end){0, self->ranks[gb_grid_cell(self->grid, query->goal)]};
    router->end_counts[GB_SOURCES] = router->end_counts[GB_TARGETS] = 1;
    gb_outcome outcome = gb_router_find(router, GB_COST_INFINITE, query, &result->counters);
    if (outcome != GB_SOLVED) {
        return outcome;
    }
    result->cost = router->cost;
    if (!begin_path(self, query, router->leg_count, result)) {
        return GB_MEMORY_LIMIT;
    }
    write_legs(self, router->leg_count, &result->path);
    return GB_SOLVED;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    ranked_search *self = state;
    result->counters = (gb_counters){.peak_open = -1};
    self->router.entries_read = 0;
    gb_outcome outcome = self->on_subgoals ? find_on_subgoals(self, query, result)
                                           : find_on_cells(self, query, result);
    if (self->has_labels) {
        gb_report_counter(query, LABEL_ENTRIES, self->router.entries_read);
    }
    return outcome;
}

static gb_status out_of_memory(gb_error *error) {
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the hierarchy");
}

/* `points` are by node. */
static bool rank_nodes(ranked_search *self, const gb_graph *graph, const gb_point *points) {
    const gb_hierarchy *hierarchy = &self->hierarchy;
    if (gb_hierarchy_contract(&self->hierarchy, graph, UINT64_MAX, self->setup) == GB_OK) {
        self->points = gb_allocate(hierarchy->allocator, hierarchy->node_count, sizeof(gb_point));
    }
    for (uint32_t rank = 0; self->points && rank < hierarchy->node_count; rank++) {
        self->points[rank] = points[hierarchy->nodes[rank]];
    }
    return self->points != NULL;
}

static bool rank_subgoals(ranked_search *self) {
    gb_subgoal_graph subgoals;
    bool fits = gb_subgoal_graph_build(&subgoals, self->setup, true) &&
                rank_nodes(self, &subgoals.graph, subgoals.points);
    gb_subgoal_graph_destroy(&subgoals);
    return fits;
}

static bool rank_cells(ranked_search *self) {
    gb_cell_graph cells;
    bool fits = gb_cell_graph_build(&cells, self->grid, self->setup->allocator) &&
                rank_nodes(self, &cells.graph, cells.points);
    gb_cell_graph_destroy(&cells);
    return fits;
}

/* What make_ready and the longest path will take. */
static size_t query_bytes(const ranked_search *self) {
    const gb_grid *grid = self->grid;
    return gb_router_most_bytes(&self->hierarchy) + gb_most_dogleg_runs(grid) * sizeof(gb_run) +
           2 * gb_most_entrance_words(grid) * sizeof(uint32_t) + gb_most_path_bytes(grid);
}

static bool add_labels(ranked_search *self) {
    size_t bytes = gb_count_passable(self->grid) *
                   (size_t)gb_config_integer(self->setup->config, "bytes_per_cell");
    if (self->on_subgoals) {
        /* The labels save more time than the table does, which so gets at most a quarter. */
        size_t room = gb_room_left(self->setup->allocator, query_bytes(self));
        size_t share = (bytes < room ? bytes : room) / 4;
        size_t unused = share;
        gb_entrances_tabulate(&self->entrances, &unused, self->setup);
        bytes -= share - unused;
    }
    return gb_hierarchy_label(&self->hierarchy, bytes, query_bytes(self), self->setup);
}

/* Makes what leads from a cell to the hierarchy. */
static bool index_cells(ranked_search *self) {
    const gb_grid *grid = self->grid;
    self->ranks = gb_allocate(self->setup->allocator, grid->cell_count, sizeof *self->ranks);
    for (uint32_t rank = 0; self->ranks && rank < self->hierarchy.node_count; rank++) {
        self->ranks[gb_grid_cell(grid, self->points[rank])] = rank;
    }
    return self->ranks &&
           (!self->on_subgoals ||
            gb_entrances_create(&self->entrances, grid, self->setup->allocator, self->ranks));
}

static gb_status build(void *state, gb_error *error) {
    ranked_search *self = state;
    bool fits = (self->on_subgoals ? rank_subgoals(self) : rank_cells(self)) &&
                gb_trails_build(&self->trails, &self->hierarchy, self->points, self->grid) &&
                index_cells(self) && (!self->has_labels || add_labels(self));
    return fits ? GB_OK : out_of_memory(error);
}

static bool transfer(void *state, gb_archive *archive) {
    ranked_search *self = state;
    gb_hierarchy *hierarchy = &self->hierarchy;
    return gb_hierarchy_transfer(hierarchy, archive) &&
           gb_archive_array(archive, &self->points, hierarchy->node_count, sizeof(gb_point)) &&
           gb_archive_array(archive, &self->trails, gb_trails_length(hierarchy), sizeof(gb_run)) &&
           (!archive->loading || index_cells(self)) &&
           gb_entrances_transfer(&self->entrances, archive);
}

static bool make_ready(ranked_search *self) {
    const gb_grid *grid = self->grid;
    gb_allocator *allocator = self->setup->allocator;
    self->runs = gb_allocate(allocator, gb_most_dogleg_runs(grid), sizeof *self->runs);
    self->lists = gb_allocate(allocator, 2 * gb_most_entrance_words(grid), sizeof *self->lists);
    gb_run_writer_init(&self->writer);
    return self->runs && self->lists &&
           gb_router_create(&self->router, &self->hierarchy, self->points, grid->cost_ceiling);
}

static void destroy(void *state) {
    ranked_search *self = state;
    gb_allocator *allocator = self->setup->allocator;
    gb_router_destroy(&self->router);
    gb_entrances_destroy(&self->entrances);
    gb_hierarchy_destroy(&self->hierarchy);
    gb_release(allocator, self->points);
    gb_release(allocator, self->ranks);
    gb_release(allocator, self->trails);
    gb_release(allocator, self->runs);
    gb_release(allocator, self->lists);
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    ranked_search *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return out_of_memory(error);
    }
    self->setup = setup;
    self->grid = setup->grid;
    self->has_labels = gb_config_descriptor(setup->config)->options == label_options;
    self->on_subgoals = gb_has_subgoal_graph(setup->grid);

    /* A memory limit decides how many labels there are, so it is part of their key in a cache. */
    size_t room =
        self->has_labels && setup->allocator->limit ? gb_room_left(setup->allocator, 0) : 0;
    gb_tables tables = {build, transfer, .ignores_seed = true, .input = &room,
                        .input_size = sizeof room};
    gb_status status = gb_prepare_tables(setup, &tables, self, error);
    if (status == GB_OK && !make_ready(self)) {
        status = out_of_memory(error);
    }
    if (status != GB_OK) {
        destroy(self);
    }
    return status;
}

const gb_search gb_subgoal_ch = {
    .info = GB_SEARCH_INFO("subgoal_ch", "a contraction hierarchy over the subgoal graph", NULL),
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ANY_DIAGONAL_COST,
    .find = find,
    .create = create,
    .destroy = destroy,
    .accepts = gb_subgoals_accept,
    .family = GB_FAMILY_PREPARED,
};

const gb_search gb_hub_labels = {
    .info = GB_SEARCH_INFO(
        "hub_labels", "hub labels over the subgoal graph, or over the cells of any other ground",
        label_options),
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ALL,
    .find = find,
    .create = create,
    .destroy = destroy,
    .counters = label_counters,
    .family = GB_FAMILY_PREPARED,
};
