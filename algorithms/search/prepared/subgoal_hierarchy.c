/* subgoal_ch and hub_labels: a contraction hierarchy over the simple subgoal graph, without and
 * with hub labels. Both are optimal. A change to the map rebuilds everything.
 *
 * Uras and Koenig, "Understanding Subgoal Graphs by Augmenting Contraction Hierarchies", 2018.
 * They join the start and the goal to every subgoal around them. Here each is joined only to its
 * jump points, which are far fewer. That is enough: some shortest path from the start is one dogleg
 * or passes one of its jump points, and some shortest path from the goal to that point is one
 * dogleg or passes one of the goal's. */
#include "../jump/jump_board.h"
#include "router.h"
#include "subgoal_graph.h"
#include "trails.h"

static const gb_option label_options[] = {
    {"bytes_per_cell", GB_OPTION_INTEGER,
     "the most that the labels may take, per passable cell; a query climbs the hierarchy from the "
     "subgoals that this leaves without one",
     "512", .minimum = 0, .maximum = 1000000},
    {0},
};

enum { LABEL_ENTRIES };

static const gb_counter label_counters[] = {
    [LABEL_ENTRIES] = {"label_entries", "the entries of the labels that a query merged"},
    {0},
};

typedef struct ranked_search {
    const gb_setup *setup;
    const gb_grid *grid;
    bool has_labels;

    gb_hierarchy hierarchy;
    gb_point *points; /* by rank */
    uint32_t *ranks;  /* by cell, for those that are subgoals */
    gb_trails trails;

    gb_jump_board board;
    gb_router router;
    gb_run_writer writer;
    gb_run *runs;      /* of one dogleg */
    gb_jump *jumps[2]; /* by side, as the router's ends */
} ranked_search;

/* A jump point, by the moves that lead to it from the start of its sweep. */
typedef struct sighting {
    gb_cell cell;
    int32_t diagonal_moves, straight_moves;
} sighting;

/* Whether a shortest way to `later` leads through `earlier`, on the same side of the same sweep. */
static inline bool lies_behind(const gb_grid *grid, sighting later, sighting earlier,
                               unsigned diagonal) {
    return later.straight_moves >= earlier.straight_moves &&
           gb_can_walk(grid, earlier.cell, diagonal, later.diagonal_moves - earlier.diagonal_moves);
}

static size_t find_jump_points(ranked_search *self, gb_point from, gb_jump *jumps,
                               int64_t *scanned) {
    size_t count = 0;
    for (unsigned diagonal = GB_NORTH_EAST; diagonal <= GB_NORTH_WEST; diagonal++) {
        size_t found = gb_jump_sweep(&self->board, from, diagonal, scanned);
        sighting last[2] = {{0, 0, INT32_MAX}, {0, 0, INT32_MAX}};
        for (size_t i = 0; i < found; i++) {
            gb_jump jump = self->board.found[i];
            int32_t dx = abs(jump.x - from.x);
            int32_t dy = abs(jump.y - from.y);
            sighting seen = {gb_jump_key(jump), dx < dy ? dx : dy, abs(dx - dy)};
            bool on_the_right = gb_jump_arrival(jump) == gb_right_of(diagonal);
            if (!lies_behind(self->grid, seen, last[on_the_right], diagonal)) {
                last[on_the_right] = seen;
                __builtin_prefetch(&self->ranks[seen.cell]);
                /* The next sweep has this one's first line on its left. */
                jumps[count] = jump;
                count += seen.diagonal_moves > 0 || !on_the_right;
            }
        }
    }
    return count;
}

static void list_ends(ranked_search *self, unsigned side, gb_point from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gb_jump jump = self->jumps[side][i];
        self->router.ends[side][i] = (gb_end){gb_dogleg_cost(self->grid, from, gb_jump_point(jump)),
                                              self->ranks[gb_jump_key(jump)]};
    }
    self->router.end_counts[side] = count;
}

