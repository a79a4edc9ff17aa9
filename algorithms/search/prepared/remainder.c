#include "remainder.h"

#include <string.h>

/* A witness search expands only so many nodes. A missed witness costs one needless shortcut. */
enum { MOST_EXPANSIONS = 40 };
enum { CACHE_LINE = 64 };

#define HIGHEST_BASE ((gb_cost)1 << 62)

typedef struct waiting_node {
    gb_cost cost;
    uint32_t node;
} waiting_node;

typedef struct gb_witness_search {
    gb_cost *costs; /* by node; all costs of a search begin at `base` */
    gb_cost base;   /* falls with each search, so far that what earlier ones left is too dear */
    uint64_t work;

    /* The cheapest nodes that wait, in order. A dearer one would never get its turn. */
    waiting_node queue[MOST_EXPANSIONS + 1];
    size_t head, tail;

    char apart[CACHE_LINE]; /* from the next worker's */
} witness_search;

static bool create_searches(gb_remainder *rest, unsigned count) {
    rest->searches = gb_allocate(rest->allocator, count, sizeof *rest->searches);
    rest->worker_count = rest->searches ? count : 0;
    for (unsigned worker = 0; worker < rest->worker_count; worker++) {
        witness_search *search = &rest->searches[worker];
        search->costs = gb_allocate(rest->allocator, rest->node_count, sizeof *search->costs);
        if (!search->costs) {
            return false;
        }
    }
    return rest->searches != NULL;
}

/* There must be room. */
static void insert(gb_remainder *rest, gb_arc_list *list, gb_arc arc) {
    gb_arc *arcs = rest->pool + list->first;
    uint32_t place = list->count++;
    for (; place > 0 && arcs[place - 1].cost > arc.cost; place--) {
        arcs[place] = arcs[place - 1];
    }
    arcs[place] = arc;
}

static void copy_edges(gb_remainder *rest, const gb_graph *graph, uint32_t node, unsigned side) {
    const gb_cost *costs = side == GB_SOURCES ? graph->costs : graph->back_costs;
    gb_arc_list *list = &rest->lists[gb_slot(rest->directed, node, side)];
    *list = (gb_arc_list){(uint32_t)rest->used, 0, graph->first[node + 1] - graph->first[node]};
    rest->used += list->capacity;
    for (uint32_t edge = graph->first[node]; edge < graph->first[node + 1]; edge++) {
        insert(rest, list, (gb_arc){costs[edge], graph->targets[edge], {GB_NO_NODE}});
    }
}

bool gb_remainder_create(gb_remainder *rest, const gb_graph *graph, const gb_setup *setup) {
    uint32_t count = graph->node_count;
    *rest = (gb_remainder){setup->allocator, count, .directed = graph->back_costs != NULL,
                           .is_mesh = graph->is_mesh};
    rest->capacity = (size_t)graph->first[count] << rest->directed;
    rest->lists =
        gb_allocate(rest->allocator, gb_slot_count(rest->directed, count), sizeof *rest->lists);
    rest->leaving = gb_allocate(rest->allocator, count, sizeof *rest->leaving);
    rest->pool = gb_allocate(rest->allocator, rest->capacity, sizeof *rest->pool);
    if (!rest->lists || !rest->leaving || !rest->pool) {
        return false;
    }
    for (uint32_t node = 0; node < count; node++) {
        for (unsigned side = 0; side <= rest->directed; side++) {
            copy_edges(rest, graph, node, side);
        }
    }
    return create_searches(rest, gb_worker_count(setup));
}

void gb_remainder_destroy(gb_remainder *rest) {
    for (unsigned worker = 0; worker < rest->worker_count; worker++) {
        gb_release(rest->allocator, rest->searches[worker].costs);
    }
    gb_release(rest->allocator, rest->searches);
    gb_release(rest->allocator, rest->lists);
    gb_release(rest->allocator, rest->leaving);
    gb_release(rest->allocator, rest->pool);
}

/* Nodes that leave in one round must not vouch for each other. So a path through one that may go
 * earlier counts only if it is strictly shorter, and then no shortest path needs the shortcut. */
static gb_cost toll(const gb_remainder *rest, uint32_t through, uint32_t avoided) {
    return rest->leaving[through] & (through < avoided);
}

/* What a node must cost less than to get a place in the queue. */
static gb_cost cutoff(const witness_search *search) {
    return search->tail < MOST_EXPANSIONS ? INT64_MAX : search->queue[MOST_EXPANSIONS - 1].cost;
}

static void enqueue(witness_search *search, uint32_t node, gb_cost cost) {
    size_t place = search->tail;
    for (; place > search->head && search->queue[place - 1].cost > cost; place--) {
        search->queue[place] = search->queue[place - 1];
    }
    search->queue[place] = (waiting_node){cost, node};
    search->tail += search->tail < MOST_EXPANSIONS;
}

