/* The order of a hierarchy. Each round takes the nodes that matter less than all their neighbours,
 * finds the shortcuts that each would need, and removes those that then still matter least. The
 * searches of a round only read the graph, so they run as tasks. */
#include "remainder.h"

/* The most nodes, and about the most pairs of their neighbours, that are tried at once. */
enum { MOST_CANDIDATES = 1 << 14, MOST_PAIRS = 1 << 20 };

/* A node matters if it stands for much of the graph, and many paths need it. Its importance mostly
 * rises, so it is worked out anew only when it looks like the least. Labels come out a third
 * smaller than with the usual order by level and added edges. */
typedef struct standing {
    float importance;
    uint32_t when;  /* how many nodes were unranked when that was worked out */
    float mass;     /* itself, and its share of the nodes that have gone */
    uint32_t level; /* the longest climb to it */
} standing;

typedef struct candidate {
    uint32_t node;
    uint32_t first_search;
    size_t first_pair;
} candidate;

typedef struct contraction {
    const gb_setup *setup;
    gb_hierarchy *hierarchy;
    gb_remainder rest;
    standing *standings;
    uint32_t *left; /* the nodes without a rank, in order */
    uint32_t left_count, unranked;
    bool *outranks; /* by node: it matters more than a neighbour, and none has changed since */

    candidate *candidates;
    size_t candidate_count, search_count, pair_count;
    bool *needed; /* by pair */
    size_t pair_room;
} contraction;

/* Ties go by a scramble of the numbers, or a row of equal nodes would lose only one a round. */
static bool matters_least(const contraction *self, uint32_t node) {
    const uint32_t scramble = 0x9E3779B1U;
    float own = self->standings[node].importance;
    for (unsigned side = 0; side <= self->rest.directed; side++) {
        gb_arcs arcs = gb_arcs_of(&self->rest, node, side);
        for (const gb_arc *arc = arcs.at; arc < arcs.at + arcs.count; arc++) {
            float other = self->standings[arc->to].importance;
            if (other < own || (other == own && arc->to * scramble < node * scramble)) {
                return false;
            }
        }
    }
    return true;
}

/* Takes candidates from `left`, starting at `next`, and returns where to go on. */
static uint32_t choose(contraction *self, uint32_t next, bool everyone) {
    self->candidate_count = self->search_count = self->pair_count = 0;
    for (; next < self->left_count && self->candidate_count < MOST_CANDIDATES &&
           self->pair_count < MOST_PAIRS;
         next++) {
        uint32_t node = self->left[next];
        if (!everyone && !self->outranks[node]) {
            self->outranks[node] = !matters_least(self, node);
        }
        if (!self->outranks[node]) {
            self->candidates[self->candidate_count++] =
                (candidate){node, (uint32_t)self->search_count, self->pair_count};
            self->search_count += gb_arcs_of(&self->rest, node, GB_TARGETS).count;
            self->pair_count += gb_pair_count(&self->rest, node);
            self->rest.leaving[node] = !everyone;
        }
    }
    return next;
}

/* A task is one neighbour of one candidate, since the last rounds have few candidates. */
static void search_from_neighbour(void *user, size_t index, unsigned worker) {
    const contraction *self = user;
    const candidate *owner = self->candidates;
    for (size_t count = self->candidate_count; count > 1; count -= count / 2) {
        owner += owner[count / 2].first_search <= index ? count / 2 : 0;
    }
    uint32_t row = (uint32_t)index - owner->first_search;
    gb_find_witnesses(&self->rest, worker, owner->node, row,
                      self->needed + owner->first_pair +
                          gb_pairs_in_rows(&self->rest, owner->node, row));
}

/* A node keeps its importance until another has gone, so the rounds cannot go in a circle. */
static void weigh(contraction *self, candidate tried) {
    standing *own = &self->standings[tried.node];
    if (own->when != self->unranked) {
        const bool *needed = self->needed + tried.first_pair;
        uint32_t shortcuts = 0;
        for (size_t pair = gb_pair_count(&self->rest, tried.node); pair-- > 0;) {
            shortcuts += needed[pair];
        }
        own->importance = own->mass * (float)(shortcuts + 1);
        own->when = self->unranked;
    }
}

static bool try_candidates(contraction *self) {
    if (self->pair_count >= self->pair_room) {
        gb_release(self->setup->allocator, self->needed);
        self->pair_room = 2 * self->pair_count + 1;
        self->needed = gb_allocate(self->setup->allocator, self->pair_room, sizeof(bool));
        if (!self->needed) {
            return false;
        }
    }
    gb_run_tasks(self->setup, self->search_count, search_from_neighbour, self);
    for (size_t i = 0; i < self->candidate_count; i++) {
        weigh(self, self->candidates[i]);
    }
    return true;
}

/* The nearer a neighbour, the more of the node's mass it gets. */
static void bequeath(contraction *self, uint32_t node) {
    standing own = self->standings[node];
    double nearness = 0;
    for (unsigned side = 0; side <= self->rest.directed; side++) {
        gb_arcs arcs = gb_arcs_of(&self->rest, node, side);
        for (const gb_arc *arc = arcs.at; arc < arcs.at + arcs.count; arc++) {
            nearness += 1 / (double)arc->cost;
        }
    }
    for (unsigned side = 0; side <= self->rest.directed; side++) {
        gb_arcs arcs = gb_arcs_of(&self->rest, node, side);
        for (const gb_arc *arc = arcs.at; arc < arcs.at + arcs.count; arc++) {
            standing *heir = &self->standings[arc->to];
            heir->mass += (float)(own.mass / ((double)arc->cost * nearness));
            heir->level = own.level < heir->level ? heir->level : own.level + 1;
        }
    }
    if (own.level >= self->hierarchy->height) {
        self->hierarchy->height = own.level + 1;
    }
}

