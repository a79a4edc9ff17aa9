/* Shortest paths on the prepared graph of taut edges between corners. A query finds the corners
 * that each end sees, and joins them by the hub labels of that graph. Where the graph is too large
 * to label, it runs A* on it instead. Optimal. */
#include "../prepared/router.h"
#include "taut_labels.h"
#include "taut_search.h"

enum { LABELS_AUTO, LABELS_TRUE, LABELS_FALSE };

/* With `labels: auto`, contraction is not tried on more edges, and gives up after reading more. */
enum { MOST_EDGES = 1 << 20 };
#define MOST_WORK ((uint64_t)1 << 32)

/* Past this the lowest corners get no labels, and queries climb from them. */
#define MOST_LABEL_BYTES ((size_t)96 << 20)

static const gb_option options[] = {
    {.name = "labels",
     .type = GB_OPTION_CHOICE,
     .default_value = "auto",
     .choices = "auto|true|false",
     .summary = "prepare hub labels, or else search the graph with A*; auto does without them "
                "where they would take long"},
    {0},
};

typedef struct visibility {
    const gb_setup *setup;
    gb_corner_graph corners;
    gb_survey ends[2];

    bool has_labels;
    gb_hierarchy hierarchy;
    gb_point *points; /* by rank */
    gb_router router;
    gb_taut_labels taut; /* if every corner has a label */

    gb_taut_search search; /* without labels */
} visibility;

typedef struct rescaling {
    const gb_query *query;
    const gb_grid *grid;
} rescaling;

static void trace_in_grid_units(void *user, const gb_event *event) {
    const rescaling *self = user;
    gb_trace_lengths(self->query, self->grid, *event, (double)event->g / GB_LENGTH_UNIT, 0);
}

static gb_outcome route(visibility *self, const gb_query *query, gb_result *result) {
    gb_router *router = &self->router;
    for (unsigned side = GB_SOURCES; side <= GB_TARGETS; side++) {
        const gb_survey *survey = &self->ends[side];
        gb_point end = side == GB_SOURCES ? query->start : query->goal;
        for (uint32_t i = 0; i < survey->count; i++) {
            uint32_t node = survey->nodes[i];
            router->ends[side][i] = (gb_end){gb_edge_cost(end, self->corners.corners[node].at),
                                             self->hierarchy.ranks[node]};
        }
        router->end_counts[side] = survey->count;
    }
    gb_query asked = *query;
    asked.trace = query->trace ? trace_in_grid_units : NULL;
    asked.trace_user = &(rescaling){query, self->setup->grid};
    gb_outcome outcome = gb_router_find(router, router->ceiling, &asked, &result->counters);
    return outcome != GB_SOLVED || gb_router_unpack(router, &result->path) ? outcome
                                                                           : GB_MEMORY_LIMIT;
}

static gb_outcome follow_labels(visibility *self, const gb_query *query, gb_result *result) {
    if (!self->taut.entries) {
        return route(self, query, result);
    }
    gb_counters counters;
    gb_outcome outcome = gb_taut_labels_choose(&self->taut, self->ends, query, &counters);
    if (outcome == GB_SOLVED) {
        gb_query uncounted = gb_query_between(query->start, query->goal);
        outcome = route(self, &uncounted, result);
    }
    result->counters = counters;
    return outcome;
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    visibility *self = state;
    gb_outcome outcome = GB_SOLVED;
    result->counters = (gb_counters){0};
    self->ends[1].rows = 0;
    if (!gb_path_append(&result->path, query->start)) {
        return GB_MEMORY_LIMIT;
    }
    if (!gb_survey_from(&self->ends[0], &self->corners, query->start, query->goal)) {
        gb_survey_from(&self->ends[1], &self->corners, query->goal, query->start);
        outcome = self->has_labels ? follow_labels(self, query, result)
                                   : gb_taut_search_find(&self->search, self->ends, query, result);
    }
    result->counters.scanned = self->ends[0].rows + self->ends[1].rows;
    if (outcome != GB_SOLVED) {
        return outcome;
    }
    return gb_path_append(&result->path, query->goal)
               ? gb_finish_waypoints(self->setup->grid, result)
               : GB_MEMORY_LIMIT;
}

