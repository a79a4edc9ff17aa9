#include "router.h"

#define HIGHEST_BASE ((gb_cost)1 << 62)

enum { WORD_BITS = 64, CACHE_LINE = 64, LABELS_AHEAD = 3 };

/* How each side reached a node. Costs are infinite between queries. */
typedef struct gb_climber {
    gb_cost costs[2];
    uint32_t below[2]; /* GB_NO_NODE at an end */
} climber;

/* The best route so far: each side climbs to a node, and from there follows labels to the peak. */
typedef struct meeting {
    gb_cost cost;
    uint32_t peak, nodes[2];
} meeting;

typedef struct inquiry {
    gb_router *router;
    gb_hierarchy hierarchy; /* a copy, which no store can be suspected of changing */
    const gb_query *query;
    gb_counters *counters;
    meeting best;
    size_t reached_count;
    bool stopped; /* by a limit */
} inquiry;

static bool climbs(const gb_hierarchy *hierarchy) {
    return hierarchy->labelled < hierarchy->node_count;
}

static const climber unreached = {{GB_COST_INFINITE, GB_COST_INFINITE}, {GB_NO_NODE, GB_NO_NODE}};

bool gb_router_create(gb_router *router, const gb_hierarchy *hierarchy, const gb_point *points,
                      gb_cost ceiling) {
    gb_allocator *allocator = hierarchy->allocator;
    size_t count = hierarchy->node_count;
    size_t climbing = climbs(hierarchy) ? count : 0;
    *router = (gb_router){.hierarchy = hierarchy, .points = points, .ceiling = ceiling};
    router->ends[GB_SOURCES] = gb_allocate(allocator, 2 * (count + 1), sizeof(gb_end));
    router->legs = gb_allocate(allocator, 3 * (size_t)hierarchy->height, sizeof(gb_leg));
    router->to_hubs = gb_allocate(allocator, hierarchy->labelled, sizeof(gb_cost));
    router->climbers = gb_allocate(allocator, climbing, sizeof(climber));
    router->reached = gb_allocate(allocator, climbing, sizeof(uint32_t));
    router->waiting = gb_allocate(allocator, climbing / WORD_BITS + 1, sizeof(uint64_t));
    if (!router->ends[GB_SOURCES] || !router->legs || !router->to_hubs || !router->climbers ||
        !router->reached || !router->waiting) {
        return false;
    }
    router->ends[GB_TARGETS] = router->ends[GB_SOURCES] + count + 1;
    for (size_t rank = 0; rank < climbing; rank++) {
        router->climbers[rank] = unreached;
    }
    return true;
}

size_t gb_router_most_bytes(const gb_hierarchy *hierarchy) {
    size_t by_node = 2 * sizeof(gb_end) + sizeof(gb_cost) + sizeof(climber) + sizeof(uint32_t) + 1;
    return ((size_t)hierarchy->node_count + 1) * by_node + 3 * sizeof(gb_leg) * hierarchy->height;
}

void gb_router_destroy(gb_router *router) {
    if (router->hierarchy) {
        gb_allocator *allocator = router->hierarchy->allocator;
        gb_release(allocator, router->ends[GB_SOURCES]);
        gb_release(allocator, router->legs);
        gb_release(allocator, router->to_hubs);
        gb_release(allocator, router->climbers);
        gb_release(allocator, router->reached);
        gb_release(allocator, router->waiting);
    }
}

static void trace(const inquiry *self, unsigned side, uint32_t rank, gb_cost cost) {
    const gb_router *router = self->router;
    uint32_t below = climbs(&self->hierarchy) ? router->climbers[rank].below[side] : GB_NO_NODE;
    gb_point end = side == GB_SOURCES ? self->query->start : self->query->goal;
    gb_event event = {GB_EVENT_GENERATE, router->points[rank],
                      below == GB_NO_NODE ? end : router->points[below], cost, 0};
    self->query->trace(self->query->trace_user, &event);
    event.type = GB_EVENT_EXPAND;
    self->query->trace(self->query->trace_user, &event);
}

static inline bool may_expand(inquiry *self, unsigned side, uint32_t rank, gb_cost cost) {
    self->stopped = self->stopped || gb_limit_reached(self->query, self->counters->expanded);
    if (self->stopped) {
        return false;
    }
    self->counters->expanded++;
    if (self->query->trace) {
        trace(self, side, rank, cost);
    }
    return true;
}

/* No branch depends on whether it improves, since that is hard to predict. */
static inline bool offer(const inquiry *self, unsigned side, uint32_t rank, gb_cost cost,
                         uint32_t below) {
    gb_router *router = self->router;
    climber *there = &router->climbers[rank];
    gb_cost known = there->costs[side];
    bool better = cost < known;
    there->costs[side] = better ? cost : known;
    there->below[side] ^= (there->below[side] ^ below) & -(uint32_t)better;
    router->waiting[rank / WORD_BITS] |= (uint64_t)1 << rank % WORD_BITS;
    __builtin_prefetch(self->hierarchy.arcs + *gb_arc_range(&self->hierarchy, rank, side));
    return better;
}

