/* Hierarchical path-finding A*: the map is cut into square clusters, and A* crosses each in one
 * edge, between a few chosen places on its borders. It finds a path whenever there is one, but
 * promises nothing of its cost. A change to the map rebuilds only the clusters that it touches.
 *
 * Botea, Müller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004, with one level of
 * clusters. Here an edge includes the move into the next cluster, so a node is a place of entry.
 * The ways to and from each port are stored, so joining the start and the goal to the graph and
 * refining an edge are walks, and not searches. */
#include "../jump/jump_tree.h"
#include "clusters.h"
#include "route.h"

static const gb_option options[] = {
    GB_HEURISTIC_OPTION,
    {.name = "cluster",
     .type = GB_OPTION_INTEGER,
     .summary = "the side of a cluster, in cells",
     .default_value = "20",
     .minimum = 2,
     .maximum = 256},
    {.name = "smooth",
     .type = GB_OPTION_FLAG,
     .summary = "replace stretches of the path by cheaper, straighter ones",
     .default_value = "true"},
    {0}};

typedef struct hpa {
    gb_clusters clusters;
    gb_estimator *heuristic;
    bool smooths;

    const gb_query *query;
    uint64_t query_count;
    const gb_cluster *goal_cluster;
    gb_visit goal;
    int64_t open;
    gb_counters counters;

    gb_jump_tree tree;
    gb_port_id *entries; /* by node, but for the start and the goal: where it enters a cluster */
    size_t entry_capacity;
    gb_route route;
    gb_jump_queue queue;
} hpa;

/* The ways of one flood, as gb_cluster.ways or gb_cluster_flood.toward has them. */
typedef struct field {
    const uint8_t *ways;
    unsigned shift;
    gb_box box;
} field;

static field field_of(const gb_cluster *cluster, size_t port, unsigned shift) {
    return (field){cluster->ways + port * gb_box_area(cluster->box), shift, cluster->box};
}

static unsigned direction_at(field ways, gb_point point) {
    return ways.ways[gb_box_place(ways.box, point)] >> ways.shift & 0xFU;
}

/* The cost of the way between a cell and a port of its cluster; GB_COST_INFINITE for none. */
static gb_cost cost_of_way(hpa *self, field ways, gb_point point) {
    const gb_grid *grid = self->clusters.grid;
    gb_cost cost = 0;
    unsigned direction = direction_at(ways, point);
    for (; direction < GB_FLOOD_SOURCE; direction = direction_at(ways, point)) {
        gb_cell cell = gb_grid_cell(grid, point);
        cost += ways.shift == GB_WAY_TO_PORT ? gb_move_cost(grid, cell, direction)
                                             : gb_arrival_cost(grid, cell, direction);
        point = gb_point_after(point, direction);
        self->counters.scanned++;
    }
    return direction == GB_FLOOD_SOURCE ? cost : GB_COST_INFINITE;
}

static bool reserve(hpa *self, size_t more) {
    if (!gb_jump_tree_reserve(&self->tree, more)) {
        return false;
    }
    if (self->entry_capacity < self->tree.capacity) {
        gb_port_id *entries =
            gb_resize(self->tree.allocator, self->entries, self->tree.capacity, sizeof *entries);
        if (!entries) {
            return false;
        }
        self->entries = entries;
        self->entry_capacity = self->tree.capacity;
    }
    return true;
}

static inline gb_visit *visits_of(const hpa *self, gb_cluster *cluster) {
    if (cluster->query != self->query_count) {
        cluster->query = self->query_count;
        for (size_t port = 0; port < cluster->port_count; port++) {
            cluster->visits[port] = (gb_visit){.g = GB_COST_INFINITE};
        }
    }
    return cluster->visits;
}

/* Records a cheaper way to a cell, which makes a node there useless. Returns whether it was open.
 */