static gb_status out_of_memory(gb_error *error) {
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the graph of corners");
}

static gb_status build(void *state, gb_error *error) {
    visibility *self = state;
    const gb_graph *graph = &self->corners.graph;
    if (!gb_corner_graph_join(&self->corners, self->setup)) {
        return out_of_memory(error);
    }
    int labels = gb_config_choice(self->setup->config, "labels");
    if (labels == LABELS_FALSE ||
        (labels == LABELS_AUTO && graph->first[graph->node_count] > MOST_EDGES)) {
        return GB_OK;
    }
    gb_status status = gb_hierarchy_contract(
        &self->hierarchy, graph, labels == LABELS_AUTO ? MOST_WORK : UINT64_MAX, self->setup);
    if (status == GB_FINDING) {
        gb_hierarchy_destroy(&self->hierarchy);
        return GB_OK;
    }
    gb_corner_graph_drop_edges(&self->corners);
    self->has_labels =
        status == GB_OK && gb_hierarchy_label(&self->hierarchy, MOST_LABEL_BYTES, 0, self->setup);
    return self->has_labels ? GB_OK : out_of_memory(error);
}

static bool transfer(void *state, gb_archive *archive) {
    visibility *self = state;
    return gb_archive_bytes(archive, &self->has_labels, sizeof self->has_labels) &&
           (self->has_labels ? gb_hierarchy_transfer(&self->hierarchy, archive)
                             : gb_corner_graph_transfer(&self->corners, archive));
}

static bool make_ready(visibility *self) {
    if (!gb_survey_create(&self->ends[0], &self->corners) ||
        !gb_survey_create(&self->ends[1], &self->corners)) {
        return false;
    }
    if (!self->has_labels) {
        return gb_taut_search_create(&self->search, &self->corners);
    }
    const gb_hierarchy *hierarchy = &self->hierarchy;
    if (hierarchy->labelled == hierarchy->node_count &&
        !(gb_taut_labels_build(&self->taut, &self->corners, hierarchy) &&
          gb_taut_labels_make_ready(&self->taut))) {
        return false;
    }
    self->points = gb_allocate(self->setup->allocator, hierarchy->node_count, sizeof *self->points);
    for (uint32_t rank = 0; self->points && rank < hierarchy->node_count; rank++) {
        self->points[rank] = self->corners.corners[hierarchy->nodes[rank]].at;
    }
    /* No shortest path crosses a cell twice. */
    double ceiling = fmin(0x1p58, 2 * GB_LENGTH_UNIT * self->setup->grid->cell_count);
    return self->points &&
           gb_router_create(&self->router, hierarchy, self->points, (gb_cost)ceiling);
}

static void destroy(void *state) {
    visibility *self = state;
    gb_allocator *allocator = self->setup->allocator;
    gb_taut_search_destroy(&self->search);
    gb_taut_labels_destroy(&self->taut);
    gb_router_destroy(&self->router);
    gb_release(allocator, self->points);
    gb_hierarchy_destroy(&self->hierarchy);
    gb_release(allocator, self->ends[0].block);
    gb_release(allocator, self->ends[1].block);
    gb_corner_graph_destroy(&self->corners);
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    static const gb_tables tables = {build, transfer, .ignores_seed = true};
    visibility *self = *state = gb_allocate(setup->allocator, 1, sizeof *self);
    if (!self) {
        return out_of_memory(error);
    }
    self->setup = setup;
    gb_status status = gb_corner_graph_create(&self->corners, setup->grid, setup->allocator)
                           ? gb_prepare_tables(setup, &tables, self, error)
                           : out_of_memory(error);
    if (status == GB_OK && !make_ready(self)) {
        status = out_of_memory(error);
    }
    if (status != GB_OK) {
        destroy(self);
    }
    return status;
}

const gb_search gb_visibility = {
    .info =
        GB_SEARCH_INFO("visibility", "the prepared graph of taut edges between corners", options),
    .guarantee = GB_OPTIMAL,
    .find = find,
    .create = create,
    .destroy = destroy,
    .family = GB_FAMILY_ANY_ANGLE,
    .angles = GB_ANY_ANGLE_ONLY,
};