static bool remove_candidates(contraction *self) {
    gb_remainder *rest = &self->rest;
    gb_hierarchy *hierarchy = self->hierarchy;
    for (size_t i = 0; i < self->candidate_count; i++) {
        uint32_t node = self->candidates[i].node;
        for (unsigned side = 0; side <= rest->directed; side++) {
            gb_arcs arcs = gb_arcs_of(rest, node, side);
            for (uint32_t place = 0; place < arcs.count; place++) {
                self->outranks[arcs.at[place].to] = false;
            }
        }
        rest->leaving[node] = matters_least(self, node);
        if (!rest->leaving[node]) {
            continue;
        }
        if (!gb_remainder_remove(rest, node, self->needed + self->candidates[i].first_pair)) {
            return false;
        }
        hierarchy->ranks[node] = --self->unranked;
        hierarchy->nodes[self->unranked] = node;
        bequeath(self, node);
    }
    return true;
}

/* The first round only weighs every node. */
static gb_status run_round(contraction *self, bool first, uint64_t most_work) {
    uint32_t total = self->rest.node_count;
    for (uint32_t next = 0; next < self->left_count;) {
        gb_report_progress(self->setup, first ? "ordering" : "contracting",
                           first ? next : total - self->unranked, total);
        next = choose(self, next, first);
        if (!try_candidates(self) || (!first && !remove_candidates(self))) {
            return GB_NO_MEMORY;
        }
        if (gb_remainder_work(&self->rest) > most_work) {
            return GB_FINDING;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->left_count; i++) {
        self->left[kept] = self->left[i];
        kept += !self->rest.leaving[self->left[i]];
    }
    self->left_count = kept;
    return GB_OK;
}

static gb_arcs climbing_arcs(const gb_hierarchy *hierarchy, const gb_remainder *rest,
                             uint32_t slot) {
    return gb_arcs_of(rest, hierarchy->nodes[slot >> rest->directed], slot & rest->directed);
}

static bool collect_arcs(gb_hierarchy *hierarchy, const gb_remainder *rest) {
    uint32_t count = gb_slot_count(hierarchy->directed, hierarchy->node_count);
    hierarchy->first = gb_allocate(hierarchy->allocator, (size_t)count + 1, sizeof(uint32_t));
    if (!hierarchy->first) {
        return false;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        hierarchy->first[slot + 1] =
            hierarchy->first[slot] + climbing_arcs(hierarchy, rest, slot).count;
    }
    gb_arc *next = hierarchy->arcs =
        gb_allocate(hierarchy->allocator, (size_t)hierarchy->first[count] + 1, sizeof *next);
    for (uint32_t slot = 0; next && slot < count; slot++) {
        gb_arcs arcs = climbing_arcs(hierarchy, rest, slot);
        for (const gb_arc *arc = arcs.at; arc < arcs.at + arcs.count; arc++) {
            *next++ = (gb_arc){arc->cost,
                               hierarchy->ranks[arc->to],
                               {arc->via == GB_NO_NODE ? GB_NO_NODE : hierarchy->ranks[arc->via]}};
        }
    }
    return next != NULL;
}

gb_status gb_hierarchy_contract(gb_hierarchy *hierarchy, const gb_graph *graph, uint64_t most_work,
                                const gb_setup *setup) {
    gb_allocator *allocator = setup->allocator;
    uint32_t count = graph->node_count;
    *hierarchy = (gb_hierarchy){
        .allocator = allocator, .node_count = count, .directed = graph->back_costs != NULL};
    hierarchy->ranks = gb_allocate(allocator, count, sizeof(uint32_t));
    hierarchy->nodes = gb_allocate(allocator, count, sizeof(uint32_t));
    contraction self = {setup, hierarchy, .left_count = count, .unranked = count};
    self.standings = gb_allocate(allocator, count, sizeof *self.standings);
    self.left = gb_allocate(allocator, count, sizeof *self.left);
    self.outranks = gb_allocate(allocator, count, sizeof *self.outranks);
    self.candidates = gb_allocate(allocator, count < MOST_CANDIDATES ? count : MOST_CANDIDATES,
                                  sizeof *self.candidates);
    gb_status status = GB_NO_MEMORY;
    if (gb_remainder_create(&self.rest, graph, setup) && hierarchy->ranks && hierarchy->nodes &&
        self.standings && self.left && self.outranks && self.candidates) {
        for (uint32_t node = 0; node < count; node++) {
            self.left[node] = node;
            self.standings[node].mass = 1;
        }
        status = run_round(&self, true, most_work);
    }
    while (status == GB_OK && self.left_count > 0) {
        status = run_round(&self, false, most_work);
    }
    gb_release(allocator, self.standings);
    gb_release(allocator, self.left);
    gb_release(allocator, self.outranks);
    gb_release(allocator, self.candidates);
    gb_release(allocator, self.needed);
    if (status == GB_OK && !collect_arcs(hierarchy, &self.rest)) {
        status = GB_NO_MEMORY;
    }
    gb_remainder_destroy(&self.rest);
    return status;
}