static inline bool improve(hpa *self, gb_visit *visit, gb_cost g) {
    gb_jump_node *replaced = &self->tree.nodes[visit->node];
    bool was_open = (replaced->next != GB_JUMP_CLOSED) & (replaced->g != GB_COST_INFINITE);
    self->open -= was_open;
    replaced->g = GB_COST_INFINITE;
    visit->g = g;
    return was_open;
}

/* There is room. */
static inline void generate(hpa *self, gb_visit *visit, gb_point point, gb_cost g,
                            uint32_t parent) {
    gb_jump_node *nodes = self->tree.nodes;
    bool was_open = improve(self, visit, g);
    self->counters.reopened += (visit->node != 0) & (nodes[visit->node].next == GB_JUMP_CLOSED);
    self->open++;
    uint32_t node = visit->node = (uint32_t)self->tree.count++;
    gb_cost f = g + gb_estimate(self->heuristic, point, self->query->goal);
    nodes[node] = (gb_jump_node){f, g, gb_jump_to(0, 0, point), .parent = parent};
    gb_jump_queue_push(&self->queue, nodes, node);
    if (self->query->trace) {
        gb_jump_tree_trace(&self->tree, self->query,
                           was_open ? GB_EVENT_IMPROVE : GB_EVENT_GENERATE, node);
    }
}

static void relax_goal(hpa *self, gb_cost g, uint32_t parent) {
    if (g < self->goal.g) {
        generate(self, &self->goal, self->query->goal, g, parent);
    }
}

/* Takes a cheaper way to a port from within its cluster, and goes on through it. */
static inline void leave_by(hpa *self, const gb_cluster *cluster, size_t index, gb_cost g,
                            uint32_t parent) {
    const gb_port *port = &cluster->ports[index];
    improve(self, &cluster->visits[index], g);
    gb_visit *beyond = &visits_of(self, &self->clusters.all[port->twin.cluster])[port->twin.index];
    if (g + port->crossing.cost < beyond->g) {
        self->entries[self->tree.count] = port->twin;
        generate(self, beyond, gb_point_after(port->crossing.from, port->crossing.direction),
                 g + port->crossing.cost, parent);
    }
}

/* If the goal shares the start's cluster, the flood keeps the way to it until the query ends. */
static bool expand_start(hpa *self) {
    gb_point start = self->query->start;
    gb_cluster *cluster = gb_cluster_at(&self->clusters, start);
    if (!reserve(self, cluster->port_count + 1)) {
        return false;
    }
    const gb_visit *visits = visits_of(self, cluster);
    for (size_t port = 0; port < cluster->port_count; port++) {
        gb_cost g = cost_of_way(self, field_of(cluster, port, GB_WAY_TO_PORT), start);
        if (g < visits[port].g) {
            leave_by(self, cluster, port, g, GB_JUMP_START);
        }
    }
    if (cluster == self->goal_cluster) {
        gb_cluster_flood *flood = &self->clusters.flood;
        int64_t reached = gb_cluster_flood_run(flood, cluster->box, self->query->goal, true);
        if (reached < 0) {
            return false;
        }
        self->counters.scanned += reached;
        relax_goal(self, flood->costs[gb_box_place(cluster->box, start)], GB_JUMP_START);
    }
    return true;
}

static bool expand_entry(hpa *self, uint32_t node) {
    gb_port_id entry = self->entries[node];
    const gb_cluster *cluster = &self->clusters.all[entry.cluster];
    size_t count = cluster->port_count;
    if (!reserve(self, count + 1)) {
        return false;
    }
    gb_cost g = self->tree.nodes[node].g;
    const gb_cost *edges = cluster->edges + entry.index * count;
    /* Which edges improve is hard to predict, so they are first listed without a branch. */
    for (size_t first = 0; first < count; first += 64) {
        uint64_t improved = 0;
        for (size_t port = count < first + 64 ? count : first + 64; port-- > first;) {
            improved = 2 * improved + (g + edges[port] < cluster->visits[port].g);
        }
        for (; improved; improved &= improved - 1) {
            size_t port = first + (size_t)__builtin_ctzll(improved);
            leave_by(self, cluster, port, g + edges[port], node);
        }
    }
    if (cluster == self->goal_cluster) {
        field ways = field_of(cluster, entry.index, GB_WAY_FROM_PORT);
        relax_goal(self, g + cost_of_way(self, ways, self->query->goal), node);
    }
    return true;
}

