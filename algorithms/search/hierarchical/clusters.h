/* The abstract graph of `hpa`: the map in square clusters, each with its ports and the cheapest
 * ways within it between any cell and any port. */
#ifndef ALGORITHMS_SEARCH_HIERARCHICAL_CLUSTERS_H
#define ALGORITHMS_SEARCH_HIERARCHICAL_CLUSTERS_H

#include "entrance_ports.h"

typedef struct gb_port_id {
    uint32_t cluster, index;
} gb_port_id;

/* A port is where a path leaves its cluster, and where one from the port's twin enters it. */
typedef struct gb_port {
    gb_crossing crossing;
    gb_port_id twin;
} gb_port;

/* What a query knows of a port's cell. An expansion reads all of a cluster's, so they lie apart. */
typedef struct gb_visit {
    gb_cost g;
    uint32_t node; /* the last one that entered there; 0 for none */
} gb_visit;

typedef struct gb_cluster {
    gb_box box;
    uint32_t port_count;
    enum { GB_SOUND, GB_STALE, GB_CHECKED, GB_UNLINKED } repair; /* GB_SOUND between repairs */

    uint64_t query;   /* the number of the one that `visits` belong to; 0 for none */
    gb_visit *visits; /* by port; owns the block that the other arrays lie in */
    gb_port *ports;

    /* By port and port: the cost between their cells. GB_COST_INFINITE where there is no way. */
    gb_cost *edges;

    /* By port and place, two values as in gb_cluster_flood.toward. The low four bits follow the
     * cheapest way to the port, and the high four trace back the cheapest way from it. */
    uint8_t *ways;
} gb_cluster;

enum { GB_WAY_TO_PORT = 0, GB_WAY_FROM_PORT = 4 }; /* the shifts of those values */

typedef struct gb_clusters {
    const gb_grid *grid;
    gb_allocator *allocator;
    int32_t side, columns;
    size_t count;
    gb_cluster *all; /* row by row */
    gb_cluster_flood flood;
    gb_crossing *crossings; /* room for those of one cluster */
} gb_clusters;

/* False when memory is short. Destroy them in either case. */
bool gb_clusters_create(gb_clusters *clusters, const gb_grid *grid, int32_t side,
                        gb_allocator *allocator);
void gb_clusters_destroy(gb_clusters *clusters);

/* Builds anew the clusters that hold these changed cells, and the neighbours whose ports changed
 * with them. False when memory is short, and then they can only be destroyed. */
bool gb_clusters_repair(gb_clusters *clusters, const gb_cell *cells, size_t count);

static inline gb_cluster *gb_cluster_at(const gb_clusters *clusters, gb_point point) {
    return &clusters->all[point.y / clusters->side * clusters->columns + point.x / clusters->side];
}

#endif
