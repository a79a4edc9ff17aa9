#include "taut_search.h"

/* It holds a copy of its corner, so that an edge reads one cache line. */
typedef struct gb_taut_node {
    gb_cost g; /* infinite between queries */
    uint32_t parent;
    uint16_t x, y;
} node;

bool gb_taut_search_create(gb_taut_search *self, const gb_corner_graph *corners) {
    gb_allocator *allocator = corners->allocator;
    size_t count = corners->graph.node_count;
    *self = (gb_taut_search){.corners = corners, .open.allocator = allocator};
    self->nodes = gb_allocate(allocator, count, sizeof *self->nodes);
    self->sees_goal = gb_allocate(allocator, count, sizeof *self->sees_goal);
    self->touched = gb_allocate(allocator, count + 1, sizeof *self->touched);
    for (size_t i = 0; self->nodes && i < count; i++) {
        gb_point at = corners->corners[i].at;
        self->nodes[i] = (node){GB_COST_INFINITE, GB_NO_NODE, (uint16_t)at.x, (uint16_t)at.y};
    }
    return self->nodes && self->sees_goal && self->touched;
}

void gb_taut_search_destroy(gb_taut_search *self) {
    gb_release(self->open.allocator, self->nodes);
    gb_release(self->open.allocator, self->sees_goal);
    gb_release(self->open.allocator, self->touched);
    gb_release(self->open.allocator, self->open.entries);
}

GB_INLINE gb_point point_of(const gb_taut_search *self, uint32_t index) {
    return index == GB_NO_NODE ? self->query->start
                               : (gb_point){self->nodes[index].x, self->nodes[index].y};
}

static void trace(const gb_taut_search *self, gb_event_type type, const gb_entry *entry) {
    gb_event event = {type, point_of(self, entry->link),
                      .parent = point_of(self, self->nodes[entry->link].parent)};
    gb_trace_lengths(self->query, self->corners->grid, event, (double)entry->g / GB_LENGTH_UNIT,
                     (double)(entry->key - entry->g) / GB_LENGTH_UNIT);
}

GB_INLINE bool generate(gb_taut_search *self, uint32_t index, gb_cost g, uint32_t parent) {
    if (!gb_heap_reserve(&self->open, 1)) {
        return false;
    }
    node *there = &self->nodes[index];
    bool is_new = there->g == GB_COST_INFINITE;
    self->touched[self->touched_count] = index;
    self->touched_count += is_new;
    there->g = g;
    there->parent = parent;
    gb_entry entry = {g + gb_edge_cost((gb_point){there->x, there->y}, self->query->goal), g,
                      gb_entry_order(GB_LIFO, self->counters.generated++), .link = index};
    gb_heap_push(&self->open, entry, GB_LIFO);
    if (GB_RARELY(self->query->trace)) {
        trace(self, is_new ? GB_EVENT_GENERATE : GB_EVENT_IMPROVE, &entry);
    }
    return true;
}

static bool expand(gb_taut_search *self, uint32_t index) {
    const gb_corner_graph *corners = self->corners;
    const gb_graph *graph = &corners->graph;
    gb_corner here = corners->corners[index];
    gb_cost g = self->nodes[index].g;
    gb_point in = gb_vector(point_of(self, self->nodes[index].parent), here.at);
    bool down = gb_leads_down(here.obstacle, in);
    gb_point taut = gb_taut_side(here.obstacle, in);
    uint32_t end = down ? corners->upward[index] : graph->first[index + 1];
    for (uint32_t edge = down ? graph->first[index] : corners->upward[index]; edge < end; edge++) {
        const node *next = &self->nodes[graph->targets[edge]];
        bool is_taut = gb_dot(taut, gb_vector(here.at, (gb_point){next->x, next->y})) >= 0;
        bool is_shorter = g + graph->costs[edge] < next->g;
        if ((is_taut & is_shorter) &&
            !generate(self, graph->targets[edge], g + graph->costs[edge], index)) {
            return false;
        }
    }
    return true;
}

static gb_outcome extract_path(const gb_taut_search *self, uint32_t index, gb_path *path) {
    size_t first = path->count;
    for (; index != GB_NO_NODE; index = self->nodes[index].parent) {
        if (!gb_path_append(path, point_of(self, index))) {
            return GB_MEMORY_LIMIT;
        }
    }
    gb_path_reverse(&(gb_path){path->points + first, .count = path->count - first});
    return GB_SOLVED;
}

static gb_outcome search(gb_taut_search *self, const gb_survey *first, gb_path *path) {
    gb_counters *counters = &self->counters;
    for (const uint32_t *seen = first->nodes; seen < first->nodes + first->count; seen++) {
        if (!generate(self, *seen, gb_edge_cost(self->query->start, point_of(self, *seen)),
                      GB_NO_NODE)) {
            return GB_MEMORY_LIMIT;
        }
    }
    while (self->open.count > 0) {
        if (self->open.count > counters->peak_open) {
            counters->peak_open = self->open.count;
        }
        gb_entry entry = gb_heap_remove(&self->open, 0, GB_LIFO);
        if (entry.g != self->nodes[entry.link].g) {
            continue; /* left behind when its node was improved */
        }
        if (self->sees_goal[entry.link]) {
            return extract_path(self, entry.link, path);
        }
        if (gb_limit_reached(self->query, counters->expanded)) {
            return gb_limit_outcome(self->query, counters->expanded);
        }
        counters->expanded++;
        if (GB_RARELY(self->query->trace)) {
            trace(self, GB_EVENT_EXPAND, &entry);
        }
        if (!expand(self, entry.link)) {
            return GB_MEMORY_LIMIT;
        }
    }
    return GB_NO_PATH;
}

static void mark(gb_taut_search *self, const gb_survey *last, bool sees_goal) {
    for (uint32_t i = 0; i < last->count; i++) {
        self->sees_goal[last->nodes[i]] = sees_goal;
    }
}

gb_outcome gb_taut_search_find(gb_taut_search *self, const gb_survey ends[2], const gb_query *query,
                               gb_result *result) {
    self->query = query;
    self->counters = (gb_counters){.reopened = -1};
    self->touched_count = self->open.count = 0;
    mark(self, &ends[1], true);
    gb_outcome outcome = search(self, &ends[0], &result->path);
    mark(self, &ends[1], false);
    for (size_t i = 0; i < self->touched_count; i++) {
        self->nodes[self->touched[i]].g = GB_COST_INFINITE;
    }
    result->counters = self->counters;
    result->counters.memory_bytes = (int64_t)(self->touched_count * sizeof(node) +
                                              (size_t)self->counters.peak_open * sizeof(gb_entry));
    return outcome;
}
