#include "clusters.h"

static int32_t smaller(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* Fills in a port's row of both tables. */
static bool flood_port(gb_clusters *clusters, gb_cluster *cluster, size_t index) {
    gb_cluster_flood *flood = &clusters->flood;
    size_t area = gb_box_area(cluster->box);
    gb_point source = cluster->ports[index].crossing.from;
    if (gb_cluster_flood_run(flood, cluster->box, source, false) < 0) {
        return false;
    }
    for (size_t to = 0; to < cluster->port_count; to++) {
        cluster->edges[index * cluster->port_count + to] =
            flood->costs[gb_box_place(cluster->box, cluster->ports[to].crossing.from)];
    }
    uint8_t *ways = cluster->ways + index * area;
    for (size_t place = 0; place < area; place++) {
        ways[place] = (uint8_t)(flood->toward[place] << GB_WAY_FROM_PORT);
    }
    if (!clusters->grid->symmetric && gb_cluster_flood_run(flood, cluster->box, source, true) < 0) {
        return false;
    }
    for (size_t place = 0; place < area; place++) {
        ways[place] |= flood->toward[place];
    }
    return true;
}

/* Gives a cluster the first `count` of `clusters->crossings` as its ports, without their twins. */
static bool build(gb_clusters *clusters, gb_cluster *cluster, size_t count) {
    gb_release(clusters->allocator, cluster->visits);
    *cluster = (gb_cluster){.box = cluster->box, .repair = GB_UNLINKED};
    if (count == 0) {
        return true;
    }
    size_t bytes_per_port =
        sizeof(gb_visit) + sizeof(gb_port) + count * sizeof(gb_cost) + gb_box_area(cluster->box);
    cluster->visits = gb_allocate(clusters->allocator, count, bytes_per_port);
    if (!cluster->visits) {
        return false;
    }
    cluster->port_count = (uint32_t)count;
    cluster->ports = (gb_port *)(cluster->visits + count);
    cluster->edges = (gb_cost *)(cluster->ports + count);
    cluster->ways = (uint8_t *)(cluster->edges + count * count);
    for (size_t i = 0; i < count; i++) {
        cluster->ports[i].crossing = clusters->crossings[i];
    }
    bool fits = true;
    for (size_t i = 0; i < count && fits; i++) {
        fits = flood_port(clusters, cluster, i);
    }
    return fits;
}

static bool is_move(const gb_crossing *crossing, gb_point from, unsigned direction) {
    return crossing->from.x == from.x && crossing->from.y == from.y &&
           crossing->direction == direction;
}

static void link_ports(const gb_clusters *clusters, gb_cluster *cluster) {
    for (uint32_t i = 0; i < cluster->port_count; i++) {
        gb_port *port = &cluster->ports[i];
        gb_point beyond = gb_point_after(port->crossing.from, port->crossing.direction);
        const gb_cluster *other = gb_cluster_at(clusters, beyond);
        gb_port *twin = other->ports;
        while (!is_move(&twin->crossing, beyond, gb_direction_reverse(port->crossing.direction))) {
            twin++;
        }
        port->twin =
            (gb_port_id){(uint32_t)(other - clusters->all), (uint32_t)(twin - other->ports)};
        twin->twin = (gb_port_id){(uint32_t)(cluster - clusters->all), i};
    }
    cluster->repair = GB_SOUND;
}

static size_t pick_crossings(gb_clusters *clusters, const gb_cluster *cluster) {
    return gb_pick_crossings(clusters->grid, cluster->box, clusters->side, clusters->crossings);
}

bool gb_clusters_create(gb_clusters *clusters, const gb_grid *grid, int32_t side,
                        gb_allocator *allocator) {
    int32_t columns = (grid->width + side - 1) / side;
    size_t count = (size_t)columns * (size_t)((grid->height + side - 1) / side);
    *clusters =
        (gb_clusters){.grid = grid, .allocator = allocator, .side = side, .columns = columns};
    clusters->all = gb_allocate(allocator, count, sizeof *clusters->all);
    clusters->crossings =
        gb_allocate(allocator, gb_most_crossings(side), sizeof *clusters->crossings);
    if (!gb_cluster_flood_create(&clusters->flood, grid, (size_t)side * (size_t)side, allocator) ||
        !clusters->all || !clusters->crossings) {
        return false;
    }
    for (int32_t y = 0; y < grid->height; y += side) {
        for (int32_t x = 0; x < grid->width; x += side) {
            gb_cluster *cluster = &clusters->all[clusters->count++];
            cluster->box =
                (gb_box){x, y, smaller(side, grid->width - x), smaller(side, grid->height - y)};
            if (!build(clusters, cluster, pick_crossings(clusters, cluster))) {
                return false;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        link_ports(clusters, &clusters->all[i]);
    }
    return true;
}

void gb_clusters_destroy(gb_clusters *clusters) {
    for (size_t i = 0; i < clusters->count; i++) {
        gb_release(clusters->allocator, clusters->all[i].visits);
    }
    gb_release(clusters->allocator, clusters->all);
    gb_release(clusters->allocator, clusters->crossings);
    gb_cluster_flood_destroy(&clusters->flood);
}

static bool has_these_ports(const gb_cluster *cluster, const gb_crossing *crossings, size_t count) {
    bool same = count == cluster->port_count;
    for (size_t i = 0; i < count && same; i++) {
        const gb_crossing *old = &cluster->ports[i].crossing;
        same = is_move(old, crossings[i].from, crossings[i].direction) &&
               old->cost == crossings[i].cost;
    }
    return same;
}

static bool renew(gb_clusters *clusters, gb_cluster *cluster) {
    if (cluster->repair == GB_CHECKED || cluster->repair == GB_UNLINKED) {
        return true;
    }
    size_t count = pick_crossings(clusters, cluster);
    if (cluster->repair != GB_STALE && has_these_ports(cluster, clusters->crossings, count)) {
        cluster->repair = GB_CHECKED;
        return true;
    }
    return build(clusters, cluster, count);
}

static bool relink(gb_clusters *clusters, gb_cluster *cluster) {
    if (cluster->repair == GB_UNLINKED) {
        link_ports(clusters, cluster);
    }
    cluster->repair = GB_SOUND;
    return true;
}

/* Visits the clusters that each cell may affect, many times over, until a visit fails. */
static bool visit_around(gb_clusters *clusters, const gb_cell *cells, size_t count,
                         bool (*visit)(gb_clusters *clusters, gb_cluster *cluster)) {
    for (size_t i = 0; i < count; i++) {
        gb_point changed = gb_grid_point(clusters->grid, cells[i]);
        for (int32_t y = changed.y - GB_CROSSING_REACH; y <= changed.y + GB_CROSSING_REACH; y++) {
            for (int32_t x = changed.x - GB_CROSSING_REACH; x <= changed.x + GB_CROSSING_REACH;
                 x++) {
                gb_point near = {x, y};
                if (gb_grid_contains(clusters->grid, near) &&
                    !visit(clusters, gb_cluster_at(clusters, near))) {
                    return false;
                }
            }
        }
    }
    return true;
}

bool gb_clusters_repair(gb_clusters *clusters, const gb_cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gb_cluster_at(clusters, gb_grid_point(clusters->grid, cells[i]))->repair = GB_STALE;
    }
    return visit_around(clusters, cells, count, renew) &&
           visit_around(clusters, cells, count, relink);
}