/* A node that is reached as cheaply from above need not be passed on the way up. Its arcs are
 * sorted by cost. */
static inline bool is_stalled(const inquiry *self, unsigned side, uint32_t rank, gb_cost cost) {
    const gb_router *router = self->router;
    const gb_hierarchy *hierarchy = &self->hierarchy;
    const uint32_t *range = gb_arc_range(hierarchy, rank, !side);
    const gb_arc *end = hierarchy->arcs + range[1];
    for (const gb_arc *arc = hierarchy->arcs + range[0]; arc < end && arc->cost <= cost; arc++) {
        if (router->climbers[arc->to].costs[side] + arc->cost <= cost) {
            return true;
        }
    }
    return false;
}

static inline void climb_from(inquiry *self, unsigned side, uint32_t rank) {
    gb_router *router = self->router;
    const gb_hierarchy *hierarchy = &self->hierarchy;
    gb_cost cost = router->climbers[rank].costs[side];
    if (cost >= self->best.cost || is_stalled(self, side, rank, cost)) {
        return;
    }
    if (rank < hierarchy->labelled) {
        __builtin_prefetch(hierarchy->labels + gb_slot(hierarchy->directed, rank, side));
        router->ends[side][router->end_counts[side]++] = (gb_end){cost, rank};
    } else if (may_expand(self, side, rank, cost)) {
        int64_t generated = 0;
        const uint32_t *range = gb_arc_range(hierarchy, rank, side);
        const gb_arc *end = hierarchy->arcs + range[1];
        for (const gb_arc *arc = hierarchy->arcs + range[0]; arc < end; arc++) {
            generated += offer(self, side, arc->to, cost + arc->cost, rank);
        }
        self->counters->generated += generated;
    }
}

/* Arcs only lead to lower ranks, so taking nodes in the order of rank needs no priority queue. The
 * ends are replaced by the labelled nodes that were reached. */
static void climb(inquiry *self) {
    gb_router *router = self->router;
    size_t word = 0;
    for (unsigned side = GB_SOURCES; side <= GB_TARGETS; side++) {
        for (size_t i = 0; i < router->end_counts[side]; i++) {
            gb_end end = router->ends[side][i];
            offer(self, side, end.rank, end.cost, GB_NO_NODE);
            word = end.rank / WORD_BITS > word ? end.rank / WORD_BITS : word;
        }
        router->end_counts[side] = 0;
    }
    for (word++; word-- > 0;) {
        while (router->waiting[word]) {
            unsigned bit = WORD_BITS - 1 - (unsigned)__builtin_clzll(router->waiting[word]);
            uint32_t rank = (uint32_t)word * WORD_BITS + bit;
            router->waiting[word] ^= (uint64_t)1 << bit;
            router->reached[self->reached_count++] = rank;
            const gb_cost *costs = router->climbers[rank].costs;
            if (costs[GB_SOURCES] + costs[GB_TARGETS] < self->best.cost) {
                self->best = (meeting){costs[GB_SOURCES] + costs[GB_TARGETS], rank, {rank, rank}};
            }
            climb_from(self, GB_SOURCES, rank);
            climb_from(self, GB_TARGETS, rank);
        }
    }
}

/* Starts to load a label. They are counted through the sources and on through the targets. */
static inline void prefetch_label(const inquiry *self, size_t index) {
    gb_router *router = self->router;
    size_t sources = router->end_counts[GB_SOURCES];
    if (index < sources + router->end_counts[GB_TARGETS]) {
        gb_end end = index < sources ? router->ends[GB_SOURCES][index]
                                     : router->ends[GB_TARGETS][index - sources];
        gb_label label = gb_label_of(&self->hierarchy, end.rank, index >= sources);
        const char *stop = (const char *)gb_label_steps(label) + CACHE_LINE - 1;
        for (const char *line = (const char *)label.costs; line < stop; line += CACHE_LINE) {
            __builtin_prefetch(line);
        }
        router->entries_read += label.count;
    }
}

static void forget_hubs(gb_router *router) {
    if (router->base < router->ceiling) {
        router->base = HIGHEST_BASE;
        for (uint32_t hub = 0; hub < router->hierarchy->labelled; hub++) {
            router->to_hubs[hub] = HIGHEST_BASE;
        }
    }
    router->base -= router->ceiling;
}