/* The straight part comes first, since a scan tests many cells at once. */
static bool is_open(const ranked_search *self, gb_point from, gb_point to) {
    gb_dogleg way = gb_dogleg_between(from, to);
    size_t bit = gb_jump_bit(&self->board, to, gb_direction_reverse(way.straight));
    for (int32_t left = way.straight_moves; left > 0;) {
        gb_scan scan = gb_jump_scan(self->board.stops, self->board.turns, bit);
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

/* The path of two doglegs that meet at `first`, or that lead to the router's route. */
static gb_outcome write_path(ranked_search *self, const gb_query *query, gb_point first,
                             gb_point last, size_t leg_count, gb_result *result) {
    const gb_leg *legs = self->router.legs;
    for (size_t i = 0; i < leg_count; i++) {
        __builtin_prefetch(gb_trail(&self->trails, legs[i].arc));
    }
    if (!gb_begin_runs(&result->path, self->grid, query->start, result->cost)) {
        return GB_MEMORY_LIMIT;
    }
    write_dogleg(self, &result->path, query->start, first, false);
    for (size_t i = 0; i < leg_count; i++) {
        gb_write_runs(&self->writer, &result->path, gb_trail(&self->trails, legs[i].arc),
                      gb_trail_length(&self->trails, legs[i].arc), legs[i].to > legs[i].from);
    }
    write_dogleg(self, &result->path, query->goal, last, true);
    return GB_SOLVED;
}

static gb_outcome search(ranked_search *self, const gb_query *query, gb_result *result) {
    gb_router *router = &self->router;
    int64_t *scanned = &result->counters.scanned;
    size_t sources = find_jump_points(self, query->start, self->jumps[GB_SOURCES], scanned);
    size_t targets = find_jump_points(self, query->goal, self->jumps[GB_TARGETS], scanned);
    list_ends(self, GB_SOURCES, query->start, sources);
    list_ends(self, GB_TARGETS, query->goal, targets);
    gb_outcome outcome = gb_router_find(router, GB_COST_INFINITE, query, &result->counters);
    if (outcome != GB_SOLVED && outcome != GB_NO_PATH) {
        return outcome;
    }
    result->cost = outcome == GB_SOLVED ? router->cost : GB_COST_INFINITE;
    const gb_jump *turn = NULL;
    for (size_t i = 0; i < sources; i++) {
        gb_point point = gb_jump_point(self->jumps[GB_SOURCES][i]);
        gb_cost cost = gb_dogleg_cost(self->grid, query->start, point) +
                       gb_dogleg_cost(self->grid, query->goal, point);
        if (cost < result->cost && is_open(self, query->goal, point)) {
            result->cost = cost;
            turn = &self->jumps[GB_SOURCES][i];
        }
    }
    if (turn) {
        return write_path(self, query, gb_jump_point(*turn), gb_jump_point(*turn), 0, result);
    }
    return outcome == GB_NO_PATH
               ? GB_NO_PATH
               : write_path(self, query, self->points[router->first], self->points[router->last],
                            router->leg_count, result);
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    ranked_search *self = state;
    gb_outcome outcome;
    result->counters = (gb_counters){.peak_open = -1};
    self->router.entries_read = 0;
    if (is_open(self, query->start, query->goal)) {
        result->cost = gb_dogleg_cost(self->grid, query->start, query->goal);
        outcome = write_path(self, query, query->goal, query->goal, 0, result);
    } else {
        outcome = search(self, query, result);
    }
    if (self->has_labels) {
        gb_report_counter(query, LABEL_ENTRIES, self->router.entries_read);
    }
    return outcome;
}

static gb_status out_of_memory(gb_error *error) {
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the hierarchy");
}

static bool rank_subgoals(ranked_search *self) {
    const gb_hierarchy *hierarchy = &self->hierarchy;
    gb_subgoal_graph subgoals;
    if (gb_subgoal_graph_build(&subgoals, self->setup) &&
        gb_hierarchy_contract(&self->hierarchy, &subgoals.graph, UINT64_MAX, self->setup) ==
            GB_OK) {
        self->points = gb_allocate(hierarchy->allocator, hierarchy->node_count, sizeof(gb_point));
    }
    for (uint32_t rank = 0; self->points && rank < hierarchy->node_count; rank++) {
        self->points[rank] = subgoals.points[hierarchy->nodes[rank]];
    }
    gb_subgoal_graph_destroy(&subgoals);
    return self->points != NULL;
}

static size_t label_budget(const ranked_search *self) {
    size_t passable = 0;
    for (gb_cell cell = 0; cell < self->grid->cell_count; cell++) {
        passable += gb_grid_passable(self->grid, gb_grid_point(self->grid, cell));
    }
    return passable * (size_t)gb_config_integer(self->setup->config, "bytes_per_cell");
}

static gb_status build(void *state, gb_error *error) {
    ranked_search *self = state;
    bool fits = rank_subgoals(self) &&
                gb_trails_build(&self->trails, &self->hierarchy, self->points, self->grid) &&
                (!self->has_labels ||
                 gb_hierarchy_label(&self->hierarchy, label_budget(self), self->setup));
    return fits ? GB_OK : out_of_memory(error);
}

static bool transfer(void *state, gb_archive *archive) {
    ranked_search *self = state;
    return gb_hierarchy_transfer(&self->hierarchy, archive) &&
           gb_archive_array(archive, &self->points, self->hierarchy.node_count, sizeof(gb_point)) &&
           gb_trails_transfer(&self->trails, &self->hierarchy, archive);
}

static bool make_ready(ranked_search *self) {
    const gb_grid *grid = self->grid;
    gb_allocator *allocator = self->setup->allocator;
    size_t most_jumps = 4 * (size_t)(grid->width + grid->height);
    self->ranks = gb_allocate(allocator, grid->cell_count, sizeof *self->ranks);
    self->runs = gb_allocate(allocator, gb_most_dogleg_runs(grid), sizeof *self->runs);
    self->jumps[GB_SOURCES] = gb_allocate(allocator, 2 * most_jumps, sizeof(gb_jump));
    if (!self->ranks || !self->runs || !self->jumps[GB_SOURCES]) {
        return false;
    }
    self->jumps[GB_TARGETS] = self->jumps[GB_SOURCES] + most_jumps;
    for (uint32_t rank = 0; rank < self->hierarchy.node_count; rank++) {
        self->ranks[gb_grid_cell(grid, self->points[rank])] = rank;
    }
    gb_run_writer_init(&self->writer);
    return gb_jump_board_create(&self->board, grid, allocator) &&
           gb_router_create(&self->router, &self->hierarchy, self->points, grid->cost_ceiling);
}

static void destroy(void *state) {
    ranked_search *self = state;
    gb_allocator *allocator = self->setup->allocator;
    gb_router_destroy(&self->router);
    gb_jump_board_destroy(&self->board);
    gb_hierarchy_destroy(&self->hierarchy);
    gb_release(allocator, self->points);
    gb_release(allocator, self->ranks);
    gb_release(allocator, self->trails.ends);
    gb_release(allocator, self->trails.runs);
    gb_release(allocator, self->runs);
    gb_release(allocator, self->jumps[GB_SOURCES]);
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    static const gb_tables tables = {build, transfer, .ignores_seed = true};
    ranked_search *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return out_of_memory(error);
    }
    self->setup = setup;
    self->grid = setup->grid;
    self->has_labels = gb_config_descriptor(setup->config)->options == label_options;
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
    .info = GB_SEARCH_INFO("hub_labels", "hub labels over the subgoal graph", label_options),
    .guarantee = GB_OPTIMAL,
    .supports = GB_SUPPORTS_ANY_DIAGONAL_COST,
    .find = find,
    .create = create,
    .destroy = destroy,
    .accepts = gb_subgoals_accept,
    .counters = label_counters,
    .family = GB_FAMILY_PREPARED,
};
