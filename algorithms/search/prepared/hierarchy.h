/* A contraction hierarchy over any graph, with hub labels for its highest nodes.
 *
 * Nodes are ranked, and shortcuts added, so that some shortest path between any two nodes first
 * only climbs and then only descends. A node's label lists the nodes at which such a path can
 * peak, its hubs. Geisberger et al., "Contraction Hierarchies", 2008; Abraham et al., "A Hub-Based
 * Labeling Algorithm for Shortest Paths in Road Networks", 2011. */
#ifndef ALGORITHMS_SEARCH_PREPARED_HIERARCHY_H
#define ALGORITHMS_SEARCH_PREPARED_HIERARCHY_H

#include <gridbench/preparation.h>

#define GB_NO_NODE UINT32_MAX

/* Each edge is listed once from either end, with positive costs. No path costs above 2^58. */
typedef struct gb_graph {
    uint32_t node_count;
    uint32_t *first; /* a node's edges are from first[node] to before first[node + 1] */
    uint32_t *targets;
    gb_cost *costs;
    gb_cost *back_costs; /* from the target to the node; NULL if they equal `costs` */
    bool is_mesh;        /* edges join only close neighbours; this affects speed alone */
} gb_graph;

/* The two sides of a route. That of the sources follows arcs, and the other goes against them. */
enum { GB_SOURCES, GB_TARGETS };

/* Where a node's arcs or label for one side are kept. Undirected graphs have one slot for both. */
static inline uint32_t gb_slot(bool directed, uint32_t node, unsigned side) {
    return directed ? 2 * node + side : node;
}

static inline uint32_t gb_slot_count(bool directed, uint32_t node_count) {
    return gb_slot(directed, node_count, GB_SOURCES);
}

typedef struct gb_arc {
    gb_cost cost;
    uint32_t to;
    union {
        uint32_t via;   /* the node that a shortcut skips; GB_NO_NODE for an edge of the graph */
        uint32_t trail; /* what trails.h puts in its place */
    };
} gb_arc;

/* The first arc toward a hub, among those of the label's node, and the hub's place in the label
 * at the other end of that arc. */
typedef struct gb_label_step {
    uint16_t arc, place;
} gb_label_step;

/* Three arrays of `count` items, end to end and sorted by hub. The last hub is the node itself. */
typedef struct gb_label {
    gb_cost *costs;
    uint32_t count;
} gb_label;

static inline uint32_t *gb_label_hubs(gb_label label) {
    return (uint32_t *)(label.costs + label.count);
}

static inline gb_label_step *gb_label_steps(gb_label label) {
    return (gb_label_step *)(gb_label_hubs(label) + label.count);
}

/* Inside it a node goes by its rank, and 0 is the highest. Start with a zeroed one, and destroy it
 * after a failure too. */
typedef struct gb_hierarchy {
    gb_allocator *allocator;
    uint32_t node_count;
    bool directed;
    uint32_t height;         /* no climb has as many arcs */
    uint32_t *ranks, *nodes; /* by the graph's node, and the reverse */
    uint32_t *first;         /* by the slot of a rank, as in gb_graph */
    gb_arc *arcs;            /* those that climb, cheapest first, and a spare one at the end */

    uint32_t labelled; /* the ranks below it have labels */
    uint32_t labelled_slots;
    gb_label *labels; /* by slot */
    size_t slab_room; /* the most bytes that the slabs could take */
    struct gb_label_slab *slabs;
} gb_hierarchy;

/* GB_FINDING if it gives up, which it does once its searches have read more than `most_work` arcs.
 * Neither that nor the hierarchy depends on the number of workers. */
gb_status gb_hierarchy_contract(gb_hierarchy *hierarchy, const gb_graph *graph, uint64_t most_work,
                                const gb_setup *setup);

/* Labels nodes from the top down, until all have a label, or these would take over `most_bytes`, or
 * leave less than `kept_free` under the allocator's limit. False if memory fails before that. */
bool gb_hierarchy_label(gb_hierarchy *hierarchy, size_t most_bytes, size_t kept_free,
                        const gb_setup *setup);

/* What the allocator's limit leaves beyond `kept_free`. */
static inline size_t gb_room_left(const gb_allocator *allocator, size_t kept_free) {
    size_t limit = allocator->limit ? allocator->limit : SIZE_MAX;
    return limit > allocator->live + kept_free ? limit - allocator->live - kept_free : 0;
}

/* For gb_tables.transfer. */
bool gb_hierarchy_transfer(gb_hierarchy *hierarchy, gb_archive *archive);

void gb_hierarchy_destroy(gb_hierarchy *hierarchy);

static inline gb_label gb_label_of(const gb_hierarchy *hierarchy, uint32_t rank, unsigned side) {
    return hierarchy->labels[gb_slot(hierarchy->directed, rank, side)];
}

/* A rank's climbing arcs for one side are those from the first of these to before the second. */
static inline const uint32_t *gb_arc_range(const gb_hierarchy *hierarchy, uint32_t rank,
                                           unsigned side) {
    return hierarchy->first + gb_slot(hierarchy->directed, rank, side);
}

/* One side's arc from one rank up to another, which must exist. */
static inline uint32_t gb_arc_between(const gb_hierarchy *hierarchy, unsigned side, uint32_t low,
                                      uint32_t high) {
    uint32_t arc = *gb_arc_range(hierarchy, low, side);
    while (hierarchy->arcs[arc].to != high) {
        arc++;
    }
    return arc;
}

#endif