static gb_outcome search(hpa *self) {
    const gb_query *query = self->query;
    gb_counters *counters = &self->counters;
    for (;;) {
        counters->peak_open = self->open > counters->peak_open ? self->open : counters->peak_open;
        uint32_t node = gb_jump_queue_pop(&self->queue, self->tree.nodes);
        if (node == 0) {
            return GB_NO_PATH;
        }
        if (self->tree.nodes[node].g == GB_COST_INFINITE) {
            continue;
        }
        if (node == self->goal.node) {
            return GB_SOLVED;
        }
        if (gb_limit_reached(query, counters->expanded)) {
            return gb_limit_outcome(query, counters->expanded);
        }
        self->tree.nodes[node].next = GB_JUMP_CLOSED;
        self->open--;
        counters->expanded++;
        gb_jump_tree_trace(&self->tree, query, GB_EVENT_EXPAND, node);
        if (!(node == GB_JUMP_START ? expand_start(self) : expand_entry(self, node))) {
            return GB_MEMORY_LIMIT;
        }
    }
}

/* Extends the route to the field's source. There is room. */
static void follow(gb_route *route, field ways) {
    for (unsigned direction; (direction = direction_at(
                                  ways, route->steps[route->count - 1].point)) < GB_FLOOD_SOURCE;) {
        gb_route_move(route, direction);
    }
}

/* Extends the route from the field's source to `end`, which lies `cost` further. There is room. */
static void follow_back(gb_route *route, field ways, gb_point end, gb_cost cost) {
    size_t moves = 0;
    for (gb_point point = end; direction_at(ways, point) != GB_FLOOD_SOURCE; moves++) {
        point = gb_point_after(point, direction_at(ways, point));
    }
    gb_route_step *last = &route->steps[route->count - 1];
    gb_route_step step = {end, last->g + cost};
    route->count += moves;
    for (; moves > 0; moves--) {
        last[moves] = step;
        unsigned direction = direction_at(ways, step.point);
        step.g -= gb_arrival_cost(route->grid, gb_grid_cell(route->grid, step.point), direction);
        step.point = gb_point_after(step.point, direction);
    }
}

/* Adds the moves of the edge from a node's parent to the node. */
static bool refine_edge(hpa *self, uint32_t node) {
    gb_route *route = &self->route;
    if (!gb_route_reserve(route, (size_t)self->clusters.side * (size_t)self->clusters.side)) {
        return false;
    }
    uint32_t parent = self->tree.nodes[node].parent;
    if (node != self->goal.node) {
        gb_port_id entry = self->entries[node];
        gb_port_id exit = self->clusters.all[entry.cluster].ports[entry.index].twin;
        const gb_cluster *cluster = &self->clusters.all[exit.cluster];
        follow(route, field_of(cluster, exit.index, GB_WAY_TO_PORT));
        gb_route_move(route, cluster->ports[exit.index].crossing.direction);
    } else if (parent == GB_JUMP_START) {
        follow(route, (field){self->clusters.flood.toward, 0, self->goal_cluster->box});
    } else {
        field ways = field_of(self->goal_cluster, self->entries[parent].index, GB_WAY_FROM_PORT);
        follow_back(route, ways, self->query->goal, cost_of_way(self, ways, self->query->goal));
    }
    return true;
}

