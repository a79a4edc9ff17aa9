/* Queries. The lists are made in taut_labels_build.c. */
#include "taut_labels.h"

/* The list of one corner that an end sees. */
typedef struct gb_taut_reading {
    const gb_taut_entry *first, *end;
    gb_point taut; /* from gb_taut_side */
    gb_cost cost;  /* from the query's end */
} reading;

bool gb_taut_labels_make_ready(gb_taut_labels *self) {
    size_t count = self->corners->graph.node_count;
    self->to_hubs = gb_allocate(self->corners->allocator, count, sizeof *self->to_hubs);
    self->readings = gb_allocate(self->corners->allocator, 2 * count, sizeof *self->readings);
    for (size_t hub = 0; self->to_hubs && hub < count; hub++) {
        self->to_hubs[hub] = GB_COST_INFINITE;
    }
    return self->to_hubs && self->readings;
}

void gb_taut_labels_destroy(gb_taut_labels *self) {
    if (self->corners) {
        gb_release(self->corners->allocator, self->first);
        gb_release(self->corners->allocator, self->entries);
        gb_release(self->corners->allocator, self->to_hubs);
        gb_release(self->corners->allocator, self->readings);
    }
}

/* False at a limit. */
static bool find_lists(const gb_taut_labels *self, const gb_survey *survey, gb_point end,
                       const gb_query *query, gb_counters *counters) {
    for (const uint32_t *node = survey->nodes; node < survey->nodes + survey->count; node++) {
        if (gb_limit_reached(query, counters->expanded)) {
            return false;
        }
        gb_corner corner = self->corners->corners[*node];
        gb_point in = gb_vector(end, corner.at);
        const uint32_t *first =
            self->first + 2 * (size_t)*node + !gb_leads_down(corner.obstacle, in);
        __builtin_prefetch(self->entries + first[0]);
        __builtin_prefetch(self->entries + first[0] + 4);
        self->readings[counters->expanded++] =
            (reading){self->entries + first[0], self->entries + first[1],
                      gb_taut_side(corner.obstacle, in), gb_edge_cost(end, corner.at)};
        for (int i = 0; GB_RARELY(query->trace) && i < 2; i++) {
            gb_event event = {i ? GB_EVENT_EXPAND : GB_EVENT_GENERATE, corner.at, .parent = end};
            gb_trace_lengths(query, self->corners->grid, event, gb_length(end, corner.at), 0);
        }
    }
    return true;
}

GB_INLINE bool is_taut(const reading *list, const gb_taut_entry *entry) {
    return entry < list->end && gb_dot(list->taut, (gb_point){entry->x, entry->y}) >= 0;
}

/* These two cut the list short where they stop. */
static void spread(gb_cost *to_hubs, reading *list) {
    const reading own = *list;
    const gb_taut_entry *entry = own.first;
    for (; is_taut(&own, entry); entry++) {
        gb_cost cost = own.cost + entry->cost;
        to_hubs[entry->hub] = cost < to_hubs[entry->hub] ? cost : to_hubs[entry->hub];
    }
    list->end = entry;
}

typedef struct meeting {
    gb_cost cost;
    uint32_t hub, target;
} meeting;

static void meet(const gb_cost *to_hubs, reading *list, uint32_t target, meeting *best) {
    const reading own = *list;
    const gb_taut_entry *entry = own.first;
    for (; is_taut(&own, entry); entry++) {
        gb_cost cost = to_hubs[entry->hub] + entry->cost + own.cost;
        if (GB_RARELY(cost < best->cost)) {
            *best = (meeting){cost, entry->hub, target};
        }
    }
    list->end = entry;
}

/* Also returns the source by which `hub` was reached. */
static uint32_t forget(gb_taut_labels *self, uint32_t sources, uint32_t hub) {
    gb_cost *to_hubs = self->to_hubs;
    gb_cost reached = hub == GB_NO_NODE ? 0 : to_hubs[hub];
    uint32_t found = 0;
    for (uint32_t source = 0; source < sources; source++) {
        const reading own = self->readings[source];
        for (const gb_taut_entry *entry = own.first; entry < own.end; entry++) {
            to_hubs[entry->hub] = GB_COST_INFINITE;
            if (GB_RARELY(own.cost + entry->cost == reached) && entry->hub == hub) {
                found = source;
            }
        }
    }
    return found;
}

gb_outcome gb_taut_labels_choose(gb_taut_labels *self, gb_survey ends[2], const gb_query *query,
                                 gb_counters *counters) {
    *counters = (gb_counters){.peak_open = -1};
    bool within_limits = find_lists(self, &ends[0], query->start, query, counters) &&
                         find_lists(self, &ends[1], query->goal, query, counters);
    counters->generated = counters->expanded;
    if (!within_limits) {
        return gb_limit_outcome(query, counters->expanded);
    }
    uint32_t sources = ends[0].count;
    for (uint32_t source = 0; source < sources; source++) {
        spread(self->to_hubs, &self->readings[source]);
    }
    meeting best = {GB_COST_INFINITE, GB_NO_NODE, 0};
    for (uint32_t target = 0; target < ends[1].count; target++) {
        meet(self->to_hubs, &self->readings[sources + target], target, &best);
    }
    for (const reading *list = self->readings; list < self->readings + counters->expanded; list++) {
        counters->memory_bytes +=
            (int64_t)sizeof *list + (list->end - list->first) * (int64_t)sizeof *list->first;
    }
    ends[0].nodes[0] = ends[0].nodes[forget(self, sources, best.hub)];
    ends[1].nodes[0] = ends[1].nodes[best.target];
    ends[0].count = ends[1].count = 1;
    return best.hub == GB_NO_NODE ? GB_NO_PATH : GB_SOLVED;
}
