/* From a hierarchy's labels to the lists of taut_labels.h. */
#include "taut_labels.h"

#include <stdlib.h>

/* The way that an arc of the hierarchy stands for. */
typedef struct way {
    gb_point from_below, from_above; /* its first edge from either end */
    bool taut;
} way;

typedef struct builder {
    gb_taut_labels *labels;
    const gb_hierarchy *hierarchy;
    way *ways;      /* by arc */
    size_t *places; /* by rank: where its label's entries begin in `kept` */
    bool *kept;
} builder;

static gb_corner corner_of(const builder *self, uint32_t rank) {
    return self->labels->corners->corners[self->hierarchy->nodes[rank]];
}

/* Both edges lead away from the corner. */
static bool bends_tautly(gb_corner corner, gb_point back, gb_point out) {
    gb_point in = {-back.x, -back.y};
    return gb_leads_down(corner.obstacle, in) == gb_leads_down(corner.obstacle, out) &&
           gb_dot(gb_taut_side(corner.obstacle, in), out) >= 0;
}

/* A shortcut skips a lower node, so the lowest come first. */
static void find_ways(const builder *self) {
    const gb_hierarchy *hierarchy = self->hierarchy;
    for (uint32_t rank = hierarchy->node_count; rank-- > 0;) {
        for (uint32_t arc = hierarchy->first[rank]; arc < hierarchy->first[rank + 1]; arc++) {
            gb_arc up = hierarchy->arcs[arc];
            if (up.via == GB_NO_NODE) {
                gb_point edge = gb_vector(corner_of(self, rank).at, corner_of(self, up.to).at);
                self->ways[arc] = (way){edge, {-edge.x, -edge.y}, true};
                continue;
            }
            way near = self->ways[gb_arc_between(hierarchy, GB_TARGETS, up.via, rank)];
            way far = self->ways[gb_arc_between(hierarchy, GB_SOURCES, up.via, up.to)];
            bool taut = near.taut && far.taut &&
                        bends_tautly(corner_of(self, up.via), near.from_below, far.from_below);
            self->ways[arc] = (way){near.from_above, far.from_above, taut};
        }
    }
}

/* The arc by which an entry leaves its node. The last entry of a label has none. */
static uint32_t arc_of(const gb_hierarchy *hierarchy, uint32_t rank, uint32_t place) {
    return hierarchy->first[rank] + gb_label_steps(hierarchy->labels[rank])[place].arc;
}

/* The entries of all higher nodes have been judged. */
static bool is_taut_throughout(const builder *self, uint32_t rank, uint32_t place) {
    const gb_hierarchy *hierarchy = self->hierarchy;
    uint32_t arc = arc_of(hierarchy, rank, place);
    uint32_t next = hierarchy->arcs[arc].to;
    uint32_t onward = gb_label_steps(hierarchy->labels[rank])[place].place;
    return self->ways[arc].taut &&
           (onward + 1 == hierarchy->labels[next].count ||
            (self->kept[self->places[next] + onward] &&
             bends_tautly(corner_of(self, next), self->ways[arc].from_above,
                          self->ways[arc_of(hierarchy, next, onward)].from_below)));
}

static bool leads_down(const builder *self, uint32_t rank, uint32_t place) {
    return gb_leads_down(corner_of(self, rank).obstacle,
                         self->ways[arc_of(self->hierarchy, rank, place)].from_below);
}

/* Fills `kept` and `first`, and returns the number of entries. */
static size_t count_entries(const builder *self) {
    const gb_hierarchy *hierarchy = self->hierarchy;
    uint32_t *first = self->labels->first;
    for (uint32_t rank = 0; rank < hierarchy->node_count; rank++) {
        uint32_t *counts = first + 2 * (size_t)hierarchy->nodes[rank] + 1;
        for (uint32_t place = 0; place + 1 < hierarchy->labels[rank].count; place++) {
            bool kept = is_taut_throughout(self, rank, place);
            self->kept[self->places[rank] + place] = kept;
            counts[!leads_down(self, rank, place)] += kept;
        }
    }
    for (size_t list = 0; list < 2 * (size_t)hierarchy->node_count; list++) {
        first[list + 1] += first[list] + 1;
    }
    return first[2 * (size_t)hierarchy->node_count];
}

static int compare_clockwise(const void *first, const void *second) {
    const gb_taut_entry *a = first;
    const gb_taut_entry *b = second;
    int64_t cross = gb_cross((gb_point){a->x, a->y}, (gb_point){b->x, b->y});
    return cross ? (cross < 0) - (cross > 0) : (a->hub > b->hub) - (a->hub < b->hub);
}

static int compare_anticlockwise(const void *first, const void *second) {
    return -compare_clockwise(first, second);
}

static void fill_list(const builder *self, uint32_t rank, bool down) {
    const gb_hierarchy *hierarchy = self->hierarchy;
    gb_label label = hierarchy->labels[rank];
    gb_taut_entry *list =
        self->labels->entries + self->labels->first[2 * (size_t)hierarchy->nodes[rank] + !down];
    size_t count = 0;
    *list++ = (gb_taut_entry){.hub = rank};
    for (uint32_t place = 0; place + 1 < label.count; place++) {
        if (self->kept[self->places[rank] + place] && leads_down(self, rank, place) == down) {
            gb_point edge = self->ways[arc_of(hierarchy, rank, place)].from_below;
            list[count++] = (gb_taut_entry){label.costs[place], gb_label_hubs(label)[place],
                                            (int16_t)edge.x, (int16_t)edge.y};
        }
    }
    bool clockwise = (corner_of(self, rank).obstacle.x > 0) == down;
    qsort(list, count, sizeof *list, clockwise ? compare_clockwise : compare_anticlockwise);
}

bool gb_taut_labels_build(gb_taut_labels *self, const gb_corner_graph *corners,
                          const gb_hierarchy *hierarchy) {
    gb_allocator *allocator = corners->allocator;
    size_t count = hierarchy->node_count;
    *self =
        (gb_taut_labels){corners, .first = gb_allocate(allocator, 2 * count + 1, sizeof(uint32_t))};
    builder work = {self, hierarchy, .places = gb_allocate(allocator, count + 1, sizeof(size_t))};
    for (size_t rank = 0; work.places && rank < count; rank++) {
        work.places[rank + 1] = work.places[rank] + hierarchy->labels[rank].count;
    }
    work.ways = gb_allocate(allocator, hierarchy->first[count], sizeof *work.ways);
    work.kept = work.places ? gb_allocate(allocator, work.places[count], sizeof(bool)) : NULL;
    if (self->first && work.ways && work.kept) {
        find_ways(&work);
        self->entries = gb_allocate(allocator, count_entries(&work), sizeof *self->entries);
        for (uint32_t rank = 0; self->entries && rank < count; rank++) {
            fill_list(&work, rank, true);
            fill_list(&work, rank, false);
        }
    }
    gb_release(allocator, work.places);
    gb_release(allocator, work.ways);
    gb_release(allocator, work.kept);
    return self->entries != NULL;
}