/* Begins a search in which no path costs more than `span`. */
static void begin(const gb_remainder *rest, witness_search *search, uint32_t from, gb_cost span) {
    if (search->base <= span) {
        search->base = HIGHEST_BASE;
        for (uint32_t node = 0; node < rest->node_count; node++) {
            search->costs[node] = HIGHEST_BASE;
        }
    }
    search->base -= span + 1;
    search->costs[from] = search->base;
}

/* No branch depends on whether an arc improves a cost, since that is hard to predict. */
static inline void relax(witness_search *search, gb_arcs out, uint32_t first, gb_cost cost,
                         gb_cost bound) {
    gb_cost *costs = search->costs;
    const gb_arc *arc = out.at + first;
    for (; arc < out.at + out.count && cost + arc->cost <= bound; arc++) {
        gb_cost offered = cost + arc->cost;
        gb_cost known = costs[arc->to];
        costs[arc->to] = offered < known ? offered : known;
    }
    search->work += (uint64_t)(arc - out.at);
}

static void expand(witness_search *search, gb_arcs out, gb_cost cost, gb_cost bound) {
    uint32_t place = 0;
    for (; place < out.count; place++) {
        gb_arc arc = out.at[place];
        if (cost + arc.cost > bound || cost + arc.cost >= cutoff(search)) {
            break;
        }
        if (cost + arc.cost < search->costs[arc.to]) {
            search->costs[arc.to] = cost + arc.cost;
            enqueue(search, arc.to, cost + arc.cost);
        }
    }
    relax(search, out, place, cost, bound);
}

/* The paths that enter a node by one arc, and for which a search seeks witnesses. */
typedef struct passage {
    uint32_t node;
    gb_arc entry;
    gb_cost inward; /* the cost of the entry, from the base */
    gb_arcs exits;  /* up to the dearest that has no witness yet */
} passage;

static gb_cost dearest(const passage *way) {
    return way->inward + way->exits.at[way->exits.count - 1].cost;
}

static bool is_open(const witness_search *search, passage *way) {
    while (way->exits.count > 0 &&
           search->costs[way->exits.at[way->exits.count - 1].to] <= dearest(way)) {
        way->exits.count--;
    }
    return way->exits.count > 0;
}

/* Dijkstra's search. False if it was cut short. */
static bool search_around(const gb_remainder *rest, witness_search *search, passage way) {
    search->head = search->tail = 0;
    enqueue(search, way.entry.to, search->base);
    do {
        waiting_node next = search->queue[search->head++];
        if (next.cost == search->costs[next.node]) {
            expand(search, gb_arcs_of(rest, next.node, GB_SOURCES),
                   next.cost + toll(rest, next.node, way.node), dearest(&way));
        }
    } while (is_open(search, &way) && search->head < search->tail);
    return search->head < MOST_EXPANSIONS;
}

static inline void pass_through(const gb_remainder *rest, witness_search *search, passage *way,
                                uint32_t node) {
    if (node != way->node && is_open(search, way)) {
        relax(search, gb_arcs_of(rest, node, GB_SOURCES), 0,
              search->costs[node] + toll(rest, node, way->node), dearest(way));
    }
}

/* In a mesh a witness runs close beside the path that it replaces. So this needs no queue: it goes
 * through the nearer neighbours of the path's start, and then through those of its middle. That
 * finds more witnesses than Dijkstra's search, in half the time. */
static void search_beside(const gb_remainder *rest, witness_search *search, passage way) {
    pass_through(rest, search, &way, way.entry.to);
    gb_arcs near = gb_arcs_of(rest, way.entry.to, GB_SOURCES);
    for (uint32_t i = 0; i < near.count && near.at[i].cost <= way.entry.cost; i++) {
        pass_through(rest, search, &way, near.at[i].to);
    }
    near = gb_arcs_of(rest, way.node, GB_SOURCES);
    for (uint32_t i = 0; i < near.count && i < MOST_EXPANSIONS && way.exits.count > 0; i++) {
        pass_through(rest, search, &way, near.at[i].to);
    }
}

/* Whether one more arc leads from where the search has been to `target`, within `bound`. */
static bool is_one_arc_away(const gb_remainder *rest, witness_search *search, uint32_t avoided,
                            uint32_t target, gb_cost bound) {
    gb_arcs in = gb_arcs_of(rest, target, GB_TARGETS);
    search->work += in.count;
    for (const gb_arc *arc = in.at; arc < in.at + in.count; arc++) {
        gb_cost cost = search->costs[arc->to] + arc->cost;
        if (cost <= bound && arc->to != avoided && cost + toll(rest, arc->to, avoided) <= bound) {
            return true;
        }
    }
    return false;
}

static uint32_t row_length(const gb_remainder *rest, uint32_t node, uint32_t row) {
    return rest->directed ? gb_arcs_of(rest, node, GB_SOURCES).count : row;
}