static bool write_path(hpa *self, gb_result *result) {
    gb_jump_node *nodes = self->tree.nodes;
    gb_route *route = &self->route;
    route->count = 0;
    if (!gb_route_reserve(route, 1)) {
        return false;
    }
    route->steps[route->count++] = (gb_route_step){.point = self->query->start};
    /* The search is over, so `next` is free to lead from the start to the goal. */
    nodes[self->goal.node].next = 0;
    for (uint32_t node = self->goal.node; node != GB_JUMP_START; node = nodes[node].parent) {
        nodes[nodes[node].parent].next = node;
    }
    for (uint32_t node = nodes[GB_JUMP_START].next; node; node = nodes[node].next) {
        if (!refine_edge(self, node)) {
            return false;
        }
    }
    self->counters.scanned += (int64_t)route->count - 1;
    if (self->smooths) {
        self->counters.scanned += gb_route_smooth(route, 4 * (size_t)self->clusters.side);
    }
    return gb_route_write(route, result);
}

static void begin(hpa *self, const gb_query *query) {
    self->query = query;
    self->goal_cluster = gb_cluster_at(&self->clusters, query->goal);
    self->query_count++;
    self->goal = (gb_visit){.g = GB_COST_INFINITE};
    self->open = 0;
    self->counters = (gb_counters){0};
    self->tree.count = GB_JUMP_START;
    const gb_estimator *heuristic = self->heuristic;
    gb_cost first_f =
        heuristic->has_formula ? gb_formula_at(heuristic->formula, query->start, query->goal) : 0;
    gb_jump_queue_start(&self->queue, first_f, self->clusters.grid->cheapest[GB_NORTH]);
    gb_visit start = {.g = GB_COST_INFINITE};
    bool has_arrived = query->start.x == query->goal.x && query->start.y == query->goal.y;
    generate(self, has_arrived ? &self->goal : &start, query->start, 0, 0);
}

static gb_outcome find(void *state, const gb_query *query, gb_result *result) {
    hpa *self = state;
    begin(self, query);
    gb_outcome outcome = search(self);
    if (outcome == GB_SOLVED && !write_path(self, result)) {
        outcome = GB_MEMORY_LIMIT;
    }
    gb_jump_queue_clear(&self->queue);
    result->counters = self->counters;
    result->counters.generated = (int64_t)(self->tree.count - GB_JUMP_START);
    result->counters.memory_bytes =
        result->counters.generated * (int64_t)(sizeof(gb_jump_node) + sizeof(gb_port_id));
    return outcome;
}

static gb_status update(void *state, const gb_cell *cells, size_t count) {
    hpa *self = state;
    return gb_clusters_repair(&self->clusters, cells, count) ? GB_OK : GB_NO_MEMORY;
}

static void destroy(void *state) {
    hpa *self = state;
    gb_allocator *allocator = self->route.allocator;
    gb_clusters_destroy(&self->clusters);
    gb_jump_tree_destroy(&self->tree);
    gb_route_destroy(&self->route);
    gb_release(allocator, self->entries);
    gb_release(allocator, self);
}

static gb_status create(const gb_setup *setup, void **state, gb_error *error) {
    hpa *self = gb_allocate(setup->allocator, 1, sizeof *self);
    if (self) {
        self->heuristic = setup->heuristic;
        self->smooths = gb_config_flag(setup->config, "smooth");
        self->route = (gb_route){.grid = setup->grid, .allocator = setup->allocator};
        int32_t side = (int32_t)gb_config_integer(setup->config, "cluster");
        if (gb_clusters_create(&self->clusters, setup->grid, side, setup->allocator) &&
            gb_jump_tree_create(&self->tree, setup->allocator) && reserve(self, 1)) {
            *state = self;
            return GB_OK;
        }
        destroy(self);
    }
    return gb_fail(error, GB_NO_MEMORY, "out of memory for the clusters of hpa");
}

const gb_search gb_hpa = {
    .info = GB_SEARCH_INFO(
        "hpa", "HPA*: near-optimal paths across clusters, repaired after changes", options),
    .family = GB_FAMILY_PREPARED,
    .guarantee = GB_NO_GUARANTEE,
    .supports = GB_SUPPORTS_ALL,
    .find = find,
    .create = create,
    .destroy = destroy,
    .update = update,
};
