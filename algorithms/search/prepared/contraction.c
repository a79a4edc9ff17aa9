/* The order of a hierarchy. Each round takes the nodes that matter less than all their neighbours,
 * finds the shortcuts that each would need, and removes those that then still matter least. The
 * searches of a round only read the graph, so they run as tasks. */
#include "remainder.h"

/* The most nodes, and about the most pairs of their neighbours, that are tried at once. */
enum { MOST_CANDIDATES = 1 << 14, MOST_PAIRS = 1 << 20 };

typedef struct standing {
    float harm;     /* of its shortcuts, when they were last counted */
    uint32_t when;  /* how many nodes were unranked then */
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

    candidate *candidates;
    size_t candidate_count, search_count, pair_count;
    bool *needed; /* by pair */
    size_t pair_room;
} contraction;

static size_t pairs_among(size_t count) {
    return count * (count - 1) / 2;
}

static float importance(const contraction *self, uint32_t node) {
    return self->standings[node].harm + (float)self->standings[node].level;
}

/* Ties go by a scramble of the numbers, or a row of equal nodes would lose only one a round. */
static bool matters_least(const contraction *self, uint32_t node) {
    const uint32_t scramble = 0x9E3779B1U;
    float own = importance(self, node);
    const gb_arc *arc = gb_arcs_of(&self->rest, node);
    for (const gb_arc *end = arc + self->rest.lists[node].count; arc < end; arc++) {
        float other = importance(self, arc->to);
        if (other < own || (other == own && arc->to * scramble < node * scramble)) {
            return false;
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
        if (everyone || matters_least(self, node)) {
            uint32_t count = self->rest.lists[node].count;
            self->candidates[self->candidate_count++] =
                (candidate){node, (uint32_t)self->search_count, self->pair_count};
            self->search_count += count;
            self->pair_count += pairs_among(count);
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
    uint32_t place = (uint32_t)index - owner->first_search;
    if (place > 0) {
        gb_find_witnesses(&self->rest, worker, owner->node, place,
                          self->needed + owner->first_pair + pairs_among(place));
    }
}

/* What a removal adds over what it takes away, both in arcs and in their costs. A node keeps its
 * harm until another has gone, so the rounds cannot go in a circle. */
static void weigh(void *user, size_t index, unsigned worker) {
    (void)worker;
    const contraction *self = user;
    uint32_t node = self->candidates[index].node;
    if (self->standings[node].when == self->unranked) {
        return;
    }
    self->standings[node].when = self->unranked;
    const bool *needed = self->needed + self->candidates[index].first_pair;
    const gb_arc *arcs = gb_arcs_of(&self->rest, node);
    uint32_t count = self->rest.lists[node].count;
    double added = 0;
    double added_cost = 0;
    double removed_cost = 0;
    for (uint32_t place = 0; place < count; place++) {
        removed_cost += (double)arcs[place].cost;
        for (uint32_t other = 0; other < place; other++) {
            if (*needed++) {
                added++;
                added_cost += (double)(arcs[place].cost + arcs[other].cost);
            }
        }
    }
    self->standings[node].harm = count ? (float)(2 * added / count + added_cost / removed_cost) : 0;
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
    gb_run_tasks(self->setup, self->candidate_count, weigh, self);
    return true;
}

/* All are judged before any goes, since a removal raises the levels around it. */
static bool remove_candidates(contraction *self) {
    gb_remainder *rest = &self->rest;
    gb_hierarchy *hierarchy = self->hierarchy;
    for (size_t i = 0; i < self->candidate_count; i++) {
        rest->leaving[self->candidates[i].node] = matters_least(self, self->candidates[i].node);
    }
    for (size_t i = 0; i < self->candidate_count; i++) {
        uint32_t node = self->candidates[i].node;
        if (!rest->leaving[node]) {
            continue;
        }
        if (!gb_remainder_remove(rest, node, self->needed + self->candidates[i].first_pair)) {
            return false;
        }
        hierarchy->ranks[node] = --self->unranked;
        hierarchy->nodes[self->unranked] = node;
        uint32_t above = self->standings[node].level + 1;
        hierarchy->height = above > hierarchy->height ? above : hierarchy->height;
        for (uint32_t place = 0; place < rest->lists[node].count; place++) {
            standing *neighbour = &self->standings[gb_arcs_of(rest, node)[place].to];
            neighbour->level = above > neighbour->level ? above : neighbour->level;
        }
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

static bool collect_arcs(gb_hierarchy *hierarchy, const gb_remainder *rest) {
    uint32_t count = hierarchy->node_count;
    hierarchy->first = gb_allocate(hierarchy->allocator, (size_t)count + 1, sizeof(uint32_t));
    if (!hierarchy->first) {
        return false;
    }
    for (uint32_t rank = 0; rank < count; rank++) {
        hierarchy->first[rank + 1] =
            hierarchy->first[rank] + rest->lists[hierarchy->nodes[rank]].count;
    }
    gb_arc *next = hierarchy->arcs =
        gb_allocate(hierarchy->allocator, hierarchy->first[count], sizeof *next);
    for (uint32_t rank = 0; next && rank < count; rank++) {
        const gb_arc *arc = gb_arcs_of(rest, hierarchy->nodes[rank]);
        for (const gb_arc *end = arc + rest->lists[hierarchy->nodes[rank]].count; arc < end;
             arc++) {
            *next++ = (gb_arc){arc->cost, hierarchy->ranks[arc->to],
                               arc->via == GB_NO_NODE ? GB_NO_NODE : hierarchy->ranks[arc->via]};
        }
    }
    return next != NULL;
}

gb_status gb_hierarchy_contract(gb_hierarchy *hierarchy, const gb_graph *graph, uint64_t most_work,
                                const gb_setup *setup) {
    gb_allocator *allocator = setup->allocator;
    uint32_t count = graph->node_count;
    *hierarchy = (gb_hierarchy){.allocator = allocator, .node_count = count};
    hierarchy->ranks = gb_allocate(allocator, count, sizeof(uint32_t));
    hierarchy->nodes = gb_allocate(allocator, count, sizeof(uint32_t));
    contraction self = {setup, hierarchy, .left_count = count, .unranked = count};
    self.standings = gb_allocate(allocator, count, sizeof *self.standings);
    self.left = gb_allocate(allocator, count, sizeof *self.left);
    self.candidates = gb_allocate(allocator, count < MOST_CANDIDATES ? count : MOST_CANDIDATES,
                                  sizeof *self.candidates);
    gb_status status = GB_NO_MEMORY;
    if (gb_remainder_create(&self.rest, graph, setup) && hierarchy->ranks && hierarchy->nodes &&
        self.standings && self.left && self.candidates) {
        for (uint32_t node = 0; node < count; node++) {
            self.left[node] = node;
        }
        status = run_round(&self, true, most_work);
    }
    while (status == GB_OK && self.left_count > 0) {
        status = run_round(&self, false, most_work);
    }
    gb_release(allocator, self.standings);
    gb_release(allocator, self.left);
    gb_release(allocator, self.candidates);
    gb_release(allocator, self.needed);
    if (status == GB_OK && !collect_arcs(hierarchy, &self.rest)) {
        status = GB_NO_MEMORY;
    }
    gb_remainder_destroy(&self.rest);
    return status;
}