static void spread(gb_cost *to_hubs, gb_label label, gb_cost offset) {
    const uint32_t *hubs = gb_label_hubs(label);
    for (size_t place = 0; place < label.count; place++) {
        gb_cost cost = offset + label.costs[place];
        gb_cost *known = &to_hubs[hubs[place]];
        *known = cost < *known ? cost : *known;
    }
}

/* It takes two hubs at a time, which halves the chain of comparisons that wait for each other. */
static gb_cost cheapest_through(const gb_cost *to_hubs, gb_label label) {
    const uint32_t *hubs = gb_label_hubs(label);
    gb_cost even = to_hubs[hubs[0]] + label.costs[0];
    gb_cost odd = even;
    for (size_t place = label.count % 2; place < label.count; place += 2) {
        gb_cost first = to_hubs[hubs[place]] + label.costs[place];
        gb_cost second = to_hubs[hubs[place + 1]] + label.costs[place + 1];
        even = first < even ? first : even;
        odd = second < odd ? second : odd;
    }
    return even < odd ? even : odd;
}

/* Where a hub is in a label that has it. */
static uint32_t place_of(gb_label label, uint32_t hub) {
    const uint32_t *hubs = gb_label_hubs(label);
    uint32_t place = 0;
    for (uint32_t count = label.count; count > 1; count -= count / 2) {
        place += hubs[place + count / 2] <= hub ? count / 2 : 0;
    }
    return place;
}

/* The merge kept only costs. This finds the hub and the source that gave a target its cost. */
static meeting explain(const inquiry *self, gb_end target, gb_cost cost) {
    const gb_router *router = self->router;
    gb_label label = gb_label_of(&self->hierarchy, target.rank, GB_TARGETS);
    uint32_t place = 0;
    while (router->to_hubs[gb_label_hubs(label)[place]] + label.costs[place] !=
           router->base + cost - target.cost) {
        place++;
    }
    uint32_t hub = gb_label_hubs(label)[place];
    for (const gb_end *source = router->ends[GB_SOURCES];; source++) {
        label = gb_label_of(&self->hierarchy, source->rank, GB_SOURCES);
        place = place_of(label, hub);
        if (gb_label_hubs(label)[place] == hub &&
            router->base + source->cost + label.costs[place] == router->to_hubs[hub]) {
            return (meeting){cost, hub, {source->rank, target.rank}};
        }
    }
}

static void merge_labels(inquiry *self) {
    gb_router *router = self->router;
    const gb_hierarchy *hierarchy = &self->hierarchy;
    for (size_t i = 0; i < LABELS_AHEAD; i++) {
        prefetch_label(self, i);
    }
    forget_hubs(router);
    for (size_t i = 0; i < router->end_counts[GB_SOURCES]; i++) {
        gb_end source = router->ends[GB_SOURCES][i];
        prefetch_label(self, i + LABELS_AHEAD);
        if (may_expand(self, GB_SOURCES, source.rank, source.cost)) {
            spread(router->to_hubs, gb_label_of(hierarchy, source.rank, GB_SOURCES),
                   router->base + source.cost);
        }
    }
    gb_cost best = self->best.cost;
    size_t winner = 0;
    for (size_t i = 0; i < router->end_counts[GB_TARGETS]; i++) {
        gb_end target = router->ends[GB_TARGETS][i];
        prefetch_label(self, router->end_counts[GB_SOURCES] + i + LABELS_AHEAD);
        if (may_expand(self, GB_TARGETS, target.rank, target.cost)) {
            gb_cost cost =
                cheapest_through(router->to_hubs, gb_label_of(hierarchy, target.rank, GB_TARGETS)) -
                router->base + target.cost;
            winner = cost < best ? i : winner;
            best = cost < best ? cost : best;
        }
    }
    if (best < self->best.cost) {
        self->best = explain(self, router->ends[GB_TARGETS][winner], best);
    }
}

/* One side of a route, while its legs are listed from its end up to the peak. */
typedef struct ascent {
    gb_leg *first, *next;
    uint32_t end;         /* the source or the target */
    uint32_t rank, place; /* how far it has come, and where the peak is in the label there */
} ascent;

/* Lists the legs that were climbed before the labels took over. */
static ascent begin_ascent(const inquiry *self, unsigned side) {
    const gb_router *router = self->router;
    const meeting *best = &self->best;
    const gb_hierarchy *hierarchy = &self->hierarchy;
    uint32_t top = best->nodes[side];
    gb_leg *first = router->legs + (side == GB_SOURCES ? 0 : 2 * (size_t)hierarchy->height);
    ascent way = {first, first, top, top, 0};
    while (climbs(hierarchy) && router->climbers[way.end].below[side] != GB_NO_NODE) {
        way.end = router->climbers[way.end].below[side];
        way.next++;
    }
    for (gb_leg *leg = way.next; leg > first; top = leg->from) {
        uint32_t below = router->climbers[top].below[side];
        *--leg = (gb_leg){below, top, gb_arc_between(hierarchy, side, below, top)};
    }
    way.place =
        way.rank == best->peak ? 0 : place_of(gb_label_of(hierarchy, way.rank, side), best->peak);
    return way;
}