void gb_find_witnesses(const gb_remainder *rest, unsigned worker, uint32_t node, uint32_t row,
                       bool *needed) {
    witness_search *search = &rest->searches[worker];
    gb_arc entry = gb_arcs_of(rest, node, GB_TARGETS).at[row];
    gb_arcs exits = {gb_arcs_of(rest, node, GB_SOURCES).at, row_length(rest, node, row)};
    if (exits.count == 0) {
        return;
    }
    begin(rest, search, entry.to, entry.cost + exits.at[exits.count - 1].cost);
    search->costs[node] = search->base; /* so that it is never reached */
    passage way = {node, entry, search->base + entry.cost, exits};
    bool complete = false;
    if (rest->is_mesh) {
        search_beside(rest, search, way);
    } else {
        complete = search_around(rest, search, way);
    }
    for (uint32_t other = 0; other < exits.count; other++) {
        gb_arc exit = exits.at[other];
        gb_cost bound = way.inward + exit.cost;
        needed[other] = search->costs[exit.to] > bound &&
                        (complete || !is_one_arc_away(rest, search, node, exit.to, bound));
    }
}

uint64_t gb_remainder_work(const gb_remainder *rest) {
    uint64_t work = 0;
    for (unsigned worker = 0; worker < rest->worker_count; worker++) {
        work += rest->searches[worker].work;
    }
    return work;
}

static void move_list(gb_remainder *rest, const gb_arc *pool, gb_arc_list *list, uint32_t room) {
    memcpy(rest->pool + rest->used, pool + list->first, list->count * sizeof *pool);
    list->first = (uint32_t)rest->used;
    list->capacity = room;
    rest->used += room;
}

/* Moves all lists to a new pool, without the gaps that they have left. */
static bool renew_pool(gb_remainder *rest, size_t extra) {
    size_t live = extra;
    uint32_t slots = gb_slot_count(rest->directed, rest->node_count);
    for (uint32_t slot = 0; slot < slots; slot++) {
        live += rest->lists[slot].capacity;
    }
    size_t capacity = live + live / 3;
    gb_arc *old = rest->pool;
    gb_arc *pool =
        capacity < UINT32_MAX ? gb_allocate(rest->allocator, capacity, sizeof *old) : NULL;
    if (!pool) {
        return false;
    }
    rest->pool = pool;
    rest->capacity = capacity;
    rest->used = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        move_list(rest, old, &rest->lists[slot], rest->lists[slot].capacity);
    }
    gb_release(rest->allocator, old);
    return true;
}

/* Drops a list's arc to a node, unless it costs less than `least`. False if it stays. */
static bool drop(gb_remainder *rest, gb_arc_list *list, uint32_t to, gb_cost least) {
    gb_arc *arcs = rest->pool + list->first;
    for (uint32_t place = 0; place < list->count; place++) {
        if (arcs[place].to == to) {
            if (arcs[place].cost < least) {
                return false;
            }
            memmove(arcs + place, arcs + place + 1, (--list->count - place) * sizeof *arcs);
            break;
        }
    }
    return true;
}

static bool add_shortcut(gb_remainder *rest, uint32_t node, unsigned side, gb_arc arc) {
    gb_arc_list *list = &rest->lists[gb_slot(rest->directed, node, side)];
    if (!drop(rest, list, arc.to, arc.cost + 1)) {
        return true;
    }
    if (list->count == list->capacity) {
        uint32_t room = list->count + list->count / 2 + 2;
        if (rest->used + room > rest->capacity && !renew_pool(rest, room)) {
            return false;
        }
        move_list(rest, rest->pool, list, room);
    }
    insert(rest, list, arc);
    return true;
}

bool gb_remainder_remove(gb_remainder *rest, uint32_t node, const bool *needed) {
    for (unsigned side = 0; side <= rest->directed; side++) {
        gb_arcs arcs = gb_arcs_of(rest, node, side);
        rest->lists[gb_slot(rest->directed, node, side)].capacity = arcs.count;
        for (uint32_t place = 0; place < arcs.count; place++) {
            drop(rest, &rest->lists[gb_slot(rest->directed, arcs.at[place].to, !side)], node, 0);
        }
    }
    for (uint32_t row = 0; row < gb_arcs_of(rest, node, GB_TARGETS).count; row++) {
        for (uint32_t other = 0, length = row_length(rest, node, row); other < length; other++) {
            if (!*needed++) {
                continue;
            }
            gb_arc in = gb_arcs_of(rest, node, GB_TARGETS).at[row];
            gb_arc out = gb_arcs_of(rest, node, GB_SOURCES).at[other];
            if (!add_shortcut(rest, in.to, GB_SOURCES,
                              (gb_arc){in.cost + out.cost, out.to, {node}}) ||
                !add_shortcut(rest, out.to, GB_TARGETS,
                              (gb_arc){in.cost + out.cost, in.to, {node}})) {
                return false;
            }
        }
    }
    return true;
}
