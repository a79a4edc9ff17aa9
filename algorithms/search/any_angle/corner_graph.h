/* The convex corners of a map, and the edges that a shortest path can take between them: those that
 * are tangent at both ends and touch no third corner. */
#ifndef GRIDBENCH_SEARCH_ANY_ANGLE_CORNER_GRAPH_H
#define GRIDBENCH_SEARCH_ANY_ANGLE_CORNER_GRAPH_H

#include "../prepared/hierarchy.h"
#include "cones.h"

/* Start with a zeroed one, and destroy it after a failure too. */
typedef struct gb_corner_graph {
    const gb_grid *grid;
    gb_allocator *allocator;
    gb_board board;
    gb_corner *corners; /* by node */
    uint32_t *node_at;  /* by cell, for its top-left corner; GB_NO_NODE if that is not convex */

    /* Costs are in GB_LENGTH_UNIT. A node's edges that lead down come first, before its `upward`.
     */
    gb_graph graph;
    uint32_t *upward;
} gb_corner_graph;

/* Finds the corners, but no edges yet. These two are false when memory is short. */
bool gb_corner_graph_create(gb_corner_graph *self, const gb_grid *grid, gb_allocator *allocator);
bool gb_corner_graph_join(gb_corner_graph *self, const gb_setup *setup);

/* The edges, for gb_tables.transfer. */
bool gb_corner_graph_transfer(gb_corner_graph *self, gb_archive *archive);

void gb_corner_graph_drop_edges(gb_corner_graph *self);
void gb_corner_graph_destroy(gb_corner_graph *self);

/* A corner's tangents fill two opposite quadrants, and a taut path keeps its heading within one of
 * them. Whether this tangent is in the one that leads down the map. */
GB_INLINE bool gb_leads_down(gb_point obstacle, gb_point direction) {
    return direction.y > 0 || (direction.y == 0 && direction.x * obstacle.x * obstacle.y < 0);
}

/* For a path that arrives along `in`: a vector whose product with an onward edge is negative if the
 * path would bend away from the obstacle. A bend of under a degree is let pass, so that the
 * rounding of costs can never prefer a way whose onward edges are all ruled out. */
GB_INLINE gb_point gb_taut_side(gb_point obstacle, gb_point in) {
    int32_t inward = gb_cross(in, obstacle) > 0 ? 64 : -64;
    return (gb_point){in.x - inward * in.y, in.y + inward * in.x};
}

GB_INLINE gb_cost gb_edge_cost(gb_point from, gb_point to) {
    double above = gb_length(from, to) * GB_LENGTH_UNIT + 0.5;
    return (gb_cost)above;
}

/* Memory for looking around. Release `block`. */
typedef struct gb_survey {
    void *block;
    gb_cone *cones[2];
    gb_corner *corners;
    uint32_t *nodes; /* those that were seen on a tangent */
    uint32_t count;
    int64_t rows; /* that cones have crossed */
} gb_survey;

bool gb_survey_create(gb_survey *survey, const gb_corner_graph *corners);

/* Finds where a shortest path from an end of a query can first bend. True, with only some of these,
 * if it sees `other`. */
bool gb_survey_from(gb_survey *survey, const gb_corner_graph *corners, gb_point end,
                    gb_point other);

#endif