static inline void follow_label(const gb_hierarchy *hierarchy, unsigned side, ascent *way) {
    uint32_t first = *gb_arc_range(hierarchy, way->rank, side);
    __builtin_prefetch(hierarchy->arcs + first);
    __builtin_prefetch((const char *)(hierarchy->arcs + first) + CACHE_LINE);
    gb_label_step step = gb_label_steps(gb_label_of(hierarchy, way->rank, side))[way->place];
    uint32_t arc = first + step.arc;
    *way->next++ = (gb_leg){way->rank, hierarchy->arcs[arc].to, arc};
    way->rank = hierarchy->arcs[arc].to;
    way->place = step.place;
}

/* The sides take turns, so that they wait for memory at the same time. */
static void list_legs(const inquiry *self) {
    gb_router *router = self->router;
    const meeting *best = &self->best;
    ascent up = begin_ascent(self, GB_SOURCES);
    ascent down = begin_ascent(self, GB_TARGETS);
    while (up.rank != best->peak || down.rank != best->peak) {
        if (up.rank != best->peak) {
            follow_label(&self->hierarchy, GB_SOURCES, &up);
        }
        if (down.rank != best->peak) {
            follow_label(&self->hierarchy, GB_TARGETS, &down);
        }
    }
    while (down.next > down.first) {
        gb_leg leg = *--down.next;
        *up.next++ = (gb_leg){leg.to, leg.from, leg.arc};
    }
    router->cost = best->cost;
    router->first = up.end;
    router->last = down.end;
    router->leg_count = (size_t)(up.next - up.first);
}

static inline gb_outcome find(gb_router *router, bool directed, gb_cost bound,
                              const gb_query *query, gb_counters *counters) {
    inquiry self = {
        router, *router->hierarchy, query, counters,
        .best = {bound < router->ceiling ? bound : router->ceiling, .peak = GB_NO_NODE}};
    self.hierarchy.directed = directed;
    size_t ends = router->end_counts[GB_SOURCES] + router->end_counts[GB_TARGETS];
    *counters = (gb_counters){.generated = (int64_t)ends, .scanned = counters->scanned};
    router->leg_count = 0;
    router->entries_read = 0;
    if (climbs(&self.hierarchy)) {
        climb(&self);
    }
    if (router->end_counts[GB_SOURCES] && router->end_counts[GB_TARGETS]) {
        merge_labels(&self);
    }
    if (!self.stopped && self.best.peak != GB_NO_NODE) {
        list_legs(&self);
    }
    for (size_t i = 0; i < self.reached_count; i++) {
        router->climbers[router->reached[i]] = unreached;
    }
    counters->peak_open = -1; /* there is no open list */
    counters->memory_bytes =
        (int64_t)(ends * sizeof(gb_end) + self.reached_count * sizeof(climber)) +
        router->entries_read * (int64_t)(sizeof(gb_cost) + sizeof(uint32_t));
    if (self.stopped) {
        return gb_limit_outcome(query, counters->expanded);
    }
    return self.best.peak == GB_NO_NODE ? GB_NO_PATH : GB_SOLVED;
}

/* It is compiled once for each kind of graph, so that undirected ones pay nothing for slots. */
__attribute__((flatten)) gb_outcome gb_router_find(gb_router *router, gb_cost bound,
                                                   const gb_query *query, gb_counters *counters) {
    return router->hierarchy->directed ? find(router, true, bound, query, counters)
                                       : find(router, false, bound, query, counters);
}

/* The depth of the recursion is at most the height of the hierarchy. */
static bool unpack_leg(const gb_router *router, uint32_t from, uint32_t to, gb_path *path) {
    const gb_hierarchy *hierarchy = router->hierarchy;
    uint32_t arc = from > to ? gb_arc_between(hierarchy, GB_SOURCES, from, to)
                             : gb_arc_between(hierarchy, GB_TARGETS, to, from);
    uint32_t via = hierarchy->arcs[arc].via;
    return via == GB_NO_NODE
               ? gb_path_append(path, router->points[to])
               : unpack_leg(router, from, via, path) && unpack_leg(router, via, to, path);
}

bool gb_router_unpack(const gb_router *router, gb_path *path) {
    bool fits = gb_path_append(path, router->points[router->first]);
    for (size_t i = 0; fits && i < router->leg_count; i++) {
        fits = unpack_leg(router, router->legs[i].from, router->legs[i].to, path);
    }
    return fits;
}
